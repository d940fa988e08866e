//! Ralph Merkle's Snefru, with eight passes and 256 bits.

use crate::engine::{Engine, Iterated, Words, little_endian_32};

/// The algorithm's sixteen standard boxes, each of 256 little-endian words.
static BOXES: &[u8; 16 * 256 * 4] = include_bytes!("snefru_boxes.bin");

pub fn start(_: u64) -> Box<dyn Engine> {
    Iterated::start(&[], 0, 32, absorb, |state| {
        let bits = state.length << 3;
        state.pad(&[], &[]);
        state.pad(&[], &bits.to_be_bytes());
        state.words.iter().flat_map(|&word| (word as u32).to_be_bytes()).collect()
    })
}

fn absorb(words: &mut Words, _: usize, data: &[u8]) {
    for block in data.chunks_exact(32).map(little_endian_32::<8>) {
        let mut mixed: [u32; 16] =
            std::array::from_fn(|at| if at < 8 { words[at] as u32 } else { block[at - 8].swap_bytes() });
        for pair in BOXES.as_chunks::<4>().0.chunks_exact(2 * 256) {
            for rotation in [16, 8, 16, 24] {
                for at in 0..16 {
                    let entry = u32::from_le_bytes(pair[at / 2 % 2 * 256 + mixed[at] as usize % 256]);
                    mixed[(at + 1) % 16] ^= entry;
                    mixed[(at + 15) % 16] ^= entry;
                }
                mixed = mixed.map(|word| word.rotate_right(rotation));
            }
        }
        words.iter_mut().zip(mixed.iter().rev()).for_each(|(word, &mixed)| *word ^= u64::from(mixed));
    }
}
