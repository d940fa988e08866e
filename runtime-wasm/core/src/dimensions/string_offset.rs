//! The bytes of a string as its elements.

use phpc_abi::types::Tags;

use crate::convert::float;
use crate::convert::numeric::{self, Number};
use crate::prelude::*;

/// A negative offset counts from the end.
#[inline(always)]
pub(crate) fn byte_at(string: &[u8], offset: i64) -> Option<u8> {
    let index = if offset < 0 { offset + string.len() as i64 } else { offset };
    string.get(usize::try_from(index).ok()?).copied()
}

/// The offset that a key stands for. If `is_quiet`, a string that is not an integer gives `None`.
fn offset_of(ctx: &mut Ctx, key: &Value, is_quiet: bool) -> Result<Option<i64>> {
    match key {
        Value::Int(offset) => return Ok(Some(*offset)),
        Value::Str(text) => match numeric::prefix(text) {
            Some((Number::Int(offset), is_whole)) => {
                if !is_whole {
                    ctx.warning(text!("Illegal string offset \"{}\"", text))?;
                }
                return Ok(Some(offset));
            }
            _ if is_quiet => return Ok(None),
            _ => {}
        },
        Value::Null | Value::Bool(_) | Value::Float(_) => {
            if !is_quiet {
                ctx.warning("String offset cast occurred")?;
            }
            return Ok(Some(key.as_float().map_or(key.to_bool().into(), float::to_int)));
        }
        _ => {}
    }
    Err(ctx.type_error(text!("Cannot access offset of type {} on string", key.debug_type())))
}

pub(super) fn read(ctx: &mut Ctx, string: &Str, key: &Value, is_quiet: bool) -> Result<Value> {
    let Some(offset) = offset_of(ctx, key, is_quiet)? else { return Ok(Value::Null) };
    match byte_at(string, offset) {
        Some(byte) => Ok(Str::byte(byte).into()),
        None if is_quiet => Ok(Value::Null),
        None => ctx.warning(text!("Uninitialized string offset {}", offset)).map(|()| Str::new().into()),
    }
}

/// The byte, for `isset` and `empty`.
pub(super) fn probe(ctx: &mut Ctx, string: &Str, key: &Value) -> Result<Option<u8>> {
    let offset = match *key {
        Value::Null | Value::Bool(_) | Value::Int(_) => key.to_int(ctx)?,
        Value::Float(number) => {
            let offset = float::cast_to_int(ctx, number)?;
            if offset as f64 != number {
                float::warn_precision_lost(ctx, number)?;
            }
            offset
        }
        Value::Str(ref text) => match numeric::parse(text) {
            Some(Number::Int(offset)) => offset,
            _ => return Ok(None),
        },
        _ => return Ok(None),
    };
    Ok(byte_at(string, offset))
}

fn offset_to_write(ctx: &mut Ctx, key: Option<Operand>) -> Result<i64> {
    let key = key.ok_or_else(|| ctx.error("[] operator not supported for strings"))?.read(ctx)?;
    Ok(offset_of(ctx, &key, false)?.unwrap_or_default())
}

/// Fails with `message`, unless the key itself is wrong.
pub(super) fn refuse<T>(ctx: &mut Ctx, key: Option<Operand>, message: &str) -> Result<T> {
    offset_to_write(ctx, key)?;
    Err(ctx.error(message))
}

/// Likewise for `unset`, which has other words for a wrong key.
pub(super) fn refuse_to_unset_within<T>(ctx: &mut Ctx, key: Operand, message: &str) -> Result<T> {
    let is_offset = match key.read(ctx)? {
        Value::Str(text) => matches!(numeric::prefix(&text), Some((Number::Int(_), _))),
        Value::Array(_) | Value::Object(_) | Value::Resource(_) => false,
        scalar => offset_of(ctx, &scalar, false)?.is_some(),
    };
    Err(ctx.error(if is_offset { message } else { "Cannot unset string offsets" }))
}

/// `container` holds a string, not a reference to one.
#[inline(never)]
pub(super) fn assign(ctx: &mut Ctx, container: Place, key: Option<Operand>, value: Operand) -> Result<Value> {
    if let (Some(Value::Int(offset)), Value::Str(text)) = (key.as_ref().map(Operand::peek), value.peek())
        && let (Ok(index), &[byte]) = (usize::try_from(*offset), text.as_bytes())
        && let Value::Str(string) = container.get_mut()
        && index < string.len()
    {
        string.make_mut()[index] = byte;
        return Ok(Str::byte(byte).into());
    }
    let Value::Str(string) = container.get_mut() else { return Ok(Value::Null) };
    // An unshared string that is held here shows, by its count, whether a handler has replaced it.
    string.reserve(0);
    let held = string.clone();
    let offset = offset_to_write(ctx, key)?;
    if !held.is_shared() {
        return Ok(Value::Null);
    }
    if offset < -(held.len() as i64) {
        return ctx.warning(text!("Illegal string offset {}", offset)).map(|()| Value::Null);
    }
    let _compound = value.peek().has_tag(Tags::ARRAY | Tags::OBJECT).then(|| value.peek().clone());
    let text = value.read_str(ctx)?;
    let byte = *text.first().ok_or_else(|| ctx.error("Cannot assign an empty string to a string offset"))?;
    if text.len() > 1 {
        ctx.warning("Only the first byte will be assigned to the string offset")?;
    }
    drop(text);
    if !held.is_shared() || !container.get().as_str().is_some_and(|string| string.ptr_eq(&held)) {
        return Ok(Value::Null);
    }
    drop(held);
    let index = if offset < 0 { offset + string.len() as i64 } else { offset } as u64;
    if index >= string.len() as u64 {
        string.resize(string.len() + crate::memory::require(index + 1 - string.len() as u64), b' ');
    }
    string.make_mut()[index as usize] = byte;
    Ok(Str::byte(byte).into())
}
