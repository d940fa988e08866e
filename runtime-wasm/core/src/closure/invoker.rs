//! `$closure->__invoke(…)`: a builtin method with the closure's own parameters.

use super::{CLOSURE, Closure};
use crate::builtin::Call;
use crate::call::invoke::call_prepared;
use crate::prelude::*;

impl Closure {
    /// What calling `__invoke` on `object`, whose state this is, calls.
    pub(crate) fn invoker(&self, object: &Object) -> Callable {
        let function = self.target.borrow().target();
        Callable::bound(function.body.proxy(CLOSURE.class(), b"__invoke", enter), object.clone())
    }
}

pub(crate) fn is_invoker(function: Func) -> bool {
    function.is_builtin()
        && function.name == "__invoke"
        && function.scope.is_some_and(|class| *class.name() == "Closure")
}

unsafe extern "C" fn enter(frame: Frame, result: *mut Value) -> u32 {
    // SAFETY: this is a builtin's entry.
    unsafe { Call::run(frame, result, invoke) }
}

fn invoke(ctx: &mut Ctx, call: &Call) -> Result<Value> {
    let target = Callable::invoking(call.this()).expect("only a closure has an invoker");
    let Rest { positional, named } = call.rest_with_names(0);
    call_prepared(ctx, target.target(), target.owner_word(), target.receiver(), positional.to_vec(), named.cloned(), 0)
}
