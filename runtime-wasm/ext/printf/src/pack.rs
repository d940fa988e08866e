//! `pack`, and the codes of numbers that `unpack` shares. The machine's byte order is little-endian.

use phpc_core::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// How a number is laid out.
#[derive(Clone, Copy)]
pub struct Layout {
    kind: Kind,
    pub size: usize,
    big_endian: bool,
}

impl Layout {
    pub fn of(code: u8) -> Option<Self> {
        let size = match code {
            b'c' | b'C' => 1,
            b's' | b'S' | b'n' | b'v' => 2,
            b'i' | b'I' | b'l' | b'L' | b'N' | b'V' | b'f' | b'g' | b'G' => 4,
            b'q' | b'Q' | b'J' | b'P' | b'd' | b'e' | b'E' => 8,
            _ => return None,
        };
        let kind = match code {
            b'c' | b's' | b'i' | b'l' | b'q' => Kind::Signed,
            b'f' | b'g' | b'G' | b'd' | b'e' | b'E' => Kind::Float,
            _ => Kind::Unsigned,
        };
        Some(Self { kind, size, big_endian: matches!(code, b'n' | b'N' | b'J' | b'G' | b'E') })
    }

    fn unused_bits(self) -> usize {
        64 - 8 * self.size
    }

    fn in_byte_order(self, bits: u64) -> u64 {
        if self.big_endian { bits.swap_bytes() >> self.unused_bits() } else { bits }
    }

    fn write(self, ctx: &mut Ctx, out: &mut Str, value: &Value) -> Result<()> {
        let bits = match (self.kind, self.size) {
            (Kind::Float, 4) => (value.to_float(ctx)? as f32).to_bits().into(),
            (Kind::Float, _) => value.to_float(ctx)?.to_bits(),
            _ => value.to_int(ctx)? as u64,
        };
        out.push_bytes(&self.in_byte_order(bits).to_le_bytes()[..self.size]);
        Ok(())
    }

    pub fn read(self, bytes: &[u8]) -> Value {
        let bits = self.in_byte_order(bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)));
        match (self.kind, self.size) {
            (Kind::Float, 4) => Value::Float(f32::from_bits(bits as u32).into()),
            (Kind::Float, _) => Value::Float(f64::from_bits(bits)),
            (Kind::Signed, _) => Value::Int((bits as i64) << self.unused_bits() >> self.unused_bits()),
            (Kind::Unsigned, _) => Value::Int(bits as i64),
        }
    }
}

/// Takes what follows a code: a number, which stops growing past `i32::MAX`, or `*`, which gives `None`.
pub fn repetition(format: &mut &[u8]) -> Option<usize> {
    if let Some(rest) = format.strip_prefix(b"*") {
        *format = rest;
        return None;
    }
    let (digits, rest) = format.split_at(format.iter().take_while(|byte| byte.is_ascii_digit()).count());
    *format = rest;
    let number =
        digits.iter().fold(0usize, |number, digit| number.saturating_mul(10).saturating_add((digit - b'0').into()));
    Some(if digits.is_empty() { 1 } else { number })
}

pub fn warn(ctx: &mut Ctx, code: u8, message: impl AsRef<[u8]>) -> Result<()> {
    ctx.builtin_warning(text!("Type {}: {}", [code], message.as_ref()))
}

fn refuse(ctx: &mut Ctx, code: u8, message: &str) -> Thrown {
    ctx.value_error(text!("Type {}: {}", [code], message))
}

#[php_function("pack(string $format, mixed ...$values): string")]
fn pack(ctx: &mut Ctx, mut format: &[u8], mut values: &[Value]) -> Result<Str> {
    // The whole format is checked before any value is converted.
    let mut fields = Vec::new();
    while let Some(&code) = format.split_off_first() {
        let count = repetition(&mut format);
        let taken = match code {
            _ if Layout::of(code).is_some() => {
                values.split_off(..count.unwrap_or(values.len())).ok_or("too few arguments")
            }
            b'a' | b'A' | b'Z' | b'h' | b'H' => values.split_off(..1).ok_or("not enough arguments"),
            b'x' | b'X' | b'@' => Ok(&[][..]),
            _ => Err("unknown format code"),
        };
        if count.is_none() && matches!(code, b'x' | b'X' | b'@') {
            warn(ctx, code, "'*' ignored")?;
        }
        fields.push((code, count, taken.map_err(|problem| refuse(ctx, code, problem))?));
    }
    if !values.is_empty() {
        ctx.builtin_warning(text!("{} arguments unused", values.len()))?;
    }
    let mut out = Str::with_capacity(8 * fields.len());
    for (code, count, values) in fields {
        if count.is_some_and(|count| code != b'X' && count.saturating_add(out.len()) > i32::MAX as usize) {
            return Err(refuse(ctx, code, "integer overflow in format string"));
        }
        match (Layout::of(code), values) {
            (Some(layout), _) => values.iter().try_for_each(|value| layout.write(ctx, &mut out, value))?,
            (None, [value]) => value.to_str(ctx).and_then(|string| pack_string(ctx, &mut out, code, count, &string))?,
            (None, _) => reposition(ctx, &mut out, code, count.unwrap_or(1))?,
        }
    }
    Ok(out)
}

fn pack_string(ctx: &mut Ctx, out: &mut Str, code: u8, count: Option<usize>, string: &[u8]) -> Result<()> {
    let terminator = usize::from(code == b'Z');
    let count = count.unwrap_or(string.len() + terminator);
    let taken = &string[..string.len().min(count.saturating_sub(terminator))];
    if !matches!(code, b'h' | b'H') {
        out.push_bytes(taken);
        out.resize(out.len() + count - taken.len(), if code == b'A' { b' ' } else { 0 });
        return Ok(());
    }
    if count > string.len() {
        warn(ctx, code, "not enough characters in string")?;
    }
    for pair in taken.chunks(2) {
        let mut byte = 0u8;
        for (index, &digit) in pair.iter().enumerate() {
            match char::from(digit).to_digit(16) {
                Some(nibble) => byte |= (nibble as u8) << (4 * index),
                None => warn(ctx, code, text!("illegal hex digit {}", [digit]))?,
            }
        }
        out.push(if code == b'H' { byte.rotate_left(4) } else { byte });
    }
    Ok(())
}

fn reposition(ctx: &mut Ctx, out: &mut Str, code: u8, count: usize) -> Result<()> {
    if code == b'X' && count > out.len() {
        warn(ctx, code, "outside of string")?;
    }
    let length = match code {
        b'x' => out.len() + count,
        b'X' => out.len().saturating_sub(count),
        _ => count,
    };
    out.resize(length, 0);
    Ok(())
}
