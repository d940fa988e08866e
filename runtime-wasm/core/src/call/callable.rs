//! A resolved call target.

use std::mem::{ManuallyDrop, offset_of};

use phpc_abi::decl::flag;
use phpc_abi::layout::callee;
use phpc_abi::types::Tag;

use super::frame::word_of;
use crate::prelude::*;

/// A function with what it is called on. It is also a [`Value`] that keeps the target alive, and so a callee slot.
#[repr(C, align(8))]
pub struct Callable {
    tag: u32,
    function: Func,
    owner: u32,
    receiver: Receiver,
}

const _: () = {
    assert!(offset_of!(Callable, function) == callee::FUNCTION as usize);
    assert!(offset_of!(Callable, owner) == callee::OWNER as usize);
    assert!(offset_of!(Callable, receiver) == callee::RECEIVER as usize);
};

impl Callable {
    #[inline(always)]
    pub fn function(function: Func) -> Self {
        Self { tag: Tag::Null as u32, function, owner: 0, receiver: Receiver::NONE }
    }

    #[inline(always)]
    pub fn static_method(function: Func, class: Class) -> Self {
        Self { tag: Tag::Null as u32, function, owner: 0, receiver: Receiver::class(class) }
    }

    /// A static method is called on the object's class.
    pub fn method(function: Func, object: &Object) -> Self {
        if function.is(flag::STATIC) {
            Self::static_method(function, object.class())
        } else {
            Self::bound(function, object.clone())
        }
    }

    #[inline(always)]
    pub(crate) fn bound(function: Func, object: Object) -> Self {
        let receiver = Receiver::object(&object);
        Self::owned_by(function, object, receiver)
    }

    /// The owner keeps the receiver alive.
    #[inline(always)]
    pub(crate) fn owned_by(function: Func, owner: Object, receiver: Receiver) -> Self {
        Self { tag: Tag::Object as u32, function, owner: word_of(&*ManuallyDrop::new(owner)), receiver }
    }

    /// The same, for a call through `__call` or `__callStatic`.
    pub(super) fn owned_by_array(function: Func, owner: Array, receiver: Receiver) -> Self {
        Self { tag: Tag::Array as u32, function, owner: word_of(&*ManuallyDrop::new(owner)), receiver }
    }

    #[inline(always)]
    pub fn target(&self) -> Func {
        self.function
    }

    #[inline(always)]
    pub fn this(&self) -> Option<&Object> {
        self.receiver.this()
    }

    pub fn called_class(&self) -> Option<Class> {
        self.receiver.called_class()
    }

    #[inline(always)]
    pub(crate) fn receiver(&self) -> Receiver {
        self.receiver
    }

    #[inline(always)]
    pub(crate) fn owner_word(&self) -> u32 {
        self.owner
    }

    /// The one value that this holds a count of, for the cycle collector.
    #[inline(always)]
    pub fn owner(&self) -> &Value {
        // SAFETY: the tag and the owner are laid out as a value's tag and payload.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }

    /// The closure, if this is the body of one.
    pub fn closure(&self) -> Option<&Object> {
        match self.owner() {
            Value::Object(closure) if self.function.is(flag::CLOSURE) => Some(closure),
            _ => None,
        }
    }

    /// A static call on `called` instead, if that inherits from the class that was named.
    pub fn forwarding(mut self, called: Option<Class>) -> Self {
        if let (None, Some(named), Some(called)) = (self.this(), self.called_class(), called)
            && self.closure().is_none()
            && called.is_subclass_of(named)
        {
            self.receiver = Receiver::class(called);
        }
        self
    }

    /// Whether both call the same function on the same thing.
    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self.function.body, other.function.body)
            && self.function.scope == other.function.scope
            && self.function.name == other.function.name
            && self.receiver == other.receiver
            && self.closure().map(word_of) == other.closure().map(word_of)
            && self.magic_call().map(|(_, name)| name) == other.magic_call().map(|(_, name)| name)
    }
}

impl Clone for Callable {
    #[inline]
    fn clone(&self) -> Self {
        std::mem::forget(self.owner().clone());
        Self { ..*self }
    }
}

impl Drop for Callable {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this gives up the count that the callable holds.
        drop(unsafe { std::ptr::read(self.owner()) });
    }
}
