//! Array literals.

use crate::dimensions::{self, key_of};
use crate::prelude::*;

pub fn new_array(_: &mut Ctx, capacity: u32) -> Value {
    Value::Array(if capacity == 0 { Array::new() } else { Array::with_capacity(capacity as usize) })
}

pub fn new_list(ctx: &mut Ctx, elements: Operands) -> Result<Value> {
    if elements.iter().any(|element| element.raw().is_undef()) {
        // The warning can run a handler, whose frames would overwrite the operands.
        let elements: Vec<Operand> = elements.collect();
        return elements.into_iter().map(|element| element.read(ctx)).collect::<Result<Array>>().map(Value::Array);
    }
    Ok(Value::Array(Array::list(elements.map(Operand::read_quiet))))
}

pub fn new_map(ctx: &mut Ctx, keys: Operand, elements: Operands) -> Result<Value> {
    let mut map = literal_so_far(keys);
    let table = map.table_mut();
    if elements.iter().any(|element| element.raw().is_undef()) {
        for (position, element) in elements.collect::<Vec<_>>().into_iter().enumerate() {
            table.value_at(position).set(element.read(ctx)?);
        }
    } else {
        elements.enumerate().for_each(|(position, element)| table.value_at(position).set(element.read_quiet()));
    }
    Ok(Value::Array(map))
}

fn literal_so_far(array: Operand) -> Array {
    let Value::Array(array) = array.into_raw() else { unreachable!("a literal starts as an array") };
    array
}

pub fn array_insert(ctx: &mut Ctx, array: Operand, key: Option<Operand>, value: Operand, by_ref: u32) -> Result<Value> {
    let mut array = literal_so_far(array);
    let value = if by_ref != 0 { value.into_raw() } else { value.read(ctx)? };
    match key {
        // One warning is enough for PHP here.
        Some(key) if key.raw().is_undef() => {
            key.read(ctx)?;
            array.set(&Str::default().into(), value);
        }
        Some(key) => {
            let key = key.read(ctx)?;
            array.set(&key_of(ctx, &key)?, value);
        }
        None => dimensions::append(ctx, &mut array, value)?,
    }
    Ok(Value::Array(array))
}

pub fn array_spread(ctx: &mut Ctx, array: Operand, source: Operand) -> Result<Value> {
    let mut array = literal_so_far(array);
    let mut add = |ctx: &mut Ctx, key: Key, value: Value| match key {
        Key::Int(_) => dimensions::append(ctx, &mut array, value),
        name => {
            array.set(&name, value);
            Ok(())
        }
    };
    match source.read(ctx)? {
        Value::Array(source) => source.iter().try_for_each(|(key, value)| add(ctx, key, value.copy_element()))?,
        Value::Object(object) if object.can_be_unpacked() => {
            ctx.iterate(&Value::Object(object), |ctx, key, value| {
                match key {
                    Value::Int(index) => add(ctx, index.into(), value)?,
                    Value::Str(name) => add(ctx, name.into(), value)?,
                    _ => return Err(ctx.error("Keys must be of type int|string during array unpacking")),
                }
                Ok(true)
            })?
        }
        other => {
            let class = if other.as_object().is_some() { &TYPE_ERROR } else { &ERROR };
            return Err(
                ctx.throw(class, text!("Only arrays and Traversables can be unpacked, {} given", other.type_name()))
            );
        }
    }
    Ok(Value::Array(array))
}
