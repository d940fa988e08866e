//! Generators. Each owns a frame on the heap, which its function's second entry runs from one suspension to the next.

mod class;
mod delegation;

use std::cell::{Cell, RefCell};
use std::mem::{MaybeUninit, offset_of};

pub use class::GENERATOR;
use delegation::{Delegate, Path};
use phpc_abi::decl::flag;
use phpc_abi::layout::frame as layout;

use crate::call::frame::{Header, ON_HEAP};
use crate::call::stack;
use crate::exception;
use crate::object::{Native, ObjectIterator};
use crate::prelude::*;
use crate::scope::Scope;

type ResumeEntry = unsafe extern "C" fn(frame: Frame, top: u32, handle: u32) -> u32;

/// What lies before a generator's frame.
#[repr(C)]
struct Prefix {
    unused: u64,
    generator: *const Generator,
    top: u32,
}

/// How the body last stopped.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Stop {
    NotStarted,
    /// It has not: it is running.
    Running,
    Yield,
    YieldFrom,
    Finished,
}

/// A value that is replaced as the generator goes.
#[repr(transparent)]
struct Held(Cell<Value>);

impl Held {
    #[inline(always)]
    fn new() -> Self {
        Self(Cell::new(Value::Undef))
    }

    /// The borrow must end before the value can be replaced.
    #[inline(always)]
    fn peek(&self) -> &Value {
        // SAFETY: callers only copy or test the value.
        unsafe { &*self.0.as_ptr() }
    }

    #[inline(always)]
    fn set(&self, value: Value) {
        self.0.replace(value).release();
    }

    #[inline(always)]
    fn take(&self) -> Value {
        self.0.replace(Value::Undef)
    }
}

#[repr(C)]
pub struct Generator {
    /// Absent once the generator has finished.
    frame: Cell<Option<Frame>>,
    function: Func,
    stop: Cell<Stop>,
    /// It is being destroyed, and only `finally` blocks run.
    is_closing: Cell<bool>,
    /// The object's id, which names the generator to its compiled code.
    handle: Cell<u32>,
    largest_key: Cell<i64>,
    // These are released in PHP's order.
    closure: Held,
    value: Held,
    key: Held,
    sent: Held,
    /// To be thrown where the body is suspended.
    thrown: Held,
    result: Held,
    this: Held,
    is_at_first_yield: Cell<bool>,
    /// It has begun to delegate to a generator and has not been driven itself since, so its next step takes that
    /// generator's value as it stands.
    is_newly_delegating: Cell<bool>,
    delegate: RefCell<Option<Delegate>>,
    path: Path,
    // Copied from the function, which is three loads further away.
    entry: ResumeEntry,
    slot_count: usize,
}

const _: () = {
    use phpc_abi::layout::generator::*;
    assert!(size_of::<Prefix>() - offset_of!(Prefix, generator) == BEFORE_FRAME as usize);
    assert!(offset_of!(Generator, stop) == STOP as usize && Stop::Yield as u8 == STOPPED_AT_YIELD);
    assert!(offset_of!(Generator, is_closing) == IS_CLOSING as usize);
    assert!(offset_of!(Generator, largest_key) == LARGEST_KEY as usize);
    assert!(offset_of!(Generator, value) == VALUE as usize && offset_of!(Generator, key) == KEY as usize);
    assert!(offset_of!(Generator, sent) == SENT as usize && offset_of!(Generator, thrown) == THROWN as usize);
};

fn slot_count(function: Func) -> usize {
    (function.frame_size - layout::SLOTS) as usize / size_of::<Value>()
}

/// The size of a generator's memory, in slots.
fn memory_length(function: Func) -> usize {
    1 + function.frame_size as usize / size_of::<Value>()
}

fn prefix(frame: Frame) -> *mut Prefix {
    (frame.address() as *mut Prefix).wrapping_sub(1)
}

impl Generator {
    /// Moves the running frame to the heap.
    pub(crate) fn create(source: Frame) -> Object {
        let function = source.function();
        let memory = Box::leak(Box::<[Value]>::new_uninit_slice(memory_length(function)));
        let variables = function.signature().variables.len();
        // SAFETY: the memory has room for the prefix and the frame. The variables move, and leave `Undef` behind.
        let frame = unsafe {
            let frame = Frame::at(memory.as_mut_ptr().add(1) as u32);
            (frame.address() as *mut Header).copy_from_nonoverlapping(source.header(), 1);
            for index in 0..slot_count(function) {
                frame.slot(index).write(if index < variables { (*source.slot(index)).take() } else { Value::Undef });
            }
            frame
        };
        source.mark(layout::HAS_EXTRA | layout::HAS_SCOPE, false);
        frame.mark(ON_HEAP, true);
        frame.header().previous.set(None);
        let holding = |object: Option<&Object>| Held(Cell::new(object.cloned().map_or(Value::Undef, Value::Object)));
        let generator = Self {
            frame: Cell::new(Some(frame)),
            function,
            stop: Cell::new(Stop::NotStarted),
            handle: Cell::new(0),
            key: Held::new(),
            value: Held::new(),
            sent: Held::new(),
            thrown: Held::new(),
            result: Held::new(),
            this: holding(frame.this()),
            closure: holding(frame.closure()),
            largest_key: Cell::new(-1),
            is_at_first_yield: Cell::new(false),
            is_closing: Cell::new(false),
            is_newly_delegating: Cell::new(false),
            delegate: RefCell::new(None),
            path: Path::default(),
            // SAFETY: the table index is the function's second entry.
            entry: unsafe { std::mem::transmute::<usize, ResumeEntry>(function.body.resume_entry as usize) },
            slot_count: slot_count(function),
        };
        let object = Object::with_state(GENERATOR.class(), generator);
        let generator = Self::of(&object);
        generator.handle.set(object.id());
        // SAFETY: the prefix is part of the memory.
        unsafe { prefix(frame).write(Prefix { unused: 0, generator, top: 0 }) };
        object
    }

    #[inline(always)]
    pub fn of(object: &Object) -> &Self {
        // SAFETY: only `create` gives that class's objects their state.
        unsafe { object.state_in(&GENERATOR) }.expect("every Generator has its state")
    }

    /// The generator whose body is the running frame.
    #[inline(always)]
    pub(crate) fn running(ctx: &Ctx) -> &'static Self {
        // SAFETY: only a generator's body runs the operations that ask, and its resumer keeps it alive.
        unsafe { &*(*prefix(ctx.frame())).generator }
    }

    /// Absent once the generator has finished.
    pub fn frame(&self) -> Option<Frame> {
        self.frame.get()
    }

    pub fn function(&self) -> Func {
        self.function
    }

    #[inline(always)]
    pub fn is_finished(&self) -> bool {
        self.frame.get().is_none()
    }

    #[inline]
    pub(crate) fn yield_value(&self, ctx: &mut Ctx, key: Option<Value>, value: Value) -> Result<()> {
        if self.is_closing.get() {
            return Err(ctx.error("Cannot yield from finally in a force-closed generator"));
        }
        match key {
            None => self.largest_key.update(|largest| largest.wrapping_add(1)),
            Some(Value::Int(key)) => self.largest_key.update(|largest| largest.max(key)),
            Some(_) => {}
        }
        let key = key.unwrap_or(Value::Int(self.largest_key.get()));
        self.value.set(value);
        self.key.set(key);
        if crate::object::destructors_due() {
            crate::object::run_destructors(ctx)?;
        }
        self.stop.set(Stop::Yield);
        Ok(())
    }

    #[inline]
    pub(crate) fn take_sent(&self, ctx: &mut Ctx) -> Result<Value> {
        if !self.thrown.peek().is_undef()
            && let Value::Object(exception) = self.thrown.take()
        {
            self.sent.set(Value::Undef);
            return Err(ctx.throw_object(exception));
        }
        Ok(if self.sent.peek().is_undef() { Value::Null } else { self.sent.take() })
    }

    pub(crate) fn set_result(&self, result: Value) {
        self.result.set(result);
    }

    /// Runs the body, whose frame has its caller set, until it stops or ends.
    fn run(&self, ctx: &mut Ctx, frame: Frame) -> Result<()> {
        let top = stack::reserve(ctx, self.slot_count)?;
        let outcome = self.enter(frame, top);
        self.close_if_ended(outcome)
    }

    #[inline(always)]
    fn enter(&self, frame: Frame, top: u32) -> Result<()> {
        self.stop.set(Stop::Running);
        // SAFETY: the frame is this generator's.
        stack::run_above(|| unsafe {
            (*prefix(frame)).top = top;
            (self.entry)(frame, top, self.handle.get())
        })
    }

    fn close_if_ended(&self, outcome: Result<()>) -> Result<()> {
        if outcome.is_err() || self.stop.get() == Stop::Running {
            self.close();
        }
        outcome
    }

    /// Releases the frame without running any of the body.
    #[inline(never)]
    fn close(&self) {
        let Some(frame) = self.frame.take() else { return };
        self.stop.set(Stop::Finished);
        self.path.clear();
        self.delegate.take();
        frame.release_slots(0..self.slot_count);
        drop(frame.take_extra());
        Scope::release(frame);
        let memory = prefix(frame).cast::<MaybeUninit<Value>>();
        // SAFETY: `create` leaked this box, and nothing points into it now.
        drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(memory, memory_length(self.function))) });
        [&self.this, &self.sent, &self.thrown].into_iter().for_each(|held| held.set(Value::Undef));
    }

    /// Runs to the next value or to the end.
    #[inline(never)]
    fn resume(&self, ctx: &mut Ctx) -> Result<()> {
        self.resume_inline(ctx).map(drop)
    }

    /// The same. In the usual case it also gives the yielder.
    #[inline(always)]
    fn resume_inline(&self, ctx: &mut Ctx) -> Result<Option<&Self>> {
        let Some(frame) = self.frame.get() else { return Ok(None) };
        self.is_at_first_yield.set(false);
        if self.stop.get() != Stop::Yield || !self.path.is_unused() {
            return self.resume_leaf(ctx, frame);
        }
        frame.header().previous.set(Some(ctx.frame()));
        let outcome = self.enter(frame, stack::reserve(ctx, self.slot_count)?);
        if outcome.is_ok() && self.stop.get() == Stop::Yield {
            return Ok(Some(self));
        }
        self.drive_on(ctx, None, outcome).map(|()| None)
    }

    /// One round of `foreach`: gives the slot of the value, if there is one.
    #[inline(always)]
    pub(crate) fn advance(&self, ctx: &mut Ctx, has_begun: bool) -> Result<Option<&Value>> {
        if has_begun && let Some(yielder) = self.resume_inline(ctx)? {
            return Ok(Some(yielder.value.peek()));
        }
        Ok(self.find_yielder(ctx)?.map(|yielder| yielder.value.peek()))
    }

    /// Runs to the first value, unless that has been done.
    #[inline]
    fn start(&self, ctx: &mut Ctx) -> Result<()> {
        if self.stop.get() == Stop::NotStarted {
            let outcome = self.resume(ctx);
            self.is_at_first_yield.set(true);
            return outcome;
        }
        Ok(())
    }

    /// The yielder, if it stands at a value and nothing has to run to find it.
    #[inline(always)]
    fn ready_yielder(&self) -> Option<&Self> {
        match self.stop.get() {
            Stop::Yield => Some(self),
            Stop::YieldFrom => self.ready_leaf(),
            _ => None,
        }
    }

    /// The slot of the current key, likewise.
    #[inline(always)]
    pub(crate) fn ready_key(&self) -> Option<&Value> {
        self.ready_yielder().map(|yielder| yielder.key.peek())
    }

    /// The generator whose key and value are this one's, unless this one has finished.
    #[inline(always)]
    fn yielder(&self, ctx: &mut Ctx) -> Result<Option<&Self>> {
        self.ready_yielder().map_or_else(|| self.find_yielder(ctx), |ready| Ok(Some(ready)))
    }

    #[inline(never)]
    fn find_yielder(&self, ctx: &mut Ctx) -> Result<Option<&Self>> {
        if let Some(ready) = self.ready_yielder() {
            return Ok(Some(ready));
        }
        self.start(ctx)?;
        let yielder = if self.stop.get() == Stop::YieldFrom { self.settled_leaf(ctx)? } else { self };
        Ok((!self.is_finished()).then_some(yielder))
    }

    fn rewind(&self, ctx: &mut Ctx) -> Result<()> {
        self.start(ctx)?;
        if self.is_at_first_yield.get() {
            return Ok(());
        }
        Err(ctx.throw(&EXCEPTION, "Cannot rewind a generator that was already run"))
    }

    #[inline(always)]
    pub(crate) fn current(&self, ctx: &mut Ctx) -> Result<Value> {
        Ok(self.yielder(ctx)?.map_or(Value::Null, |yielder| crate::call::plain(yielder.value.peek())))
    }

    #[inline(always)]
    pub(crate) fn key(&self, ctx: &mut Ctx) -> Result<Value> {
        Ok(self.yielder(ctx)?.map_or(Value::Null, |yielder| crate::call::plain(yielder.key.peek())))
    }

    fn check_traversable(&self, ctx: &mut Ctx, by_ref: bool) -> Result<()> {
        let refusal = if self.is_finished() {
            "Cannot traverse an already closed generator"
        } else if by_ref && !self.function.is(flag::BY_REF) {
            "You can only iterate a generator by-reference if it declared that it yields by-reference"
        } else {
            return Ok(());
        };
        Err(ctx.throw(&EXCEPTION, refusal))
    }
}

impl Drop for Generator {
    fn drop(&mut self) {
        self.close();
    }
}

impl Native for Generator {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        let held = [&self.key, &self.value, &self.sent, &self.thrown, &self.result, &self.this, &self.closure];
        held.into_iter().for_each(|held| visit(held.peek()));
        // A running body may hold values that are in no slot.
        let Some(frame) = self.frame.get().filter(|_| self.stop.get() != Stop::Running) else { return };
        // SAFETY: every slot of a generator's frame holds a value.
        (0..self.slot_count).for_each(|index| visit(unsafe { &*frame.slot(index) }));
        frame.extra().into_iter().for_each(|extra| extra.show_to(visit));
        if frame.has(layout::HAS_SCOPE) {
            Scope::of(&frame).visit(visit);
        }
        if let Ok(delegate) = self.delegate.try_borrow() {
            delegate.iter().for_each(|delegate| delegate.visit(visit));
        }
        self.path.visit(visit);
    }

    fn clear(&self) {
        self.close();
        [&self.key, &self.value, &self.result, &self.closure].into_iter().for_each(|held| held.set(Value::Undef));
    }

    fn needs_destruct(&self) -> bool {
        matches!(self.stop.get(), Stop::Yield | Stop::YieldFrom) && self.function.is(flag::HAS_FINALLY)
    }

    /// Unwinds the body from where it is suspended, so that its `finally` blocks run.
    fn destruct(&self, ctx: &mut Ctx, _: &Object) -> Result<()> {
        let Some(frame) = self.frame.get().filter(|_| self.needs_destruct()) else { return Ok(()) };
        self.path.clear();
        self.delegate.take();
        crate::object::run_destructors(ctx)?;
        self.is_closing.set(true);
        self.thrown.set(exception::new_unwinder().into());
        frame.header().previous.set(Some(ctx.frame()));
        self.run(ctx, frame).or_else(|Thrown| exception::catch_unwinder(ctx))
    }

    fn iterate(&self, ctx: &mut Ctx, object: &Object, by_ref: bool) -> Result<Option<Box<dyn ObjectIterator>>> {
        self.check_traversable(ctx, by_ref)?;
        Ok(Some(Box::new(Loop { generator: self, object: object.clone().into(), by_ref })))
    }
}

/// `foreach` over a generator.
struct Loop {
    generator: *const Generator,
    object: Value,
    by_ref: bool,
}

impl Loop {
    #[inline(always)]
    fn generator(&self) -> &Generator {
        // SAFETY: the object keeps its state alive.
        unsafe { &*self.generator }
    }
}

impl ObjectIterator for Loop {
    fn rewind(&mut self, ctx: &mut Ctx) -> Result<()> {
        self.generator().rewind(ctx)
    }

    fn valid(&mut self, ctx: &mut Ctx) -> Result<bool> {
        Ok(self.generator().yielder(ctx)?.is_some())
    }

    fn current(&mut self, ctx: &mut Ctx) -> Result<Value> {
        if !self.by_ref {
            return self.generator().current(ctx);
        }
        let Some(yielder) = self.generator().yielder(ctx)? else { return Ok(Ref::new(Value::Null).into()) };
        let mut value = yielder.value.take();
        let reference = value.make_ref();
        yielder.value.set(value);
        Ok(reference.into())
    }

    fn key(&mut self, ctx: &mut Ctx) -> Result<Value> {
        self.generator().key(ctx)
    }

    fn next(&mut self, ctx: &mut Ctx) -> Result<()> {
        self.generator().start(ctx)?;
        self.generator().resume(ctx)
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.object);
    }
}
