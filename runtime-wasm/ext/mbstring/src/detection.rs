//! Guesses an encoding: the one in which the text has the fewest errors and the least unusual characters.

use phpc_charsets::{Encoding, is_error};
use phpc_core::prelude::*;

use crate::settings::{self, STRICT_DETECTION};

/// A bit for each character of the basic plane, set if it is unusual in text.
static RARE: &[u8; 0x2000] = include_bytes!("../data/rare.bin");

const ERROR_DEMERITS: u64 = 1000;
const ILL_FORMED_DEMERITS: u64 = 500;
/// How much more the demerits of the last candidate weigh than those of the first.
const ORDER_WEIGHT: f32 = 0.3;

fn demerits(point: u32) -> u64 {
    match point {
        _ if is_error(point) => ERROR_DEMERITS,
        0x1_0000.. => 40,
        // Punctuation is what text in a shifting encoding looks like to the others.
        0x21..=0x2F => 6,
        _ if RARE[point as usize / 8] >> (point % 8) & 1 != 0 => 30,
        _ => 1,
    }
}

fn score(strings: &[&[u8]], encoding: &Encoding) -> u64 {
    let of_string = |string: &&[u8]| {
        let points = encoding.decode(string);
        let skips_mark = matches!(encoding.name, "UTF-8" | "UTF-16BE" | "UTF-16LE");
        let unmarked = points.strip_prefix(&[0xFEFF]).filter(|_| skips_mark).unwrap_or(&points);
        let is_ill_formed =
            matches!(encoding.name, "UTF-7" | "UTF7-IMAP" | "JIS" | "ISO-2022-JP") && !encoding.is_valid(string);
        unmarked.iter().copied().map(demerits).sum::<u64>() + if is_ill_formed { ILL_FORMED_DEMERITS } else { 0 }
    };
    strings.iter().map(of_string).sum()
}

fn guess(
    strings: &[&[u8]],
    candidates: &[&'static Encoding],
    is_strict: bool,
    order_weight: f32,
) -> Option<&'static Encoding> {
    // These score alike on such text, so the first wins.
    if candidates.iter().all(|encoding| matches!(encoding.name, "ASCII" | "UTF-8"))
        && strings.iter().all(|string| string.is_ascii())
    {
        return candidates.first().copied();
    }
    let is_charset = |encoding: &&Encoding| encoding.transfer().is_none() && !matches!(encoding.name, "7bit" | "8bit");
    let candidates: Vec<_> = candidates.iter().copied().filter(is_charset).collect();
    let is_possible =
        |(_, encoding): &(usize, &Encoding)| !is_strict || strings.iter().all(|string| encoding.is_valid(string));
    let possible: Vec<_> = candidates.iter().copied().enumerate().filter(is_possible).collect();
    let weighted = |&(index, encoding): &(usize, &Encoding)| match possible.len() {
        1 => 0,
        _ => (score(strings, encoding) as f32 * (1.0 + order_weight * index as f32 / candidates.len() as f32)) as u64,
    };
    possible.iter().copied().min_by_key(weighted).map(|(_, encoding)| encoding)
}

/// The encoding to convert from.
pub fn source_encoding(
    ctx: &mut Ctx,
    strings: &[&[u8]],
    candidates: &[&'static Encoding],
    problem: &str,
) -> Result<Option<&'static Encoding>> {
    let found = if let [only] = candidates {
        Some(*only)
    } else {
        guess(strings, candidates, STRICT_DETECTION.flag(), ORDER_WEIGHT)
    };
    if found.is_none() {
        ctx.builtin_warning(problem)?;
    }
    Ok(found)
}

#[php_function(
    "mb_detect_encoding(string $string, array|string|null $encodings = null, bool $strict = false): string|false"
)]
fn mb_detect_encoding(
    ctx: &mut Ctx,
    string: &[u8],
    list: Option<&Value>,
    is_strict: Option<bool>,
) -> Result<Option<&'static str>> {
    let candidates = match list {
        Some(list) => settings::encodings_argument(ctx, 2, list)?,
        None => settings::detect_order(),
    };
    // The order of `mb_list_encodings()` states no preference.
    let order_weight = if candidates.iter().copied().eq(Encoding::all()) { 0.0 } else { ORDER_WEIGHT };
    Ok(guess(&[string], &candidates, is_strict.unwrap_or(STRICT_DETECTION.flag()), order_weight)
        .map(|encoding| encoding.name))
}
