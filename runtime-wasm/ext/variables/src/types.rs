//! Tests and names of types.

use phpc_core::convert::numeric;
use phpc_core::prelude::*;

#[php_function("gettype(mixed $value): string")]
fn gettype(value: &Value) -> Str {
    match value {
        Value::Bool(_) => literal!("boolean"),
        Value::Int(_) => literal!("integer"),
        Value::Float(_) => literal!("double"),
        Value::Str(_) => literal!("string"),
        Value::Array(_) => literal!("array"),
        Value::Object(_) => literal!("object"),
        Value::Resource(resource) if resource.is_closed() => literal!("resource (closed)"),
        Value::Resource(_) => literal!("resource"),
        _ => literal!("NULL"),
    }
}

#[php_function("get_debug_type(mixed $value): string")]
fn get_debug_type(value: &Value) -> Str {
    match value {
        Value::Resource(resource) if resource.is_closed() => literal!("resource (closed)"),
        Value::Resource(resource) => text!("resource ({})", resource.type_name()),
        _ => value.debug_type(),
    }
}

#[php_function("is_null(mixed $value): bool")]
fn is_null(value: &Value) -> bool {
    value.is_null()
}

#[php_function("is_bool(mixed $value): bool")]
fn is_bool(value: &Value) -> bool {
    matches!(value, Value::Bool(_))
}

#[php_function("is_int(mixed $value): bool", alias = "is_integer", alias = "is_long")]
fn is_int(value: &Value) -> bool {
    matches!(value, Value::Int(_))
}

#[php_function("is_float(mixed $value): bool", alias = "is_double")]
fn is_float(value: &Value) -> bool {
    matches!(value, Value::Float(_))
}

#[php_function("is_string(mixed $value): bool")]
fn is_string(value: &Value) -> bool {
    matches!(value, Value::Str(_))
}

#[php_function("is_array(mixed $value): bool")]
fn is_array(value: &Value) -> bool {
    matches!(value, Value::Array(_))
}

#[php_function("is_object(mixed $value): bool")]
fn is_object(value: &Value) -> bool {
    matches!(value, Value::Object(_))
}

#[php_function("is_resource(mixed $value): bool")]
fn is_resource(value: &Value) -> bool {
    value.as_resource().is_some_and(|resource| !resource.is_closed())
}

#[php_function("is_scalar(mixed $value): bool")]
fn is_scalar(value: &Value) -> bool {
    matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Str(_))
}

#[php_function("is_numeric(mixed $value): bool")]
fn is_numeric(value: &Value) -> bool {
    match value {
        Value::Str(string) => numeric::parse(string).is_some(),
        _ => matches!(value, Value::Int(_) | Value::Float(_)),
    }
}

fn is_array_or(value: &Value, interface: &'static BuiltinClass) -> bool {
    is_array(value) || value.as_object().is_some_and(|object| object.is_a(interface))
}

#[php_function("is_iterable(mixed $value): bool")]
fn is_iterable(value: &Value) -> bool {
    is_array_or(value, &TRAVERSABLE)
}

#[php_function("is_countable(mixed $value): bool")]
fn is_countable(value: &Value) -> bool {
    is_array_or(value, &COUNTABLE)
}

#[php_function("is_callable(mixed $value, bool $syntax_only = false, &$callable_name = null): bool", looks_up_names)]
fn is_callable(ctx: &mut Ctx, value: &Value, syntax_only: bool, name: Option<&Ref>) -> Result<bool> {
    let callable = match value {
        Value::Str(_) if syntax_only => true,
        Value::Array(pair) if syntax_only => {
            let part = |index| pair.get_int(index).map(Value::to_plain);
            let parts = (pair.len(), part(0), part(1));
            matches!(parts, (2, Some(Value::Str(_) | Value::Object(_)), Some(Value::Str(_))))
        }
        _ => Callable::resolve(ctx, value)?.is_ok(),
    };
    if let Some(name) = name {
        let text = phpc_core::call::resolve::callable_name(ctx, value)?;
        name.assign(ctx, text)?;
    }
    Ok(callable)
}
