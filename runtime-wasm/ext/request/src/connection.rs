//! Whether the client is still there.

use phpc_core::prelude::*;
use phpc_core::response::IGNORE_USER_ABORT;
use phpc_core::{lifecycle, output};

php_constants! {
    const CONNECTION_NORMAL: i64 = 0;
    const CONNECTION_ABORTED: i64 = 1;
    const CONNECTION_TIMEOUT: i64 = 2;
}

#[php_function("connection_status(): int")]
fn connection_status() -> i64 {
    connection_aborted() | if lifecycle::has_timed_out() { CONNECTION_TIMEOUT } else { CONNECTION_NORMAL }
}

#[php_function("connection_aborted(): int")]
fn connection_aborted() -> i64 {
    if output::is_abandoned() { CONNECTION_ABORTED } else { CONNECTION_NORMAL }
}

#[php_function("ignore_user_abort(?bool $enable = null): int")]
fn ignore_user_abort(ctx: &mut Ctx, enable: Option<bool>) -> Result<i64> {
    let old = IGNORE_USER_ABORT.flag().into();
    enable.map_or(Ok(true), |enable| IGNORE_USER_ABORT.set(ctx, Str::from_int(enable.into()))).map(|_| old)
}
