//! Sorting. Each sort finds a permutation of the elements, and only then changes the array.

mod comparing;
pub(crate) mod hybrid;
mod multisort;
mod ranks;

use phpc_core::prelude::*;

pub(crate) use self::comparing::{by_callback, comparison};
use crate::array_in;

php_constants! {
    const SORT_REGULAR: i64 = 0;
    const SORT_NUMERIC: i64 = 1;
    pub const SORT_STRING: i64 = 2;
    const SORT_DESC: i64 = 3;
    const SORT_ASC: i64 = 4;
    const SORT_LOCALE_STRING: i64 = 5;
    const SORT_NATURAL: i64 = 6;
    const SORT_FLAG_CASE: i64 = 8;
}

/// What is compared, and what becomes of the keys.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Values, which are renumbered.
    List,
    Values,
    Keys,
}

type Order<'a> = &'a mut dyn FnMut(&mut Ctx, &[Value]) -> Result<Vec<u32>>;

/// `order` gives the indices of what is compared, in their new order.
fn sort_with(ctx: &mut Ctx, variable: &Ref, kind: Kind, order: Order<'_>) -> Result<bool> {
    let array = array_in(ctx, variable).clone();
    let keys: Vec<Key> = if kind == Kind::List { Vec::new() } else { array.keys().collect() };
    let (copies, key_values): (Vec<Value>, Vec<Value>);
    let values = match array.as_slice() {
        Some(list) => list,
        None => {
            copies = array.values().map(Value::copy_element).collect();
            &copies
        }
    };
    let order = if kind == Kind::Keys {
        key_values = keys.iter().map(Key::to_value).collect();
        order(ctx, &key_values)?
    } else {
        order(ctx, values)?
    };
    let indices = order.into_iter().map(|index| index as usize);
    let mut sorted: Array = match kind {
        Kind::List => indices.map(|index| values[index].copy_element()).collect(),
        _ => indices.map(|index| (keys[index].clone(), values[index].copy_element())).collect(),
    };
    if kind != Kind::List {
        sorted.raise_next_key(array.next_key());
    }
    drop(array);
    store(ctx, variable, sorted).map(|()| true)
}

/// A comparison may have assigned anything to the variable.
fn store(ctx: &mut Ctx, variable: &Ref, sorted: Array) -> Result<()> {
    let Value::Array(array) = variable.value_mut(ctx) else { return variable.assign(ctx, sorted) };
    array.replace_elements(sorted);
    Ok(())
}

/// Sorts the array that the variable holds, by `SORT_*` flags.
fn by_flags(ctx: &mut Ctx, variable: &Ref, kind: Kind, flags: i64, is_descending: bool) -> Result<bool> {
    if kind == Kind::List && flags == SORT_REGULAR && ranks::sort_integers(array_in(ctx, variable), is_descending) {
        return Ok(true);
    }
    let compare = comparison(flags, kind == Kind::Keys);
    sort_with(ctx, variable, kind, &mut |ctx, values| match ranks::order(values, flags, is_descending) {
        Some(order) => Ok(order),
        None => hybrid::stable_order(values.len(), &mut |left, right| {
            compare(ctx, &values[left], &values[right]).map(|order| if is_descending { -order } else { order })
        }),
    })
}

/// Sorts the array that the variable holds, by the user's comparison.
fn by_user(ctx: &mut Ctx, variable: &Ref, kind: Kind, callback: &Callable) -> Result<bool> {
    let mut has_warned = false;
    sort_with(ctx, variable, kind, &mut |ctx, values| {
        hybrid::stable_order(values.len(), &mut |left, right| {
            let (left, right) = (&values[left], &values[right]);
            match ctx.call_to_compare(callback, left, right)? {
                Ok(order) => Ok(order.signum() as i32),
                Err(Value::Bool(is_greater)) => {
                    if !std::mem::replace(&mut has_warned, true) {
                        ctx.builtin_deprecated(
                            "Returning bool from comparison function is deprecated, return an integer less than, equal to, or greater than zero",
                        )?;
                    }
                    if is_greater { Ok(1) } else { by_callback(ctx, callback, right, left).map(|order| -order) }
                }
                Err(other) => Ok(other.to_int(ctx)?.signum() as i32),
            }
        })
    })
}

#[php_function("sort(array &$array, int $flags = SORT_REGULAR): true")]
fn sort(ctx: &mut Ctx, variable: &Ref, flags: i64) -> Result<bool> {
    by_flags(ctx, variable, Kind::List, flags, false)
}

#[php_function("rsort(array &$array, int $flags = SORT_REGULAR): true")]
fn rsort(ctx: &mut Ctx, variable: &Ref, flags: i64) -> Result<bool> {
    by_flags(ctx, variable, Kind::List, flags, true)
}

#[php_function("asort(array &$array, int $flags = SORT_REGULAR): true")]
fn asort(ctx: &mut Ctx, variable: &Ref, flags: i64) -> Result<bool> {
    by_flags(ctx, variable, Kind::Values, flags, false)
}

#[php_function("arsort(array &$array, int $flags = SORT_REGULAR): true")]
fn arsort(ctx: &mut Ctx, variable: &Ref, flags: i64) -> Result<bool> {
    by_flags(ctx, variable, Kind::Values, flags, true)
}

#[php_function("ksort(array &$array, int $flags = SORT_REGULAR): true")]
fn ksort(ctx: &mut Ctx, variable: &Ref, flags: i64) -> Result<bool> {
    by_flags(ctx, variable, Kind::Keys, flags, false)
}

#[php_function("krsort(array &$array, int $flags = SORT_REGULAR): true")]
fn krsort(ctx: &mut Ctx, variable: &Ref, flags: i64) -> Result<bool> {
    by_flags(ctx, variable, Kind::Keys, flags, true)
}

#[php_function("natsort(array &$array): true")]
fn natsort(ctx: &mut Ctx, variable: &Ref) -> Result<bool> {
    by_flags(ctx, variable, Kind::Values, SORT_NATURAL, false)
}

#[php_function("natcasesort(array &$array): true")]
fn natcasesort(ctx: &mut Ctx, variable: &Ref) -> Result<bool> {
    by_flags(ctx, variable, Kind::Values, SORT_NATURAL | SORT_FLAG_CASE, false)
}

#[php_function("usort(array &$array, callable $callback): true")]
fn usort(ctx: &mut Ctx, variable: &Ref, callback: Callable) -> Result<bool> {
    by_user(ctx, variable, Kind::List, &callback)
}

#[php_function("uasort(array &$array, callable $callback): true")]
fn uasort(ctx: &mut Ctx, variable: &Ref, callback: Callable) -> Result<bool> {
    by_user(ctx, variable, Kind::Values, &callback)
}

#[php_function("uksort(array &$array, callable $callback): true")]
fn uksort(ctx: &mut Ctx, variable: &Ref, callback: Callable) -> Result<bool> {
    by_user(ctx, variable, Kind::Keys, &callback)
}
