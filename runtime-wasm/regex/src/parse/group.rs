//! What starts with a parenthesis: groups, assertions, conditions, calls, options and verbs.

use super::{NO_SUCH_GROUP, Parser, Result, Target, UNCLOSED_GROUP, class::ascii, fail_at};
use crate::ast::{Condition, Conditional, Look, Node, Verb};
use crate::unicode;

const MAX_DEPTH: u32 = 250;
/// What the name of a group may hold beyond ASCII.
const NAME_CATEGORIES: u32 = unicode::categories(b"l") | unicode::categories(b"nd");
/// The release of PCRE2 whose behaviour this is, for `(?(VERSION>=…)`.
const VERSION: (u32, u32) = (10, 47);

const UNKNOWN_VERB: &str = "(*VERB) not recognized or malformed";
const UNCLOSED_CONDITION: &str = "missing closing parenthesis for condition";
const ASSERTION_EXPECTED: &str = "atomic assertion expected after (?( or (?(?C)";

/// The spellings of each lookaround, and whether it looks behind, is negated and is atomic.
const LOOKAROUNDS: [([&str; 3], bool, bool, bool); 6] = [
    (["?=", "*pla:", "*positive_lookahead:"], false, false, true),
    (["?!", "*nla:", "*negative_lookahead:"], false, true, true),
    (["?<=", "*plb:", "*positive_lookbehind:"], true, false, true),
    (["?<!", "*nlb:", "*negative_lookbehind:"], true, true, true),
    (["?*", "*napla:", "*non_atomic_positive_lookahead:"], false, false, false),
    (["?<*", "*naplb:", "*non_atomic_positive_lookbehind:"], true, false, false),
];

impl<'a> Parser<'a> {
    /// Reads from a `(` to its `)`. An option setting or a callout gives no node.
    pub(super) fn group(&mut self) -> Result<Option<Node>> {
        self.at += 1;
        if !matches!(self.rest(), [b'?', ..] | [b'*', _, ..]) || self.rest().starts_with(b"*)") {
            return if self.flags.options.no_auto_capture { self.body() } else { self.capture(None) }.map(Some);
        }
        if self.eat_text("?:") {
            return self.body().map(Some);
        }
        if let Some(look) = self.lookaround()? {
            return Ok(Some(Node::Look(look)));
        }
        if self.eat_text("?>") || self.eat_text("*atomic:") {
            return Ok(Some(Node::Atomic(Box::new(self.body()?))));
        }
        if self.eat(b'*') {
            return self.verb().map(Some);
        }
        self.at += 1;
        Ok(Some(match *self.rest() {
            [] => return self.fail(UNCLOSED_GROUP),
            [b'0'..=b'9' | b'+', ..] | [b'-', b'0'..=b'9', ..] => self.numbered_call()?,
            _ if self.eat(b'|') => Node::either(self.enclosed(true)?),
            _ if self.eat(b'<') || self.eat_text("P<") => self.capture(Some(b'>'))?,
            _ if self.eat(b'\'') => self.capture(Some(b'\''))?,
            _ if self.eat(b'&') || self.eat_text("P>") => self.named_call(b')')?,
            _ if self.eat_text("P=") => self.named_backreference(b')')?,
            [b'P'] => return self.fail_after(UNCLOSED_GROUP),
            _ if self.eat(b'P') => return self.fail_after("unrecognized character after (?P"),
            _ if self.eat(b'R') => {
                self.expect(b')', "(?R (recursive pattern call) must be followed by a closing parenthesis")?;
                Node::Call(self.reference(Target::Number(0), self.at))
            }
            _ if self.eat(b'(') => self.conditional()?,
            _ if self.eat(b'C') => return self.callout().map(|()| None),
            _ if self.eat(b'[') => Node::set(self.extended_class()?),
            _ => return self.option_group(),
        }))
    }

    /// The branches of a group and its `)`.
    fn enclosed(&mut self, reset: bool) -> Result<Vec<Node>> {
        if self.depth == MAX_DEPTH {
            return self.fail("parentheses are too deeply nested");
        }
        let flags = self.flags;
        self.depth += 1;
        let branches = self.branches(reset)?;
        self.depth -= 1;
        self.flags = flags;
        self.expect(b')', UNCLOSED_GROUP)?;
        Ok(branches)
    }

    fn body(&mut self) -> Result<Node> {
        Ok(Node::either(self.enclosed(false)?))
    }

    /// A capture group, whose name, if it has one, ends with `name_end`.
    fn capture(&mut self, name_end: Option<u8>) -> Result<Node> {
        if self.last_group == 65535 {
            return self.fail("too many capturing groups (maximum 65535)");
        }
        self.last_group += 1;
        let number = self.last_group;
        self.groups = self.groups.max(number);
        if let Some(end) = name_end {
            self.name_group(number, end)?;
        }
        Ok(Node::Capture(number, Box::new(self.body()?)))
    }

    fn name_group(&mut self, number: u32, end: u8) -> Result<()> {
        let (name, _) = self.name(end)?;
        if self.names.len() == 10000 {
            return self.fail("too many named subpatterns (maximum 10000)");
        }
        for (other, other_number) in &self.names {
            match (other == name, *other_number == number) {
                (true, true) => return Ok(()),
                (true, false) if !self.flags.options.duplicate_names => {
                    return self.fail("two named subpatterns have the same name (PCRE2_DUPNAMES not set)");
                }
                (false, true) => {
                    return self.fail("different names for subpatterns of the same number are not allowed");
                }
                _ => {}
            }
        }
        self.names.push((name.to_vec(), number));
        Ok(())
    }

    /// Reads a group's name and the byte that ends it, and returns the name and its offset.
    pub(super) fn name(&mut self, end: u8) -> Result<(&'a [u8], usize)> {
        if end == b'}' {
            self.skip_blanks();
        }
        let name = self.bare_name()?;
        if end == b'}' {
            self.skip_blanks();
        }
        self.expect(end, "syntax error in subpattern name (missing terminator?)")?;
        Ok(name)
    }

    fn bare_name(&mut self) -> Result<(&'a [u8], usize)> {
        let start = self.at;
        if self.peek().is_some_and(|b| b.is_ascii_digit()) {
            return self.fail_after("subpattern name must start with a non-digit");
        }
        while let Some((c, next)) = unicode::decode(self.text, self.at, self.utf())
            && char::from_u32(c).is_some_and(|c| match c {
                '\0'..='\x7f' => c == '_' || c.is_ascii_alphanumeric(),
                _ => self.utf() && unicode::category(c.into()) & NAME_CATEGORIES != 0,
            })
        {
            self.at = next;
        }
        let name = &self.text[start..self.at];
        match name.len() {
            0 => self.fail("subpattern name expected"),
            129.. => self.fail("subpattern name is too long (maximum 128 code units)"),
            _ => Ok((name, start)),
        }
    }

    pub(super) fn named_call(&mut self, end: u8) -> Result<Node> {
        let (name, offset) = if end == b')' { self.bare_name() } else { self.name(end) }?;
        if end == b')' {
            self.expect(end, UNCLOSED_GROUP)?;
        }
        Ok(Node::Call(self.reference(Target::Name(name), offset)))
    }

    fn numbered_call(&mut self) -> Result<Node> {
        let Some(number) = self.group_number()? else {
            self.at += 1;
            return self.fail_after("digit expected after (?+");
        };
        let reference = self.reference(Target::Number(number), self.at);
        self.expect(b')', UNCLOSED_GROUP)?;
        Ok(Node::Call(reference))
    }

    fn lookaround(&mut self) -> Result<Option<Box<Look>>> {
        let offset = self.at - 1;
        let found = LOOKAROUNDS.iter().find(|kind| kind.0.iter().any(|spelling| self.eat_text(spelling)));
        let Some(&(_, behind, negated, atomic)) = found else { return Ok(None) };
        self.lookarounds += 1;
        let branches = self.enclosed(false)?;
        self.lookarounds -= 1;
        Ok(Some(Box::new(Look { branches, behind, negated, atomic, offset })))
    }

    /// Nothing can be called out to, so a callout is only checked.
    fn callout(&mut self) -> Result<()> {
        if let Some(open) = self.peek().filter(|open| b"`'\"^%#${".contains(open)) {
            let (start, close) = (self.at, if open == b'{' { b'}' } else { open });
            self.at += 1;
            while !self.eat(close) || self.eat(close) {
                if self.peek() != Some(close) && self.next_char().is_none() {
                    return fail_at("missing terminating delimiter for callout with string argument", start);
                }
            }
        } else if let Some(number) = self.decimal() {
            if number > 255 {
                return self.fail("number after (?C is greater than 255");
            }
        } else if self.peek().is_some_and(|b| b != b')') {
            return self.fail_after("unrecognized string delimiter follows (?C");
        }
        self.expect(b')', "closing parenthesis for (?C expected")
    }

    /// `(?i-x)` or `(?i-x:…)`
    fn option_group(&mut self) -> Result<Option<Node>> {
        let outer = self.flags;
        let resets = self.eat(b'^');
        if resets {
            b"imnrsx".iter().for_each(|&letter| _ = self.set_option(letter, false));
        }
        let mut on = true;
        loop {
            let letter = self.peek();
            self.at += usize::from(letter.is_some());
            match letter {
                None => return self.fail(UNCLOSED_GROUP),
                Some(b')') => return Ok(None),
                Some(b':') => break,
                Some(b'-') if on && !resets => on = false,
                Some(b'-') => return self.fail("invalid hyphen in option setting"),
                Some(letter) if self.set_option(letter, on) => {}
                Some(_) => return self.fail("unrecognized character after (? or (?-"),
            }
        }
        let body = self.body()?;
        self.flags = outer;
        Ok(Some(body))
    }

    fn set_option(&mut self, letter: u8, on: bool) -> bool {
        match letter {
            b'i' => self.flags.options.caseless = on,
            b'm' => self.flags.options.multiline = on,
            b'n' => self.flags.options.no_auto_capture = on,
            b'r' => self.flags.options.caseless_restrict = on,
            b's' => self.flags.options.dot_all = on,
            b'J' => self.flags.options.duplicate_names = on,
            b'U' => self.flags.options.ungreedy = on,
            b'x' => (self.flags.options.extended, self.flags.blanks_in_classes_ignored) = (on, on && self.eat(b'x')),
            b'a' => {
                let kinds = [
                    (b'D', ascii::DIGIT),
                    (b'S', ascii::SPACE),
                    (b'W', ascii::WORD),
                    (b'P', ascii::POSIX | ascii::POSIX_DIGIT),
                    (b'T', ascii::POSIX_DIGIT),
                ];
                let kind = kinds.into_iter().find(|kind| self.eat(kind.0)).map_or(!0, |kind| kind.1);
                self.flags.ascii = if on { self.flags.ascii | kind } else { self.flags.ascii & !kind };
            }
            _ => return false,
        }
        true
    }

    fn conditional(&mut self) -> Result<Node> {
        let start = self.at - 3;
        let defines = self.eat_text("DEFINE)");
        // A condition can hold another, so it counts towards the nesting.
        self.depth += 1;
        let condition = match defines {
            true => Condition::Constant(false),
            false if self.depth > MAX_DEPTH => return self.fail("parentheses are too deeply nested"),
            false => self.condition()?,
        };
        self.depth -= 1;
        let mut branches = self.enclosed(false)?.into_iter();
        if defines && branches.len() > 1 {
            self.fail_later("DEFINE subpattern contains more than one branch", start + 3);
        } else if branches.len() > 2 {
            self.fail_later("conditional subpattern contains more than two branches", start);
        }
        let (yes, no) = (branches.next().unwrap_or(Node::EMPTY), branches.next().unwrap_or(Node::EMPTY));
        Ok(Node::Conditional(Box::new(Conditional { condition, yes, no })))
    }

    fn condition(&mut self) -> Result<Condition> {
        let start = self.at;
        match self.peek() {
            None => return self.fail(UNCLOSED_GROUP),
            Some(b'?' | b'*') => {
                let look = self.lookaround()?.filter(|look| look.atomic);
                return look.map_or(fail_at(ASSERTION_EXPECTED, start), |look| Ok(Condition::Look(look)));
            }
            Some(_) => {}
        }
        let condition = if let Some(number) = self.group_number()? {
            if number == 0 {
                return self.fail(NO_SUCH_GROUP);
            }
            Condition::Captured(self.reference(Target::Number(number), self.at - 2))
        } else if self.eat_text("VERSION>=") {
            Condition::Constant(VERSION >= self.version()?)
        } else if self.eat_text("VERSION=") {
            Condition::Constant(VERSION == self.version()?)
        } else if self.eat(b'<') || self.eat(b'\'') {
            let (name, offset) = self.name(if self.text[start] == b'<' { b'>' } else { b'\'' })?;
            Condition::Captured(self.reference(Target::Name(name), offset))
        } else {
            return self.bare_condition();
        };
        self.expect(b')', UNCLOSED_CONDITION)?;
        Ok(condition)
    }

    /// `(?(name)`, `(?(R)`, `(?(R1)` or `(?(R&name)`
    fn bare_condition(&mut self) -> Result<Condition> {
        let names_call = self.eat_text("R&");
        let (name, offset) = self.name(b')')?;
        let is_group = self.names.iter().any(|entry| entry.0 == name);
        let number = name.strip_prefix(b"R").filter(|_| !is_group).and_then(|digits| match digits {
            [] => Some(0),
            _ => std::str::from_utf8(digits).ok()?.parse().ok(),
        });
        Ok(match number {
            _ if names_call => Condition::InCall(Some(self.reference(Target::Name(name), offset))),
            Some(0) => Condition::InCall(None),
            Some(number) => Condition::InCall(Some(self.reference(Target::Number(number), offset))),
            None => Condition::Captured(self.reference(Target::Name(name), offset)),
        })
    }

    fn version(&mut self) -> Result<(u32, u32)> {
        let version = self.decimal().zip(if self.eat(b'.') { self.decimal() } else { Some(0) });
        version.map_or_else(|| self.fail_after("syntax error or number too big in (?(VERSION condition"), Ok)
    }

    fn verb(&mut self) -> Result<Node> {
        let verb = match self.take_while(|b| b.is_ascii_alphanumeric() || b == b'_') {
            b"sr" | b"script_run" | b"asr" | b"atomic_script_run" => return self.fail("script runs are not supported"),
            b"scs" | b"scan_substring" => return self.fail("scan substring assertions are not supported"),
            [b'a'..=b'z', ..] if self.peek().is_none() => return self.fail(UNCLOSED_GROUP),
            [b'a'..=b'z', ..] if self.peek() == Some(b':') => return self.fail("(*alpha_assertion) not recognized"),
            [b'a'..=b'z', ..] => return self.fail_after("(*alpha_assertion) not recognized"),
            _ if !matches!(self.peek(), Some(b':' | b')')) => return self.fail(UNKNOWN_VERB),
            b"" | b"MARK" => Verb::Mark,
            b"ACCEPT" => Verb::Accept,
            b"F" | b"FAIL" => Verb::Fail,
            b"COMMIT" => Verb::Commit,
            b"PRUNE" => Verb::Prune,
            b"SKIP" => Verb::Skip,
            b"THEN" => Verb::Then,
            _ => return self.fail(UNKNOWN_VERB),
        };
        let name = if self.eat(b':') { self.take_while(|b| b != b')') } else { b"" };
        match name.len() {
            0 if verb == Verb::Mark && self.peek().is_some() => return self.fail("(*MARK) must have an argument"),
            256.. => return self.fail("name is too long in (*MARK), (*PRUNE), (*SKIP), or (*THEN)"),
            _ => self.expect(b')', UNKNOWN_VERB)?,
        }
        let mark = (!name.is_empty()).then(|| {
            self.marks.iter().position(|mark| mark == name).unwrap_or_else(|| {
                self.marks.push(name.to_vec());
                self.marks.len() - 1
            }) as u32
        });
        Ok(Node::Verb(verb, mark))
    }
}
