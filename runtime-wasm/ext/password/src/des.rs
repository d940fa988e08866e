//! The schemes built on DES (FIPS 46), whose salt swaps bits of the cipher's expansion.

use phpc_core::prelude::*;

use crate::DIGITS;

// Bits are numbered from 1, highest first, as in the standard.
const KEY_CHOICE: [u8; 56] = [
    57, 49, 41, 33, 25, 17, 9, 1, 58, 50, 42, 34, 26, 18, 10, 2, 59, 51, 43, 35, 27, 19, 11, 3, 60, 52, 44, 36, 63, 55,
    47, 39, 31, 23, 15, 7, 62, 54, 46, 38, 30, 22, 14, 6, 61, 53, 45, 37, 29, 21, 13, 5, 28, 20, 12, 4,
];
const ROUND_KEY_CHOICE: [u8; 48] = [
    14, 17, 11, 24, 1, 5, 3, 28, 15, 6, 21, 10, 23, 19, 12, 4, 26, 8, 16, 7, 27, 20, 13, 2, 41, 52, 31, 37, 47, 55, 30,
    40, 51, 45, 33, 48, 44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32,
];
const KEY_SHIFTS: [u32; 16] = [1, 1, 2, 2, 2, 2, 2, 2, 1, 2, 2, 2, 2, 2, 2, 1];
const PERMUTATION: [u8; 32] = [
    16, 7, 20, 21, 29, 12, 28, 17, 1, 15, 23, 26, 5, 18, 31, 10, 2, 8, 24, 14, 32, 27, 3, 9, 19, 13, 30, 6, 22, 11, 4,
    25,
];
/// Each row of a box is sixteen hexadecimal digits.
const BOXES: [[u64; 4]; 8] = [
    [0xe4d12fb83a6c5907, 0x0f74e2d1a6cb9538, 0x41e8d62bfc973a50, 0xfc8249175b3ea06d],
    [0xf18e6b34972dc05a, 0x3d47f28ec01a69b5, 0x0e7ba4d158c6932f, 0xd8a13f42b67c05e9],
    [0xa09e63f51dc7b428, 0xd709346a285ecbf1, 0xd6498f30b12c5ae7, 0x1ad069874fe3b52c],
    [0x7de3069a1285bc4f, 0xd8b56f03472c1ae9, 0xa690cb7df13e5284, 0x3f06a1d8945bc72e],
    [0x2c417ab6853fd0e9, 0xeb2c47d150fa3986, 0x421bad78f9c5630e, 0xb8c71e2d6f09a453],
    [0xc1af92680d34e75b, 0xaf427c9561de0b38, 0x9ef528c3704a1db6, 0x432c95fabe17608d],
    [0x4b2ef08d3c975a61, 0xd0b7491ae35c2f86, 0x14bdc37eaf680592, 0x6bd814a7950fe23c],
    [0xd2846fb1a93e50c7, 0x1fd8a374c56b0e92, 0x7b419ce206adf358, 0x21e74a8dfc90356b],
];

fn select(bits: u64, width: u8, choice: impl IntoIterator<Item = u8>) -> u64 {
    choice.into_iter().fold(0, |selected, number| selected << 1 | bits >> (width - number) & 1)
}

fn initial_permutation() -> impl Iterator<Item = u8> {
    [58, 60, 62, 64, 57, 59, 61, 63].into_iter().flat_map(|first| (0..8).map(move |step| first - 8 * step))
}

fn round_keys(key: u64) -> [u64; 16] {
    const HALF: u64 = (1 << 28) - 1;
    let chosen = select(key, 64, KEY_CHOICE);
    let mut halves = [chosen >> 28, chosen & HALF];
    KEY_SHIFTS.map(|shift| {
        halves = halves.map(|half| (half << shift | half >> (28 - shift)) & HALF);
        select(halves[0] << 28 | halves[1], 56, ROUND_KEY_CHOICE)
    })
}

fn scramble(half: u32, key: u64, swaps: u64) -> u32 {
    let expanded = (0..8).fold(0, |bits, group| bits << 6 | u64::from(half.rotate_left(4 * group + 5) & 63));
    let swapped = (expanded ^ expanded >> 24) & swaps;
    let mixed = expanded ^ swapped ^ swapped << 24 ^ key;
    let substituted = BOXES.iter().enumerate().fold(0, |bits, (index, rows)| {
        let group = mixed >> (42 - 6 * index) & 63;
        bits << 4 | rows[(group >> 4 & 2 | group & 1) as usize] >> (60 - 4 * (group >> 1 & 15)) & 15
    });
    select(substituted, 32, PERMUTATION) as u32
}

fn encrypt(block: u64, key: u64, salt: u32, count: u32) -> u64 {
    let (keys, swaps) = (round_keys(key), u64::from(salt.reverse_bits() >> 8));
    let block = (0..count).fold(select(block, 64, initial_permutation()), |block, _| {
        let halves = ((block >> 32) as u32, block as u32);
        let (left, right) = keys.iter().fold(halves, |(left, right), &key| (right, left ^ scramble(right, key, swaps)));
        u64::from(right) << 32 | u64::from(left)
    });
    initial_permutation().zip(1..).fold(0, |bits, (target, number)| bits | select(block, 64, [number]) << (64 - target))
}

/// Seven bits from each of the first eight characters.
fn key_of(password: &[u8]) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| password.get(at).map_or(0, |byte| byte << 1)))
}

/// Digits with the lowest first.
fn number(text: &[u8]) -> Option<u32> {
    text.iter()
        .rev()
        .try_fold(0, |number, letter| Some(number << 6 | DIGITS.iter().position(|own| own == letter)? as u32))
}

fn digits(hash: u64) -> Str {
    (0..11).rev().map(|place| DIGITS[(u128::from(hash) << 2 >> (6 * place)) as usize & 63]).collect()
}

pub fn traditional(password: &[u8], salt: &[u8]) -> Option<Str> {
    Some(text!("{}{}", salt, digits(encrypt(0, key_of(password), number(salt)?, 25))))
}

/// BSDi's, whose setting is four digits of a count and four of salt.
pub fn extended(password: &[u8], setting: &[u8]) -> Option<Str> {
    let (count, salt) = (number(&setting[..4]).filter(|&count| count > 0)?, number(&setting[4..])?);
    let key = password.chunks(8).map(key_of).reduce(|key, next| encrypt(key, key, 0, 1) ^ next).unwrap_or(0);
    Some(text!("_{}{}", setting, digits(encrypt(0, key, salt, count))))
}
