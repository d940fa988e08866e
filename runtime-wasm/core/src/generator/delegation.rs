//! `yield from`. A generator that delegates is not resumed until its source ends: whoever drives the outermost one
//! runs the innermost, the *leaf*, directly, and remembers the path to it. So a step costs the same at any depth.

use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

use super::{Generator, Stop};
use crate::call::stack;
use crate::object::{self, ObjectIterator};
use crate::prelude::*;

pub(super) enum Delegate {
    Array { array: Array, position: usize },
    Iterator { iterator: Box<dyn ObjectIterator>, is_started: bool },
    Generator(Object),
}

impl Delegate {
    pub fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        match self {
            Self::Array { array, .. } => array.show_to(visit),
            Self::Iterator { iterator, .. } => iterator.visit(visit),
            Self::Generator(inner) => inner.show_to(visit),
        }
    }

    /// The next key and value of an array or an iterator.
    fn step(&mut self, ctx: &mut Ctx) -> Result<Option<(Value, Value)>> {
        match self {
            Self::Array { array, position } => Ok(array.seek(*position).and_then(|found| {
                *position = found + 1;
                Some((array.key_at(found)?.into(), array.value_at(found)?.clone()))
            })),
            Self::Iterator { iterator, is_started } => {
                if std::mem::replace(is_started, true) {
                    iterator.next(ctx)?;
                }
                if !iterator.valid(ctx)? {
                    return Ok(None);
                }
                let value = iterator.current(ctx)?;
                Ok(Some((iterator.key(ctx)?, value)))
            }
            Self::Generator(_) => Ok(None),
        }
    }
}

/// Counts the times that one driver has taken over a generator from another, whose frames then link wrongly.
static TAKEOVERS: Global<Cell<u32>> = Global::new(Cell::new(0));

#[derive(Default)]
pub(super) struct Path {
    /// The generators beneath this one, down to the leaf, as they were when it last drove them.
    inner: RefCell<Vec<Object>>,
    /// The state of the last of them.
    end: Cell<Option<NonNull<Generator>>>,
    /// The handle of the generator on whose path this one's frame is linked; zero if it is on none.
    driver: Cell<u32>,
    takeovers_seen: Cell<u32>,
}

impl Path {
    #[inline(always)]
    pub fn is_unused(&self) -> bool {
        self.driver.get() == 0
    }

    pub fn clear(&self) {
        self.end.set(None);
        self.inner.take();
    }

    fn change(&self, change: impl FnOnce(&mut Vec<Object>)) {
        let mut inner = self.inner.borrow_mut();
        change(&mut inner);
        self.end.set(inner.last().map(|last| NonNull::from(Generator::of(last))));
    }

    /// It is not to be kept past anything that changes the path.
    #[inline(always)]
    fn end(&self) -> Option<&Generator> {
        // SAFETY: the path holds a count of the object, whose state does not move.
        self.end.get().map(|end| unsafe { end.as_ref() })
    }

    /// Keeps the end alive while it runs: it may drive itself through another generator, and so leave this path.
    #[inline(always)]
    fn hold_end(&self) -> Option<Object> {
        // SAFETY: nothing changes the list during the clone.
        unsafe { &*self.inner.as_ptr() }.last().cloned()
    }

    pub fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.inner.borrow().iter().for_each(|inner| inner.show_to(visit));
    }

    fn claim(&self, driver: u32) {
        if ![0, driver].contains(&self.driver.replace(driver)) {
            TAKEOVERS.set(TAKEOVERS.get().wrapping_add(1));
        }
    }
}

fn link(generator: &Generator, caller: Option<Frame>) {
    generator.frame.get().into_iter().for_each(|frame| frame.header().previous.set(caller));
}

impl Generator {
    pub(crate) fn yield_from(&self, ctx: &mut Ctx, source: Value) -> Result<()> {
        if self.is_closing.get() {
            return Err(ctx.error("Cannot use \"yield from\" in a force-closed generator"));
        }
        let delegate = match source {
            Value::Array(array) => Delegate::Array { array, position: 0 },
            Value::Object(object) if object.is_a(&super::GENERATOR) => {
                let inner = Self::of(&object);
                if inner.is_finished() {
                    return Err(ctx.error(
                        "Generator passed to yield from was aborted without proper return and is unable to continue",
                    ));
                }
                if std::ptr::eq(inner.leaf(), self) {
                    return Err(ctx.error("Impossible to yield from the Generator being currently run"));
                }
                self.is_newly_delegating.set(true);
                Delegate::Generator(object)
            }
            Value::Object(object) if object.can_be_unpacked() => {
                let mut iterator = object::iterate(ctx, &object, false)?;
                iterator.rewind(ctx)?;
                Delegate::Iterator { iterator, is_started: false }
            }
            _ => return Err(ctx.error("Can use \"yield from\" only with arrays and Traversables")),
        };
        self.delegate.replace(Some(delegate));
        self.stop.set(Stop::YieldFrom);
        Ok(())
    }

    fn inner_generator(&self) -> Option<Object> {
        if let Some(Delegate::Generator(inner)) = &*self.delegate.try_borrow().ok()? {
            Some(inner.clone())
        } else {
            None
        }
    }

    fn path_end(&self) -> &Self {
        self.path.end().unwrap_or(self)
    }

    /// The end of the path, in the usual case that it is the leaf and stands at a value.
    #[inline(always)]
    pub(super) fn ready_leaf(&self) -> Option<&Self> {
        self.path.end().filter(|leaf| leaf.stop.get() == Stop::Yield && leaf.thrown.peek().is_undef())
    }

    /// The innermost generator that has not finished.
    fn leaf(&self) -> &Self {
        while !std::ptr::eq(self.path_end(), self) && self.path_end().is_finished() {
            self.path.change(|inner| drop(inner.pop()));
        }
        loop {
            let outer = self.path_end();
            let Some(object) = outer.inner_generator().filter(|inner| !Self::of(inner).is_finished()) else {
                return outer;
            };
            self.path.change(|inner| inner.push(object.clone()));
            let is_in_step = self.path.takeovers_seen.get() == TAKEOVERS.get();
            if Self::of(&object).stop.get() != Stop::Running {
                Self::of(&object).path.claim(self.handle.get());
                link(Self::of(&object), outer.frame.get());
            }
            if is_in_step {
                self.path.takeovers_seen.set(TAKEOVERS.get());
            }
        }
    }

    /// The object of the innermost generator, if that is not this one.
    pub fn executing_generator(&self) -> Option<Object> {
        self.leaf();
        self.path.hold_end()
    }

    /// Makes the frames from the leaf outwards a chain that ends at `caller`.
    pub fn link_frames(&self, caller: Option<Frame>) {
        link(self, caller);
        if self.path.driver.get() != 0 || !self.path.inner.borrow().is_empty() {
            self.path.claim(self.handle.get());
        }
        if self.path.takeovers_seen.get() != TAKEOVERS.get() {
            let mut outer = self.frame.get();
            for inner in self.path.inner.borrow().iter().map(Self::of) {
                inner.path.claim(self.handle.get());
                link(inner, outer);
                outer = inner.frame.get();
            }
            self.path.takeovers_seen.set(TAKEOVERS.get());
        }
    }

    /// If the generator that this one delegated to has finished, takes its outcome.
    fn collect_inner(&self, ctx: &mut Ctx) -> Result<()> {
        let Some(object) = self.inner_generator() else { return Ok(()) };
        let inner = Self::of(&object);
        self.delegate.take();
        if !inner.result.peek().is_undef() {
            self.sent.set(inner.result.peek().to_plain());
            self.value.set(inner.value.peek().clone());
        } else if self.thrown.peek().is_undef() {
            let message = text!("Generator yielded from aborted, no return value available");
            self.link_frames(Some(ctx.frame()));
            let frame = self.frame.get().unwrap_or(ctx.frame());
            let exception =
                ctx.as_frame(frame, |ctx| ctx.new_exception(CLOSED_GENERATOR_EXCEPTION.class(), message))?;
            self.thrown.set(exception.into());
        }
        Ok(())
    }

    /// The leaf, once it has caught up with what other drivers did to the generators beneath it.
    pub(super) fn settled_leaf(&self, ctx: &mut Ctx) -> Result<&Self> {
        let leaf = self.leaf();
        leaf.collect_inner(ctx)?;
        if !leaf.thrown.peek().is_undef() {
            self.drive(ctx)?;
        }
        Ok(self.leaf())
    }

    /// Takes one step through an array or an iterator, and says whether that gave a value.
    fn step_delegate(&self, ctx: &mut Ctx, frame: Frame) -> Result<bool> {
        let Some(mut delegate) = self.delegate.take() else { return Ok(false) };
        self.stop.set(Stop::Running);
        let stepped = ctx.as_frame(frame, |ctx| {
            let stepped = match self.thrown.take() {
                Value::Object(exception) => Err(ctx.throw_object(exception)),
                _ => delegate.step(ctx),
            };
            if let Ok(Some(_)) = stepped {
                self.delegate.replace(Some(delegate));
                return stepped;
            }
            drop(delegate);
            object::run_destructors(ctx).and(stepped)
        });
        self.stop.set(Stop::YieldFrom);
        self.sent.set(Value::Undef);
        match stepped {
            Ok(Some((key, value))) => {
                self.key.set(key);
                self.value.set(value);
                return Ok(true);
            }
            Ok(None) => {}
            Err(thrown) => self.thrown.set(ctx.catch().ok_or(thrown)?.into()),
        }
        Ok(false)
    }

    /// Runs leaves until one gives a value or this generator ends.
    #[inline(never)]
    pub(super) fn drive(&self, ctx: &mut Ctx) -> Result<()> {
        let outcome = self.run_leaves(ctx);
        self.is_newly_delegating.set(false);
        outcome
    }

    /// Resumes a generator that is not alone at a `yield`. In the usual case it gives the yielder.
    #[inline(always)]
    pub(super) fn resume_leaf(&self, ctx: &mut Ctx, own_frame: Frame) -> Result<Option<&Self>> {
        if let Some(leaf) = self.ready_leaf()
            && let Some(frame) = leaf.frame.get()
            && self.path.driver.get() == self.handle.get()
            && self.path.takeovers_seen.get() == TAKEOVERS.get()
            && !self.is_newly_delegating.get()
            && !object::destructors_due()
        {
            own_frame.header().previous.set(Some(ctx.frame()));
            let top = stack::reserve(ctx, leaf.slot_count)?;
            let held = self.path.hold_end();
            let outcome = leaf.enter(frame, top);
            if outcome.is_ok() && leaf.stop.get() == Stop::Yield && self.path.end.get() == Some(leaf.into()) {
                return Ok(Some(leaf));
            }
            return self.drive_on(ctx, held, outcome).map(|()| None);
        }
        self.drive(ctx).map(|()| None)
    }

    /// Goes on after an unusual run, of the leaf or else of this generator.
    #[inline(never)]
    pub(super) fn drive_on(&self, ctx: &mut Ctx, leaf: Option<Object>, outcome: Result<()>) -> Result<()> {
        match leaf.as_ref().map(Self::of) {
            Some(leaf) if self.take_outcome(ctx, leaf, leaf.close_if_ended(outcome))? => return Ok(()),
            Some(_) => {}
            None => self.close_if_ended(outcome)?,
        }
        drop(leaf);
        self.drive(ctx)
    }

    fn run_leaves(&self, ctx: &mut Ctx) -> Result<()> {
        loop {
            let leaf = self.leaf();
            let Some(frame) = leaf.frame.get() else { return Ok(()) };
            let is_at_value = leaf.stop.get() == Stop::Yield
                || matches!(
                    leaf.delegate.try_borrow().as_deref(),
                    Ok(Some(Delegate::Array { position: 1.., .. } | Delegate::Iterator { is_started: true, .. }))
                );
            if leaf.stop.get() == Stop::Running {
                return Err(ctx.error("Cannot resume an already running generator"));
            } else if self.is_newly_delegating.get() && is_at_value && leaf.thrown.peek().is_undef() {
                return Ok(());
            }
            let _held = self.path.hold_end();
            self.link_frames(Some(ctx.frame()));
            leaf.collect_inner(ctx)?;
            self.link_frames(Some(ctx.frame()));
            if leaf.step_delegate(ctx, frame)? {
                return Ok(());
            }
            if self.run_leaf(ctx, leaf, frame)? {
                return Ok(());
            }
        }
    }

    /// Says whether the leaf gave a value.
    fn run_leaf(&self, ctx: &mut Ctx, leaf: &Self, frame: Frame) -> Result<bool> {
        if object::destructors_due() {
            object::run_destructors(ctx)?;
        }
        let outcome = leaf.run(ctx, frame);
        self.take_outcome(ctx, leaf, outcome)
    }

    /// Says the same, and passes what the leaf threw to the generator that delegated to it.
    fn take_outcome(&self, ctx: &mut Ctx, leaf: &Self, outcome: Result<()>) -> Result<bool> {
        match outcome {
            Ok(()) => Ok(leaf.stop.get() == Stop::Yield),
            Err(thrown) if std::ptr::eq(leaf, self) || !leaf.is_finished() => Err(thrown),
            Err(thrown) => {
                let Some(exception) = ctx.catch() else {
                    self.close();
                    return Err(thrown);
                };
                self.leaf().thrown.set(exception.into());
                Ok(false)
            }
        }
    }

    #[inline(always)]
    pub(super) fn send(&self, ctx: &mut Ctx, value: Value) -> Result<Value> {
        if let Some(leaf) = self.yielder(ctx)?.filter(|leaf| leaf.stop.get() == Stop::Yield) {
            leaf.sent.set(value);
        }
        match self.resume_inline(ctx)? {
            Some(yielder) => Ok(crate::call::plain(yielder.value.peek())),
            None => self.current(ctx),
        }
    }

    pub(super) fn throw_into(&self, ctx: &mut Ctx, exception: Object) -> Result<()> {
        match self.yielder(ctx) {
            Ok(Some(leaf)) if leaf.stop.get() == Stop::Running => {
                let Thrown = ctx.throw_object(exception);
                Err(ctx.error("Cannot resume an already running generator"))
            }
            Ok(Some(leaf)) => {
                leaf.thrown.set(exception.into());
                self.resume(ctx)
            }
            _ => Err(ctx.throw_object(exception)),
        }
    }
}
