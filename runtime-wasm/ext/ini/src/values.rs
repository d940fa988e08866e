//! Values: words, quoted text, constants and `${variables}` side by side, and bitwise operators between them.

use phpc_core::prelude::*;
use phpc_core::{constant, ini};

use crate::scanner::{Fault, Parsed, Parser, is_blank, is_in_label, trim_blanks};
use crate::{INI_SCANNER_RAW, INI_SCANNER_TYPED};

/// Where text stands decides what ends it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Value,
    Section,
    Offset,
    /// After the `:-` of a variable.
    Fallback,
}

impl Place {
    fn ends_word(self, byte: u8) -> bool {
        match self {
            Self::Value => b"= \t\n\r;&|^~()!\"'\0".contains(&byte),
            Self::Section | Self::Offset => b"\n\r;\"']".contains(&byte),
            Self::Fallback => b"\n\r;\"'}".contains(&byte),
        }
    }
}

/// What the word means, and what PHP's parser calls it.
pub fn keyword(word: &[u8]) -> Option<(Value, &'static str)> {
    match &word.get(..word.len().min(6))?.to_ascii_lowercase()[..] {
        b"true" | b"on" | b"yes" => Some((true.into(), "BOOL_TRUE")),
        b"false" | b"off" | b"no" | b"none" => Some((false.into(), "BOOL_FALSE")),
        b"null" => Some((Value::Null, "NULL_NULL")),
        _ => None,
    }
}

fn is_name(word: &[u8]) -> bool {
    word.first().is_some_and(|first| !first.is_ascii_digit())
        && word.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// An integer that is too large stays text, as does a negative fraction.
fn number_in(word: &[u8]) -> Option<Value> {
    let text = str::from_utf8(word).ok()?;
    let digits = text.strip_prefix('-').map_or_else(|| text.replacen('.', "", 1), String::from);
    match digits.bytes().all(|byte| byte.is_ascii_digit()) {
        true if text.contains('.') => text.parse().ok().map(Value::Float),
        true => text.parse().ok().map(Value::Int),
        false => None,
    }
}

fn bits_of(operand: &Value) -> i32 {
    (match operand {
        Value::Str(text) => ini::leading_int(text),
        Value::Float(number) => *number as i64,
        other => other.as_int().unwrap_or(0),
    }) as i32
}

impl<'a> Parser<'a> {
    fn word_ahead(&self, place: Place) -> &'a [u8] {
        let mut length = 0;
        loop {
            length += match self.rest[length..] {
                [] | [b'$'] | [b'$', b'{' | 0, ..] => return &self.rest[..length],
                [b'$', b'\\', _, ..] => 3,
                [b'$', ..] => 2,
                [b'\\', _, ..] if place != Place::Value => 2,
                [byte, ..] if place.ends_word(byte) => return &self.rest[..length],
                _ => 1,
            };
        }
    }

    /// For what is next within a value.
    fn unexpected(&mut self, expectation: &str) -> Fault {
        match (self.peek(), keyword(self.word_ahead(Place::Value))) {
            (_, Some((_, token))) => self.fault(token, expectation),
            (None | Some(b'=' | b'\'' | 0), _) => self.fault("END_OF_LINE", expectation),
            (Some(b'\r' | b'\n' | b';' | b'&' | b'|' | b'^' | b'~' | b'(' | b')' | b'!' | b'"'), _) => {
                self.unexpected_statement(expectation)
            }
            _ => self
                .fault(if is_name(self.word_ahead(Place::Value)) { "TC_CONSTANT" } else { "TC_STRING" }, expectation),
        }
    }

    pub fn value(&mut self) -> Parsed<Value> {
        self.skip_blanks();
        if self.mode == INI_SCANNER_RAW {
            if self.peek() == Some(b';') && self.is_cut_off() {
                return Err(self.fault("end of file", ""));
            }
            return Ok(self.raw_value().into());
        }
        let word = self.word_ahead(Place::Value);
        let value = match keyword(word) {
            Some((value, _)) => {
                self.take(word.len());
                self.skip_blanks();
                value
            }
            None if self.is_cut_off() => return Err(self.fault("end of file", "")),
            None if self.is_at_end_of_value() => Str::new().into(),
            None => self.expression()?,
        };
        if !self.is_at_end_of_value() {
            return Err(self.unexpected(""));
        }
        if self.is_cut_off() {
            self.rest = &[];
        }
        Ok(if self.mode == INI_SCANNER_TYPED { value } else { value.to_str(self.ctx)?.into() })
    }

    /// PHP's scanner takes a comment or a literal that the text ends within for the end of the text.
    fn is_cut_off(&self) -> bool {
        match self.peek() {
            Some(b';') => !self.rest.iter().any(|byte| b"\r\n".contains(byte)),
            next => next == Some(b'\'') && self.literal_length().is_none(),
        }
    }

    fn is_at_end_of_value(&self) -> bool {
        matches!(self.peek(), None | Some(b'\r' | b'\n' | b';' | b'=' | 0)) || self.is_cut_off()
    }

    fn raw_value(&mut self) -> &'a [u8] {
        let line = self.rest_of_line();
        let last_quote = line.iter().rposition(|&byte| byte == b'"').filter(|_| line.starts_with(b"\"")).unwrap_or(0);
        let comment = line[last_quote..].iter().position(|&byte| byte == b';').map_or(line.len(), |at| last_quote + at);
        match trim_blanks(&line[..comment]) {
            [b'"', value @ .., b'"'] | value => value,
        }
    }

    fn operator(&mut self, choices: &[u8]) -> Option<u8> {
        let operator = self.peek().filter(|byte| choices.contains(byte))?;
        self.take(1);
        self.skip_blanks();
        Some(operator)
    }

    /// The binary operators have the same precedence, and all work on 32 bits.
    fn expression(&mut self) -> Parsed<Value> {
        let mut result = self.operand()?;
        while let Some(operator) = self.operator(b"|&^") {
            let (left, right) = (bits_of(&result), bits_of(&self.operand()?));
            result = Value::Int(i64::from(match operator {
                b'|' => left | right,
                b'&' => left & right,
                _ => left ^ right,
            }));
        }
        Ok(result)
    }

    fn operand(&mut self) -> Parsed<Value> {
        let _depth = self.ctx.descend()?;
        match self.operator(b"~!(") {
            Some(b'(') => {
                let inner = self.expression()?;
                self.operator(b")")
                    .map(|_| inner)
                    .ok_or_else(|| self.unexpected(", expecting '^' or '|' or '&' or ')'"))
            }
            Some(operator) => {
                let number = bits_of(&self.operand()?);
                Ok(Value::Int(if operator == b'~' { (!number).into() } else { (number == 0).into() }))
            }
            None => self.text_or_number(),
        }
    }

    /// In the typed mode, a number that stands alone is not text.
    fn text_or_number(&mut self) -> Parsed<Value> {
        let start = self.rest;
        let text = self.text(Place::Value)?.ok_or_else(|| self.unexpected(""))?;
        let source = trim_blanks(&start[..start.len() - self.rest.len()]);
        Ok((self.mode == INI_SCANNER_TYPED).then(|| number_in(source)).flatten().unwrap_or(text.into()))
    }

    /// Of the text in single quotes that comes next, without them.
    fn literal_length(&self) -> Option<usize> {
        self.rest.strip_prefix(b"'")?.iter().position(|&byte| byte == b'\'')
    }

    /// Pieces side by side. `None` if there is not one.
    pub fn text(&mut self, place: Place) -> Parsed<Option<Str>> {
        let mut text: Option<Str> = None;
        loop {
            let blanks = self.rest.iter().take_while(|&&byte| is_blank(byte)).count();
            let word = self.word_ahead(place);
            let piece = match (self.rest.get(blanks), self.literal_length()) {
                (Some(b'"'), _) => {
                    self.take(blanks + 1);
                    self.quoted()?
                }
                (Some(b'\r' | b'\n' | b';'), _) if place == Place::Value => {
                    self.take(blanks);
                    return Ok(text);
                }
                (Some(b']'), _) if place == Place::Offset => return Ok(text),
                (_, Some(length)) => self.take(length + 2)[1..=length].into(),
                _ if self.rest.starts_with(b"${") => self.variable()?,
                _ if blanks > 0 && place == Place::Value => self.take(blanks).into(),
                _ if word.is_empty() || place == Place::Value && keyword(word).is_some() => return Ok(text),
                _ => {
                    let word = Str::from(self.take(word.len()));
                    let is_expanded = place != Place::Section && is_name(&word);
                    let value = is_expanded.then(|| constant::lookup(self.ctx, &word)).transpose()?.flatten();
                    value.map_or(Ok(word), |value| value.to_str(self.ctx))?
                }
            };
            text.get_or_insert_default().push_bytes(&piece);
        }
    }

    /// Reads on from a `"`.
    fn quoted(&mut self) -> Parsed<Str> {
        let mut text = Str::new();
        loop {
            match *self.rest {
                [] => return Err(self.fault("end of file", ", expecting TC_DOLLAR_CURLY or TC_QUOTED_STRING or '\"'")),
                [b'"', ..] => {
                    self.operator(b"\"");
                    return Ok(text);
                }
                [b'$', b'{', ..] => text.push_bytes(&self.variable()?),
                // A Windows path that ends the line.
                [b'\\', b'"'] | [b'\\', b'"', b'\r' | b'\n', ..] => text.push_bytes(self.take(1)),
                [b'\\', b'"' | b'\\' | b'$', ..] => text.push_bytes(&self.take(2)[1..]),
                _ => text.push_bytes(self.take(1)),
            }
        }
    }

    /// A setting that the program started with, or else a variable of the environment.
    fn variable(&mut self) -> Parsed<Str> {
        let _depth = self.ctx.descend()?;
        self.take(2);
        let ends_name = |at: &usize| !is_in_label(self.rest[*at]) || self.rest[*at..].starts_with(b":-");
        let name = trim_blanks(self.take((0..self.rest.len()).find(ends_name).unwrap_or(usize::MAX)));
        if name.is_empty() {
            return Err(
                self.fault(if self.peek() == Some(b'}') { "'}'" } else { "end of file" }, ", expecting TC_VARNAME")
            );
        }
        let fallback = if self.eat(b':') && self.eat(b'-') { self.text(Place::Fallback)? } else { None };
        if fallback.is_some() && self.rest.is_empty() {
            return Err(self.fault("TC_FALLBACK", ", expecting TC_VARNAME"));
        }
        if !self.eat(b'}') {
            return Err(self.fault("end of file", ", expecting TC_FALLBACK or '}'"));
        }
        let setting =
            phpc_core::os::settings().into_iter().rfind(|(key, _)| key == name).map(|(_, value)| value.into());
        let variable = || phpc_functions::environment().get_symbol(&name.into())?.as_str().cloned();
        Ok(setting.or_else(variable).or(fallback).unwrap_or_default())
    }
}
