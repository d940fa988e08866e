//! The `password_*` functions.

use argon2::Algorithm;
use phpc_core::prelude::*;

use crate::argon::{self, Costs, Stored};
use crate::{bcrypt, hash_by_setting, up_to};

php_constants! {
    const PASSWORD_DEFAULT: &str = PASSWORD_BCRYPT;
    const PASSWORD_BCRYPT: &str = "2y";
    const PASSWORD_BCRYPT_DEFAULT_COST: i64 = 12;
    const PASSWORD_ARGON2I: &str = "argon2i";
    const PASSWORD_ARGON2ID: &str = "argon2id";
    const PASSWORD_ARGON2_DEFAULT_MEMORY_COST: i64 = Costs::DEFAULT.memory;
    const PASSWORD_ARGON2_DEFAULT_TIME_COST: i64 = Costs::DEFAULT.time;
    const PASSWORD_ARGON2_DEFAULT_THREADS: i64 = Costs::DEFAULT.threads;
    const PASSWORD_ARGON2_PROVIDER: &str = "standard";
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scheme {
    Bcrypt,
    Argon(Algorithm),
}

/// In the order of the numbers, from 1, that they once had.
const SCHEMES: [(&str, Scheme); 3] = [
    (PASSWORD_BCRYPT, Scheme::Bcrypt),
    (PASSWORD_ARGON2I, Scheme::Argon(Algorithm::Argon2i)),
    (PASSWORD_ARGON2ID, Scheme::Argon(Algorithm::Argon2id)),
];

impl Scheme {
    fn named(name: &[u8]) -> Option<Self> {
        SCHEMES.iter().find(|(own, _)| own.as_bytes() == name).map(|&(_, scheme)| scheme)
    }

    fn chosen(choice: &Value) -> Option<Self> {
        match choice {
            Value::Str(name) => Self::named(name),
            Value::Int(number @ 1..=3) => Some(SCHEMES[*number as usize - 1].1),
            Value::Null | Value::Int(0) => Self::named(PASSWORD_DEFAULT.as_bytes()),
            _ => None,
        }
    }

    fn of(hash: &[u8]) -> Option<Self> {
        let name = up_to(hash.strip_prefix(b"$")?, b'$');
        Self::named(name).filter(|&scheme| hash.len() > name.len() + 1 && (scheme != Self::Bcrypt || hash.len() == 60))
    }
}

fn option(ctx: &mut Ctx, options: &Array, name: &str, default: i64) -> Result<i64> {
    options.get_bytes(name).map_or(Ok(default), |value| value.to_int(ctx))
}

fn bcrypt_cost(hash: &[u8]) -> i64 {
    phpc_core::ini::leading_int(&hash[4..])
}

fn argon_costs(ctx: &mut Ctx, options: &Array) -> Result<Costs> {
    Ok(Costs {
        memory: option(ctx, options, "memory_cost", PASSWORD_ARGON2_DEFAULT_MEMORY_COST)?,
        time: option(ctx, options, "time_cost", PASSWORD_ARGON2_DEFAULT_TIME_COST)?,
        threads: option(ctx, options, "threads", PASSWORD_ARGON2_DEFAULT_THREADS)?,
    })
}

fn new_salt(ctx: &mut Ctx, options: &Array) -> Result<[u8; 16]> {
    if options.get_bytes("salt").is_some() {
        ctx.builtin_warning(
            "The \"salt\" option has been ignored, since providing a custom salt is no longer supported",
        )?;
    }
    let mut salt = [0; _];
    phpc_core::os::random(&mut salt);
    Ok(salt)
}

#[php_function(
    "password_hash(#[SensitiveParameter] string $password, string|int|null $algo, array $options = []): string"
)]
fn password_hash(ctx: &mut Ctx, password: &[u8], choice: &Value, options: &Array) -> Result<Str> {
    let outcome = match Scheme::chosen(choice) {
        None => return Err(ctx.argument_value_error(2, "must be a valid password hashing algorithm")),
        Some(Scheme::Bcrypt) if password.contains(&0) => Err("Bcrypt password must not contain null character".into()),
        Some(Scheme::Bcrypt) => {
            let cost = option(ctx, options, "cost", PASSWORD_BCRYPT_DEFAULT_COST)?;
            let setting =
                text!("{}{}${}", if cost < 10 { "0" } else { "" }, cost, bcrypt::encode(&new_salt(ctx, options)?));
            bcrypt::hash(password, b'y', &setting)
                .ok_or_else(|| text!("Invalid bcrypt cost parameter specified: {}", cost))
        }
        Some(Scheme::Argon(algorithm)) => match argon_costs(ctx, options)? {
            Costs { memory: ..8 | 0x1_0000_0000.., .. } => Err("Memory cost is outside of allowed memory range".into()),
            Costs { time: ..1 | 0x1_0000_0000.., .. } => Err("Time cost is outside of allowed time range".into()),
            Costs { threads: ..1 | 0x100_0000.., .. } => Err("Invalid number of threads".into()),
            costs => argon::hash(algorithm, costs, password, &new_salt(ctx, options)?)
                .ok_or("Memory cost is too small".into()),
        },
    };
    outcome.map_err(|problem: Str| ctx.value_error(problem))
}

#[php_function("password_verify(#[SensitiveParameter] string $password, string $hash): bool")]
fn password_verify(password: &[u8], hash: &[u8]) -> bool {
    let matches = match Scheme::of(hash) {
        Some(Scheme::Argon(algorithm)) => Stored::parse(hash).and_then(|stored| stored.matches(algorithm, password)),
        _ => hash_by_setting(password, hash).map(|computed| phpc_strings::equal_in_constant_time(hash, &computed)),
    };
    matches == Some(true)
}

#[php_function("password_needs_rehash(string $hash, string|int|null $algo, array $options = []): bool")]
fn password_needs_rehash(ctx: &mut Ctx, hash: &[u8], choice: &Value, options: &Array) -> Result<bool> {
    Ok(match Scheme::chosen(choice) {
        None => false,
        wanted if wanted != Scheme::of(hash) => true,
        Some(Scheme::Bcrypt) => bcrypt_cost(hash) != option(ctx, options, "cost", PASSWORD_BCRYPT_DEFAULT_COST)?,
        Some(Scheme::Argon(_)) => Costs::stated_in(hash) != argon_costs(ctx, options)?,
    })
}

fn record<const N: usize>(fields: [(&str, Value); N]) -> Array {
    fields.into_iter().map(|(name, value)| (Key::from(name), value)).collect()
}

#[php_function("password_get_info(string $hash): array")]
fn password_get_info(hash: &[u8]) -> Array {
    let (id, name, options) = match Scheme::of(hash) {
        Some(Scheme::Bcrypt) => (Some(PASSWORD_BCRYPT), "bcrypt", record([("cost", bcrypt_cost(hash).into())])),
        Some(Scheme::Argon(algorithm)) => {
            let Costs { memory, time, threads } = Costs::stated_in(hash);
            let options =
                record([("memory_cost", memory.into()), ("time_cost", time.into()), ("threads", threads.into())]);
            (Some(algorithm.as_str()), algorithm.as_str(), options)
        }
        _ => (None, "unknown", Array::new()),
    };
    record([("algo", id.into()), ("algoName", name.into()), ("options", options.into())])
}

#[php_function("password_algos(): array")]
fn password_algos() -> Array {
    SCHEMES.iter().map(|&(name, _)| Value::from(name)).collect()
}
