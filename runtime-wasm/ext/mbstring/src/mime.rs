//! The encoded words of mail headers (RFC 2047).

use phpc_charsets::{ASCII, Encoding, Transfer};
use phpc_core::prelude::*;
use phpc_url::{base64, hex_escape, hex_pair};

use crate::settings::{encoding_argument, internal_encoding, language};
use crate::substitution::QUESTION_MARK;

const LINE_LIMIT: usize = 74;
/// Past this column, with the name of the charset, an encoded word starts on a new line.
const LATEST_WORD_START: usize = 55;
const LONGEST_LINE_BREAK: usize = 8;
const SPACE: u32 = b' ' as u32;

fn is_plain(point: u32) -> bool {
    u8::try_from(point).is_ok_and(|byte| byte.is_ascii_graphic() && !b"=?_".contains(&byte))
}

struct Header<'a> {
    text: Str,
    line_break: &'a [u8],
    /// Where in `text` the line starts, and how wide what stands before the text on that line is.
    line_start: usize,
    indent: usize,
}

impl Header<'_> {
    fn column(&self) -> usize {
        self.text.len() - self.line_start + self.indent
    }

    fn separate(&mut self, breaks_line: bool) {
        if breaks_line {
            self.text.push_bytes(self.line_break);
            (self.line_start, self.indent) = (self.text.len() + 1, 0);
        }
        if breaks_line || !self.text.is_empty() {
            self.text.push(b' ');
        }
    }

    /// Writes words as they are while it can, and gives the rest.
    fn plain_words<'p>(&mut self, mut points: &'p [u32]) -> &'p [u32] {
        loop {
            let spaces = points.iter().take_while(|&&point| point == SPACE).count();
            let length = spaces + points[spaces..].iter().take_while(|&&point| is_plain(point)).count();
            match points.get(length) {
                Some(&SPACE) if length < LINE_LIMIT => self.separate(self.column() + length > LINE_LIMIT),
                Some(_) => return points,
                None if length > 0 && !self.text.is_empty() => self.separate(self.column() + length > LINE_LIMIT),
                None => {}
            }
            self.text.extend(points[..length].iter().map(|&point| point as u8));
            let Some(rest) = points.get(length + 1..) else { return &[] };
            points = rest;
        }
    }

    fn encoded_words(&mut self, mut points: &[u32], charset: &'static Encoding, uses_base64: bool) {
        let payload = |points: &[u32]| {
            let bytes = QUESTION_MARK.encode(charset, points);
            if uses_base64 { base64::encode(&bytes) } else { quote(&bytes) }
        };
        let mut breaks_line = self.column() + charset.mime_name.len() > LATEST_WORD_START;
        while !points.is_empty() {
            self.separate(std::mem::replace(&mut breaks_line, true));
            self.text.append(text!("=?{}?{}?", charset.mime_name, if uses_base64 { "B" } else { "Q" }));
            let fits = |&count: &usize| self.column() + payload(&points[..count]).len() < LINE_LIMIT;
            let (taken, rest) = points.split_at((2..=points.len()).take_while(fits).last().unwrap_or(1));
            self.text.append(text!("{}?=", payload(taken)));
            points = rest;
        }
    }
}

fn quote(bytes: &[u8]) -> Str {
    let mut text = Str::new();
    for &byte in bytes {
        if byte.is_ascii_alphabetic() || b"!*+-/".contains(&byte) {
            text.push(byte)
        } else {
            text.extend(hex_escape(b'=', byte))
        }
    }
    text
}

#[php_function(
    "mb_encode_mimeheader(string $string, ?string $charset = null, ?string $transfer_encoding = null, string $newline = \"\\r\\n\", int $indent = 0): string"
)]
fn mb_encode_mimeheader(
    ctx: &mut Ctx,
    string: &Str,
    name: Option<&Str>,
    scheme: Option<&[u8]>,
    newline: &[u8],
    indent: i64,
) -> Result<Str> {
    let charset = encoding_argument(ctx, 2, Some(&name.cloned().unwrap_or_else(|| language().mail_charset.into())))?;
    if let Some(name) =
        name.filter(|_| charset.mime_name.is_empty() || charset.transfer() == Some(Transfer::QuotedPrintable))
    {
        return Err(ctx.argument_value_error(2, text!("\"{}\" cannot be used for MIME header encoding", name)));
    }
    let uses_base64 = match scheme {
        Some([b'B' | b'b', ..]) => true,
        Some([b'Q' | b'q', ..]) => false,
        _ => name.is_some() || language().header_encoding == "BASE64",
    };
    let points = internal_encoding().decode(string);
    if points.iter().skip_while(|&&point| point == SPACE).all(|&point| is_plain(point)) {
        return Ok(string.clone());
    }
    let line_break = &newline[..newline.iter().take(LONGEST_LINE_BREAK).take_while(|&&byte| byte != 0).count()];
    let indent = usize::try_from(indent).ok().filter(|&indent| indent < LINE_LIMIT).unwrap_or(0);
    let mut header = Header { text: Str::new(), line_break, line_start: 0, indent };
    let rest = header.plain_words(&points);
    header.encoded_words(rest, charset, uses_base64);
    Ok(header.text)
}

fn unquote(mut text: &[u8]) -> Str {
    let mut bytes = Str::new();
    while let [first, rest @ ..] = text {
        let (byte, skipped) = match (first, rest, hex_pair(rest)) {
            (b'_', ..) => (Some(b' '), 0),
            (b'=', _, Some(byte)) => (Some(byte), 2),
            (b'=', [b'\r', b'\n', ..], _) => (None, 2),
            (b'=', [b'\r' | b'\n', _, ..], _) => (None, 1),
            _ => (Some(*first), 0),
        };
        bytes.extend(byte);
        text = &rest[skipped..];
    }
    bytes
}

fn decode_base64(text: &[u8]) -> Str {
    let is_foreign = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"+/= \t\r\n".contains(byte);
    let pieces: Vec<_> =
        text.split(is_foreign).map(|piece| base64::decode(piece, false).unwrap_or_default().to_vec()).collect();
    pieces.join(&b'?').into()
}

/// The characters of the encoded word that `text` starts with, and what follows it.
fn encoded_word(text: &[u8]) -> Option<(Vec<u32>, &[u8])> {
    let mut fields = text.strip_prefix(b"=?")?.splitn(3, |&byte| byte == b'?');
    let (charset, scheme, rest) = (Encoding::named(fields.next()?)?, fields.next()?, fields.next()?);
    let decode = match scheme {
        b"Q" | b"q" => unquote,
        b"B" | b"b" => decode_base64,
        _ => return None,
    };
    let (payload, after) = match memchr::memmem::find(rest, b"?=") {
        Some(end) => (&rest[..end], &rest[end + 2..]),
        None => (rest.strip_suffix(b"?").unwrap_or(rest), &[][..]),
    };
    Some((charset.decode(&decode(payload)), after))
}

#[php_function("mb_decode_mimeheader(string $string): string")]
fn mb_decode_mimeheader(mut text: &[u8]) -> Str {
    let blank_length = |text: &[u8]| text.iter().take_while(|byte| b" \t\r\n".contains(byte)).count();
    let (mut points, mut owes_space) = (Vec::new(), false);
    while let Some(first) = text.first() {
        if let Some((word, rest)) = encoded_word(text) {
            points.extend(word);
            (text, owes_space) = (&rest[blank_length(rest)..], blank_length(rest) > 0);
            continue;
        }
        points.extend(std::mem::take(&mut owes_space).then_some(SPACE));
        if matches!(first, b'\r' | b'\n') {
            text = &text[blank_length(text)..];
            points.extend((!text.is_empty()).then_some(SPACE));
        } else {
            points.extend(ASCII.decode(&text[..1]));
            text = &text[1..];
        }
    }
    QUESTION_MARK.encode(internal_encoding(), &points)
}
