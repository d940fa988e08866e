//! Warnings, which name the builtin or the `include` that is running.

use std::cell::Cell;

use phpc_core::os;
use phpc_core::prelude::*;

static KEYWORD: Global<Cell<&str>> = Global::new(Cell::new("Unknown"));

/// Runs `action` on behalf of `include` or one of its kin.
pub fn as_keyword<T>(keyword: &'static str, action: impl FnOnce() -> T) -> T {
    let outer = KEYWORD.replace(keyword);
    let outcome = action();
    KEYWORD.set(outer);
    outcome
}

fn caller(ctx: &Ctx) -> Str {
    if ctx.frame().function().is_builtin() { ctx.builtin_name() } else { KEYWORD.get().into() }
}

/// As in `fopen(subject): message`.
pub fn warn_about(ctx: &mut Ctx, subject: &[u8], message: impl AsRef<[u8]>) -> Result<()> {
    ctx.raise_in(level::WARNING, &caller(ctx), subject, message.as_ref())
}

pub fn warn(ctx: &mut Ctx, message: impl AsRef<[u8]>) -> Result<()> {
    warn_about(ctx, b"", message)
}

/// Warns while an exception is pending. By then PHP no longer knows that an `include` is running.
pub fn warn_and_rethrow<T>(ctx: &mut Ctx, message: impl AsRef<[u8]>) -> Result<T> {
    as_keyword("main", || ctx.with_exception_aside(|ctx| warn(ctx, message))).and(Err(Thrown))
}

pub fn notice(ctx: &mut Ctx, message: impl AsRef<[u8]>) -> Result<()> {
    ctx.raise_in(level::NOTICE, &caller(ctx), b"", message.as_ref())
}

/// Warns, and gives the `false` or `None` that stands for failure.
pub fn refuse<T: Default>(ctx: &mut Ctx, message: impl AsRef<[u8]>) -> Result<T> {
    warn(ctx, message).map(|()| T::default())
}

/// Whether the system did what was asked. If not, it warns of the reason.
pub fn succeeded(ctx: &mut Ctx, subject: &[u8], outcome: os::Result<()>) -> Result<bool> {
    outcome.map_or_else(|error| warn_about(ctx, subject, error.message()).map(|()| false), |()| Ok(true))
}
