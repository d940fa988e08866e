//! Sessions.
//!
//! `life` takes a session from its start to its close. It keeps the data through `storage`, which is `files` or the
//! script's own `handler`, in one of the `formats`. `transport` carries the ID to the client and back.

#![forbid(unsafe_code)]

mod files;
mod formats;
mod handler;
mod id;
mod life;
mod parameters;
mod settings;
mod storage;
mod transport;

use phpc_core::prelude::*;

php_extension!("session");

/// In seconds since 1970.
fn now() -> i64 {
    (phpc_core::os::now() / 1_000_000_000) as i64
}

/// Warns and gives false.
fn refuse(ctx: &mut Ctx, message: impl AsRef<[u8]>) -> Result<bool> {
    ctx.builtin_warning(message).map(|()| false)
}
