//! Sets of bytes and of characters.

use crate::unicode::{self, MAX_CODE_POINT};
use std::ops::{BitAnd, BitOr, Not};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    pub const EMPTY: Self = Self([0; 4]);
    pub const ALL: Self = Self([!0; 4]);
    pub const ASCII: Self = Self([!0, !0, 0, 0]);
    pub const WORD: Self = Self::listed(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz");
    /// The bytes that can start a character in UTF-8.
    pub const UTF8_STARTS: Self = Self([!0, !0, 0, !0]);

    pub const fn listed(mut bytes: &[u8]) -> Self {
        let mut words = [0; 4];
        while let [byte, rest @ ..] = bytes {
            words[*byte as usize / 64] |= 1 << (*byte % 64);
            bytes = rest;
        }
        Self(words)
    }

    pub fn of(byte: u8) -> Self {
        Self::range(byte, byte)
    }

    pub fn range(first: u8, last: u8) -> Self {
        let below = |end: u32, word: usize| 1u64.unbounded_shl(end.saturating_sub(64 * word as u32)).wrapping_sub(1);
        Self(std::array::from_fn(|word| below(u32::from(last) + 1, word) & !below(first.into(), word)))
    }

    pub const fn contains(&self, byte: u8) -> bool {
        self.0[byte as usize >> 6] >> (byte & 63) & 1 != 0
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn bytes(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let index = self.0.iter().position(|&word| word != 0)?;
            let bit = self.0[index].trailing_zeros();
            self.0[index] &= self.0[index] - 1;
            Some(index as u8 * 64 + bit as u8)
        })
    }

    /// Roughly how many of a thousand bytes of text or code are members.
    pub fn frequency(&self) -> u32 {
        const COMMON: ByteSet = ByteSet::listed(b"0123456789\n.,\"/-()<>=_:");
        let count = |kind: Self| (*self & kind).count();
        let ascii = 140 * count(Self::of(b' ')) + 22 * count(Self::range(b'a', b'z')) + 6 * count(COMMON);
        ascii + 2 * count(Self::range(b' ', b'~')) + self.count()
    }

    pub fn only_member(&self) -> Option<u8> {
        self.bytes().next().filter(|_| self.count() == 1)
    }

    /// A mask of the bits in which all members agree, and those bits.
    pub fn common_bits(&self) -> (u8, u8) {
        let (all, any) = self.bytes().fold((!0, 0), |(all, any), byte| (all & byte, any | byte));
        (!(all ^ any), all & any)
    }

    /// Whether the common bits tell the members from all other bytes, as for a letter in either case.
    pub fn is_told_by_bits(&self) -> bool {
        matches!(self.count(), 1 | 2) && self.count() == 1 << self.common_bits().0.count_zeros()
    }

    /// Eight members from byte `8 * index` on, as one byte each that is 0 or 1.
    pub fn spread(&self, index: usize) -> u64 {
        let bits = self.0[index / 8] >> (index % 8 * 8) & 0xff;
        let isolated = bits.wrapping_mul(0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
        (isolated + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101
    }
}

impl BitOr for ByteSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for ByteSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Not for ByteSet {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// A set of code points. General categories stay a mask, so that `\w` or `\pL` costs little to compile.
#[derive(Clone, Default)]
pub struct CharSet {
    /// The members below U+0100. The other fields describe the rest.
    pub low: ByteSet,
    ranges: Vec<(u32, u32)>,
    categories: u32,
    inverted: bool,
}

impl CharSet {
    pub fn of(ranges: &[(u32, u32)]) -> Self {
        let mut set = Self::default();
        set.add_ranges(ranges, false);
        set
    }

    pub fn add_range(&mut self, first: u32, last: u32) {
        if first < 256 {
            self.low = self.low | ByteSet::range(first as u8, last.min(255) as u8);
        }
        if last >= 256 {
            self.ranges.push((first.max(256), last));
        }
    }

    /// Adds sorted ranges, or everything outside them.
    pub fn add_ranges(&mut self, ranges: &[(u32, u32)], negated: bool) {
        let mut next = 0;
        for &(first, last) in ranges {
            if !negated {
                self.add_range(first, last);
            } else if next < first {
                self.add_range(next, first - 1);
            }
            next = last + 1;
        }
        if negated && next <= MAX_CODE_POINT {
            self.add_range(next, MAX_CODE_POINT);
        }
    }

    /// Adds the general categories in `mask` and the characters in `extra`, or everything else.
    pub fn add_categories(&mut self, mask: u32, extra: ByteSet, negated: bool) {
        let low = unicode::latin1_ranges(mask).fold(extra, |set, (a, b)| set | ByteSet::range(a as u8, b as u8));
        self.low = self.low | if negated { !low } else { low };
        self.categories |= if negated { !mask } else { mask };
    }

    /// Ends the additions: sorts the ranges, and negates the set if asked.
    pub fn finish(mut self, negated: bool) -> Self {
        self.ranges.sort_unstable();
        self.ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        if self.categories == !0 || self.ranges == [(256, MAX_CODE_POINT)] {
            self = Self { low: self.low, inverted: !self.inverted, ..Self::default() };
        }
        if negated {
            (self.low, self.inverted) = (!self.low, !self.inverted);
        }
        self
    }

    /// The characters for which `keeps` holds, given whether each of two finished sets has them.
    pub fn combine(&self, other: &Self, keeps: fn(bool, bool) -> bool) -> Self {
        let ranges = self.ranges.iter().chain(&other.ranges);
        let mut bounds: Vec<u32> = ranges.flat_map(|&(first, last)| [first, last + 1]).chain(0..=256).collect();
        if self.categories | other.categories != 0 {
            bounds.extend(unicode::category_changes());
        }
        bounds.push(MAX_CODE_POINT + 1);
        bounds.sort_unstable();
        let mut set = Self::default();
        for pair in bounds.windows(2).filter(|pair| pair[0] < pair[1]) {
            if keeps(self.contains(pair[0]), other.contains(pair[0])) {
                set.add_range(pair[0], pair[1] - 1);
            }
        }
        set.finish(false)
    }

    pub fn contains(&self, c: u32) -> bool {
        if let Ok(byte) = u8::try_from(c) {
            return self.low.contains(byte);
        }
        let in_range = self.ranges.get(self.ranges.partition_point(|range| range.1 < c)).is_some_and(|r| r.0 <= c);
        (in_range || self.categories != 0 && self.categories & unicode::category(c) != 0) != self.inverted
    }

    fn is_beyond_ascii(&self, member: bool) -> bool {
        let high = if member { !self.low } else { self.low } & !ByteSet::ASCII;
        high == ByteSet::EMPTY && self.ranges.is_empty() && self.categories == 0 && self.inverted == member
    }

    pub fn is_ascii(&self) -> bool {
        self.is_beyond_ascii(false)
    }

    pub fn has_all_beyond_ascii(&self) -> bool {
        self.is_beyond_ascii(true)
    }

    /// The bytes that a member can start with.
    pub fn first_bytes(&self, utf: bool) -> ByteSet {
        if !utf {
            return self.low;
        }
        let mut bytes = self.low & ByteSet::ASCII;
        if bytes != self.low {
            bytes = bytes | ByteSet::range(0xc2, 0xc3);
        }
        if self.inverted || self.categories != 0 {
            return bytes | ByteSet::range(0xc4, 0xff);
        }
        let leads = |&(first, last): &(u32, u32)| ByteSet::range(unicode::lead_byte(first), unicode::lead_byte(last));
        self.ranges.iter().map(leads).fold(bytes, BitOr::bitor)
    }
}
