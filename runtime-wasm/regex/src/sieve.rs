//! Finds the positions where the bytes around allow a match to start.

use crate::set::ByteSet;
use crate::table::Nibbles;

/// The places that are tested: the byte before a start, and the first bytes of the match.
pub const PLACES: usize = 8;

pub struct Sieve {
    /// For each byte, a bit for each place where it cannot be.
    refusals: [u8; 256],
    /// The number of places up to the last that refuses anything.
    places: usize,
    /// The two places that allow the least, which are tested at sixteen positions at once.
    #[cfg_attr(not(target_feature = "simd128"), allow(dead_code))]
    probes: [(usize, Nibbles); 2],
}

impl Sieve {
    pub fn new(allowed: &[ByteSet; PLACES]) -> Self {
        let places = allowed.iter().rposition(|&bytes| bytes != ByteSet::ALL).map_or(0, |last| last + 1);
        let mut refusals = [0; 256];
        for (index, eight) in refusals.as_chunks_mut().0.iter_mut().enumerate() {
            let sets = allowed[..places].iter().enumerate();
            *eight = sets.fold(0, |bits, (place, &bytes)| bits | (!bytes).spread(index) << place).to_le_bytes();
        }
        let frequencies = allowed.map(|bytes| bytes.frequency());
        let rarest = |other| (0..PLACES).filter(|&place| place != other).min_by_key(|&place| frequencies[place]);
        let first = rarest(PLACES).unwrap_or(0);
        let probes = [first, rarest(first).unwrap_or(0)].map(|place| (place, Nibbles::new(allowed[place])));
        Self { refusals, places, probes }
    }

    /// Places outside the text allow anything.
    #[inline(always)]
    pub fn allows(&self, text: &[u8], at: usize) -> bool {
        let refuses = |place: usize| {
            let byte = text.get((at + place).wrapping_sub(1));
            byte.is_some_and(|&byte| self.refusals[usize::from(byte)] >> place & 1 != 0)
        };
        !(refuses(1) || refuses(0) || (2..self.places).any(refuses))
    }

    /// The first position from `at` on that it allows, or else the end of the text.
    #[inline(always)]
    pub fn next(&self, text: &[u8], mut at: usize) -> usize {
        while at < text.len() && !self.allows(text, at) {
            at += 1;
            #[cfg(target_feature = "simd128")]
            if text.len() >= at + PLACES + 15 {
                at = self.skip(text, at);
            } else {
                while text.get(at).is_some_and(|&byte| self.refusals[usize::from(byte)] & 2 != 0) {
                    at += 1;
                }
            }
        }
        at
    }

    /// Passes over positions that the probes refuse, while a whole window is left.
    #[cfg(target_feature = "simd128")]
    #[inline(never)]
    fn skip(&self, text: &[u8], mut at: usize) -> usize {
        while let Some(window) = text[at - 1..].first_chunk::<{ PLACES + 16 }>() {
            let probe = |(place, set): &(usize, Nibbles)| {
                window[place % PLACES..].first_chunk().map_or(0, |chunk| set.members_in(chunk))
            };
            let candidates = probe(&self.probes[0]) & probe(&self.probes[1]);
            if candidates != 0 {
                return at + candidates.trailing_zeros() as usize;
            }
            at += 16;
        }
        at
    }
}
