//! Sorting values that have a true order. No comparison can be observed then, so each value is given a number that
//! sorts as it does, and the numbers are sorted by the fastest means.

use phpc_core::convert::numeric;
use phpc_core::prelude::*;

use super::hybrid::Sorter;
use super::{SORT_NUMERIC, SORT_REGULAR, SORT_STRING};

const SIGN: u64 = 1 << 63;

/// Sorts a list of nothing but integers in place. Gives false, and leaves the array, if it is anything else.
pub(super) fn sort_integers(array: &mut Array, is_descending: bool) -> bool {
    if !array.is_fresh_list() || !array.values().all(|value| value.as_int().is_some()) {
        return false;
    }
    let flip = -i64::from(is_descending);
    let mut numbers: Vec<i64> = array.values().map(|value| value.as_int().unwrap_or(0) ^ flip).collect();
    numbers.sort_unstable();
    array.values_mut().zip(numbers).for_each(|(slot, number)| slot.set(Value::Int(number ^ flip)));
    array.set_pointer(array.seek(0));
    true
}

fn rank_of_int(value: &Value) -> Option<u64> {
    value.as_int().map(|number| number as u64 ^ SIGN)
}

fn rank_of_float(value: &Value) -> Option<u64> {
    let number = match *value {
        Value::Int(number) if number.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS => number as f64,
        // Adding zero turns -0.0 into 0.0, which it equals.
        Value::Float(number) if !number.is_nan() => number + 0.0,
        _ => return None,
    };
    Some(if number < 0.0 { !number.to_bits() } else { number.to_bits() | SIGN })
}

/// Eight bytes of the string from `offset`: strings that differ there are in the order of this number.
fn rank_of_text(text: &[u8], offset: usize) -> u64 {
    match text[offset..].first_chunk() {
        Some(bytes) => u64::from_be_bytes(*bytes),
        None => {
            text[offset..].iter().zip((0..64).step_by(8).rev()).map(|(&byte, shift)| u64::from(byte) << shift).sum()
        }
    }
}

fn sorted_ranks(
    values: &[Value],
    is_descending: bool,
    rank: &dyn Fn(&Value) -> Option<u64>,
) -> Option<Vec<(u64, u32)>> {
    let flip = if is_descending { u64::MAX } else { 0 };
    let mut ranks = Vec::with_capacity(values.len());
    for (value, index) in values.iter().zip(0..) {
        ranks.push((rank(value)? ^ flip, index));
    }
    ranks.sort_unstable_by(|left, right| {
        let is_less = (left.0 < right.0) | (left.0 == right.0) & (left.1 < right.1);
        if is_less { std::cmp::Ordering::Less } else { std::cmp::Ordering::Greater }
    });
    Some(ranks)
}

/// The stable order of the values, if they are all numbers or all compare as text.
pub(super) fn order(values: &[Value], flags: i64, is_descending: bool) -> Option<Vec<u32>> {
    match (values.first()?, flags) {
        (Value::Int(_) | Value::Float(_), SORT_REGULAR | SORT_NUMERIC) => {
            let exact = if flags == SORT_REGULAR { sorted_ranks(values, is_descending, &rank_of_int) } else { None };
            let ranks = exact.or_else(|| sorted_ranks(values, is_descending, &rank_of_float))?;
            Some(ranks.iter().map(|rank| rank.1).collect())
        }
        (Value::Str(first), SORT_REGULAR | SORT_STRING) => order_of_text(values, first, flags, is_descending),
        _ => None,
    }
}

fn order_of_text(values: &[Value], first: &[u8], flags: i64, is_descending: bool) -> Option<Vec<u32>> {
    let mut common = first.len();
    for value in values {
        let text = value.as_str().filter(|text| flags == SORT_STRING || numeric::parse(text).is_none())?;
        common = first[..common].iter().zip(text.iter()).take_while(|(left, right)| left == right).count();
    }
    let ranks = sorted_ranks(values, is_descending, &|value| Some(rank_of_text(value.as_str()?, common)))?;
    let mut order: Vec<u32> = ranks.iter().map(|rank| rank.1).collect();
    let compare = &mut |left: usize, right: usize| {
        let order = values[left].as_str().cmp(&values[right].as_str()) as i32;
        Ok(if is_descending { -order } else { order })
    };
    let mut start = 0;
    for ties in ranks.chunk_by(|left, right| left.0 == right.0) {
        let run = &mut order[start..start + ties.len()];
        if !run.is_sorted_by(|&left, &right| compare(left as usize, right as usize).is_ok_and(|order| order <= 0)) {
            Sorter { compare, is_stable: true }.sort(run).ok()?;
        }
        start += ties.len();
    }
    Some(order)
}
