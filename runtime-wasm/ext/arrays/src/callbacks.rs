//! Mapping, filtering, folding and finding with a callback.

use std::slice;

use phpc_core::prelude::*;

php_constants! {
    const ARRAY_FILTER_USE_BOTH: i64 = 1;
    const ARRAY_FILTER_USE_KEY: i64 = 2;
}

#[php_function("array_map(?callable $callback, array $array, array ...$arrays): array")]
fn array_map(ctx: &mut Ctx, callback: Option<Callable>, array: &Array, others: &[Value]) -> Result<Array> {
    if !others.is_empty() {
        return map_together(ctx, callback, array, others);
    }
    let Some(callback) = callback else { return Ok(array.clone()) };
    let mut mapped = Array::with_capacity(array.len());
    if let Some(values) = array.as_slice() {
        for value in values {
            mapped.push(ctx.call(&callback, slice::from_ref(value))?);
        }
    } else {
        for (key, value) in array {
            mapped.set(&key, ctx.call(&callback, slice::from_ref(value))?);
        }
    }
    Ok(mapped)
}

fn map_together(ctx: &mut Ctx, callback: Option<Callable>, first: &Array, others: &[Value]) -> Result<Array> {
    let mut columns: Vec<_> =
        [first].into_iter().chain(others.iter().filter_map(Value::as_array)).map(Array::values).collect();
    let length = columns.iter().map(ExactSizeIterator::len).max().unwrap_or(0);
    let (mut mapped, mut row) = (Array::with_capacity(length), Vec::new());
    for _ in 0..length {
        row.extend(columns.iter_mut().map(|column| column.next().cloned().unwrap_or_default()));
        match &callback {
            Some(callback) => mapped.push(ctx.call(callback, &row)?),
            None => mapped.push(row.drain(..).collect::<Array>()),
        }
        row.clear();
    }
    Ok(mapped)
}

#[php_function("array_filter(array $array, ?callable $callback = null, int $mode = 0): array")]
fn array_filter(ctx: &mut Ctx, array: &Array, callback: Option<Callable>, mode: i64) -> Result<Array> {
    let mut kept = Array::new();
    for (key, value) in array {
        let is_kept = match (&callback, mode) {
            (None, _) => value.cast_to_bool(ctx)?,
            (Some(callback), ARRAY_FILTER_USE_KEY) => holds(ctx, callback, &[key.to_value()])?,
            (Some(callback), ARRAY_FILTER_USE_BOTH) => holds(ctx, callback, &[value.clone(), key.to_value()])?,
            (Some(callback), _) => holds(ctx, callback, slice::from_ref(value))?,
        };
        if is_kept {
            kept.set(&key, value.copy_element());
        }
    }
    Ok(kept)
}

#[inline]
fn holds(ctx: &mut Ctx, predicate: &Callable, arguments: &[Value]) -> Result<bool> {
    ctx.call(predicate, arguments)?.cast_to_bool(ctx)
}

#[php_function("array_reduce(array $array, callable $callback, mixed $initial = null): mixed")]
fn array_reduce(ctx: &mut Ctx, array: &Array, callback: Callable, initial: Value) -> Result<Value> {
    // The carry is moved into the call, so that a callback that appends to it does not copy it.
    array.values().try_fold(initial, |carry, value| ctx.call_moving(&callback, [carry, value.clone()]))
}

/// The first element for which the callback's answer is `wanted`.
fn find<'a>(ctx: &mut Ctx, array: &'a Array, callback: &Callable, wanted: bool) -> Result<Option<(Key, &'a Value)>> {
    for (key, value) in array {
        if holds(ctx, callback, &[value.clone(), key.to_value()])? == wanted {
            return Ok(Some((key, value)));
        }
    }
    Ok(None)
}

#[php_function("array_find(array $array, callable $callback): mixed")]
fn array_find(ctx: &mut Ctx, array: &Array, callback: Callable) -> Result<Option<Value>> {
    Ok(find(ctx, array, &callback, true)?.map(|(_, value)| value.to_plain()))
}

#[php_function("array_find_key(array $array, callable $callback): mixed")]
fn array_find_key(ctx: &mut Ctx, array: &Array, callback: Callable) -> Result<Option<Key>> {
    Ok(find(ctx, array, &callback, true)?.map(|(key, _)| key))
}

#[php_function("array_any(array $array, callable $callback): bool")]
fn array_any(ctx: &mut Ctx, array: &Array, callback: Callable) -> Result<bool> {
    Ok(find(ctx, array, &callback, true)?.is_some())
}

#[php_function("array_all(array $array, callable $callback): bool")]
fn array_all(ctx: &mut Ctx, array: &Array, callback: Callable) -> Result<bool> {
    Ok(find(ctx, array, &callback, false)?.is_none())
}
