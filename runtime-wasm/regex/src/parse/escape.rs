//! What follows a backslash.

use super::{NO_SUCH_GROUP, Newline, Parser, Result, Target, class::ascii, fail_at};
use crate::ast::{Assertion, Node};
use crate::set::CharSet;
use crate::unicode::MAX_CODE_POINT;

pub const PERL_ONLY: &str = "PCRE2 does not support \\F, \\L, \\l, \\N{name}, \\U, or \\u";
const MISSING_DIGITS: &str = "digits missing after \\x or in \\x{} or \\o{} or \\N{U+}";
const BAD_G: &str = "\\g is not followed by a braced, angle-bracketed, or quoted name/number or by a plain number";

impl<'a> Parser<'a> {
    /// An escape outside a class.
    pub(super) fn escape(&mut self) -> Result<Node> {
        if let Some(reference) = self.numbered_backreference()? {
            return Ok(reference);
        }
        let mut set = CharSet::default();
        if self.set_escape(&mut set)? {
            return Ok(Node::set(set.finish(false)));
        }
        let start = self.at;
        let unicode = self.uses_unicode_for(ascii::WORD);
        Ok(match self.next_char().and_then(char::from_u32) {
            Some('A') => Node::Assert(Assertion::SubjectStart),
            Some('z') => Node::Assert(Assertion::SubjectEnd),
            Some('Z') => self.newline.last_line_end(),
            Some('G') => Node::Assert(Assertion::SearchStart),
            Some(letter @ ('b' | 'B')) => Node::Assert(Assertion::WordBoundary { negated: letter == 'B', unicode }),
            Some('K') => {
                self.resets_start_in_lookaround |= self.lookarounds > 0;
                Node::ResetStart
            }
            Some('C') if self.utf() => Node::AnyByte,
            Some('C') => Node::set(set.finish(true)),
            Some('X') => Node::Grapheme,
            Some('R') => if self.line_break_is_cr_or_lf { Newline::AnyCrLf } else { Newline::Any }.sequence(),
            Some('N') if !self.rest().starts_with(b"{U+") => {
                if self.peek() == Some(b'{') && self.counted_quantifier()?.is_none() {
                    return self.fail_after(PERL_ONLY);
                }
                self.at = start + 1;
                self.newline.other_character()
            }
            Some('g') => self.g_escape()?,
            Some('k') => match self.opening_delimiter() {
                Some(end) => self.named_backreference(end)?,
                None => return self.fail("\\k is not followed by a braced, angle-bracketed, or quoted name"),
            },
            _ => {
                self.at = start;
                let c = self.character_escape()?;
                self.literal(c)
            }
        })
    }

    fn backreference(&mut self, target: Target<'a>, offset: usize) -> Node {
        Node::Backreference { groups: self.reference(target, offset), caseless: self.flags.options.caseless }
    }

    pub(super) fn named_backreference(&mut self, end: u8) -> Result<Node> {
        let (name, offset) = self.name(end)?;
        Ok(self.backreference(Target::Name(name), offset))
    }

    /// `\1` to `\9` are back-references. A higher number is one if that many groups precede it, and octal if not.
    fn numbered_backreference(&mut self) -> Result<Option<Node>> {
        let Some(first @ b'1'..=b'9') = self.peek() else { return Ok(None) };
        let start = self.at;
        let number = self.decimal().unwrap_or_default();
        if number < 10 || first >= b'8' || number <= self.last_group {
            self.check_group_number(number)?;
            return Ok(Some(self.backreference(Target::Number(number), self.at)));
        }
        self.at = start;
        Ok(None)
    }

    fn check_group_number(&self, number: u32) -> Result<()> {
        if number > 65535 { self.fail("subpattern number is too big") } else { Ok(()) }
    }

    /// An absolute group number, or a relative one with a sign.
    pub(super) fn group_number(&mut self) -> Result<Option<u32>> {
        let start = self.at;
        let (forward, backward) = (self.peek() == Some(b'+'), self.peek() == Some(b'-'));
        self.at += usize::from(forward || backward);
        let Some(number) = self.decimal() else {
            self.at = start;
            return Ok(None);
        };
        self.check_group_number(number)?;
        Ok(Some(match number {
            0 if forward || backward => return self.fail("a relative value of zero is not allowed"),
            _ if forward => self.last_group + number,
            _ if backward && number > self.last_group => return self.fail(NO_SUCH_GROUP),
            _ if backward => self.last_group + 1 - number,
            _ => number,
        }))
    }

    /// Reads what opens a name, and returns what closes it.
    fn opening_delimiter(&mut self) -> Option<u8> {
        [(b'{', b'}'), (b'<', b'>'), (b'\'', b'\'')].into_iter().find(|pair| self.eat(pair.0)).map(|pair| pair.1)
    }

    fn g_escape(&mut self) -> Result<Node> {
        let start = self.at;
        let end = self.opening_delimiter();
        if end == Some(b'}') {
            self.skip_blanks();
        }
        let number =
            self.group_number().or_else(|e| fail_at(e.message, if end.is_some() { start } else { e.offset }))?;
        if let (Some(_), Some(end)) = (number, end) {
            if end == b'}' {
                self.skip_blanks();
            }
            self.expect(end, "syntax error in subpattern number (missing terminator?)")?;
        }
        match (number, end) {
            (None, None) => self.fail(BAD_G),
            (None, Some(b'}')) => self.named_backreference(b'}'),
            (None, Some(end)) => self.named_call(end),
            (Some(0), None | Some(b'}')) => self.fail(NO_SUCH_GROUP),
            (Some(number), None | Some(b'}')) => Ok(self.backreference(Target::Number(number), self.at)),
            (Some(number), Some(_)) => Ok(Node::Call(self.reference(Target::Number(number), self.at))),
        }
    }

    /// An escape that stands for one character, inside a class or outside.
    pub(super) fn character_escape(&mut self) -> Result<u32> {
        let Some(c) = self.next_char() else { return self.fail("\\ at end of pattern") };
        Ok(match u8::try_from(c) {
            Ok(b'a') => 0x07,
            Ok(b'b') => 0x08,
            Ok(b'e') => 0x1b,
            Ok(b'f') => 0x0c,
            Ok(b'n') => 0x0a,
            Ok(b'r') => 0x0d,
            Ok(b't') => 0x09,
            Ok(b'0'..=b'7') => {
                self.at -= 1;
                let code = self.digits(8, 3).unwrap_or_default();
                if code > 0xff && !self.utf() {
                    return self.fail("octal value is greater than \\377 in 8-bit non-UTF-8 mode");
                }
                code
            }
            Ok(b'o') if self.eat(b'{') => self.braced_code(8)?,
            Ok(b'o') => return self.fail("missing opening brace after \\o"),
            Ok(b'x') if self.eat(b'{') => self.braced_code(16)?,
            Ok(b'x') => self.digits(16, 2).map_or_else(|| self.fail(MISSING_DIGITS), Ok)?,
            Ok(b'N') if self.eat_text("{U+") => match (self.braced_code(16), self.utf()) {
                (code, true) => code?,
                _ => return self.fail("\\N{U+dddd} is supported only in Unicode (UTF) mode"),
            },
            Ok(b'N') if self.peek() == Some(b'{') => return self.fail_after(PERL_ONLY),
            Ok(b'N') => return self.fail("\\N is not supported in a class"),
            Ok(b'c') => match self.next_char() {
                Some(c @ 32..=126) => u32::from((c as u8).to_ascii_uppercase() ^ 0x40),
                Some(_) => return self.fail("\\c must be followed by a printable ASCII character"),
                None => return self.fail("\\c at end of pattern"),
            },
            Ok(b'F' | b'L' | b'l' | b'U' | b'u') => return self.fail(PERL_ONLY),
            Ok(b'g' | b'k') => c,
            Ok(b'A' | b'B' | b'C' | b'G' | b'K' | b'R' | b'X' | b'Z' | b'z') => {
                return self.fail("escape sequence is invalid in character class");
            }
            Ok(b'a'..=b'z' | b'A'..=b'Z') => return self.fail("unrecognized character follows \\"),
            _ => c,
        })
    }

    fn braced_code(&mut self, radix: u32) -> Result<u32> {
        self.skip_blanks();
        if matches!(self.peek(), None | Some(b'}')) {
            return self.fail(MISSING_DIGITS);
        }
        let code = self.digits(radix, usize::MAX).unwrap_or_default();
        if code > if self.utf() { MAX_CODE_POINT } else { 0xff } {
            return self.fail("character code point value in \\x{} or \\o{} is too large");
        }
        self.skip_blanks();
        match self.peek() {
            Some(b'}') if char::from_u32(code).is_none() => {
                self.fail("disallowed Unicode code point (>= 0xd800 && <= 0xdfff)")
            }
            Some(b'}') => {
                self.at += 1;
                Ok(code)
            }
            _ if radix == 8 => self.fail_after("non-octal character in \\o{} (closing brace missing?)"),
            _ => self.fail_after("non-hex character in \\x{} (closing brace missing?)"),
        }
    }
}
