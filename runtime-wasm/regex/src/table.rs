//! Tables that classify a byte with one load, and find the first of a set of bytes sixteen at a time.

use crate::set::ByteSet;

pub const FIRST: u8 = 1;
pub const SECOND: u8 = 2;
const STOP: u8 = 4;

/// Two sets of bytes, whose meaning the instruction gives, and the set that a scan stops at.
#[derive(Clone, Copy, PartialEq)]
pub struct Sets {
    pub first: ByteSet,
    pub second: ByteSet,
    pub stops: ByteSet,
}

pub struct Table {
    entries: [u8; 256],
    #[cfg_attr(not(target_feature = "simd128"), allow(dead_code))]
    stops: Nibbles,
}

impl Table {
    pub fn new(Sets { first, second, stops }: Sets) -> Self {
        let mut entries = [0; 256];
        for (index, eight) in entries.as_chunks_mut().0.iter_mut().enumerate() {
            *eight = (first.spread(index) | second.spread(index) << 1 | stops.spread(index) << 2).to_le_bytes();
        }
        Self { entries, stops: Nibbles::new(stops) }
    }

    /// Has the bits `FIRST` and `SECOND` of the sets that hold the byte.
    #[inline(always)]
    pub fn entry(&self, byte: u8) -> u8 {
        self.entries[usize::from(byte)]
    }

    #[inline(always)]
    pub fn is_first(&self, byte: u8) -> bool {
        self.entry(byte) & FIRST != 0
    }

    /// The position of the first stop from `at` on, or else the length of the text.
    #[inline(always)]
    pub fn next_stop(&self, text: &[u8], mut at: usize) -> usize {
        while text.get(at).is_some_and(|&byte| self.entry(byte) & STOP == 0) {
            at += 1;
            #[cfg(target_feature = "simd128")]
            if let Some(last) = text.last_chunk() {
                while let Some(chunk) = text[at..].first_chunk() {
                    match self.stops.members_in(chunk) {
                        0 => at += 16,
                        stops => return at + stops.trailing_zeros() as usize,
                    }
                }
                let stops = (self.stops.members_in(last) | 1 << 16) >> (at + 16 - text.len());
                return at + stops.trailing_zeros() as usize;
            }
        }
        at
    }
}

/// A set in the form that vector instructions can look up. There is a half for the bytes below 128 and one for the
/// others. Byte `low` of each has bit `high % 8` for the member `16 * high + low`.
#[cfg_attr(not(target_feature = "simd128"), allow(dead_code))]
pub struct Nibbles([[u64; 2]; 2]);

impl Nibbles {
    pub fn new(members: ByteSet) -> Self {
        let mut halves = [[0; 2]; 2];
        for index in 0..32 {
            halves[index / 16][index % 2] |= members.spread(index) << (index / 2 % 8);
        }
        Self(halves)
    }

    /// A bit for each byte that is a member.
    #[cfg(target_feature = "simd128")]
    #[inline(always)]
    pub fn members_in(&self, chunk: &[u8; 16]) -> u32 {
        use std::arch::wasm32::*;
        const BITS: u64 = 0x8040_2010_0804_0201;
        let halves = chunk.as_chunks().0;
        let bytes = u64x2(u64::from_le_bytes(halves[0]), u64::from_le_bytes(halves[1]));
        // A swizzle gives 0 for an index of 16 or more, so the top bit chooses between the two halves.
        let index = v128_and(bytes, u8x16_splat(0x8f));
        let [ascii, others] = &self.0;
        let rows = v128_or(
            u8x16_swizzle(u64x2(ascii[0], ascii[1]), index),
            u8x16_swizzle(u64x2(others[0], others[1]), v128_xor(index, u8x16_splat(0x80))),
        );
        let bits = u8x16_swizzle(u64x2(BITS, BITS), u8x16_shr(bytes, 4));
        u8x16_bitmask(u8x16_eq(v128_and(rows, bits), bits)).into()
    }
}

/// A test of up to eight bytes at once: the bits in `mask` must be those of `value`.
#[derive(Clone, Copy, Default)]
pub struct Word {
    mask: u64,
    value: u64,
}

impl Word {
    pub const BYTES: usize = 8;

    /// Tests the bits that the members of each set have in common.
    pub fn of(sets: &[ByteSet]) -> Self {
        sets.iter().take(Self::BYTES).rev().fold(Self::default(), |word, set| {
            let (mask, value) = set.common_bits();
            Self { mask: word.mask << 8 | u64::from(mask), value: word.value << 8 | u64::from(value) }
        })
    }

    /// The bytes from `at`, with zeros past the end.
    #[inline(always)]
    pub fn load(text: &[u8], at: usize) -> u64 {
        let rest = &text[at..];
        match (rest.first_chunk(), text.last_chunk()) {
            (Some(next), _) => u64::from_le_bytes(*next),
            (_, Some(last)) => u64::from_le_bytes(*last).unbounded_shr(8 * (Self::BYTES - rest.len()) as u32),
            _ => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        }
    }

    #[inline(always)]
    pub fn accepts(&self, bytes: u64) -> bool {
        bytes & self.mask == self.value
    }
}
