//! PHP's functions about the running program itself.

#![forbid(unsafe_code)]

mod assertions;
mod autoloading;
mod backtraces;
mod calling;
mod constants;
mod environment;
mod errors;
mod inventory;
mod options;
mod platform;
mod process;
mod scopes;
mod settings;
mod startup;
mod ticks;
mod xml_errors;

pub use environment::environment;
use phpc_core::prelude::*;
pub use platform::{PHP_VERSION, php_uname};
pub use process::{getmypid, getmyuid};

php_extension!("Core");
php_extension!("standard");

/// The frame that called the running builtin, which reaches into it and so may not be called through a value.
fn caller(ctx: &mut Ctx) -> Result<Frame> {
    let frame = ctx.frame();
    match frame.previous() {
        Some(caller) if !frame.function().is_called_dynamically() => Ok(caller),
        _ => Err(ctx.error(text!("Cannot call {}() dynamically", ctx.builtin_name()))),
    }
}

fn without_leading_backslash(name: &Str) -> Str {
    name.strip_prefix(b"\\").map_or_else(|| name.clone(), Str::from)
}
