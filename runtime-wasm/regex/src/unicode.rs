//! Unicode properties, case and UTF-8. The tables come from `build.rs`.

include!(concat!(env!("OUT_DIR"), "/unicode_tables.rs"));

pub const MAX_CODE_POINT: u32 = 0x10_ffff;
pub const WORD: u32 = categories(b"l") | categories(b"n") | categories(b"mn") | categories(b"pc");
pub const CASED_LETTER: u32 = categories(b"lu") | categories(b"ll") | categories(b"lt");

/// The general categories whose lower-case name is, or starts with, `name`, as a bit mask.
pub const fn categories(name: &[u8]) -> u32 {
    let (mut mask, mut index) = (0, 0);
    while index < CATEGORY_NAMES.len() / 2 {
        let (major, minor) = (CATEGORY_NAMES[2 * index], CATEGORY_NAMES[2 * index + 1]);
        if matches!(*name, [a] if a == major) || matches!(*name, [a, b] if a == major && b == minor) {
            mask |= 1 << index;
            if major == b'c' && minor == b'f' {
                mask |= VOWEL_SEPARATOR | BIDI_ISOLATE;
            }
        }
        index += 1;
    }
    mask
}

fn run_value(runs: &[u32], c: u32) -> u32 {
    runs[runs.partition_point(|&run| run >> 8 <= c) - 1] & 0xff
}

/// The bit of the code point's general category.
pub fn category(c: u32) -> u32 {
    1 << run_value(CATEGORY_RUNS, c)
}

/// The code points at which the general category changes.
pub fn category_changes() -> impl Iterator<Item = u32> {
    CATEGORY_RUNS.iter().map(|run| run >> 8)
}

/// The ranges below U+0100 that are in one of the categories.
pub fn latin1_ranges(mask: u32) -> impl Iterator<Item = (u32, u32)> {
    let runs = CATEGORY_RUNS.windows(2).take_while(|pair| pair[0] >> 8 < 256);
    runs.filter(move |pair| mask >> (pair[0] & 0xff) & 1 != 0).map(|pair| (pair[0] >> 8, ((pair[1] >> 8) - 1).min(255)))
}

pub fn grapheme_kind(c: u32) -> GraphemeKind {
    match c {
        0x0a | 0x0d => GraphemeKind::Control,
        _ => GRAPHEME_KINDS[run_value(GRAPHEME_RUNS, c) as usize],
    }
}

/// The sorted ranges of a binary property or a script, named in lower case without separators.
pub fn property(name: &[u8]) -> Option<Vec<(u32, u32)>> {
    let is_named = |aliases: &[u8]| aliases.split(|&b| b == b',').any(|alias| alias == name);
    let index = PROPERTY_NAMES.split(|&b| b == b' ').position(is_named)?;
    let packed = &PROPERTY_RANGES[PROPERTY_BOUNDS[index].into()..PROPERTY_BOUNDS[index + 1].into()];
    let mut bound = 0;
    let mut bounds = packed.split_inclusive(|&b| b < 0x80).map(|step| {
        bound += step.iter().rev().fold(0, |sum, &b| sum << 7 | u32::from(b & 0x7f));
        bound
    });
    Some(std::iter::from_fn(|| Some((bounds.next()?, bounds.next()?))).collect())
}

/// The other code points that equal `c` when case is ignored.
pub fn other_cases(c: u32) -> impl Iterator<Item = u32> {
    let next = |c: &u32| CASE_CYCLES.binary_search_by_key(c, |pair| pair.0).ok().map(|index| CASE_CYCLES[index].1);
    std::iter::successors(next(&c), next).take_while(move |&other| other != c)
}

/// The code points of a range that have another case.
pub fn cased_in(first: u32, last: u32) -> impl Iterator<Item = u32> {
    let from = CASE_CYCLES.partition_point(|pair| pair.0 < first);
    CASE_CYCLES[from..].iter().map(|pair| pair.0).take_while(move |&c| c <= last)
}

pub fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// The character at `at` and the position after it. Invalid UTF-8 gives some number, and no panic.
#[inline]
pub fn decode(text: &[u8], at: usize, utf: bool) -> Option<(u32, usize)> {
    let lead = *text.get(at)?;
    if lead < 0xc0 || !utf {
        return Some((lead.into(), at + 1));
    }
    let length = lead.leading_ones().min(4) as usize;
    let tail = text.get(at + 1..at + length)?;
    Some((tail.iter().fold(u32::from(lead) & (0x7f >> length), |c, &b| c << 6 | u32::from(b & 0x3f)), at + length))
}

/// Where the character before `at` starts.
pub fn previous(text: &[u8], at: usize, utf: bool) -> Option<usize> {
    text.get(..at)?.iter().rposition(|&b| !utf || !is_continuation(b))
}

pub fn encode(c: u32, utf: bool, mut emit: impl FnMut(u8)) {
    match char::from_u32(c) {
        Some(c) if utf => c.encode_utf8(&mut [0; 4]).bytes().for_each(emit),
        _ => emit(c as u8),
    }
}

/// The first byte of a code point above U+007F in UTF-8.
pub fn lead_byte(c: u32) -> u8 {
    match c {
        ..0x800 => 0xc0 | (c >> 6) as u8,
        0x800..0x1_0000 => 0xe0 | (c >> 12) as u8,
        _ => 0xf0 | (c >> 18) as u8,
    }
}
