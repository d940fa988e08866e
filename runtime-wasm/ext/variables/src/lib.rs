//! The functions that test, convert and dump values.

#![forbid(unsafe_code)]

mod conversion;
mod dump;
mod export;
mod readable;
mod types;

use phpc_core::prelude::*;

pub use readable::readable;

fn push_spaces(out: &mut Str, count: usize) {
    out.resize(out.len() + count, b' ');
}

/// Returns the text if that is asked for, and otherwise prints it.
fn deliver(ctx: &mut Ctx, text: Str, returned: bool) -> Result<Option<Str>> {
    if returned { Ok(Some(text)) } else { ctx.echo(text).map(|()| None) }
}
