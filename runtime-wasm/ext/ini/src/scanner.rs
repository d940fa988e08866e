//! The place in the text, and the parts of a statement that come before its value.

use phpc_core::prelude::*;

use crate::INI_SCANNER_RAW;
use crate::values::{Place, keyword};

pub enum Fault {
    /// What was not expected, in the words of PHP's parser.
    Syntax(Str),
    Thrown,
}

impl From<Thrown> for Fault {
    fn from(Thrown: Thrown) -> Self {
        Self::Thrown
    }
}

pub type Parsed<T> = Result<T, Fault>;

pub struct Parser<'a> {
    pub ctx: &'a mut Ctx,
    text: &'a [u8],
    pub rest: &'a [u8],
    pub mode: i64,
    /// PHP counts a line for each section, even one that does not end its line.
    unended_sections: usize,
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub fn trim_blanks(text: &[u8]) -> &[u8] {
    let text = &text[text.iter().take_while(|&&byte| is_blank(byte)).count()..];
    &text[..text.len() - text.iter().rev().take_while(|&&byte| is_blank(byte)).count()]
}

pub fn is_in_label(byte: u8) -> bool {
    !b"=\n\r\t;&|^$~(){}!\"[]".contains(&byte)
}

impl<'a> Parser<'a> {
    pub fn new(ctx: &'a mut Ctx, text: &'a [u8], mode: i64) -> Self {
        Self { ctx, text, rest: text, mode, unended_sections: 0 }
    }

    pub fn line(&self) -> usize {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let ends_line = |at: &usize| read[*at] == b'\n' || read[*at] == b'\r' && self.text.get(at + 1) != Some(&b'\n');
        1 + self.unended_sections + (0..read.len()).filter(ends_line).count()
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest.first().copied()
    }

    pub fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub fn take_while(&mut self, keeps: impl Fn(u8) -> bool) -> &'a [u8] {
        self.take(self.rest.iter().take_while(|&&byte| keeps(byte)).count())
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        !self.take(usize::from(self.peek() == Some(byte))).is_empty()
    }

    pub fn skip_blanks(&mut self) {
        self.take_while(is_blank);
    }

    pub fn rest_of_line(&mut self) -> &'a [u8] {
        self.take_while(|byte| !matches!(byte, b'\r' | b'\n'))
    }

    pub fn skip_line(&mut self) {
        self.rest_of_line();
        self.eat(b'\r');
        self.eat(b'\n');
    }

    pub fn fault(&self, found: impl AsRef<[u8]>, expectation: &str) -> Fault {
        Fault::Syntax(text!("{}{}", found.as_ref(), expectation))
    }

    /// For what is next, where a statement could start.
    pub fn unexpected_statement(&mut self, expectation: &str) -> Fault {
        match self.peek() {
            None => self.fault("end of file", expectation),
            Some(b'\r' | b'\n' | b';') => {
                self.skip_line();
                self.fault("END_OF_LINE", expectation)
            }
            Some(b'[') => self.fault("TC_SECTION", expectation),
            Some(byte) if is_in_label(byte) => self.fault("TC_LABEL", expectation),
            Some(byte) => self.fault([b'\'', byte, b'\''], expectation),
        }
    }

    pub fn label(&mut self) -> Parsed<Str> {
        let label = trim_blanks(self.take_while(is_in_label));
        match keyword(label) {
            Some((_, token)) if self.peek() != Some(b'[') => Err(self.fault(token, "")),
            _ if label.is_empty() && self.peek() != Some(b'[') => Err(self.unexpected_statement("")),
            _ => Ok(label.into()),
        }
    }

    fn close_bracket(&mut self) -> Parsed<()> {
        if self.eat(b']') { Ok(()) } else { Err(self.fault("end of file", ", expecting ']'")) }
    }

    pub fn section_name(&mut self) -> Parsed<Str> {
        self.eat(b'[');
        let name = match self.mode {
            INI_SCANNER_RAW => match self.take_while(|byte| !b"]\r\n".contains(&byte)) {
                [b'"', name @ .., b'"'] | name => name.into(),
            },
            _ => self.text(Place::Section)?.unwrap_or_default(),
        };
        self.close_bracket()?;
        self.skip_blanks();
        self.unended_sections += usize::from(!matches!(self.peek(), Some(b'\r' | b'\n')));
        Ok(name)
    }

    /// Reads on from a `[`.
    pub fn offset(&mut self) -> Parsed<Str> {
        self.skip_blanks();
        let offset = self.text(Place::Offset)?.unwrap_or_default();
        self.skip_blanks();
        self.close_bracket().map(|()| offset)
    }
}
