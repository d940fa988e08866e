//! Clocks, sleeping, and the processor time that the program has used.

#![forbid(unsafe_code)]

mod parsing;

use phpc_core::os::service::{self, Argument, Request};
use phpc_core::prelude::*;
use phpc_core::{os, output};

const BILLION: i64 = 1_000_000_000;

/// Seconds since 1970, and microseconds.
fn now() -> (i64, i64) {
    let now = os::now() as i64;
    (now / BILLION, now % BILLION / 1000)
}

fn now_as_float() -> f64 {
    let (seconds, microseconds) = now();
    seconds as f64 + microseconds as f64 / 1e6
}

fn record(fields: impl IntoIterator<Item = (&'static str, i64)>) -> Array {
    fields.into_iter().map(|(name, number)| (Key::Str(name.into()), Value::Int(number))).collect()
}

#[php_function("microtime(bool $as_float = false): string|float")]
fn microtime(as_float: bool) -> Value {
    if as_float {
        return now_as_float().into();
    }
    let (seconds, microseconds) = now();
    let padded = Str::from_int(1_000_000 + microseconds);
    text!("0.{}00 {}", &padded[1..], seconds).into()
}

#[php_function("gettimeofday(bool $as_float = false): array|float")]
fn gettimeofday(ctx: &mut Ctx, as_float: bool) -> Result<Value> {
    if as_float {
        return Ok(now_as_float().into());
    }
    let (seconds, microseconds) = now();
    // A program that holds no date function cannot have left UTC.
    let mut local = |format: &str| match Callable::resolve(ctx, &"idate".into())? {
        Ok(idate) => ctx.call(&idate, &[format.into()])?.to_int(ctx),
        Err(_) => Ok(0),
    };
    let fields =
        [("sec", seconds), ("usec", microseconds), ("minuteswest", -local("Z")? / 60), ("dsttime", local("I")?)];
    Ok(record(fields).into())
}

#[php_function("hrtime(bool $as_number = false): array|int|float|false")]
fn hrtime(as_number: bool) -> Value {
    // WASI's clock may start with the process, and programs take zero for "not set".
    let now = os::monotonic() as i64 + BILLION;
    if as_number { now.into() } else { Array::from(vec![(now / BILLION).into(), (now % BILLION).into()]).into() }
}

fn wait(nanoseconds: i64) {
    output::flush_to_os();
    os::sleep(nanoseconds as u64);
}

fn not_negative(ctx: &mut Ctx, number: usize, amount: i64) -> Result<i64> {
    if amount < 0 { Err(ctx.argument_value_error(number, "must be greater than or equal to 0")) } else { Ok(amount) }
}

#[php_function("sleep(int $seconds): int")]
fn sleep(ctx: &mut Ctx, seconds: i64) -> Result<i64> {
    wait(not_negative(ctx, 1, seconds)?.saturating_mul(BILLION));
    Ok(0)
}

#[php_function("usleep(int $microseconds): void")]
fn usleep(ctx: &mut Ctx, microseconds: i64) -> Result<()> {
    wait(not_negative(ctx, 1, microseconds)?.saturating_mul(1000));
    Ok(())
}

#[php_function("time_nanosleep(int $seconds, int $nanoseconds): array|bool")]
fn time_nanosleep(ctx: &mut Ctx, seconds: i64, nanoseconds: i64) -> Result<bool> {
    let (seconds, nanoseconds) = (not_negative(ctx, 1, seconds)?, not_negative(ctx, 2, nanoseconds)?);
    if nanoseconds >= BILLION {
        return Err(ctx.value_error("Nanoseconds was not in the range 0 to 999 999 999 or seconds was negative"));
    }
    wait(seconds.saturating_mul(BILLION).saturating_add(nanoseconds));
    Ok(true)
}

#[php_function("time_sleep_until(float $timestamp): bool")]
fn time_sleep_until(ctx: &mut Ctx, timestamp: f64) -> Result<bool> {
    const LATEST: u64 = u64::MAX / BILLION as u64;
    if !(0.0..=LATEST as f64).contains(&timestamp) {
        return Err(ctx.argument_value_error(1, text!("must be between 0 and {}", LATEST as i64)));
    }
    let left = ((timestamp * 1e9) as u64).saturating_sub(os::now());
    if left == 0 {
        ctx.builtin_warning("Argument #1 ($timestamp) must be greater than or equal to the current time")?;
        return Ok(false);
    }
    wait(left.try_into().unwrap_or(i64::MAX));
    Ok(true)
}

#[php_function("getrusage(int $mode = 0): array|false")]
fn getrusage(mode: i64) -> Option<Array> {
    /// Each with its place in `struct rusage`.
    const FIELDS: [(&str, usize); 17] = [
        ("ru_oublock", 12),
        ("ru_inblock", 11),
        ("ru_msgsnd", 13),
        ("ru_msgrcv", 14),
        ("ru_maxrss", 4),
        ("ru_ixrss", 5),
        ("ru_idrss", 6),
        ("ru_minflt", 8),
        ("ru_majflt", 9),
        ("ru_nsignals", 15),
        ("ru_nvcsw", 16),
        ("ru_nivcsw", 17),
        ("ru_nswap", 10),
        ("ru_utime.tv_usec", 1),
        ("ru_utime.tv_sec", 0),
        ("ru_stime.tv_usec", 3),
        ("ru_stime.tv_sec", 2),
    ];
    let reply = service::reply(Request::ResourceUsage, &mut [Argument::Number((mode == 1).into())]).ok()?;
    let words: Vec<i64> = service::words(&reply).collect();
    Some(record(FIELDS.map(|(name, place)| (name, words[place]))))
}
