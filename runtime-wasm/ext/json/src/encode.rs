//! Values to JSON.

use phpc_core::convert::float;
use phpc_core::convert::numeric::{self, Number};
use phpc_core::object::{Purpose, Walk};
use phpc_core::prelude::*;
use phpc_core::value::text::Digits;
use phpc_strings::scan::{self, Lanes};
use phpc_strings::utf8;

use crate::error::{Error, Failure};
use crate::*;

type Outcome = Result<(), Failure>;

/// Whether some flag escapes the byte.
#[inline(always)]
fn is_notable(lanes: Lanes) -> Lanes {
    let is_markup = lanes.is_in(b'&'..=b'\'') | lanes.is(b'<') | lanes.is(b'>');
    lanes.is_unprintable() | lanes.is(b'"') | lanes.is(b'\\') | lanes.is(b'/') | is_markup
}

pub struct Encoder {
    out: Str,
    flags: i64,
    depth: i32,
    max_depth: i32,
    error: Error,
}

impl Encoder {
    pub fn new(flags: i64, max_depth: i32) -> Self {
        Self { out: Str::with_capacity(112), flags, depth: 0, max_depth, error: Error::None }
    }

    pub fn finish(mut self) -> (Str, Error) {
        self.out.shrink_to_fit();
        (self.out, self.error)
    }

    fn has(&self, flag: i64) -> bool {
        self.flags & flag != 0
    }

    /// Stops, unless partial output is wanted: then `stand_in` takes the value's place.
    #[cold]
    fn fail(&mut self, error: Error, stand_in: &str) -> Outcome {
        self.error = error;
        self.out.append(stand_in);
        if self.has(JSON_PARTIAL_OUTPUT_ON_ERROR) { Ok(()) } else { Err(error.into()) }
    }

    #[inline(always)]
    pub fn value(&mut self, ctx: &mut Ctx, value: &Value) -> Outcome {
        match value {
            Value::Int(number) => self.out.push_parts([Digits::new(*number).as_bytes()]),
            Value::Str(string) if !self.has(JSON_NUMERIC_CHECK) => self.string(string, "null")?,
            _ => self.other(ctx, value)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn other(&mut self, ctx: &mut Ctx, value: &Value) -> Outcome {
        match value {
            Value::Undef | Value::Null => self.out.push_bytes(b"null"),
            Value::Bool(flag) => self.out.push_bytes(if *flag { b"true" } else { b"false" }),
            Value::Int(number) => self.out.append(number),
            Value::Float(number) if number.is_finite() => self.float(*number),
            Value::Float(_) => {
                self.error = Error::NotFinite;
                self.out.push(b'0');
            }
            Value::Str(string) => match numeric::parse(string) {
                Some(Number::Int(number)) => self.out.append(number),
                Some(Number::Float(number)) if number.is_finite() => self.float(number),
                _ => self.string(string, "null")?,
            },
            Value::Array(array) => match array.guard_recursion() {
                Some(_visiting) => self.elements(ctx, array, !self.has(JSON_FORCE_OBJECT) && array.is_list(), false)?,
                None => self.fail(Error::Recursion, "null")?,
            },
            Value::Object(object) => self.object(ctx, object)?,
            Value::Resource(_) => self.fail(Error::UnsupportedType, "null")?,
            Value::Ref(reference) => self.indirect(ctx, &reference.get())?,
        }
        Ok(())
    }

    /// [`Self::value`], where it is not worth its size.
    #[inline(never)]
    fn indirect(&mut self, ctx: &mut Ctx, value: &Value) -> Outcome {
        self.value(ctx, value)
    }

    fn float(&mut self, number: f64) {
        let start = self.out.len();
        float::append(&mut self.out, number, float::SERIALIZE_PRECISION.int());
        if let Some(at) = self.out[start..].iter().position(|&byte| byte == b'E') {
            self.out.make_mut()[start + at] = b'e';
        }
        if self.has(JSON_PRESERVE_ZERO_FRACTION) && !self.out[start..].contains(&b'.') {
            self.out.push_bytes(b".0");
        }
    }

    fn object(&mut self, ctx: &mut Ctx, object: &Object) -> Outcome {
        let Some(_visiting) = object.enter(Walk::Json) else { return self.fail(Error::Recursion, "null") };
        if object.is_a(&JSON_SERIALIZABLE) {
            let _depth = ctx.descend()?;
            let stand_in = ctx.call_method(object, "jsonSerialize", &[])?;
            if !stand_in.as_object().is_some_and(|returned| returned.is(object)) {
                return self.indirect(ctx, &stand_in);
            }
        } else if object.is_enum() {
            return match object.case_value() {
                Some(value) => self.indirect(ctx, &value),
                None => self.fail(Error::NonBackedEnum, "0"),
            };
        }
        let properties = ctx.properties(object, Purpose::Json)?;
        self.elements(ctx, &properties, false, true)
    }

    #[inline]
    fn new_line(&mut self) {
        if self.has(JSON_PRETTY_PRINT) {
            let indent = 4 * self.depth as usize;
            match b"\n                            ".get(..=indent) {
                Some(line) => self.out.push_bytes(line),
                None => self.out.extend([b'\n'].into_iter().chain(std::iter::repeat_n(b' ', indent))),
            }
        }
    }

    fn elements(&mut self, ctx: &mut Ctx, elements: &Array, is_list: bool, are_properties: bool) -> Outcome {
        let _depth = ctx.descend()?;
        self.out.push(if is_list { b'[' } else { b'{' });
        self.depth += 1;
        let mut is_empty = true;
        for (key, value) in elements {
            if are_properties && matches!(&key, Key::Str(name) if name.first() == Some(&0)) {
                continue;
            }
            if !std::mem::take(&mut is_empty) {
                self.out.push(b',');
            }
            self.new_line();
            if !is_list {
                match key {
                    Key::Str(name) => self.string(&name, "\"\"")?,
                    Key::Int(index) => self.out.push_parts([b"\"", Digits::new(index).as_bytes(), b"\""]),
                }
                match self.has(JSON_PRETTY_PRINT) {
                    true => self.out.push_parts([b": "]),
                    false => self.out.push(b':'),
                }
            }
            self.value(ctx, value)?;
        }
        if self.depth > self.max_depth {
            self.fail(Error::Depth, "")?;
        }
        self.depth -= 1;
        if !is_empty {
            self.new_line();
        }
        self.out.push(if is_list { b']' } else { b'}' });
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self, text: &[u8], stand_in: &str) -> Outcome {
        if scan::until(text, is_notable) < text.len() {
            return self.escaped_string(text, stand_in);
        }
        self.out.push_parts([b"\"", text, b"\""]);
        Ok(())
    }

    #[inline(never)]
    fn escaped_string(&mut self, mut rest: &[u8], stand_in: &str) -> Outcome {
        let start = self.out.len();
        self.out.push(b'"');
        while let (plain, notable @ [_, ..]) = scan::split(rest, is_notable) {
            self.out.push_bytes(plain);
            let (character, length) = utf8::next_character(notable);
            rest = &notable[length..];
            match character {
                Some(character) => self.character(character),
                None if self.has(JSON_INVALID_UTF8_IGNORE) => {}
                None if self.has(JSON_INVALID_UTF8_SUBSTITUTE) => self.character(char::REPLACEMENT_CHARACTER),
                None => {
                    self.out.resize(start, 0);
                    return self.fail(Error::Utf8, stand_in);
                }
            }
        }
        self.out.push_bytes(rest);
        self.out.push(b'"');
        Ok(())
    }

    fn character(&mut self, character: char) {
        let escape = match character {
            '"' if self.has(JSON_HEX_QUOT) => "\\u0022",
            '<' if self.has(JSON_HEX_TAG) => "\\u003C",
            '>' if self.has(JSON_HEX_TAG) => "\\u003E",
            '&' if self.has(JSON_HEX_AMP) => "\\u0026",
            '\'' if self.has(JSON_HEX_APOS) => "\\u0027",
            '/' if !self.has(JSON_UNESCAPED_SLASHES) => "\\/",
            '"' => "\\\"",
            '\\' => "\\\\",
            '\x08' => "\\b",
            '\x0c' => "\\f",
            '\n' => "\\n",
            '\r' => "\\r",
            '\t' => "\\t",
            ' '..='\x7f' => return self.out.push(character as u8),
            '\u{2028}' | '\u{2029}' if !self.has(JSON_UNESCAPED_LINE_TERMINATORS) => return self.escape(character),
            '\u{80}'.. if self.has(JSON_UNESCAPED_UNICODE) => return self.out.append(character),
            _ => return self.escape(character),
        };
        self.out.push_bytes(escape.as_bytes());
    }

    fn escape(&mut self, character: char) {
        for unit in character.encode_utf16(&mut [0; 2]) {
            let [a, b, c, d] = [12, 8, 4, 0].map(|shift| b"0123456789abcdef"[usize::from(*unit >> shift & 15)]);
            self.out.push_bytes(&[b'\\', b'u', a, b, c, d]);
        }
    }
}
