//! Differences, intersections and duplicates.
//!
//! Where a callback compares keys, or values without their keys, the arrays are sorted and then walked side by side.

use phpc_core::prelude::*;

use crate::sorting::{SORT_STRING, by_callback, comparison, hybrid};
use crate::{copied, other_arrays};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Difference,
    Intersection,
}

/// How keys, or values, are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
enum By {
    Nothing,
    Text,
    Callback,
}

/// The callback, or without one, comparison as strings.
struct Comparer(Option<Callable>);

impl Comparer {
    fn compare(&self, ctx: &mut Ctx, left: &Value, right: &Value) -> Result<i32> {
        match &self.0 {
            Some(callback) => by_callback(ctx, callback, left, right),
            None => Ok(left.to_str(ctx)?.cmp(&right.to_str(ctx)?) as i32),
        }
    }
}

fn operate(ctx: &mut Ctx, array: &Array, rest: &[Value], operation: Operation, keys: By, values: By) -> Result<Array> {
    let callbacks = usize::from(keys == By::Callback) + usize::from(values == By::Callback);
    let Some(count) = rest.len().checked_sub(callbacks) else {
        let message =
            text!("{}() expects at least {} arguments, {} given", ctx.builtin_name(), callbacks + 1, rest.len() + 1);
        return Err(ctx.throw(&ARGUMENT_COUNT_ERROR, message));
    };
    let mut comparer = |by: By, index: usize| {
        if by != By::Callback {
            return Ok(Comparer(None));
        }
        let resolved = Callable::resolve(ctx, &rest[index])?;
        let refuse = |reason| ctx.argument_type_error(index + 2, text!("must be a valid callback, {}", reason));
        resolved.map(|callback| Comparer(Some(callback))).map_err(refuse)
    };
    let (of_values, of_keys) = (comparer(values, count)?, comparer(keys, rest.len().wrapping_sub(1))?);
    let of_values = (values != By::Nothing).then_some(&of_values);
    let others = other_arrays(ctx, &rest[..count])?;
    match (keys, of_values) {
        (By::Nothing, Some(comparer)) => by_merging(ctx, array, &others, operation, false, comparer, None),
        (By::Callback, _) => by_merging(ctx, array, &others, operation, true, &of_keys, of_values),
        _ => by_looking_up(ctx, array, &others, operation, of_values),
    }
}

fn by_looking_up(
    ctx: &mut Ctx,
    array: &Array,
    others: &[&Array],
    operation: Operation,
    values: Option<&Comparer>,
) -> Result<Array> {
    let mut kept = Array::new();
    'elements: for (key, value) in array {
        for other in others {
            let is_there = match (other.get(&key), values) {
                (Some(found), Some(comparer)) => comparer.compare(ctx, value, found)? == 0,
                (found, _) => found.is_some(),
            };
            if is_there == (operation == Operation::Difference) {
                continue 'elements;
            }
        }
        kept.set(&key, value.copy_element());
    }
    Ok(kept)
}

struct Element<'a> {
    key: Key,
    value: &'a Value,
    /// The key or the value, whichever the elements are sorted by.
    subject: Value,
}

fn sorted<'a>(ctx: &mut Ctx, array: &'a Array, by_key: bool, comparer: &Comparer) -> Result<Vec<Element<'a>>> {
    let subject = |key: &Key, value: &Value| if by_key { key.to_value() } else { value.clone() };
    let all: Vec<_> = array.iter().map(|(key, value)| (subject(&key, value), key, value)).collect();
    let order = hybrid::order(all.len(), false, &mut |left, right| comparer.compare(ctx, &all[left].0, &all[right].0))?;
    Ok(order
        .iter()
        .map(|&index| all[index as usize].clone())
        .map(|(subject, key, value)| Element { key, value, subject })
        .collect())
}

/// `values` compares the values of elements whose keys match.
fn by_merging(
    ctx: &mut Ctx,
    array: &Array,
    others: &[&Array],
    operation: Operation,
    by_key: bool,
    comparer: &Comparer,
    values: Option<&Comparer>,
) -> Result<Array> {
    let own = sorted(ctx, array, by_key, comparer)?;
    let others = others.iter().map(|other| sorted(ctx, other, by_key, comparer)).collect::<Result<Vec<_>>>()?;
    let mut remainders: Vec<&[Element<'_>]> = others.iter().map(Vec::as_slice).collect();
    let is_difference = operation == Operation::Difference;
    let (mut kept, mut is_kept) = (array.clone(), false);
    for (index, element) in own.iter().enumerate() {
        let is_repeat = !by_key && index > 0 && comparer.compare(ctx, &own[index - 1].subject, &element.subject)? == 0;
        if !is_repeat {
            is_kept = true;
            for remainder in &mut remainders {
                // A difference of keys looks at every key, so its callback need only tell equal from unequal.
                let found = if by_key && is_difference {
                    find(ctx, remainder, element, comparer)?
                } else {
                    advance(ctx, remainder, element, comparer)?
                };
                let is_there = match (found, values) {
                    (Some(found), Some(values)) => values.compare(ctx, element.value, found)? == 0,
                    _ => found.is_some(),
                };
                if is_there == is_difference {
                    is_kept = false;
                    break;
                }
            }
        }
        if !is_kept {
            kept.remove(&element.key);
        }
    }
    Ok(kept)
}

fn find<'a>(
    ctx: &mut Ctx,
    others: &[Element<'a>],
    element: &Element<'_>,
    comparer: &Comparer,
) -> Result<Option<&'a Value>> {
    for other in others {
        if comparer.compare(ctx, &element.subject, &other.subject)? == 0 {
            return Ok(Some(other.value));
        }
    }
    Ok(None)
}

/// Passes over the others that do not come after the element, and gives the value of one that equals it.
fn advance<'a>(
    ctx: &mut Ctx,
    others: &mut &[Element<'a>],
    element: &Element<'_>,
    comparer: &Comparer,
) -> Result<Option<&'a Value>> {
    while let [other, rest @ ..] = *others {
        let order = comparer.compare(ctx, &element.subject, &other.subject)?;
        if order < 0 {
            break;
        }
        *others = rest;
        if order == 0 {
            return Ok(Some(other.value));
        }
    }
    Ok(None)
}

/// A key that two values share if they are equal as strings.
fn text_key(ctx: &mut Ctx, value: &Value) -> Result<Key> {
    value.as_int().map_or_else(|| value.to_str(ctx).map(Key::from), |number| Ok(Key::Int(number)))
}

fn set_of<'a>(ctx: &mut Ctx, values: impl Iterator<Item = &'a Value>) -> Result<Array> {
    values.map(|value| Ok((text_key(ctx, value)?, Value::Null))).collect()
}

fn filter(ctx: &mut Ctx, array: &Array, is_kept: &mut dyn FnMut(Key) -> bool) -> Result<Array> {
    let mut kept = Array::new();
    for (key, value) in array {
        if is_kept(text_key(ctx, value)?) {
            kept.set(&key, value.copy_element());
        }
    }
    Ok(kept)
}

#[php_function("array_diff(array $array, array ...$arrays): array")]
fn array_diff(ctx: &mut Ctx, array: &Array, others: &[Value]) -> Result<Array> {
    if array.is_empty() {
        return Ok(Array::new());
    }
    let excluded = set_of(ctx, others.iter().filter_map(Value::as_array).flat_map(Array::values))?;
    if excluded.is_empty() { Ok(array.clone()) } else { filter(ctx, array, &mut |key| !excluded.contains_key(&key)) }
}

#[php_function("array_intersect(array $array, array ...$arrays): array")]
fn array_intersect(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    let others = other_arrays(ctx, rest)?;
    let converts_silently =
        |array: &&Array| array.values().all(|value| value.tag() < phpc_core::abi::types::Tag::Array);
    if !converts_silently(&array) || !others.iter().all(converts_silently) {
        return operate(ctx, array, rest, Operation::Intersection, By::Nothing, By::Text);
    }
    let sets = others.iter().map(|other| set_of(ctx, other.values())).collect::<Result<Vec<_>>>()?;
    filter(ctx, array, &mut |key| sets.iter().all(|set| set.contains_key(&key)))
}

#[php_function("array_unique(array $array, int $flags = SORT_STRING): array")]
fn array_unique(ctx: &mut Ctx, array: &Array, flags: i64) -> Result<Array> {
    if array.len() <= 1 {
        return Ok(array.clone());
    }
    if flags == SORT_STRING {
        let mut seen = Array::with_hash_capacity(array.len().min(1 << 10));
        return filter(ctx, array, &mut |key| std::mem::replace(seen.entry(&key), true.into()).is_null());
    }
    let (compare, elements) = (comparison(flags, false), array.iter().map(copied).collect::<Vec<_>>());
    let mut compare = |left: usize, right: usize| compare(ctx, &elements[left].1, &elements[right].1);
    let order = hybrid::order(elements.len(), false, &mut compare)?;
    let (mut kept, mut first) = (array.clone(), order[0] as usize);
    for index in order[1..].iter().map(|&index| index as usize) {
        if compare(first, index)? == 0 {
            kept.remove(&elements[first.max(index)].0);
            first = first.min(index);
        } else {
            first = index;
        }
    }
    Ok(kept)
}

#[php_function("array_diff_key(array $array, array ...$arrays): array")]
fn array_diff_key(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Difference, By::Text, By::Nothing)
}

#[php_function("array_diff_assoc(array $array, array ...$arrays): array")]
fn array_diff_assoc(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Difference, By::Text, By::Text)
}

#[php_function("array_diff_ukey(array $array, ...$rest): array", looks_up_names)]
fn array_diff_ukey(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Difference, By::Callback, By::Nothing)
}

#[php_function("array_diff_uassoc(array $array, ...$rest): array", looks_up_names)]
fn array_diff_uassoc(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Difference, By::Callback, By::Text)
}

#[php_function("array_udiff(array $array, ...$rest): array", looks_up_names)]
fn array_udiff(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Difference, By::Nothing, By::Callback)
}

#[php_function("array_udiff_assoc(array $array, ...$rest): array", looks_up_names)]
fn array_udiff_assoc(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Difference, By::Text, By::Callback)
}

#[php_function("array_udiff_uassoc(array $array, ...$rest): array", looks_up_names)]
fn array_udiff_uassoc(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Difference, By::Callback, By::Callback)
}

#[php_function("array_intersect_key(array $array, array ...$arrays): array")]
fn array_intersect_key(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Intersection, By::Text, By::Nothing)
}

#[php_function("array_intersect_assoc(array $array, array ...$arrays): array")]
fn array_intersect_assoc(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Intersection, By::Text, By::Text)
}

#[php_function("array_intersect_ukey(array $array, ...$rest): array", looks_up_names)]
fn array_intersect_ukey(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Intersection, By::Callback, By::Nothing)
}

#[php_function("array_intersect_uassoc(array $array, ...$rest): array", looks_up_names)]
fn array_intersect_uassoc(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Intersection, By::Callback, By::Text)
}

#[php_function("array_uintersect(array $array, ...$rest): array", looks_up_names)]
fn array_uintersect(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Intersection, By::Nothing, By::Callback)
}

#[php_function("array_uintersect_assoc(array $array, ...$rest): array", looks_up_names)]
fn array_uintersect_assoc(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Intersection, By::Text, By::Callback)
}

#[php_function("array_uintersect_uassoc(array $array, ...$rest): array", looks_up_names)]
fn array_uintersect_uassoc(ctx: &mut Ctx, array: &Array, rest: &[Value]) -> Result<Array> {
    operate(ctx, array, rest, Operation::Intersection, By::Callback, By::Callback)
}
