//! What becomes of an exception that leaves the script, a shutdown function or a last destructor.

use std::cell::RefCell;

use super::classes::{get_file, get_line};
use super::{Pending, field, slot};
use crate::call::resolve::Callback;
use crate::diagnostics::Diagnostic;
use crate::prelude::*;

pub type Handler = Option<Callback>;

pub static HANDLER: Global<RefCell<Handler>> = Global::new(RefCell::new(None));
/// The handlers that `restore_exception_handler` brings back.
pub static EARLIER_HANDLERS: Global<RefCell<Vec<Handler>>> = Global::new(RefCell::new(Vec::new()));

/// Gives the pending exception to the handler, or shows it as a fatal error. It fails after that error or `exit`.
pub(crate) fn settle(ctx: &mut Ctx) -> Result<()> {
    match ctx.take_pending() {
        Some(Pending::Exception(exception)) => handle(ctx, exception),
        Some(Pending::Exit) => Err(Thrown),
        None => Ok(()),
    }
}

#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
fn handle(ctx: &mut Ctx, exception: Object) -> Result<()> {
    let Some(handler) = HANDLER.take() else { return Err(report(ctx, exception)) };
    // A handler can put itself back and throw again, without end.
    let Ok(_depth) = ctx.descend() else { return settle(ctx) };
    // The handler is off while it runs, so an exception from it is fatal unless it sets another.
    EARLIER_HANDLERS.borrow_mut().push(Some(handler.clone()));
    let is_handled = handler.call(ctx, &[Value::Object(exception)]).is_ok();
    if is_handled && HANDLER.borrow().is_none() {
        HANDLER.replace(EARLIER_HANDLERS.borrow_mut().pop().flatten());
    }
    let _settled_next = crate::object::run_destructors(ctx);
    settle(ctx)
}

/// Shows the exception as uncaught, at `level` unless it is an error of compilation.
fn show(ctx: &mut Ctx, exception: &Object, level: u32) -> Result<()> {
    let class = exception.class();
    let (level, message) = if class == PARSE_ERROR.class() || class == COMPILE_ERROR.class() {
        let level = if class == PARSE_ERROR.class() { level::PARSE } else { level::COMPILE_ERROR };
        (level, field(exception, slot::MESSAGE).to_str(ctx)?)
    } else {
        let text = ctx.call_method(exception, "__tostring", &[])?.to_str(ctx)?;
        (level, text!("Uncaught {}\n  thrown", text))
    };
    let file = Some(get_file(ctx, exception)?).filter(|file| !file.is_empty()).unwrap_or_else(|| text!("Unknown"));
    let line = get_line(ctx, exception)? as u32;
    ctx.report(Diagnostic { level, message, file, line, trace: None })
}

/// Shows the exception as a warning.
pub fn warn(ctx: &mut Ctx, exception: &Object) -> Result<()> {
    show(ctx, exception, level::WARNING)
}

/// Unlike other fatal errors, this one leaves the objects to be destructed.
fn report(ctx: &mut Ctx, mut exception: Object) -> Thrown {
    // `__toString` can throw another of its kind without end, which in PHP is a recursion.
    let mut depths = Vec::new();
    while show(ctx, &exception, level::ERROR).is_err() {
        let Some(inner) = ctx.catch() else { break };
        exception = inner;
        let Ok(depth) = ctx.descend() else { break };
        depths.push(depth);
    }
    drop(depths);
    crate::lifecycle::set_failed();
    drop(exception);
    if crate::object::run_destructors(ctx).is_err() {
        let _failing_anyway = settle(ctx);
    }
    ctx.take_pending();
    Thrown
}
