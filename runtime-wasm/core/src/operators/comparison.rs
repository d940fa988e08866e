//! `<=>`, `==` and `===`. All look through references.

use crate::convert::float;
use crate::convert::numeric::{self, Number};
use crate::object;
use crate::prelude::*;

/// One if either is NAN.
#[inline(always)]
pub fn compare_floats(left: f64, right: f64) -> i32 {
    if left == right {
        0
    } else if left < right {
        -1
    } else {
        1
    }
}

#[inline(always)]
fn compare_numbers(left: Number, right: Number) -> i32 {
    match (left, right) {
        (Number::Int(left), Number::Int(right)) => left.cmp(&right) as i32,
        _ => compare_floats(left.to_float(), right.to_float()),
    }
}

/// As numbers if both are numeric, and otherwise byte by byte.
pub fn compare_strings(left: &[u8], right: &[u8]) -> i32 {
    compare_numeric_strings(left, right).unwrap_or_else(|| left.cmp(right) as i32)
}

#[inline]
pub fn strings_equal(left: &Str, right: &Str) -> bool {
    left == right || compare_numeric_strings(left, right) == Some(0)
}

/// `None` if either is not numeric, or if floats would hide how they differ.
#[inline]
fn compare_numeric_strings(left: &[u8], right: &[u8]) -> Option<i32> {
    let may_be_numeric = |text: &[u8]| matches!(text, [..=b'9', ..]) && matches!(text, [.., ..=b'9']);
    (may_be_numeric(left) && may_be_numeric(right)).then(|| compare_as_numbers(left, right))?
}

#[inline(never)]
fn compare_as_numbers(left: &[u8], right: &[u8]) -> Option<i32> {
    let has_overflowed = numeric::is_written_as_integer;
    match (numeric::parse(left)?, numeric::parse(right)?) {
        (Number::Float(a), Number::Float(b))
            if a == b && (a.is_infinite() || has_overflowed(left) && has_overflowed(right)) =>
        {
            None
        }
        (Number::Float(a), Number::Int(_)) if has_overflowed(left) => Some(a.signum() as i32),
        (Number::Int(_), Number::Float(b)) if has_overflowed(right) => Some(-b.signum() as i32),
        (a, b) => Some(compare_numbers(a, b)),
    }
}

fn compare_number_to_string(number: Number, string: &[u8]) -> i32 {
    match (number, numeric::parse(string)) {
        (_, Some(other)) => compare_numbers(number, other),
        (Number::Int(number), None) => Str::from_int(number).as_bytes().cmp(string) as i32,
        (Number::Float(number), None) => float::to_str(number).as_bytes().cmp(string) as i32,
    }
}

/// `$left <=> $right`: -1, 0 or 1, and 1 for values that have no order.
#[inline]
pub fn compare(ctx: &mut Ctx, left: &Value, right: &Value) -> Result<i32> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Ok(left.cmp(right) as i32),
        (Value::Float(left), Value::Float(right)) => Ok(compare_floats(*left, *right)),
        _ => compare_mixed(ctx, left.peek(), right.peek()),
    }
}

#[inline(never)]
fn compare_mixed(ctx: &mut Ctx, left: &Value, right: &Value) -> Result<i32> {
    use Value::{Array, Bool, Float, Int, Null, Object, Str, Undef};
    Ok(match (left, right) {
        (Str(left), Str(right)) => compare_strings(left, right),
        (Array(left), Array(right)) => compare_arrays(ctx, left.clone(), right.clone())?,
        (Undef | Null, Str(right)) => -i32::from(!right.is_empty()),
        (Str(left), Undef | Null) => i32::from(!left.is_empty()),
        (Object(_), Undef | Null) => 1,
        (Undef | Null, Object(_)) => -1,
        (Object(left), Object(right)) if left.is(right) => 0,
        (Object(_), _) | (_, Object(_)) => object::compare(ctx, &left.clone(), &right.clone())?,
        (Undef | Null | Bool(_), _) | (_, Undef | Null | Bool(_)) => left.to_bool().cmp(&right.to_bool()) as i32,
        (Array(_), _) => 1,
        (_, Array(_)) => -1,
        (Float(number), _) | (_, Float(number)) if number.is_nan() => 1,
        (Int(_) | Float(_), Str(right)) => compare_number_to_string(left.to_number(ctx)?, right),
        (Str(left), Int(_) | Float(_)) => -compare_number_to_string(right.to_number(ctx)?, left),
        _ => compare_numbers(left.to_number(ctx)?, right.to_number(ctx)?),
    })
}

/// Runs `compare` on an array, which must not turn out to contain itself.
fn within<T>(ctx: &mut Ctx, array: &Array, compare: impl FnOnce(&mut Ctx) -> Result<T>) -> Result<T> {
    let _depth = ctx.descend()?;
    let _guard = array.guard_recursion().ok_or_else(|| ctx.error("Nesting level too deep - recursive dependency?"))?;
    compare(ctx)
}

fn compare_arrays(ctx: &mut Ctx, left: Array, right: Array) -> Result<i32> {
    if left.ptr_eq(&right) || left.len() != right.len() {
        return Ok(left.len().cmp(&right.len()) as i32);
    }
    within(ctx, &left, |ctx| {
        for (key, value) in &left {
            let order = right.get(&key).map_or(Ok(1), |other| compare(ctx, value, other))?;
            if order != 0 {
                return Ok(order);
            }
        }
        Ok(0)
    })
}

#[inline]
pub fn equal(ctx: &mut Ctx, left: &Value, right: &Value) -> Result<bool> {
    match (left, right) {
        (Value::Str(left), Value::Str(right)) => Ok(strings_equal(left, right)),
        _ => Ok(compare(ctx, left, right)? == 0),
    }
}

/// It fails only on arrays that contain themselves or nest too deeply.
#[inline]
pub fn identical(ctx: &mut Ctx, left: &Value, right: &Value) -> Result<bool> {
    Ok(match (left.peek(), right.peek()) {
        (Value::Undef | Value::Null, Value::Undef | Value::Null) => true,
        (Value::Bool(left), Value::Bool(right)) => left == right,
        (Value::Int(left), Value::Int(right)) => left == right,
        (Value::Float(left), Value::Float(right)) => left == right,
        (Value::Str(left), Value::Str(right)) => left == right,
        (Value::Array(left), Value::Array(right)) => left.len() == right.len() && arrays_identical(ctx, left, right)?,
        (Value::Object(left), Value::Object(right)) => left.is(right),
        (Value::Resource(left), Value::Resource(right)) => left == right,
        _ => false,
    })
}

#[inline(never)]
fn arrays_identical(ctx: &mut Ctx, left: &Array, right: &Array) -> Result<bool> {
    if left.ptr_eq(right) || left.is_empty() {
        return Ok(true);
    }
    within(ctx, left, |ctx| {
        for ((left_key, left), (right_key, right)) in left.iter().zip(right) {
            if left_key != right_key || !identical(ctx, left, right)? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}
