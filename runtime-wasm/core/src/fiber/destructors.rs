//! A collection that starts in a fiber runs its destructors in another, so that one which suspends does not hold it up.

use std::cell::{Cell, OnceCell};

use super::{FIBER, Fiber};
use crate::builtin::Call;
use crate::collector;
use crate::prelude::*;

/// Counts the fibers that have stopped working for the collector. One that is resumed later only ends its destructor.
static SHIFT: Global<Cell<u32>> = Global::new(Cell::new(0));

pub fn run(ctx: &mut Ctx) -> Result<()> {
    static WORKER: Global<OnceCell<Func>> = Global::new(OnceCell::new());
    if super::current().is_none() || super::IS_BLOCKED.get() {
        return collector::destruct_all(ctx);
    }
    let worker = *WORKER.get_or_init(|| Function::internal(b"gc_destructor_fiber", 0, Some(enter)));
    let mut outcome = Ok(());
    while let left @ 1.. = collector::condemned_count() {
        let callback = Some((Value::Null, Callable::function(worker))).into();
        let fiber = Object::with_state(FIBER.class(), Fiber { callback, ..Fiber::default() });
        let shift = ctx.with_exception_aside(|ctx| Fiber::of(&fiber).start(ctx, &fiber, Array::new()).map(drop));
        outcome = shift.and(outcome);
        SHIFT.update(|shift| shift.wrapping_add(1));
        // There was no room for the fiber.
        if collector::condemned_count() == left {
            return collector::destruct_all(ctx).and(outcome);
        }
    }
    outcome
}

unsafe extern "C" fn enter(frame: Frame, result: *mut Value) -> u32 {
    // SAFETY: this is a builtin's entry.
    unsafe { Call::run(frame, result, work_shift) }
}

fn work_shift(ctx: &mut Ctx, _: &Call) -> Result<Value> {
    let shift = SHIFT.get();
    collector::destruct_while(ctx, || SHIFT.get() == shift).map(|()| Value::Null)
}
