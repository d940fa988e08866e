//! The calls that led to the running code.

use phpc_core::exception::trace::{self, Options};
use phpc_core::prelude::*;

php_constants! {
    extension = "Core";
    const DEBUG_BACKTRACE_PROVIDE_OBJECT: i64 = 1;
    const DEBUG_BACKTRACE_IGNORE_ARGS: i64 = 2;
}

#[php_function(
    "debug_backtrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT, int $limit = 0): array",
    extension = "Core"
)]
fn debug_backtrace(ctx: &mut Ctx, options: i64, limit: i64) -> Array {
    let options = Options {
        arguments: options & DEBUG_BACKTRACE_IGNORE_ARGS == 0,
        objects: options & DEBUG_BACKTRACE_PROVIDE_OBJECT != 0,
        limit: if limit == 0 { usize::MAX } else { limit.clamp(0, i32::MAX.into()) as usize },
    };
    ctx.frame().previous().map(|caller| trace::capture_from(caller, options)).unwrap_or_default()
}

#[php_function("debug_print_backtrace(int $options = 0, int $limit = 0): void", extension = "Core")]
fn debug_print_backtrace(ctx: &mut Ctx, options: i64, limit: i64) -> Result<()> {
    let calls = debug_backtrace(ctx, options, limit);
    let text = trace::render(ctx, &calls, false)?;
    ctx.echo(text)
}
