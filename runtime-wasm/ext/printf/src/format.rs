//! `printf` and its kin.

use phpc_core::convert::float;
use phpc_core::prelude::*;
use phpc_core::value::text::Digits;
use phpc_strings::scan;

use crate::decimal;

const MAX_FLOAT_PRECISION: i64 = 53;
const LIMIT: i64 = i32::MAX as i64;

#[php_function("sprintf(string $format, mixed ...$values): string")]
fn sprintf(ctx: &mut Ctx, template: &[u8], values: &[Value]) -> Result<Str> {
    format(ctx, template, values, Some(2))
}

#[php_function("vsprintf(string $format, array $values): string")]
fn vsprintf(ctx: &mut Ctx, template: &[u8], values: &Array) -> Result<Str> {
    format(ctx, template, &values.values().map(Value::to_plain).collect::<Vec<_>>(), None)
}

fn print(ctx: &mut Ctx, text: &[u8]) -> Result<usize> {
    ctx.echo(text).map(|()| text.len())
}

#[php_function("printf(string $format, mixed ...$values): int")]
fn printf(ctx: &mut Ctx, template: &[u8], values: &[Value]) -> Result<usize> {
    sprintf(ctx, template, values).and_then(|text| print(ctx, &text))
}

#[php_function("vprintf(string $format, array $values): int")]
fn vprintf(ctx: &mut Ctx, template: &[u8], values: &Array) -> Result<usize> {
    vsprintf(ctx, template, values).and_then(|text| print(ctx, &text))
}

/// Formats `values`, which are the builtin's arguments from number `first_argument` on, or else came in an array.
pub fn format(ctx: &mut Ctx, template: &[u8], values: &[Value], first_argument: Option<usize>) -> Result<Str> {
    let mut reader = Reader { rest: template, values, next_value: 0, needed: 0 };
    let mut out = Str::with_capacity(template.len() + 16 * values.len());
    while let (text, [_, rest @ ..]) = scan::split(reader.rest, |lanes| lanes.is(b'%')) {
        out.push_parts([text]);
        reader.rest = rest;
        if reader.eat(b'%') {
            out.push(b'%');
        } else if let Some((spec, value)) = reader.specification(ctx)? {
            let Some((&conversion, rest)) = reader.rest.split_first() else {
                return Err(ctx.value_error("Missing format specifier at end of string"));
            };
            reader.rest = rest;
            spec.convert(ctx, &mut out, conversion, value)?;
        }
    }
    out.push_bytes(reader.rest);
    match first_argument {
        _ if reader.needed == 0 => Ok(out),
        Some(first) => {
            let message =
                text!("{} arguments are required, {} given", reader.needed + first - 1, values.len() + first - 1);
            Err(ctx.throw(&ARGUMENT_COUNT_ERROR, message))
        }
        None => Err(ctx.value_error(text!(
            "The arguments array must contain {} items, {} given",
            reader.needed,
            values.len()
        ))),
    }
}

struct Reader<'a> {
    rest: &'a [u8],
    values: &'a [Value],
    next_value: usize,
    /// How many values the format needs, if that is more than there are.
    needed: usize,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    /// The digits that come next, as a number that stops growing at [`LIMIT`].
    fn number(&mut self) -> Option<i64> {
        let mut number = None;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            number = Some(LIMIT.min(number.unwrap_or(0) * 10 + i64::from(digit - b'0')));
            self.rest = rest;
        }
        number
    }

    /// The index that `N$` gives, if that comes next.
    fn position(&mut self, ctx: &mut Ctx) -> Result<Option<usize>> {
        if self.rest.iter().find(|byte| !byte.is_ascii_digit()) != Some(&b'$') {
            return Ok(None);
        }
        let Some(number @ 1..LIMIT) = self.number() else {
            return Err(
                ctx.value_error(text!("Argument number specifier must be greater than zero and less than {}", LIMIT))
            );
        };
        self.eat(b'$');
        Ok(Some(number as usize - 1))
    }

    fn value(&mut self, position: Option<usize>) -> Option<&'a Value> {
        let index = position.unwrap_or(self.next_value);
        self.next_value += usize::from(position.is_none());
        if index >= self.values.len() {
            self.needed = self.needed.max(index + 1);
        }
        self.values.get(index)
    }

    /// The value of a `*`, unless it is missing.
    fn starred(&mut self, ctx: &mut Ctx, subject: &str) -> Result<Option<i64>> {
        let position = self.position(ctx)?;
        let integer =
            |value: &Value| value.as_int().ok_or_else(|| ctx.value_error(text!("{} must be an integer", subject)));
        self.value(position).map(integer).transpose()
    }

    /// Reads up to the conversion letter. Gives nothing if a value is missing.
    fn specification(&mut self, ctx: &mut Ctx) -> Result<Option<(Specification, &'a Value)>> {
        let mut spec =
            Specification { padding: b' ', left: false, plus: false, width: 0, precision: None, truncates: false };
        let mut position = None;
        if !self.rest.first().is_some_and(u8::is_ascii_alphabetic) {
            position = self.position(ctx)?;
            self.flags(ctx, &mut spec)?;
            let starred = self.eat(b'*');
            let Some(width) = (if starred { self.starred(ctx, "Width")? } else { self.number().or(Some(0)) }) else {
                return Ok(None);
            };
            if !(0..LIMIT + i64::from(starred)).contains(&width) {
                return Err(ctx.value_error(text!("Width must be between 0 and {}", LIMIT)));
            }
            spec.width = width as usize;
            if self.eat(b'.') && !self.precision(ctx, &mut spec)? {
                return Ok(None);
            }
        }
        self.eat(b'l');
        Ok(self.value(position).map(|value| (spec, value)))
    }

    fn flags(&mut self, ctx: &mut Ctx, spec: &mut Specification) -> Result<()> {
        loop {
            match *self.rest {
                [padding @ (b' ' | b'0'), ..] => spec.padding = padding,
                [b'-', ..] => spec.left = true,
                [b'+', ..] => spec.plus = true,
                [b'\'', padding, ..] => (spec.padding, self.rest) = (padding, &self.rest[1..]),
                [b'\''] => return Err(ctx.value_error("Missing padding character")),
                _ => return Ok(()),
            }
            self.rest = &self.rest[1..];
        }
    }

    /// Gives false if its value is missing.
    fn precision(&mut self, ctx: &mut Ctx, spec: &mut Specification) -> Result<bool> {
        let starred = self.eat(b'*');
        let precision = if starred { self.starred(ctx, "Precision")? } else { self.number() };
        let least = -i64::from(starred);
        if precision.is_some_and(|precision| !(least..LIMIT + i64::from(starred)).contains(&precision)) {
            return Err(ctx.value_error(text!("Precision must be between {} and {}", least, LIMIT)));
        }
        (spec.precision, spec.truncates) = (precision.or(Some(0)), precision.is_some());
        Ok(precision.is_some() || !starred)
    }
}

#[derive(Clone, Copy)]
struct Specification {
    padding: u8,
    left: bool,
    plus: bool,
    width: usize,
    precision: Option<i64>,
    /// Whether the precision was written out, in which case it cuts a string short.
    truncates: bool,
}

impl Specification {
    fn convert(mut self, ctx: &mut Ctx, out: &mut Str, conversion: u8, value: &Value) -> Result<()> {
        if self.precision == Some(-1) && !matches!(conversion, b'g' | b'G' | b'h' | b'H') {
            return Err(ctx.value_error("Precision -1 is only supported for %g, %G, %h and %H"));
        }
        let start = out.len();
        match conversion {
            b's' => {
                let string = value.to_str(ctx)?;
                let most = self.precision.filter(|_| self.truncates).map_or(string.len(), |most| most as usize);
                out.push_bytes(&string[..most.min(string.len())]);
            }
            b'd' | b'u' => {
                let number = value.as_int().map_or_else(|| value.to_int(ctx), Ok)?;
                if self.plus && conversion == b'd' && number >= 0 {
                    out.push(b'+');
                }
                let digits = if conversion == b'd' { Digits::new(number) } else { Digits::unsigned(number as u64) };
                out.push_parts([digits.as_bytes()]);
                if self.left && self.padding == b'0' {
                    self.padding = b' ';
                }
            }
            b'b' | b'o' | b'x' | b'X' => {
                let number = value.to_int(ctx)? as u64;
                // PHP cuts these to no digits at all if there is a precision.
                if !self.truncates {
                    push_bits(out, number, conversion);
                }
            }
            b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'h' | b'H' => {
                let number = value.to_float(ctx)?;
                self.push_float(ctx, out, number, conversion)?;
                if !number.is_finite() {
                    return Ok(());
                }
            }
            b'c' | b'%' => {
                out.push(if conversion == b'c' { value.to_int(ctx)? as u8 } else { b'%' });
                return Ok(());
            }
            _ => return Err(ctx.value_error(text!("Unknown format specifier \"{}\"", [conversion]))),
        }
        self.pad(out, start, conversion != b's');
        Ok(())
    }

    fn push_float(self, ctx: &mut Ctx, out: &mut Str, number: f64, conversion: u8) -> Result<()> {
        let requested = self.precision.unwrap_or(6);
        if requested > MAX_FLOAT_PRECISION {
            ctx.builtin_notice(text!(
                "Requested precision of {} digits was truncated to PHP maximum of {} digits",
                requested,
                MAX_FLOAT_PRECISION
            ))?;
        }
        let precision = requested.min(MAX_FLOAT_PRECISION);
        let is_general = !matches!(conversion, b'e' | b'E' | b'f' | b'F');
        if number < 0.0 || (is_general && number == 0.0 && number.is_sign_negative()) {
            out.push(b'-');
        } else if self.plus && number.is_finite() {
            out.push(b'+');
        }
        match conversion {
            _ if !number.is_finite() => out.append(if number.is_nan() { "NaN" } else { "INF" }),
            b'e' | b'E' => decimal::push_scientific(out, number.abs(), precision as usize, conversion),
            b'f' | b'F' => decimal::push_fixed(out, number.abs(), precision as usize),
            _ => {
                let start = out.len();
                float::append(out, number.abs(), float::with_a_digit(precision));
                if conversion.is_ascii_lowercase() {
                    out.make_mut()[start..].make_ascii_lowercase();
                }
            }
        }
        Ok(())
    }

    /// Pads what has been written from `start` on. Zeroes go after a number's sign.
    fn pad(self, out: &mut Str, mut start: usize, is_number: bool) {
        let (end, count) = (out.len(), self.width.saturating_sub(out.len() - start));
        if count == 0 {
            return;
        }
        out.resize(end.saturating_add(count), self.padding);
        if !self.left {
            start += usize::from(is_number && self.padding == b'0' && matches!(out[start], b'+' | b'-'));
            // Fields are short, and a loop beats the calls into the engine that a copy and a fill would be.
            let bytes = &mut out.make_mut()[start..];
            (0..end - start).rev().for_each(|at| bytes.swap(at, at + count));
        }
    }
}

fn push_bits(out: &mut Str, number: u64, conversion: u8) {
    let bits = match conversion {
        b'b' => 1,
        b'o' => 3,
        _ => 4,
    };
    let digits = if conversion == b'X' { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
    for place in (0..=number.checked_ilog2().unwrap_or(0) / bits).rev() {
        out.push(digits[(number >> (place * bits)) as usize & ((1 << bits) - 1)]);
    }
}
