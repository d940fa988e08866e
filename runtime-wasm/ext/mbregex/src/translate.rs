//! Rewrites a pattern from one of Oniguruma's syntaxes in PCRE2's, and refuses what Oniguruma refuses, in its words.

mod classes;
mod escapes;
mod groups;

use phpc_core::prelude::*;

use crate::alphabet::Alphabet;
use crate::options::{Options, Syntax, Syntax::*};

/// Each name of a group, with the numbers of the groups that have it.
pub type Names = Vec<(Str, Vec<usize>)>;
type Parsed<T> = Result<T, Str>;

const MAX_DEPTH: u32 = 100;
const MAX_COUNT: u32 = 100_000;

struct Translator<'a> {
    /// Each character's bytes, and its code.
    characters: &'a [(&'a [u8], u32)],
    at: usize,
    alphabet: Alphabet,
    options: Options,
    depth: u32,
    groups: usize,
    names: Names,
    /// What the previous pass found. A reference may come before its group, and names change how groups are numbered.
    whole: Option<(usize, Names)>,
}

pub fn translate(source: &[u8], mut options: Options, alphabet: Alphabet) -> Parsed<(Str, Names)> {
    if options.longest {
        return Err("the option \"l\" is not supported".into());
    }
    options.single_line |= matches!(options.syntax, Java | Perl | PosixBasic | PosixExtended);
    options.dot_all |= matches!(options.syntax, PosixBasic | PosixExtended);
    let characters: Vec<_> = alphabet.characters(source).map(|bytes| (bytes, alphabet.code(bytes))).collect();
    let pass = |whole| {
        let (characters, names) = (&characters[..], Names::new());
        let mut translator = Translator { characters, at: 0, alphabet, options, depth: 0, groups: 0, names, whole };
        let rewritten = translator.alternatives()?;
        match translator.peek() {
            None => Ok((rewritten, translator.groups, translator.names)),
            Some(_) => Err(Str::from("unmatched close parenthesis")),
        }
    };
    // The first pass tells whether there are names, and the second how the groups are then numbered.
    let (_, groups, names) = pass(None)?;
    let (_, groups, names) = pass(Some((groups, names)))?;
    let (rewritten, _, names) = pass(Some((groups, names)))?;
    Ok((text!("{}{}", if options.not_empty { "(*NOTEMPTY)" } else { "" }, rewritten), names))
}

/// Something that a quantifier may follow, or not.
enum Item {
    Atom(Str),
    Anchor(Str),
}

fn atom(text: impl Into<Str>) -> Item {
    Item::Atom(text.into())
}

impl Syntax {
    fn is_like_perl(self) -> bool {
        matches!(self, Ruby | Java | Perl)
    }

    /// How one of the operators `(){}|+?*` is written, if the syntax has it.
    fn prefix_of(self, operator: u8) -> Option<&'static str> {
        match (self, operator) {
            (PosixBasic, b'|' | b'+' | b'?') => None,
            (PosixBasic | Grep | Emacs, b'(' | b')' | b'{' | b'}' | b'|') | (Grep, b'+' | b'?') => Some("\\"),
            _ => Some(""),
        }
    }
}

impl Translator<'_> {
    /// The next character, where any beyond ASCII is 0xff.
    fn peek(&self) -> Option<u8> {
        self.characters.get(self.at).map(|&(_, code)| if code < 128 { code as u8 } else { 0xff })
    }

    fn next(&mut self) -> Option<u32> {
        let (_, code) = *self.characters.get(self.at)?;
        self.at += 1;
        Some(code)
    }

    fn is_at(&self, text: &str) -> bool {
        self.characters[self.at..].iter().take(text.len()).map(|character| character.1).eq(text.bytes().map(u32::from))
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.is_at(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Runs `read`, and goes back if it finds nothing.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let found = read(self);
        if found.is_none() {
            self.at = start;
        }
        found
    }

    fn eat_operator(&mut self, operator: u8) -> bool {
        let prefix = self.options.syntax.prefix_of(operator);
        self.attempt(|this| (this.eat(prefix?) && this.next() == Some(operator.into())).then_some(())).is_some()
    }

    fn is_at_operator(&mut self, operator: u8) -> bool {
        let start = self.at;
        let found = self.eat_operator(operator);
        self.at = start;
        found
    }

    /// Reads at most `limit` digits. The value saturates.
    fn digits(&mut self, radix: u32, limit: usize) -> Option<u32> {
        let mut value = None;
        for _ in 0..limit {
            let Some(digit) = self.peek().and_then(|byte| char::from(byte).to_digit(radix)) else { break };
            value = Some(value.unwrap_or(0u32).saturating_mul(radix).saturating_add(digit));
            self.at += 1;
        }
        value
    }

    /// Reads up to and including `end`. Gives the text before it, and whether it was there.
    fn text_until(&mut self, end: u8) -> (Str, bool) {
        let rest = &self.characters[self.at..];
        let length = rest.iter().position(|character| character.1 == end.into());
        self.at += length.map_or(rest.len(), |length| length + 1);
        let text = rest[..length.unwrap_or(rest.len())].iter().flat_map(|character| character.0).copied().collect();
        (text, length.is_some())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return Err("parse depth limit over".into());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn literal(&self, code: u32) -> Str {
        match self.alphabet.point(code) {
            c if c.is_ascii() && !c.is_ascii_alphanumeric() => text!("\\{}", [c as u8]),
            c => (&*c.encode_utf8(&mut [0; 4])).into(),
        }
    }

    fn alternatives(&mut self) -> Parsed<Str> {
        let mut out = self.sequence()?;
        while self.eat_operator(b'|') {
            out.push(b'|');
            out.push_bytes(&self.sequence()?);
        }
        Ok(out)
    }

    fn skip_ignored(&mut self) -> Parsed<()> {
        loop {
            if self.options.syntax.is_like_perl() && self.eat("(?#") {
                while !self.eat(")") {
                    self.eat("\\");
                    self.next().ok_or(groups::UNFINISHED)?;
                }
            } else if self.options.extended && self.eat("#") {
                self.text_until(b'\n');
            } else if self.options.extended && self.peek().is_some_and(|byte| b" \t\n\r\x0c".contains(&byte)) {
                self.at += 1;
            } else {
                return Ok(());
            }
        }
    }

    fn is_at_end_of_sequence(&mut self) -> bool {
        let is_strict = self.depth > 0 || !matches!(self.options.syntax, PosixExtended | Gnu);
        self.peek().is_none() || self.is_at_operator(b'|') || is_strict && self.is_at_operator(b')')
    }

    fn sequence(&mut self) -> Parsed<Str> {
        let mut out = Str::new();
        loop {
            self.skip_ignored()?;
            if self.is_at_end_of_sequence() {
                return Ok(out);
            }
            if self.options.syntax.prefix_of(b'(') == Some("") && self.quantifier()?.is_some() {
                return Err("target of repeat operator is not specified".into());
            }
            let item = self.item()?;
            out.push_bytes(&self.repeated(item)?);
        }
    }

    /// Quantifiers pile up: `a{2}+` is `(?:a{2})+`.
    fn repeated(&mut self, item: Item) -> Parsed<Str> {
        self.skip_ignored()?;
        match (item, self.quantifier()?) {
            (Item::Atom(text) | Item::Anchor(text), None) => Ok(text),
            (Item::Anchor(_), Some(_)) => Err("target of repeat operator is invalid".into()),
            (Item::Atom(text), Some(counts)) => {
                self.nested(|this| this.repeated(atom(text!("(?:{}{})", text, counts))))
            }
        }
    }

    fn quantifier(&mut self) -> Parsed<Option<Str>> {
        let syntax = self.options.syntax;
        let braced = |counts: Str| Str::concat(&[b"{", &counts, b"}"]);
        let (counts, endings) = match b"*+?".iter().find(|&&sign| self.eat_operator(sign)) {
            Some(&sign) => (Str::byte(sign), "?+"),
            None => match self.attempt(Self::counts) {
                None => return Ok(None),
                Some((min, max)) if min.max(max.flatten().unwrap_or(0)) > MAX_COUNT => {
                    return Err("too big number for repeat range".into());
                }
                Some((min, Some(Some(max)))) if max < min => {
                    return Ok(Some(text!("{}+", braced(text!("{},{}", max, min)))));
                }
                Some((min, Some(Some(max)))) => (braced(text!("{},{}", min, max)), "?"),
                Some((min, Some(None))) => (braced(text!("{},", min)), "?"),
                Some((count, None)) => (braced(text!("{}", count)), ""),
            },
        };
        // What makes it lazy or possessive.
        let endings = match syntax {
            Ruby => endings,
            Java | Perl => "?+",
            Emacs => "?",
            _ => "",
        };
        let ending = ["?", "+"].into_iter().find(|ending| endings.contains(ending) && self.eat(ending));
        Ok(Some(text!("{}{}", counts, ending.unwrap_or_default())))
    }

    /// The number before a comma in braces, and if there is a comma, any number after it.
    fn counts(&mut self) -> Option<(u32, Option<Option<u32>>)> {
        self.eat_operator(b'{').then_some(())?;
        let min = self.digits(10, usize::MAX);
        let max = self.eat(",").then(|| self.digits(10, usize::MAX));
        min.or(max.flatten().filter(|_| self.options.syntax == Ruby))?;
        self.eat_operator(b'}').then_some((min.unwrap_or(0), max))
    }

    fn item(&mut self) -> Parsed<Item> {
        if self.eat_operator(b'(') {
            return self.nested(Self::group);
        }
        let Options { dot_all, single_line, .. } = self.options;
        let code = self.next().unwrap_or_default();
        Ok(match u8::try_from(code) {
            Ok(b'\\') => self.escape()?,
            Ok(b'[') => atom(text!("(?[{}])", self.class()?)),
            Ok(b'.') => atom(if dot_all { "(?s:.)" } else { "." }),
            Ok(b'^') => Item::Anchor(if single_line { "\\A" } else { "(?m:^)" }.into()),
            Ok(b'$') => Item::Anchor(if single_line { "\\Z" } else { "(?m:$)" }.into()),
            _ => atom(self.literal(code)),
        })
    }
}
