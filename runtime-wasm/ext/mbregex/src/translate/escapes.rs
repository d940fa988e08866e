//! What follows a backslash.

use phpc_core::prelude::*;

use super::{Item, Parsed, Translator, atom};
use crate::options::Syntax::*;

impl Translator<'_> {
    /// An escape outside a class.
    pub(super) fn escape(&mut self) -> Parsed<Item> {
        if let Some(set) = self.set_escape()? {
            return Ok(atom(set));
        }
        if let Some(number) = self.attempt(Self::group_number) {
            return self.backreference(&text!("{}", number));
        }
        let (syntax, start) = (self.options.syntax, self.at);
        let is_posix = matches!(syntax, PosixBasic | PosixExtended);
        let word = self.named_set(b"word").unwrap_or_default();
        let word_edge = |before: &str, after: &str| text!("(?<{}{})(?{}{})", before, word, after, word);
        let letter = self.peek();
        self.at += 1;
        Ok(match letter {
            Some(b'A' | b'Z' | b'z' | b'G') if syntax.is_like_perl() || syntax == Gnu => {
                Item::Anchor(text!("\\{}", [letter.unwrap_or_default()]))
            }
            Some(b'b') if !is_posix => Item::Anchor(text!("(?:{}|{})", word_edge("=", "!"), word_edge("!", "="))),
            Some(b'B') if !is_posix => Item::Anchor(text!("(?:{}|{})", word_edge("=", "="), word_edge("!", "!"))),
            Some(b'<') if matches!(syntax, Gnu | Grep | Emacs) => Item::Anchor(word_edge("!", "=")),
            Some(b'>') if matches!(syntax, Gnu | Grep | Emacs) => Item::Anchor(word_edge("=", "!")),
            Some(b'`') if syntax == Emacs => Item::Anchor("\\A".into()),
            Some(b'\'') if syntax == Emacs => Item::Anchor("\\z".into()),
            Some(b'Q') if matches!(syntax, Java | Perl) => self.quoted(),
            Some(letter) if matches!(syntax, Ruby | Perl) && b"KRXNOyY".contains(&letter) => match letter {
                b'K' => atom("(?:\\K)"),
                b'O' => atom("(?s:.)"),
                b'y' | b'Y' => return Err("text segment boundaries are not supported".into()),
                _ => atom(text!("\\{}", [letter])),
            },
            Some(b'k' | b'g') if matches!(syntax, Ruby | Perl) && matches!(self.peek(), Some(b'<' | b'\'')) => {
                if letter == Some(b'k') { self.named_backreference()? } else { self.call()? }
            }
            _ => {
                self.at = start;
                let code = self.character_escape()?;
                atom(self.literal(code))
            }
        })
    }

    /// `\1` to `\9` are back-references. A higher number is one if that many groups precede it.
    fn group_number(&mut self) -> Option<u32> {
        self.peek().filter(|digit| (b'1'..=b'9').contains(digit))?;
        self.digits(10, usize::MAX).filter(|&number| number < 10 || number as usize <= self.groups)
    }

    fn quoted(&mut self) -> Item {
        let mut text = Str::new();
        while !self.eat("\\E")
            && let Some(code) = self.next()
        {
            text.push_bytes(&self.literal(code));
        }
        atom(text)
    }

    /// The code of an escape that stands for one character, inside a class or outside.
    pub(super) fn character_escape(&mut self) -> Parsed<u32> {
        let syntax = self.options.syntax;
        if let Some(byte) = self.attempt(Self::byte_escape) {
            return self.character_from_bytes(byte);
        }
        let code = self.next().ok_or("end pattern at escape")?;
        Ok(match u8::try_from(code) {
            _ if matches!(syntax, Grep | Gnu) => code,
            Ok(b'n') => 0x0a,
            Ok(b't') => 0x09,
            Ok(b'r') => 0x0d,
            Ok(b'f') => 0x0c,
            Ok(b'a') => 0x07,
            Ok(b'b') => 0x08,
            Ok(b'e') => 0x1b,
            _ if !syntax.is_like_perl() => code,
            Ok(b'v') if syntax != Perl => 0x0b,
            Ok(b'x') if self.eat("{") => self.braced_code(16)?,
            Ok(b'o') if self.eat("{") => self.braced_code(8)?,
            Ok(b'u') if syntax != Perl => {
                let start = self.at;
                self.digits(16, 4).filter(|_| self.at == start + 4).ok_or("invalid code point value")?
            }
            Ok(b'c') => self.control()?,
            Ok(b'C') if syntax == Ruby && self.eat("-") => self.control()?,
            Ok(b'M') if syntax == Ruby && self.eat("-") => self.next().ok_or("end pattern at meta")? & 0xff | 0x80,
            _ => code,
        })
    }

    fn control(&mut self) -> Parsed<u32> {
        let code = self.next().ok_or("end pattern at control")?;
        Ok(if code == b'?'.into() { 0x7f } else { code & 0x9f })
    }

    fn braced_code(&mut self, radix: u32) -> Parsed<u32> {
        Ok(self.digits(radix, 11).filter(|_| self.eat("}")).ok_or("invalid code point value")?)
    }

    /// `\xHH` or an octal escape.
    fn byte_escape(&mut self) -> Option<u8> {
        match self.peek().filter(|_| self.options.syntax.is_like_perl())? {
            b'0'..=b'7' => self.digits(8, 3).map(|code| code as u8),
            _ => (self.eat("x") && !self.is_at("{")).then(|| self.digits(16, 2).unwrap_or(0) as u8),
        }
    }

    /// A character of several bytes takes an escape for each.
    fn character_from_bytes(&mut self, first: u8) -> Parsed<u32> {
        let mut bytes = vec![first];
        while bytes.len() < self.alphabet.length(&bytes) {
            bytes.push(self.eat("\\").then(|| self.byte_escape()).flatten().ok_or("too short multibyte code string")?);
        }
        Ok(self.alphabet.code(&bytes))
    }
}
