//! The filters that take no parameters.

use std::rc::Rc;

use super::{Filter, transform};

fn rot13(byte: &u8) -> u8 {
    match byte.to_ascii_lowercase() {
        b'a'..=b'm' => byte + 13,
        b'n'..=b'z' => byte - 13,
        _ => *byte,
    }
}

pub(super) fn create(name: &[u8]) -> Option<Rc<dyn Filter>> {
    let change: fn(&u8) -> u8 = match name {
        b"string.rot13" => rot13,
        b"string.toupper" => u8::to_ascii_uppercase,
        b"string.tolower" => u8::to_ascii_lowercase,
        b"consumed" => |&byte| byte,
        b"dechunk" => {
            let mut state = Chunks::BeforeSize;
            return Some(transform(move |_, input, _| {
                Ok(Some(input.iter().copied().filter(|&byte| state.keeps(byte)).collect()))
            }));
        }
        _ => return None,
    };
    Some(transform(move |_, input, _| Ok(Some(input.iter().map(change).collect()))))
}

/// Where a reader of HTTP's chunked encoding is.
#[derive(Clone, Copy)]
enum Chunks {
    BeforeSize,
    InSize(u64),
    AfterSize(u64),
    InBody(u64),
    AfterBody,
    Trailer,
    /// It was not chunked after all, so the rest passes as it is.
    Broken,
}

impl Chunks {
    fn keeps(&mut self, byte: u8) -> bool {
        let was_body = matches!(self, Self::InBody(_));
        *self = match (*self, char::from(byte).to_digit(16).map(u64::from)) {
            (Self::BeforeSize, Some(digit)) => Self::InSize(digit),
            (Self::InSize(size), Some(digit)) => Self::InSize(size << 4 | digit),
            (Self::InSize(0) | Self::AfterSize(0), _) if byte == b'\n' => Self::Trailer,
            (Self::InSize(size) | Self::AfterSize(size), _) if byte == b'\n' => Self::InBody(size),
            (Self::InSize(size) | Self::AfterSize(size), _) => Self::AfterSize(size),
            (Self::InBody(1), _) => Self::AfterBody,
            (Self::InBody(left), _) => Self::InBody(left - 1),
            (Self::AfterBody, _) if byte == b'\r' => Self::AfterBody,
            (Self::AfterBody, _) if byte == b'\n' => Self::BeforeSize,
            (Self::Trailer, _) => Self::Trailer,
            _ => Self::Broken,
        };
        was_body || matches!(self, Self::Broken)
    }
}
