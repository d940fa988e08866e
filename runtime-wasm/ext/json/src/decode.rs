//! JSON to values.

use phpc_core::convert::numeric;
use phpc_core::prelude::*;
use phpc_core::value::string::{bytes_equal, hash_bytes};
use phpc_strings::{scan, utf8};

use crate::error::{Error, Failure};
use crate::*;

const REMEMBERED_NAMES: usize = 64;

pub struct Decoder<'a> {
    rest: &'a [u8],
    flags: i64,
    /// False if the text is only to be checked.
    keeps_elements: bool,
    /// Names recur, and one that is found here is not allocated again.
    names: [Option<Str>; REMEMBERED_NAMES],
}

impl<'a> Decoder<'a> {
    pub fn new(json: &'a [u8], flags: i64, keeps_elements: bool) -> Self {
        Self { rest: json, flags, keeps_elements, names: [const { None }; _] }
    }

    pub fn document(&mut self, ctx: &mut Ctx, depth: u32) -> Result<Value, Failure> {
        let value = self.value(ctx, depth)?;
        if self.peek().is_some() { Err(self.unexpected().into()) } else { Ok(value) }
    }

    /// The first byte of the next token.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        if let [..=b' ', ..] = self.rest {
            let is_space = |lanes: scan::Lanes| lanes.is(b' ') | lanes.is_in(b'\t'..=b'\n') | lanes.is(b'\r');
            self.rest = scan::split(self.rest, |lanes| !is_space(lanes)).1;
        }
        self.rest.first().copied()
    }

    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    /// The error for a token out of place. One that is malformed in itself is reported as that.
    #[cold]
    fn unexpected(&mut self) -> Error {
        match self.peek() {
            Some(b'"') => self.string().err().unwrap_or(Error::Syntax),
            Some(..b' ') => Error::ControlCharacter,
            Some(_) if utf8::next_character(self.rest).0.is_none() => Error::Utf8,
            _ => Error::Syntax,
        }
    }

    /// Takes the bracket `wanted`, if that is next.
    #[inline(always)]
    fn closes(&mut self, wanted: u8) -> Result<bool, Error> {
        match self.peek() {
            Some(b']' | b'}') => self.eat(wanted).then_some(true).ok_or(Error::StateMismatch),
            _ => Ok(false),
        }
    }

    /// After an element: whether another follows.
    #[inline(always)]
    fn continues(&mut self, bracket: u8) -> Result<bool, Error> {
        match self.eat(b',') {
            false if !self.closes(bracket)? => Err(self.unexpected()),
            more => Ok(more),
        }
    }

    /// `depth` is how many levels are left, with one for the innermost values.
    #[inline(always)]
    fn value(&mut self, ctx: &mut Ctx, depth: u32) -> Result<Value, Failure> {
        match self.peek() {
            Some(b'"') => Ok(self.string()?.into()),
            Some(b'-' | b'0'..=b'9') => Ok(self.short_number().map_or_else(|| self.number(), Ok)?),
            _ => self.other(ctx, depth),
        }
    }

    #[inline(never)]
    fn other(&mut self, ctx: &mut Ctx, depth: u32) -> Result<Value, Failure> {
        Ok(match self.rest.first().copied() {
            Some(bracket @ (b'[' | b'{')) => {
                let depth = Some(depth - 1).filter(|&left| left > 0).ok_or(Error::Depth)?;
                let _depth = ctx.descend()?;
                self.rest = &self.rest[1..];
                if bracket == b'[' { self.list(ctx, depth)?.into() } else { self.object(ctx, depth)? }
            }
            _ if self.eat_word(b"true") => true.into(),
            _ if self.eat_word(b"false") => false.into(),
            _ if self.eat_word(b"null") => Value::Null,
            _ => return Err(self.unexpected().into()),
        })
    }

    fn eat_word(&mut self, word: &[u8]) -> bool {
        self.rest.strip_prefix(word).map(|rest| self.rest = rest).is_some()
    }

    fn list(&mut self, ctx: &mut Ctx, depth: u32) -> Result<Array, Failure> {
        let mut list = Array::new();
        let mut more = !self.closes(b']')?;
        while more {
            let value = self.value(ctx, depth)?;
            if self.keeps_elements {
                list.push(value);
            }
            more = self.continues(b']')?;
        }
        Ok(list)
    }

    fn object(&mut self, ctx: &mut Ctx, depth: u32) -> Result<Value, Failure> {
        let as_array = self.flags & JSON_OBJECT_AS_ARRAY != 0;
        let mut more = !self.closes(b'}')?;
        let mut members = if more { Array::with_hash_capacity(8) } else { Array::new() };
        let mut object = None;
        while more {
            let name = if self.peek() == Some(b'"') { self.name()? } else { self.unquoted_name()? };
            let value = if self.eat(b':') { self.value(ctx, depth)? } else { return Err(self.unexpected().into()) };
            if !as_array {
                // PHP makes the object after its first value, which shows in the ids.
                object.get_or_insert_with(Object::new_std);
                if name.first() == Some(&0) {
                    return Err(Error::PropertyName.into());
                }
            }
            if self.keeps_elements {
                members.set(&name.into(), value);
            }
            more = self.continues(b'}')?;
        }
        if as_array {
            return Ok(members.into());
        }
        let object = object.unwrap_or_else(Object::new_std);
        object.replace_dynamic(Some(members));
        Ok(object.into())
    }

    /// A number of so few digits that they and their power of ten are exact floats, and so have an exact quotient.
    #[inline(always)]
    fn short_number(&mut self) -> Option<Value> {
        const MOST_DIGITS: usize = 15;
        let text = self.rest;
        let (mut digits, mut at) = (0, 0);
        let mut read = |at: &mut usize| {
            while let Some(digit @ b'0'..=b'9') = text.get(*at).filter(|_| *at < MOST_DIGITS) {
                (digits, *at) = (digits * 10 + i64::from(digit - b'0'), *at + 1);
            }
            digits
        };
        let whole = read(&mut at);
        let value = match text[at..] {
            _ if at == 0 || (at > 1 && text[0] == b'0') => return None,
            [b'.', b'0'..=b'9', ..] => {
                at += 1;
                let (point, digits) = (at, read(&mut at));
                Value::Float(digits as f64 / (point..at).fold(1.0, |unit, _| unit * 10.0))
            }
            _ => Value::Int(whole),
        };
        self.rest = Some(&text[at..]).filter(|rest| !matches!(rest, [b'0'..=b'9' | b'e' | b'E', ..]))?;
        Some(value)
    }

    #[inline(never)]
    fn number(&mut self) -> Result<Value, Error> {
        let text = self.rest;
        let past_digits = |from: usize| from + text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let start = usize::from(text[0] == b'-');
        let integer_end = match text.get(start) {
            Some(b'0') => start + 1,
            Some(b'1'..=b'9') => past_digits(start),
            _ => return Err(Error::Syntax),
        };
        let mut end = integer_end;
        if let [b'.', b'0'..=b'9', ..] = text[end..] {
            end = past_digits(end + 1);
        }
        if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] = text[end..] {
            end = past_digits(end + 2);
        }
        let text = &text[..end];
        self.rest = &self.rest[end..];
        if end == integer_end {
            let sign = if start == 1 { -1 } else { 1 };
            let add = |number: i64, digit: &u8| number.checked_mul(10)?.checked_add(sign * i64::from(digit - b'0'));
            match text[start..].iter().try_fold(0, add) {
                Some(number) => return Ok(number.into()),
                None if self.flags & JSON_BIGINT_AS_STRING != 0 => return Ok(text.into()),
                None => {}
            }
        }
        Ok(numeric::to_float(text).into())
    }

    fn name(&mut self) -> Result<Str, Error> {
        let (name, [b'"', rest @ ..]) = split_plain(&self.rest[1..]) else { return self.string() };
        self.rest = rest;
        Ok(match &mut self.names[hash_bytes(name) as usize % REMEMBERED_NAMES] {
            Some(known) if bytes_equal(known, name) => known.clone(),
            entry => entry.insert(name.into()).clone(),
        })
    }

    /// PHP takes a big integer that it has read as a string for a name too.
    #[cold]
    fn unquoted_name(&mut self) -> Result<Str, Error> {
        let Some(b'-' | b'0'..=b'9') = self.peek() else { return Err(self.unexpected()) };
        self.number()?.as_str().cloned().ok_or(Error::Syntax)
    }

    fn string(&mut self) -> Result<Str, Error> {
        let (plain, mut rest) = split_plain(&self.rest[1..]);
        if let [b'"', rest @ ..] = rest {
            self.rest = rest;
            return Ok(plain.into());
        }
        // Up to the next quote is the whole string, unless that quote is escaped.
        let mut string = Str::with_capacity(plain.len() + scan::until(rest, |lanes| lanes.is(b'"')));
        string.push_bytes(plain);
        loop {
            rest = match rest {
                [b'"', rest @ ..] => {
                    self.rest = rest;
                    return Ok(string);
                }
                [] | [..b' ', ..] => return Err(Error::ControlCharacter),
                [b'\\', escape @ ..] => unescape(&mut string, escape)?,
                [_, rest @ ..] => self.bad_byte(&mut string).map(|()| rest)?,
            };
            let plain;
            (plain, rest) = split_plain(rest);
            string.push_bytes(plain);
        }
    }

    fn bad_byte(&self, string: &mut Str) -> Result<(), Error> {
        if self.flags & JSON_INVALID_UTF8_SUBSTITUTE != 0 {
            string.append(char::REPLACEMENT_CHARACTER);
        } else if self.flags & JSON_INVALID_UTF8_IGNORE == 0 {
            return Err(Error::Utf8);
        }
        Ok(())
    }
}

/// The valid UTF-8 without quotes, escapes and control characters that `bytes` starts with, and what follows it.
#[inline(always)]
fn split_plain(bytes: &[u8]) -> (&[u8], &[u8]) {
    let mut at = 0;
    loop {
        at += scan::until(&bytes[at..], |lanes| lanes.is_unprintable() | lanes.is(b'"') | lanes.is(b'\\'));
        let ascii_end = at;
        while let rest @ [0x80..=0xff, ..] = &bytes[at..]
            && let (Some(_), length) = utf8::next_character(rest)
        {
            at += length;
        }
        if at == ascii_end {
            return bytes.split_at(at);
        }
    }
}

/// Appends what the escape at the start of `escape` stands for, and gives what follows it.
fn unescape<'a>(string: &mut Str, escape: &'a [u8]) -> Result<&'a [u8], Error> {
    if let Some(index) = b"\"\\/bfnrt".iter().position(|letter| Some(letter) == escape.first()) {
        string.push(b"\"\\/\x08\x0c\n\r\t"[index]);
        return Ok(&escape[1..]);
    }
    let (code, rest) = match code_unit(escape).ok_or(Error::Syntax)? {
        (high @ 0xd800..0xdc00, [b'\\', next @ ..]) => match code_unit(next) {
            Some((low @ 0xdc00..0xe000, rest)) => (0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff), rest),
            _ => return Err(Error::Utf16),
        },
        single => single,
    };
    string.append(char::from_u32(code).ok_or(Error::Utf16)?);
    Ok(rest)
}

/// Reads `uXXXX`.
fn code_unit(escape: &[u8]) -> Option<(u32, &[u8])> {
    let (digits, rest) = escape.strip_prefix(b"u")?.split_at_checked(4)?;
    Some((digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)?))?, rest))
}
