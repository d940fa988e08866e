//! Yann Collet's xxHash. The two older forms are written here, since their state must be one that can be saved.

use phpc_core::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_secret, xxh3_64_with_seed, xxh3_128_with_secret, xxh3_128_with_seed};

use crate::engine::{Engine, Iterated, Words, little_endian_32, little_endian_64};

const P32: [u32; 5] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d, 0x27d4_eb2f, 0x1656_67b1];
const P64: [u64; 5] =
    [0x9e37_79b1_85eb_ca87, 0xc2b2_ae3d_27d4_eb4f, 0x1656_67b1_9e37_79f9, 0x85eb_ca77_c2b2_ae63, 0x27d4_eb2f_1656_67c5];
const MERGE_ROTATIONS: [u32; 4] = [1, 7, 12, 18];
/// The lane that holds the seed until a whole block has come.
const SEED: usize = 2;

fn lanes(seed: u64, first: u64, second: u64) -> [u64; 4] {
    [seed.wrapping_add(first).wrapping_add(second), seed.wrapping_add(second), seed, seed.wrapping_sub(first)]
}

pub fn xxh32(seed: u64) -> Box<dyn Engine> {
    fn round(hash: u32, input: u32, before: u32, rotation: u32, after: u32) -> u32 {
        hash.wrapping_add(input.wrapping_mul(before)).rotate_left(rotation).wrapping_mul(after)
    }
    let absorb = |words: &mut Words, _, data: &[u8]| {
        for block in data.chunks_exact(16).map(little_endian_32::<4>) {
            (0..4).for_each(|lane| words[lane] = round(words[lane] as u32, block[lane], P32[1], 13, P32[0]).into());
        }
    };
    Iterated::start(&lanes(seed, P32[0].into(), P32[1].into()), 0, 16, absorb, |state| {
        let rotated = state.words.iter().zip(MERGE_ROTATIONS).map(|(&lane, by)| (lane as u32).rotate_left(by));
        let hash = if state.length < 16 {
            P32[4].wrapping_add(state.words[SEED] as u32)
        } else {
            rotated.fold(0, u32::wrapping_add)
        };
        let (words, bytes) = state.tail.as_chunks();
        let hash = hash.wrapping_add(state.length as u32);
        let hash = words.iter().fold(hash, |hash, word| round(hash, u32::from_le_bytes(*word), P32[2], 17, P32[3]));
        let hash = bytes.iter().fold(hash, |hash, &byte| round(hash, byte.into(), P32[4], 11, P32[0]));
        let hash = (hash ^ hash >> 15).wrapping_mul(P32[1]);
        let hash = (hash ^ hash >> 13).wrapping_mul(P32[2]);
        (hash ^ hash >> 16).to_be_bytes().into()
    })
}

pub fn xxh64(seed: u64) -> Box<dyn Engine> {
    fn round(hash: u64, input: u64) -> u64 {
        hash.wrapping_add(input.wrapping_mul(P64[1])).rotate_left(31).wrapping_mul(P64[0])
    }
    fn mix(hash: u64, input: u64, rotation: u32, multiplier: u64, addend: u64) -> u64 {
        (hash ^ input).rotate_left(rotation).wrapping_mul(multiplier).wrapping_add(addend)
    }
    let absorb = |words: &mut Words, _, data: &[u8]| {
        for block in data.chunks_exact(32).map(little_endian_64::<4>) {
            (0..4).for_each(|lane| words[lane] = round(words[lane], block[lane]));
        }
    };
    Iterated::start(&lanes(seed, P64[0], P64[1]), 0, 32, absorb, |state| {
        let sum =
            state.words.iter().zip(MERGE_ROTATIONS).map(|(lane, by)| lane.rotate_left(by)).fold(0, u64::wrapping_add);
        let merged = state.words[..4].iter().fold(sum, |hash, &lane| mix(hash, round(0, lane), 0, P64[0], P64[3]));
        let hash =
            if state.length < 32 { P64[4].wrapping_add(state.words[SEED]) } else { merged }.wrapping_add(state.length);
        let (words, rest) = state.tail.as_chunks();
        let (halves, bytes) = rest.as_chunks();
        let hash =
            words.iter().fold(hash, |hash, word| mix(hash, round(0, u64::from_le_bytes(*word)), 27, P64[0], P64[3]));
        let hash = halves.iter().fold(hash, |hash, half| {
            mix(hash, P64[0].wrapping_mul(u32::from_le_bytes(*half).into()), 23, P64[1], P64[2])
        });
        let hash = bytes.iter().fold(hash, |hash, &byte| mix(hash, P64[4].wrapping_mul(byte.into()), 11, P64[0], 0));
        let hash = (hash ^ hash >> 33).wrapping_mul(P64[1]);
        let hash = (hash ^ hash >> 29).wrapping_mul(P64[2]);
        (hash ^ hash >> 32).to_be_bytes().into()
    })
}

#[derive(Clone)]
struct Third {
    wide: bool,
    input: Input,
}

#[derive(Clone)]
enum Input {
    /// The state of a stream is large, so it is not made for a short input.
    Short {
        seed: u64,
        data: Vec<u8>,
    },
    Streamed(Box<Xxh3>),
    /// The crate streams only with a secret of the default length, so with a secret the input is gathered.
    Gathered {
        secret: Str,
        data: Vec<u8>,
    },
}

pub fn xxh3<const WIDE: bool>(seed: u64) -> Box<dyn Engine> {
    Box::new(Third { wide: WIDE, input: Input::Short { seed, data: Vec::new() } })
}

pub fn with_secret(ctx: &mut Ctx, name: &str, wide: bool, secret: &Value) -> Result<Box<dyn Engine>> {
    const SHORTEST: usize = 136;
    const LONGEST: usize = 256;
    if secret.as_str().is_none() {
        ctx.builtin_deprecated(
            "Passing a secret of a type other than string is deprecated because it implicitly converts to a string, \
             potentially hiding bugs",
        )?;
    }
    let mut secret = secret.to_str(ctx)?;
    if secret.len() < SHORTEST {
        return Err(ctx.error(text!(
            "{}: Secret length must be >= {} bytes, {} bytes passed",
            name,
            SHORTEST,
            secret.len()
        )));
    }
    if secret.len() > LONGEST {
        ctx.builtin_warning(text!("{}: Secret content exceeding {} bytes discarded", name, LONGEST))?;
        secret.resize(LONGEST, 0);
    }
    Ok(Box::new(Third { wide, input: Input::Gathered { secret, data: Vec::new() } }))
}

impl Engine for Third {
    fn update(&mut self, more: &[u8]) {
        const LONGEST_SHORT: usize = 4096;
        match &mut self.input {
            Input::Short { seed, data } if data.len() + more.len() > LONGEST_SHORT => {
                let mut state = Box::new(Xxh3::with_seed(*seed));
                state.update(data);
                state.update(more);
                self.input = Input::Streamed(state);
            }
            Input::Streamed(state) => state.update(more),
            Input::Short { data, .. } | Input::Gathered { data, .. } => data.extend(more),
        }
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        match (self.input, self.wide) {
            (Input::Short { seed, data }, false) => xxh3_64_with_seed(&data, seed).to_be_bytes().into(),
            (Input::Short { seed, data }, true) => xxh3_128_with_seed(&data, seed).to_be_bytes().into(),
            (Input::Streamed(state), false) => state.digest().to_be_bytes().into(),
            (Input::Streamed(state), true) => state.digest128().to_be_bytes().into(),
            (Input::Gathered { secret, data }, false) => xxh3_64_with_secret(&data, &secret).to_be_bytes().into(),
            (Input::Gathered { secret, data }, true) => xxh3_128_with_secret(&data, &secret).to_be_bytes().into(),
        }
    }

    fn duplicate(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }
}
