//! A function's prologue and epilogue, and the operations that only the code generator uses.

use phpc_abi::decl::flag;
use phpc_abi::layout;

use crate::call::arguments::describe;
use crate::call::frame::ADJUSTED;
use crate::call::stack;
use crate::class::Magic;
use crate::closure::Closure;
use crate::object::{destructors_due, run_destructors};
use crate::prelude::*;
use crate::scope::Scope;

pub fn warn_deprecated(ctx: &mut Ctx) -> Result<()> {
    let function = ctx.frame().function();
    let kind = if function.scope.is_some() { "Method" } else { "Function" };
    let is_fallback =
        |class: &Class| [Magic::Call, Magic::CallStatic].iter().any(|&magic| class.magic(magic) == Some(function));
    let subject = match (function.scope.filter(is_fallback), ctx.frame().arguments().first()) {
        (Some(class), Some(Value::Str(name))) => text!("Method {}::{}()", class.display_name(), name),
        _ => text!("{} {}()", kind, function.qualified_name()),
    };
    ctx.as_caller(|ctx| {
        ctx.warn_deprecated(subject, function.signature().notes.as_ref(), function.body.unit, function.scope)
    })
}

pub fn missing_argument(ctx: &mut Ctx, index: u32) -> Thrown {
    let frame = ctx.frame();
    let (function, passed) = (frame.function(), frame.argument_count());
    if (index as usize) < passed {
        return ctx.throw(&ARGUMENT_COUNT_ERROR, text!("{} not passed", describe(function, index as usize)));
    }
    let place = frame
        .previous()
        .and_then(|caller| Some(text!(" in {} on line {}", caller.function().body.unit?.path, caller.line())));
    let message = text!(
        "Too few arguments to function {}(), {} passed{} and {} {} expected",
        function.qualified_name(),
        passed,
        place.unwrap_or_default(),
        if function.required_count == function.param_count { "exactly" } else { "at least" },
        function.required_count
    );
    ctx.throw(&ARGUMENT_COUNT_ERROR, message)
}

pub fn collect_variadic(ctx: &mut Ctx) -> Result<Value> {
    let frame = ctx.frame();
    let (function, Some(mut extra)) = (frame.function(), frame.extra().cloned()) else {
        return Ok(Array::new().into());
    };
    let first = function.param_count as usize;
    let Some(declared) = &function.signature().params[first].ty else { return Ok(extra.into()) };
    if extra.values().all(|value| value.has_tag(declared.accepted_tags())) {
        return Ok(extra.into());
    }
    let positional = frame.argument_count().saturating_sub(first);
    for (index, value) in extra.values_mut().enumerate() {
        crate::types::check_argument(ctx, function, first + index.min(positional), value)?;
    }
    frame.take_extra();
    frame.set_extra(extra.clone());
    Ok(extra.into())
}

pub fn bind_captured(ctx: &mut Ctx) {
    let frame = ctx.frame();
    let Some(closure) = frame.closure().and_then(Closure::of) else { return };
    let first = frame.function().param_count as usize + usize::from(frame.function().is(flag::VARIADIC));
    for (index, value) in closure.captured().iter().enumerate() {
        // SAFETY: the captured variables follow the parameters, and are still unset.
        unsafe { frame.slot(first + index).write(value.clone()) };
    }
}

pub fn result_to_ref(ctx: &mut Ctx, value: Operand, yielded: u32) -> Result<Value> {
    if value.raw().is_ref() {
        return Ok(value.into_raw());
    }
    let value = value.read(ctx)?;
    ctx.notice(text!(
        "Only variable references should be {} by reference",
        if yielded != 0 { "yielded" } else { "returned" }
    ))?;
    Ok(Ref::new(value).into())
}

#[inline]
pub fn release(_: &mut Ctx, slot: Place) {
    slot.set(Value::Undef);
}

#[inline]
pub fn free(_: &mut Ctx, slot: Place) -> bool {
    slot.get_mut().take().free();
    destructors_due()
}

pub fn unwind(ctx: &mut Ctx, from: u32, to: u32) -> Thrown {
    ctx.frame().release_slots(from as usize..to as usize);
    Thrown
}

pub fn adjust_arguments(ctx: &mut Ctx) {
    let frame = ctx.frame();
    let (passed, declared) = (frame.argument_count(), frame.function().param_count as usize);
    // SAFETY: the caller wrote the slots below `passed` and no others.
    unsafe {
        (passed..declared).for_each(|index| frame.slot(index).write(Value::Undef));
        if passed > declared && !frame.has(ADJUSTED) {
            let mut extra = Array::with_capacity(passed - declared);
            (declared..passed).for_each(|index| extra.push((*frame.slot(index)).take()));
            frame.take_extra().iter().flatten().for_each(|(name, value)| extra.set(&name, value.clone()));
            frame.set_extra(extra);
        }
    }
}

/// Unlike a place, `result` may be zero.
pub fn leave(ctx: &mut Ctx, slots: u32, result: Option<Place>) -> Result<()> {
    let frame = ctx.frame();
    frame.release_slots(0..slots as usize);
    if frame.has(layout::frame::HAS_SCOPE) && !frame.function().is(flag::TOP_LEVEL) {
        Scope::release(frame);
    }
    drop(frame.take_extra());
    if destructors_due() {
        let _pending = ctx.as_caller(run_destructors);
    }
    if !ctx.has_exception() {
        return Ok(());
    }
    result.into_iter().for_each(|result| result.set(Value::Undef));
    ctx.as_caller(run_destructors).and(Err(Thrown))
}

pub fn stack_exhausted(ctx: &mut Ctx) -> Thrown {
    let frame = ctx.frame();
    if !frame.function().is(flag::TOP_LEVEL) {
        let in_slots = if frame.has(ADJUSTED) { frame.function().param_count as usize } else { frame.argument_count() };
        frame.release_slots(0..in_slots);
        drop(frame.take_extra());
    }
    frame.previous().unwrap_or(frame).make_current();
    stack::exhausted(ctx)
}

pub fn time_expired(ctx: &mut Ctx) -> Thrown {
    crate::lifecycle::time_expired(ctx)
}
