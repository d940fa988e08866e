//! Finding one string in another. Both are first brought to UTF-8, in which a match of bytes is one of characters.

use std::borrow::Cow;

use memchr::memmem;
use phpc_charsets::{Encoding, UTF_8, push_utf8};
use phpc_core::prelude::*;

use crate::casing::{Mode, change_case};
use crate::slicing::{saturated, substring};
use crate::{count_characters, encoding_argument, is_continuation};

/// Stands for an error, and is part of no character.
const ERROR_BYTE: u8 = 0xFF;

#[derive(Clone, Copy)]
struct Search {
    from_end: bool,
    ignores_case: bool,
}

const FIRST: Search = Search { from_end: false, ignores_case: false };
const LAST: Search = Search { from_end: true, ignores_case: false };
const FIRST_IN_ANY_CASE: Search = Search { from_end: false, ignores_case: true };
const LAST_IN_ANY_CASE: Search = Search { from_end: true, ignores_case: true };

fn to_utf8(points: Vec<u32>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(points.len());
    for point in points {
        if !push_utf8(point, &mut bytes) {
            bytes.push(ERROR_BYTE);
        }
    }
    bytes
}

/// The byte at which a character starts, counted from the end if `offset` is negative.
fn position(text: &[u8], offset: i64) -> Option<usize> {
    let count = saturated(offset.unsigned_abs());
    if offset < 0 {
        return (0..text.len()).rev().filter(|&at| !is_continuation(text[at])).nth(count - 1);
    }
    let next = |&at: &usize| Some(at + UTF_8.character_length(text.get(at..).filter(|rest| !rest.is_empty())?)?);
    std::iter::successors(Some(0), next).nth(count).map(|at| at.min(text.len()))
}

impl Search {
    fn prepare<'a>(self, string: &'a [u8], encoding: &Encoding) -> Cow<'a, [u8]> {
        match (encoding.is_utf8(), self.ignores_case) {
            (true, false) => string.into(),
            (true, true) if string.is_ascii() => string.to_ascii_lowercase().into(),
            (_, true) => to_utf8(change_case(&encoding.decode(string), Mode::Fold, true, encoding)).into(),
            (_, false) => to_utf8(encoding.decode(string)).into(),
        }
    }

    /// The error is that the offset is outside the haystack.
    fn find(
        self,
        haystack: &[u8],
        needle: &[u8],
        offset: i64,
        encoding: &Encoding,
    ) -> std::result::Result<Option<usize>, ()> {
        let written = needle;
        let (haystack, needle) = (self.prepare(haystack, encoding), self.prepare(needle, encoding));
        let start = position(&haystack, offset).ok_or(())?;
        let found = match (self.from_end, offset < 0) {
            (false, _) => memmem::find(&haystack[start..], &needle).map(|at| start + at),
            (true, false) => memmem::rfind(&haystack[start..], &needle).map(|at| start + at),
            (true, true) => {
                // PHP counts the characters of the needle as if it were UTF-8 already.
                let length = count_characters(if self.ignores_case { &needle } else { written });
                let end = position(&haystack[start..], length as i64).map_or(haystack.len(), |at| start + at);
                memmem::rfind(&haystack[..end], &needle)
            }
        };
        Ok(found.map(|at| count_characters(&haystack[..at])))
    }

    fn index(
        self,
        ctx: &mut Ctx,
        haystack: &[u8],
        needle: &[u8],
        offset: i64,
        encoding: Option<&Str>,
    ) -> Result<Option<usize>> {
        let encoding = encoding_argument(ctx, 4, encoding)?;
        let found = self.find(haystack, needle, offset, encoding);
        found.map_err(|()| ctx.argument_value_error(3, "must be contained in argument #1 ($haystack)"))
    }

    fn part(
        self,
        ctx: &mut Ctx,
        haystack: &[u8],
        needle: &[u8],
        before: bool,
        encoding: Option<&Str>,
    ) -> Result<Option<Str>> {
        let encoding = encoding_argument(ctx, 4, encoding)?;
        let found = self.find(haystack, needle, 0, encoding).unwrap_or(None);
        Ok(found.map(|at| {
            if before { substring(haystack, 0, at, encoding) } else { substring(haystack, at, usize::MAX, encoding) }
        }))
    }
}

#[php_function("mb_substr_count(string $haystack, string $needle, ?string $encoding = null): int")]
fn mb_substr_count(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], encoding: Option<&Str>) -> Result<usize> {
    let encoding = if needle.is_empty() { &UTF_8 } else { encoding_argument(ctx, 3, encoding)? };
    let [haystack, needle] = [haystack, needle].map(|string| match encoding.is_utf8() && encoding.is_valid(string) {
        true => Cow::Borrowed(string),
        false => to_utf8(encoding.decode(string)).into(),
    });
    if needle.is_empty() {
        return Err(ctx.argument_value_error(2, "must not be empty"));
    }
    Ok(memmem::find_iter(&haystack, &*needle).count())
}

#[php_function("mb_strpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false")]
fn mb_strpos(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], offset: i64, name: Option<&Str>) -> Result<Option<usize>> {
    FIRST.index(ctx, haystack, needle, offset, name)
}

#[php_function("mb_strrpos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false")]
fn mb_strrpos(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], offset: i64, name: Option<&Str>) -> Result<Option<usize>> {
    LAST.index(ctx, haystack, needle, offset, name)
}

#[php_function("mb_stripos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false")]
fn mb_stripos(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], offset: i64, name: Option<&Str>) -> Result<Option<usize>> {
    FIRST_IN_ANY_CASE.index(ctx, haystack, needle, offset, name)
}

#[php_function("mb_strripos(string $haystack, string $needle, int $offset = 0, ?string $encoding = null): int|false")]
fn mb_strripos(
    ctx: &mut Ctx,
    haystack: &[u8],
    needle: &[u8],
    offset: i64,
    name: Option<&Str>,
) -> Result<Option<usize>> {
    LAST_IN_ANY_CASE.index(ctx, haystack, needle, offset, name)
}

#[php_function(
    "mb_strstr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false"
)]
fn mb_strstr(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], before: bool, name: Option<&Str>) -> Result<Option<Str>> {
    FIRST.part(ctx, haystack, needle, before, name)
}

#[php_function(
    "mb_strrchr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false"
)]
fn mb_strrchr(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], before: bool, name: Option<&Str>) -> Result<Option<Str>> {
    LAST.part(ctx, haystack, needle, before, name)
}

#[php_function(
    "mb_stristr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false"
)]
fn mb_stristr(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], before: bool, name: Option<&Str>) -> Result<Option<Str>> {
    FIRST_IN_ANY_CASE.part(ctx, haystack, needle, before, name)
}

#[php_function(
    "mb_strrichr(string $haystack, string $needle, bool $before_needle = false, ?string $encoding = null): string|false"
)]
fn mb_strrichr(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], before: bool, name: Option<&Str>) -> Result<Option<Str>> {
    LAST_IN_ANY_CASE.part(ctx, haystack, needle, before, name)
}
