//! Objects that act as arrays: `ArrayAccess` and `Countable`, or a builtin class's own forms of them.

use super::DimMode;
use crate::class::Magic;
use crate::prelude::*;

fn implements(object: &Object, interface: &'static BuiltinClass) -> bool {
    interface.linked().is_some_and(|interface| object.instance_of(interface))
}

/// Calls a method of `ArrayAccess`. A returned reference stays one.
fn call(ctx: &mut Ctx, object: &Object, method: Magic, arguments: &[Value]) -> Result<Value> {
    match object.class().magic(method).filter(|_| implements(object, &ARRAY_ACCESS)) {
        Some(method) => ctx.call_function(method, Some(object), None, arguments),
        None => Err(ctx.error(text!("Cannot use object of type {} as array", object.class().display_name()))),
    }
}

/// `$object[$key]`. For a mode that modifies the element, the result may be a reference.
pub fn dim_read(ctx: &mut Ctx, object: &Object, key: Option<&Value>, mode: DimMode) -> Result<Value> {
    let object = &object.clone();
    let value = match object.native().map_or(Ok(None), |native| native.dim_read(ctx, object, key, mode))? {
        Some(value) => value,
        None => {
            let arguments = [key.map_or(Value::Null, Value::to_plain)];
            if mode == DimMode::Quiet && !call(ctx, object, Magic::OffsetExists, &arguments)?.cast_to_bool(ctx)? {
                return Ok(Value::Null);
            }
            call(ctx, object, Magic::OffsetGet, &arguments)?
        }
    };
    if !mode.modifies() {
        return Ok(value.into_plain());
    }
    if !matches!(value, Value::Object(_) | Value::Ref(_)) {
        ctx.notice(text!(
            "Indirect modification of overloaded element of {} has no effect",
            object.class().display_name()
        ))?;
    }
    Ok(value)
}

pub fn dim_write(ctx: &mut Ctx, object: &Object, key: Option<&Value>, value: Value) -> Result<()> {
    match object.native().map_or(Ok(None), |native| native.dim_write(ctx, object, key, &value))? {
        Some(()) => Ok(()),
        None => call(ctx, object, Magic::OffsetSet, &[key.map_or(Value::Null, Value::to_plain), value]).map(drop),
    }
}

/// `isset`, or with `truthy` the opposite of `empty`.
pub fn dim_is_set(ctx: &mut Ctx, object: &Object, key: &Value, truthy: bool) -> Result<bool> {
    let object = &object.clone();
    if let Some(answer) = object.native().map_or(Ok(None), |native| native.dim_is_set(ctx, object, key, truthy))? {
        return Ok(answer);
    }
    let arguments = [key.to_plain()];
    let exists = call(ctx, object, Magic::OffsetExists, &arguments)?.cast_to_bool(ctx)?;
    Ok(exists && (!truthy || call(ctx, object, Magic::OffsetGet, &arguments)?.cast_to_bool(ctx)?))
}

pub fn dim_unset(ctx: &mut Ctx, object: &Object, key: &Value) -> Result<()> {
    match object.native().map_or(Ok(None), |native| native.dim_unset(ctx, object, key))? {
        Some(()) => Ok(()),
        None => call(ctx, object, Magic::OffsetUnset, &[key.to_plain()]).map(drop),
    }
}

/// What `count()` gives, if the object can be counted.
pub fn count(ctx: &mut Ctx, object: &Object) -> Result<Option<i64>> {
    if let Some(count) = object.native().map_or(Ok(None), |native| native.count(ctx, object))? {
        return Ok(Some(count));
    }
    let method = object.class().magic(Magic::Count).filter(|_| implements(object, &COUNTABLE));
    method.map(|method| ctx.call_on(method, object, &[])?.to_int(ctx)).transpose()
}
