//! The `convert.*` filters: base64 and quoted-printable.

use std::rc::Rc;

use phpc_core::prelude::*;
use phpc_url::base64;

use super::{Filter, Flush, transform};
use crate::report::refuse;

/// Output that is broken into lines.
struct Lines {
    /// Zero for no limit.
    width: usize,
    ending: Option<Str>,
    column: usize,
}

impl Lines {
    fn new(ctx: &mut Ctx, options: &Array) -> Result<Self> {
        let option = |name: &str| options.get_bytes(name).map(Value::to_plain);
        let width = option("line-length").map_or(Ok(0), |width| width.to_int(ctx))?;
        let width = usize::try_from(width).ok().filter(|&width| width >= 4).unwrap_or(0);
        let ending = option("line-break-chars").map(|ending| ending.to_str(ctx)).transpose()?;
        Ok(Self { width, ending: ending.or((width > 0).then(|| literal!("\r\n"))), column: 0 })
    }

    /// If the unit and `mark` do not fit the line, ends that with `mark` first.
    fn push(&mut self, output: &mut Str, unit: &[u8], mark: &[u8]) {
        if self.width > 0 && self.column + unit.len() + mark.len() > self.width {
            output.push_bytes(mark);
            self.end(output);
        }
        output.push_bytes(unit);
        self.column += unit.len();
    }

    fn end(&mut self, output: &mut Str) {
        output.push_bytes(self.ending.as_deref().unwrap_or_default());
        self.column = 0;
    }

    fn ending_at(&self, text: &[u8]) -> Option<usize> {
        self.ending.as_ref().filter(|ending| !ending.is_empty() && text.starts_with(ending)).map(|ending| ending.len())
    }
}

/// Converts as much as it can tell the meaning of, and gives the count of those bytes. `None` if they are invalid.
type Converter = Box<dyn FnMut(&[u8], bool, &mut Str) -> Option<usize>>;

fn base64_encoder(mut lines: Lines) -> Converter {
    Box::new(move |input, is_last, output| {
        let length = if is_last { input.len() } else { input.len() - input.len() % 3 };
        base64::encode(&input[..length]).chunks(4).for_each(|unit| lines.push(output, unit, b""));
        Some(length)
    })
}

fn base64_decoder() -> Converter {
    let (mut bits, mut count, mut is_padded) = (0_u32, 0, false);
    Box::new(move |input, _, output| {
        for &byte in input {
            let digit = match byte {
                b'A'..=b'Z' => byte - b'A',
                b'a'..=b'z' => byte - b'a' + 26,
                b'0'..=b'9' => byte - b'0' + 52,
                b'+' => 62,
                b'/' => 63,
                b'=' if !matches!(count, 2 | 4) => return None,
                _ => {
                    is_padded |= byte == b'=';
                    continue;
                }
            };
            if is_padded {
                return None;
            }
            (bits, count) = (bits << 6 | u32::from(digit), count + 6);
            if count >= 8 {
                count -= 8;
                output.push((bits >> count) as u8);
            }
        }
        Some(input.len())
    })
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn quoted_printable_encoder(mut lines: Lines, is_binary: bool, encodes_first: bool) -> Converter {
    Box::new(move |input, is_last, output| {
        let (mut at, mut plain_until, mut blanks_to_encode) = (0, 0, 0_usize);
        while let Some(&byte) = input.get(at) {
            let rest = &input[at..];
            if let Some(length) = lines.ending_at(rest).filter(|_| !is_binary) {
                lines.end(output);
                at += length;
                continue;
            }
            if !is_last && !is_binary && lines.ending.as_ref().is_some_and(|ending| ending.starts_with(rest)) {
                break;
            }
            if is_blank(&byte) && !is_binary && blanks_to_encode == 0 && plain_until <= at {
                // As PHP does, this overlooks the last byte at hand, and encodes one blank too many.
                let seen = &rest[..rest.len() - 1];
                let (blanks, after) = seen.split_at(seen.iter().take_while(|byte| is_blank(byte)).count());
                match lines.ending.as_ref().is_some_and(|ending| ending.starts_with(after) || after.starts_with(ending))
                {
                    true => blanks_to_encode = blanks.len() + 1,
                    false => plain_until = at + blanks.len(),
                }
            }
            let is_plain = match is_blank(&byte) {
                true => !is_binary && blanks_to_encode == 0,
                false => byte.is_ascii_graphic() && byte != b'=' && !(encodes_first && lines.column == 0),
            };
            blanks_to_encode = blanks_to_encode.saturating_sub((!is_plain).into());
            let digit = |nibble: u8| b"0123456789ABCDEF"[usize::from(nibble)];
            let escaped = [b'=', digit(byte >> 4), digit(byte & 15)];
            lines.push(output, if is_plain { &rest[..1] } else { &escaped }, b"=");
            at += 1;
        }
        Some(at)
    })
}

fn quoted_printable_decoder(lines: Lines) -> Converter {
    Box::new(move |input, _, output| {
        let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
        let mut rest = input;
        while let Some((&byte, after)) = rest.split_first() {
            if byte != b'=' {
                output.push(byte);
                rest = after;
            } else if let [high, low, after @ ..] = after
                && let (Some(high), Some(low)) = (digit(*high), digit(*low))
            {
                output.push(high << 4 | low);
                rest = after;
            } else {
                let is_half_escape = matches!(after, [high] if high.is_ascii_hexdigit());
                let after = &after[after.iter().take_while(|byte| is_blank(byte)).count()..];
                let may_be_ending = lines.ending.as_deref().unwrap_or(b"\r").starts_with(after);
                rest = match (lines.ending_at(after), after) {
                    (Some(length), _) => &after[length..],
                    // It waits for the rest. As in PHP, it is dropped in silence if none comes.
                    _ if is_half_escape || may_be_ending => break,
                    (None, [b'\r', b'\n', after @ ..] | [b'\r' | b'\n', after @ ..]) if lines.ending.is_none() => after,
                    _ => return None,
                };
            }
        }
        Some(input.len() - rest.len())
    })
}

pub(super) fn create(ctx: &mut Ctx, name: &Str, parameters: Option<&Value>) -> Result<Option<Rc<dyn Filter>>> {
    let options = match parameters {
        Some(Value::Array(options)) => options.clone(),
        Some(_) => return refuse(ctx, text!("Stream filter ({}): invalid filter parameter", name)),
        None => Array::new(),
    };
    let (lines, flag) = (Lines::new(ctx, &options)?, |name: &str| options.get_bytes(name).is_some_and(Value::to_bool));
    let mut convert = match &name.to_ascii_lowercase()["convert.".len()..] {
        b"base64-encode" => base64_encoder(lines),
        b"base64-decode" => base64_decoder(),
        b"quoted-printable-encode" => quoted_printable_encoder(lines, flag("binary"), flag("force-encode-first")),
        b"quoted-printable-decode" => quoted_printable_decoder(lines),
        _ => return Ok(None),
    };
    let (name, mut held) = (name.clone(), Vec::new());
    Ok(Some(transform(move |ctx, input, flush| {
        held.extend_from_slice(input);
        let mut output = Str::new();
        match convert(&held, flush == Flush::Final, &mut output) {
            Some(count) => held.drain(..count),
            None => {
                held.clear();
                return refuse(ctx, text!("Stream filter ({}): invalid byte sequence", name));
            }
        };
        Ok(Some(output))
    })))
}
