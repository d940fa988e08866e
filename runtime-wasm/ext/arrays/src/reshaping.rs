//! The same elements in another shape: a slice, chunks, reversed, renumbered.

use phpc_core::prelude::*;

use crate::{add_renumbered, copied};

php_constants! {
    const CASE_LOWER: i64 = 0;
    const CASE_UPPER: i64 = 1;
}

/// The start and the length of a part of `count` elements, where negative numbers count from the end.
pub(crate) fn span(count: usize, offset: i64, length: Option<i64>) -> (usize, usize) {
    let within = |number: i64, limit: i64| if number < 0 { limit + number } else { number }.clamp(0, limit);
    let start = within(offset, count as i64);
    (start as usize, within(length.unwrap_or(i64::MAX), count as i64 - start) as usize)
}

fn gather(elements: &mut dyn ExactSizeIterator<Item = (Key, &Value)>, preserve_keys: bool) -> Array {
    if preserve_keys {
        return elements.map(copied).collect();
    }
    let mut gathered = Array::with_capacity(elements.len());
    elements.for_each(|(key, value)| add_renumbered(&mut gathered, &key, value.copy_element()));
    gathered
}

#[php_function("array_slice(array $array, int $offset, ?int $length = null, bool $preserve_keys = false): array")]
fn array_slice(array: &Array, offset: i64, length: Option<i64>, preserve_keys: bool) -> Array {
    let (start, length) = span(array.len(), offset, length);
    match array.as_slice() {
        Some(list) if !preserve_keys => list[start..start + length].iter().map(Value::copy_element).collect(),
        _ => gather(&mut array.iter().skip(start).take(length), preserve_keys),
    }
}

#[php_function("array_reverse(array $array, bool $preserve_keys = false): array")]
fn array_reverse(array: &Array, preserve_keys: bool) -> Array {
    match array.as_slice() {
        Some(list) if !preserve_keys => list.iter().rev().map(Value::copy_element).collect(),
        _ => gather(&mut array.iter().rev(), preserve_keys),
    }
}

#[php_function("array_chunk(array $array, int $length, bool $preserve_keys = false): array")]
fn array_chunk(ctx: &mut Ctx, array: &Array, length: i64, preserve_keys: bool) -> Result<Array> {
    if length < 1 {
        return Err(ctx.argument_value_error(2, "must be greater than 0"));
    }
    let (length, mut elements) = (usize::try_from(length).unwrap_or(usize::MAX), array.iter());
    let chunks = (0..array.len().div_ceil(length)).map(|_| {
        let chunk = elements.by_ref().take(length).map(copied);
        Value::Array(if preserve_keys { chunk.collect() } else { chunk.map(|(_, value)| value).collect() })
    });
    Ok(chunks.collect())
}

#[php_function("array_values(array $array): array")]
fn array_values(array: &Array) -> Array {
    if array.is_fresh_list() { array.clone() } else { array.values().map(Value::copy_element).collect() }
}

#[php_function("array_is_list(array $array): bool")]
fn array_is_list(array: &Array) -> bool {
    array.is_list()
}

#[php_function("array_change_key_case(array $array, int $case = CASE_LOWER): array")]
fn array_change_key_case(array: &Array, case: i64) -> Array {
    let changed = array.iter().map(copied).map(|(mut key, value)| {
        match &mut key {
            Key::Str(name) if case == CASE_LOWER => *name = name.to_lowercase(),
            Key::Str(name) => name.make_mut().make_ascii_uppercase(),
            Key::Int(_) => {}
        }
        (key, value)
    });
    changed.collect()
}
