//! Reading and writing one record of CSV, in PHP's dialect.

use phpc_core::convert::numeric::is_space;
use phpc_core::prelude::*;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    pub enclosure: u8,
    /// Keeps the next byte from closing a field. Both stay in the field.
    pub escape: Option<u8>,
}

impl Dialect {
    /// From a builtin's three arguments, of which the separator is argument `number`. Leaving out the escape is
    /// deprecated.
    pub fn from_arguments(
        ctx: &mut Ctx,
        number: usize,
        separator: &[u8],
        enclosure: &[u8],
        escape: Option<&[u8]>,
    ) -> Result<Self> {
        let (&[separator], &[enclosure]) = (separator, enclosure) else {
            return Err(
                ctx.argument_value_error(number + usize::from(separator.len() == 1), "must be a single character")
            );
        };
        let escape = match escape {
            Some([_, _, ..]) => return Err(ctx.argument_value_error(number + 2, "must be empty or a single character")),
            Some(escape) => escape.first().copied(),
            None => {
                ctx.builtin_deprecated("the $escape parameter must be provided as its default value will change")?;
                Some(b'\\')
            }
        };
        Ok(Self { separator, enclosure, escape })
    }
}

fn without_line_end(line: &[u8]) -> &[u8] {
    match line {
        [text @ .., b'\r', b'\n'] | [text @ .., b'\r' | b'\n'] => text,
        _ => line,
    }
}

/// The fields of the record that starts in `line`. While an enclosure is open at the end of a line, `next_line` is
/// asked for another.
pub fn parse(mut line: Str, dialect: Dialect, next_line: &mut dyn FnMut() -> Result<Option<Str>>) -> Result<Array> {
    let mut fields = Array::new();
    if without_line_end(&line).is_empty() {
        fields.push(Value::Null);
        return Ok(fields);
    }
    let mut at = 0;
    loop {
        let rest = &without_line_end(&line)[at..];
        let indent = rest.iter().take_while(|&&byte| byte != dialect.separator && is_space(&byte)).count();
        let mut enclosed = None;
        if rest.get(indent) == Some(&dialect.enclosure) {
            at += indent + 1;
            enclosed = Some(read_enclosed(&mut line, &mut at, dialect, next_line)?);
        }
        let rest = &without_line_end(&line)[at..];
        let separator = memchr::memchr(dialect.separator, rest);
        let bare = &rest[..separator.unwrap_or(rest.len())];
        fields.push(match enclosed {
            Some(mut field) => {
                field.push_bytes(bare);
                field
            }
            None => without_line_end(bare).into(),
        });
        match separator {
            Some(length) => at += length + 1,
            None => return Ok(fields),
        }
    }
}

/// Reads from `at` to just past the closing enclosure, or to the end of the input.
fn read_enclosed(
    line: &mut Str,
    at: &mut usize,
    dialect: Dialect,
    next_line: &mut dyn FnMut() -> Result<Option<Str>>,
) -> Result<Str> {
    let Dialect { enclosure, escape, .. } = dialect;
    let mut field = Str::new();
    loop {
        let rest = &without_line_end(line)[*at..];
        let plain = memchr::memchr2(enclosure, escape.unwrap_or(enclosure), rest).unwrap_or(rest.len());
        field.push_bytes(&rest[..plain]);
        *at += plain;
        match rest[plain..] {
            [first, second, ..] if first == enclosure && second == enclosure => {
                field.push(enclosure);
                *at += 2;
            }
            [first, ..] if first == enclosure => {
                *at += 1;
                return Ok(field);
            }
            [escape, escaped, ..] => {
                field.push_bytes(&[escape, escaped]);
                *at += 2;
            }
            _ => {
                field.push_bytes(&line[*at..]);
                let next = next_line()?;
                let ended = next.is_none();
                (*line, *at) = (next.unwrap_or_default(), 0);
                if ended {
                    return Ok(field);
                }
            }
        }
    }
}

/// A record, with its line ending.
pub fn write(ctx: &mut Ctx, fields: &Array, dialect: Dialect, line_end: &[u8]) -> Result<Str> {
    let Dialect { separator, enclosure, escape } = dialect;
    let mut out = Str::new();
    for (index, field) in fields.values().enumerate() {
        if index > 0 {
            out.push(separator);
        }
        let field = field.to_str(ctx)?;
        let is_special =
            |&byte: &u8| byte == separator || byte == enclosure || Some(byte) == escape || b"\n\r\t ".contains(&byte);
        if !field.iter().any(is_special) {
            out.push_bytes(&field);
            continue;
        }
        out.push(enclosure);
        let mut escaped = false;
        for &byte in field.iter() {
            if byte == enclosure && Some(byte) != escape && !escaped {
                out.push(enclosure);
            }
            escaped = Some(byte) == escape;
            out.push(byte);
        }
        out.push(enclosure);
    }
    out.push_bytes(line_end);
    Ok(out)
}

#[php_function(
    r#"str_getcsv(string $string, string $separator = ",", string $enclosure = "\"", string $escape = "\\"): array"#
)]
fn str_getcsv(ctx: &mut Ctx, string: Str, separator: &[u8], enclosure: &[u8], escape: Option<&[u8]>) -> Result<Array> {
    parse(string, Dialect::from_arguments(ctx, 2, separator, enclosure, escape)?, &mut || Ok(None))
}
