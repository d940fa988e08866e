//! Calling functions, reading a function's own arguments, and ending the program.

use phpc_core::abi::decl::flag;
use phpc_core::call::table;
use phpc_core::lifecycle;
use phpc_core::prelude::*;

use crate::{caller, without_leading_backslash};

/// Where PHP knows when compiling that `call_user_func` is meant, it makes the call from the caller's own frame: traces
/// show no builtin, and the caller's `strict_types` applies.
fn call_as_written(
    ctx: &mut Ctx,
    callback: &Value,
    call: impl FnOnce(&mut Ctx, &Callable) -> Result<Value>,
) -> Result<Value> {
    let frame = ctx.frame();
    let resolve_and_call = |ctx: &mut Ctx| match Callable::resolve(ctx, callback)? {
        Ok(callable) => call(ctx, &callable),
        Err(reason) => {
            let name = &frame.function().name;
            Err(ctx.type_error(text!("{}(): Argument #1 ($callback) must be a valid callback, {}", name, reason)))
        }
    };
    let has_frame = frame.function().is_called_dynamically() || frame.extra().is_some();
    if has_frame { resolve_and_call(ctx) } else { ctx.as_caller(resolve_and_call) }
}

#[php_function("call_user_func(callable $callback, mixed ...$args): mixed")]
fn call_user_func(ctx: &mut Ctx, callback: &Value, arguments: Rest) -> Result<Value> {
    call_as_written(ctx, callback, |ctx, callable| ctx.call_with_rest(callable, arguments))
}

#[php_function("call_user_func_array(callable $callback, array $args): mixed")]
fn call_user_func_array(ctx: &mut Ctx, callback: &Value, arguments: Array) -> Result<Value> {
    call_as_written(ctx, callback, |ctx, callable| ctx.call_with_array(callable, arguments)).map(Value::into_plain)
}

#[php_function("forward_static_call(callable $callback, mixed ...$args): mixed")]
fn forward_static_call(ctx: &mut Ctx, callback: Callable, arguments: &[Value]) -> Result<Value> {
    if ctx.frame().previous().and_then(Frame::scope).is_none() {
        return Err(ctx.error("Cannot call forward_static_call() when no class scope is active"));
    }
    ctx.call(&callback.forwarding(ctx.called_class()), arguments)
}

#[php_function("forward_static_call_array(callable $callback, array $args): mixed")]
fn forward_static_call_array(ctx: &mut Ctx, callback: Callable, arguments: Array) -> Result<Value> {
    ctx.call_with_array(&callback.forwarding(ctx.called_class()), arguments).map(Value::into_plain)
}

#[php_function("function_exists(string $function): bool", extension = "Core", looks_up_names)]
fn function_exists(name: &Str) -> bool {
    table::find(&without_leading_backslash(name)).is_some()
}

/// The frame of the function whose arguments are asked for. `refusal` says what is wrong with top-level code.
fn calling_function(ctx: &mut Ctx, refusal: &str) -> Result<Frame> {
    if ctx.frame().previous().is_some_and(|caller| caller.function().is(flag::TOP_LEVEL)) {
        return Err(ctx.error(text!("{}() {}", ctx.builtin_name(), refusal)));
    }
    caller(ctx)
}

#[php_function("func_num_args(): int", extension = "Core")]
fn func_num_args(ctx: &mut Ctx) -> Result<usize> {
    Ok(calling_function(ctx, "must be called from a function context")?.argument_count())
}

#[php_function("func_get_arg(int $position): mixed", extension = "Core")]
fn func_get_arg(ctx: &mut Ctx, position: i64) -> Result<Value> {
    if position < 0 {
        return Err(ctx.argument_value_error(1, "must be greater than or equal to 0"));
    }
    let arguments = calling_function(ctx, "cannot be called from the global scope")?.arguments();
    usize::try_from(position).ok().and_then(|position| arguments.into_iter().nth(position)).ok_or_else(|| {
        ctx.argument_value_error(
            1,
            "must be less than the number of the arguments passed to the currently executed function",
        )
    })
}

#[php_function("func_get_args(): array", extension = "Core")]
fn func_get_args(ctx: &mut Ctx) -> Result<Array> {
    Ok(calling_function(ctx, "cannot be called from the global scope")?.arguments().into())
}

#[php_function("register_shutdown_function(callable $callback, mixed ...$args): void")]
fn register_shutdown_function(callback: Callable, arguments: &[Value]) {
    let arguments = arguments.to_vec();
    lifecycle::on_shutdown(Box::new(move |ctx| {
        let outcome = ctx.call(&callback, &arguments).map(drop);
        // What it holds lives until the objects' own turn to be destructed.
        lifecycle::on_cleanup(Box::new(move |_| {
            drop((callback, arguments));
            Ok(())
        }));
        outcome
    }));
}

#[php_function("exit(string|int $status = 0): never", alias = "die", extension = "Core")]
fn exit(ctx: &mut Ctx, status: &Value) -> Result<()> {
    if let Value::Str(message) = status {
        ctx.echo(message)?;
    }
    Err(lifecycle::exit(ctx, status.as_int().map(|status| status as i32)))
}
