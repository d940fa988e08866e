//! Hashing files and streams, a piece at a time.

use phpc_core::prelude::*;
use phpc_files::{Opening, Stream};

use crate::algorithms::Algorithm;
use crate::context::{engine_of, hash_update};
use crate::engine::{Engine, standard};
use crate::keyed::Hmac;
use crate::present;

type Sink<'a> = &'a mut dyn FnMut(&mut Ctx, &[u8]) -> Result<bool>;

/// Gives whether the file could be opened and read.
fn pour_file(ctx: &mut Ctx, path: &Str, context: Option<&Resource>, sink: Sink) -> Result<bool> {
    let opening = Opening::new(ctx, context, false)?;
    let Some(stream) = phpc_files::open(ctx, path, b"rb", &opening)? else { return Ok(false) };
    Ok(stream.once(ctx, |ctx, stream| stream.pour(ctx, None, sink))?.is_some())
}

fn digest_file(ctx: &mut Ctx, mut engine: Box<dyn Engine>, path: &Str, binary: bool) -> Result<Option<Str>> {
    let mut absorb = |_: &mut Ctx, piece: &[u8]| {
        engine.update(piece);
        Ok(true)
    };
    Ok(pour_file(ctx, path, None, &mut absorb)?.then(|| present(&engine.finish(), binary)))
}

#[php_function("md5_file(path $filename, bool $binary = false): string|false", extension = "standard")]
fn md5_file(ctx: &mut Ctx, path: &Str, binary: bool) -> Result<Option<Str>> {
    digest_file(ctx, standard::<md5::Md5>(0), path, binary)
}

#[php_function("sha1_file(path $filename, bool $binary = false): string|false", extension = "standard")]
fn sha1_file(ctx: &mut Ctx, path: &Str, binary: bool) -> Result<Option<Str>> {
    digest_file(ctx, standard::<sha1::Sha1>(0), path, binary)
}

#[php_function("hash_file(string $algo, path $filename, bool $binary = false, array $options = []): string|false")]
fn hash_file(ctx: &mut Ctx, name: &[u8], path: &Str, binary: bool, options: &Array) -> Result<Option<Str>> {
    let engine = Algorithm::require(ctx, name)?.start_with(ctx, options)?;
    digest_file(ctx, engine, path, binary)
}

#[php_function(
    "hash_hmac_file(string $algo, path $filename, #[SensitiveParameter] string $key, bool $binary = false): string|false"
)]
fn hash_hmac_file(ctx: &mut Ctx, name: &[u8], path: &Str, key: &[u8], binary: bool) -> Result<Option<Str>> {
    let hmac = Hmac::new(Algorithm::require_cryptographic(ctx, name)?, key);
    digest_file(ctx, Box::new(hmac), path, binary)
}

#[php_function("hash_update_file(HashContext $context, path $filename, ?resource $stream_context = null): bool")]
fn hash_update_file(ctx: &mut Ctx, context: &Object, path: &Str, stream_context: Option<&Resource>) -> Result<bool> {
    engine_of(ctx, context)?;
    pour_file(ctx, path, stream_context, &mut |ctx, piece| hash_update(ctx, context, piece))
}

#[php_function("hash_update_stream(HashContext $context, resource $stream, int $length = -1): int")]
fn hash_update_stream(ctx: &mut Ctx, context: &Object, stream: &Resource, length: i64) -> Result<usize> {
    engine_of(ctx, context)?;
    let mut total = 0;
    Stream::of_argument(ctx, stream, 2)?.pour(ctx, (length >= 0).then_some(length), &mut |ctx, piece| {
        total += piece.len();
        hash_update(ctx, context, piece)
    })?;
    Ok(total)
}
