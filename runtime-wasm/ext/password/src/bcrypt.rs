//! bcrypt, by Niels Provos and David Mazières, with the variants of Openwall's implementation.

use blowfish::Blowfish;
use phpc_core::prelude::*;
use phpc_url::base64;

const DIGITS: &[u8; 64] = b"./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const KEY_WORDS: usize = 18;

pub fn encode(bytes: &[u8]) -> Str {
    let standard = base64::encode(bytes);
    standard.iter().filter_map(|letter| Some(DIGITS[base64::ALPHABET.iter().position(|own| own == letter)?])).collect()
}

fn decode(text: &[u8]) -> Option<Str> {
    let standard = text.iter().map(|letter| Some(base64::ALPHABET[DIGITS.iter().position(|own| own == letter)?]));
    base64::decode(&standard.collect::<Option<Str>>()?, false)
}

/// The key's words. An old bug, which `$2x$` keeps, extended the sign of each byte.
fn key_words(key: &[u8], extends_sign: bool) -> Vec<u8> {
    let widen = |byte: u8| if extends_sign { byte as i8 as u32 } else { byte.into() };
    key.chunks(4).flat_map(|bytes| bytes.iter().fold(0, |word, &byte| word << 8 | widen(byte)).to_be_bytes()).collect()
}

/// `setting` is the cost and the salt.
pub fn hash(password: &[u8], variant: u8, setting: &[u8]) -> Option<Str> {
    let [tens @ b'0'..=b'3', units @ b'0'..=b'9', b'$', ref salt @ ..] = *setting else { return None };
    let (cost, salt) = ((tens - b'0') * 10 + units - b'0', decode(salt.get(..22)?)?);
    if !(4..32).contains(&cost) || !b"abxy".contains(&variant) {
        return None;
    }
    let bytes: Vec<u8> = password.iter().copied().chain([0]).cycle().take(4 * KEY_WORDS).collect();
    let key = key_words(&bytes, variant == b'x');
    let mut first_key = key.clone();
    // `$2a$` sets apart the passwords that the bug could have confused with others.
    let had_effect = bytes.chunks(4).any(|word| !word[1..].is_ascii());
    if variant == b'a' && had_effect && key == key_words(&bytes, true) {
        first_key[1] ^= 1;
    }

    let mut cipher = Blowfish::bc_init_state();
    cipher.salted_expand_key(&salt, &first_key);
    for _ in 0..1u32 << cost {
        cipher.bc_expand_key(&key);
        cipher.bc_expand_key(&salt);
    }
    let words: Vec<u32> = b"OrpheanBeholderScryDoubt".as_chunks().0.iter().copied().map(u32::from_be_bytes).collect();
    let blocks = words.as_chunks().0.iter().flat_map(|&block| (0..64).fold(block, |block, _| cipher.bc_encrypt(block)));
    let hash: Vec<u8> = blocks.flat_map(u32::to_be_bytes).take(23).collect();
    Some(text!("$2{}${}${}{}", [variant], [tens, units], encode(&salt), encode(&hash)))
}
