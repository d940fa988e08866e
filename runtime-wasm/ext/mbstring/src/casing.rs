//! Letter case. Rust has Unicode's full upper and lower case; title case, folding and the mappings to one character
//! follow from those, but for a few letters.

use phpc_charsets::Encoding;
use phpc_core::prelude::*;

use crate::encoding_argument;
use crate::slicing::substring;
use crate::substitution::encode;

php_constants! {
    const MB_CASE_UPPER: i64 = 0;
    const MB_CASE_LOWER: i64 = 1;
    const MB_CASE_TITLE: i64 = 2;
    const MB_CASE_FOLD: i64 = 3;
    const MB_CASE_UPPER_SIMPLE: i64 = 4;
    const MB_CASE_LOWER_SIMPLE: i64 = 5;
    const MB_CASE_TITLE_SIMPLE: i64 = 6;
    const MB_CASE_FOLD_SIMPLE: i64 = 7;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Upper,
    Lower,
    Title,
    Fold,
}

/// How far PHP looks for the letter before a final sigma.
const LOOK_BACK: usize = 64;
const IOTA_SUBSCRIPT: char = '\u{345}';

fn only(mut characters: impl Iterator<Item = char>) -> Option<char> {
    characters.next().filter(|_| characters.next().is_none())
}

fn shifted(character: char, by: i32) -> char {
    char::from_u32(u32::from(character).wrapping_add_signed(by)).unwrap_or(character)
}

/// The title case of a Greek vowel with an iota under it and no accent that lacks a capital.
fn iota_title(character: char) -> Option<char> {
    match character {
        'ᾀ'..='ᾯ' => char::from_u32(u32::from(character) | 8),
        'ᾳ' | 'ῃ' | 'ῳ' => Some(shifted(character, 9)),
        'ᾼ' | 'ῌ' | 'ῼ' => Some(character),
        _ => None,
    }
}

fn upper_simply(character: char) -> char {
    only(character.to_uppercase()).or_else(|| iota_title(character)).unwrap_or(character)
}

fn lower_simply(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

/// The title case, where it is one character and not the upper case.
fn special_title(character: char) -> Option<char> {
    match character {
        'Ǆ'..='ǆ' => Some('ǅ'),
        'Ǉ'..='ǉ' => Some('ǈ'),
        'Ǌ'..='ǌ' => Some('ǋ'),
        'Ǳ'..='ǳ' => Some('ǲ'),
        '\u{10D0}'..='\u{10FF}' => Some(character),
        _ => iota_title(character),
    }
}

fn title_fully(character: char, output: &mut Vec<u32>) {
    match special_title(character) {
        Some(title) => output.push(title.into()),
        None => output.extend(character.to_uppercase().enumerate().map(|(index, part)| {
            u32::from(match part {
                _ if index == 0 || character == 'ŉ' => part,
                'Ι' => IOTA_SUBSCRIPT,
                _ => lower_simply(part),
            })
        })),
    }
}

pub fn fold_simply(character: char) -> char {
    match character {
        'İ' | 'ı' => character,
        // Cherokee had only capitals when folding was fixed.
        '\u{13A0}'..='\u{13FD}' | '\u{AB70}'..='\u{ABBF}' => upper_simply(character),
        '\u{1FD3}' => '\u{390}',
        '\u{1FE3}' => '\u{3B0}',
        'ﬅ' => 'ﬆ',
        _ => lower_simply(upper_simply(character)),
    }
}

pub fn fold_fully(character: char) -> impl Iterator<Item = char> {
    let is_dotless = character == 'ı';
    let upper = character.to_lowercase().flat_map(char::to_uppercase);
    upper.map(move |part| if is_dotless { character } else { fold_simply(part) })
}

/// Whether the character is cased. Nothing if case ignores it, as it does an apostrophe. Rust reveals this property
/// only in how it lowers a final sigma.
fn casedness(point: u32) -> Option<bool> {
    let Some(character) = char::from_u32(point) else { return Some(false) };
    if character.is_ascii() {
        return (!"'.:^`".contains(character)).then_some(character.is_ascii_alphabetic());
    }
    let makes_sigma_final = |before: &str| format!("{before}{character}Σ").to_lowercase().ends_with('ς');
    if makes_sigma_final("") { Some(true) } else { (!makes_sigma_final("A")).then_some(false) }
}

fn starts_with_cased<'a>(mut points: impl Iterator<Item = &'a u32>) -> bool {
    points.find_map(|&point| casedness(point)) == Some(true)
}

pub fn change_case(points: &[u32], mode: Mode, is_simple: bool, encoding: &Encoding) -> Vec<u32> {
    let (mut output, mut in_word) = (Vec::with_capacity(points.len()), false);
    let is_turkish = encoding.name == "ISO-8859-9";
    for (index, &point) in points.iter().enumerate() {
        let wanted = if in_word { Mode::Lower } else { mode };
        in_word = mode == Mode::Title && casedness(point).unwrap_or(in_word);
        let Some(character) = char::from_u32(point) else {
            output.push(point);
            continue;
        };
        let ends_word = || {
            starts_with_cased(points[..index].iter().rev().take(LOOK_BACK))
                && !starts_with_cased(points[index + 1..].iter())
        };
        match (wanted, character) {
            (Mode::Upper | Mode::Title, 'i') if is_turkish => output.push('İ'.into()),
            (Mode::Lower | Mode::Fold, 'I') if is_turkish => output.push('ı'.into()),
            (Mode::Lower | Mode::Fold, 'İ') if is_turkish => output.push('i'.into()),
            (Mode::Upper | Mode::Title, ..='\x7f') => output.push(character.to_ascii_uppercase().into()),
            (Mode::Lower | Mode::Fold, ..='\x7f') => output.push(character.to_ascii_lowercase().into()),
            (Mode::Upper, _) if is_simple => output.push(upper_simply(character).into()),
            (Mode::Lower, _) if is_simple => output.push(lower_simply(character).into()),
            (Mode::Title, _) if is_simple => {
                output.push(special_title(character).unwrap_or(upper_simply(character)).into())
            }
            (Mode::Fold, _) if is_simple => output.push(fold_simply(character).into()),
            (Mode::Lower, 'Σ') if ends_word() => output.push('ς'.into()),
            (Mode::Upper, _) => output.extend(character.to_uppercase().map(u32::from)),
            (Mode::Lower, _) => output.extend(character.to_lowercase().map(u32::from)),
            (Mode::Title, _) => title_fully(character, &mut output),
            (Mode::Fold, _) => output.extend(fold_fully(character).map(u32::from)),
        }
    }
    output
}

fn convert(string: &Str, mode: Mode, is_simple: bool, encoding: &'static Encoding) -> Str {
    match mode {
        Mode::Lower | Mode::Fold if encoding.is_utf8() && string.is_ascii() => string.to_lowercase(),
        Mode::Upper if encoding.is_utf8() && string.is_ascii() => string.iter().map(u8::to_ascii_uppercase).collect(),
        _ => encode(encoding, &change_case(&encoding.decode(string), mode, is_simple, encoding)),
    }
}

fn convert_first(string: &Str, mode: Mode, encoding: &'static Encoding) -> Str {
    let first = substring(string, 0, 1, encoding);
    match convert(&first, mode, false, encoding) {
        same if same == first => string.clone(),
        changed => Str::concat(&[&changed, &substring(string, 1, usize::MAX, encoding)]),
    }
}

#[php_function("mb_convert_case(string $string, int $mode, ?string $encoding = null): string")]
fn mb_convert_case(ctx: &mut Ctx, string: &Str, number: i64, encoding: Option<&Str>) -> Result<Str> {
    let encoding = encoding_argument(ctx, 3, encoding)?;
    let mode = match number {
        MB_CASE_UPPER | MB_CASE_UPPER_SIMPLE => Mode::Upper,
        MB_CASE_LOWER | MB_CASE_LOWER_SIMPLE => Mode::Lower,
        MB_CASE_TITLE | MB_CASE_TITLE_SIMPLE => Mode::Title,
        MB_CASE_FOLD | MB_CASE_FOLD_SIMPLE => Mode::Fold,
        _ => return Err(ctx.argument_value_error(2, "must be one of the MB_CASE_* constants")),
    };
    Ok(convert(string, mode, number >= MB_CASE_UPPER_SIMPLE, encoding))
}

#[php_function("mb_strtoupper(string $string, ?string $encoding = null): string")]
fn mb_strtoupper(ctx: &mut Ctx, string: &Str, encoding: Option<&Str>) -> Result<Str> {
    Ok(convert(string, Mode::Upper, false, encoding_argument(ctx, 2, encoding)?))
}

#[php_function("mb_strtolower(string $string, ?string $encoding = null): string")]
fn mb_strtolower(ctx: &mut Ctx, string: &Str, encoding: Option<&Str>) -> Result<Str> {
    Ok(convert(string, Mode::Lower, false, encoding_argument(ctx, 2, encoding)?))
}

#[php_function("mb_ucfirst(string $string, ?string $encoding = null): string")]
fn mb_ucfirst(ctx: &mut Ctx, string: &Str, encoding: Option<&Str>) -> Result<Str> {
    Ok(convert_first(string, Mode::Title, encoding_argument(ctx, 2, encoding)?))
}

#[php_function("mb_lcfirst(string $string, ?string $encoding = null): string")]
fn mb_lcfirst(ctx: &mut Ctx, string: &Str, encoding: Option<&Str>) -> Result<Str> {
    Ok(convert_first(string, Mode::Lower, encoding_argument(ctx, 2, encoding)?))
}
