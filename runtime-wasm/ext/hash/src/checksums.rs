//! The algorithms that take a byte at a time.

use crc::{Crc, Table};

use crate::engine::{Engine, Iterated};

pub static ZIP: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&crc::CRC_32_ISO_HDLC);
static BZIP2: Crc<u32> = Crc::<u32>::new(&crc::CRC_32_BZIP2);
static CASTAGNOLI: Crc<u32> = Crc::<u32>::new(&crc::CRC_32_ISCSI);

/// The first word, big-endian, in as many bytes as the variant says.
fn first_word(state: &mut Iterated) -> Vec<u8> {
    state.words[0].to_be_bytes()[8 - state.variant..].into()
}

/// Goes on from the checksum so far.
macro_rules! resume {
    ($crc:ident) => {
        |words, _, data| {
            let register = !(words[0] as u32);
            let mut digest =
                $crc.digest_with_initial(if $crc.algorithm.refin { register.reverse_bits() } else { register });
            digest.update(data);
            words[0] = digest.finalize().into();
        }
    };
}

pub fn crc32(_: u64) -> Box<dyn Engine> {
    Iterated::start(&[], 4, 1, resume!(BZIP2), |state| (state.words[0] as u32).to_le_bytes().into())
}

pub fn crc32b(_: u64) -> Box<dyn Engine> {
    Iterated::start(&[], 4, 1, resume!(ZIP), first_word)
}

pub fn crc32c(_: u64) -> Box<dyn Engine> {
    Iterated::start(&[], 4, 1, resume!(CASTAGNOLI), first_word)
}

pub fn adler32(_: u64) -> Box<dyn Engine> {
    const MODULUS: u64 = 65521;
    let absorb = |words: &mut [u64; 8], _, data: &[u8]| {
        for chunk in data.chunks(1 << 20) {
            let (mut low, mut high) = (words[0] & 0xffff, words[0] >> 16);
            for &byte in chunk {
                low += u64::from(byte);
                high += low;
            }
            words[0] = (high % MODULUS) << 16 | (low % MODULUS);
        }
    };
    Iterated::start(&[1], 4, 1, absorb, first_word)
}

pub fn fnv<const BYTES: usize, const XOR_FIRST: bool>(_: u64) -> Box<dyn Engine> {
    let absorb = |words: &mut [u64; 8], _, data: &[u8]| {
        let prime = if BYTES == 4 { 0x0100_0193 } else { 0x0100_0000_01b3 };
        words[0] = data.iter().map(|&byte| u64::from(byte)).fold(words[0], |hash, byte| {
            if XOR_FIRST { (hash ^ byte).wrapping_mul(prime) } else { hash.wrapping_mul(prime) ^ byte }
        });
    };
    Iterated::start(&[if BYTES == 4 { 0x811c_9dc5 } else { 0xcbf2_9ce4_8422_2325 }], BYTES, 1, absorb, first_word)
}

/// Bob Jenkins's.
pub fn one_at_a_time(_: u64) -> Box<dyn Engine> {
    fn stir(hash: u32, left: u32, right: u32) -> u32 {
        let hash = hash.wrapping_add(hash << left);
        hash ^ hash >> right
    }
    let absorb = |words: &mut [u64; 8], _, data: &[u8]| {
        words[0] = data.iter().fold(words[0] as u32, |hash, &byte| stir(hash.wrapping_add(byte.into()), 10, 6)).into();
    };
    Iterated::start(&[], 4, 1, absorb, |state| {
        let hash = stir(state.words[0] as u32, 3, 11);
        hash.wrapping_add(hash << 15).to_be_bytes().into()
    })
}
