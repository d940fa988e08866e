//! Defaults and constants, as descriptions show them.

use phpc_core::abi::codec::{Lazy, Text};
use phpc_core::abi::decl::{ConstExpr, Notes};
use phpc_core::constant::literal;
use phpc_core::prelude::*;

use super::join;

/// A constant's value.
pub fn summary(ctx: &mut Ctx, value: &Value) -> Result<Str> {
    match value {
        Value::Array(_) => Ok("Array".into()),
        Value::Object(_) => Ok("Object".into()),
        scalar => scalar.to_str(ctx),
    }
}

fn quote(text: &[u8]) -> Str {
    let mut quoted = Str::from("'");
    for &byte in text {
        match byte {
            b'\n' => quoted.append("\\n"),
            b'\r' => quoted.append("\\r"),
            b'\t' => quoted.append("\\t"),
            0x0b => quoted.append("\\v"),
            0x0c => quoted.append("\\f"),
            0x1b => quoted.append("\\e"),
            b'\\' => quoted.append("\\\\"),
            b' '..=b'~' => quoted.push(byte),
            _ => quoted.append(format!("\\x{byte:02X}")),
        }
    }
    quoted.push(b'\'');
    quoted
}

/// A value as source code would have it.
pub fn value(ctx: &mut Ctx, shown: &Value) -> Result<Str> {
    let _depth = ctx.descend()?;
    Ok(match &*shown.plain() {
        Value::Undef | Value::Null => "NULL".into(),
        Value::Bool(truth) => if *truth { "true" } else { "false" }.into(),
        Value::Str(text) => quote(text),
        Value::Object(case) if case.is_enum() => text!("{}::{}", case.class().name(), case.case_name()),
        Value::Object(object) => text!("object({})", object.class().name()),
        Value::Array(array) => {
            let mut elements = Vec::new();
            for (key, element) in array {
                let label = if array.is_list() { Str::new() } else { text!("{} => ", value(ctx, &key.into())?) };
                elements.push(text!("{}{}", label, value(ctx, element)?));
            }
            text!("[{}]", join(elements, ", "))
        }
        other => {
            let text = other.to_str(ctx)?;
            let is_whole = other.as_float().is_some() && text.iter().all(|byte| matches!(byte, b'-' | b'0'..=b'9'));
            if is_whole { text!("{}.0", text) } else { text }
        }
    })
}

/// An expression that has not been evaluated, with its source unless it is a literal.
pub fn expression(ctx: &mut Ctx, shown: &ConstExpr, source: Option<Text>) -> Result<Str> {
    match (shown, source) {
        (ConstExpr::Constant(name, _), _) => Ok(name.into()),
        (_, Some(source)) => Ok(Str::from(&source)),
        (_, None) => value(ctx, &literal(shown)),
    }
}

/// The source that a declaration's notes have for its value.
pub fn source(notes: Option<&Lazy<Notes>>) -> Option<Text> {
    notes?.get().value_source
}
