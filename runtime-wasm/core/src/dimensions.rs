//! `$container[$key]`, on arrays, strings and objects.

pub(crate) mod read;
mod string_offset;
pub(crate) mod write;

pub(crate) use self::string_offset::byte_at;
use crate::convert::float;
use crate::prelude::*;

/// The array key that a value stands for, with PHP's diagnostics for the types that are not keys.
#[inline]
pub fn key_of(ctx: &mut Ctx, value: &Value) -> Result<Key> {
    match value {
        Value::Int(index) => Ok(Key::Int(*index)),
        Value::Str(name) => Ok(name.into()),
        _ => key_for(ctx, value, Usage::Access),
    }
}

/// Which words the errors for a key use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Access,
    IsSet,
    Unset,
}

#[inline(never)]
fn key_for(ctx: &mut Ctx, value: &Value, usage: Usage) -> Result<Key> {
    Ok(match value.to_plain() {
        Value::Int(index) => Key::Int(index),
        Value::Str(name) => name.into(),
        Value::Bool(flag) => Key::Int(flag.into()),
        Value::Float(number) => Key::Int(float::coerce_to_int(ctx, number)?),
        Value::Undef | Value::Null => {
            if usage != Usage::Unset {
                ctx.deprecated("Using null as an array offset is deprecated, use an empty string instead")?;
            }
            Key::Str(Str::new())
        }
        Value::Resource(resource) => {
            ctx.warning(text!("Resource ID#{} used as offset, casting to integer ({})", resource.id(), resource.id()))?;
            Key::Int(resource.id())
        }
        other => {
            let verb = if usage == Usage::Unset { "unset" } else { "access" };
            let place = if usage == Usage::IsSet { "in isset or empty" } else { "on array" };
            return Err(ctx.type_error(text!("Cannot {} offset of type {} {}", verb, other.debug_type(), place)));
        }
    })
}

#[cold]
pub fn warn_undefined_key(ctx: &mut Ctx, key: &Key) -> Result<()> {
    let quote = if matches!(key, Key::Str(_)) { "\"" } else { "" };
    ctx.warning(text!("Undefined array key {}{}{}", quote, until_nul(&key.to_str()), quote))
}

/// `$array[] = $value`.
#[inline]
pub fn append(ctx: &mut Ctx, array: &mut Array, value: Value) -> Result<()> {
    if array.try_push(value) { Ok(()) } else { Err(keys_exhausted(ctx)) }
}

#[cold]
pub fn keys_exhausted(ctx: &mut Ctx) -> Thrown {
    ctx.error("Cannot add element to the array as the next element is already occupied")
}

/// What `=&` says of a call that did not return a reference.
pub(crate) fn notice_not_a_variable(ctx: &mut Ctx) -> Result<()> {
    ctx.notice("Only variables should be assigned by reference")
}
