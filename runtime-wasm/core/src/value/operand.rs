//! How operations receive slots from generated code. Both types are raw addresses, kept inside the core: a borrow
//! taken from either must end before anything that can run PHP code, which may change or free the slot.

use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::ptr::NonNull;

use phpc_abi::layout::operand::{FLAGS, MODE_SHIFT, OWNED};
use phpc_abi::ops::ArgumentMode;

use crate::{Ctx, Result, Str, Value, text};

/// The address of a slot to change.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Place(NonNull<Value>);

impl Place {
    /// # Safety
    /// `slot` stays a valid value for as long as the place is used.
    #[inline(always)]
    pub unsafe fn new(slot: *mut Value) -> Self {
        // SAFETY: a valid slot is not null.
        Self(unsafe { NonNull::new_unchecked(slot) })
    }

    /// # Safety
    /// As for [`Self::new`].
    #[inline(always)]
    pub(crate) unsafe fn from_address(address: u32) -> Self {
        // SAFETY: as the caller promises.
        unsafe { Self::new(address as *mut Value) }
    }

    #[inline(always)]
    pub(crate) fn address(self) -> u32 {
        self.as_ptr() as u32
    }

    /// The place of a slot that outlives its use.
    #[inline(always)]
    pub(crate) fn of(slot: &mut Value) -> Self {
        Self(slot.into())
    }

    #[inline(always)]
    pub(crate) fn as_ptr(self) -> *mut Value {
        self.0.as_ptr()
    }

    /// An operand that borrows the slot.
    #[inline(always)]
    pub(crate) fn as_operand(self) -> Operand {
        // SAFETY: a slot's address is an operand word with no flags.
        unsafe { Operand::from_word(self.address()) }
    }

    /// The slot as it is, reference or not.
    #[inline(always)]
    pub(crate) fn get<'a>(self) -> &'a Value {
        // SAFETY: the slot is valid, and the core keeps to the rule at the head of this file.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(crate) fn get_mut<'a>(mut self) -> &'a mut Value {
        // SAFETY: as for `get`.
        unsafe { self.0.as_mut() }
    }

    /// The slot that holds the value: the reference's, if this one holds a reference.
    #[inline(always)]
    pub(crate) fn through_ref(self) -> Self {
        if let Value::Ref(reference) = self.get() { reference.place() } else { self }
    }

    /// Replaces what the slot holds, reference or not.
    #[inline(always)]
    pub(crate) fn set(self, value: Value) {
        self.get_mut().set(value);
    }

    /// Assigns a plain value as `=` does, and gives what was stored.
    #[inline(always)]
    pub(crate) fn assign(self, ctx: &mut Ctx, value: Value) -> Result<Value> {
        #[cold]
        fn assign_typed(ctx: &mut Ctx, reference: crate::Ref, value: Value) -> Result<Value> {
            let value = reference.coerce(ctx, value)?;
            reference.place().set(value.clone());
            Ok(value)
        }
        match self.get() {
            Value::Ref(reference) if reference.is_typed() => assign_typed(ctx, reference.clone(), value),
            _ => {
                self.through_ref().set(value.clone());
                Ok(value)
            }
        }
    }

    /// A plain copy of the value. An unset variable warns and gives null.
    #[inline(always)]
    pub(crate) fn read(self, ctx: &mut Ctx) -> Result<Value> {
        match self.get().peek() {
            Value::Undef => self.warn_undefined(ctx).map(|()| Value::Null),
            value => Ok(value.clone()),
        }
    }

    /// Warns, if the slot is one of the running frame's variables.
    #[cold]
    pub(crate) fn warn_undefined(self, ctx: &mut Ctx) -> Result<()> {
        match ctx.variable_name(self) {
            Some(name) => ctx.warning(text!("Undefined variable ${}", name)),
            None => Ok(()),
        }
    }
}

/// An operand word. If it owns its value, dropping it releases that and leaves `Undef` in the slot.
#[repr(transparent)]
pub struct Operand(NonZeroUsize);

impl Operand {
    /// # Safety
    /// `word` is an operand word, whose slot stays valid for as long as the operand.
    #[inline(always)]
    pub unsafe fn from_word(word: u32) -> Self {
        // SAFETY: a slot's address is not zero.
        Self(unsafe { NonZeroUsize::new_unchecked(word as usize) })
    }

    #[inline(always)]
    pub(crate) fn place(&self) -> Place {
        // SAFETY: as `from_word` was promised.
        unsafe { Place::new((self.0.get() & !(FLAGS as usize)) as *mut Value) }
    }

    #[inline(always)]
    pub(crate) fn is_owned(&self) -> bool {
        self.0.get() & OWNED as usize != 0
    }

    #[inline(always)]
    pub(crate) fn mode(&self) -> ArgumentMode {
        ArgumentMode::from_immediate((self.0.get() as u32 & FLAGS) >> MODE_SHIFT)
    }

    /// Whether the site always has this same value, so that what it names may be cached.
    pub(crate) fn is_literal(&self, ctx: &Ctx) -> bool {
        ctx.frame().function().body.unit.is_some_and(|unit| unit.has_literal_at(self.place()))
    }

    /// The slot as it is: maybe `Undef`, maybe a reference.
    #[inline(always)]
    pub(crate) fn raw(&self) -> &Value {
        self.place().get()
    }

    /// The value through a reference; maybe `Undef`.
    #[inline(always)]
    pub(crate) fn peek(&self) -> &Value {
        self.raw().peek()
    }

    /// An owned value as it is: maybe `Undef`, maybe a reference.
    #[inline(always)]
    pub(crate) fn into_raw(self) -> Value {
        let operand = ManuallyDrop::new(self);
        if operand.is_owned() { operand.place().get_mut().take() } else { operand.raw().clone() }
    }

    /// An owned, plain value. An unset variable warns and gives null.
    #[inline(always)]
    pub(crate) fn read(self, ctx: &mut Ctx) -> Result<Value> {
        #[inline(never)]
        fn read_unusual(operand: Operand, ctx: &mut Ctx) -> Result<Value> {
            operand.place().read(ctx)
        }
        if matches!(self.raw(), Value::Undef | Value::Ref(_)) { read_unusual(self, ctx) } else { Ok(self.into_raw()) }
    }

    /// An owned, plain value; null for an unset variable.
    #[inline(always)]
    pub(crate) fn read_quiet(self) -> Value {
        match self.raw() {
            Value::Undef => Value::Null,
            Value::Ref(reference) => reference.get(),
            _ => self.into_raw(),
        }
    }

    /// The value converted to a string, as for a name.
    #[inline]
    pub(crate) fn read_str(self, ctx: &mut Ctx) -> Result<Str> {
        self.read(ctx)?.into_str(ctx)
    }
}

impl Drop for Operand {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_owned() {
            self.place().set(Value::Undef);
        }
    }
}

/// A list of operands. It lies above the frame, so each must be taken before PHP code runs.
pub struct Operands(std::slice::Iter<'static, Operand>);

impl Operands {
    /// # Safety
    /// `count` operand words are at the address, and stay there until they have been taken.
    #[inline(always)]
    pub(crate) unsafe fn from_raw(address: u32, count: u32) -> Self {
        // SAFETY: as the caller promises. An empty list may have any address.
        Self(unsafe { std::slice::from_raw_parts(address.max(4) as *const Operand, count as usize) }.iter())
    }

    /// Those that have not been taken.
    #[inline(always)]
    pub(crate) fn iter(&self) -> std::slice::Iter<'_, Operand> {
        self.0.clone()
    }
}

impl Iterator for Operands {
    type Item = Operand;

    #[inline(always)]
    fn next(&mut self) -> Option<Operand> {
        self.0.next().map(|operand| Operand(operand.0))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Operands {}

impl Drop for Operands {
    #[inline(always)]
    fn drop(&mut self) {
        self.for_each(drop);
    }
}
