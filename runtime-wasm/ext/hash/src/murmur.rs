//! Austin Appleby's MurmurHash3.

use crate::engine::{Engine, Iterated, Words, little_endian_32, little_endian_64};

fn avalanche_32(hash: u32) -> u32 {
    let hash = (hash ^ hash >> 16).wrapping_mul(0x85eb_ca6b);
    let hash = (hash ^ hash >> 13).wrapping_mul(0xc2b2_ae35);
    hash ^ hash >> 16
}

fn avalanche_64(hash: u64) -> u64 {
    let hash = (hash ^ hash >> 33).wrapping_mul(0xff51_afd7_ed55_8ccd);
    let hash = (hash ^ hash >> 33).wrapping_mul(0xc4ce_b9fe_1a85_ec53);
    hash ^ hash >> 33
}

pub fn x86_32(seed: u64) -> Box<dyn Engine> {
    fn scramble(block: &[u8]) -> u32 {
        little_endian_32::<1>(block)[0].wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593)
    }
    let absorb = |words: &mut Words, _, data: &[u8]| {
        let step =
            |hash: u32, block| (hash ^ scramble(block)).rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64);
        words[0] = data.chunks_exact(4).fold(words[0] as u32, step).into();
    };
    Iterated::start(&[seed], 0, 4, absorb, |state| {
        avalanche_32(state.words[0] as u32 ^ scramble(&state.tail) ^ state.length as u32).to_be_bytes().into()
    })
}

/// The two wide forms differ in their words and constants alone. Each lane has a multiplier, a rotation for its input,
/// a rotation for its state and an addend.
macro_rules! wide {
    ($name:ident, $word:ty, $read:ident, $avalanche:ident, $lanes:expr) => {
        pub fn $name(seed: u64) -> Box<dyn Engine> {
            const COUNT: usize = 16 / size_of::<$word>();
            const LANES: [($word, u32, u32, $word); COUNT] = $lanes;
            fn scramble(block: &[u8]) -> [$word; COUNT] {
                let input = $read::<COUNT>(block);
                std::array::from_fn(|lane| {
                    let (multiplier, rotation, ..) = LANES[lane];
                    input[lane].wrapping_mul(multiplier).rotate_left(rotation).wrapping_mul(LANES[(lane + 1) % COUNT].0)
                })
            }
            fn spread(mut hash: [$word; COUNT]) -> [$word; COUNT] {
                hash[0] = hash.into_iter().fold(0, <$word>::wrapping_add);
                (1..COUNT).for_each(|lane| hash[lane] = hash[lane].wrapping_add(hash[0]));
                hash
            }
            let absorb = |words: &mut Words, _, data: &[u8]| {
                for input in data.chunks_exact(16).map(scramble) {
                    for (lane, (_, _, rotation, addend)) in LANES.into_iter().enumerate() {
                        let (own, next) = (words[lane] as $word, words[(lane + 1) % COUNT] as $word);
                        let mixed = (own ^ input[lane]).rotate_left(rotation).wrapping_add(next);
                        words[lane] = mixed.wrapping_mul(5).wrapping_add(addend).into();
                    }
                }
            };
            Iterated::start(&[(seed as $word).into(); COUNT], 0, 16, absorb, |state| {
                let tail = scramble(&state.tail);
                let hash = std::array::from_fn(|lane| state.words[lane] as $word ^ tail[lane] ^ state.length as $word);
                spread(spread(hash).map($avalanche)).into_iter().flat_map(<$word>::to_be_bytes).collect()
            })
        }
    };
}

wide!(
    x86_128,
    u32,
    little_endian_32,
    avalanche_32,
    [
        (0x239b_961b, 15, 19, 0x561c_cd1b),
        (0xab0e_9789, 16, 17, 0x0bca_a747),
        (0x38b3_4ae5, 17, 15, 0x96cd_1c35),
        (0xa1e3_8b93, 18, 13, 0x32ac_3b17),
    ]
);
wide!(
    x64_128,
    u64,
    little_endian_64,
    avalanche_64,
    [(0x87c3_7b91_1142_53d5, 31, 27, 0x52dc_e729), (0x4cf5_ad43_2745_937f, 33, 31, 0x3849_5ab5),]
);
