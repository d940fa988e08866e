//! Fibers. The linker supplies the switch between stacks; this module keeps each fiber's memory and PHP's rules.
//!
//! A value passes between the two sides of a switch in [`TRANSFER`]. An exception needs no help: it stays pending.

mod class;
mod destructors;
mod memory;
mod switching;

use std::cell::{Cell, OnceCell, RefCell};

pub use class::{FIBER, FIBER_ERROR};
use phpc_abi::decl::flag;
use phpc_abi::layout::frame as layout;

use self::memory::Region;
use crate::call::stack::{self, Stack};
use crate::object::Native;
use crate::prelude::*;
use crate::scope::Scope;
use crate::{diagnostics, exception, ini};

static CURRENT: Global<RefCell<Option<Object>>> = Global::new(RefCell::new(None));
static TRANSFER: Global<Cell<Value>> = Global::new(Cell::new(Value::Null));
static IS_BLOCKED: Global<Cell<bool>> = Global::new(Cell::new(false));
static HAS_ABORTED: Global<Cell<bool>> = Global::new(Cell::new(false));

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    NotStarted,
    /// Running, or waiting for a fiber that it resumed.
    Active,
    Suspended,
    Returned,
    Threw,
}

#[derive(Default)]
pub struct Fiber {
    status: Cell<Status>,
    /// The callback as it was given, and as it was resolved.
    callback: RefCell<Option<(Value, Callable)>>,
    /// The arguments until it starts, and the result once it has returned.
    held: RefCell<Value>,
    region: Cell<Option<Region>>,
    /// Where it stopped, while it is not the one that runs.
    stack: Cell<Option<Stack>>,
    /// It is being destroyed, and only `finally` blocks run.
    is_closing: Cell<bool>,
}

pub fn current() -> Option<Object> {
    CURRENT.borrow().clone()
}

/// Runs PHP code that may neither start, resume nor suspend a fiber.
pub fn without_switching<T>(action: impl FnOnce() -> T) -> T {
    let was_blocked = IS_BLOCKED.replace(true);
    let outcome = action();
    IS_BLOCKED.set(was_blocked);
    outcome
}

/// After a fatal error, the program ends on whichever stack it was on, as if outside any fiber.
pub(crate) fn abandon() {
    std::mem::forget(CURRENT.take());
    HAS_ABORTED.set(true);
}

fn refuse(ctx: &mut Ctx, message: impl Into<Str>) -> Thrown {
    ctx.throw(&FIBER_ERROR, message)
}

fn check_switching(ctx: &mut Ctx) -> Result<()> {
    if IS_BLOCKED.get() { Err(refuse(ctx, "Cannot switch fibers in current execution context")) } else { Ok(()) }
}

/// What the other side of a switch has passed.
fn receive(ctx: &mut Ctx) -> Result<Value> {
    let value = TRANSFER.take();
    if ctx.has_exception() { Err(Thrown) } else { Ok(value) }
}

fn suspend(ctx: &mut Ctx, value: Value) -> Result<Value> {
    match current().map(|object| Fiber::of(&object).is_closing.get()) {
        None => return Err(refuse(ctx, "Cannot suspend outside of a fiber")),
        Some(true) => return Err(refuse(ctx, "Cannot suspend in a force-closed fiber")),
        Some(false) => check_switching(ctx)?,
    }
    TRANSFER.set(value);
    let reporting = diagnostics::reporting();
    switching::suspend();
    diagnostics::set_reporting(reporting);
    receive(ctx)
}

/// The outermost function on a fiber's stack.
extern "C" fn run_callback() {
    let ctx = &mut Ctx::enter();
    // No count is held here, since the object must be able to become garbage while it is suspended.
    let fiber = CURRENT.borrow().as_ref().map(|object| std::ptr::from_ref(Fiber::of(object)));
    // SAFETY: whoever resumes a fiber keeps it alive while it runs.
    let fiber = unsafe { &*fiber.expect("a fiber is current while it runs") };
    // `@` around `start()` does not reach into the fiber.
    let reporting = diagnostics::ERROR_REPORTING.get().map(|levels| ini::leading_int(&levels) as u32);
    diagnostics::set_reporting(reporting.unwrap_or(level::ALL));
    let outcome = match (&*fiber.callback.borrow(), fiber.held.take()) {
        (Some((_, callable)), Value::Array(arguments)) => ctx.call_with_array(callable, arguments),
        _ => Err(ctx.error("Cannot start a fiber that has not been constructed")),
    };
    fiber.callback.take();
    let outcome = crate::object::run_destructors(ctx).and(outcome);
    fiber.status.set(if outcome.is_ok() { Status::Returned } else { Status::Threw });
    fiber.held.replace(outcome.map_or(Value::Null, Value::into_plain));
}

impl Fiber {
    pub fn of(object: &Object) -> &Self {
        object.state().expect("every Fiber has its state")
    }

    pub fn status(&self) -> Status {
        self.status.get()
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.status(), Status::Returned | Status::Threw) || self.was_aborted()
    }

    fn was_aborted(&self) -> bool {
        HAS_ABORTED.get() && self.status() == Status::Active && self.stack.get().is_none() && CURRENT.borrow().is_none()
    }

    /// The callback as it was given, until the fiber ends.
    pub fn callback(&self) -> Option<Value> {
        self.callback.borrow().as_ref().map(|(given, _)| given.clone())
    }

    /// Looks at the innermost frame of a fiber that has started and not ended, as if nothing had resumed it.
    pub fn inspect<T>(&self, ctx: &Ctx, look: impl FnOnce(Frame) -> T) -> Option<T> {
        let base = self.region.get().filter(|_| !self.has_ended())?.frames().start;
        // SAFETY: a region begins with a root frame, and a stack's current frame is live.
        let (root, innermost) =
            unsafe { (Frame::at(base), self.stack.get().map_or(ctx.frame(), |stack| Frame::at(stack.current))) };
        let resumer = root.header().previous.take();
        let seen = look(innermost);
        root.header().previous.set(resumer);
        Some(seen)
    }

    fn start(&self, ctx: &mut Ctx, object: &Object, arguments: Array) -> Result<Value> {
        check_switching(ctx)?;
        if self.status() != Status::NotStarted {
            return Err(refuse(ctx, "Cannot start a fiber that has already been started"));
        }
        switching::prepare(ctx)?;
        crate::collector::DESTRUCT.set(Some(destructors::run));
        let region = Region::take(ctx)?;
        static ROOT: Global<OnceCell<Func>> = Global::new(OnceCell::new());
        let root = *ROOT.get_or_init(|| Function::internal(b"", flag::INITIALIZER, None));
        let base = region.frames().start;
        // SAFETY: the region is this fiber's own.
        unsafe { stack::write_header(base, root, 0, Receiver::NONE, None) };
        self.region.set(Some(region));
        self.stack.set(Some(Stack { current: base, charged: 0, base, limit: base, floor: region.floor() }));
        self.held.replace(arguments.into());
        self.enter(ctx, object)
    }

    /// Goes on with a value, or with an exception to throw.
    fn resume(&self, ctx: &mut Ctx, object: &Object, sent: std::result::Result<Value, Object>) -> Result<Value> {
        check_switching(ctx)?;
        if self.status() != Status::Suspended {
            return Err(refuse(ctx, "Cannot resume a fiber that is not suspended"));
        }
        match sent {
            Ok(value) => TRANSFER.set(value),
            Err(exception) => _ = ctx.throw_object(exception),
        }
        self.enter(ctx, object)
    }

    /// Runs the fiber until it suspends or ends.
    fn enter(&self, ctx: &mut Ctx, object: &Object) -> Result<Value> {
        let (Some(region), Some(mut stack)) = (self.region.get(), self.stack.get()) else { return Ok(Value::Null) };
        // The engine's stack is shared, so the fiber may use no more of it than its resumer has left.
        stack.limit = region.frames().end.min(stack.base.saturating_add(stack::remaining()));
        if stack.limit <= stack.base {
            return Err(stack::exhausted(ctx));
        }
        // SAFETY: the region begins with a root frame.
        let root = unsafe { Frame::at(stack.base) };
        root.header().previous.set(Some(ctx.frame()));
        self.status.set(Status::Active);
        self.stack.set(None);
        let (resumer, reporting) = (CURRENT.replace(Some(object.clone())), diagnostics::reporting());
        // SAFETY: the fiber's frames are as it left them.
        let resumers_stack = unsafe { stack::swap(stack) };
        resumer.iter().for_each(|resumer| Self::of(resumer).stack.set(Some(resumers_stack)));

        let is_suspended = switching::run(run_callback, region.shadow_top(), region.number());

        // SAFETY: the resumer's frames are beneath this call.
        let stack = unsafe { stack::swap(resumers_stack) };
        resumer.iter().for_each(|resumer| Self::of(resumer).stack.set(None));
        CURRENT.replace(resumer);
        diagnostics::set_reporting(reporting);
        if is_suspended {
            root.header().previous.set(None);
            self.status.set(Status::Suspended);
            self.stack.set(Some(stack));
        } else {
            self.region.set(None);
            region.give_back();
        }
        receive(ctx)
    }
}

/// Shows what a frame of a suspended fiber surely owns: its variables, but not its temporaries.
fn visit_frame(frame: Frame, visit: &mut dyn FnMut(&Value)) {
    let function = frame.function();
    if function.is(flag::TOP_LEVEL) {
        return;
    }
    let count = if function.is_builtin() { frame.argument_count() } else { function.body.variables().len() };
    // SAFETY: these slots hold values.
    (0..count).for_each(|index| visit(unsafe { &*frame.slot(index) }));
    frame.extra().into_iter().for_each(|extra| extra.show_to(visit));
    if frame.has(layout::HAS_SCOPE) {
        Scope::of(&frame).visit(visit);
    }
}

impl Native for Fiber {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.held.borrow());
        if let Some((given, callable)) = &*self.callback.borrow() {
            visit(given);
            visit(callable.owner());
        }
        if let (Status::Suspended, Some(stack)) = (self.status(), self.stack.get()) {
            // SAFETY: the frames of a suspended fiber are live.
            unsafe { Frame::at(stack.current) }.chain().for_each(|frame| visit_frame(frame, visit));
        }
    }

    fn clear(&self) {
        self.held.take();
        if self.status() == Status::NotStarted {
            self.callback.take();
        }
    }

    fn needs_destruct(&self) -> bool {
        self.status() == Status::Suspended
    }

    /// Unwinds the fiber from where it is suspended, so that its `finally` blocks run.
    fn destruct(&self, ctx: &mut Ctx, object: &Object) -> Result<()> {
        self.is_closing.set(true);
        _ = ctx.throw_object(exception::new_unwinder());
        self.enter(ctx, object).map(drop).or_else(|Thrown| exception::catch_unwinder(ctx))
    }
}
