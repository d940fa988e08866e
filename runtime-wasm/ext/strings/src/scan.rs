//! Finding the first byte of a kind, sixteen bytes at a time.

use std::arch::wasm32::*;
use std::ops::{BitOr, Not, RangeInclusive};

use phpc_core::Str;

/// Sixteen bytes, or the outcome of a test on each.
#[derive(Clone, Copy)]
pub struct Lanes(pub v128);

impl Lanes {
    #[inline(always)]
    pub fn is(self, byte: u8) -> Self {
        Self(u8x16_eq(self.0, u8x16_splat(byte)))
    }

    #[inline(always)]
    pub fn is_in(self, range: RangeInclusive<u8>) -> Self {
        Self(u8x16_le(u8x16_sub(self.0, u8x16_splat(*range.start())), u8x16_splat(range.end() - range.start())))
    }

    /// Below the space, or not ASCII.
    #[inline(always)]
    pub fn is_unprintable(self) -> Self {
        Self(i8x16_lt(self.0, i8x16_splat(b' ' as i8)))
    }

    #[inline(always)]
    pub fn is_alphanumeric(self) -> Self {
        self.is_in(b'0'..=b'9') | (self | Self(u8x16_splat(0x20))).is_in(b'a'..=b'z')
    }

    #[inline(always)]
    fn of(low: u64, high: u64) -> Self {
        Self(u64x2(low, high))
    }

    /// From fewer than sixteen bytes. The other lanes hold anything.
    #[inline(always)]
    fn of_few(bytes: &[u8]) -> Self {
        let bits = 8 * bytes.len() as u32;
        if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            Self::of(u64::from_le_bytes(*first), u64::from_le_bytes(*last).wrapping_shr(128 - bits))
        } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            Self::of(u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << (bits - 32), 0)
        } else {
            Self::of(bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)), 0)
        }
    }
}

impl BitOr for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(v128_or(self.0, other.0))
    }
}

impl Not for Lanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(v128_not(self.0))
    }
}

#[inline(always)]
pub fn load(bytes: &[u8; 16]) -> v128 {
    let number = u128::from_le_bytes(*bytes);
    u64x2(number as u64, (number >> 64) as u64)
}

#[inline(always)]
pub fn store(lanes: v128) -> [u8; 16] {
    (u128::from(u64x2_extract_lane::<0>(lanes)) | u128::from(u64x2_extract_lane::<1>(lanes)) << 64).to_le_bytes()
}

/// The number of bytes before the first one that passes the test.
#[inline(always)]
pub fn until(bytes: &[u8], test: impl Fn(Lanes) -> Lanes) -> usize {
    let mut rest = bytes;
    while let Some((block, after)) = rest.split_first_chunk() {
        let passed = u8x16_bitmask(test(Lanes(load(block))).0);
        if passed != 0 {
            return bytes.len() - rest.len() + passed.trailing_zeros() as usize;
        }
        rest = after;
    }
    let passed = u32::from(u8x16_bitmask(test(Lanes::of_few(rest)).0)) | 1 << rest.len();
    bytes.len() - rest.len() + passed.trailing_zeros() as usize
}

/// The bytes before the first one that passes the test, and the rest.
#[inline(always)]
pub fn split(bytes: &[u8], test: impl Fn(Lanes) -> Lanes) -> (&[u8], &[u8]) {
    bytes.split_at(until(bytes, test))
}

/// Copies the runs whose length `plain` gives, and between them lets `replace` write something for the start of the
/// rest and say how many bytes that stands for. A string that is plain throughout is shared.
#[inline]
pub fn rewrite(string: &Str, plain: impl Fn(&[u8]) -> usize, mut replace: impl FnMut(&mut Str, &[u8]) -> usize) -> Str {
    let (mut run, mut rest) = string.split_at(plain(string));
    if rest.is_empty() {
        return string.clone();
    }
    let mut out = Str::with_capacity(string.len() + string.len() / 8 + 16);
    loop {
        out.push_bytes(run);
        if rest.is_empty() {
            return out;
        }
        rest = &rest[replace(&mut out, rest)..];
        (run, rest) = rest.split_at(plain(rest));
    }
}
