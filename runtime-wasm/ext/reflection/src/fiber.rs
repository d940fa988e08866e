//! `ReflectionFiber`.

use phpc_core::exception::trace;
use phpc_core::fiber::Fiber;
use phpc_core::prelude::*;

use crate::generator::{DEBUG_BACKTRACE_PROVIDE_OBJECT, trace_options};
use crate::subject::{self, BEHAVIOR, ValueView};

fn inspect<T>(ctx: &mut Ctx, view: &ValueView, look: impl FnOnce(Frame) -> T) -> Result<T> {
    let seen = view.0.as_object().and_then(|fiber| Fiber::of(fiber).inspect(ctx, look));
    seen.ok_or_else(|| ctx.error("Cannot fetch information from a fiber that has not been started or is terminated"))
}

/// The file and line that the fiber's code is at.
fn location(innermost: Frame) -> Option<(Str, u32)> {
    innermost.chain().find_map(|frame| Some((frame.function().body.unit?.path.clone(), frame.line())))
}

#[php_class("#[NotSerializable] #[StrictProperties] final class ReflectionFiber {}", native = &BEHAVIOR)]
mod reflection_fiber {
    #[php_method("__construct(Fiber $fiber)")]
    fn construct(this: &Object, fiber: Value) {
        subject::bind(this, ValueView(fiber), &[]);
    }

    #[php_method("getFiber(): Fiber")]
    fn get_fiber(view: ValueView) -> Value {
        view.0
    }

    #[php_method("getExecutingFile(): ?string")]
    fn get_executing_file(ctx: &mut Ctx, view: ValueView) -> Result<Option<Str>> {
        Ok(inspect(ctx, &view, location)?.map(|(file, _)| file))
    }

    #[php_method("getExecutingLine(): ?int")]
    fn get_executing_line(ctx: &mut Ctx, view: ValueView) -> Result<Option<u32>> {
        Ok(inspect(ctx, &view, location)?.map(|(_, line)| line))
    }

    #[php_method("getCallable(): callable")]
    fn get_callable(ctx: &mut Ctx, view: ValueView) -> Result<Value> {
        let callback = view.0.as_object().and_then(|fiber| Fiber::of(fiber).callback());
        callback.ok_or_else(|| ctx.error("Cannot fetch the callable from a fiber that has terminated"))
    }

    #[php_method("getTrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT): array")]
    fn get_trace(ctx: &mut Ctx, view: ValueView, options: i64) -> Result<Array> {
        inspect(ctx, &view, |innermost| trace::capture_from(innermost, trace_options(options)))
    }
}
