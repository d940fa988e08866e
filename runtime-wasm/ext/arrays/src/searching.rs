//! Looking for keys, values and extremes.

use phpc_core::convert::numeric::{self, Number};
use phpc_core::dimensions::key_of;
use phpc_core::operators::{compare, equal, identical};
use phpc_core::prelude::*;

#[php_function("array_key_exists($key, array $array): bool", alias = "key_exists")]
fn array_key_exists(ctx: &mut Ctx, key: &Value, array: &Array) -> Result<bool> {
    let element = match key {
        Value::Str(name) => array.get_symbol(name),
        Value::Null => {
            ctx.deprecated(
                "Using null as the key parameter for array_key_exists() is deprecated, use an empty string instead",
            )?;
            array.get_bytes("")
        }
        _ => array.get(&key_of(ctx, key)?),
    };
    Ok(element.is_some())
}

/// The position of the first element from `position` on that matches.
fn search(ctx: &mut Ctx, array: &Array, position: usize, needle: &Value, strict: bool) -> Result<Option<usize>> {
    #[inline(always)]
    fn scan(array: &Array, mut from: usize, mut matches: impl FnMut(&Value) -> Result<bool>) -> Result<Option<usize>> {
        if let Some(list) = array.as_slice() {
            for (position, value) in list.iter().enumerate().skip(from) {
                if matches(value)? {
                    return Ok(Some(position));
                }
            }
            return Ok(None);
        }
        while let Some(position) = array.seek(from) {
            if array.value_at(position).map_or(Ok(false), &mut matches)? {
                return Ok(Some(position));
            }
            from = position + 1;
        }
        Ok(None)
    }
    let mut in_general = |value: &Value| {
        let compare: fn(&mut Ctx, &Value, &Value) -> Result<bool> = if strict { identical } else { equal };
        compare(ctx, needle, value)
    };
    match needle {
        Value::Int(needle) => {
            scan(array, position, |value| value.as_int().map_or_else(|| in_general(value), |own| Ok(own == *needle)))
        }
        Value::Str(needle) if strict || numeric::parse(needle).is_none() => {
            scan(array, position, |value| value.as_str().map_or_else(|| in_general(value), |own| Ok(own == needle)))
        }
        _ => scan(array, position, in_general),
    }
}

#[php_function("in_array(mixed $needle, array $haystack, bool $strict = false): bool")]
fn in_array(ctx: &mut Ctx, needle: &Value, haystack: &Array, strict: bool) -> Result<bool> {
    Ok(search(ctx, haystack, 0, needle, strict)?.is_some())
}

#[php_function("array_search(mixed $needle, array $haystack, bool $strict = false): string|int|false")]
fn array_search(ctx: &mut Ctx, needle: &Value, haystack: &Array, strict: bool) -> Result<Option<Key>> {
    Ok(search(ctx, haystack, 0, needle, strict)?.and_then(|position| haystack.key_at(position)))
}

#[php_function("array_keys(array $array, mixed $filter_value = UNKNOWN, bool $strict = false): array")]
fn array_keys(ctx: &mut Ctx, array: &Array, needle: Option<&Value>, strict: bool) -> Result<Array> {
    let Some(needle) = needle else { return Ok(array.keys().map(Value::from).collect()) };
    let (mut keys, mut from) = (Array::new(), 0);
    while let Some(position) = search(ctx, array, from, needle, strict)? {
        keys.push(array.key_at(position));
        from = position + 1;
    }
    Ok(keys)
}

#[inline]
fn are_unordered(left: &Value, right: &Value) -> bool {
    Number::of(left)
        .zip(Number::of(right))
        .is_some_and(|(left, right)| left.to_float().is_nan() || right.to_float().is_nan())
}

/// The greatest value if `sign` is 1, and the least if it is -1. The three forms of the call differ, as they do in
/// PHP, in which of two values they keep when those are equal or have no order.
#[inline(always)]
fn extreme(ctx: &mut Ctx, first: &Value, rest: &[Value], sign: i32) -> Result<Value> {
    let mut best = first;
    match (first, rest) {
        (_, [second]) => {
            let is_less = if are_unordered(first, second) { sign > 0 } else { compare(ctx, first, second)? < 0 };
            best = if is_less == (sign < 0) { first } else { second };
        }
        (Value::Array(array), []) => {
            let mut values = array.values();
            best = values.next().ok_or_else(|| ctx.argument_value_error(1, "must contain at least one element"))?;
            for value in values {
                if compare(ctx, best, value)? == -sign {
                    best = value;
                }
            }
        }
        (_, []) => return Err(ctx.argument_must_be(1, "of type array", first)),
        _ => {
            for value in rest {
                if compare(ctx, value, best)? == sign && !are_unordered(value, best) {
                    best = value;
                }
            }
        }
    }
    Ok(best.to_plain())
}

#[php_function("min(mixed $value, mixed ...$values): mixed")]
fn min(ctx: &mut Ctx, first: &Value, rest: &[Value]) -> Result<Value> {
    extreme(ctx, first, rest, -1)
}

#[php_function("max(mixed $value, mixed ...$values): mixed")]
fn max(ctx: &mut Ctx, first: &Value, rest: &[Value]) -> Result<Value> {
    extreme(ctx, first, rest, 1)
}
