//! Messages built from bytes and numbers, without the weight of `core::fmt` or its need for UTF-8.

use std::borrow::Cow;

use phpc_abi::codec::Text;

use crate::{Key, Str};

/// Builds a [`Str`] from a template, in which each `{}` takes the next [`Piece`]. No other brace is special.
#[macro_export]
macro_rules! text {
    ($template:expr $(, $piece:expr)* $(,)?) => {{
        const {
            let pieces: &[&str] = &[$(stringify!($piece)),*];
            assert!($crate::value::text::placeholders($template) == pieces.len(), "one argument for each placeholder");
        }
        $crate::value::text::fill($template, &[$(&$piece as &dyn $crate::value::text::Piece),*])
    }};
}

/// What C would see of the bytes.
pub fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)
}

/// What [`text!`] can print.
pub trait Piece {
    fn append_to(&self, out: &mut Str);
}

#[doc(hidden)]
pub const fn placeholders(template: &str) -> usize {
    let (mut rest, mut count) = (template.as_bytes(), 0);
    while let [_, tail @ ..] = rest {
        count += matches!(rest, [b'{', b'}', ..]) as usize;
        rest = tail;
    }
    count
}

#[doc(hidden)]
#[inline(never)]
pub fn fill(template: &str, pieces: &[&dyn Piece]) -> Str {
    let mut rest = template.as_bytes();
    let mut out = Str::with_capacity(rest.len() + 8 * pieces.len());
    for piece in pieces {
        let Some(at) = rest.windows(2).position(|pair| matches!(pair, b"{}")) else { break };
        out.push_bytes(&rest[..at]);
        piece.append_to(&mut out);
        rest = &rest[at + 2..];
    }
    out.push_bytes(rest);
    out
}

/// An integer in decimal, on the stack.
pub struct Digits {
    buffer: [u8; Self::END],
    start: usize,
}

impl Digits {
    /// The longest that an integer can be.
    pub const MOST: usize = 20;
    const END: usize = Self::MOST.next_multiple_of(8);
    const PAST_EIGHT: u64 = 100_000_000;
    const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

    #[inline]
    pub fn new(number: i64) -> Self {
        let mut digits = Self::unsigned(number.unsigned_abs());
        if number < 0 {
            digits.prepend(b'-');
        }
        digits
    }

    #[inline(always)]
    pub fn unsigned(number: u64) -> Self {
        let mut digits = Self { buffer: [0; _], start: Self::END };
        digits.prepend_number(number);
        digits
    }

    /// It works in place, since a copy of digits that were just written would have to wait for them.
    #[inline(never)]
    fn prepend_number(&mut self, mut number: u64) {
        while number >= Self::PAST_EIGHT {
            self.prepend_eight(Self::eight(number % Self::PAST_EIGHT));
            number /= Self::PAST_EIGHT;
        }
        let first = Self::eight(number);
        self.prepend_eight(first);
        self.start += Self::leading_zeros(first);
    }

    /// The text of a number of up to eight digits, as the low bytes of a word, and its length.
    #[inline(always)]
    pub(crate) fn in_word(number: u64) -> Option<(u64, usize)> {
        let digits = (number < Self::PAST_EIGHT).then(|| Self::eight(number))?;
        let skipped = Self::leading_zeros(digits);
        Some(((digits | Self::ZEROS) >> (8 * skipped), 8 - skipped))
    }

    /// Eight digits, the first in the lowest byte. Each step halves all groups at once, dividing by a multiplication.
    #[inline(always)]
    fn eight(number: u64) -> u64 {
        let high = (number * 109_951_163) >> 40;
        let fours = high | (number - high * 10_000) << 32;
        let high = (fours * 10_486) >> 20 & 0x7f_0000_007f;
        let twos = high | (fours - high * 100) << 16;
        let high = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
        high | (twos - high * 10) << 8
    }

    /// The last digit is never one of them.
    #[inline(always)]
    fn leading_zeros(eight: u64) -> usize {
        (eight | 1 << 56).trailing_zeros() as usize / 8
    }

    #[inline(always)]
    fn prepend_eight(&mut self, eight: u64) {
        self.start -= 8;
        self.buffer[self.start..][..8].copy_from_slice(&(eight | Self::ZEROS).to_le_bytes());
    }

    #[inline(always)]
    fn prepend(&mut self, byte: u8) {
        self.start -= 1;
        self.buffer[self.start] = byte;
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }
}

macro_rules! pieces {
    ($($($ty:ty),*: |$piece:ident| $bytes:expr;)*) => {$($(
        impl Piece for $ty {
            fn append_to(&self, out: &mut Str) {
                let $piece = self;
                out.push_bytes($bytes);
            }
        }
    )*)*};
}

pieces! {
    [u8], Vec<u8>, Str, Text, Cow<'_, [u8]>: |bytes| bytes;
    str, String: |text| text.as_bytes();
    char: |character| character.encode_utf8(&mut [0; 4]).as_bytes();
    i64: |number| Digits::new(*number).as_bytes();
    i32, isize: |number| Digits::new(*number as i64).as_bytes();
    u64: |number| Digits::unsigned(*number).as_bytes();
    u16, u32, usize: |number| Digits::unsigned(*number as u64).as_bytes();
}

/// With as many digits as tell it from every other float, as in PHP's messages.
impl Piece for f64 {
    fn append_to(&self, out: &mut Str) {
        crate::convert::float::append(out, *self, crate::convert::float::SHORTEST);
    }
}

impl<const N: usize> Piece for [u8; N] {
    fn append_to(&self, out: &mut Str) {
        out.push_bytes(self);
    }
}

impl Piece for Key {
    fn append_to(&self, out: &mut Str) {
        match self {
            Key::Int(number) => number.append_to(out),
            Key::Str(string) => out.push_bytes(string),
        }
    }
}

impl<T: Piece + ?Sized> Piece for &T {
    fn append_to(&self, out: &mut Str) {
        (**self).append_to(out);
    }
}

impl Str {
    pub fn append(&mut self, piece: impl Piece) {
        piece.append_to(self);
    }
}
