//! The operations that read an element. Each tries an array with an ordinary key first.

use super::{Usage, key_for, key_of, string_offset, warn_undefined_key};
use crate::object::{self, DimMode};
use crate::prelude::*;

/// The element or its absence, if the container is an array and the key needs no conversion.
#[inline(always)]
fn look_up<'a>(container: &'a Operand, key: &Operand) -> Option<Option<&'a Value>> {
    let array = container.peek().as_array()?;
    match key.raw() {
        Value::Int(index) => Some(array.get_int(*index)),
        Value::Str(name) => Some(array.get_symbol(name)),
        &Value::Float(index) if f64::from(index as i32) == index => Some(array.get_int(index as i64)),
        _ => None,
    }
}

pub fn dim_read(ctx: &mut Ctx, container: Operand, key: Operand) -> Result<Value> {
    if let Some(Some(element)) = look_up(&container, &key) {
        return Ok(element.to_plain());
    }
    if let (Value::Str(string), Value::Int(offset)) = (container.peek(), key.raw())
        && let Some(byte) = string_offset::byte_at(string, *offset)
    {
        return Ok(Value::Str(Str::byte(byte)));
    }
    read_slowly(ctx, container, key, DimMode::Read)
}

pub fn dim_read_quiet(ctx: &mut Ctx, container: Operand, key: Operand) -> Result<Value> {
    match look_up(&container, &key) {
        Some(element) => Ok(element.map_or(Value::Null, Value::to_plain)),
        None if let (Value::Str(string), Value::Int(offset)) = (container.peek(), key.raw()) => {
            Ok(string_offset::byte_at(string, *offset).map(Str::byte).into())
        }
        None => read_slowly(ctx, container, key, DimMode::Quiet),
    }
}

#[inline(never)]
fn read_slowly(ctx: &mut Ctx, container: Operand, key: Operand, mode: DimMode) -> Result<Value> {
    let is_quiet = mode == DimMode::Quiet;
    let container = if is_quiet { container.read_quiet() } else { container.read(ctx)? };
    let key = key.read(ctx)?;
    match &container {
        Value::Array(array) => {
            let key = key_of(ctx, &key)?;
            match array.get(&key) {
                Some(element) => return Ok(element.to_plain()),
                None if is_quiet => {}
                None => warn_undefined_key(ctx, &key)?,
            }
        }
        Value::Str(string) => return string_offset::read(ctx, string, &key, is_quiet),
        Value::Object(object) => return object::dim_read(ctx, object, Some(&key), mode).map(Value::into_plain),
        _ if is_quiet => {}
        other => ctx.warning(text!("Trying to access array offset on {}", other.type_name()))?,
    }
    Ok(Value::Null)
}

pub fn dim_is_set(ctx: &mut Ctx, container: Operand, key: Operand, truthy: u32) -> Result<bool> {
    match look_up(&container, &key) {
        Some(element) => passes(ctx, element, truthy != 0),
        None => is_set_slowly(ctx, container, key, truthy != 0),
    }
}

#[inline(always)]
fn passes(ctx: &mut Ctx, element: Option<&Value>, truthy: bool) -> Result<bool> {
    element.map_or(Ok(false), |element| if truthy { element.cast_to_bool(ctx) } else { Ok(element.is_set()) })
}

#[inline(never)]
fn is_set_slowly(ctx: &mut Ctx, container: Operand, key: Operand, truthy: bool) -> Result<bool> {
    let (container, key) = (container.read_quiet(), key.read(ctx)?);
    match &container {
        Value::Array(array) => {
            let key = key_for(ctx, &key, Usage::IsSet)?;
            passes(ctx, array.get(&key), truthy)
        }
        Value::Str(string) => Ok(string_offset::probe(ctx, string, &key)?.is_some_and(|byte| !truthy || byte != b'0')),
        Value::Object(object) => object::dim_is_set(ctx, object, &key, truthy),
        _ => Ok(false),
    }
}

pub fn list_read(ctx: &mut Ctx, container: Operand, key: Operand) -> Result<Value> {
    if let Some(Some(element)) = look_up(&container, &key) {
        return Ok(element.to_plain());
    }
    if matches!(container.peek(), Value::Array(_) | Value::Object(_)) {
        return read_slowly(ctx, container, key, DimMode::Read);
    }
    let (container, _) = (container.read(ctx)?, key.read(ctx)?);
    if !container.is_null() {
        ctx.warning(text!("Cannot use {} as array", container.tag_name()))?;
    }
    Ok(Value::Null)
}
