//! The parser: recursive descent, bounded by PCRE2's limit on nesting.

mod class;
mod escape;
mod group;
mod newline;
mod prologue;
mod set_expression;

use crate::ast::{Assertion, Greed, Node, Pattern, Reference, Repeat, Settings, UNBOUNDED, Verb};
use crate::set::CharSet;
use crate::{CompileError, Options, unicode};
use newline::Newline;

type Result<T> = std::result::Result<T, CompileError>;

const NO_SUCH_GROUP: &str = "reference to non-existent subpattern";
const UNCLOSED_GROUP: &str = "missing closing parenthesis";

/// A group as the pattern names it. It may be defined later, so it is looked up at the end.
enum Target<'a> {
    Number(u32),
    Name(&'a [u8]),
}

/// The options that `(?…)` can change up to the end of a group.
#[derive(Clone, Copy)]
struct Flags {
    options: Options,
    /// `(?xx)`
    blanks_in_classes_ignored: bool,
    /// Which of the letters in `(?aD)`, `(?aS)`, `(?aW)`, `(?aP)` and `(?aT)` are in force.
    ascii: u8,
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
    flags: Flags,
    /// Between `\Q` and `\E`.
    quoting: bool,
    newline: Newline,
    /// `(*BSR_ANYCRLF)`
    line_break_is_cr_or_lf: bool,
    settings: Settings,
    depth: u32,
    lookarounds: u32,
    resets_start_in_lookaround: bool,
    /// An error that PCRE2 reports only if the syntax has none.
    late_error: Option<CompileError>,
    /// The number of the last group opened, which `(?|` winds back.
    last_group: u32,
    groups: u32,
    names: Vec<(Vec<u8>, u32)>,
    references: Vec<(Target<'a>, usize)>,
    marks: Vec<Vec<u8>>,
}

pub fn parse(text: &[u8], options: Options) -> Result<Pattern> {
    let mut parser = Parser {
        text,
        at: 0,
        flags: Flags { options, blanks_in_classes_ignored: false, ascii: 0 },
        quoting: false,
        newline: Newline::Lf,
        line_break_is_cr_or_lf: false,
        settings: Settings::default(),
        depth: 0,
        lookarounds: 0,
        resets_start_in_lookaround: false,
        late_error: None,
        last_group: 0,
        groups: 0,
        names: Vec::new(),
        references: Vec::new(),
        marks: Vec::new(),
    };
    parser.prologue()?;
    let root = Node::either(parser.branches(false)?);
    if parser.eat(b')') {
        return parser.fail("unmatched closing parenthesis");
    }
    parser.late_error.take().map_or(Ok(()), Err)?;
    let references = parser.references.iter().map(|(target, at)| parser.resolve(target, *at)).collect::<Result<_>>()?;
    if parser.resets_start_in_lookaround {
        return parser.fail("\\K is not allowed in lookarounds (but see PCRE2_EXTRA_ALLOW_LOOKAROUND_BSK)");
    }
    let (utf, unicode_case) = (parser.utf(), parser.unicode_case());
    let Parser { groups, names, marks, settings, .. } = parser;
    Ok(Pattern { root, groups, names, references, marks, utf, unicode_case, settings })
}

fn fail_at<T>(message: &'static str, offset: usize) -> Result<T> {
    Err(CompileError { message, offset })
}

impl<'a> Parser<'a> {
    fn fail<T>(&self, message: &'static str) -> Result<T> {
        fail_at(message, self.at)
    }

    fn fail_later(&mut self, message: &'static str, offset: usize) {
        self.late_error.get_or_insert(CompileError { message, offset });
    }

    /// Fails just past the character at fault.
    fn fail_after<T>(&mut self, message: &'static str) -> Result<T> {
        self.next_char();
        self.fail(message)
    }

    fn utf(&self) -> bool {
        self.flags.options.utf
    }

    fn unicode_case(&self) -> bool {
        self.utf() || self.flags.options.unicode_classes
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn eat_text(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text.as_bytes());
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn expect(&mut self, byte: u8, message: &'static str) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { self.fail(message) }
    }

    fn take_while(&mut self, accept: fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&b| !accept(b)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn skip_blanks(&mut self) {
        self.take_while(|b| b == b' ' || b == b'\t');
    }

    fn next_char(&mut self) -> Option<u32> {
        let (c, next) = unicode::decode(self.text, self.at, self.utf())?;
        self.at = next;
        Some(c)
    }

    /// Reads at most `limit` digits. The value saturates.
    fn digits(&mut self, radix: u32, limit: usize) -> Option<u32> {
        let mut value = None;
        for digit in self.rest().iter().take(limit).map_while(|&b| char::from(b).to_digit(radix)) {
            value = Some(value.unwrap_or(0u32).saturating_mul(radix).saturating_add(digit));
            self.at += 1;
        }
        value
    }

    fn decimal(&mut self) -> Option<u32> {
        self.digits(10, usize::MAX)
    }

    fn reference(&mut self, target: Target<'a>, offset: usize) -> Reference {
        self.references.push((target, offset));
        self.references.len() - 1
    }

    fn resolve(&self, target: &Target, offset: usize) -> Result<Vec<u32>> {
        let groups: Vec<u32> = match *target {
            Target::Number(number) => (number <= self.groups).then_some(number).into_iter().collect(),
            Target::Name(name) => self.names.iter().filter(|entry| entry.0 == name).map(|entry| entry.1).collect(),
        };
        if groups.is_empty() { fail_at(NO_SUCH_GROUP, offset) } else { Ok(groups) }
    }

    /// The branches up to a `)` or the end. With `reset`, each numbers its groups from the same start.
    fn branches(&mut self, reset: bool) -> Result<Vec<Node>> {
        let (first_group, mut last_group) = (self.last_group, self.last_group);
        let mut branches = vec![self.sequence()?];
        while self.eat(b'|') {
            if reset {
                last_group = last_group.max(std::mem::replace(&mut self.last_group, first_group));
            }
            branches.push(self.sequence()?);
        }
        self.last_group = self.last_group.max(last_group);
        Ok(branches)
    }

    fn sequence(&mut self) -> Result<Node> {
        let mut items = Vec::new();
        let mut repeatable = false;
        loop {
            self.skip_ignored()?;
            if !self.quoting
                && let Some((min, max)) = self.quantifier()?
            {
                let Some(body) = items.pop().filter(|_| repeatable) else {
                    return self.fail("quantifier does not follow a repeatable item");
                };
                items.push(self.repeat(body, min, max)?);
                repeatable = false;
                continue;
            }
            let item = match self.peek() {
                None => break,
                Some(b'|' | b')') if !self.quoting => break,
                Some(b'(') if !self.quoting => self.group()?,
                Some(_) => Some(self.atom()?),
            };
            repeatable = match &item {
                None | Some(Node::Assert(_) | Node::ResetStart) => false,
                Some(Node::Verb(verb, _)) => *verb == Verb::Accept,
                Some(_) => true,
            };
            items.extend(item);
        }
        // A lone assertion or verb keeps its wrapper, which makes the group around it repeatable.
        Ok(if items.len() == 1 && repeatable { items.remove(0) } else { Node::Sequence(items) })
    }

    fn atom(&mut self) -> Result<Node> {
        let Options { multiline, dot_all, dollar_end_only, .. } = self.flags.options;
        let c = self.next_char().unwrap_or_default();
        Ok(match u8::try_from(c) {
            _ if self.quoting => self.literal(c),
            Ok(b'\\') => self.escape()?,
            Ok(b'[') => self.class()?,
            Ok(b'.') if dot_all => Node::set(CharSet::default().finish(true)),
            Ok(b'.') => self.newline.other_character(),
            Ok(b'^') if multiline => self.newline.line_start(),
            Ok(b'^') => Node::Assert(Assertion::SubjectStart),
            Ok(b'$') if multiline => self.newline.line_end(),
            Ok(b'$') if dollar_end_only => Node::Assert(Assertion::SubjectEnd),
            Ok(b'$') => self.newline.last_line_end(),
            _ => self.literal(c),
        })
    }

    fn literal(&self, c: u32) -> Node {
        let has_case = if c < 128 { (c as u8).is_ascii_alphabetic() } else { self.unicode_case() };
        if !self.flags.options.caseless || !has_case {
            return Node::Char(c);
        }
        let mut set = CharSet::default();
        self.add_literals(&mut set, c, c);
        Node::set(set.finish(false))
    }

    /// Skips `\Q`, `\E`, comments and, in extended mode, white space.
    fn skip_ignored(&mut self) -> Result<()> {
        loop {
            self.skip_quote_marks();
            if self.quoting {
                return Ok(());
            }
            if self.eat_text("(?#") {
                self.take_while(|b| b != b')');
                self.expect(b')', "missing ) after (?# comment")?;
                continue;
            }
            if !self.flags.options.extended {
                return Ok(());
            }
            match unicode::decode(self.text, self.at, self.utf()) {
                Some((0x09..=0x0d | 0x20 | 0x85 | 0x200e | 0x200f | 0x2028 | 0x2029, next)) => self.at = next,
                Some((0x23, _)) => while self.next_char().is_some_and(|c| !self.newline.ends_with(c)) {},
                _ => return Ok(()),
            }
        }
    }

    fn skip_quote_marks(&mut self) {
        while self.peek() == Some(b'\\') {
            if self.eat_text("\\E") {
                self.quoting = false;
            } else if !self.quoting && self.eat_text("\\Q") {
                self.quoting = true;
            } else {
                break;
            }
        }
    }

    fn quantifier(&mut self) -> Result<Option<(u32, u32)>> {
        let bounds = match self.peek() {
            Some(b'*') => (0, UNBOUNDED),
            Some(b'+') => (1, UNBOUNDED),
            Some(b'?') => (0, 1),
            Some(b'{') => return self.counted_quantifier(),
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(bounds))
    }

    /// Reads `{n}`, `{n,}`, `{,m}` or `{n,m}`. Any other brace is a literal, and is left unread.
    fn counted_quantifier(&mut self) -> Result<Option<(u32, u32)>> {
        let start = self.at;
        self.at += 1;
        let bound = |parser: &mut Self| {
            parser.skip_blanks();
            let number = parser.decimal().map(|number| (number, parser.at));
            parser.skip_blanks();
            number
        };
        let min = bound(self);
        let max = if self.eat(b',') { bound(self) } else { min };
        if min.or(max).is_none() || !self.eat(b'}') {
            self.at = start;
            return Ok(None);
        }
        if let Some((_, end)) = min.into_iter().chain(max).find(|bound| bound.0 > 65535) {
            return fail_at("number too big in {} quantifier", end);
        }
        let min = min.map_or(0, |bound| bound.0);
        match max {
            Some((max, end)) if max < min => fail_at("numbers out of order in {} quantifier", end),
            _ => Ok(Some((min, max.map_or(UNBOUNDED, |bound| bound.0)))),
        }
    }

    fn repeat(&mut self, body: Node, min: u32, mut max: u32) -> Result<Node> {
        self.skip_ignored()?;
        let greed = if !self.quoting && self.eat(b'+') {
            Greed::Possessive
        } else if (!self.quoting && self.eat(b'?')) != self.flags.options.ungreedy {
            Greed::Lazy
        } else {
            Greed::Greedy
        };
        if matches!(body, Node::Look(_)) && max == UNBOUNDED {
            max = min + 1;
        }
        Ok(Node::Repeat(Box::new(Repeat { body, min, max, greed })))
    }
}
