//! Arrays made from keys and values.

use std::iter::repeat_n;

use phpc_core::prelude::*;

use crate::add_renumbered;

#[php_function("array_fill(int $start_index, int $count, mixed $value): array")]
fn array_fill(ctx: &mut Ctx, start: i64, count: i64, value: &Value) -> Result<Array> {
    if count < 0 {
        return Err(ctx.argument_value_error(2, "must be greater than or equal to 0"));
    }
    if count > i32::MAX.into() {
        return Err(ctx.argument_value_error(2, "is too large"));
    }
    if count > Array::MAX_LEN as i64 {
        ctx.fatal(text!("Possible integer overflow in memory allocation ({} * 32 + 32)", count));
    }
    if start == 0 || count == 0 {
        return Ok(repeat_n(value, count as usize).cloned().collect());
    }
    let last = start.checked_add(count - 1).ok_or_else(|| phpc_core::dimensions::keys_exhausted(ctx))?;
    let mut filled = if (0..count).contains(&start) {
        Array::with_capacity(last as usize + 1)
    } else {
        Array::with_hash_capacity(count as usize)
    };
    (start..=last).for_each(|index| filled.insert(index, value.clone()));
    Ok(filled)
}

/// Unlike an offset, a value of any type but `int` becomes a string first.
fn key_by_string(ctx: &mut Ctx, value: &Value) -> Result<Key> {
    match value {
        Value::Int(index) => Ok(Key::Int(*index)),
        _ => value.to_str(ctx).map(Key::from),
    }
}

#[php_function("array_fill_keys(array $keys, mixed $value): array")]
fn array_fill_keys(ctx: &mut Ctx, keys: &Array, value: &Value) -> Result<Array> {
    let mut filled = Array::with_capacity(keys.len());
    for key in keys.values() {
        filled.set(&key_by_string(ctx, key)?, value.clone());
    }
    Ok(filled)
}

#[php_function("array_combine(array $keys, array $values): array")]
fn array_combine(ctx: &mut Ctx, keys: &Array, values: &Array) -> Result<Array> {
    if keys.len() != values.len() {
        return Err(ctx.argument_value_error(1, "and argument #2 ($values) must have the same number of elements"));
    }
    let mut combined = Array::with_capacity(keys.len());
    for (key, value) in keys.values().zip(values.values()) {
        combined.set(&key_by_string(ctx, key)?, value.copy_element());
    }
    Ok(combined)
}

#[php_function("array_pad(array $array, int $length, mixed $value): array")]
fn array_pad(ctx: &mut Ctx, array: &Array, length: i64, value: &Value) -> Result<Array> {
    if length.unsigned_abs() > Array::MAX_LEN as u64 {
        return Err(ctx.argument_value_error(2, "must not exceed the maximum allowed array size"));
    }
    let missing = (length.unsigned_abs() as usize).saturating_sub(array.len());
    if missing == 0 {
        return Ok(array.clone());
    }
    let before = if length < 0 { missing } else { 0 };
    let mut padded = Array::with_capacity(array.len() + missing);
    repeat_n(value, before).for_each(|value| padded.push(value.clone()));
    array.iter().for_each(|(key, value)| add_renumbered(&mut padded, &key, value.clone()));
    repeat_n(value, missing - before).for_each(|value| padded.push(value.clone()));
    Ok(padded)
}

/// The value as a key, or a warning that this is all that the function can `verb`.
fn key_or_skip(ctx: &mut Ctx, value: &Value, verb: &str) -> Result<Option<Key>> {
    match &*value.plain() {
        Value::Int(index) => Ok(Some(Key::Int(*index))),
        Value::Str(name) => Ok(Some(name.into())),
        _ => ctx.builtin_warning(text!("Can only {} string and integer values, entry skipped", verb)).map(|()| None),
    }
}

#[php_function("array_flip(array $array): array")]
fn array_flip(ctx: &mut Ctx, array: &Array) -> Result<Array> {
    let mut flipped = Array::with_capacity(array.len());
    for (key, value) in array {
        if let Some(new_key) = key_or_skip(ctx, value, "flip")? {
            flipped.set(&new_key, key.into());
        }
    }
    Ok(flipped)
}

#[php_function("array_count_values(array $array): array")]
fn array_count_values(ctx: &mut Ctx, array: &Array) -> Result<Array> {
    let mut counts = Array::new();
    for value in array.values() {
        if let Some(key) = key_or_skip(ctx, value, "count")? {
            let count = counts.entry(&key);
            count.set(Value::Int(count.as_int().unwrap_or(0) + 1));
        }
    }
    Ok(counts)
}
