//! The parameters in a header's value.

use memchr::memmem;

const LONGEST_BOUNDARY: usize = 5115;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundaryError {
    Missing,
    Unclosed,
    TooLong,
}

/// The boundary that the body's content type names.
pub fn boundary(content_type: &[u8]) -> Result<&[u8], BoundaryError> {
    let at = memmem::find(&content_type.to_ascii_lowercase(), b"boundary").ok_or(BoundaryError::Missing)?;
    let value = content_type[at..].splitn(2, |&byte| byte == b'=').nth(1).ok_or(BoundaryError::Missing)?;
    let boundary = match value {
        [b'"', quoted @ ..] => &quoted[..memchr::memchr(b'"', quoted).ok_or(BoundaryError::Unclosed)?],
        _ => &value[..memchr::memchr2(b',', b';', value).unwrap_or(value.len())],
    };
    if boundary.len() > LONGEST_BOUNDARY { Err(BoundaryError::TooLong) } else { Ok(boundary) }
}

/// Takes what precedes the first `stop` that is not in quotes, and drops the stop.
fn take_until<'a>(text: &mut &'a [u8], stop: u8) -> &'a [u8] {
    let (mut at, mut quote) = (0, None);
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != stop || quote.is_some()) {
        match quote {
            Some(open) if byte == b'\\' && text.get(at + 1) == Some(&open) => at += 1,
            Some(open) if byte == open => quote = None,
            None if b"\"'".contains(&byte) => quote = Some(byte),
            _ => {}
        }
        at += 1;
    }
    let (word, rest) = text.split_at(at);
    *text = &rest[rest.iter().take_while(|&&byte| byte == stop).count()..];
    word
}

/// A backslash escapes only itself and the quote, since browsers have sent Windows paths as they are.
fn unquote(text: &[u8]) -> Vec<u8> {
    let (quote, mut rest) = match text.trim_ascii_start() {
        [quote @ (b'"' | b'\''), rest @ ..] => (Some(*quote), rest),
        bare => (None, bare.split(u8::is_ascii_whitespace).next().unwrap_or_default()),
    };
    let mut value = Vec::new();
    loop {
        let (byte, after) = match rest {
            [b'\\', escaped, after @ ..] if *escaped == b'\\' || Some(*escaped) == quote => (escaped, after),
            [byte, after @ ..] if Some(*byte) != quote => (byte, after),
            _ => return value,
        };
        value.push(*byte);
        rest = after;
    }
}

/// The last parameter by this name.
pub fn find(mut header: &[u8], name: &str) -> Option<Vec<u8>> {
    let mut found = None;
    while !header.is_empty() {
        let mut pair = take_until(&mut header, b';').trim_ascii_start();
        if pair.contains(&b'=') && take_until(&mut pair, b'=').eq_ignore_ascii_case(name.as_bytes()) {
            found = Some(pair);
        }
    }
    found.map(unquote)
}
