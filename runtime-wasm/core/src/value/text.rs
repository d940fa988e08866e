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
    buffer: [u8; Self::MOST],
    start: usize,
}

impl Digits {
    /// The longest that an integer can be.
    pub const MOST: usize = 20;

    #[inline]
    pub fn new(number: i64) -> Self {
        let mut digits = Self::unsigned(number.unsigned_abs());
        if number < 0 {
            digits.prepend(b'-');
        }
        digits
    }

    pub fn unsigned(mut number: u64) -> Self {
        let mut digits = Self { buffer: [0; _], start: Self::MOST };
        while number > u32::MAX.into() {
            digits.prepend(b'0' + (number % 10) as u8);
            number /= 10;
        }
        // Engines divide by a constant slowly, so the common sizes multiply by the reciprocal.
        loop {
            let quotient = (number * 0xcccc_cccd) >> 35;
            digits.prepend(b'0' + (number - quotient * 10) as u8);
            number = quotient;
            if number == 0 {
                return digits;
            }
        }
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
