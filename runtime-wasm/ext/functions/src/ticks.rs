//! The functions that `declare(ticks=…)` calls.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use phpc_core::lifecycle::TICK_HOOK;
use phpc_core::prelude::*;

struct TickFunction {
    callable: Callable,
    arguments: Vec<Value>,
    is_running: Cell<bool>,
}

static FUNCTIONS: Global<RefCell<Vec<Rc<TickFunction>>>> = Global::new(RefCell::new(Vec::new()));

fn tick(ctx: &mut Ctx) -> Result<()> {
    let mut index = 0;
    while let Some(function) = { FUNCTIONS.borrow().get(index).cloned() } {
        if !function.is_running.replace(true) {
            let outcome = ctx.call(&function.callable, &function.arguments);
            function.is_running.set(false);
            outcome?;
        }
        // It may have removed others, but not itself.
        index = FUNCTIONS.borrow().iter().position(|other| Rc::ptr_eq(other, &function)).unwrap_or(index) + 1;
    }
    Ok(())
}

#[php_function("register_tick_function(callable $callback, mixed ...$args): bool")]
fn register_tick_function(callable: Callable, arguments: &[Value]) -> bool {
    TICK_HOOK.set(Some(tick));
    FUNCTIONS.borrow_mut().push(Rc::new(TickFunction {
        callable,
        arguments: arguments.to_vec(),
        is_running: false.into(),
    }));
    true
}

#[php_function("unregister_tick_function(callable $callback): void")]
fn unregister_tick_function(ctx: &mut Ctx, callable: Callable) -> Result<()> {
    let Some(index) = FUNCTIONS.borrow().iter().position(|function| function.callable.is_same(&callable)) else {
        return Ok(());
    };
    if FUNCTIONS.borrow()[index].is_running.get() {
        return Err(ctx.error("Registered tick function cannot be unregistered while it is being executed"));
    }
    FUNCTIONS.borrow_mut().remove(index);
    Ok(())
}
