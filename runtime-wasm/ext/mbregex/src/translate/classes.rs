//! Character classes. Each becomes an expression for PCRE2's `(?[…])`, which can nest and intersect them.

use phpc_core::prelude::*;

use super::{Parsed, Translator, groups::UNCLOSED};
use crate::options::Syntax::*;

const UNFINISHED: &str = "premature end of char-class";

/// Each named class as the inside of a bracket, for Unicode.
const NAMED_SETS: [(&str, &str); 14] = [
    ("alpha", r"\p{Alpha}"),
    ("alnum", r"\p{Alpha}\p{Nd}"),
    ("upper", r"\p{Upper}"),
    ("lower", r"\p{Lower}"),
    ("digit", r"\p{Nd}"),
    ("xdigit", "[:xdigit:]"),
    ("word", r"\pL\pM\p{Nl}\p{Nd}\p{Pc}"),
    ("space", r"\t-\r\x85\pZ"),
    ("blank", r"\t\p{Zs}"),
    ("cntrl", r"\p{Cc}"),
    ("punct", r"\pP\pS"),
    ("graph", r"\pL\pM\pN\pP\pS\p{Cf}\p{Co}"),
    ("print", r"\pL\pM\pN\pP\pS\p{Cf}\p{Co}\p{Zs}\p{Zl}\p{Zp}\x85"),
    ("ascii", "[:ascii:]"),
];

fn complement(set: Str, negated: bool) -> Str {
    if negated { text!("[^{}", &set[1..]) } else { set }
}

impl Translator<'_> {
    /// A named class, in brackets.
    pub(super) fn named_set(&self, name: &[u8]) -> Option<Str> {
        let &(name, members) = NAMED_SETS.iter().find(|known| known.0.as_bytes() == name)?;
        let has_all_properties = self.alphabet.is_unicode() || self.alphabet.is_single_byte();
        Some(match name {
            "word" | "graph" | "print" => text!("[{}]", members),
            _ if has_all_properties => text!("[{}]", members),
            _ => text!("[[:{}:]]", name),
        })
    }

    /// After a backslash: reads an escape that stands for a set, if there is one, and gives it in brackets.
    pub(super) fn set_escape(&mut self) -> Parsed<Option<Str>> {
        let (syntax, letter) = (self.options.syntax, self.peek().unwrap_or(0));
        let name = match letter.to_ascii_lowercase() {
            b'w' if !matches!(syntax, PosixBasic | PosixExtended) => "word",
            b'd' if syntax.is_like_perl() || syntax == Gnu => "digit",
            b's' if syntax.is_like_perl() || syntax == Gnu => "space",
            b'h' if syntax == Ruby => "xdigit",
            b'p' if syntax.is_like_perl() && (self.eat("p{") || self.eat("P{")) => {
                let negated = self.eat("^") != (letter == b'P');
                return self.property().map(|set| Some(complement(set, negated)));
            }
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(self.named_set(name.as_bytes()).map(|set| complement(set, letter.is_ascii_uppercase())))
    }

    fn property(&mut self) -> Parsed<Str> {
        let (name, true) = self.text_until(b'}') else { return Err(UNCLOSED.into()) };
        let key: Str = name.iter().filter(|byte| !b" _-".contains(byte)).map(u8::to_ascii_lowercase).collect();
        let kana =
            |first, last| Some(text!("[{}]", self.range(self.alphabet.code_of(first)?, self.alphabet.code_of(last)?)));
        let set = match key.as_bytes() {
            b"punct" => Some(r"[\pP]".into()),
            key if self.alphabet.is_unicode() => self.named_set(key).or_else(|| unicode_property(key)),
            b"hiragana" => kana(0x3041, 0x3093),
            b"katakana" => kana(0x30a1, 0x30f6),
            key => self.named_set(key),
        };
        set.ok_or_else(|| Str::concat(&[b"invalid character property name {", &name, b"}"]))
    }

    fn range(&self, first: u32, last: u32) -> Str {
        if self.alphabet.is_single_byte() {
            return (first..=last.min(255)).fold(Str::new(), |all, code| text!("{}{}", all, self.literal(code)));
        }
        text!("{}-{}", self.literal(first), self.literal(last))
    }

    /// What follows a `[`.
    pub(super) fn class(&mut self) -> Parsed<Str> {
        let negated = self.eat("^");
        if self.is_at("]") && !self.characters[self.at + 1..].iter().any(|character| character.1 == b']'.into()) {
            return Err("empty char-class".into());
        }
        let start = self.at;
        let mut expression = self.union(start)?;
        while self.eat("&&") {
            expression = text!("{}&{}", expression, self.union(start)?);
        }
        self.at += 1;
        Ok(if negated { text!("!({})", expression) } else { expression })
    }

    fn has_set_operations(&self) -> bool {
        matches!(self.options.syntax, Ruby | Java)
    }

    fn is_at_end_of_union(&self) -> bool {
        self.is_at("]") || self.has_set_operations() && self.is_at("&&")
    }

    /// The items up to a `&&` or the `]`. A `]` at `start` is an ordinary character.
    fn union(&mut self, start: usize) -> Parsed<Str> {
        let (mut characters, mut sets) = (Str::new(), Str::new());
        while !self.is_at_end_of_union() || self.at == start && self.is_at("]") {
            if let Some(set) = self.inner_set()? {
                sets.push_bytes(&text!("+{}", set));
                if !set.starts_with(b"(") && self.attempt(Self::range_hyphen).is_some() {
                    return Err("unmatched range specifier in char-class".into());
                }
                continue;
            }
            let first = self.class_character()?;
            let last = match self.attempt(Self::range_hyphen) {
                Some(()) if self.inner_set()?.is_some() => return Err("char-class value at end of range".into()),
                Some(()) => self.class_character()?,
                None => first,
            };
            if last < first {
                return Err("empty range in char class".into());
            }
            characters.push_bytes(&self.range(first, last));
        }
        Ok(if characters.is_empty() { text!(r"(\P{}{})", "{Any}", sets) } else { text!("([{}]{})", characters, sets) })
    }

    fn range_hyphen(&mut self) -> Option<()> {
        (self.eat("-") && !self.is_at_end_of_union()).then_some(())
    }

    fn has_escapes_in_classes(&self) -> bool {
        self.options.syntax.is_like_perl() || self.options.syntax == Gnu
    }

    fn class_character(&mut self) -> Parsed<u32> {
        if self.has_escapes_in_classes() && self.eat("\\") {
            self.character_escape()
        } else {
            Ok(self.next().ok_or(UNFINISHED)?)
        }
    }

    /// A POSIX class, a nested class or an escape such as `\w`, if one comes next.
    fn inner_set(&mut self) -> Parsed<Option<Str>> {
        if let Some((name, negated)) = self.attempt(Self::posix_name) {
            return Ok(Some(complement(self.named_set(&name).ok_or("invalid POSIX bracket type")?, negated)));
        }
        if self.has_set_operations() && self.eat("[") {
            return self.nested(Self::class).map(|class| Some(text!("({})", class)));
        }
        let start = self.at;
        let set = if self.has_escapes_in_classes() && self.eat("\\") { self.set_escape()? } else { None };
        if set.is_none() {
            self.at = start;
        }
        Ok(set)
    }

    fn posix_name(&mut self) -> Option<(Str, bool)> {
        self.eat("[:").then_some(())?;
        let (negated, mut name) = (self.eat("^"), Str::new());
        while let Some(letter) = self.peek().filter(u8::is_ascii_alphabetic) {
            name.push(letter);
            self.at += 1;
        }
        self.eat(":]").then_some((name, negated))
    }
}

/// The long names of general categories, which PCRE2 does not have, each before its short one.
const CATEGORY_NAMES: &str = "letter l casedletter lc uppercaseletter lu lowercaseletter ll titlecaseletter lt \
    modifierletter lm otherletter lo mark m nonspacingmark mn spacingmark mc enclosingmark me number n decimalnumber nd \
    letternumber nl othernumber no punctuation p connectorpunctuation pc dashpunctuation pd openpunctuation ps \
    closepunctuation pe initialpunctuation pi finalpunctuation pf otherpunctuation po symbol s mathsymbol sm \
    currencysymbol sc modifiersymbol sk othersymbol so separator z spaceseparator zs lineseparator zl \
    paragraphseparator zp other c control cc format cf privateuse co unassigned cn";

/// A script means its own characters, without those that it shares.
fn unicode_property(name: &[u8]) -> Option<Str> {
    let mut words = CATEGORY_NAMES.split(' ').map(str::as_bytes);
    let name =
        std::iter::from_fn(|| words.next().zip(words.next())).find(|pair| pair.0 == name).map_or(name, |pair| pair.1);
    let options = phpc_regex::Options { utf: true, ..Default::default() };
    let spellings = [&b"sc:"[..], b""].map(|kind| Str::concat(&[br"[\p{", kind, name, b"}]"]));
    spellings.into_iter().find(|set| phpc_regex::Regex::new(set, options).is_ok())
}
