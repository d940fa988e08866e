//! The groups of a match as PHP values.

use std::ops::Range;

use phpc_core::prelude::*;

use crate::matcher::Matcher;

php_constants! {
    pub const PREG_OFFSET_CAPTURE: i64 = 256;
    pub const PREG_UNMATCHED_AS_NULL: i64 = 512;
}

impl Matcher<'_> {
    /// A part of the subject in the form that the flags ask for. `None` is a group that did not match.
    #[inline(always)]
    pub fn piece(&self, span: Option<Range<usize>>, flags: i64) -> Value {
        match span {
            Some(span) if flags & PREG_OFFSET_CAPTURE == 0 => self.text(span).into(),
            _ => self.unusual_piece(span, flags),
        }
    }

    #[inline(never)]
    fn unusual_piece(&self, span: Option<Range<usize>>, flags: i64) -> Value {
        let (text, offset) = match span {
            Some(span) => (self.text(span.clone()).into(), span.start as i64),
            None if flags & PREG_UNMATCHED_AS_NULL != 0 => (Value::Null, -1),
            None => (Str::new().into(), -1),
        };
        if flags & PREG_OFFSET_CAPTURE == 0 {
            return text;
        }
        Array::list([text, offset.into()].into_iter()).into()
    }

    /// The array of the current match, by number and by name.
    pub fn groups(&self, flags: i64) -> Array {
        let (captures, names, mark) = (self.captures(), &self.pattern.names, self.mark());
        let count =
            if flags & PREG_UNMATCHED_AS_NULL == 0 { captures.count() } else { self.pattern.regex.group_count() };
        if names.is_empty() && mark.is_none() && flags & (PREG_OFFSET_CAPTURE | PREG_UNMATCHED_AS_NULL) == 0 {
            return Array::list((0..count).map(|group| self.text(captures.group(group).unwrap_or_default()).into()));
        } else if names.is_empty() && mark.is_none() {
            return Array::list((0..count).map(|group| self.piece(captures.group(group), flags)));
        }
        let mut groups = Array::with_hash_capacity(count + names.iter().take(count).flatten().count() + 1);
        for group in 0..count {
            let span = captures.group(group);
            let value = self.piece(span.clone(), flags);
            // Of the groups that share a name, one that matched wins.
            if let Some(Some(name)) = names.get(group)
                && (span.is_some() || !groups.contains_key(name))
            {
                groups.set(name, value.clone());
            }
            groups.push(value);
        }
        if let Some(mark) = mark {
            groups.insert(literal!("MARK"), mark);
        }
        groups
    }
}
