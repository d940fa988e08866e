//! `preg_split`.

use phpc_core::prelude::*;

use crate::groups::PREG_OFFSET_CAPTURE;
use crate::matcher::Matcher;
use crate::pattern::Pattern;

php_constants! {
    const PREG_SPLIT_NO_EMPTY: i64 = 1;
    const PREG_SPLIT_DELIM_CAPTURE: i64 = 2;
    const PREG_SPLIT_OFFSET_CAPTURE: i64 = 4;
}

/// Does what `preg_split` does. `None` is an error.
pub fn split(pattern: &Pattern, subject: &Str, limit: i64, flags: i64) -> Option<Array> {
    let form = if flags & PREG_SPLIT_OFFSET_CAPTURE == 0 { 0 } else { PREG_OFFSET_CAPTURE };
    let keeps_empty = flags & PREG_SPLIT_NO_EMPTY == 0;
    let mut pieces_left = if matches!(limit, -1 | 0) { i64::MAX } else { limit };
    // With nothing to look for, even a subject that is not UTF-8 is accepted.
    let mut matcher = Matcher::new(pattern, subject, if pieces_left > 1 { 0 } else { subject.len() })?;
    let (mut pieces, mut start) = (Array::new(), 0);
    while pieces_left > 1 && matcher.advance()? {
        let captures = matcher.captures();
        let delimiter = captures.span();
        if keeps_empty || delimiter.start > start {
            pieces.push(matcher.piece(Some(start..delimiter.start), form));
            pieces_left -= 1;
        }
        if flags & PREG_SPLIT_DELIM_CAPTURE != 0 {
            for span in (1..captures.count()).map(|group| captures.group(group)) {
                if keeps_empty || span.as_ref().is_some_and(|span| !span.is_empty()) {
                    pieces.push(matcher.piece(span, form));
                }
            }
        }
        start = delimiter.end;
    }
    if keeps_empty || start < subject.len() {
        pieces.push(matcher.piece(Some(start..subject.len()), form));
    }
    Some(pieces)
}

#[php_function("preg_split(string $pattern, string $subject, int $limit = -1, int $flags = 0): array|false")]
fn preg_split(ctx: &mut Ctx, pattern: &Str, subject: &Str, limit: i64, flags: i64) -> Result<Option<Array>> {
    Ok(Pattern::get(ctx, pattern)?.and_then(|pattern| split(&pattern, subject, limit, flags)))
}
