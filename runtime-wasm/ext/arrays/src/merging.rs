//! Merging arrays and replacing their elements.

use phpc_core::array::RecursionGuard;
use phpc_core::dimensions::append;
use phpc_core::prelude::*;

use crate::add_renumbered;

fn arrays(values: &[Value]) -> impl Iterator<Item = &Array> + Clone {
    values.iter().filter_map(Value::as_array)
}

#[php_function("array_merge(array ...$arrays): array")]
fn array_merge(values: &[Value]) -> Array {
    let length = arrays(values).map(Array::len).fold(0, usize::saturating_add);
    if let Some(whole) = arrays(values).find(|array| array.len() == length && array.is_fresh_list())
        // PHP keeps the internal pointer only where there are two arrays.
        && (values.len() == 2 || whole.pointer() == whole.seek(0))
    {
        let mut whole = whole.clone();
        if values.len() != 2 {
            whole.separate_from_loops();
        }
        return whole;
    }
    let mut merged = Array::with_capacity(length);
    for array in arrays(values) {
        match array.as_slice() {
            Some(list) => list.iter().for_each(|value| merged.push(value.copy_element())),
            None => array.iter().for_each(|(key, value)| add_renumbered(&mut merged, &key, value.copy_element())),
        }
    }
    merged
}

#[php_function("array_merge_recursive(array ...$arrays): array")]
fn array_merge_recursive(ctx: &mut Ctx, values: &[Value]) -> Result<Array> {
    let mut merged = Array::new();
    arrays(values).try_for_each(|array| merge_into(ctx, &mut merged, array))?;
    Ok(merged)
}

/// An array can contain itself only through a reference.
fn guard(ctx: &mut Ctx, element: &Value) -> Result<Option<RecursionGuard>> {
    let Some(Value::Array(array)) = element.as_reference().map(Ref::get) else { return Ok(None) };
    array.guard_recursion().map(Some).ok_or_else(|| ctx.error("Recursion detected"))
}

fn merge_into(ctx: &mut Ctx, target: &mut Array, source: &Array) -> Result<()> {
    let _depth = ctx.descend()?;
    for (key, value) in source {
        if let Key::Int(_) = key {
            append(ctx, target, value.copy_element())?;
        } else if let Some(slot) = target.get_mut(&key) {
            let _guard = guard(ctx, slot)?;
            let old = std::mem::take(slot).into_plain();
            let mut inner = if old.is_null() { Array::from_iter([Value::Null]) } else { old.to_array(ctx)? };
            drop(old);
            match value.to_plain() {
                nested @ (Value::Array(_) | Value::Object(_)) => {
                    let nested = nested.to_array(ctx)?;
                    merge_into(ctx, &mut inner, &nested)?;
                }
                scalar => append(ctx, &mut inner, scalar)?,
            }
            *slot = inner.into();
        } else {
            target.set(&key, value.copy_element());
        }
    }
    Ok(())
}

#[php_function("array_replace(array $array, array ...$replacements): array")]
fn array_replace(mut array: Array, replacements: &[Value]) -> Array {
    array.separate_from_loops();
    arrays(replacements).flatten().for_each(|(key, value)| array.set(&key, value.copy_element()));
    array
}

#[php_function("array_replace_recursive(array $array, array ...$replacements): array")]
fn array_replace_recursive(ctx: &mut Ctx, mut array: Array, replacements: &[Value]) -> Result<Array> {
    array.separate_from_loops();
    arrays(replacements).try_for_each(|source| replace_in(ctx, &mut array, source))?;
    Ok(array)
}

fn replace_in(ctx: &mut Ctx, target: &mut Array, source: &Array) -> Result<()> {
    let _depth = ctx.descend()?;
    for (key, value) in source {
        let slot = target.entry(&key);
        if let (Value::Array(mut inner), Value::Array(replacement)) = (slot.to_plain(), &*value.plain()) {
            let _guard = guard(ctx, value)?;
            *slot = Value::Null;
            replace_in(ctx, &mut inner, replacement)?;
            *slot = inner.into();
        } else {
            *slot = value.copy_element();
        }
    }
    Ok(())
}
