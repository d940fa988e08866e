//! Keys that are equal for English words that sound alike.

use phpc_core::prelude::*;

#[php_function("soundex(string $string): string")]
fn soundex(string: &[u8]) -> Str {
    /// By letter. One without a sound, `0`, parts two like sounds.
    const SOUNDS: &[u8; 26] = b"01230120022455012623010202";
    let mut key = Str::new();
    let mut last = 0;
    for letter in string.iter().filter(|byte| byte.is_ascii_alphabetic()).map(u8::to_ascii_uppercase) {
        let sound = SOUNDS[usize::from(letter - b'A')];
        if key.is_empty() {
            key.push(letter);
        } else if sound != last && sound != b'0' {
            key.push(sound);
        }
        last = sound;
    }
    key.resize(4, b'0');
    key
}

fn is_vowel(letter: u8) -> bool {
    b"AEIOU".contains(&letter)
}

fn softens(letter: u8) -> bool {
    b"EIY".contains(&letter)
}

#[php_function("metaphone(string $string, int $max_phonemes = 0): string")]
fn metaphone(ctx: &mut Ctx, string: &[u8], max_phonemes: i64) -> Result<Str> {
    if max_phonemes < 0 {
        return Err(ctx.argument_value_error(2, "must be greater than or equal to 0"));
    }
    let word: Vec<u8> = string.iter().take_while(|&&byte| byte != 0).map(u8::to_ascii_uppercase).collect();
    let mut at = word.iter().position(u8::is_ascii_alphabetic).unwrap_or(word.len());
    let (opening, length) = opening_sound(&word[at..]);
    let mut key = Str::from(opening);
    at += length;
    while at < word.len() && (max_phonemes == 0 || (key.len() as i64) < max_phonemes) {
        let (sound, length) = sound(&word[..at], &word[at..]);
        key.push_bytes(sound);
        at += length;
    }
    Ok(key)
}

/// The sound that only the start of a word has, and the number of letters that make it.
fn opening_sound(word: &[u8]) -> (&[u8], usize) {
    match word {
        [b'A', b'E', ..] | [b'G' | b'K' | b'P', b'N', ..] | [b'W', b'R', ..] => (&word[1..2], 2),
        [b'W', next, ..] if *next == b'H' || is_vowel(*next) => (b"W", 2),
        [b'X', ..] => (b"S", 1),
        [first, ..] if is_vowel(*first) => (&word[..1], 1),
        _ => (b"", 0),
    }
}

/// The sound at the start of `rest`, and the number of letters that make it.
fn sound<'a>(before: &[u8], rest: &'a [u8]) -> (&'a [u8], usize) {
    let back = |distance: usize| before.len().checked_sub(distance).map_or(0, |index| before[index]);
    let ahead = |distance: usize| rest.get(distance).copied().unwrap_or(0);
    let (last, next) = (back(1), ahead(1));
    match rest {
        [letter, ..] if *letter == last && last != b'C' => (b"", 1),
        [b'B', ..] if last == b'M' => (b"", 1),
        [b'C', b'I', b'A', ..] => (b"X", 2),
        [b'C', ..] if softens(next) => (if last == b'S' { b"" } else { b"S" }, 2),
        [b'C' | b'S', b'H', ..] => (b"X", 2),
        [b'D', b'G', ..] if softens(ahead(2)) => (b"J", 2),
        [b'D', ..] => (b"T", 1),
        [b'G', b'H', ..] if b"BDH".contains(&back(3)) || back(4) == b'H' => (b"", 1),
        [b'G', b'H', ..] => (b"F", 2),
        [b'G', b'N', ..] if !ahead(2).is_ascii_alphabetic() || rest[2..].starts_with(b"ED") => (b"", 1),
        [b'G', ..] if softens(next) => (b"J", 1),
        [b'H', ..] if is_vowel(next) && !b"CGPST".contains(&last) => (b"H", 1),
        [b'K', ..] if last == b'C' => (b"", 1),
        [b'C' | b'G' | b'K' | b'Q', ..] => (b"K", 1),
        [b'P', b'H', ..] | [b'V', ..] => (b"F", 1),
        [b'S' | b'T', b'I', b'O' | b'A', ..] => (b"X", 1),
        [b'T', b'H', ..] => (b"0", 2),
        [b'T', b'C', b'H', ..] => (b"", 1),
        [b'W' | b'Y', ..] if is_vowel(next) => (&rest[..1], 1),
        [b'X', ..] => (b"KS", 1),
        [b'Z', ..] => (b"S", 1),
        [b'B' | b'F' | b'J' | b'L' | b'M' | b'N' | b'P' | b'R' | b'S' | b'T', ..] => (&rest[..1], 1),
        _ => (b"", 1),
    }
}
