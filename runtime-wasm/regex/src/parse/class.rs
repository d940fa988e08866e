//! Character classes: brackets, POSIX names, escapes such as `\w`, and Unicode properties.

use super::{Parser, Result, fail_at, newline::VERTICAL_SPACE};
use crate::ast::{Assertion, Node};
use crate::set::{ByteSet, CharSet};
use crate::unicode::{self, BIDI_ISOLATE, CASED_LETTER, MAX_CODE_POINT, VOWEL_SEPARATOR, categories};

/// The bits of `Flags::ascii`.
pub mod ascii {
    pub const DIGIT: u8 = 1;
    pub const SPACE: u8 = 2;
    pub const WORD: u8 = 4;
    pub const POSIX: u8 = 8;
    pub const POSIX_DIGIT: u8 = 16;
}

type Ranges = &'static [(u32, u32)];

const HORIZONTAL_SPACE: Ranges = &[
    (0x09, 0x09),
    (0x20, 0x20),
    (0xa0, 0xa0),
    (0x1680, 0x1680),
    (0x180e, 0x180e),
    (0x2000, 0x200a),
    (0x202f, 0x202f),
    (0x205f, 0x205f),
    (0x3000, 0x3000),
];
const UNICODE_HEX_DIGITS: Ranges =
    &[(0x30, 0x39), (0x41, 0x46), (0x61, 0x66), (0xff10, 0xff19), (0xff21, 0xff26), (0xff41, 0xff46)];
const ALPHANUMERIC: u32 = categories(b"l") | categories(b"n");
const SPACE: u32 = categories(b"z") | VOWEL_SEPARATOR;
const GRAPHIC: u32 = !(categories(b"z") | categories(b"c")) | (categories(b"cf") & !(VOWEL_SEPARATOR | BIDI_ISOLATE));

pub const UNCLOSED_CLASS: &str = "missing terminating ] for character class";
const INVALID_RANGE: &str = "invalid range in character class";
const COLLATING: &str = "POSIX collating elements are not supported";
const MALFORMED_PROPERTY: &str = "malformed \\P or \\p sequence";

/// The ASCII members of a POSIX class, as pairs of bounds, and the general categories that replace them for Unicode.
fn posix_class(name: &[u8]) -> Option<(&'static [u8], u32)> {
    Some(match name {
        b"alpha" => (b"AZaz", const { categories(b"l") }),
        b"lower" => (b"az", const { categories(b"ll") }),
        b"upper" => (b"AZ", const { categories(b"lu") }),
        b"alnum" => (b"09AZaz", ALPHANUMERIC),
        b"ascii" => (b"\0\x7f", 0),
        b"blank" => (b"\t\t  ", 0),
        b"cntrl" => (b"\0\x1f\x7f\x7f", const { categories(b"cc") }),
        b"digit" => (b"09", const { categories(b"nd") }),
        b"graph" => (b"!~", GRAPHIC),
        b"print" => (b" ~", const { GRAPHIC | categories(b"zs") | VOWEL_SEPARATOR }),
        b"punct" => (b"!/:@[`{~", const { categories(b"p") }),
        b"space" => (b"\t\r  ", SPACE),
        b"word" => (b"09AZ__az", unicode::WORD),
        b"xdigit" => (b"09AFaf", 0),
        _ => return None,
    })
}

/// Adds a POSIX class, and tells whether there is one of that name.
fn add_posix(set: &mut CharSet, name: &[u8], unicode: bool, negated: bool) -> bool {
    let Some((bounds, mask)) = posix_class(name) else { return false };
    let members = bounds.chunks(2).fold(ByteSet::EMPTY, |members, pair| members | ByteSet::range(pair[0], pair[1]));
    match name {
        _ if !unicode => set.add_categories(0, members, negated),
        b"blank" => set.add_ranges(HORIZONTAL_SPACE, negated),
        b"xdigit" => set.add_ranges(UNICODE_HEX_DIGITS, negated),
        b"space" => set.add_categories(mask, members | ByteSet::of(0x85), negated),
        _ => set.add_categories(mask, members, negated),
    }
    true
}

impl Parser<'_> {
    pub(super) fn uses_unicode_for(&self, kind: u8) -> bool {
        self.flags.options.unicode_classes && self.flags.ascii & kind == 0
    }

    /// Adds a range of characters and, if case is ignored, their other cases.
    pub(super) fn add_literals(&self, set: &mut CharSet, first: u32, last: u32) {
        set.add_range(first, last);
        if !self.flags.options.caseless {
            return;
        }
        if !self.unicode_case() {
            for letter in (first..=last.min(127)).filter(|&c| (c as u8).is_ascii_alphabetic()) {
                set.add_range(letter ^ 0x20, letter ^ 0x20);
            }
            return;
        }
        for c in unicode::cased_in(first, last) {
            let allowed = |other: &u32| !self.flags.options.caseless_restrict || (c < 128) == (*other < 128);
            for other in unicode::other_cases(c).filter(allowed).filter(|other| !(first..=last).contains(other)) {
                set.add_range(other, other);
            }
        }
    }

    /// After a backslash: reads an escape that stands for a set, if there is one.
    pub(super) fn set_escape(&mut self, set: &mut CharSet) -> Result<bool> {
        let Some(letter) = self.peek().filter(|letter| b"dswhvp".contains(&letter.to_ascii_lowercase())) else {
            return Ok(false);
        };
        self.at += 1;
        let negated = letter.is_ascii_uppercase();
        match letter.to_ascii_lowercase() {
            b'd' => _ = add_posix(set, b"digit", self.uses_unicode_for(ascii::DIGIT), negated),
            b's' => _ = add_posix(set, b"space", self.uses_unicode_for(ascii::SPACE), negated),
            b'w' => _ = add_posix(set, b"word", self.uses_unicode_for(ascii::WORD), negated),
            b'h' => set.add_ranges(HORIZONTAL_SPACE, negated),
            b'v' => set.add_ranges(VERTICAL_SPACE, negated),
            _ => self.property(set, negated)?,
        }
        Ok(true)
    }

    fn property_name(&mut self) -> Result<Vec<u8>> {
        if !self.eat(b'{') {
            return match self.next_char().map(u8::try_from) {
                Some(Ok(letter)) if letter.is_ascii_alphabetic() => Ok(vec![letter.to_ascii_lowercase()]),
                _ => self.fail(MALFORMED_PROPERTY),
            };
        }
        let mut name = Vec::new();
        loop {
            match self.next_char().map(u8::try_from) {
                Some(Ok(b'}')) => return Ok(name),
                Some(Ok(b'_' | b'-' | b' ' | b'\t'..=b'\r')) => {}
                Some(Ok(b'=')) => name.push(b':'),
                Some(Ok(byte @ b'&'..=b'z')) => name.push(byte.to_ascii_lowercase()),
                _ => return self.fail(MALFORMED_PROPERTY),
            }
        }
    }

    fn property(&mut self, set: &mut CharSet, negated: bool) -> Result<()> {
        let name = self.property_name()?;
        let (name, negated) = name.strip_prefix(b"^").map_or((&name[..], negated), |name| (name, !negated));
        let mask = match name {
            b"any" => !0,
            b"l&" | b"lc" => CASED_LETTER,
            b"lu" | b"ll" | b"lt" if self.flags.options.caseless => CASED_LETTER,
            b"xan" => ALPHANUMERIC,
            b"xwd" => unicode::WORD,
            _ => categories(name),
        };
        match name {
            _ if mask != 0 => set.add_categories(mask, ByteSet::EMPTY, negated),
            b"xsp" | b"xps" => _ = add_posix(set, b"space", true, negated),
            b"xuc" => set.add_ranges(&[(0x24, 0x24), (0x40, 0x40), (0x60, 0x60), (0xa0, MAX_CODE_POINT)], negated),
            _ => {
                let extensions = name.strip_prefix(b"scx:").or(name.strip_prefix(b"scriptextensions:"));
                let ranges = match name.strip_prefix(b"script:") {
                    Some(script) => unicode::property(&[b"sc:", script].concat()),
                    None => unicode::property(extensions.unwrap_or(name)),
                };
                let Some(ranges) = ranges else { return self.fail("unknown property after \\P or \\p") };
                set.add_ranges(&ranges, negated);
            }
        }
        Ok(())
    }

    /// After a `[`: the position past `:name:]`, `.name.]` or `=name=]`, if one follows.
    pub(super) fn posix_end(&self) -> Option<usize> {
        let mark = self.peek().filter(|mark| b":.=".contains(mark))?;
        let mut at = self.at + 1;
        loop {
            match *self.text.get(at..at + 2)? {
                [b'\\', b']' | b'\\'] => at += 2,
                [b'[', next] if next == mark => return None,
                [b']', _] => return None,
                [byte, b']'] if byte == mark => return Some(at + 2),
                _ => at += 1,
            }
        }
    }

    fn posix_item(&mut self, set: &mut CharSet, end: usize) -> Result<()> {
        let (mark, name) = (self.text[self.at], &self.text[self.at + 1..end - 2]);
        self.at = end;
        if mark != b':' {
            return self.fail(COLLATING);
        }
        let (name, negated) = name.strip_prefix(b"^").map_or((name, false), |name| (name, true));
        let unicode = self.uses_unicode_for(if name.ends_with(b"digit") { ascii::POSIX_DIGIT } else { ascii::POSIX });
        let name = match name {
            b"upper" | b"lower" if self.flags.options.caseless && !unicode => b"alpha",
            _ => name,
        };
        if add_posix(set, name, unicode, negated) { Ok(()) } else { self.fail("unknown POSIX class name") }
    }

    pub(super) fn skip_ignored_in_class(&mut self) {
        self.skip_quote_marks();
        while !self.quoting && self.flags.blanks_in_classes_ignored && (self.eat(b' ') || self.eat(b'\t')) {
            self.skip_quote_marks();
        }
    }

    /// Reads one item. A character is returned, since it may start a range; a set is added.
    pub(super) fn class_item(&mut self, set: &mut CharSet) -> Result<Option<u32>> {
        let Some(c) = self.next_char() else { return self.fail(UNCLOSED_CLASS) };
        match u8::try_from(c) {
            _ if self.quoting => Ok(Some(c)),
            Ok(b'[') => self.posix_end().map_or(Ok(Some(c)), |end| self.posix_item(set, end).map(|()| None)),
            Ok(b'\\') if self.set_escape(set)? => Ok(None),
            Ok(b'\\') => self.character_escape().map(Some),
            _ => Ok(Some(c)),
        }
    }

    /// `[[:<:]]` and `[[:>:]]`
    fn word_edge(&self, behind: bool) -> Node {
        let unicode = self.uses_unicode_for(ascii::WORD);
        let mut word = CharSet::default();
        add_posix(&mut word, b"word", unicode, false);
        let boundary = Node::Assert(Assertion::WordBoundary { negated: false, unicode });
        Node::Sequence(vec![boundary, Node::look(behind, false, vec![Node::set(word.finish(false))])])
    }

    /// What follows a `[`.
    pub(super) fn class(&mut self) -> Result<Node> {
        if let Some(edge) = ["[:<:]]", "[:>:]]"].iter().position(|edge| self.eat_text(edge)) {
            return Ok(self.word_edge(edge == 1));
        }
        if let Some(end) = self.posix_end() {
            let named = self.peek() == Some(b':');
            return fail_at(
                if named { "POSIX named classes are supported only within a class" } else { COLLATING },
                end,
            );
        }
        self.bracketed_set().map(Node::set)
    }

    /// The items of a class, and its `]`.
    pub(super) fn bracketed_set(&mut self) -> Result<CharSet> {
        self.skip_ignored_in_class();
        let negated = !self.quoting && self.eat(b'^');
        self.skip_ignored_in_class();
        let mut set = CharSet::default();
        loop {
            let first = self.class_item(&mut set)?;
            if first.is_none() && matches!(self.rest(), [b'-', next, ..] if *next != b']') {
                return self.fail_after(INVALID_RANGE);
            }
            self.skip_ignored_in_class();
            if let Some(first) = first {
                let last = self.range_end(&mut set)?.unwrap_or(first);
                if last < first {
                    return self.fail("range out of order in character class");
                }
                self.add_literals(&mut set, first, last);
                self.skip_ignored_in_class();
            }
            if !self.quoting && self.eat(b']') {
                return Ok(set.finish(negated));
            }
        }
    }

    /// Reads a hyphen and the end of a range, if they follow.
    fn range_end(&mut self, set: &mut CharSet) -> Result<Option<u32>> {
        let start = self.at;
        if self.quoting || !self.eat(b'-') {
            return Ok(None);
        }
        self.skip_ignored_in_class();
        if !self.quoting && self.peek() == Some(b']') {
            self.at = start;
            return Ok(None);
        }
        self.class_item(set)?.map_or_else(|| self.fail(INVALID_RANGE), |last| Ok(Some(last)))
    }
}
