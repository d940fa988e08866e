//! What mbstring treats as encodings, though they are ways of writing bytes or characters in ASCII.

use phpc_url::{base64, hex_escape, hex_pair};

use crate::INVALID;
use crate::unicode::LAST_POINT;

const BASE64_LINE: usize = 76;
const QUOTED_LINE: usize = 72;
const UUENCODED_LINE_BYTES: usize = 45;
/// With its `&` and `;`.
const LONGEST_ENTITY: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    Base64,
    Uuencode,
    Html,
    QuotedPrintable,
}

impl Transfer {
    pub(crate) fn decode(self, bytes: &[u8], points: &mut Vec<u32>) {
        match self {
            Self::Base64 => decode_base64(bytes, points),
            Self::Uuencode => decode_uuencoded(bytes, points),
            Self::Html => crate::decode_each(bytes, points, |rest| entity(rest).unwrap_or((rest[0].into(), 1))),
            Self::QuotedPrintable => decode_quoted(bytes, points),
        }
    }

    /// All but HTML collect bytes, which [`Self::finish`] converts.
    pub(crate) fn encode(self, point: u32, output: &mut Vec<u8>) -> bool {
        match self {
            Self::Html if point >= 0x80 => match char::from_u32(point).and_then(phpc_html::html4_name) {
                Some(name) => output.extend(format!("&{name};").bytes()),
                None => output.extend(format!("&#{point};").bytes()),
            },
            _ => output.push(point as u8),
        }
        true
    }

    pub(crate) fn finish(self, bytes: Vec<u8>) -> Vec<u8> {
        match self {
            Self::Base64 => base64::encode(&bytes).chunks(BASE64_LINE).collect::<Vec<_>>().join(&b"\r\n"[..]),
            Self::Uuencode if bytes.is_empty() => bytes,
            Self::Uuencode => uuencode(&bytes),
            Self::Html => bytes,
            Self::QuotedPrintable => encode_quoted(&bytes),
        }
    }
}

fn decode_base64(text: &[u8], points: &mut Vec<u32>) {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let mut group = Vec::new();
    let flush = |group: &mut Vec<u8>, points: &mut Vec<u32>| {
        points.extend(
            base64::decode(&std::mem::take(group), false).unwrap_or_default().iter().map(|&byte| u32::from(byte)),
        );
    };
    for byte in text.iter().filter(|byte| !b" \t\r\n=".contains(byte)) {
        if is_digit(byte) {
            group.push(*byte)
        } else {
            points.push(INVALID)
        }
        if group.len() == 4 {
            flush(&mut group, points);
        }
    }
    flush(&mut group, points);
}

fn decode_uuencoded(text: &[u8], points: &mut Vec<u32>) {
    let digit = |byte: &u8| u32::from(byte.wrapping_sub(b' ') & 0x3F);
    for line in text.split(|&byte| byte == b'\n').skip_while(|line| !line.starts_with(b"begin ")).skip(1) {
        let Some((count, digits)) = line.split_first() else { continue };
        let groups = digits.chunks_exact(4).map(|group| group.iter().fold(0, |bits, byte| bits << 6 | digit(byte)));
        points.extend(groups.flat_map(|bits| [bits >> 16, bits >> 8 & 0xFF, bits & 0xFF]).take(digit(count) as usize));
    }
}

fn uuencode(bytes: &[u8]) -> Vec<u8> {
    let digit = |bits: u32| if bits & 0x3F == 0 { b'`' } else { b' ' + (bits & 0x3F) as u8 };
    let mut text = b"begin 0644 filename\n".to_vec();
    for line in bytes.chunks(UUENCODED_LINE_BYTES) {
        text.push(digit(line.len() as u32));
        for group in line.chunks(3) {
            let bits = (0..3).fold(0, |bits, index| bits << 8 | u32::from(group.get(index).copied().unwrap_or(0)));
            text.extend([18, 12, 6, 0].map(|shift| digit(bits >> shift)));
        }
        text.push(b'\n');
    }
    text
}

fn entity(text: &[u8]) -> Option<(u32, usize)> {
    let inside = text.strip_prefix(b"&")?;
    let name = &inside[..inside.iter().take(LONGEST_ENTITY).position(|&byte| byte == b';')?];
    let number = |digits: &[u8], radix| {
        digits.first()?;
        digits
            .iter()
            .try_fold(0_u32, |value, &digit| value.checked_mul(radix)?.checked_add(char::from(digit).to_digit(radix)?))
    };
    let point = match name {
        [b'#', b'x' | b'X', digits @ ..] => number(digits, 16),
        [b'#', digits @ ..] => number(digits, 10),
        _ => phpc_html::html4_character(name).map(u32::from),
    };
    Some((point.filter(|&point| point <= LAST_POINT)?, name.len() + 2))
}

fn decode_quoted(mut text: &[u8], points: &mut Vec<u32>) {
    loop {
        text = match text {
            [] => return,
            [b'=', b'\r', b'\n', rest @ ..] | [b'=', b'\r' | b'\n', rest @ ..] => rest,
            [first, rest @ ..] => {
                let escaped = hex_pair(rest).filter(|_| *first == b'=');
                points.push(escaped.unwrap_or(*first).into());
                &rest[if escaped.is_some() { 2 } else { 0 }..]
            }
        };
    }
}

fn encode_quoted(bytes: &[u8]) -> Vec<u8> {
    let (mut text, mut line_start) = (Vec::new(), 0);
    for &byte in bytes {
        if !matches!(byte, 0 | b'\r' | b'\n') && text.len() - line_start >= QUOTED_LINE {
            text.extend(b"=\r\n");
            line_start = text.len();
        }
        match byte {
            b'\r' => {}
            b'\n' => text.extend(b"\r\n"),
            b'=' | 0x80.. => text.extend(hex_escape(b'=', byte)),
            _ => text.push(byte),
        }
        if matches!(byte, 0 | b'\n') {
            line_start = text.len();
        }
    }
    text
}
