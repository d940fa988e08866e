//! Validating and sanitizing values: `filter_var` and its kin.

#![forbid(unsafe_code)]

mod addresses;
mod constants;
mod email;
mod filter;
mod numbers;
mod sanitizing;

use phpc_core::ini::access;
use phpc_core::prelude::*;
use phpc_core::scope;
use phpc_request::{Source, original};

use self::constants::*;
use self::filter::{FILTERS, Filter};

php_extension!("filter");

php_classes! {
    "#[StrictProperties] class Filter\\FilterException extends Exception {}",
    "#[StrictProperties] class Filter\\FilterFailedException extends Filter\\FilterException {}",
}

ini_settings! {
    static DEFAULT = "filter.default", "unsafe_raw", extension = "filter", access = access::PER_DIRECTORY | access::SYSTEM,
        on_change = deprecate_default;
    static DEFAULT_FLAGS = "filter.default_flags", None, extension = "filter", access = access::PER_DIRECTORY | access::SYSTEM;
}

fn deprecate_default(ctx: &mut Ctx, name: &Str) -> Result<bool> {
    if filter_id(&name.to_lowercase()).is_some_and(|id| id != FILTER_DEFAULT) {
        ctx.deprecated("The filter.default ini setting is deprecated")?;
    }
    Ok(true)
}

#[php_function("filter_list(): array")]
fn filter_list() -> Array {
    FILTERS.iter().map(|(name, ..)| Value::from(*name)).collect()
}

#[php_function("filter_id(string $name): int|false")]
fn filter_id(name: &Str) -> Option<i64> {
    FILTERS.iter().find(|(own, ..)| name == own).map(|(_, id, _)| *id)
}

/// Warns unless the number is in the range of a kind of filter.
fn is_known(ctx: &mut Ctx, id: i64) -> Result<bool> {
    if matches!(id, 0x100..=FILTER_VALIDATE_DOMAIN | 0x200..=FILTER_SANITIZE_ADD_SLASHES | FILTER_CALLBACK) {
        return Ok(true);
    }
    ctx.builtin_warning(text!("Unknown filter with ID {}", id)).map(|()| false)
}

#[php_function("filter_var(mixed $value, int $filter = FILTER_DEFAULT, array|int $options = 0): mixed")]
fn filter_var(ctx: &mut Ctx, value: &Value, id: i64, options: &Value) -> Result<Value> {
    if is_known(ctx, id)? { Filter::new(ctx, id, options, 3)?.apply(ctx, value) } else { Ok(false.into()) }
}

#[php_function(
    "filter_var_array(array $array, array|int $options = FILTER_DEFAULT, bool $add_empty = true): array|false|null"
)]
fn filter_var_array(ctx: &mut Ctx, array: &Array, options: &Value, adds_empty: bool) -> Result<Value> {
    let Value::Array(definitions) = options else {
        let id = options.to_int(ctx)?;
        return filter_var(ctx, &array.clone().into(), id, &FILTER_REQUIRE_ARRAY.into());
    };
    let mut filtered = Array::new();
    for (key, definition) in definitions {
        match (&key, array.get(&key)) {
            (Key::Int(_), _) => return Err(ctx.argument_type_error(2, "must contain only string keys")),
            (Key::Str(name), _) if name.is_empty() => {
                return Err(ctx.argument_value_error(2, "cannot contain empty keys"));
            }
            (_, Some(value)) => {
                let filter = match definition.to_plain() {
                    options @ Value::Array(_) => Filter::new(ctx, FILTER_DEFAULT, &options, 2)?,
                    id => {
                        let id = id.to_int(ctx)?;
                        is_known(ctx, id)?;
                        Filter::new(ctx, id, &0.into(), 2)?
                    }
                };
                filtered.set(&key, filter.apply(ctx, &value.to_plain())?);
            }
            (_, None) if adds_empty => filtered.set(&key, Value::Null),
            (_, None) => {}
        }
    }
    Ok(filtered.into())
}

/// The variables that came from outside.
fn input(ctx: &mut Ctx, source: i64) -> Result<Option<Array>> {
    match source {
        INPUT_ENV => Ok(Some(scope::initial_environment())),
        INPUT_SERVER => {
            let server = scope::superglobal(&literal!("_SERVER")).unwrap_or_default().to_array(ctx)?;
            Ok(Some(server.iter().filter_map(|(name, value)| Some((name, value.as_str()?.into()))).collect()))
        }
        INPUT_GET => Ok(original(Source::Query)),
        INPUT_POST => Ok(original(Source::Form)),
        INPUT_COOKIE => Ok(original(Source::Cookies)),
        _ => Err(ctx.argument_value_error(1, "must be an INPUT_* constant")),
    }
}

#[php_function("filter_has_var(int $input_type, string $var_name): bool")]
fn filter_has_var(ctx: &mut Ctx, source: i64, name: &Str) -> Result<bool> {
    Ok(input(ctx, source)?.is_some_and(|variables| variables.get_str(name).is_some()))
}

#[php_function(
    "filter_input(int $type, string $var_name, int $filter = FILTER_DEFAULT, array|int $options = 0): mixed"
)]
fn filter_input(ctx: &mut Ctx, source: i64, name: &Str, id: i64, options: &Value) -> Result<Value> {
    if !is_known(ctx, id)? {
        return Ok(false.into());
    }
    let (variables, filter) = (input(ctx, source)?.unwrap_or_default(), Filter::new(ctx, id, options, 4)?);
    match (variables.get_str(name), filter.option("default")) {
        (Some(value), _) => filter.apply(ctx, value),
        (None, Some(default)) => Ok(default),
        _ if filter.has(FILTER_THROW_ON_FAILURE) => {
            Err(ctx.throw(&FILTER_FILTER_FAILED_EXCEPTION, text!("input value '{}' not found", name)))
        }
        // Whichever of null and false does not mean failure means that the variable is missing.
        _ => Ok(filter.has(FILTER_NULL_ON_FAILURE).then_some(false).into()),
    }
}

#[php_function(
    "filter_input_array(int $type, array|int $options = FILTER_DEFAULT, bool $add_empty = true): array|false|null"
)]
fn filter_input_array(ctx: &mut Ctx, source: i64, options: &Value, adds_empty: bool) -> Result<Value> {
    if !options.as_int().map_or(Ok(true), |id| is_known(ctx, id))? {
        return Ok(false.into());
    }
    input(ctx, source)?.map_or(Ok(Value::Null), |variables| filter_var_array(ctx, &variables, options, adds_empty))
}
