//! Tiger, by Ross Anderson and Eli Biham, with three or four passes.

use std::cell::OnceCell;

use phpc_core::prelude::*;

use crate::engine::{Engine, Iterated, Words, little_endian_64};

const INITIAL: [u64; 3] = [0x0123_4567_89ab_cdef, 0xfedc_ba98_7654_3210, 0xf096_a5b4_c3b2_e187];

/// Four boxes of little-endian words.
type Boxes = [[[u8; 8]; 256]; 4];

static BOXES: Global<OnceCell<Box<Boxes>>> = Global::new(OnceCell::new());

pub fn start<const BITS: usize, const PASSES: usize>(_: u64) -> Box<dyn Engine> {
    Iterated::start(&INITIAL, PASSES, 64, absorb, |state| {
        state.pad(&[1], &(state.length << 3).to_le_bytes());
        state.words.iter().flat_map(|word| word.to_le_bytes()).take(BITS / 8).collect()
    })
}

fn absorb(words: &mut Words, passes: usize, data: &[u8]) {
    let boxes = BOXES.get_or_init(generate_boxes);
    let state = data
        .chunks_exact(64)
        .fold([words[0], words[1], words[2]], |state, block| compress(boxes, state, block, passes));
    words[..3].copy_from_slice(&state);
}

/// The authors define the boxes by shuffling them with the hash itself.
fn generate_boxes() -> Box<Boxes> {
    const SEED: &[u8] = b"Tiger - A Fast New Hash Function, by Ross Anderson and Eli Biham";
    let mut boxes = Box::new([std::array::from_fn(|row| [row as u8; 8]); 4]);
    let mut state = INITIAL;
    for step in 0..5 * 256 * 4 {
        if step % 3 == 0 {
            state = compress(&boxes, state, SEED, 3);
        }
        let (table, row) = (&mut boxes[step % 4], step / 4 % 256);
        for (column, other) in state[step % 3].to_le_bytes().map(usize::from).into_iter().enumerate() {
            (table[row][column], table[other][column]) = (table[other][column], table[row][column]);
        }
    }
    boxes
}

fn compress(boxes: &Boxes, state: [u64; 3], block: &[u8], passes: usize) -> [u64; 3] {
    let (mut input, [mut a, mut b, mut c]) = (little_endian_64::<8>(block), state);
    for pass in 0..passes {
        if pass > 0 {
            schedule(&mut input);
        }
        for word in input {
            c ^= word;
            let bytes = c.to_le_bytes();
            let entry = |table: usize, byte: usize| u64::from_le_bytes(boxes[table][usize::from(bytes[byte])]);
            a = a.wrapping_sub(entry(0, 0) ^ entry(1, 2) ^ entry(2, 4) ^ entry(3, 6));
            b = b
                .wrapping_add(entry(3, 1) ^ entry(2, 3) ^ entry(1, 5) ^ entry(0, 7))
                .wrapping_mul(5 + 2 * pass.min(2) as u64);
            (a, b, c) = (b, c, a);
        }
    }
    [a ^ state[0], b.wrapping_sub(state[1]), c.wrapping_add(state[2])]
}

fn schedule(x: &mut [u64; 8]) {
    x[0] = x[0].wrapping_sub(x[7] ^ 0xa5a5_a5a5_a5a5_a5a5);
    x[1] ^= x[0];
    x[2] = x[2].wrapping_add(x[1]);
    x[3] = x[3].wrapping_sub(x[2] ^ !x[1] << 19);
    x[4] ^= x[3];
    x[5] = x[5].wrapping_add(x[4]);
    x[6] = x[6].wrapping_sub(x[5] ^ !x[4] >> 23);
    x[7] ^= x[6];
    x[0] = x[0].wrapping_add(x[7]);
    x[1] = x[1].wrapping_sub(x[0] ^ !x[7] << 19);
    x[2] ^= x[1];
    x[3] = x[3].wrapping_add(x[2]);
    x[4] = x[4].wrapping_sub(x[3] ^ !x[2] >> 23);
    x[5] ^= x[4];
    x[6] = x[6].wrapping_add(x[5]);
    x[7] = x[7].wrapping_sub(x[6] ^ INITIAL[0]);
}
