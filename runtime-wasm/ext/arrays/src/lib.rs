//! PHP's array functions.

#![forbid(unsafe_code)]

mod building;
mod callbacks;
mod columns;
mod editing;
mod merging;
mod pointer;
mod range;
mod reshaping;
mod searching;
mod sets;
mod sorting;
mod totals;
mod walking;

use phpc_core::prelude::*;

/// The array in an `array &$array` parameter, which the builtin's entry has checked.
#[inline]
fn array_in<'a>(ctx: &'a mut Ctx, variable: &'a Ref) -> &'a mut Array {
    let Value::Array(array) = variable.value_mut(ctx) else { unreachable!("the parameter is declared an array") };
    array
}

/// The arguments that follow the first, all of which must be arrays.
fn other_arrays<'a>(ctx: &mut Ctx, values: &'a [Value]) -> Result<Vec<&'a Array>> {
    let checked = values
        .iter()
        .zip(2..)
        .map(|(value, number)| value.as_array().ok_or_else(|| ctx.argument_must_be(number, "of type array", value)));
    checked.collect()
}

/// Adds an element under its key if that is a string, and otherwise at the end.
#[inline]
fn add_renumbered(array: &mut Array, key: &Key, value: Value) {
    match key {
        Key::Int(_) => array.push(value),
        Key::Str(_) => array.set(key, value),
    }
}

/// A copy of an element, for collecting into another array.
#[inline]
fn copied((key, value): (Key, &Value)) -> (Key, Value) {
    (key, value.copy_element())
}
