//! Password hashing: `crypt` and the `password_*` functions.

#![forbid(unsafe_code)]

mod argon;
mod bcrypt;
mod des;
mod iterated;
mod password;

use phpc_core::prelude::*;

php_constants! {
    const CRYPT_SALT_LENGTH: i64 = 123;
    const CRYPT_STD_DES: i64 = 1;
    const CRYPT_EXT_DES: i64 = 1;
    const CRYPT_MD5: i64 = 1;
    const CRYPT_BLOWFISH: i64 = 1;
    const CRYPT_SHA256: i64 = 1;
    const CRYPT_SHA512: i64 = 1;
}

/// The digits of all the schemes but bcrypt.
const DIGITS: &[u8; 64] = b"./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

#[php_function("crypt(#[SensitiveParameter] string $string, string $salt): string")]
fn crypt(password: &[u8], setting: &[u8]) -> Str {
    // A failure never equals the setting, so that comparing the two cannot let a password through.
    let failure = if setting.starts_with(b"*0") { "*1" } else { "*0" };
    hash_by_setting(password, &setting[..setting.len().min(CRYPT_SALT_LENGTH as usize)])
        .unwrap_or_else(|| failure.into())
}

fn hash_by_setting(password: &[u8], setting: &[u8]) -> Option<Str> {
    let password = up_to(password, 0);
    match up_to(setting, 0) {
        [b'$', b'1', b'$', rest @ ..] => Some(iterated::md5(password, rest)),
        [b'$', b'2', variant, b'$', rest @ ..] => bcrypt::hash(password, *variant, rest),
        [b'$', b'5', b'$', rest @ ..] => iterated::sha::<sha2::Sha256>(password, '5', rest),
        [b'$', b'6', b'$', rest @ ..] => iterated::sha::<sha2::Sha512>(password, '6', rest),
        [b'_', rest @ ..] => des::extended(password, rest.get(..8)?),
        setting => des::traditional(password, setting.get(..2)?),
    }
}

fn up_to(bytes: &[u8], end: u8) -> &[u8] {
    bytes.split(|&byte| byte == end).next().unwrap_or(bytes)
}
