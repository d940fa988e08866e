//! The end of an object's life.
//!
//! Dropping a handle never runs PHP code. An object whose destructor is due keeps its last count in a queue, and
//! from then on so does every other that is released, so that running the queue depth first gives PHP's order of
//! destructors and of reused ids. Long chains of objects take the same way, which keeps the native stack shallow.

use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

use super::{Header, Native, iterated, lazy, size_for, state, table};
use crate::class::{Magic, may_call};
use crate::memory;
use crate::prelude::*;

enum Due {
    Release(Object),
    /// The id of an object that has been freed, to be reused once its properties have been.
    Recycle(u32),
    Job(fn(&mut Ctx) -> Result<()>),
}

/// How many objects may be freed one inside another before the queue takes over.
const MAX_NESTING: u32 = 48;

static QUEUE: Global<RefCell<Vec<Due>>> = Global::new(RefCell::new(Vec::new()));
/// The depth of objects being freed, plus [`QUEUED`] while the queue is not empty.
static NESTING: Global<Cell<u32>> = Global::new(Cell::new(0));
const QUEUED: u32 = 1 << 16;
static WATCHER: Installed<fn(u32)> = Installed::nothing();

#[inline(always)]
pub fn destructors_due() -> bool {
    NESTING.get() >= QUEUED
}

#[cold]
fn enqueue(due: Due) {
    NESTING.set(NESTING.get() | QUEUED);
    QUEUE.borrow_mut().push(due);
}

/// Has `job` run once, when destructors next do.
pub fn schedule(job: fn(&mut Ctx) -> Result<()>) {
    enqueue(Due::Job(job));
}

/// Frees an object, now or when destructors next run.
///
/// # Safety
/// Its count has just come to zero.
pub unsafe fn release(header: *mut Header) {
    // SAFETY: the object is still whole, and this handle is dropped only if it is given a count.
    let object = ManuallyDrop::new(unsafe { Object::from_raw(header) });
    if NESTING.get() >= MAX_NESTING || object.needs_destructor() {
        return enqueue(Due::Release(Object::clone(&object)));
    }
    let (id, class) = (object.id(), object.class());
    table::unregister(id);
    NESTING.set(NESTING.get() + 1);
    if object.has_state(state::WATCHED | state::LAZY | state::PROXY | state::ITERATED) {
        object.notify_watchers();
        if object.has_state(state::ITERATED) {
            iterated::forget(id);
        }
        if object.is_lazy_or_proxy() {
            lazy::hooks().forget(&object);
        }
    }
    // SAFETY: nothing can reach the object any more, and each of its parts is dropped once.
    unsafe {
        drop(object.replace_dynamic(None));
        for (index, slot) in object.raw_slots().iter().enumerate() {
            if let Value::Ref(_) = slot.peek() {
                class.slot_properties()[index].detach(slot.peek());
            }
            slot.as_ptr().read().release();
        }
        drop((*header).native.take());
        memory::free(object.0.cast(), size_for(class));
    }
    NESTING.set(NESTING.get() - 1);
    if destructors_due() { enqueue(Due::Recycle(id)) } else { table::recycle(id) }
}

/// Runs the destructors that are due, and frees what waited for them. It fails if one throws.
#[cold]
pub fn run_destructors(ctx: &mut Ctx) -> Result<()> {
    let (mut stack, mut outcome) = (Vec::new(), Ok(()));
    loop {
        NESTING.set(NESTING.get() & !QUEUED);
        while let Some(due) = QUEUE.borrow_mut().pop() {
            stack.push(due);
        }
        match stack.pop() {
            Some(Due::Release(object)) if object.refcount() == 1 => outcome = destruct(ctx, &object).and(outcome),
            Some(Due::Release(_)) => {}
            Some(Due::Recycle(id)) => table::recycle(id),
            Some(Due::Job(job)) => outcome = job(ctx).and(outcome),
            None => return outcome,
        }
    }
}

/// Runs the object's destructor, unless that has been done.
pub fn destruct(ctx: &mut Ctx, object: &Object) -> Result<()> {
    let needed = object.needs_destructor();
    object.set_state(state::DESTRUCTIBLE, false);
    if needed { call_destructor(ctx, object) } else { Ok(()) }
}

#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
fn call_destructor(ctx: &mut Ctx, object: &Object) -> Result<()> {
    ctx.with_exception_aside(|ctx| {
        if let Some(destructor) = object.class().magic(Magic::Destruct) {
            if !may_call(destructor, ctx.scope()) {
                return refuse_destructor(ctx, object.class(), destructor);
            }
            ctx.call_on(destructor, object, &[])?;
        }
        object.native().map_or(Ok(()), |native| native.destruct(ctx, object))
    })
}

#[cold]
fn refuse_destructor(ctx: &mut Ctx, class: Class, destructor: Func) -> Result<()> {
    let visibility = crate::class::visibility(destructor.flags);
    let scope = crate::class::describe_scope(ctx.scope());
    let message = text!("Call to {} {}::__destruct() from {}", visibility, class.display_name(), scope);
    if ctx.user_frame().is_some() {
        Err(ctx.error(message))
    } else {
        ctx.warning(text!("{} during shutdown ignored", message))
    }
}

/// At the end of the program: destructs the objects that are still alive, oldest id first.
pub fn destruct_all(ctx: &mut Ctx) -> Result<()> {
    let mut found = true;
    while std::mem::take(&mut found) {
        for id in 1..table::id_limit() {
            if let Some(object) = table::by_id(id).filter(Object::needs_destructor) {
                found = true;
                destruct(ctx, &object)?;
            }
            if destructors_due() {
                run_destructors(ctx)?;
            }
        }
    }
    Ok(())
}

/// After a fatal error: no object that exists now is destructed.
pub fn skip_all_destructors() {
    (1..table::id_limit()).filter_map(table::by_id).for_each(|object| object.skip_destructor());
}

/// Sets the function that is told the id of each watched object as it is freed. It must not run PHP code.
pub fn on_free(watcher: fn(u32)) {
    WATCHER.set(Some(watcher));
}

impl Object {
    #[inline(always)]
    pub fn needs_destructor(&self) -> bool {
        self.has_state(state::DESTRUCTIBLE)
            && !self.is_lazy_or_proxy()
            && (self.class().magic(Magic::Destruct).is_some() || self.native().is_some_and(Native::needs_destruct))
    }

    /// From now on the destructor is to run.
    #[inline(always)]
    pub fn mark_constructed(&self) {
        self.set_state(state::DESTRUCTIBLE, self.class().is_destructible());
    }

    pub fn skip_destructor(&self) {
        self.set_state(state::DESTRUCTIBLE, false);
    }

    /// Asks for the function given to [`on_free`] to be told of this object.
    pub fn watch(&self) {
        self.set_state(state::WATCHED, true);
    }

    pub(super) fn notify_watchers(&self) {
        if let Some(watcher) = WATCHER.get().filter(|_| self.has_state(state::WATCHED)) {
            self.set_state(state::WATCHED, false);
            watcher(self.id());
        }
    }
}
