//! `unpack`.

use phpc_core::prelude::*;

use crate::pack::{Layout, repetition, warn};

/// PHP cuts a longer name short.
const MAX_NAME_LENGTH: usize = 200;

#[php_function("unpack(string $format, string $string, int $offset = 0): array|false")]
fn unpack(ctx: &mut Ctx, mut format: &[u8], string: &[u8], offset: i64) -> Result<Option<Array>> {
    let Some(input) = usize::try_from(offset).ok().and_then(|offset| string.get(offset..)) else {
        return Err(ctx.argument_value_error(3, "must be contained in argument #2 ($data)"));
    };
    let mut unpacker = Unpacker { input, at: 0, fields: Array::new() };
    while let Some(&code) = format.split_off_first() {
        let count = repetition(&mut format);
        if count.is_some_and(|count| count > i32::MAX as usize) {
            return warn(ctx, code, "integer overflow").map(|()| None);
        }
        let name = format.split(|&byte| byte == b'/').next().unwrap_or_default();
        format = format.get(name.len() + 1..).unwrap_or_default();
        let name = &name[..name.len().min(MAX_NAME_LENGTH)];
        let outcome = match (code, Layout::of(code)) {
            (_, Some(layout)) => unpacker.numbers(layout, count, name),
            (b'a' | b'A' | b'Z' | b'h' | b'H', _) => unpacker.string(code, count, name),
            (b'x', _) => unpacker.skip(count),
            (b'X' | b'@', _) => Ok(unpacker.reposition(ctx, code, count)?),
            _ => return Err(ctx.value_error(text!("Invalid format type {}", [code]))),
        };
        if let Err(needed) = outcome {
            let left = input.len() - unpacker.at;
            let verb = if left == 1 { "was" } else { "were" };
            warn(
                ctx,
                code,
                text!("not enough input values, need {} values but only {} {} provided", needed, left, verb),
            )?;
            return Ok(None);
        }
    }
    Ok(Some(unpacker.fields))
}

/// Its methods fail with the number of bytes that were needed.
struct Unpacker<'a> {
    input: &'a [u8],
    at: usize,
    fields: Array,
}

impl<'a> Unpacker<'a> {
    fn left(&self) -> usize {
        self.input.len() - self.at
    }

    fn take(&mut self, size: usize) -> Result<&'a [u8], usize> {
        let bytes = self.input[self.at..].get(..size).ok_or(size)?;
        self.at += size;
        Ok(bytes)
    }

    /// Stores a field under its name, followed by its number if it is one of several or has no name.
    fn store(&mut self, name: &[u8], number: Option<usize>, value: Value) {
        let key = match number {
            _ if name.is_empty() => Key::from(number.unwrap_or(1)),
            Some(number) => text!("{}{}", name, number).into(),
            None => name.into(),
        };
        self.fields.insert(key, value);
    }

    fn numbers(&mut self, layout: Layout, count: Option<usize>, name: &[u8]) -> Result<(), usize> {
        for number in 1..=count.unwrap_or(self.left() / layout.size) {
            let value = layout.read(self.take(layout.size)?);
            self.store(name, (count != Some(1)).then_some(number), value);
        }
        Ok(())
    }

    fn string(&mut self, code: u8, count: Option<usize>, name: &[u8]) -> Result<(), usize> {
        let per_byte = if matches!(code, b'h' | b'H') { 2 } else { 1 };
        let bytes = self.take(count.map_or(self.left(), |count| count.div_ceil(per_byte)))?;
        let string: Str = match code {
            b'a' => bytes.into(),
            b'A' => {
                bytes[..bytes.iter().rposition(|byte| !b"\0 \t\r\n".contains(byte)).map_or(0, |last| last + 1)].into()
            }
            b'Z' => until_nul(bytes).into(),
            _ => {
                let nibbles = bytes
                    .iter()
                    .flat_map(|byte| if code == b'H' { [byte >> 4, byte & 15] } else { [byte & 15, byte >> 4] });
                nibbles
                    .take(count.unwrap_or(usize::MAX))
                    .map(|nibble| b"0123456789abcdef"[usize::from(nibble)])
                    .collect()
            }
        };
        self.store(name, None, string.into());
        Ok(())
    }

    fn skip(&mut self, count: Option<usize>) -> Result<(), usize> {
        (0..count.unwrap_or(self.left())).try_for_each(|_| self.take(1).map(drop))
    }

    fn reposition(&mut self, ctx: &mut Ctx, code: u8, count: Option<usize>) -> Result<()> {
        if count.is_none() {
            warn(ctx, code, "'*' ignored")?;
        }
        let count = count.unwrap_or(1);
        self.at = match code {
            b'X' => self.at.saturating_sub(count),
            // PHP repeats the move as often as the count says, which here is never.
            _ if count == 0 => self.at,
            _ if count <= self.input.len() => count,
            _ => return warn(ctx, code, "outside of string"),
        };
        Ok(())
    }
}
