//! Splitting a string into pieces, tokens and words.

use std::cell::RefCell;

use phpc_core::prelude::*;

use crate::byte_set::ByteSet;
use crate::searching::occurrences;
use crate::slicing::part;

#[php_function("explode(string $separator, string $string, int $limit = PHP_INT_MAX): array")]
fn explode(ctx: &mut Ctx, separator: &[u8], string: &Str, limit: Option<i64>) -> Result<Array> {
    if separator.is_empty() {
        return Err(ctx.argument_value_error(1, "must not be empty"));
    }
    let limit = limit.unwrap_or(i64::MAX);
    let cuts = if limit < 0 { occurrences(string, separator).count() as i64 + 1 + limit } else { limit - 1 };
    let mut pieces = Array::new();
    let mut start = 0;
    for at in occurrences(string, separator).take(cuts.clamp(0, string.len() as i64) as usize) {
        pieces.push(&string[start..at]);
        start = at + separator.len();
    }
    if limit >= 0 {
        pieces.push(part(string, start..string.len()));
    }
    Ok(pieces)
}

#[php_function("str_split(string $string, int $length = 1): array")]
fn str_split(ctx: &mut Ctx, string: &[u8], length: i64) -> Result<Array> {
    if length < 1 {
        return Err(ctx.argument_value_error(2, "must be greater than 0"));
    }
    Ok(string.chunks(usize::try_from(length).unwrap_or(usize::MAX)).map(Value::from).collect())
}

/// The string that `strtok` is working through, and how far it has come.
static TOKENIZING: Global<RefCell<Option<(Str, usize)>>> = Global::new(RefCell::new(None));

#[php_function("strtok(string $string, ?string $token = null): string|false")]
fn strtok(ctx: &mut Ctx, string: &Str, token: Option<&[u8]>) -> Result<Option<Str>> {
    let Some((subject, from)) = token.map(|_| (string.clone(), 0)).or(TOKENIZING.take()) else {
        return ctx.builtin_warning("Both arguments must be provided when starting tokenization").map(|()| None);
    };
    if from >= subject.len() {
        TOKENIZING.replace(Some((subject, from)));
        return Ok(None);
    }
    let separators = ByteSet::of(token.unwrap_or(string));
    let Some(start) = (from..subject.len()).find(|&at| !separators.contains(subject[at])) else { return Ok(None) };
    let end = start + subject[start..].iter().take_while(|&&byte| !separators.contains(byte)).count();
    let found = part(&subject, start..end);
    TOKENIZING.replace(Some((subject, end + 1)));
    Ok(Some(found))
}

#[php_function("str_word_count(string $string, int $format = 0, ?string $characters = null): array|int")]
fn str_word_count(ctx: &mut Ctx, string: &[u8], format: i64, characters: Option<&[u8]>) -> Result<Value> {
    if !(0..=2).contains(&format) {
        return Err(ctx.argument_value_error(2, "must be a valid format value"));
    }
    let extra = ByteSet::with_ranges(ctx, characters.filter(|_| !string.is_empty()).unwrap_or_default())?;
    // Only the ends of the whole string keep a hyphen or an apostrophe out of a word.
    let start = usize::from(matches!(string, [first @ (b'\'' | b'-'), ..] if !extra.contains(*first)));
    let end = string.len() - usize::from(string.ends_with(b"-") && !extra.contains(b'-'));
    let in_word = |byte: u8| byte.is_ascii_alphabetic() || matches!(byte, b'\'' | b'-') || extra.contains(byte);
    let pieces = string.get(start..end).unwrap_or_default().split(|&byte| !in_word(byte));
    let placed = pieces.scan(start, |at, word| Some((std::mem::replace(at, *at + word.len() + 1), word)));
    let words = placed.filter(|(_, word)| !word.is_empty());
    Ok(match format {
        0 => words.count().into(),
        1 => words.map(|(_, word)| Value::from(word)).collect::<Array>().into(),
        _ => words.map(|(at, word)| (Key::from(at), Value::from(word))).collect::<Array>().into(),
    })
}
