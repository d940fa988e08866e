//! The successive matches of a pattern in a subject.

use std::cell::Cell;
use std::ops::Range;

use phpc_core::prelude::*;
use phpc_regex::{Captures, MatchError, Search};

use crate::errors::{self, *};
use crate::pattern::Pattern;

phpc_core::ini_settings! {
    static BACKTRACK_LIMIT = "pcre.backtrack_limit", "1000000", extension = "pcre";
    static RECURSION_LIMIT = "pcre.recursion_limit", "100000", extension = "pcre";
    /// There is no JIT. As in PHP, the recursion limit applies only when this is off.
    static JIT = "pcre.jit", "1", extension = "pcre";
}

/// The working memory of the last search, for the next one.
static SPARE_CAPTURES: Global<Cell<Option<Box<Captures>>>> = Global::new(Cell::new(None));

/// Holds working memory for as long as a search lasts.
struct Borrowed(Option<Box<Captures>>);

impl Drop for Borrowed {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(captures) = self.0.take()
            && let Some(other) = SPARE_CAPTURES.replace(Some(captures))
        {
            discard(other);
        }
    }
}

#[cold]
fn discard(captures: Box<Captures>) {
    drop(captures);
}

/// Its methods give `None` where the search fails, and `preg_last_error` then says why.
pub struct Matcher<'a> {
    pub pattern: &'a Pattern,
    pub subject: &'a Str,
    search: Search,
    captures: Borrowed,
}

impl<'a> Matcher<'a> {
    #[inline(always)]
    pub fn new(pattern: &'a Pattern, subject: &'a Str, start: usize) -> Option<Self> {
        errors::clear();
        if pattern.regex.is_utf() {
            if start > 0 && subject.get(start).is_some_and(|&byte| is_continuation(byte)) {
                return fail(PREG_BAD_UTF8_OFFSET_ERROR);
            }
            if subject.as_utf8().is_none() && str::from_utf8(&subject[start..]).is_err() {
                return fail(PREG_BAD_UTF8_ERROR);
            }
        }
        let depth_limit = if JIT.flag() { u32::MAX } else { RECURSION_LIMIT.int() as u32 };
        let search = Search { start, backtrack_limit: BACKTRACK_LIMIT.int() as u32, depth_limit, ..Search::default() };
        Some(Self { pattern, subject, search, captures: Borrowed(SPARE_CAPTURES.take()) })
    }

    /// Moves to the next match, and tells whether there is one.
    pub fn advance(&mut self) -> Option<bool> {
        let (regex, search) = (&self.pattern.regex, &mut self.search);
        let captures = self.captures.0.get_or_insert_default();
        loop {
            match regex.find(self.subject, search, captures) {
                Ok(true) => {
                    let span = captures.span();
                    // A `\K` in a subroutine of a lookaround can put the start anywhere.
                    if span.start > span.end || span.start < search.start {
                        return fail(PREG_INTERNAL_ERROR);
                    }
                    // After an empty match, a longer one at the same place comes next.
                    (search.start, search.anchored, search.not_empty_at_start) =
                        (span.end, span.is_empty(), span.is_empty());
                    return Some(true);
                }
                Ok(false) if search.anchored && search.start < self.subject.len() => {
                    let rest = &self.subject[search.start + 1..];
                    search.start +=
                        1 + rest.iter().take_while(|&&byte| regex.is_utf() && is_continuation(byte)).count();
                    (search.anchored, search.not_empty_at_start) = (false, false);
                }
                Ok(false) => return Some(false),
                Err(MatchError::BacktrackLimit) => return fail(PREG_BACKTRACK_LIMIT_ERROR),
                Err(MatchError::StackLimit) if JIT.flag() => return fail(PREG_JIT_STACKLIMIT_ERROR),
                Err(MatchError::DepthLimit | MatchError::StackLimit) => return fail(PREG_RECURSION_LIMIT_ERROR),
            }
        }
    }

    /// The groups of the current match.
    #[inline]
    pub fn captures(&self) -> &Captures {
        self.captures.0.as_deref().expect("a search comes before its groups are read")
    }

    #[inline]
    pub fn text(&self, span: Range<usize>) -> Str {
        if span.len() == self.subject.len() { self.subject.clone() } else { self.subject[span].into() }
    }

    pub fn mark(&self) -> Option<&'a [u8]> {
        self.pattern.regex.mark(self.captures())
    }
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}
