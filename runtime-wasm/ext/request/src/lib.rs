//! The web request as a script sees it, and the functions that shape the response.

#![forbid(unsafe_code)]

mod body;
mod connection;
mod cookies;
mod headers;
mod routing;
mod server;
mod uploads;
mod variables;

pub use cookies::{Cookie, http_date};
pub use headers::send_header;
use phpc_core::prelude::*;
use phpc_core::{ini, lifecycle, request, scope};
pub use variables::{Source, original};

ini_settings! {
    /// The core turns it on by name, so that a program which cannot see the request is without this crate.
    static REQUEST = "phpc.request", "0", access = ini::access::SYSTEM, on_change = prepare;
}

fn prepare(_: &mut Ctx, _: &Str) -> Result<bool> {
    routing::hold();
    if request::exists() {
        scope::REQUEST_VARIABLES
            .set(Some(scope::RequestVariables { server: server::variables, merged: variables::merged }));
        lifecycle::on_start(Box::new(variables::fill));
    }
    Ok(request::exists())
}
