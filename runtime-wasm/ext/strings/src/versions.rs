//! `version_compare`.

use std::cmp::Ordering;

use phpc_core::prelude::*;

/// Where a number stands among the words of [`rank`].
const NUMBER_RANK: i8 = 4;

/// The version with one dot between each number and word.
fn canonical(version: &[u8]) -> Vec<u8> {
    if version[0] == b'#' {
        return version.to_vec();
    }
    let mut out = vec![version[0]];
    for &[previous, byte] in version.array_windows() {
        let changes_kind = previous != b'.' && byte != b'.' && previous.is_ascii_digit() != byte.is_ascii_digit();
        if (changes_kind || !byte.is_ascii_alphanumeric()) && out.last() != Some(&b'.') {
            out.push(b'.');
        }
        if byte.is_ascii_alphanumeric() || (changes_kind && !b"-_+".contains(&byte)) {
            out.push(byte);
        }
    }
    if out.ends_with(b".") {
        out.pop();
    }
    out
}

/// What orders a part: its kind, then its value if it is a number.
fn rank(part: &[u8]) -> (i8, Option<i64>) {
    const WORDS: [(&str, i8); 7] = [("dev", 0), ("a", 1), ("b", 2), ("RC", 3), ("rc", 3), ("#", NUMBER_RANK), ("p", 5)];
    if part.first().is_some_and(u8::is_ascii_digit) {
        let digits = part.iter().take_while(|byte| byte.is_ascii_digit());
        return (
            NUMBER_RANK,
            Some(digits.fold(0i64, |n, digit| n.saturating_mul(10).saturating_add((digit - b'0').into()))),
        );
    }
    (WORDS.iter().find(|(word, _)| part.starts_with(word.as_bytes())).map_or(-1, |(_, rank)| *rank), None)
}

fn compare(left: &[u8], right: &[u8]) -> Ordering {
    if left.is_empty() || right.is_empty() {
        return left.len().cmp(&right.len());
    }
    let (left, right) = (canonical(left), canonical(right));
    let (mut left, mut right) =
        (left.split(|&byte| byte == b'.').map(rank), right.split(|&byte| byte == b'.').map(rank));
    // A version that goes on is newer, unless it goes on with a word such as `beta`.
    let against_end = |(kind, number): (i8, Option<i64>)| kind.cmp(&NUMBER_RANK).then(number.cmp(&None));
    loop {
        let order = match (left.next(), right.next()) {
            (None, None) => return Ordering::Equal,
            (Some((_, Some(left))), Some((_, Some(right)))) => left.cmp(&right),
            (Some((left, _)), Some((right, _))) => left.cmp(&right),
            (Some(left), None) => against_end(left),
            (None, Some(right)) => against_end(right).reverse(),
        };
        if order.is_ne() {
            return order;
        }
    }
}

#[php_function("version_compare(string $version1, string $version2, ?string $operator = null): int|bool")]
fn version_compare(ctx: &mut Ctx, version1: &[u8], version2: &[u8], operator: Option<&[u8]>) -> Result<Value> {
    let [left, right] = [version1, version2].map(until_nul);
    let order = compare(left, right);
    Ok(match operator {
        None => (order as i64).into(),
        Some(b"<" | b"lt") => order.is_lt().into(),
        Some(b"<=" | b"le") => order.is_le().into(),
        Some(b">" | b"gt") => order.is_gt().into(),
        Some(b">=" | b"ge") => order.is_ge().into(),
        Some(b"==" | b"=" | b"eq") => order.is_eq().into(),
        Some(b"!=" | b"<>" | b"ne") => order.is_ne().into(),
        Some(_) => return Err(ctx.argument_value_error(3, "must be a valid comparison operator")),
    })
}
