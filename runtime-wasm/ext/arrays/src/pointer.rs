//! An array's internal pointer, and its first and last elements.

use phpc_core::prelude::*;

/// Where the pointer goes, from where it is. `None` is past the end.
type Move = fn(&Array, Option<usize>) -> Option<usize>;

fn element_at(array: &Array, position: Option<usize>) -> Value {
    position.and_then(|position| array.value_at(position)).map_or(Value::Bool(false), Value::to_plain)
}

/// The properties of any visibility, with the internal pointer where the object's is.
fn properties_of(ctx: &mut Ctx, object: &Object) -> Result<Array> {
    ctx.builtin_deprecated(text!("Calling {}() on an object is deprecated", ctx.builtin_name()))?;
    let stored = phpc_core::object::lazy::initialize(ctx, object)?.stored_properties();
    let mut properties = Array::with_hash_capacity(stored.len());
    stored.iter().for_each(|(key, value)| properties.set(&key, value.clone()));
    let position = properties.seek(object.pointer().get() as usize);
    properties.set_pointer(position);
    point_to(object, position);
    Ok(properties)
}

/// Past the end, the pointer stays there even if a declared property is given a value later.
fn point_to(object: &Object, position: Option<usize>) {
    object.pointer().set(position.map_or(u32::MAX, |position| position as u32));
}

#[inline(always)]
fn advance(ctx: &mut Ctx, variable: &Ref, step: Move) -> Result<Value> {
    #[cold]
    fn in_object(ctx: &mut Ctx, variable: &Ref, step: Move) -> Result<Value> {
        let Value::Object(object) = variable.get() else { return Ok(Value::Bool(false)) };
        let properties = properties_of(ctx, &object)?;
        let position = step(&properties, properties.pointer());
        point_to(&object, position);
        Ok(element_at(&properties, position))
    }
    let Value::Array(array) = variable.value_mut(ctx) else { return in_object(ctx, variable, step) };
    if array.pointer().is_none() && !array.is_empty() {
        // PHP always separates here. That shows only in a pointer past the end, which a copy has at the start.
        array.separate();
    }
    let position = step(array, array.pointer());
    array.set_pointer(position);
    Ok(element_at(array, position))
}

#[php_function("reset(object|array &$array): mixed")]
fn reset(ctx: &mut Ctx, variable: &Ref) -> Result<Value> {
    advance(ctx, variable, |array, _| array.seek(0))
}

#[php_function("end(object|array &$array): mixed")]
fn end(ctx: &mut Ctx, variable: &Ref) -> Result<Value> {
    advance(ctx, variable, |array, _| array.seek_back(usize::MAX))
}

#[php_function("next(object|array &$array): mixed")]
fn next(ctx: &mut Ctx, variable: &Ref) -> Result<Value> {
    advance(ctx, variable, |array, position| array.seek(position? + 1))
}

#[php_function("prev(object|array &$array): mixed")]
fn prev(ctx: &mut Ctx, variable: &Ref) -> Result<Value> {
    advance(ctx, variable, |array, position| array.seek_back(position?))
}

fn pointed_into(ctx: &mut Ctx, value: &Value) -> Result<Array> {
    if let Value::Object(object) = value { properties_of(ctx, object) } else { value.to_array(ctx) }
}

#[php_function("current(object|array $array): mixed", alias = "pos")]
fn current(ctx: &mut Ctx, value: &Value) -> Result<Value> {
    pointed_into(ctx, value).map(|array| element_at(&array, array.pointer()))
}

#[php_function("key(object|array $array): string|int|null")]
fn key(ctx: &mut Ctx, value: &Value) -> Result<Option<Key>> {
    pointed_into(ctx, value).map(|array| array.key_at(array.pointer()?))
}

#[php_function("array_key_first(array $array): string|int|null")]
fn array_key_first(array: &Array) -> Option<Key> {
    array.keys().next()
}

#[php_function("array_key_last(array $array): string|int|null")]
fn array_key_last(array: &Array) -> Option<Key> {
    array.keys().next_back()
}

#[php_function("array_first(array $array): mixed")]
fn array_first(array: &Array) -> Option<Value> {
    array.values().next().map(Value::to_plain)
}

#[php_function("array_last(array $array): mixed")]
fn array_last(array: &Array) -> Option<Value> {
    array.values().next_back().map(Value::to_plain)
}
