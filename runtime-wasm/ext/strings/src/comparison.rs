//! Ordering strings.

use std::cmp::Ordering;

use phpc_core::convert::numeric::is_space;
use phpc_core::prelude::*;

/// The difference of the first bytes that differ once folded, or else the order of the lengths.
#[inline]
fn difference(left: &[u8], right: &[u8], fold: impl Fn(&u8) -> u8) -> i64 {
    let words = left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0);
    let same = 8 * words.take_while(|(left, right)| u64::from_le_bytes(**left) == u64::from_le_bytes(**right)).count();
    let mut differences =
        left[same..].iter().zip(&right[same..]).map(|(left, right)| i64::from(fold(left)) - i64::from(fold(right)));
    differences.find(|&difference| difference != 0).unwrap_or(left.len().cmp(&right.len()) as i64)
}

#[php_function("strcmp(string $string1, string $string2): int", extension = "Core")]
fn strcmp(string1: &[u8], string2: &[u8]) -> i64 {
    difference(string1, string2, |&byte| byte)
}

#[php_function("strcasecmp(string $string1, string $string2): int", extension = "Core")]
fn strcasecmp(string1: &[u8], string2: &[u8]) -> i64 {
    difference(string1, string2, u8::to_ascii_lowercase)
}

fn prefix(string: &[u8], length: i64) -> &[u8] {
    &string[..length.min(string.len() as i64) as usize]
}

fn check_length(ctx: &mut Ctx, number: usize, length: i64) -> Result<()> {
    if length < 0 { Err(ctx.argument_value_error(number, "must be greater than or equal to 0")) } else { Ok(()) }
}

#[php_function("strncmp(string $string1, string $string2, int $length): int", extension = "Core")]
fn strncmp(ctx: &mut Ctx, string1: &[u8], string2: &[u8], length: i64) -> Result<i64> {
    check_length(ctx, 3, length).map(|()| strcmp(prefix(string1, length), prefix(string2, length)))
}

#[php_function("strncasecmp(string $string1, string $string2, int $length): int", extension = "Core")]
fn strncasecmp(ctx: &mut Ctx, string1: &[u8], string2: &[u8], length: i64) -> Result<i64> {
    check_length(ctx, 3, length).map(|()| strcasecmp(prefix(string1, length), prefix(string2, length)))
}

#[php_function("strcoll(string $string1, string $string2): int")]
fn strcoll(string1: &[u8], string2: &[u8]) -> i64 {
    let terminated = |string: &[u8]| [until_nul(string), b"\0"].concat();
    strcmp(&terminated(string1), &terminated(string2))
}

#[php_function(
    "substr_compare(string $haystack, string $needle, int $offset, ?int $length = null, bool $case_insensitive = false): int"
)]
fn substr_compare(
    ctx: &mut Ctx,
    haystack: &[u8],
    needle: &[u8],
    offset: i64,
    length: Option<i64>,
    case_insensitive: bool,
) -> Result<i64> {
    let length = length.unwrap_or(i64::MAX);
    check_length(ctx, 4, length)?;
    if length > 0 && offset > haystack.len() as i64 {
        return Err(ctx.argument_value_error(3, "must be contained in argument #1 ($haystack)"));
    }
    let (left, right) =
        (&haystack[crate::slicing::range(haystack.len(), offset, Some(length))], prefix(needle, length));
    Ok(if case_insensitive { strcasecmp(left, right) } else { strcmp(left, right) })
}

#[php_function("strnatcmp(string $string1, string $string2): int")]
fn strnatcmp(string1: &[u8], string2: &[u8]) -> i64 {
    natural_compare(string1, string2, false) as i64
}

#[php_function("strnatcasecmp(string $string1, string $string2): int")]
fn strnatcasecmp(string1: &[u8], string2: &[u8]) -> i64 {
    natural_compare(string1, string2, true) as i64
}

/// Orders runs of digits by their value and ignores spaces, as `strnatcmp` does.
pub fn natural_compare(left: &[u8], right: &[u8], fold_case: bool) -> Ordering {
    if left.is_empty() || right.is_empty() {
        return left.len().cmp(&right.len());
    }
    let (mut left, mut right) = (without_leading_zeros(left), without_leading_zeros(right));
    let by_end = |left: &[u8], right: &[u8]| right.is_empty().cmp(&left.is_empty());
    loop {
        (left, right) = (split_run(left, is_space).1, split_run(right, is_space).1);
        let is_digit = u8::is_ascii_digit;
        if let ((left_digits @ [_, ..], left_rest), (right_digits @ [_, ..], right_rest)) =
            (split_run(left, is_digit), split_run(right, is_digit))
        {
            // Digits after a zero are a fraction, and compare from the left.
            let fractional = left_digits[0] == b'0' || right_digits[0] == b'0';
            let by_length = if fractional { Ordering::Equal } else { left_digits.len().cmp(&right_digits.len()) };
            let order = by_length.then_with(|| left_digits.cmp(right_digits));
            (left, right) = (left_rest, right_rest);
            if order.is_ne() || left.is_empty() || right.is_empty() {
                return order.then(by_end(left, right));
            }
        }
        let first =
            |string: &[u8]| string.first().map_or(0, |byte| if fold_case { byte.to_ascii_uppercase() } else { *byte });
        let order = first(left).cmp(&first(right));
        (left, right) = (left.get(1..).unwrap_or_default(), right.get(1..).unwrap_or_default());
        if order.is_ne() || left.is_empty() || right.is_empty() {
            return order.then(by_end(left, right));
        }
    }
}

fn without_leading_zeros(mut string: &[u8]) -> &[u8] {
    while let [b'0', b'0'..=b'9', ..] = string {
        string = &string[1..];
    }
    string
}

fn split_run(string: &[u8], belongs: impl Fn(&u8) -> bool) -> (&[u8], &[u8]) {
    string.split_at(string.iter().take_while(|byte| belongs(byte)).count())
}

/// Takes the same time wherever two strings of one length differ.
pub fn equal_in_constant_time(known: &[u8], given: &[u8]) -> bool {
    let differences = known.iter().zip(given).fold(0, |differences, (a, b)| std::hint::black_box(differences | a ^ b));
    known.len() == given.len() && differences == 0
}
