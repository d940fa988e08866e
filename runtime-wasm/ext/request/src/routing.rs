//! Which script answers the request.

use phpc_core::abi::ops::Inclusion;
use phpc_core::abi::request::NO_SCRIPT;
use phpc_core::ini::access::SYSTEM;
use phpc_core::prelude::*;
use phpc_core::unit::include;
use phpc_core::{lifecycle, os, output, response};

ini_settings! {
    static SCRIPT = "phpc.script", None, access = SYSTEM, on_change = replace_entry;
    static AFTER_ROUTER = "phpc.after_router", None, access = SYSTEM, on_change = follow_router;
}

fn replace_entry(_: &mut Ctx, _: &Str) -> Result<bool> {
    include::CHOOSE_SCRIPT.set(Some(|ctx| match include::load_script(ctx, &SCRIPT.text())? {
        Some(unit) => Ok(unit),
        None => {
            response::set_code(404);
            ctx.echo("No input file specified.\n")?;
            Err(lifecycle::exit(ctx, None))
        }
    }));
    Ok(true)
}

fn follow_router(_: &mut Ctx, _: &Str) -> Result<bool> {
    include::AFTER_SCRIPT.set(Some(|ctx, result| {
        match (result, AFTER_ROUTER.text()) {
            (Value::Bool(false), next) if next == NO_SCRIPT => output::withhold(),
            (Value::Bool(false), next) => {
                // If the folder has gone, `require` says so.
                os::fs::change_directory(
                    &next[..next.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1)],
                )
                .ok();
                include::include(ctx, &next, Inclusion::Require)?;
            }
            _ => {}
        }
        Ok(())
    }));
    Ok(true)
}

/// Keeps these settings in any program that can see the request.
pub fn hold() {
    std::hint::black_box((&SCRIPT, &AFTER_ROUTER));
}
