//! `preg_match`, `preg_match_all` and `preg_grep`.

use phpc_core::prelude::*;

use crate::errors::{self, PREG_INTERNAL_ERROR};
use crate::matcher::Matcher;
use crate::pattern::Pattern;

php_constants! {
    const PREG_PATTERN_ORDER: i64 = 1;
    const PREG_SET_ORDER: i64 = 2;
    const PREG_GREP_INVERT: i64 = 1;
}

const ORDER_FLAGS: i64 = 0xff;

impl Matcher<'_> {
    #[inline(always)]
    fn first(&mut self, flags: i64, out: Option<&mut Array>) -> Option<i64> {
        let found = self.advance()?;
        if found && let Some(out) = out {
            *out = self.groups(flags);
        }
        Some(found.into())
    }

    /// Counts the matches that remain, and visits each with its number.
    fn each(&mut self, mut visit: impl FnMut(&Self, i64)) -> Option<i64> {
        let mut count = 0;
        while self.advance()? {
            visit(self, count);
            count += 1;
        }
        Some(count)
    }
}

/// Makes an array for each group, also when the search fails.
fn all_by_group(pattern: &Pattern, matcher: Option<Matcher>, flags: i64, out: &mut Array) -> Option<i64> {
    let mut columns = vec![Array::new(); pattern.regex.group_count()];
    let mut marks = Array::new();
    let count = matcher.and_then(|mut matcher| {
        matcher.each(|matcher, number| {
            for (group, column) in columns.iter_mut().enumerate() {
                column.push(matcher.piece(matcher.captures().group(group), flags));
            }
            if let Some(mark) = matcher.mark() {
                marks.insert(number, mark);
            }
        })
    });
    for (group, column) in columns.into_iter().enumerate() {
        if let Some(Some(name)) = pattern.names.get(group) {
            out.insert(name, column.clone());
        }
        out.push(column);
    }
    if !marks.is_empty() {
        out.insert(literal!("MARK"), marks);
    }
    count
}

/// Does what `preg_match` does from `start`, or `preg_match_all` if `all`. `None` is an error.
#[inline(always)]
pub fn match_into(
    pattern: &Pattern,
    subject: &Str,
    start: usize,
    all: bool,
    flags: i64,
    out: Option<&mut Array>,
) -> Option<i64> {
    let matcher = Matcher::new(pattern, subject, start);
    match out {
        _ if !all => matcher?.first(flags, out),
        None => matcher?.each(|_, _| {}),
        Some(out) if flags & ORDER_FLAGS == PREG_SET_ORDER => {
            matcher?.each(|matcher, _| out.push(matcher.groups(flags)))
        }
        Some(out) => all_by_group(pattern, matcher, flags, out),
    }
}

#[inline(always)]
fn run(
    ctx: &mut Ctx,
    pattern: &Str,
    subject: &Str,
    matches: Option<&Ref>,
    flags: i64,
    offset: i64,
    all: bool,
) -> Result<Option<i64>> {
    let Some(pattern) = Pattern::get(ctx, pattern)? else { return Ok(None) };
    if offset == i64::MIN {
        return Err(ctx.argument_value_error(5, text!("must be greater than {}", i64::MIN)));
    }
    let length = subject.len() as i64;
    let start = if offset < 0 { (length + offset).max(0) } else { offset };
    let mut out = matches.map(|_| Array::new());
    let has_valid_order = flags & ORDER_FLAGS <= if all { PREG_SET_ORDER } else { 0 };
    let count = match has_valid_order {
        true if start > length => errors::fail(PREG_INTERNAL_ERROR),
        true => match_into(&pattern, subject, start as usize, all, flags, out.as_mut()),
        false => None,
    };
    if let Some((matches, out)) = matches.zip(out) {
        matches.assign(ctx, out)?;
    }
    if has_valid_order { Ok(count) } else { Err(ctx.argument_value_error(4, "must be a PREG_* constant")) }
}

#[php_function(
    "preg_match(string $pattern, string $subject, &$matches = null, int $flags = 0, int $offset = 0): int|false"
)]
fn preg_match(
    ctx: &mut Ctx,
    pattern: &Str,
    subject: &Str,
    matches: Option<&Ref>,
    flags: i64,
    offset: i64,
) -> Result<Option<i64>> {
    run(ctx, pattern, subject, matches, flags, offset, false)
}

#[php_function(
    "preg_match_all(string $pattern, string $subject, &$matches = null, int $flags = 0, int $offset = 0): int|false"
)]
fn preg_match_all(
    ctx: &mut Ctx,
    pattern: &Str,
    subject: &Str,
    matches: Option<&Ref>,
    flags: i64,
    offset: i64,
) -> Result<Option<i64>> {
    run(ctx, pattern, subject, matches, flags, offset, true)
}

#[php_function("preg_grep(string $pattern, array $array, int $flags = 0): array|false")]
pub fn grep(ctx: &mut Ctx, pattern: &Str, array: &Array, flags: i64) -> Result<Option<Array>> {
    let Some(pattern) = Pattern::get(ctx, pattern)? else { return Ok(None) };
    errors::clear();
    let mut kept = Array::new();
    for (key, element) in array {
        let subject = element.to_str(ctx)?;
        match Matcher::new(&pattern, &subject, 0).and_then(|mut matcher| matcher.advance()) {
            Some(found) if found == (flags & PREG_GREP_INVERT == 0) => kept.set(&key, element.clone()),
            Some(_) => {}
            None => break,
        }
    }
    Ok(Some(kept))
}
