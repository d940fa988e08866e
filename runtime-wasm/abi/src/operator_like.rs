//! The builtins that PHP compiles as it does operators, and not as calls.

use crate::ops::Op;
use crate::types::Tags;

/// The tags that a builtin such as `is_int` tests for.
pub fn tested_tags(function: &str) -> Option<Tags> {
    Some(match function {
        "is_null" => Tags::NULL,
        "is_bool" => Tags::BOOL,
        "is_int" | "is_integer" | "is_long" => Tags::INT,
        "is_float" | "is_double" => Tags::FLOAT,
        "is_string" => Tags::STR,
        "is_array" => Tags::ARRAY,
        "is_object" => Tags::OBJECT,
        "is_scalar" => Tags::BOOL | Tags::NUMBER | Tags::STR,
        _ => return None,
    })
}

/// The cast that a builtin such as `intval` is.
pub fn conversion(function: &str) -> Option<Op> {
    Some(match function {
        "boolval" => Op::ToBool,
        "intval" => Op::ToInt,
        "floatval" | "doubleval" => Op::ToFloat,
        "strval" => Op::ToStr,
        _ => return None,
    })
}

/// Such a call reads the variables among its arguments last, so `max($a, $a++)` sees the new value.
pub fn is_operator_like(function: &str, argument_count: usize) -> bool {
    let counts = match function {
        "count" | "sizeof" | "strlen" | "gettype" | "get_class" | "dechex" | "is_numeric" => 1..=1,
        _ if tested_tags(function).is_some() || conversion(function).is_some() => 1..=1,
        "class_exists" | "dirname" | "implode" | "trim" => 1..=2,
        "array_key_exists" | "max" | "min" | "preg_match" | "property_exists" | "str_contains" | "str_starts_with" => {
            2..=2
        }
        "in_array" | "strpos" | "strstr" | "strtr" | "substr" => 2..=3,
        "preg_replace" | "str_replace" => 3..=3,
        _ => return false,
    };
    counts.contains(&argument_count)
}
