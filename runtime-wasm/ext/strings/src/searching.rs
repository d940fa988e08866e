//! Finding one string in another.

use memchr::memmem;
use phpc_core::prelude::*;
use phpc_core::value::string::bytes_equal;

use crate::byte_set::ByteSet;
use crate::scan::{self, Lanes};
use crate::slicing::{self, part};

/// Below this length, preparing a search for the needle costs more than it saves.
const SHORT_HAYSTACK: usize = 128;

#[inline]
pub fn find(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    find_with(haystack, needle, || memmem::find(haystack, needle))
}

#[inline(always)]
fn find_with(haystack: &[u8], needle: &[u8], find_far: impl FnOnce() -> Option<usize>) -> Option<usize> {
    match needle {
        [] => Some(0),
        [byte] => Some(scan::until(haystack, |lanes| lanes.is(*byte))).filter(|&at| at < haystack.len()),
        _ if haystack.len() < SHORT_HAYSTACK => find_nearby(haystack, needle),
        // A parser's search often ends close to where it starts.
        _ => find_nearby(&haystack[..SHORT_HAYSTACK], needle).or_else(find_far),
    }
}

fn find_nearby(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    find_candidate(haystack, needle, |lanes| lanes.is(needle[0]), bytes_equal)
}

#[inline(always)]
fn find_candidate(
    haystack: &[u8],
    needle: &[u8],
    may_start: impl Fn(Lanes) -> Lanes,
    equal: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<usize> {
    let mut at = 0;
    loop {
        at += scan::until(&haystack[at..], &may_start);
        if equal(haystack.get(at..at + needle.len())?, needle) {
            return Some(at);
        }
        at += 1;
    }
}

/// The positions of a needle that is not empty, without overlaps.
pub fn occurrences<'a>(haystack: &'a [u8], needle: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    let (mut start, mut finder) = (0, None);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let rest = &haystack[start..];
            let prepare = || Box::new(memmem::Finder::new(needle));
            let at = start + find_with(rest, needle, || finder.get_or_insert_with(prepare).find(rest))?;
            start = at + needle.len();
            Some(at)
        },
    )
}

fn find_ignoring_case(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    if let ([first, ..], ..SHORT_HAYSTACK) = (needle, haystack.len()) {
        let may_start = |lanes: Lanes| lanes.is(first.to_ascii_lowercase()) | lanes.is(first.to_ascii_uppercase());
        return find_candidate(haystack, needle, may_start, <[u8]>::eq_ignore_ascii_case);
    }
    let needle = needle.to_ascii_lowercase();
    // Folding a growing prefix keeps an early match cheap in a long haystack.
    let mut length = SHORT_HAYSTACK + needle.len();
    loop {
        let found = find(&haystack[..length.min(haystack.len())].to_ascii_lowercase(), &needle);
        if found.is_some() || length >= haystack.len() {
            return found;
        }
        length = length.saturating_mul(4);
    }
}

#[cold]
fn outside_haystack(ctx: &mut Ctx, number: usize) -> Thrown {
    ctx.argument_value_error(number, "must be contained in argument #1 ($haystack)")
}

/// Argument `number` as a position in `length` bytes, counted from the end if it is negative.
#[inline]
fn position(ctx: &mut Ctx, number: usize, length: usize, offset: i64) -> Result<usize> {
    let position = if offset < 0 { offset + length as i64 } else { offset };
    if (0..=length as i64).contains(&position) { Ok(position as usize) } else { Err(outside_haystack(ctx, number)) }
}

#[php_function("strpos(string $haystack, string $needle, int $offset = 0): int|false")]
fn strpos(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], offset: i64) -> Result<Option<usize>> {
    let start = position(ctx, 3, haystack.len(), offset)?;
    Ok(find(&haystack[start..], needle).map(|at| start + at))
}

#[php_function("stripos(string $haystack, string $needle, int $offset = 0): int|false")]
fn stripos(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], offset: i64) -> Result<Option<usize>> {
    let start = position(ctx, 3, haystack.len(), offset)?;
    Ok(find_ignoring_case(&haystack[start..], needle).map(|at| start + at))
}

#[php_function("strrpos(string $haystack, string $needle, int $offset = 0): int|false")]
fn strrpos(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], offset: i64) -> Result<Option<usize>> {
    let at = position(ctx, 3, haystack.len(), offset)?;
    // A negative offset is the last place at which a match may start.
    let (start, end) = if offset < 0 { (0, haystack.len().min(at + needle.len())) } else { (at, haystack.len()) };
    let found = match needle {
        [byte] => memchr::memrchr(*byte, &haystack[start..end]),
        [first, ..] if end - start < SHORT_HAYSTACK => haystack[start..end]
            .windows(needle.len())
            .rposition(|window| window[0] == *first && bytes_equal(window, needle)),
        _ => memmem::rfind(&haystack[start..end], needle),
    };
    Ok(found.map(|at| start + at))
}

#[php_function("strripos(string $haystack, string $needle, int $offset = 0): int|false")]
fn strripos(ctx: &mut Ctx, haystack: &Str, needle: &Str, offset: i64) -> Result<Option<usize>> {
    strrpos(ctx, &haystack.to_lowercase(), &needle.to_lowercase(), offset)
}

fn side(haystack: &Str, at: usize, before: bool) -> Str {
    part(haystack, if before { 0..at } else { at..haystack.len() })
}

#[php_function("strstr(string $haystack, string $needle, bool $before_needle = false): string|false", alias = "strchr")]
fn strstr(haystack: &Str, needle: &[u8], before_needle: bool) -> Option<Str> {
    find(haystack, needle).map(|at| side(haystack, at, before_needle))
}

#[php_function("stristr(string $haystack, string $needle, bool $before_needle = false): string|false")]
fn stristr(haystack: &Str, needle: &[u8], before_needle: bool) -> Option<Str> {
    find_ignoring_case(haystack, needle).map(|at| side(haystack, at, before_needle))
}

#[php_function("strrchr(string $haystack, string $needle, bool $before_needle = false): string|false")]
fn strrchr(haystack: &Str, needle: &[u8], before_needle: bool) -> Option<Str> {
    memchr::memrchr(needle.first().copied().unwrap_or(0), haystack).map(|at| side(haystack, at, before_needle))
}

#[php_function("strpbrk(string $string, string $characters): string|false")]
fn strpbrk(ctx: &mut Ctx, string: &Str, characters: &[u8]) -> Result<Option<Str>> {
    if characters.is_empty() {
        return Err(ctx.argument_value_error(2, "must be a non-empty string"));
    }
    let set = ByteSet::of(characters);
    Ok(string.iter().position(|&byte| set.contains(byte)).map(|at| side(string, at, false)))
}

#[php_function("str_contains(string $haystack, string $needle): bool")]
fn str_contains(haystack: &[u8], needle: &[u8]) -> bool {
    find(haystack, needle).is_some()
}

#[php_function("str_starts_with(string $haystack, string $needle): bool")]
fn str_starts_with(haystack: &[u8], needle: &[u8]) -> bool {
    haystack.get(..needle.len()).is_some_and(|start| bytes_equal(start, needle))
}

#[php_function("str_ends_with(string $haystack, string $needle): bool")]
fn str_ends_with(haystack: &[u8], needle: &[u8]) -> bool {
    haystack.len().checked_sub(needle.len()).is_some_and(|start| bytes_equal(&haystack[start..], needle))
}

#[php_function("substr_count(string $haystack, string $needle, int $offset = 0, ?int $length = null): int")]
fn substr_count(ctx: &mut Ctx, haystack: &[u8], needle: &[u8], offset: i64, length: Option<i64>) -> Result<usize> {
    if needle.is_empty() {
        return Err(ctx.argument_value_error(2, "must not be empty"));
    }
    let mut haystack = &haystack[position(ctx, 3, haystack.len(), offset)?..];
    if let Some(length) = length {
        haystack = &haystack[..position(ctx, 4, haystack.len(), length)?];
    }
    Ok(match needle {
        [byte] => memchr::memchr_iter(*byte, haystack).count(),
        _ => occurrences(haystack, needle).count(),
    })
}

#[inline]
fn span(string: &[u8], characters: &[u8], offset: i64, length: Option<i64>, inside: bool) -> usize {
    let set = ByteSet::of(characters);
    string[slicing::range(string.len(), offset, length)]
        .iter()
        .take_while(|&&byte| set.contains(byte) == inside)
        .count()
}

#[php_function("strspn(string $string, string $characters, int $offset = 0, ?int $length = null): int")]
fn strspn(string: &[u8], characters: &[u8], offset: i64, length: Option<i64>) -> usize {
    span(string, characters, offset, length, true)
}

#[php_function("strcspn(string $string, string $characters, int $offset = 0, ?int $length = null): int")]
fn strcspn(string: &[u8], characters: &[u8], offset: i64, length: Option<i64>) -> usize {
    span(string, characters, offset, length, false)
}
