//! The comparisons that the `SORT_*` flags name.

use phpc_core::operators::{compare, compare_floats};
use phpc_core::prelude::*;
use phpc_strings::natural_compare;

use super::{SORT_FLAG_CASE, SORT_LOCALE_STRING, SORT_NATURAL, SORT_NUMERIC, SORT_STRING};

pub(crate) type Comparison = fn(&mut Ctx, &Value, &Value) -> Result<i32>;

pub(crate) fn comparison(flags: i64, of_keys: bool) -> Comparison {
    fn folded(text: &Str) -> impl Iterator<Item = u8> {
        text.iter().map(u8::to_ascii_lowercase)
    }
    match (flags & !SORT_FLAG_CASE, flags & SORT_FLAG_CASE != 0) {
        // Values are compared as floats, even integers that those cannot tell apart.
        (SORT_NUMERIC, _) if !of_keys => {
            |ctx, left, right| Ok(compare_floats(left.to_float(ctx)?, right.to_float(ctx)?))
        }
        (SORT_NUMERIC, _) => |ctx, left, right| match (left, right) {
            (Value::Int(left), Value::Int(right)) => Ok(left.cmp(right) as i32),
            _ => Ok(compare_floats(left.to_float(ctx)?, right.to_float(ctx)?)),
        },
        (SORT_STRING, false) | (SORT_LOCALE_STRING, _) => {
            |ctx, left, right| Ok(left.to_str(ctx)?.cmp(&right.to_str(ctx)?) as i32)
        }
        (SORT_STRING, true) => {
            |ctx, left, right| Ok(folded(&left.to_str(ctx)?).cmp(folded(&right.to_str(ctx)?)) as i32)
        }
        (SORT_NATURAL, false) => {
            |ctx, left, right| Ok(natural_compare(&left.to_str(ctx)?, &right.to_str(ctx)?, false) as i32)
        }
        (SORT_NATURAL, true) => {
            |ctx, left, right| Ok(natural_compare(&left.to_str(ctx)?, &right.to_str(ctx)?, true) as i32)
        }
        _ if of_keys => compare,
        _ => compare_grouping_cases,
    }
}

/// Enum cases have no order, but `array_unique` needs equal ones to end up side by side.
fn compare_grouping_cases(ctx: &mut Ctx, left: &Value, right: &Value) -> Result<i32> {
    let order = compare(ctx, left, right)?;
    Ok(match right.plain().as_object() {
        Some(case) if order == 1 && case.is_enum() => {
            left.plain().as_object().map_or(-1, |other| other.id().cmp(&case.id()) as i32)
        }
        _ => order,
    })
}

pub(crate) fn by_callback(ctx: &mut Ctx, callback: &Callable, left: &Value, right: &Value) -> Result<i32> {
    Ok(ctx.call_moving(callback, [left.clone(), right.clone()])?.to_int(ctx)?.signum() as i32)
}
