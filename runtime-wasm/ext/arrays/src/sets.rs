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
        (By::Nothing, Some(comparer)) => {
            Merge { by_key: false, comparer, values: None }.run(ctx, array, &others, operation)
        }
        (By::Callback, _) => {
            Merge { by_key: true, comparer: &of_keys, values: of_values }.run(ctx, array, &others, operation)
        }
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

/// How elements are ordered and matched.
struct Merge<'a> {
    by_key: bool,
    comparer: &'a Comparer,
    /// Compares the values of elements whose keys match.
    values: Option<&'a Comparer>,
}

impl Merge<'_> {
    fn run(&self, ctx: &mut Ctx, array: &Array, others: &[&Array], operation: Operation) -> Result<Array> {
        let mut sort = |array| sorted(ctx, array, self.by_key, self.comparer);
        let (own, others) = (sort(array)?, others.iter().map(|&other| sort(other)).collect::<Result<Vec<_>>>()?);
        let others = others.iter().map(Vec::as_slice).collect();
        let is_kept = match operation {
            Operation::Difference => self.difference(ctx, &own, others)?,
            Operation::Intersection => self.intersection(ctx, &own, others)?,
        };
        let mut kept = array.clone();
        kept.separate();
        for (element, _) in own.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
            kept.remove(&element.key);
        }
        Ok(kept)
    }

    fn order(&self, ctx: &mut Ctx, left: &Element<'_>, right: &Element<'_>) -> Result<i32> {
        self.comparer.compare(ctx, &left.subject, &right.subject)
    }

    fn values_agree(&self, ctx: &mut Ctx, left: &Element<'_>, right: &Element<'_>) -> Result<bool> {
        self.values.map_or(Ok(true), |values| Ok(values.compare(ctx, left.value, right.value)? == 0))
    }

    fn repeats_previous(&self, ctx: &mut Ctx, own: &[Element<'_>], index: usize) -> Result<bool> {
        Ok(!self.by_key && index > 0 && self.order(ctx, &own[index - 1], &own[index])? == 0)
    }

    /// Passes over the others that come before the element, and gives whether the next one equals it.
    fn seek(&self, ctx: &mut Ctx, others: &mut &[Element<'_>], element: &Element<'_>) -> Result<bool> {
        while let [other, rest @ ..] = *others {
            match self.order(ctx, element, other)? {
                1.. => *others = rest,
                order => return Ok(order == 0),
            }
        }
        Ok(false)
    }

    fn is_excluded(&self, ctx: &mut Ctx, others: &mut &[Element<'_>], element: &Element<'_>) -> Result<bool> {
        if !self.by_key {
            return Ok(self.seek(ctx, others, element)? && others.split_off_first().is_some());
        }
        // Every key is looked at, so the callback need only tell equal from unequal.
        for other in *others {
            if self.order(ctx, element, other)? == 0 {
                return self.values_agree(ctx, element, other);
            }
        }
        Ok(false)
    }

    fn difference(&self, ctx: &mut Ctx, own: &[Element<'_>], mut others: Vec<&[Element<'_>]>) -> Result<Vec<bool>> {
        let mut is_kept = vec![true; own.len()];
        for (index, element) in own.iter().enumerate() {
            if self.repeats_previous(ctx, own, index)? {
                is_kept[index] = is_kept[index - 1];
                continue;
            }
            for remainder in &mut others {
                if self.is_excluded(ctx, remainder, element)? {
                    is_kept[index] = false;
                    break;
                }
            }
        }
        Ok(is_kept)
    }

    fn intersection(&self, ctx: &mut Ctx, own: &[Element<'_>], mut others: Vec<&[Element<'_>]>) -> Result<Vec<bool>> {
        // The element of another array that the last one failed to match.
        let (mut is_kept, mut obstacle) = (vec![false; own.len()], None);
        for (index, element) in own.iter().enumerate() {
            match obstacle.take() {
                Some(other) if !self.by_key && self.order(ctx, element, other)? < 0 => {
                    obstacle = Some(other);
                    continue;
                }
                None if self.repeats_previous(ctx, own, index)? => {
                    is_kept[index] = true;
                    continue;
                }
                _ => {}
            }
            for remainder in &mut others {
                let is_found = self.seek(ctx, remainder, element)?;
                let [other, rest @ ..] = *remainder else { return Ok(is_kept) };
                if !is_found || !self.values_agree(ctx, element, other)? {
                    obstacle = Some(other);
                    break;
                }
                *remainder = rest;
            }
            is_kept[index] = obstacle.is_none();
        }
        Ok(is_kept)
    }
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
    let mut kept = filter(ctx, array, &mut |key| sets.iter().all(|set| set.contains_key(&key)))?;
    kept.raise_next_key(array.next_key());
    Ok(kept)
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
    kept.separate_from_loops();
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
