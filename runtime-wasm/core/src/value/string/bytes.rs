//! Hashing, comparing and copying the few bytes that most strings have.

use std::arch::wasm32::v128;
use std::ptr;

const LONGEST_INLINE_COPY: usize = 384;

/// The hash of a string, which is never zero.
#[inline]
pub const fn hash_bytes(bytes: &[u8]) -> u32 {
    let Some(last) = bytes.last_chunk() else { return hash_short(short_code(bytes)) };
    let (mut state, mut rest) = ((bytes.len() as u64) << 56, bytes);
    while let Some((word, tail @ [_, ..])) = rest.split_first_chunk() {
        state = mix(state, u64::from_le_bytes(*word));
        rest = tail;
    }
    hash_short(state ^ u64::from_le_bytes(*last))
}

const fn mix(state: u64, word: u64) -> u64 {
    let product = (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 32)
}

/// The longest string that one word can stand for.
pub(crate) const LONGEST_SHORT: usize = 7;

/// The bytes of a short string, under its length in the top byte.
#[inline]
pub(crate) const fn short_code(bytes: &[u8]) -> u64 {
    let length = bytes.len();
    let word = if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u32::from_le_bytes(*first) as u64 | (u32::from_le_bytes(*last) as u64) << (8 * (length - 4))
    } else if let [first, ..] = bytes {
        *first as u64
            | (bytes[length / 2] as u64) << (8 * (length / 2))
            | (bytes[length - 1] as u64) << (8 * (length - 1))
    } else {
        0
    };
    word | (length as u64) << 56
}

/// The hash of the string that has this [`short_code`].
#[inline(always)]
pub(crate) const fn hash_short(code: u64) -> u32 {
    (mix(mix(0, code), 0) >> 32) as u32 | 1 << 31
}

/// Compares a word at a time, since Wasm has no instruction for it and `memcmp` goes byte by byte.
#[inline]
pub fn bytes_equal(left: &[u8], right: &[u8]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    let word = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes);
    match (left.last_chunk(), right.last_chunk()) {
        (Some(left_end), Some(right_end)) => {
            word(left_end) == word(right_end)
                && left.as_chunks().0.iter().zip(right.as_chunks().0).all(|(a, b)| word(a) == word(b))
        }
        _ => left.iter().zip(right).all(|(a, b)| a == b),
    }
}

/// Copies `source` to `target`. Short runs are moved inline, as `memory.copy` is a call into the engine.
///
/// # Safety
/// `target` has room for the bytes, and does not overlap them.
#[inline]
pub(crate) unsafe fn copy_bytes(source: &[u8], target: *mut u8) {
    /// Copies the first and the last `T`, which together cover the run.
    #[inline(always)]
    unsafe fn ends<T>(from: *const u8, to: *mut u8, length: usize) {
        let last = length - size_of::<T>();
        // SAFETY: the caller's length is at least that of a `T`.
        unsafe {
            to.cast::<T>().write_unaligned(from.cast::<T>().read_unaligned());
            to.add(last).cast::<T>().write_unaligned(from.add(last).cast::<T>().read_unaligned());
        }
    }
    let (from, length) = (source.as_ptr(), source.len());
    // SAFETY: each arm touches only the first `length` bytes on either side.
    unsafe {
        if length < 8 {
            match length {
                4.. => ends::<u32>(from, target, length),
                2.. => ends::<u16>(from, target, length),
                1 => *target = *from,
                0 => {}
            }
        } else if length <= 16 {
            ends::<u64>(from, target, length);
        } else if length <= 32 {
            ends::<v128>(from, target, length);
        } else if length <= LONGEST_INLINE_COPY {
            let mut at = 0;
            while at + 32 < length {
                ends::<v128>(from.add(at), target.add(at), 32);
                at += 32;
            }
            ends::<v128>(from.add(length - 32), target.add(length - 32), 32);
        } else {
            ptr::copy_nonoverlapping(from, target, length);
        }
    }
}

/// The same out of line. It gives the end of the copy.
#[inline(never)]
pub(super) unsafe fn copy_long(source: &[u8], target: *mut u8) -> *mut u8 {
    // SAFETY: as for `copy_bytes`.
    unsafe {
        copy_bytes(source, target);
        target.add(source.len())
    }
}
