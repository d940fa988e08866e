//! The generators themselves.

use phpc_core::os;
use phpc_core::prelude::*;

use crate::source::Source;

pub fn entropy<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    os::random(&mut bytes);
    bytes
}

/// The operating system's generator.
pub struct Secure;

impl Source for Secure {
    fn generate(&mut self, _: &mut Ctx) -> Result<(u64, usize)> {
        Ok((u64::from_le_bytes(entropy()), 8))
    }
}

/// The Mersenne Twister, MT19937.
#[derive(Clone)]
pub struct Twister {
    pub state: Box<[u32; Self::WORDS]>,
    pub used: usize,
    /// `MT_RAND_PHP`: the mistakes of PHP before 7.1.
    pub is_legacy: bool,
}

impl Twister {
    pub const WORDS: usize = 624;

    pub fn new(seed: Option<i64>, is_legacy: bool) -> Self {
        let mut state = Box::new([seed.map_or_else(|| u32::from_le_bytes(entropy()), |seed| seed as u32); Self::WORDS]);
        for index in 1..Self::WORDS {
            let previous = state[index - 1];
            state[index] = (previous ^ previous >> 30).wrapping_mul(1_812_433_253).wrapping_add(index as u32);
        }
        let mut twister = Self { state, used: 0, is_legacy };
        twister.twist();
        twister
    }

    #[inline(never)]
    fn twist(&mut self) {
        let wrap = |index: usize| if index < Self::WORDS { index } else { index - Self::WORDS };
        for index in 0..Self::WORDS {
            let (own, next) = (self.state[index], self.state[wrap(index + 1)]);
            let low_bit = if self.is_legacy { own } else { next } & 1;
            let mixed = own & 0x8000_0000 | next & 0x7fff_ffff;
            self.state[index] = self.state[wrap(index + 397)] ^ (mixed >> 1) ^ (low_bit.wrapping_neg() & 0x9908_b0df);
        }
        self.used = 0;
    }

    #[inline(always)]
    pub fn next(&mut self) -> u32 {
        if self.used >= Self::WORDS {
            self.twist();
        }
        let mut word = self.state[self.used];
        self.used += 1;
        word ^= word >> 11;
        word ^= word << 7 & 0x9d2c_5680;
        word ^= word << 15 & 0xefc6_0000;
        word ^ word >> 18
    }

    /// As `mt_rand` draws it, which in the legacy mode is by biased scaling.
    #[inline]
    pub fn ranged(&mut self, ctx: &mut Ctx, min: i64, max: i64) -> Result<i64> {
        if !self.is_legacy {
            return self.between(ctx, min, max);
        }
        let fraction = f64::from(self.next() >> 1) / f64::from(1u32 << 31);
        Ok(min.wrapping_add_unsigned(((max as f64 - min as f64 + 1.0) * fraction) as u64))
    }
}

impl Source for Twister {
    #[inline(always)]
    fn generate(&mut self, _: &mut Ctx) -> Result<(u64, usize)> {
        Ok((self.next().into(), 4))
    }
}

/// O'Neill's permuted congruential generator, 128 bits with one sequence and the XSL RR output.
#[derive(Clone)]
pub struct Pcg(pub u128);

impl Pcg {
    const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
    const INCREMENT: u128 = 0x5851_f42d_4c95_7f2d_1405_7b7e_f767_814f;

    pub fn new(seed: u128) -> Self {
        let mut pcg = Self(Self::INCREMENT.wrapping_add(seed));
        pcg.advance(1);
        pcg
    }

    #[inline]
    pub fn advance(&mut self, mut steps: u64) {
        let (mut multiplier, mut increment) = (Self::MULTIPLIER, Self::INCREMENT);
        while steps > 0 {
            if steps % 2 == 1 {
                self.0 = self.0.wrapping_mul(multiplier).wrapping_add(increment);
            }
            increment = increment.wrapping_mul(multiplier.wrapping_add(1));
            multiplier = multiplier.wrapping_mul(multiplier);
            steps /= 2;
        }
    }

    pub fn next(&mut self) -> u64 {
        self.advance(1);
        ((self.0 >> 64) as u64 ^ self.0 as u64).rotate_right((self.0 >> 122) as u32)
    }
}

/// Blackman and Vigna's xoshiro256**.
#[derive(Clone)]
pub struct Xoshiro(pub [u64; 4]);

impl Xoshiro {
    pub const JUMP: [u64; 4] =
        [0x180e_c6d3_3cfd_0aba, 0xd5a6_1266_f0c9_392c, 0xa958_2618_e03f_c9aa, 0x39ab_dc45_29b1_661c];
    pub const LONG_JUMP: [u64; 4] =
        [0x76e1_5d3e_fefd_cbbf, 0xc500_4e44_1c52_2fb3, 0x7771_0069_854e_e241, 0x3910_9bb0_2acb_e635];

    /// Spreads the seed with SplitMix64.
    pub fn new(mut seed: u64) -> Self {
        Self(std::array::from_fn(|_| {
            seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let word = (seed ^ seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            word ^ word >> 31
        }))
    }

    pub fn next(&mut self) -> u64 {
        let [a, b, c, d] = self.0;
        self.0 = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ b << 17, (d ^ b).rotate_left(45)];
        b.wrapping_mul(5).rotate_left(7).wrapping_mul(9)
    }

    pub fn jump(&mut self, polynomial: [u64; 4]) {
        let mut sum = [0; 4];
        for bit in 0..256 {
            if polynomial[bit / 64] >> (bit % 64) & 1 == 1 {
                sum = std::array::from_fn(|index| sum[index] ^ self.0[index]);
            }
            self.next();
        }
        self.0 = sum;
    }
}
