//! Counts, sums and products.

use phpc_core::abi::ops::Operator;
use phpc_core::abi::types::Tag;
use phpc_core::convert::numeric::{self, Number};
use phpc_core::prelude::*;
use phpc_core::{object, operators};

php_constants! {
    const COUNT_NORMAL: i64 = 0;
    const COUNT_RECURSIVE: i64 = 1;
}

#[php_function("count(Countable|array $value, int $mode = COUNT_NORMAL): int", alias = "sizeof")]
fn count(ctx: &mut Ctx, value: &Value, mode: i64) -> Result<i64> {
    match (value, mode) {
        (Value::Array(array), COUNT_NORMAL) => Ok(array.len() as i64),
        (Value::Array(array), COUNT_RECURSIVE) => count_recursively(ctx, array),
        (Value::Object(object), COUNT_NORMAL | COUNT_RECURSIVE) => Ok(object::count(ctx, object)?.unwrap_or(1)),
        _ => Err(ctx.argument_value_error(2, "must be either COUNT_NORMAL or COUNT_RECURSIVE")),
    }
}

fn count_recursively(ctx: &mut Ctx, array: &Array) -> Result<i64> {
    let _depth = ctx.descend()?;
    let Some(_guard) = array.guard_recursion() else { return ctx.builtin_warning("Recursion detected").map(|()| 0) };
    array.values().try_fold(array.len() as i64, |total, value| match &*value.plain() {
        Value::Array(inner) => Ok(total + count_recursively(ctx, inner)?),
        _ => Ok(total),
    })
}

/// An element that is no number as one, or `None` if it is to be skipped.
#[cold]
fn to_term(ctx: &mut Ctx, value: &Value, operation: &str) -> Result<Option<Value>> {
    let value = value.to_plain();
    let substitute = match &value {
        Value::Array(_) => None,
        Value::Object(object) if object::cast(object, Tag::Int).is_none() => None,
        Value::Resource(resource) => Some(resource.id().into()),
        Value::Str(text) if numeric::prefix(text).is_none() => Some(0.into()),
        _ => return Ok(Some(value)),
    };
    ctx.builtin_warning(text!("{} is not supported on type {}", operation, value.debug_type()))?;
    Ok(substitute)
}

#[inline(always)]
fn fold(ctx: &mut Ctx, array: &Array, operator: Operator, identity: i64, operation: &str) -> Result<Value> {
    let mut total = Number::Int(identity);
    for value in array.values() {
        if let Some(next) = operators::numeric_shortcut(operator, &total.into(), value) {
            total = next;
        } else if let Some(term) = to_term(ctx, value, operation)? {
            total = operators::binary(ctx, operator, &total.into(), &term)?.to_number(ctx)?;
        }
    }
    Ok(total.into())
}

#[php_function("array_sum(array $array): int|float")]
fn array_sum(ctx: &mut Ctx, array: &Array) -> Result<Value> {
    fold(ctx, array, Operator::Add, 0, "Addition")
}

#[php_function("array_product(array $array): int|float")]
fn array_product(ctx: &mut Ctx, array: &Array) -> Result<Value> {
    fold(ctx, array, Operator::Mul, 1, "Multiplication")
}
