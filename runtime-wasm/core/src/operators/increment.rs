//! `++` and `--`.

use phpc_abi::ops::{Operator, Step};

use super::binary;
use crate::convert::numeric;
use crate::prelude::*;

/// Whether the step goes up, and whether its result is the old value.
#[inline(always)]
pub(crate) fn step_of(step: Step) -> (bool, bool) {
    (
        matches!(step, Step::PreIncrement | Step::PostIncrement),
        matches!(step, Step::PostIncrement | Step::PostDecrement),
    )
}

/// The value after `++`, or with `increment` false, after `--`.
pub fn step(ctx: &mut Ctx, value: &Value, increment: bool) -> Result<Value> {
    let (operator, noun) = if increment { (Operator::Add, "Increment") } else { (Operator::Sub, "Decrement") };
    let (value, one) = (value.to_plain(), &Value::Int(1));
    let overloaded = match &value {
        Value::Int(_) | Value::Float(_) => return binary(ctx, operator, &value, one),
        Value::Undef | Value::Null if increment => return Ok(Value::Int(1)),
        Value::Undef | Value::Null | Value::Bool(_) => {
            let outlook = "has no effect, this will change in the next major version of PHP";
            ctx.warning(text!("{} on type {} {}", noun, value.tag_name(), outlook))?;
            return Ok(if value.is_undef() { Value::Null } else { value });
        }
        Value::Str(string) if numeric::parse(string).is_some() => return binary(ctx, operator, &value, one),
        Value::Str(string) if increment => {
            ctx.deprecated("Increment on non-numeric string is deprecated, use str_increment() instead")?;
            return Ok(increment_alphanumeric(string).into());
        }
        Value::Str(string) if string.is_empty() => {
            return ctx.deprecated("Decrement on empty string is deprecated as non-numeric").map(|()| Value::Int(-1));
        }
        Value::Str(_) => {
            return ctx.deprecated("Decrement on non-numeric string has no effect and is deprecated").map(|()| value);
        }
        Value::Object(object) => {
            object.native().map_or(Ok(None), |native| native.operate(ctx, operator, &value, one))?
        }
        _ => None,
    };
    overloaded.ok_or_else(|| ctx.type_error(text!("Cannot {} {}", Str::from(noun).to_lowercase(), value.type_name())))
}

/// As in Perl: `"Az"` becomes `"Ba"` and `"zz"` becomes `"aaa"`.
pub fn increment_alphanumeric(string: &Str) -> Str {
    let mut next = string.clone();
    for byte in next.make_mut().iter_mut().rev() {
        match *byte {
            b'z' | b'Z' => *byte -= 25,
            b'9' => *byte = b'0',
            other => {
                *byte += u8::from(other.is_ascii_alphanumeric());
                return next;
            }
        }
    }
    Str::concat(&[&[next.first().copied().filter(u8::is_ascii_alphabetic).unwrap_or(b'1')], &next])
}

/// The step, if it is from an integer to an integer.
#[inline(always)]
pub(crate) fn try_inc_dec_in_place(target: Place, kind: Step) -> Option<Value> {
    let (increment, gives_old) = step_of(kind);
    let Value::Int(number) = target.through_ref().get_mut() else { return None };
    let old = std::mem::replace(number, number.checked_add(if increment { 1 } else { -1 })?);
    Some(Value::Int(if gives_old { old } else { *number }))
}

/// The step, where the slot outlives any PHP code that this runs.
#[inline(never)]
pub(crate) fn inc_dec(ctx: &mut Ctx, target: Place, kind: Step) -> Result<Value> {
    if let Some(result) = try_inc_dec_in_place(target, kind) {
        return Ok(result);
    }
    let (increment, gives_old) = step_of(kind);
    let old = target.read(ctx)?;
    if let (Value::Ref(reference), Value::Int(_)) = (target.get(), &old)
        && reference.is_typed()
    {
        crate::types::check_reference_step(ctx, &reference.clone(), increment)?;
    }
    let new = step(ctx, &old, increment)?;
    let new = target.assign(ctx, new)?;
    Ok(if gives_old { old } else { new })
}
