//! How alike two strings are.

use phpc_core::prelude::*;

#[php_function(
    "levenshtein(string $string1, string $string2, int $insertion_cost = 1, int $replacement_cost = 1, int $deletion_cost = 1): int"
)]
fn levenshtein(string1: &[u8], string2: &[u8], insertion_cost: i64, replacement_cost: i64, deletion_cost: i64) -> i64 {
    let mut row: Vec<i64> = (0..=string2.len() as i64).map(|length| length.wrapping_mul(insertion_cost)).collect();
    for left in string1 {
        let mut diagonal = row[0];
        row[0] = diagonal.wrapping_add(deletion_cost);
        let mut previous = row[0];
        for (cell, right) in row[1..].iter_mut().zip(string2) {
            let replaced = diagonal.wrapping_add(if left == right { 0 } else { replacement_cost });
            previous = replaced.min(cell.wrapping_add(deletion_cost)).min(previous.wrapping_add(insertion_cost));
            diagonal = std::mem::replace(cell, previous);
        }
    }
    row[string2.len()]
}

/// The first of the longest common runs: where it starts in each string, and its length.
fn longest_common_run(left: &[u8], right: &[u8]) -> (usize, usize, usize) {
    let mut best = (0, 0, 0);
    for left_start in 0..left.len() {
        for right_start in 0..right.len() {
            if left_start + best.2 >= left.len() || right_start + best.2 >= right.len() {
                break;
            }
            let length = left[left_start..].iter().zip(&right[right_start..]).take_while(|(a, b)| a == b).count();
            if length > best.2 {
                best = (left_start, right_start, length);
            }
        }
    }
    best
}

#[php_function("similar_text(string $string1, string $string2, &$percent = null): int")]
fn similar_text(ctx: &mut Ctx, string1: &[u8], string2: &[u8], percent: Option<&Ref>) -> Result<usize> {
    let mut common = 0;
    let mut pending = vec![(string1, string2)];
    while let Some((left, right)) = pending.pop() {
        if let (left_start, right_start, length @ 1..) = longest_common_run(left, right) {
            common += length;
            pending.push((&left[..left_start], &right[..right_start]));
            pending.push((&left[left_start + length..], &right[right_start + length..]));
        }
    }
    if let Some(percent) = percent {
        percent.assign(ctx, common as f64 * 200.0 / (string1.len() + string2.len()).max(1) as f64)?;
    }
    Ok(common)
}
