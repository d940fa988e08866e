//! Writes a mail header as encoded words (RFC 2047).

use phpc_core::prelude::*;
use phpc_url::{base64, hex_escape};

use crate::charset::{self, Problem};
use crate::{check_name, internal_name};

const DEFAULT_LINE_LENGTH: i64 = 76;
/// The characters of `=?` `?B?` `?=`.
const WORD_PUNCTUATION: usize = 7;
/// Left free in a word in Base64, for the escape that ends a shifting encoding.
const ESCAPE_RESERVE: usize = 4;

struct Options {
    uses_base64: bool,
    from: Str,
    to: Str,
    line_length: usize,
    line_break: Str,
}

fn quote(bytes: &[u8]) -> Str {
    let mut text = Str::new();
    for &byte in bytes {
        if byte.is_ascii_graphic() && !b"=?_".contains(&byte) {
            text.push(byte)
        } else {
            text.extend(hex_escape(b'=', byte))
        }
    }
    text
}

impl Options {
    fn header(&self, name: &[u8], value: &[u8]) -> std::result::Result<Str, Problem> {
        let overhead = WORD_PUNCTUATION + self.to.len();
        if name.len() + 2 >= self.line_length || overhead + 5 >= self.line_length {
            return Err(Problem::TooBig);
        }
        let (from, to) = charset::pair(&self.from, &self.to)?;
        let points = from.decode(value)?;
        let mut header = text!("{}: ", if name.is_ascii() { name } else { b"" });
        let (mut rest, mut room) = (&points[..], self.line_length - header.len());
        loop {
            if room < overhead + if self.uses_base64 { 4 } else { 3 } + 2 {
                header.append(text!("{} ", self.line_break));
                room = self.line_length - 1;
            }
            let (mut encoder, mut count) = (to.encoder(), 0);
            while count < rest.len() {
                let mut longer = encoder.clone();
                to.write(&rest[count..=count], &mut longer)?;
                if !self.fits(longer.clone(), room - overhead) {
                    break;
                }
                (encoder, count) = (longer, count + 1);
            }
            if count == 0 && !rest.is_empty() {
                return Err(Problem::TooBig);
            }
            let bytes = encoder.finish();
            let (scheme, payload) = if self.uses_base64 { ("B", base64::encode(&bytes)) } else { ("Q", quote(&bytes)) };
            header.append(text!("=?{}?{}?{}?=", self.to, scheme, payload));
            (rest, room) = (&rest[count..], 0);
            if rest.is_empty() {
                return Ok(header);
            }
        }
    }

    fn fits(&self, mut encoder: phpc_charsets::Encoder, room: usize) -> bool {
        if !self.uses_base64 {
            return quote(&encoder.finish()).len() <= room;
        }
        let open_length = encoder.take_output().len();
        open_length + encoder.finish().len().max(ESCAPE_RESERVE) <= room / 4 * 3
    }
}

#[php_function("iconv_mime_encode(string $field_name, string $field_value, array $options = []): string|false")]
fn iconv_mime_encode(ctx: &mut Ctx, name: &[u8], value: &[u8], options: &Array) -> Result<Option<Str>> {
    let text = |key: &str| {
        options.get_bytes(key).and_then(|value| value.plain().as_str().cloned()).filter(|text| !text.is_empty())
    };
    let [from, to] = ["input-charset", "output-charset"].map(|key| text(key).unwrap_or_else(internal_name));
    if !check_name(ctx, &from)? || !check_name(ctx, &to)? {
        return Ok(None);
    }
    let line_length = options.get_bytes("line-length").map_or(Ok(DEFAULT_LINE_LENGTH), |length| length.to_int(ctx))?;
    let options = Options {
        uses_base64: !text("scheme").is_some_and(|scheme| scheme[0].eq_ignore_ascii_case(&b'Q')),
        from,
        to,
        line_length: line_length as usize,
        line_break: options.get_bytes("line-break-chars").map_or(Ok("\r\n".into()), |text| text.to_str(ctx))?,
    };
    options.header(name, value).map(Some).or_else(|problem| problem.report(ctx).map(|()| None))
}
