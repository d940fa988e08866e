//! Guesses an encoding: the one in which the text has the fewest errors and the least unusual characters.

use phpc_charsets::{Encoding, is_error};
use phpc_core::prelude::*;

use crate::in_ranges;
use crate::settings::{self, STRICT_DETECTION};

/// The characters that are usual in text, but for Han and Hangul.
#[rustfmt::skip]
const COMMON: &[(u32, u32)] = &[
    (0x9, 0xA), (0xD, 0xD), (0x20, 0x7E), (0xA1, 0xAC), (0xAE, 0xFF), (0x101, 0x101), (0x104, 0x107),
    (0x10C, 0x10F), (0x113, 0x113), (0x118, 0x11B), (0x11F, 0x11F), (0x12B, 0x12B), (0x130, 0x131), (0x141, 0x144),
    (0x147, 0x148), (0x14D, 0x14D), (0x150, 0x151), (0x158, 0x15B), (0x15F, 0x161), (0x164, 0x165), (0x16B, 0x16B),
    (0x16E, 0x171), (0x179, 0x17E), (0x300, 0x30A), (0x370, 0x377), (0x37A, 0x37F), (0x384, 0x38A), (0x38C, 0x38C),
    (0x38E, 0x3A1), (0x3A3, 0x4FF), (0x591, 0x5C7), (0x5D0, 0x5EA), (0x5EF, 0x5F4), (0x600, 0x6FF), (0x900, 0x97F),
    (0xE01, 0xE3A), (0xE3F, 0xE58), (0x1100, 0x11FF), (0x200B, 0x200B), (0x2010, 0x2016), (0x2018, 0x2022),
    (0x2026, 0x2026), (0x202F, 0x202F), (0x2032, 0x2034), (0x2038, 0x2038), (0x203E, 0x203E), (0x2080, 0x2089),
    (0x20AC, 0x20AC), (0x20B9, 0x20B9), (0x2150, 0x216F), (0x2190, 0x21FF), (0x2212, 0x2212), (0x2500, 0x2500),
    (0x3000, 0x301F), (0x3041, 0x3096), (0x3099, 0x309C), (0x30A0, 0x30FF), (0x3131, 0x318E), (0x3300, 0x33FF),
    (0xFE10, 0xFE19), (0xFF01, 0xFF9F), (0xFFE5, 0xFFE5),
];

/// Where national standards put the Han characters and Hangul syllables of everyday use.
const EVERYDAY_CODES: [(&str, u16, u16); 4] =
    [("EUC-JP", 0xB0A1, 0xCFD3), ("EUC-CN", 0xB0A1, 0xD7F9), ("BIG-5", 0xA440, 0xC67E), ("EUC-KR", 0xB0A1, 0xC8FE)];

const ERROR_DEMERITS: u64 = 1000;
const ILL_FORMED_DEMERITS: u64 = 500;
/// How much more the demerits of the last candidate weigh than those of the first.
const ORDER_WEIGHT: f64 = 0.3;

fn is_everyday_ideograph(point: u32) -> bool {
    let is_among = |&(name, first, last): &(&str, u16, u16)| {
        let mut encoder = Encoding::named(name.as_bytes())?.encoder();
        encoder.push(point);
        Some((first..=last).contains(&u16::from_be_bytes(encoder.finish().try_into().ok()?)))
    };
    (0x4E00..0xD7A4).contains(&point) && EVERYDAY_CODES.iter().any(|codes| is_among(codes) == Some(true))
}

fn demerits(point: u32) -> u64 {
    match point {
        _ if is_error(point) => ERROR_DEMERITS,
        0x1_0000.. => 40,
        // Punctuation is what text in a shifting encoding looks like to the others.
        0x21..=0x2F => 6,
        _ if in_ranges(COMMON, point) || is_everyday_ideograph(point) => 1,
        _ => 30,
    }
}

fn score(strings: &[&[u8]], encoding: &Encoding) -> u64 {
    let of_string = |string: &&[u8]| {
        let points = encoding.decode(string);
        let unmarked = points.strip_prefix(&[0xFEFF]).filter(|_| encoding.is_unicode()).unwrap_or(&points);
        let is_ill_formed =
            matches!(encoding.name, "UTF-7" | "UTF7-IMAP" | "JIS" | "ISO-2022-JP") && !encoding.is_valid(string);
        unmarked.iter().copied().map(demerits).sum::<u64>() + if is_ill_formed { ILL_FORMED_DEMERITS } else { 0 }
    };
    strings.iter().map(of_string).sum()
}

pub fn guess(strings: &[&[u8]], candidates: &[&'static Encoding], is_strict: bool) -> Option<&'static Encoding> {
    // The order of `mb_list_encodings()` states no preference.
    let order_weight = if candidates.iter().copied().eq(Encoding::all()) { 0.0 } else { ORDER_WEIGHT };
    let is_charset = |encoding: &&Encoding| encoding.transfer().is_none() && !matches!(encoding.name, "7bit" | "8bit");
    let candidates: Vec<_> = candidates.iter().copied().filter(is_charset).collect();
    let must_be_valid = is_strict || candidates.len() == 1;
    let is_possible =
        |(_, encoding): &(usize, &Encoding)| !must_be_valid || strings.iter().all(|string| encoding.is_valid(string));
    let possible: Vec<_> = candidates.iter().copied().enumerate().filter(is_possible).collect();
    let weighted = |&(index, encoding): &(usize, &Encoding)| match possible.len() {
        1 => 0,
        _ => (score(strings, encoding) as f64 * (1.0 + order_weight * index as f64 / candidates.len() as f64)) as u64,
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
    let found = if let [only] = candidates { Some(*only) } else { guess(strings, candidates, STRICT_DETECTION.flag()) };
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
    Ok(guess(&[string], &candidates, is_strict.unwrap_or(STRICT_DETECTION.flag())).map(|encoding| encoding.name))
}
