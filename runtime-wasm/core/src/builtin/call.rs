//! A builtin's frame, as its generated entry sees it.

use phpc_abi::layout::frame::{ARGUMENT_COUNT_MASK, HAS_EXTRA};

use crate::call::stack;
use crate::object;
use crate::prelude::*;

/// The most arguments that a variadic builtin can be passed.
pub const ANY_COUNT: u32 = ARGUMENT_COUNT_MASK;

/// The arguments of a variadic parameter that accepts names.
#[derive(Clone, Copy)]
pub struct Rest<'a> {
    pub positional: &'a [Value],
    pub named: Option<&'a Array>,
}

impl Rest<'_> {
    /// The positional arguments, then the named ones under their names.
    pub fn to_array(self) -> Array {
        let mut all: Array = self.positional.iter().cloned().collect();
        self.named.into_iter().flatten().for_each(|(name, value)| all.set(&name, value.clone()));
        all
    }
}

/// Only entries use this. One reads an argument only when it knows that the argument was passed, and nothing
/// else writes to a builtin's slots, so a borrow of one lasts as long as the call.
#[doc(hidden)]
pub struct Call(pub(super) Frame);

impl Call {
    /// # Safety
    /// The frame is the one that an entry was given.
    #[inline(always)]
    pub unsafe fn enter(frame: Frame) -> (Ctx, Self) {
        frame.make_current();
        (Ctx::enter(), Self(frame))
    }

    /// The whole of an entry that no macro writes.
    ///
    /// # Safety
    /// The frame and the slot are those that the entry was given.
    pub(crate) unsafe fn run(frame: Frame, result: *mut Value, body: fn(&mut Ctx, &Self) -> Result<Value>) -> u32 {
        // SAFETY: as the caller promises.
        unsafe {
            let (mut ctx, call) = Self::enter(frame);
            let outcome = body(&mut ctx, &call);
            call.leave(outcome, result)
        }
    }

    /// Releases the arguments and gives the entry's status.
    ///
    /// # Safety
    /// `result` is the slot that the entry was given.
    #[inline(always)]
    pub unsafe fn leave(self, outcome: Result<Value>, result: *mut Value) -> u32 {
        match outcome {
            Ok(value) => {
                // SAFETY: as the caller promises.
                unsafe {
                    result.write(value);
                    self.succeed(result)
                }
            }
            Err(Thrown) => self.fail(),
        }
    }

    #[inline(always)]
    fn release(self) -> Result<()> {
        for index in 0..self.0.argument_count() {
            // SAFETY: the slot holds an argument, which is the callee's to release.
            unsafe { &mut *self.0.slot(index) }.set(Value::Undef);
        }
        drop(self.0.take_extra());
        if let Some(caller) = self.0.previous() {
            stack::set_current(caller);
        }
        if object::destructors_due() { object::run_destructors(&mut Ctx::enter()) } else { Ok(()) }
    }

    /// # Safety
    /// `result` holds the value that was returned.
    #[inline(never)]
    unsafe fn succeed(self, result: *mut Value) -> u32 {
        // This makes no call that returns here, so it saves no registers.
        for index in 0..self.0.argument_count() {
            // SAFETY: as in `release`.
            if !unsafe { &mut *self.0.slot(index) }.clear_without_call() {
                // SAFETY: as the caller promises.
                return unsafe { self.succeed_slowly(result) };
            }
        }
        match self.0.previous() {
            Some(caller) if !self.0.has(HAS_EXTRA) && !object::destructors_due() => stack::set_current(caller),
            // SAFETY: as the caller promises.
            _ => return unsafe { self.succeed_slowly(result) },
        }
        0
    }

    /// # Safety
    /// As for `succeed`.
    #[inline(never)]
    unsafe fn succeed_slowly(self, result: *mut Value) -> u32 {
        self.release().map_or_else(
            |Thrown| {
                // SAFETY: as the caller promises.
                unsafe { &mut *result }.set(Value::Undef);
                1
            },
            |()| 0,
        )
    }

    #[cold]
    #[inline(never)]
    fn fail(self) -> u32 {
        // What a destructor throws is chained to the pending exception.
        let (Ok(()) | Err(Thrown)) = self.release();
        1
    }

    /// Whether there are this many arguments, none of them with an unknown name.
    #[inline(always)]
    pub fn count_is(&self, least: u32, most: u32) -> bool {
        (least..=most).contains(&(self.0.header().info.get() & (ARGUMENT_COUNT_MASK | HAS_EXTRA)))
    }

    #[inline(always)]
    pub fn is(&self, index: usize, tags: u32) -> bool {
        tags >> self.argument(index).tag() as u32 & 1 != 0
    }

    #[inline(always)]
    pub fn is_absent_or(&self, index: usize, tags: u32) -> bool {
        index >= self.0.argument_count() || self.is(index, tags)
    }

    #[inline]
    pub fn is_array_reference(&self, index: usize) -> bool {
        index >= self.0.argument_count()
            || self.argument(index).as_reference().is_some_and(|r| r.peek().as_array().is_some())
    }

    pub fn rest_are(&self, start: usize, tags: u32) -> bool {
        (start..self.0.argument_count()).all(|index| self.is(index, tags))
    }

    /// Whether the argument was passed.
    #[inline(always)]
    pub fn has(&self, index: usize) -> bool {
        index < self.0.argument_count() && !self.argument(index).is_undef()
    }

    #[inline(always)]
    pub fn argument(&self, index: usize) -> &Value {
        // SAFETY: see the type.
        unsafe { &*self.0.slot(index) }
    }

    #[inline(always)]
    pub fn argument_or_null(&self, index: usize) -> &Value {
        if self.has(index) { self.argument(index) } else { const { &Value::Null } }
    }

    #[inline]
    pub fn rest_with_names(&self, start: usize) -> Rest<'_> {
        // SAFETY: see the type.
        let arguments = unsafe { std::slice::from_raw_parts(self.0.slot(0), self.0.argument_count()) };
        Rest { positional: arguments.get(start..).unwrap_or_default(), named: self.0.extra() }
    }

    pub fn rest(&self, ctx: &mut Ctx, start: usize) -> Result<&[Value]> {
        match self.rest_with_names(start) {
            Rest { positional, named: None } => Ok(positional),
            _ => {
                let message = text!("{}() does not accept unknown named parameters", ctx.builtin_name());
                Err(ctx.throw(&ARGUMENT_COUNT_ERROR, message))
            }
        }
    }

    pub fn callable(&self, ctx: &mut Ctx, index: usize) -> Result<Callable> {
        self.resolve(ctx, index, "")
    }

    pub fn optional_callable(&self, ctx: &mut Ctx, index: usize, nullable: bool) -> Result<Option<Callable>> {
        if !self.has(index) || (nullable && self.argument(index).is_null()) {
            return Ok(None);
        }
        self.resolve(ctx, index, if nullable { " or null" } else { "" }).map(Some)
    }

    fn resolve(&self, ctx: &mut Ctx, index: usize, alternative: &str) -> Result<Callable> {
        Callable::resolve(ctx, self.argument(index))?.map_err(|reason| {
            ctx.argument_type_error(index + 1, text!("must be a valid callback{}, {}", alternative, reason))
        })
    }

    pub fn check_path(&self, ctx: &mut Ctx, index: usize) -> Result<()> {
        match self.argument_or_null(index) {
            Value::Str(path) if path.contains(&0) => {
                Err(ctx.argument_value_error(index + 1, "must not contain any null bytes"))
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub fn this(&self) -> &Object {
        self.0.this().unwrap_or_else(|| super::convert::mismatch())
    }

    #[inline]
    pub fn called_class(&self) -> Class {
        self.0.called_class().or(self.0.scope()).unwrap_or_else(|| super::convert::mismatch())
    }
}
