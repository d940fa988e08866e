//! Operations that throw, catch and raise.

use std::cell::Cell;

use crate::prelude::*;
use crate::{diagnostics, exception, lifecycle};

/// The levels that `@` leaves on.
const UNSILENCED: u32 = level::FATAL;

pub fn check_caught(ctx: &mut Ctx, variable: Operand, exception: Operand) -> Result<()> {
    let Some(reference) = variable.raw().as_reference().cloned() else { return Ok(()) };
    crate::types::coerce_for_reference(ctx, &reference, exception.read_quiet(), true).map(drop)
}

pub fn throw(ctx: &mut Ctx, exception: Operand) -> Result<()> {
    Err(match exception.read(ctx)? {
        Value::Object(exception) if exception.is_a(&THROWABLE) => ctx.throw_object(exception),
        Value::Object(_) => ctx.error("Cannot throw objects that do not implement Throwable"),
        _ => ctx.error("Can only throw objects"),
    })
}

pub fn catch(ctx: &mut Ctx) -> Result<Value> {
    ctx.catch().map(Value::Object).ok_or(Thrown)
}

pub fn rethrow(ctx: &mut Ctx, exception: Operand) -> Thrown {
    let Value::Object(exception) = exception.read_quiet() else { unreachable!() };
    ctx.throw_object(exception)
}

pub fn chain_exception(_: &mut Ctx, exception: Operand, earlier: Operand) -> Value {
    if let (Value::Object(exception), Value::Object(earlier)) = (exception.peek(), earlier.read_quiet()) {
        exception::chain(exception, earlier);
    }
    exception.read_quiet()
}

pub fn throw_error(ctx: &mut Ctx, message: Operand) -> Result<()> {
    let message = message.read_str(ctx)?;
    Err(ctx.error(message))
}

pub fn raise(ctx: &mut Ctx, message: Operand, level: u32) -> Result<()> {
    let message = message.read_str(ctx)?;
    ctx.raise(level, message)
}

pub fn begin_silence(_: &mut Ctx) -> Value {
    let levels = diagnostics::reporting();
    diagnostics::set_reporting(levels & UNSILENCED);
    levels.into()
}

/// A level that the silenced code chose for itself stays.
pub fn end_silence(_: &mut Ctx, level: Operand) {
    let earlier = level.peek().as_int().unwrap_or(0) as u32;
    if diagnostics::reporting() & !UNSILENCED == 0 && earlier & !UNSILENCED != 0 {
        diagnostics::set_reporting(earlier);
    }
}

pub fn assertions_enabled(_: &mut Ctx) -> bool {
    exception::ASSERTIONS.int() > 0
}

pub fn tick(ctx: &mut Ctx, every: u32) -> Result<()> {
    static STATEMENTS: Global<Cell<u32>> = Global::new(Cell::new(0));
    STATEMENTS.set(STATEMENTS.get() + 1);
    if STATEMENTS.get() < every {
        return Ok(());
    }
    STATEMENTS.set(0);
    lifecycle::TICK_HOOK.get().map_or(Ok(()), |hook| crate::fiber::without_switching(|| hook(ctx)))
}
