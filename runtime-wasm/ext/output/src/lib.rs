//! Output buffering: the `ob_*` functions.

#![forbid(unsafe_code)]

mod rewriting;
mod stack;

use phpc_core::abi::request::sapi;
use phpc_core::ini::{self, access};
use phpc_core::prelude::*;
use phpc_core::{output, request};

pub use self::rewriting::add_session_to_links;
use self::stack::{Buffer, Handler};

php_constants! {
    extension = "Core";
    const PHP_OUTPUT_HANDLER_START: i64 = 1;
    const PHP_OUTPUT_HANDLER_WRITE: i64 = 0;
    const PHP_OUTPUT_HANDLER_FLUSH: i64 = 4;
    const PHP_OUTPUT_HANDLER_CLEAN: i64 = 2;
    const PHP_OUTPUT_HANDLER_FINAL: i64 = 8;
    const PHP_OUTPUT_HANDLER_CONT: i64 = PHP_OUTPUT_HANDLER_WRITE;
    const PHP_OUTPUT_HANDLER_END: i64 = PHP_OUTPUT_HANDLER_FINAL;
    const PHP_OUTPUT_HANDLER_CLEANABLE: i64 = 0x10;
    const PHP_OUTPUT_HANDLER_FLUSHABLE: i64 = 0x20;
    const PHP_OUTPUT_HANDLER_REMOVABLE: i64 = 0x40;
    const PHP_OUTPUT_HANDLER_STDFLAGS: i64 = 0x70;
    const PHP_OUTPUT_HANDLER_STARTED: i64 = 0x1000;
    const PHP_OUTPUT_HANDLER_DISABLED: i64 = 0x2000;
    const PHP_OUTPUT_HANDLER_PROCESSED: i64 = 0x4000;
}

ini_settings! {
    static OUTPUT_BUFFERING = "output_buffering", "0", access = access::PER_DIRECTORY | access::SYSTEM, on_change = buffer_from_start;
    static OUTPUT_HANDLER = "output_handler", None, access = access::PER_DIRECTORY | access::SYSTEM, on_change = handle_from_start;
}

fn buffer_from_start(_: &mut Ctx, size: &Str) -> Result<bool> {
    if ini::parse_flag(size) && OUTPUT_HANDLER.text().is_empty() {
        let size = ini::leading_int(size);
        stack::push(Buffer::new(None, if size > 1 { size } else { 0 }, PHP_OUTPUT_HANDLER_STDFLAGS));
    }
    Ok(true)
}

fn handle_from_start(ctx: &mut Ctx, name: &Str) -> Result<bool> {
    if name.is_empty() { Ok(true) } else { ob_start(ctx, &name.into(), 0, PHP_OUTPUT_HANDLER_STDFLAGS) }
}

#[php_function(
    "ob_start(?callable $callback = null, int $chunk_size = 0, int $flags = PHP_OUTPUT_HANDLER_STDFLAGS): bool"
)]
fn ob_start(ctx: &mut Ctx, callback: &Value, chunk_size: i64, flags: i64) -> Result<bool> {
    let handler = match (!callback.is_null()).then(|| Callable::resolve(ctx, callback)).transpose()? {
        None => None,
        Some(Ok(callable)) => Some(Handler { name: phpc_core::call::resolve::callable_name(ctx, callback)?, callable }),
        Some(Err(reason)) => {
            ctx.builtin_warning(reason)?;
            return refuse(ctx, "Failed to create buffer");
        }
    };
    stack::forbid_in_handler(ctx);
    stack::push(Buffer::new(handler, chunk_size, flags));
    Ok(true)
}

fn refuse(ctx: &mut Ctx, notice: impl AsRef<[u8]>) -> Result<bool> {
    ctx.builtin_notice(notice).map(|()| false)
}

/// Whether the top buffer has the flag. If not, a notice says what cannot be done.
fn allows(ctx: &mut Ctx, flag: i64, verb: &str, if_none: &str) -> Result<bool> {
    match stack::top(|buffer| (buffer.flags & flag == 0).then(|| buffer.name())) {
        None => refuse(ctx, if_none),
        Some(Some(name)) => refuse(ctx, text!("Failed to {} buffer of {} ({})", verb, name, stack::depth() - 1)),
        Some(None) => Ok(true),
    }
}

const NONE_TO_DELETE: &str = "Failed to delete buffer. No buffer to delete";

#[php_function("ob_flush(): bool")]
fn ob_flush(ctx: &mut Ctx) -> Result<bool> {
    Ok(allows(ctx, PHP_OUTPUT_HANDLER_FLUSHABLE, "flush", "Failed to flush buffer. No buffer to flush")?
        && stack::process_top(ctx, PHP_OUTPUT_HANDLER_FLUSH)?)
}

#[php_function("ob_clean(): bool")]
fn ob_clean(ctx: &mut Ctx) -> Result<bool> {
    Ok(allows(ctx, PHP_OUTPUT_HANDLER_CLEANABLE, "delete", NONE_TO_DELETE)?
        && stack::process_top(ctx, PHP_OUTPUT_HANDLER_CLEAN)?)
}

#[php_function("ob_end_flush(): bool")]
fn ob_end_flush(ctx: &mut Ctx) -> Result<bool> {
    Ok(allows(
        ctx,
        PHP_OUTPUT_HANDLER_REMOVABLE,
        "send",
        "Failed to delete and flush buffer. No buffer to delete or flush",
    )? && stack::process_top(ctx, PHP_OUTPUT_HANDLER_FINAL)?)
}

#[php_function("ob_end_clean(): bool")]
fn ob_end_clean(ctx: &mut Ctx) -> Result<bool> {
    Ok(allows(ctx, PHP_OUTPUT_HANDLER_REMOVABLE, "discard", NONE_TO_DELETE)?
        && stack::process_top(ctx, PHP_OUTPUT_HANDLER_FINAL | PHP_OUTPUT_HANDLER_CLEAN)?)
}

fn contents_then(ctx: &mut Ctx, end: fn(&mut Ctx) -> Result<bool>) -> Result<Option<Str>> {
    let contents = ob_get_contents();
    if !end(ctx)? && contents.is_some() {
        allows(ctx, PHP_OUTPUT_HANDLER_REMOVABLE, "delete", NONE_TO_DELETE)?;
    }
    Ok(contents.map(|mut contents| {
        contents.shrink_to_fit();
        contents
    }))
}

#[php_function("ob_get_flush(): string|false")]
fn ob_get_flush(ctx: &mut Ctx) -> Result<Option<Str>> {
    contents_then(ctx, ob_end_flush)
}

#[php_function("ob_get_clean(): string|false")]
fn ob_get_clean(ctx: &mut Ctx) -> Result<Option<Str>> {
    if stack::depth() == 0 { Ok(None) } else { contents_then(ctx, ob_end_clean) }
}

#[php_function("ob_get_contents(): string|false")]
fn ob_get_contents() -> Option<Str> {
    stack::top(|buffer| buffer.contents.clone())
}

#[php_function("ob_get_length(): int|false")]
fn ob_get_length() -> Option<usize> {
    stack::top(|buffer| buffer.contents.len())
}

#[php_function("ob_get_level(): int")]
fn ob_get_level() -> usize {
    stack::depth()
}

#[php_function("ob_list_handlers(): array")]
fn ob_list_handlers() -> Array {
    stack::with(|buffers| buffers.iter().map(|buffer| Value::Str(buffer.name())).collect())
}

#[php_function("ob_get_status(bool $full_status = false): array")]
fn ob_get_status(is_full: bool) -> Array {
    stack::with(|buffers| {
        let mut statuses = buffers.iter().enumerate().map(|(level, buffer)| buffer.status(level));
        if is_full { statuses.map(Value::Array).collect() } else { statuses.next_back().unwrap_or_default() }
    })
}

/// Standard output is always flushed before the delay could show, so there is nothing to turn on or off.
#[php_function("ob_implicit_flush(bool $enable = true): void")]
fn ob_implicit_flush(_enable: bool) {
    output::flush_to_os();
}

#[php_function("flush(): void")]
fn flush() {
    if request::exists() && request::sapi() != sapi::CGI {
        output::start();
    }
    output::flush_to_os();
    output::stop_if_abandoned();
}
