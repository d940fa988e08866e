//! The methods of `Fiber`.

use super::{Fiber, Status, refuse};
use crate::class::Behavior;
use crate::fiber as fibers;
use crate::prelude::*;

static BEHAVIOR: Behavior = Behavior::with_state::<Fiber>();

#[php_class("#[NotSerializable] #[StrictProperties] final class Fiber {}", native = &BEHAVIOR)]
mod fiber {
    #[php_method("__construct(callable $callback)")]
    fn construct(ctx: &mut Ctx, this: &Object, callback: Callable) -> Result<()> {
        let fiber = Fiber::of(this);
        if fiber.status() != Status::NotStarted || fiber.callback.borrow().is_some() {
            return Err(refuse(ctx, "Cannot call constructor twice"));
        }
        fiber.callback.replace(Some((ctx.frame().arguments().swap_remove(0), callback)));
        Ok(())
    }

    #[php_method("start(mixed ...$args): mixed")]
    fn start(ctx: &mut Ctx, this: &Object, args: Rest<'_>) -> Result<Value> {
        Fiber::of(this).start(ctx, this, args.to_array())
    }

    #[php_method("resume(mixed $value = null): mixed")]
    fn resume(ctx: &mut Ctx, this: &Object, value: Value) -> Result<Value> {
        Fiber::of(this).resume(ctx, this, Ok(value))
    }

    #[php_method("getReturn(): mixed")]
    fn get_return(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        let fiber = Fiber::of(this);
        let reason = match fiber.status() {
            Status::Returned => return Ok(fiber.held.borrow().clone()),
            Status::Threw => "threw an exception",
            Status::NotStarted => "has not been started",
            _ if fiber.was_aborted() => "exited with a fatal error",
            _ => "has not returned",
        };
        Err(refuse(ctx, text!("Cannot get fiber return value: The fiber {}", reason)))
    }

    #[php_method("throw(Throwable $exception): mixed")]
    fn throw(ctx: &mut Ctx, this: &Object, exception: Object) -> Result<Value> {
        Fiber::of(this).resume(ctx, this, Err(exception))
    }

    #[php_method("isStarted(): bool")]
    fn is_started(this: &Object) -> bool {
        Fiber::of(this).status() != Status::NotStarted
    }

    #[php_method("isSuspended(): bool")]
    fn is_suspended(this: &Object) -> bool {
        Fiber::of(this).status() == Status::Suspended
    }

    #[php_method("isRunning(): bool")]
    fn is_running(this: &Object) -> bool {
        Fiber::of(this).status() == Status::Active && !Fiber::of(this).has_ended()
    }

    #[php_method("isTerminated(): bool")]
    fn is_terminated(this: &Object) -> bool {
        Fiber::of(this).has_ended()
    }

    #[php_method("static suspend(mixed $value = null): mixed")]
    fn suspend(ctx: &mut Ctx, value: Value) -> Result<Value> {
        fibers::suspend(ctx, value)
    }

    #[php_method("static getCurrent(): ?Fiber")]
    fn get_current() -> Option<Object> {
        fibers::current()
    }
}

#[php_class("final class FiberError extends Error {}")]
mod fiber_error {
    #[php_method("__construct()")]
    fn construct(ctx: &mut Ctx) -> Thrown {
        ctx.error("The \"FiberError\" class is reserved for internal use and cannot be manually instantiated")
    }
}
