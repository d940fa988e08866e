//! Extended character classes, as in `(?[ \p{L} & ![a-f] ])`.

use super::{Parser, Result, UNCLOSED_GROUP, class::UNCLOSED_CLASS};
use crate::set::CharSet;

const MAX_DEPTH: u32 = 14;
const NO_OPERATOR: &str = "unexpected expression in extended character class (no preceding operator)";

impl Parser<'_> {
    /// What follows `(?[`.
    pub(super) fn extended_class(&mut self) -> Result<CharSet> {
        let flags = self.flags;
        self.flags.blanks_in_classes_ignored = true;
        let set = self.set_expression(0)?;
        self.flags = flags;
        self.at += 1;
        self.expect(b')', "terminating ] with no following closing parenthesis in (?[...]")?;
        Ok(set)
    }

    /// Stops at a `]` or a `)`.
    fn set_expression(&mut self, depth: u32) -> Result<CharSet> {
        self.skip_ignored_in_class();
        if self.is_at_end_of_set(depth)? {
            return self.fail_after("empty expression in extended character class");
        }
        let mut set = self.intersection(depth)?;
        while !self.is_at_end_of_set(depth)? {
            let operation: fn(bool, bool) -> bool = match self.peek() {
                Some(b'+' | b'|') => |left, right| left || right,
                Some(b'-') => |left, right| left && !right,
                Some(b'^') => |left, right| left != right,
                Some(b'[' | b'(' | b'!') => return self.fail_after(NO_OPERATOR),
                Some(b'\\') => return self.set_item().and_then(|_| self.fail(NO_OPERATOR)),
                _ => return self.unexpected_in_set_expression(),
            };
            self.at += 1;
            set = set.combine(&self.intersection(depth)?, operation);
        }
        Ok(set)
    }

    fn is_at_end_of_set(&mut self, depth: u32) -> Result<bool> {
        match self.peek() {
            Some(b')') if depth == 0 => self.fail_after("unmatched closing parenthesis"),
            next => Ok(matches!(next, Some(b']' | b')'))),
        }
    }

    fn intersection(&mut self, depth: u32) -> Result<CharSet> {
        let mut set = self.set_operand(depth)?;
        while self.eat(b'&') {
            set = set.combine(&self.set_operand(depth)?, |left, right| left && right);
        }
        Ok(set)
    }

    fn set_operand(&mut self, depth: u32) -> Result<CharSet> {
        let mut negated = false;
        self.skip_ignored_in_class();
        while !self.quoting && self.eat(b'!') {
            negated = !negated;
            self.skip_ignored_in_class();
        }
        let set = match self.peek().filter(|_| !self.quoting) {
            Some(b'(') if depth == MAX_DEPTH => return self.fail("extended character class nesting is too deep"),
            Some(b'(') => {
                self.at += 1;
                let set = self.set_expression(depth + 1)?;
                self.expect(b')', UNCLOSED_GROUP)?;
                set
            }
            Some(b'[' | b'\\') => self.set_item()?,
            _ if self.is_at_end_of_set(depth)? => {
                return self.fail_after("expected operand after operator in extended character class");
            }
            Some(b'+' | b'|' | b'-' | b'^' | b'&') => {
                return self.fail_after("unexpected operator in extended character class (no preceding operand)");
            }
            _ => return self.unexpected_in_set_expression(),
        };
        self.skip_ignored_in_class();
        Ok(set.finish(negated))
    }

    /// An escape, a POSIX class or an ordinary class.
    fn set_item(&mut self) -> Result<CharSet> {
        let start = self.at;
        if self.eat(b'[') && self.posix_end().is_none() {
            return self.bracketed_set();
        }
        self.at = start;
        let mut set = CharSet::default();
        if let Some(c) = self.class_item(&mut set)? {
            self.add_literals(&mut set, c, c);
        }
        Ok(set)
    }

    fn unexpected_in_set_expression<T>(&mut self) -> Result<T> {
        match self.peek() {
            None => self.fail(UNCLOSED_CLASS),
            Some(_) => self.fail_after("unexpected character in (?[...]) extended character class"),
        }
    }
}
