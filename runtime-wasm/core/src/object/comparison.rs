//! Loose comparison where an operand is an object.

use super::{Walk, lazy};
use crate::operators;
use crate::prelude::*;

/// What comparing gives, in either order, for values that have none.
const UNORDERED: i32 = 1;

/// `$left <=> $right`, where one is an object and the other is not null.
pub fn compare(ctx: &mut Ctx, left: &Value, right: &Value) -> Result<i32> {
    let (left, right) = (&left.to_plain(), &right.to_plain());
    if left.as_bool().or(right.as_bool()).is_some() {
        return Ok(left.to_bool().cmp(&right.to_bool()) as i32);
    }
    for object in [left, right].into_iter().filter_map(Value::as_object) {
        if object.is_enum() {
            return Ok(UNORDERED);
        }
        if let Some(order) = object.native().map_or(Ok(None), |native| native.compare(ctx, left, right))? {
            return Ok(order);
        }
    }
    match (left, right) {
        (Value::Object(left), Value::Object(right)) => compare_properties(ctx, left, right),
        (Value::Object(object), other) => {
            convert_like(ctx, object, other)?.map_or(Ok(1), |left| operators::compare(ctx, &left, other))
        }
        (other, Value::Object(object)) => {
            convert_like(ctx, object, other)?.map_or(Ok(-1), |right| operators::compare(ctx, other, &right))
        }
        _ => operators::compare(ctx, left, right),
    }
}

/// The object as a value of the other's type. One that has no such form is the greater.
fn convert_like(ctx: &mut Ctx, object: &Object, other: &Value) -> Result<Option<Value>> {
    match other {
        Value::Str(_) => Ok(super::try_to_str(ctx, object)?.map(Value::Str)),
        Value::Int(_) | Value::Float(_) => {
            if let Some(number) = super::cast(object, other.tag()) {
                return Ok(Some(number));
            }
            ctx.notice(text!(
                "Object of class {} could not be converted to {}",
                object.class().display_name(),
                other.tag_name()
            ))?;
            Ok(Some(Value::Int(1)))
        }
        _ => Ok(None),
    }
}

/// Compares two objects by their properties, if they are of one class.
pub fn compare_properties(ctx: &mut Ctx, left: &Object, right: &Object) -> Result<i32> {
    if left.is(right) {
        return Ok(0);
    }
    if left.class() != right.class() {
        return Ok(UNORDERED);
    }
    let _depth = ctx.descend()?;
    let _walking =
        left.enter(Walk::Compare).ok_or_else(|| ctx.error("Nesting level too deep - recursive dependency?"))?;
    let (left, right) = (lazy::initialize(ctx, left)?, lazy::initialize(ctx, right)?);
    if left.class() != right.class() || left.peek_dynamic().or(right.peek_dynamic()).is_some() {
        return operators::compare(ctx, &left.stored_properties().into(), &right.stored_properties().into());
    }
    for index in 0..left.slots().len() {
        let order = match (left.slot(index), right.slot(index)) {
            (Value::Undef, Value::Undef) => 0,
            (Value::Undef, _) | (_, Value::Undef) => UNORDERED,
            (left, right) => operators::compare(ctx, &left, &right)?,
        };
        if order != 0 {
            return Ok(order);
        }
    }
    Ok(0)
}
