//! Uuencoding.

use phpc_core::prelude::*;

use crate::base64::{join_group, split_group};

const LINE_BYTES: usize = 45;

fn letter(digit: u8) -> u8 {
    if digit == 0 { b'`' } else { b' ' + digit }
}

fn digit(letter: u8) -> u8 {
    letter.wrapping_sub(b' ') & 63
}

#[php_function("convert_uuencode(string $string): string")]
fn convert_uuencode(string: &[u8]) -> Str {
    let mut out = Str::new();
    for line in string.chunks(LINE_BYTES).chain([&[][..]]) {
        out.push(letter(line.len() as u8));
        out.extend(line.chunks(3).flat_map(split_group).map(letter));
        out.push(b'\n');
    }
    out
}

#[php_function("convert_uudecode(string $string): string|false")]
fn convert_uudecode(ctx: &mut Ctx, string: &[u8]) -> Result<Option<Str>> {
    let decoded = decode(string).filter(|_| !string.is_empty());
    if decoded.is_none() {
        ctx.builtin_warning("Argument #1 ($data) is not a valid uuencoded string")?;
    }
    Ok(decoded)
}

fn decode(mut text: &[u8]) -> Option<Str> {
    let mut out = Str::new();
    while let [first, rest @ ..] = text {
        let length = usize::from(digit(*first));
        let (line, rest) = rest.split_at_checked(length.div_ceil(3) * 4)?;
        out.extend(line.as_chunks().0.iter().flat_map(|group| join_group(group.map(digit))).take(length));
        if length < LINE_BYTES {
            break;
        }
        text = rest.get(1..).unwrap_or_default();
    }
    Some(out)
}
