//! Argon2 hashes, as `$argon2id$v=19$m=65536,t=4,p=1$salt$hash`.

use argon2::{Algorithm, Argon2, Params, Version};
use phpc_core::prelude::*;
use phpc_url::base64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Costs {
    /// In KiB.
    pub memory: i64,
    pub time: i64,
    pub threads: i64,
}

impl Costs {
    pub const DEFAULT: Self = Self { memory: 65536, time: 4, threads: 1 };

    /// With the default for each that the hash lacks.
    pub fn stated_in(hash: &[u8]) -> Self {
        let cost = |name: &[u8], default| {
            let stated = hash.split(|byte| b"$,".contains(byte)).find_map(|field| field.strip_prefix(name));
            stated.map_or(default, phpc_core::ini::leading_int)
        };
        let Self { memory, time, threads } = Self::DEFAULT;
        Self { memory: cost(b"m=", memory), time: cost(b"t=", time), threads: cost(b"p=", threads) }
    }
}

pub struct Stored<'a> {
    costs: Costs,
    version: u32,
    salt_and_hash: &'a str,
}

impl<'a> Stored<'a> {
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let (_, rest) = str::from_utf8(text).ok()?.get(1..)?.split_once('$')?;
        let (version, rest) = rest.strip_prefix("v=").map_or(Some(("16", rest)), |rest| rest.split_once('$'))?;
        let (_, salt_and_hash) = rest.split_once('$')?;
        Some(Self { costs: Costs::stated_in(text), version: version.parse().ok()?, salt_and_hash })
    }

    pub fn matches(&self, algorithm: Algorithm, password: &[u8]) -> Option<bool> {
        let (salt, hash) = self.salt_and_hash.split_once('$')?;
        let (salt, hash) = (base64::decode(salt.as_bytes(), true)?, base64::decode(hash.as_bytes(), true)?);
        let computed = derive(algorithm, self.version.try_into().ok()?, self.costs, password, &salt, hash.len())?;
        Some(phpc_strings::equal_in_constant_time(&hash, &computed))
    }
}

fn derive(
    algorithm: Algorithm,
    version: Version,
    costs: Costs,
    password: &[u8],
    salt: &[u8],
    length: usize,
) -> Option<Vec<u8>> {
    let narrow = |cost: i64| u32::try_from(cost).ok();
    let params = Params::new(narrow(costs.memory)?, narrow(costs.time)?, narrow(costs.threads)?, Some(length)).ok()?;
    phpc_core::memory::require(costs.memory as u64 * 1024);
    let mut hash = vec![0; length];
    Argon2::new(algorithm, version, params).hash_password_into(password, salt, &mut hash).ok().map(|()| hash)
}

/// Gives nothing if there is too little memory for the threads.
pub fn hash(algorithm: Algorithm, costs: Costs, password: &[u8], salt: &[u8]) -> Option<Str> {
    let hash = derive(algorithm, Version::V0x13, costs, password, salt, 32)?;
    let encode = |bytes| Str::from(crate::up_to(&base64::encode(bytes), b'='));
    let Costs { memory, time, threads } = costs;
    Some(text!("${}$v=19$m={},t={},p={}${}${}", algorithm.as_str(), memory, time, threads, encode(salt), encode(&hash)))
}
