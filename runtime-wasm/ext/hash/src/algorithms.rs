//! The algorithms by name, and their options.

use phpc_core::prelude::*;

use crate::engine::{Engine, standard};
use crate::{checksums, haval, murmur, snefru, tiger, xxhash};

/// Starts from a seed, which most ignore.
type Start = fn(u64) -> Box<dyn Engine>;

pub struct Algorithm {
    pub name: &'static str,
    /// Zero for one that is not cryptographic.
    pub block_size: usize,
    options: Takes,
    start: Start,
}

enum Takes {
    Nothing,
    Seed,
    SeedOrSecret { wide: bool },
}

const fn secure(name: &'static str, block_size: usize, start: Start) -> Algorithm {
    Algorithm { name, block_size, options: Takes::Nothing, start }
}

const fn checksum(name: &'static str, options: Takes, start: Start) -> Algorithm {
    Algorithm { name, block_size: 0, options, start }
}

pub static ALGORITHMS: &[Algorithm] = &[
    secure("md2", 16, standard::<md2::Md2>),
    secure("md4", 64, standard::<md4::Md4>),
    secure("md5", 64, standard::<md5::Md5>),
    secure("sha1", 64, standard::<sha1::Sha1>),
    secure("sha224", 64, standard::<sha2::Sha224>),
    secure("sha256", 64, standard::<sha2::Sha256>),
    secure("sha384", 128, standard::<sha2::Sha384>),
    secure("sha512/224", 128, standard::<sha2::Sha512_224>),
    secure("sha512/256", 128, standard::<sha2::Sha512_256>),
    secure("sha512", 128, standard::<sha2::Sha512>),
    secure("sha3-224", 144, standard::<sha3::Sha3_224>),
    secure("sha3-256", 136, standard::<sha3::Sha3_256>),
    secure("sha3-384", 104, standard::<sha3::Sha3_384>),
    secure("sha3-512", 72, standard::<sha3::Sha3_512>),
    secure("ripemd128", 64, standard::<ripemd::Ripemd128>),
    secure("ripemd160", 64, standard::<ripemd::Ripemd160>),
    secure("ripemd256", 64, standard::<ripemd::Ripemd256>),
    secure("ripemd320", 64, standard::<ripemd::Ripemd320>),
    secure("whirlpool", 64, standard::<whirlpool::Whirlpool>),
    secure("tiger128,3", 64, tiger::start::<128, 3>),
    secure("tiger160,3", 64, tiger::start::<160, 3>),
    secure("tiger192,3", 64, tiger::start::<192, 3>),
    secure("tiger128,4", 64, tiger::start::<128, 4>),
    secure("tiger160,4", 64, tiger::start::<160, 4>),
    secure("tiger192,4", 64, tiger::start::<192, 4>),
    secure("snefru", 32, snefru::start),
    secure("snefru256", 32, snefru::start),
    secure("gost", 32, standard::<gost94::Gost94Test>),
    secure("gost-crypto", 32, standard::<gost94::Gost94CryptoPro>),
    checksum("adler32", Takes::Nothing, checksums::adler32),
    checksum("crc32", Takes::Nothing, checksums::crc32),
    checksum("crc32b", Takes::Nothing, checksums::crc32b),
    checksum("crc32c", Takes::Nothing, checksums::crc32c),
    checksum("fnv132", Takes::Nothing, checksums::fnv::<4, false>),
    checksum("fnv1a32", Takes::Nothing, checksums::fnv::<4, true>),
    checksum("fnv164", Takes::Nothing, checksums::fnv::<8, false>),
    checksum("fnv1a64", Takes::Nothing, checksums::fnv::<8, true>),
    checksum("joaat", Takes::Nothing, checksums::one_at_a_time),
    checksum("murmur3a", Takes::Seed, murmur::x86_32),
    checksum("murmur3c", Takes::Seed, murmur::x86_128),
    checksum("murmur3f", Takes::Seed, murmur::x64_128),
    checksum("xxh32", Takes::Seed, xxhash::xxh32),
    checksum("xxh64", Takes::Seed, xxhash::xxh64),
    checksum("xxh3", Takes::SeedOrSecret { wide: false }, xxhash::xxh3::<false>),
    checksum("xxh128", Takes::SeedOrSecret { wide: true }, xxhash::xxh3::<true>),
    secure("haval128,3", 128, haval::start::<128, 3>),
    secure("haval160,3", 128, haval::start::<160, 3>),
    secure("haval192,3", 128, haval::start::<192, 3>),
    secure("haval224,3", 128, haval::start::<224, 3>),
    secure("haval256,3", 128, haval::start::<256, 3>),
    secure("haval128,4", 128, haval::start::<128, 4>),
    secure("haval160,4", 128, haval::start::<160, 4>),
    secure("haval192,4", 128, haval::start::<192, 4>),
    secure("haval224,4", 128, haval::start::<224, 4>),
    secure("haval256,4", 128, haval::start::<256, 4>),
    secure("haval128,5", 128, haval::start::<128, 5>),
    secure("haval160,5", 128, haval::start::<160, 5>),
    secure("haval192,5", 128, haval::start::<192, 5>),
    secure("haval224,5", 128, haval::start::<224, 5>),
    secure("haval256,5", 128, haval::start::<256, 5>),
];

impl Algorithm {
    pub fn find(name: &[u8]) -> Option<&'static Self> {
        ALGORITHMS.iter().find(|algorithm| name.eq_ignore_ascii_case(algorithm.name.as_bytes()))
    }

    /// The one that a builtin's first argument names.
    pub fn require(ctx: &mut Ctx, name: &[u8]) -> Result<&'static Self> {
        Self::find(name).ok_or_else(|| ctx.argument_value_error(1, "must be a valid hashing algorithm"))
    }

    pub fn require_cryptographic(ctx: &mut Ctx, name: &[u8]) -> Result<&'static Self> {
        let algorithm = Self::find(name).filter(|algorithm| algorithm.is_cryptographic());
        algorithm.ok_or_else(|| ctx.argument_value_error(1, "must be a valid cryptographic hashing algorithm"))
    }

    /// Differs from the name for an alias.
    pub fn own_name(&self) -> &'static str {
        if self.name == "snefru256" { "snefru" } else { self.name }
    }

    pub fn is_cryptographic(&self) -> bool {
        self.block_size != 0
    }

    pub fn start(&self) -> Box<dyn Engine> {
        (self.start)(0)
    }

    pub fn start_with(&self, ctx: &mut Ctx, options: &Array) -> Result<Box<dyn Engine>> {
        let option = |name| options.get_bytes(name).map(Value::to_plain);
        let consequence = match (&self.options, option("seed"), option("secret")) {
            (Takes::SeedOrSecret { .. }, Some(_), Some(_)) => {
                return Err(
                    ctx.error(text!("{}: Only one of seed or secret is to be passed for initialization", self.name))
                );
            }
            (Takes::SeedOrSecret { wide }, _, Some(secret)) => {
                return xxhash::with_secret(ctx, self.name, *wide, &secret);
            }
            (Takes::Nothing, ..) | (_, None, _) => return Ok(self.start()),
            (_, Some(Value::Int(seed)), _) => return Ok((self.start)(seed as u64)),
            (Takes::Seed, ..) => "the same as setting the seed to 0",
            (Takes::SeedOrSecret { .. }, ..) => "ignored",
        };
        ctx.builtin_deprecated(text!(
            "Passing a seed of a type other than int is deprecated because it is {}",
            consequence
        ))?;
        Ok(self.start())
    }
}
