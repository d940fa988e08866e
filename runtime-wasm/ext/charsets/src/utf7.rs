//! UTF-7 (RFC 2152) and its variant for IMAP mailbox names (RFC 3501): ASCII, with runs of UTF-16 in Base64.

use crate::unicode::{self, Order, Units};
use crate::{Encoder, INVALID};

fn opener(imap: bool) -> u8 {
    if imap { b'&' } else { b'+' }
}

fn digit(imap: bool, byte: u8) -> Option<u32> {
    Some(u32::from(match byte {
        b'A'..=b'Z' => byte - b'A',
        b'a'..=b'z' => byte - b'a' + 26,
        b'0'..=b'9' => byte - b'0' + 52,
        b'+' => 62,
        _ if byte == if imap { b',' } else { b'/' } => 63,
        _ => return None,
    }))
}

fn is_printable(point: u32) -> bool {
    (0x20..0x7F).contains(&point)
}

/// Whether a run can end at this character without a `-`.
fn ends_run(byte: u8) -> bool {
    b" \t\r\n'(),.:?".contains(&byte)
}

fn may_stand_alone(imap: bool, byte: u8) -> bool {
    if imap { is_printable(byte.into()) } else { byte.is_ascii() }
}

pub fn decode(imap: bool, mut bytes: &[u8], points: &mut Vec<u32>) {
    while let [first, rest @ ..] = bytes {
        bytes = rest;
        if *first != opener(imap) {
            points.push(if may_stand_alone(imap, *first) { (*first).into() } else { INVALID });
        } else if let [b'-', rest @ ..] = rest {
            points.push((*first).into());
            bytes = rest;
        } else {
            bytes = decode_run(imap, rest, points);
        }
    }
}

/// Gives what follows the run.
fn decode_run<'a>(imap: bool, bytes: &'a [u8], points: &mut Vec<u32>) -> &'a [u8] {
    let (mut units, mut bits, mut bit_count, mut length) = (Vec::new(), 0, 0, 0);
    for digit in bytes.iter().map_while(|&byte| digit(imap, byte)) {
        (bits, bit_count, length) = (bits << 6 | digit, bit_count + 6, length + 1);
        if bit_count >= 16 {
            bit_count -= 16;
            units.extend(((bits >> bit_count) as u16).to_be_bytes());
            bits &= (1 << bit_count) - 1;
        }
    }
    let start = points.len();
    unicode::decode_wide(Units::Utf16, Order::Big, &units, points);
    if imap {
        points[start..]
            .iter_mut()
            .filter(|point| is_printable(**point) && **point != b'&'.into())
            .for_each(|point| *point = INVALID);
    }
    let (rest, is_abrupt) = (&bytes[length..], bits != 0 || bit_count >= 6);
    let is_closed = rest.starts_with(b"-");
    if (is_abrupt || imap && !is_closed)
        && (imap && rest.is_empty() || points[start..].last() != Some(&crate::TRUNCATED))
    {
        points.push(INVALID);
    }
    if is_closed || imap { rest.get(1..).unwrap_or_default() } else { rest }
}

/// What decoding lets pass in UTF-7 and checking does not: an empty run, or a character that belongs in one.
pub fn is_well_formed(bytes: &[u8]) -> bool {
    let mut in_run = false;
    bytes.iter().enumerate().all(|(index, &byte)| {
        let opens = !in_run && byte == b'+';
        in_run = opens || in_run && digit(false, byte).is_some();
        let is_direct = is_printable(byte.into()) && !b"\\~".contains(&byte) || b"\0\t\r\n".contains(&byte);
        is_direct && (!opens || bytes.get(index + 1).is_none_or(|&next| next == b'-' || digit(false, next).is_some()))
    })
}

pub fn encode(imap: bool, point: u32, encoder: &mut Encoder) -> bool {
    let is_direct = |&byte: &u8| match imap {
        true => is_printable(point),
        false => byte.is_ascii_alphanumeric() || ends_run(byte) || b"\0/-".contains(&byte),
    };
    let Some(byte) = u8::try_from(point).ok().filter(is_direct) else {
        let can_encode = point <= unicode::LAST_POINT;
        return can_encode
            && unicode::encode_wide(Units::Utf16, Order::Big, point, encoder.pending.get_or_insert_default());
    };
    end_run(imap, imap || !ends_run(byte), encoder);
    encoder.output.push(byte);
    encoder.output.extend((byte == opener(imap)).then_some(b'-'));
    true
}

pub fn end_run(imap: bool, with_dash: bool, encoder: &mut Encoder) {
    let Some(units) = encoder.pending.take() else { return };
    let digits = phpc_url::base64::encode(&units);
    let digits =
        digits.iter().filter(|&&byte| byte != b'=').map(|&byte| if imap && byte == b'/' { b',' } else { byte });
    encoder.output.extend([opener(imap)].into_iter().chain(digits).chain(with_dash.then_some(b'-')));
}
