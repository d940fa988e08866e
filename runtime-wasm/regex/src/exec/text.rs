//! Tests of the subject that need no backtracking.

use crate::ast::Assertion;
use crate::program::{Regex, Run, Scan};
use crate::set::ByteSet;
use crate::table::{SECOND, Table};
use crate::unicode::{self, GraphemeKind, decode};

/// The subject up to `count` bytes after `at`.
#[inline(always)]
fn window(subject: &[u8], at: usize, count: u32) -> &[u8] {
    &subject[..subject.len().min(at.saturating_add(count as usize))]
}

/// Where the longest run from `at` ends, and how many members it has.
#[inline(always)]
pub fn run_end(regex: &Regex, run: &Run, subject: &[u8], at: usize) -> (usize, usize) {
    let window = window(subject, at, run.max);
    let end = match run.scan {
        Scan::Everything => window.len(),
        _ => regex.tables[run.table as usize].next_stop(window, at),
    };
    if matches!(run.scan, Scan::Characters(_)) && subject.get(end).is_some_and(|byte| !byte.is_ascii()) {
        let (last, more) = take_members(regex, run, subject, end, run.max - (end - at) as u32);
        return (last, end - at + more);
    }
    (end, end - at)
}

/// Likewise for at most `max` members, taken one by one.
#[inline(never)]
pub fn take_members(regex: &Regex, run: &Run, subject: &[u8], mut at: usize, max: u32) -> (usize, usize) {
    let table = &regex.tables[run.table as usize];
    let mut count = 0;
    while count < max
        && let Some(next) = step(regex, run, table, subject, at)
    {
        (at, count) = (next, count + 1);
    }
    (at, count as usize)
}

/// Takes up to `left` members of a lazy run, until what comes after it could match or the run ends. Gives the position
/// and what is left.
#[inline(always)]
pub fn next_exit(regex: &Regex, run: &Run, subject: &[u8], mut at: usize, mut left: u32) -> (usize, u32) {
    let table = &regex.tables[run.table as usize];
    loop {
        let stop = table.next_stop(window(subject, at, left), at);
        left -= (stop - at) as u32;
        if left == 0 || can_follow(table, subject, stop) {
            return (stop, left);
        }
        let Some(next) = step(regex, run, table, subject, stop) else { return (stop, left) };
        (at, left) = (next, left - 1);
    }
}

/// The position after one member of a run.
#[inline(always)]
pub fn step(regex: &Regex, run: &Run, table: &Table, subject: &[u8], at: usize) -> Option<usize> {
    match (*subject.get(at)?, run.scan) {
        (byte, _) if table.is_first(byte) => Some(at + 1),
        (128.., Scan::Characters(class)) => class_member_end(regex, class.into(), subject, at),
        _ => None,
    }
}

#[inline(never)]
pub fn class_member_end(regex: &Regex, class: u32, subject: &[u8], at: usize) -> Option<usize> {
    decode(subject, at, true).filter(|&(c, _)| regex.classes[class as usize].contains(c)).map(|(_, next)| next)
}

/// Whether what comes after a run could match at `at`.
#[inline(always)]
pub fn can_follow(table: &Table, subject: &[u8], at: usize) -> bool {
    subject.get(at).is_none_or(|&byte| table.entry(byte) & SECOND != 0)
}

#[inline(always)]
pub fn holds(assertion: Assertion, subject: &[u8], at: usize, search_start: usize, utf: bool) -> bool {
    match assertion {
        Assertion::SubjectStart => at == 0,
        Assertion::SubjectEnd => at == subject.len(),
        Assertion::SubjectEndOrFinalNewline => matches!(subject[at..], [] | [b'\n']),
        Assertion::LineStart => at == 0 || subject[at - 1] == b'\n' && at < subject.len(),
        Assertion::LineEnd => matches!(subject[at..], [] | [b'\n', ..]),
        Assertion::SearchStart => at == search_start,
        Assertion::WordBoundary { negated, unicode } => {
            let byte_at = |at: usize| subject.get(at).copied().unwrap_or(0);
            let (before, after) = (byte_at(at.wrapping_sub(1)), byte_at(at));
            if unicode && (before | after) >= 128 {
                return is_unicode_boundary(subject, at, utf) != negated;
            }
            (WORD_BYTES[usize::from(before)] != WORD_BYTES[usize::from(after)]) != negated
        }
    }
}

static WORD_BYTES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = ByteSet::WORD.contains(byte);
        byte += 1;
    }
    table
};

#[inline(never)]
fn is_unicode_boundary(subject: &[u8], at: usize, utf: bool) -> bool {
    let is_word = |at| decode(subject, at, utf).is_some_and(|(c, _)| unicode::category(c) & unicode::WORD != 0);
    unicode::previous(subject, at, utf).is_some_and(is_word) != is_word(at)
}

/// The position after a second occurrence of `captured` at `at`.
#[inline(never)]
pub fn repetition_end(regex: &Regex, captured: &[u8], caseless: bool, subject: &[u8], mut at: usize) -> Option<usize> {
    if !caseless || !regex.unicode_case {
        let here = subject.get(at..at + captured.len())?;
        return (here == captured || caseless && here.eq_ignore_ascii_case(captured)).then_some(at + here.len());
    }
    let mut read = 0;
    while let Some((wanted, next)) = decode(captured, read, regex.utf) {
        let equal = |&(c, _): &(u32, usize)| c == wanted || unicode::other_cases(wanted).any(|other| other == c);
        (read, at) = (next, decode(subject, at, regex.utf).filter(equal)?.1);
    }
    Some(at)
}

/// The end of the extended grapheme cluster at `at`, by the rules of Unicode's annex 29.
#[inline(never)]
pub fn grapheme_end(subject: &[u8], at: usize, utf: bool) -> Option<usize> {
    use GraphemeKind::*;
    if subject[at..].starts_with(b"\r\n") {
        return Some(at + 2);
    }
    let (first, mut end) = decode(subject, at, utf)?;
    let mut left = unicode::grapheme_kind(first);
    let (mut in_emoji, mut flag_is_open) = (left == Pictograph, left == RI);
    while let Some((c, next)) = decode(subject, end, utf) {
        let right = unicode::grapheme_kind(c);
        let joins = match (left, right) {
            (Control, _) | (_, Control) => false,
            (_, Extend | ZWJ | SpacingMark) | (Prepend, _) => true,
            (L, L | V | LV | LVT) | (LV | V, V | T) | (LVT | T, T) => true,
            (ZWJ, Pictograph) => in_emoji,
            (RI, RI) => flag_is_open,
            _ => false,
        };
        if !joins {
            break;
        }
        in_emoji = right == Pictograph || in_emoji && left != ZWJ && matches!(right, Extend | ZWJ);
        flag_is_open = right == RI && !flag_is_open;
        (left, end) = (right, next);
    }
    Some(end)
}
