//! The storage of a declared property, a static property or a class constant.

use std::cell::UnsafeCell;

use phpc_abi::layout;

use crate::prelude::*;

/// Why a slot is `Undef`. It is kept in the payload, which that tag leaves unused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Vacancy {
    /// It was unset, so magic methods stand in for it.
    Unset,
    /// It has never had a value.
    Uninitialized = layout::object::UNINITIALIZED as isize,
    /// Using it initialises a lazy object.
    Lazy,
}

#[repr(transparent)]
pub(crate) struct Slot(UnsafeCell<Value>);

impl Slot {
    /// The slot is to be given a [`Vacancy`] once it is where it will stay, since moves need not keep that.
    pub fn new(value: Value) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline(always)]
    pub fn as_ptr(&self) -> *mut Value {
        self.0.get()
    }

    /// Not to be kept across anything that can change the slot.
    #[inline(always)]
    pub fn peek(&self) -> &Value {
        // SAFETY: callers finish with the borrow before the next change.
        unsafe { &*self.as_ptr() }
    }

    #[inline(always)]
    pub fn is_vacant(&self) -> bool {
        matches!(self.peek(), Value::Undef)
    }

    #[inline(always)]
    fn vacancy_word(&self) -> *mut u32 {
        self.as_ptr().wrapping_byte_add(layout::value::PAYLOAD as usize).cast()
    }

    /// Whether the slot is vacant for this reason.
    #[inline(always)]
    pub fn is(&self, vacancy: Vacancy) -> bool {
        // SAFETY: whatever makes a property's slot `Undef` writes this word.
        self.is_vacant() && unsafe { self.vacancy_word().read() } == vacancy as u32
    }

    /// Stores a value that is not `Undef`.
    #[inline(always)]
    pub fn store(&self, value: Value) -> Value {
        // SAFETY: no borrow is live.
        unsafe { self.as_ptr().replace(value) }
    }

    /// Stores any value; `Undef` leaves the slot uninitialised.
    #[inline]
    pub fn replace(&self, value: Value) -> Value {
        if matches!(value, Value::Undef) { self.vacate(Vacancy::Uninitialized) } else { self.store(value) }
    }

    pub fn vacate(&self, vacancy: Vacancy) -> Value {
        let old = self.store(Value::Undef);
        // SAFETY: the word lies in the slot, and means nothing to `Undef`.
        unsafe { self.vacancy_word().write(vacancy as u32) };
        old
    }

    /// Copies the value or the vacancy.
    ///
    /// # Safety
    /// `target` is valid for a write, and holds nothing that needs to be dropped.
    #[inline(always)]
    pub unsafe fn copy_to(&self, target: *mut Slot) {
        // SAFETY: as the caller promises. The forgotten clone pays for the copy's count.
        unsafe { std::ptr::copy_nonoverlapping(self, target, 1) };
        std::mem::forget(self.peek().clone());
    }

    /// Takes on another slot's value or vacancy, and returns its own old value.
    pub fn copy_from(&self, source: &Slot) -> Value {
        let old = self.store(Value::Undef);
        // SAFETY: the slot has just been emptied.
        unsafe { source.copy_to(self.as_ptr().cast()) };
        old
    }
}
