//! The functions that draw from the program's one Mersenne Twister, or from the operating system.

use std::cell::Cell;

use phpc_core::prelude::*;
use phpc_core::{memory, os};

use crate::engines::{Secure, Twister};
use crate::source::Source;
use crate::{MT_RAND_MT19937, MT_RAND_PHP};

static TWISTER: Global<Cell<Option<Twister>>> = Global::new(Cell::new(None));

#[inline(always)]
fn with_twister<T>(action: impl FnOnce(&mut Twister) -> T) -> T {
    let mut twister = TWISTER.take().unwrap_or_else(|| Twister::new(None, false));
    let outcome = action(&mut twister);
    TWISTER.set(Some(twister));
    outcome
}

pub(crate) fn new_twister(ctx: &mut Ctx, seed: Option<i64>, mode: i64) -> Result<Twister> {
    if mode == MT_RAND_PHP {
        ctx.deprecated("The MT_RAND_PHP variant of Mt19937 is deprecated")?;
    }
    Ok(Twister::new(seed, mode == MT_RAND_PHP))
}

#[php_function("mt_srand(?int $seed = null, int $mode = MT_RAND_MT19937): void", alias = "srand")]
fn mt_srand(ctx: &mut Ctx, seed: Option<i64>, mode: i64) -> Result<()> {
    new_twister(ctx, seed, mode).map(|twister| TWISTER.set(Some(twister)))
}

#[php_function("mt_getrandmax(): int", alias = "getrandmax")]
fn mt_getrandmax() -> i32 {
    i32::MAX
}

#[php_function("mt_rand(int $min = UNKNOWN, int $max = UNKNOWN): int")]
fn mt_rand(ctx: &mut Ctx, min: Option<i64>, max: Option<i64>) -> Result<i64> {
    match (min, max) {
        (None, None) => Ok(with_twister(|twister| twister.next() >> 1).into()),
        (Some(min), Some(max)) if min <= max => with_twister(|twister| twister.ranged(ctx, min, max)),
        (Some(_), Some(_)) => Err(ctx.argument_value_error(2, "must be greater than or equal to argument #1 ($min)")),
        _ => {
            Err(ctx
                .throw(&ARGUMENT_COUNT_ERROR, text!("{}() expects exactly 2 arguments, 1 given", ctx.builtin_name())))
        }
    }
}

#[php_function("rand(int $min = UNKNOWN, int $max = UNKNOWN): int")]
fn rand(ctx: &mut Ctx, min: Option<i64>, max: Option<i64>) -> Result<i64> {
    if max.is_some() && max < min { mt_rand(ctx, max, min) } else { mt_rand(ctx, min, max) }
}

#[php_function(
    r#"#[Deprecated(since: "8.4", message: "use \\Random\\Randomizer::getFloat() instead")] lcg_value(): float"#
)]
fn lcg_value(ctx: &mut Ctx) -> Result<f64> {
    // No program can seed this generator, so only its range matters.
    const STEPS: i64 = 2_147_483_563;
    Ok(Secure.between(ctx, 1, STEPS - 1)? as f64 / STEPS as f64)
}

/// The length that an argument asks for, if there is memory for it.
pub(crate) fn checked_length(ctx: &mut Ctx, argument: usize, length: i64) -> Result<usize> {
    if length < 1 {
        Err(ctx.argument_value_error(argument, "must be greater than 0"))
    } else {
        Ok(memory::require(length as u64))
    }
}

#[php_function("random_bytes(int $length): string")]
fn random_bytes(ctx: &mut Ctx, length: i64) -> Result<Str> {
    let mut bytes = Str::new();
    bytes.resize(checked_length(ctx, 1, length)?, 0);
    os::random(bytes.make_mut());
    Ok(bytes)
}

#[php_function("random_int(int $min, int $max): int")]
fn random_int(ctx: &mut Ctx, min: i64, max: i64) -> Result<i64> {
    if min > max {
        return Err(ctx.argument_value_error(1, "must be less than or equal to argument #2 ($max)"));
    }
    Secure.between(ctx, min, max)
}

#[php_function("shuffle(array &$array): true", extension = "standard")]
fn shuffle(ctx: &mut Ctx, variable: &Ref) -> Result<bool> {
    let array = variable.get().to_array(ctx)?;
    let shuffled = with_twister(|twister| twister.shuffled(ctx, &array))?;
    drop(array);
    if let Value::Array(array) = variable.value_mut(ctx) {
        array.replace_elements(shuffled);
    }
    Ok(true)
}

#[php_function("str_shuffle(string $string): string", extension = "standard")]
fn str_shuffle(ctx: &mut Ctx, mut string: Str) -> Result<Str> {
    with_twister(|twister| twister.shuffle(ctx, string.make_mut())).map(|()| string)
}

#[php_function("array_rand(array $array, int $num = 1): array|string|int", extension = "standard")]
fn array_rand(ctx: &mut Ctx, array: &Array, count: i64) -> Result<Value> {
    let mut keys = with_twister(|twister| twister.pick_keys(ctx, array, count))?;
    Ok(if count == 1 { keys.pop().into() } else { keys.into() })
}
