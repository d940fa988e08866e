//! Breaking text into lines.

use phpc_core::prelude::*;

use crate::scan;

#[php_function(
    r#"wordwrap(string $string, int $width = 75, string $break = "\n", bool $cut_long_words = false): string"#
)]
fn wordwrap(ctx: &mut Ctx, string: &Str, width: i64, line_break: &[u8], cut_long_words: bool) -> Result<Str> {
    match line_break {
        _ if string.is_empty() => Ok(Str::new()),
        [] => Err(ctx.argument_value_error(3, "must not be empty")),
        _ if width == 0 && cut_long_words => {
            Err(ctx.argument_value_error(4, "cannot be true when argument #2 ($width) is 0"))
        }
        [byte] if !cut_long_words => Ok(wrap_in_place(string.clone(), width, *byte)),
        _ => Ok(wrap(string, width, line_break, cut_long_words)),
    }
}

/// Turns spaces into breaks. It differs from [`wrap`] at the end of the text, as it does in PHP.
fn wrap_in_place(mut string: Str, width: i64, line_break: u8) -> Str {
    let text = string.make_mut();
    let (mut line, mut space) = (0, 0);
    for at in 0..text.len() {
        let is_full = at as i64 - line as i64 >= width;
        if text[at] == line_break {
            (line, space) = (at + 1, at + 1);
        } else if text[at] == b' ' {
            if is_full {
                text[at] = line_break;
                line = at + 1;
            }
            space = at;
        } else if is_full && line != space {
            text[space] = line_break;
            line = space + 1;
        }
    }
    string
}

fn wrap(text: &[u8], width: i64, line_break: &[u8], cut: bool) -> Str {
    let mut out = Str::with_capacity(text.len());
    let mut emit = |line: &[u8]| {
        out.push_bytes(line);
        out.push_bytes(line_break);
    };
    let (mut line, mut space, mut at) = (0, 0, 0);
    while at < text.len() {
        let is_full = at as i64 - line as i64 >= width;
        if text[at] == line_break[0] && at + line_break.len() < text.len() && text[at..].starts_with(line_break) {
            emit(&text[line..at]);
            at += line_break.len() - 1;
            (line, space) = (at + 1, at + 1);
        } else if text[at] == b' ' {
            if is_full {
                emit(&text[line..at]);
                line = at + 1;
            }
            space = at;
        } else if is_full && line < space {
            emit(&text[line..space]);
            (line, space) = (space + 1, space + 1);
        } else if is_full && cut {
            emit(&text[line..at]);
            (line, space) = (at, at);
        }
        at += 1;
    }
    out.push_bytes(&text[line..]);
    out
}

#[php_function(r#"chunk_split(string $string, int $length = 76, string $separator = "\r\n"): string"#)]
fn chunk_split(ctx: &mut Ctx, string: &[u8], length: i64, separator: &[u8]) -> Result<Str> {
    if length < 1 {
        return Err(ctx.argument_value_error(2, "must be greater than 0"));
    }
    if length > string.len() as i64 {
        return Ok(Str::concat(&[string, separator]));
    }
    let chunks = string.chunks(length as usize);
    let mut out = Str::with_size(string.len() as u64 + chunks.len() as u64 * separator.len() as u64);
    for chunk in chunks {
        out.push_bytes(chunk);
        out.push_bytes(separator);
    }
    Ok(out)
}

#[php_function("nl2br(string $string, bool $use_xhtml = true): string")]
fn nl2br(string: &Str, use_xhtml: bool) -> Str {
    let plain = |bytes: &[u8]| scan::until(bytes, |lanes| lanes.is(b'\r') | lanes.is(b'\n'));
    scan::rewrite(string, plain, |out, rest| {
        let length = if matches!(rest, [b'\r', b'\n', ..] | [b'\n', b'\r', ..]) { 2 } else { 1 };
        out.append(if use_xhtml { "<br />" } else { "<br>" });
        out.push_bytes(&rest[..length]);
        length
    })
}
