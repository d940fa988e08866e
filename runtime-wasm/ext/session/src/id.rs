//! Session IDs.

use phpc_core::os;
use phpc_core::prelude::*;

use crate::settings::{ID_BITS, ID_LENGTH};

pub const LONGEST: usize = 256;
pub const RULE: &str = "Only the A-Z, a-z, 0-9, \"-\", and \",\" characters are allowed";

const ALPHABET: &[u8; 64] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ,-";

pub fn generate() -> Str {
    let mut random = vec![0; ID_LENGTH.int() as usize];
    os::random(&mut random);
    random.iter().map(|&byte| ALPHABET[usize::from(byte) % (1 << ID_BITS.int())]).collect()
}

/// Whether it is safe in the name of a file.
pub fn is_well_formed(id: &[u8]) -> bool {
    (1..=LONGEST).contains(&id.len()) && id.iter().all(|byte| ALPHABET.contains(byte))
}
