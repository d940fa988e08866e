//! The settings that may open a pattern, such as `(*UTF)`, and the check of its encoding.

use super::{Newline, Parser, Result, fail_at};

impl Parser<'_> {
    pub(super) fn prologue(&mut self) -> Result<()> {
        loop {
            let start = self.at;
            if !(self.eat_text("(*") && self.setting() && self.eat(b')')) {
                self.at = start;
                break;
            }
        }
        match std::str::from_utf8(self.text) {
            Err(error) if self.utf() => fail_at(utf8_fault(&self.text[error.valid_up_to()..]), error.valid_up_to()),
            _ => Ok(()),
        }
    }

    fn setting(&mut self) -> bool {
        match self.take_while(|b| b.is_ascii_alphanumeric() || b == b'_') {
            b"UTF" | b"UTF8" => self.flags.options.utf = true,
            b"UCP" => self.flags.options.unicode_classes = true,
            b"CASELESS_RESTRICT" => self.flags.options.caseless_restrict = true,
            b"NOTEMPTY" => self.settings.not_empty = true,
            b"NOTEMPTY_ATSTART" => self.settings.not_empty_at_start = true,
            b"CR" => self.newline = Newline::Cr,
            b"LF" => self.newline = Newline::Lf,
            b"CRLF" => self.newline = Newline::CrLf,
            b"ANYCRLF" => self.newline = Newline::AnyCrLf,
            b"ANY" => self.newline = Newline::Any,
            b"NUL" => self.newline = Newline::Nul,
            b"BSR_ANYCRLF" => self.line_break_is_cr_or_lf = true,
            b"BSR_UNICODE" => self.line_break_is_cr_or_lf = false,
            b"LIMIT_MATCH" if self.eat(b'=') => self.settings.backtrack_limit = self.decimal(),
            // These tune PCRE2's own matchers, and its JIT ignores the limits.
            b"LIMIT_DEPTH" | b"LIMIT_RECURSION" | b"LIMIT_HEAP" => return self.eat(b'=') && self.decimal().is_some(),
            b"NO_JIT" | b"NO_AUTO_POSSESS" | b"NO_DOTSTAR_ANCHOR" | b"NO_START_OPT" => {}
            _ => return false,
        }
        true
    }
}

/// What is wrong with the sequence that `text` starts with.
fn utf8_fault(text: &[u8]) -> &'static str {
    const MISSING: [&str; 5] = [
        "UTF-8 error: 1 byte missing at end",
        "UTF-8 error: 2 bytes missing at end",
        "UTF-8 error: 3 bytes missing at end",
        "UTF-8 error: 4 bytes missing at end",
        "UTF-8 error: 5 bytes missing at end",
    ];
    const BAD_TAIL: [&str; 5] = [
        "UTF-8 error: byte 2 top bits not 0x80",
        "UTF-8 error: byte 3 top bits not 0x80",
        "UTF-8 error: byte 4 top bits not 0x80",
        "UTF-8 error: byte 5 top bits not 0x80",
        "UTF-8 error: byte 6 top bits not 0x80",
    ];
    let length = text[0].leading_ones() as usize;
    match length {
        1 => "UTF-8 error: isolated byte with 0x80 bit set",
        7.. => "UTF-8 error: illegal byte (0xfe or 0xff)",
        _ if text.len() < length => MISSING[length - text.len() - 1],
        _ => match (text[1..length].iter().position(|&b| b & 0xc0 != 0x80), text[0]) {
            (Some(index), _) => BAD_TAIL[index],
            (_, ..0xe0) => "UTF-8 error: overlong 2-byte sequence",
            (_, 0xe0) => "UTF-8 error: overlong 3-byte sequence",
            (_, 0xe1..0xf0) => "UTF-8 error: code points 0xd800-0xdfff are not defined",
            (_, 0xf0) => "UTF-8 error: overlong 4-byte sequence",
            (_, 0xf1..0xf8) => "UTF-8 error: code points greater than 0x10ffff are not defined",
            (_, 0xf8..0xfc) => "UTF-8 error: 5-byte character is not allowed (RFC 3629)",
            _ => "UTF-8 error: 6-byte character is not allowed (RFC 3629)",
        },
    }
}
