//! The schemes that repeat a hash: Poul-Henning Kamp's with MD5, and Ulrich Drepper's with SHA-2.

use md5::Md5;
use phpc_core::prelude::*;
use sha2::Digest;

use crate::{DIGITS, up_to};

fn digest<'a, D: Digest>(parts: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    parts.into_iter().fold(D::new(), D::chain_update).finalize().to_vec()
}

fn stretch(bytes: &[u8], length: usize) -> Vec<u8> {
    bytes.iter().copied().cycle().take(length).collect()
}

/// For each bit of `number`, lowest first, one of the two.
fn by_bits<'a>(number: usize, set: &'a [u8], clear: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    (0..usize::BITS - number.leading_zeros()).map(move |bit| if number >> bit & 1 == 1 { set } else { clear })
}

fn repeat<D: Digest>(rounds: u32, first: Vec<u8>, password: &[u8], salt: &[u8]) -> Vec<u8> {
    (0..rounds).fold(first, |last, round| {
        let (head, tail) = if round % 2 == 1 { (password, &last[..]) } else { (&last[..], password) };
        digest::<D>([head, if round % 3 == 0 { &[] } else { salt }, if round % 7 == 0 { &[] } else { password }, tail])
    })
}

/// Appends the bytes at these positions as one number, lowest digit first.
fn push_group(out: &mut Str, hash: &[u8], positions: &[usize]) {
    let number = positions.iter().fold(0, |number, &at| number << 8 | usize::from(hash[at]));
    out.extend((0..=positions.len()).map(|place| DIGITS[number >> (6 * place) & 63]));
}

fn salt_of(setting: &[u8], most: usize) -> &[u8] {
    up_to(&setting[..setting.len().min(most)], b'$')
}

pub fn md5(password: &[u8], setting: &[u8]) -> Str {
    let salt = salt_of(setting, 8);
    let filler = stretch(&digest::<Md5>([password, salt, password]), password.len());
    let bits = by_bits(password.len(), &[0], password.get(..1).unwrap_or_default());
    let hash =
        repeat::<Md5>(1000, digest::<Md5>([password, b"$1$", salt, &filler].into_iter().chain(bits)), password, salt);
    let mut out = text!("$1${}$", salt);
    for group in [&[0, 6, 12][..], &[1, 7, 13], &[2, 8, 14], &[3, 9, 15], &[4, 10, 5], &[11]] {
        push_group(&mut out, &hash, group);
    }
    out
}

pub fn sha<D: Digest>(password: &[u8], id: char, mut setting: &[u8]) -> Option<Str> {
    let (mut out, mut rounds) = (text!("${}$", id), 5000);
    if let Some(rest) = setting.strip_prefix(b"rounds=")
        && let (digits, [b'$', rest @ ..]) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count())
    {
        rounds = str::from_utf8(digits).ok()?.parse().ok().filter(|rounds| (1000..1_000_000_000).contains(rounds))?;
        out.append(text!("rounds={}$", rounds));
        setting = rest;
    }
    let salt = salt_of(setting, 16);
    let alternate = digest::<D>([password, salt, password]);
    let filler = stretch(&alternate, password.len());
    let first = digest::<D>([password, salt, &filler].into_iter().chain(by_bits(password.len(), &alternate, password)));
    let disguise = |bytes, times| stretch(&digest::<D>(std::iter::repeat_n(bytes, times)), bytes.len());
    let (hidden_password, hidden_salt) =
        (disguise(password, password.len()), disguise(salt, 16 + usize::from(first[0])));
    let hash = repeat::<D>(rounds, first, &hidden_password, &hidden_salt);

    out.append(text!("{}$", salt));
    let (third, is_short) = (hash.len() / 3, hash.len() == 32);
    for at in 0..third {
        let mut group = [at, at + third, at + 2 * third];
        group.rotate_left(if is_short { 2 * at } else { at } % 3);
        push_group(&mut out, &hash, &group);
    }
    push_group(&mut out, &hash, if is_short { &[31, 30] } else { &[63] });
    Some(out)
}
