//! HMAC (RFC 2104), and the key derivations PBKDF2 (RFC 8018) and HKDF (RFC 5869).

use phpc_core::prelude::*;

use crate::algorithms::Algorithm;
use crate::engine::Engine;
use crate::present;

pub struct Hmac {
    inner: Box<dyn Engine>,
    outer: Box<dyn Engine>,
}

impl Hmac {
    pub fn new(algorithm: &Algorithm, key: &[u8]) -> Self {
        let mut key = if key.len() > algorithm.block_size { digest(algorithm.start(), &[key]) } else { key.into() };
        key.resize(algorithm.block_size, 0);
        let keyed = |pad: u8| {
            let mut engine = algorithm.start();
            engine.update(&key.iter().map(|byte| byte ^ pad).collect::<Vec<_>>());
            engine
        };
        Self { inner: keyed(0x36), outer: keyed(0x5c) }
    }

    fn of(&self, parts: &[&[u8]]) -> Vec<u8> {
        digest(self.duplicate(), parts)
    }
}

fn digest(mut engine: Box<dyn Engine>, parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().for_each(|part| engine.update(part));
    engine.finish()
}

impl Engine for Hmac {
    fn update(&mut self, data: &[u8]) {
        self.inner.update(data);
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        digest(self.outer, &[&self.inner.finish()])
    }

    fn duplicate(&self) -> Box<dyn Engine> {
        Box::new(Self { inner: self.inner.duplicate(), outer: self.outer.duplicate() })
    }
}

#[php_function(
    "hash_hmac(string $algo, string $data, #[SensitiveParameter] string $key, bool $binary = false): string"
)]
fn hash_hmac(ctx: &mut Ctx, name: &[u8], data: &[u8], key: &[u8], binary: bool) -> Result<Str> {
    let hmac = Hmac::new(Algorithm::require_cryptographic(ctx, name)?, key);
    Ok(present(&digest(Box::new(hmac), &[data]), binary))
}

#[php_function(
    "hash_pbkdf2(string $algo, #[SensitiveParameter] string $password, string $salt, int $iterations, int $length = 0, bool $binary = false, array $options = []): string"
)]
#[allow(clippy::too_many_arguments, reason = "PHP's signature")]
fn hash_pbkdf2(
    ctx: &mut Ctx,
    name: &[u8],
    password: &[u8],
    salt: &[u8],
    iterations: i64,
    length: i64,
    binary: bool,
    _options: &Array,
) -> Result<Str> {
    let hmac = Hmac::new(Algorithm::require_cryptographic(ctx, name)?, password);
    if iterations <= 0 {
        return Err(ctx.argument_value_error(4, "must be greater than 0"));
    }
    if length < 0 {
        return Err(ctx.argument_value_error(5, "must be greater than or equal to 0"));
    }
    let mut key = Str::with_size(length as u64);
    for number in 1u32.. {
        let mut last = hmac.of(&[salt, &number.to_be_bytes()]);
        let mut block = last.clone();
        for _ in 1..iterations {
            last = hmac.of(&[&last]);
            block.iter_mut().zip(&last).for_each(|(byte, next)| *byte ^= next);
        }
        key.append(present(&block, binary));
        if key.len() >= length as usize {
            break;
        }
    }
    key.resize(if length == 0 { key.len() } else { length as usize }, 0);
    Ok(key)
}

#[php_function(
    r#"hash_hkdf(string $algo, #[SensitiveParameter] string $key, int $length = 0, string $info = "", string $salt = ""): string"#
)]
fn hash_hkdf(ctx: &mut Ctx, name: &[u8], key: &[u8], length: i64, info: &[u8], salt: &[u8]) -> Result<Str> {
    let algorithm = Algorithm::require_cryptographic(ctx, name)?;
    if key.is_empty() {
        return Err(ctx.argument_value_error(2, "must not be empty"));
    }
    let extracted = Hmac::new(algorithm, salt).of(&[key]);
    let most = extracted.len() * usize::from(u8::MAX);
    let length = match length {
        ..0 => return Err(ctx.argument_value_error(3, "must be greater than or equal to 0")),
        0 => extracted.len(),
        _ if length > most as i64 => {
            return Err(ctx.argument_value_error(3, text!("must be less than or equal to {}", most)));
        }
        _ => length as usize,
    };
    let hmac = Hmac::new(algorithm, &extracted);
    let blocks = (1..=u8::MAX).scan(Vec::new(), |last, number| {
        *last = hmac.of(&[last, info, &[number]]);
        Some(last.clone())
    });
    Ok(blocks.flatten().take(length).collect())
}
