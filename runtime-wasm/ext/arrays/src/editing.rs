//! Adding and removing elements in place.

use phpc_core::dimensions::keys_exhausted;
use phpc_core::prelude::*;

use crate::array_in;
use crate::reshaping::span;

#[php_function("array_push(array &$array, mixed ...$values): int")]
fn array_push(ctx: &mut Ctx, variable: &Ref, values: &[Value]) -> Result<usize> {
    let array = array_in(ctx, variable);
    array.separate_from_loops();
    if values.iter().all(|value| array.try_push(value.clone())) { Ok(array.len()) } else { Err(keys_exhausted(ctx)) }
}

#[php_function("array_pop(array &$array): mixed")]
fn array_pop(ctx: &mut Ctx, variable: &Ref) -> Option<Value> {
    array_in(ctx, variable).pop().map(Value::into_plain)
}

#[php_function("array_shift(array &$array): mixed")]
fn array_shift(ctx: &mut Ctx, variable: &Ref) -> Option<Value> {
    array_in(ctx, variable).shift().map(Value::into_plain)
}

#[php_function("array_unshift(array &$array, mixed ...$values): int")]
fn array_unshift(ctx: &mut Ctx, variable: &Ref, values: &[Value]) -> usize {
    let array = array_in(ctx, variable);
    array.replace_front(0, values);
    array.len()
}

#[php_function(
    "#[SeesDiscard] array_splice(array &$array, int $offset, ?int $length = null, mixed $replacement = []): array"
)]
fn array_splice(ctx: &mut Ctx, variable: &Ref, offset: i64, length: Option<i64>, replacement: &Value) -> Result<Array> {
    let is_returned = !ctx.is_result_discarded();
    let replacement: Vec<Value> = replacement.to_array(ctx)?.values().cloned().collect();
    let Value::Array(array) = variable.value_mut(ctx) else {
        return Err(ctx.error("Array was modified during array_splice operation"));
    };
    let (offset, length) = span(array.len(), offset, length);
    Ok(array.splice(offset..offset + length, &replacement, is_returned))
}
