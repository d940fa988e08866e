//! Strings of UTF-8 as sequences of grapheme clusters: what a reader takes for one character. No locale changes them.

use phpc_core::prelude::*;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

php_constants! {
    const GRAPHEME_EXTR_COUNT: i64 = 0;
    const GRAPHEME_EXTR_MAXBYTES: i64 = 1;
    const GRAPHEME_EXTR_MAXCHARS: i64 = 2;
}

const LARGEST_COST: i64 = u32::MAX as i64 / 4;

fn clusters(string: &Str) -> Option<Vec<&str>> {
    Some(string.as_utf8()?.graphemes(true).collect())
}

/// Each cluster in a form in which those that are equivalent are equal.
fn comparable(string: &Str, ignores_case: bool) -> Option<Vec<String>> {
    let form = |cluster: &str| match ignores_case {
        true => cluster.nfd().map(phpc_mbstring::fold_simply).collect(),
        false => cluster.nfd().collect(),
    };
    Some(clusters(string)?.into_iter().map(form).collect())
}

#[derive(Clone, Copy)]
struct Search {
    from_end: bool,
    ignores_case: bool,
}

impl Search {
    fn index(self, ctx: &mut Ctx, haystack: &Str, needle: &Str, offset: i64) -> Result<Option<usize>> {
        let Some((haystack, needle)) =
            comparable(haystack, self.ignores_case).zip(comparable(needle, self.ignores_case))
        else {
            return Ok(None);
        };
        if offset.unsigned_abs() > haystack.len() as u64 {
            return Err(ctx.argument_value_error(3, "must be contained in argument #1 ($haystack)"));
        }
        let start = (if offset < 0 { offset + haystack.len() as i64 } else { offset }) as usize;
        let matches = |&at: &usize| haystack[at..].starts_with(&needle);
        Ok(match (self.from_end, offset < 0) {
            (false, _) => (start..=haystack.len()).find(matches),
            (true, false) => (start..=haystack.len()).rfind(matches),
            (true, true) => (0..=start).rfind(matches),
        })
    }

    fn part(self, ctx: &mut Ctx, haystack: &Str, needle: &Str, before: bool) -> Result<Option<String>> {
        let found = self.index(ctx, haystack, needle, 0)?.zip(clusters(haystack));
        Ok(found.map(|(at, clusters)| if before { clusters[..at].concat() } else { clusters[at..].concat() }))
    }
}

#[php_function("grapheme_strlen(string $string): int|false|null")]
fn grapheme_strlen(string: &Str) -> Value {
    string.as_utf8().map(|text| text.graphemes(true).count() as i64).into()
}

#[php_function(
    "grapheme_substr(string $string, int $offset, ?int $length = null, string $locale = \"\"): string|false"
)]
fn grapheme_substr(
    ctx: &mut Ctx,
    string: &Str,
    offset: i64,
    length: Option<i64>,
    _locale: &[u8],
) -> Result<Option<String>> {
    if let Some(index) = [offset, length.unwrap_or(0)].iter().position(|&number| i32::try_from(number).is_err()) {
        return Err(ctx.argument_value_error(index + 2, "is too large"));
    }
    let resolve = |index: i64, total: usize| {
        (if index < 0 { index + total as i64 } else { index }).clamp(0, total as i64) as usize
    };
    Ok(clusters(string).map(|clusters| {
        let rest = &clusters[resolve(offset, clusters.len())..];
        rest[..length.map_or(rest.len(), |length| resolve(length, rest.len()))].concat()
    }))
}

#[php_function("grapheme_str_split(string $string, int $length = 1): array|false")]
fn grapheme_str_split(ctx: &mut Ctx, string: &Str, length: i64) -> Result<Option<Array>> {
    if !(1..=LARGEST_COST).contains(&length) {
        return Err(
            ctx.argument_value_error(2, text!("must be greater than 0 and less than or equal to {}", LARGEST_COST))
        );
    }
    Ok(clusters(string)
        .map(|clusters| clusters.chunks(length as usize).map(|chunk| Value::from(Str::from(chunk.concat()))).collect()))
}

#[php_function(
    "grapheme_levenshtein(string $string1, string $string2, int $insertion_cost = 1, int $replacement_cost = 1, int $deletion_cost = 1, string $locale = \"\"): int|false"
)]
fn grapheme_levenshtein(
    ctx: &mut Ctx,
    from: &Str,
    to: &Str,
    insertion: i64,
    replacement: i64,
    deletion: i64,
    _locale: &[u8],
) -> Result<Option<i64>> {
    if let Some(index) = [insertion, replacement, deletion].iter().position(|cost| !(1..=LARGEST_COST).contains(cost)) {
        let message = text!("must be greater than 0 and less than or equal to {}", LARGEST_COST);
        return Err(ctx.argument_value_error(index + 3, message));
    }
    let Some((from, to)) = comparable(from, false).zip(comparable(to, false)) else { return Ok(None) };
    let mut row: Vec<_> = (0..=to.len() as i64).map(|count| count * insertion).collect();
    for source in &from {
        let mut diagonal = row[0];
        row[0] += deletion;
        for (index, target) in to.iter().enumerate() {
            let replaced = diagonal + if source == target { 0 } else { replacement };
            diagonal = row[index + 1];
            row[index + 1] = replaced.min(diagonal + deletion).min(row[index] + insertion);
        }
    }
    Ok(row.pop())
}

#[php_function(
    "grapheme_extract(string $haystack, int $size, int $type = GRAPHEME_EXTR_COUNT, int $offset = 0, &$next = null): string|false"
)]
fn grapheme_extract(
    ctx: &mut Ctx,
    haystack: &[u8],
    size: i64,
    unit: i64,
    offset: i64,
    next: Option<&Ref>,
) -> Result<Option<Str>> {
    let offset = if offset < 0 { offset + haystack.len() as i64 } else { offset };
    next.map(|next| next.assign(ctx, offset)).transpose()?;
    let measure: fn(&str) -> usize = match unit {
        GRAPHEME_EXTR_COUNT => |_| 1,
        GRAPHEME_EXTR_MAXBYTES => str::len,
        GRAPHEME_EXTR_MAXCHARS => |cluster| cluster.chars().count(),
        _ => {
            let message = "must be one of GRAPHEME_EXTR_COUNT, GRAPHEME_EXTR_MAXBYTES, or GRAPHEME_EXTR_MAXCHARS";
            return Err(ctx.argument_value_error(3, message));
        }
    };
    let starts_character = |&at: &usize| haystack[at] & 0xC0 != 0x80;
    let Some(start) = usize::try_from(offset).ok().and_then(|offset| (offset..haystack.len()).find(starts_character))
    else {
        return Ok(None);
    };
    let mut room = match i32::try_from(size) {
        _ if size < 0 => return Err(ctx.argument_value_error(2, "must be greater than or equal to 0")),
        Ok(size) => size as usize,
        Err(_) => return Err(ctx.argument_value_error(2, "is too large")),
    };
    let length = extracted_length(&haystack[start..], |cluster| {
        room.checked_sub(measure(cluster)).map(|left| room = left).is_some()
    });
    next.map(|next| next.assign(ctx, (start + length) as i64)).transpose()?;
    Ok(Some(haystack[start..start + length].into()))
}

/// The bytes of the leading clusters that `takes` accepts. Callers walk a long string a cluster at a time, so this
/// looks no further ahead than it must.
fn extracted_length(bytes: &[u8], mut takes: impl FnMut(&str) -> bool) -> usize {
    let (mut length, mut window) = (0, 32);
    while length < bytes.len() {
        let ahead = &bytes[length..bytes.len().min(length + window)];
        let valid = ahead.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let cluster = valid.graphemes(true).next().unwrap_or("\u{FFFD}");
        if cluster.len() + 4 > ahead.len() && length + ahead.len() < bytes.len() {
            window *= 2;
        } else if takes(cluster) {
            length += if valid.is_empty() { 1 } else { cluster.len() };
        } else {
            break;
        }
    }
    length
}

#[php_function("grapheme_strpos(string $haystack, string $needle, int $offset = 0, string $locale = \"\"): int|false")]
fn grapheme_strpos(ctx: &mut Ctx, haystack: &Str, needle: &Str, offset: i64, _locale: &[u8]) -> Result<Option<usize>> {
    Search { from_end: false, ignores_case: false }.index(ctx, haystack, needle, offset)
}

#[php_function("grapheme_stripos(string $haystack, string $needle, int $offset = 0, string $locale = \"\"): int|false")]
fn grapheme_stripos(ctx: &mut Ctx, haystack: &Str, needle: &Str, offset: i64, _locale: &[u8]) -> Result<Option<usize>> {
    Search { from_end: false, ignores_case: true }.index(ctx, haystack, needle, offset)
}

#[php_function("grapheme_strrpos(string $haystack, string $needle, int $offset = 0, string $locale = \"\"): int|false")]
fn grapheme_strrpos(ctx: &mut Ctx, haystack: &Str, needle: &Str, offset: i64, _locale: &[u8]) -> Result<Option<usize>> {
    Search { from_end: true, ignores_case: false }.index(ctx, haystack, needle, offset)
}

#[php_function(
    "grapheme_strripos(string $haystack, string $needle, int $offset = 0, string $locale = \"\"): int|false"
)]
fn grapheme_strripos(
    ctx: &mut Ctx,
    haystack: &Str,
    needle: &Str,
    offset: i64,
    _locale: &[u8],
) -> Result<Option<usize>> {
    Search { from_end: true, ignores_case: true }.index(ctx, haystack, needle, offset)
}

#[php_function(
    "grapheme_strstr(string $haystack, string $needle, bool $beforeNeedle = false, string $locale = \"\"): string|false"
)]
fn grapheme_strstr(
    ctx: &mut Ctx,
    haystack: &Str,
    needle: &Str,
    before: bool,
    _locale: &[u8],
) -> Result<Option<String>> {
    Search { from_end: false, ignores_case: false }.part(ctx, haystack, needle, before)
}

#[php_function(
    "grapheme_stristr(string $haystack, string $needle, bool $beforeNeedle = false, string $locale = \"\"): string|false"
)]
fn grapheme_stristr(
    ctx: &mut Ctx,
    haystack: &Str,
    needle: &Str,
    before: bool,
    _locale: &[u8],
) -> Result<Option<String>> {
    Search { from_end: false, ignores_case: true }.part(ctx, haystack, needle, before)
}
