//! PHP's hash extension, and `md5`, `sha1` and `crc32`.

#![forbid(unsafe_code)]

mod algorithms;
mod checksums;
mod context;
mod engine;
mod files;
mod haval;
mod keyed;
mod murmur;
mod saving;
mod snefru;
mod standard;
mod tiger;
mod xxhash;

use phpc_core::prelude::*;

use crate::algorithms::{ALGORITHMS, Algorithm};

php_extension!("hash");

/// A digest as it is, or in hexadecimal.
fn present(digest: &[u8], binary: bool) -> Str {
    if binary { digest.into() } else { phpc_strings::to_hex(digest) }
}

#[php_function("hash(string $algo, string $data, bool $binary = false, array $options = []): string")]
fn hash(ctx: &mut Ctx, name: &[u8], data: &[u8], binary: bool, options: &Array) -> Result<Str> {
    let mut engine = Algorithm::require(ctx, name)?.start_with(ctx, options)?;
    engine.update(data);
    Ok(present(&engine.finish(), binary))
}

#[php_function("hash_algos(): array")]
fn hash_algos() -> Array {
    ALGORITHMS.iter().map(|algorithm| Value::from(algorithm.name)).collect()
}

#[php_function("hash_hmac_algos(): array")]
fn hash_hmac_algos() -> Array {
    ALGORITHMS
        .iter()
        .filter(|algorithm| algorithm.is_cryptographic())
        .map(|algorithm| Value::from(algorithm.name))
        .collect()
}

/// Both must be strings already, whatever `strict_types` says.
#[php_function(
    "hash_equals(#[SensitiveParameter] #[Uncoerced] string $known_string, #[SensitiveParameter] #[Uncoerced] string $user_string): bool"
)]
fn hash_equals(known: &[u8], given: &[u8]) -> bool {
    phpc_strings::equal_in_constant_time(known, given)
}
