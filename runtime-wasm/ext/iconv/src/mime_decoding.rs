//! Reads mail headers with encoded words (RFC 2047).

use phpc_charsets::ASCII;
use phpc_core::prelude::*;
use phpc_url::{base64, hex_pair};

use crate::charset::{Charset, Problem, Target};
use crate::with_charset;

php_constants! {
    const ICONV_MIME_DECODE_STRICT: i64 = 1;
    const ICONV_MIME_DECODE_CONTINUE_ON_ERROR: i64 = 2;
}

type Outcome<T> = std::result::Result<T, Problem>;

fn is_space(byte: &u8) -> bool {
    b" \t\r\n".contains(byte)
}

fn unquote(mut text: &[u8]) -> Option<Str> {
    let mut bytes = Str::new();
    while let [first, rest @ ..] = text {
        bytes.push(match first {
            b'=' if rest.is_empty() => break,
            b'=' => hex_pair(rest)?,
            b'_' => b' ',
            _ => *first,
        });
        text = &rest[if *first == b'=' { 2 } else { 0 }..];
    }
    Some(bytes)
}

struct Decoder<'a> {
    target: Target,
    target_name: &'a Str,
    is_strict: bool,
    is_lenient: bool,
}

impl<'a> Decoder<'a> {
    fn new(name: &'a Str, mode: i64) -> Outcome<Self> {
        let target = Target::named(name).ok_or_else(|| Problem::Charset("???".into(), name.clone()))?;
        let is_lenient = mode & ICONV_MIME_DECODE_CONTINUE_ON_ERROR != 0;
        Ok(Self { target, target_name: name, is_strict: mode & ICONV_MIME_DECODE_STRICT != 0, is_lenient })
    }

    /// The characters of the word that `text` starts with, unless it is to stay as it is, and its length.
    fn encoded_word(&self, text: &[u8]) -> (Outcome<Option<Vec<u32>>>, usize) {
        let mut fields = text[2..].splitn(4, |&byte| byte == b'?');
        let [name, scheme, payload, after] = [(); 4].map(|()| fields.next());
        let (name, scheme) = (name.unwrap_or_default(), scheme.unwrap_or_default().to_ascii_uppercase());
        if let Some(line_end) = name.iter().position(|byte| b"\r\n\0".contains(byte)) {
            return (Ok(None), 2 + line_end);
        }
        let is_closed = matches!(&scheme[..], b"B" | b"Q") && after.is_some_and(|after| after.starts_with(b"="));
        let (Some(payload), Some(after), true) = (payload, after, is_closed) else {
            return (Err(Problem::Malformed), 2);
        };
        let length = text.len() - after.len() + 1;
        if self.is_strict && after.get(1).is_some_and(|next| !is_space(next)) {
            return (Ok(None), text.iter().position(is_space).unwrap_or(text.len()).max(length));
        }
        let without_language = name.split(|&byte| byte == b'*').next().unwrap_or(name);
        let Some(charset) = Charset::named(without_language) else {
            return (Err(Problem::Charset("???".into(), self.target_name.clone())), length);
        };
        let bytes = if scheme == b"B" { base64::decode(payload, false) } else { unquote(payload) };
        match bytes.ok_or(Problem::Malformed).map(|bytes| charset.decode(&bytes)) {
            Ok(Err(_)) if self.is_lenient => {
                (Ok(Some(Vec::new())), length + usize::from(text.get(length) == Some(&b' ')))
            }
            outcome => (outcome.flatten().map(Some), length),
        }
    }

    /// Decodes the first header, with its continuation lines, and takes it off `text`.
    fn header(&self, text: &mut &[u8]) -> Outcome<Vec<u8>> {
        let (mut points, mut after_word, mut gap) = (Vec::new(), false, &b""[..]);
        while let Some(first) = text.first() {
            let (word, length) = match **text {
                [b'\r', b'\n', ref next @ ..] | [b'\n', ref next @ ..] => {
                    let blanks = next.iter().take_while(|byte| b" \t".contains(byte)).count();
                    (*text, gap) = (&next[blanks..], if after_word { &b""[..] } else { b" " });
                    if blanks == 0 {
                        break;
                    }
                    continue;
                }
                [b' ' | b'\t', ..] => {
                    (gap, *text) = text.split_at(text.iter().take_while(|byte| b" \t".contains(byte)).count());
                    continue;
                }
                [b'=', b'?', ..] => match self.encoded_word(text) {
                    (Err(_), length) if self.is_lenient => (None, length),
                    (word, length) => (word?, length),
                },
                _ if self.is_strict && *first != b'\r' => (None, text.iter().position(is_space).unwrap_or(text.len())),
                _ => (None, 1),
            };
            if !(after_word && text.starts_with(b"=?")) {
                points.extend(ASCII.decode(gap));
            }
            (after_word, gap) = (word.is_some(), b"");
            match word {
                Some(word) => points.extend(word),
                None if self.is_lenient => {
                    points.extend(text[..length].iter().filter(|byte| byte.is_ascii()).map(|&byte| u32::from(byte)))
                }
                None => points.extend(ASCII.decode(&text[..length])),
            }
            *text = &text[length..];
        }
        self.target.encode(&points)
    }
}

#[php_function("iconv_mime_decode(string $string, int $mode = 0, ?string $encoding = null): string|false")]
fn iconv_mime_decode(ctx: &mut Ctx, mut string: &[u8], mode: i64, name: Option<&Str>) -> Result<Option<Vec<u8>>> {
    with_charset(ctx, name, |name| Decoder::new(name, mode)?.header(&mut string))
}

#[php_function("iconv_mime_decode_headers(string $headers, int $mode = 0, ?string $encoding = null): array|false")]
fn iconv_mime_decode_headers(ctx: &mut Ctx, mut text: &[u8], mode: i64, name: Option<&Str>) -> Result<Option<Array>> {
    with_charset(ctx, name, |name| {
        let (decoder, mut headers) = (Decoder::new(name, mode)?, Array::new());
        while let header @ [_, ..] = &decoder.header(&mut text)?[..] {
            let Some(colon) = header.iter().position(|&byte| byte == b':') else { continue };
            let value = Value::from(Str::from(header[colon + 1..].trim_ascii_start()));
            match headers.entry(&Str::from(&header[..colon]).into()) {
                Value::Array(values) => values.push(value),
                first @ Value::Str(_) => *first = Array::from(vec![first.take(), value]).into(),
                vacant => *vacant = value,
            }
        }
        Ok(headers)
    })
}
