//! The running process and its script.

use phpc_core::lifecycle::MAX_EXECUTION_TIME;
use phpc_core::os::fs::{self, Status};
use phpc_core::os::service::{self, Argument, Request};
use phpc_core::prelude::*;
use phpc_core::unit::include;

#[php_function("set_time_limit(int $seconds): bool")]
fn set_time_limit(ctx: &mut Ctx, seconds: i64) -> Result<bool> {
    MAX_EXECUTION_TIME.set(ctx, Str::from_int(seconds))
}

/// One of the numbers that [`Request::Identity`] replies with.
fn identity(field: usize) -> Option<i64> {
    service::words(&service::reply(Request::Identity, &mut []).ok()?).nth(field)
}

#[php_function("getmypid(): int|false")]
pub fn getmypid() -> Option<i64> {
    identity(0)
}

fn script_status() -> Option<Status> {
    fs::status(&include::included().keys().next()?.to_str(), true).ok()
}

#[php_function("getmyuid(): int|false")]
pub fn getmyuid() -> Option<i64> {
    script_status().map(|status| status.user).or_else(|| identity(2))
}

#[php_function("getmygid(): int|false")]
fn getmygid() -> Option<i64> {
    script_status().map(|status| status.group).or_else(|| identity(4))
}

#[php_function("getmyinode(): int|false")]
fn getmyinode() -> Option<i64> {
    Some(script_status()?.inode)
}

#[php_function("getlastmod(): int|false")]
fn getlastmod() -> Option<i64> {
    Some(script_status()?.modified)
}

#[php_function("get_current_user(): string")]
fn get_current_user() -> Vec<u8> {
    getmyuid()
        .and_then(|user| service::reply(Request::UserName, &mut [Argument::Number(user)]).ok())
        .unwrap_or_default()
}

#[php_function("sys_getloadavg(): array|false")]
fn sys_getloadavg() -> Option<Array> {
    let report = fs::read(b"/proc/loadavg").ok()?;
    str::from_utf8(&report).ok()?.split(' ').take(3).map(|load| load.parse().ok().map(Value::Float)).collect()
}
