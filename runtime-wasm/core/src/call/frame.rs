//! A call frame, as [`phpc_abi::layout::frame`] lays it out.

use std::cell::Cell;
use std::mem::{ManuallyDrop, offset_of};
use std::ptr::NonNull;

use phpc_abi::decl::flag;
use phpc_abi::layout::frame as layout;

use super::stack;
use crate::prelude::*;

/// The frame belongs to a generator, and the word before it is the free top of the stack.
pub(crate) const ON_HEAP: u32 = 1 << 27;
/// The caller has put the surplus arguments in `EXTRA` already.
pub(crate) const ADJUSTED: u32 = 1 << 28;
/// No trace shows the frame.
pub(crate) const UNTRACED: u32 = 1 << 29;

#[repr(C)]
pub(crate) struct Header {
    pub info: Cell<u32>,
    pub function: Cell<Func>,
    pub owner: Cell<u32>,
    pub receiver: Cell<Receiver>,
    pub previous: Cell<Option<Frame>>,
    pub line: Cell<u32>,
    pub extra: Cell<u32>,
    pub scope: Cell<u32>,
}

const _: () = {
    assert!(offset_of!(Header, info) == layout::INFO as usize);
    assert!(offset_of!(Header, function) == layout::FUNCTION as usize);
    assert!(offset_of!(Header, owner) == layout::OWNER as usize);
    assert!(offset_of!(Header, receiver) == layout::RECEIVER as usize);
    assert!(offset_of!(Header, previous) == layout::PREVIOUS as usize);
    assert!(offset_of!(Header, line) == layout::LINE as usize);
    assert!(offset_of!(Header, extra) == layout::EXTRA as usize);
    assert!(offset_of!(Header, scope) == layout::SCOPE as usize);
    assert!(size_of::<Header>() == layout::SLOTS as usize);
};

/// What a method is called on: a borrowed object, a class, or nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Receiver(u32);

impl Receiver {
    pub const NONE: Self = Self(0);

    /// The caller keeps the object alive.
    #[inline]
    pub(crate) fn object(object: &Object) -> Self {
        Self(word_of(object))
    }

    #[inline]
    pub(crate) fn class(class: Class) -> Self {
        Self(std::ptr::from_ref(class) as u32 + layout::STATIC_RECEIVER)
    }

    #[inline]
    pub(crate) fn this(&self) -> Option<&Object> {
        // SAFETY: an `Object` is its address, and whoever made the receiver keeps that object alive.
        (self.0 != 0 && self.0 & layout::STATIC_RECEIVER == 0).then(|| unsafe { &*(&raw const self.0).cast() })
    }

    /// The class that `static` means.
    #[inline]
    pub(crate) fn called_class(self) -> Option<Class> {
        if self.0 & layout::STATIC_RECEIVER != 0 {
            // SAFETY: `Receiver::class` made this word from a class, and classes are never freed.
            return Some(unsafe { &*((self.0 - layout::STATIC_RECEIVER) as *const _) });
        }
        self.this().map(|object| object.class())
    }
}

/// The address that a handle holds.
#[inline(always)]
pub(crate) fn word_of<Handle>(handle: &Handle) -> u32 {
    const { assert!(size_of::<Handle>() == 4) };
    // SAFETY: every handle is one pointer.
    unsafe { std::mem::transmute_copy(handle) }
}

/// A running or suspended call. It is not to be kept past the end of that call.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Frame(NonNull<Header>);

impl Frame {
    /// # Safety
    /// The address has room for a frame, and each field is written before it is read.
    #[inline(always)]
    pub(crate) unsafe fn at(address: u32) -> Self {
        // SAFETY: frames are never at address zero.
        Self(unsafe { NonNull::new_unchecked(address as *mut Header) })
    }

    #[inline(always)]
    pub(crate) fn address(self) -> u32 {
        self.0.as_ptr() as u32
    }

    #[inline(always)]
    pub(crate) fn header(&self) -> &Header {
        // SAFETY: the frame is live, and all its fields are cells.
        unsafe { self.0.as_ref() }
    }

    /// Records this as the running frame, as each operation and builtin does first.
    #[inline(always)]
    pub fn make_current(self) {
        stack::set_current(self);
    }

    #[inline(always)]
    pub fn function(self) -> Func {
        self.header().function.get()
    }

    #[inline(always)]
    pub fn previous(self) -> Option<Frame> {
        self.header().previous.get()
    }

    /// This frame and its callers.
    pub fn chain(self) -> impl Iterator<Item = Frame> {
        std::iter::successors(Some(self), |frame| frame.previous())
    }

    /// The line being run in a user's function.
    pub fn line(self) -> u32 {
        self.header().line.get()
    }

    /// The number of positional arguments.
    #[inline(always)]
    pub fn argument_count(self) -> usize {
        (self.header().info.get() & layout::ARGUMENT_COUNT_MASK) as usize
    }

    #[inline(always)]
    pub(crate) fn has(self, info: u32) -> bool {
        self.header().info.get() & info != 0
    }

    #[inline(always)]
    pub(crate) fn mark(self, info: u32, on: bool) {
        let word = &self.header().info;
        word.set(if on { word.get() | info } else { word.get() & !info });
    }

    #[inline(always)]
    pub fn receiver(self) -> Receiver {
        self.header().receiver.get()
    }

    #[inline(always)]
    pub fn this(&self) -> Option<&Object> {
        // SAFETY: the receiver of a frame does not change while it runs.
        unsafe { &*self.header().receiver.as_ptr() }.this()
    }

    /// The class that `self` means.
    #[inline]
    pub fn scope(self) -> Option<Class> {
        self.function().scope
    }

    /// The class that `static` means.
    #[inline]
    pub fn called_class(self) -> Option<Class> {
        self.receiver().called_class()
    }

    /// The closure whose body this frame runs.
    #[inline]
    pub fn closure(&self) -> Option<&Object> {
        // SAFETY: a closure's body is only ever called with its closure as the owner, which outlives the call.
        self.function().is(flag::CLOSURE).then(|| unsafe { &*self.header().owner.as_ptr().cast() })
    }

    #[inline(always)]
    pub fn slot(self, index: usize) -> *mut Value {
        (self.address() as usize + layout::SLOTS as usize + index * size_of::<Value>()) as *mut Value
    }

    /// The name of the variable whose slot is at this address.
    pub fn variable_name(self, slot: *const Value) -> Option<Str> {
        let index = (slot as usize).checked_sub(self.slot(0) as usize)? / size_of::<Value>();
        self.function().body.variables().get(index).cloned()
    }

    /// The arguments that have no parameter: in a builtin, only named ones.
    pub fn extra(&self) -> Option<&Array> {
        // SAFETY: with this flag the word is an array that the frame owns.
        self.has(layout::HAS_EXTRA).then(|| unsafe { &*self.header().extra.as_ptr().cast() })
    }

    #[inline]
    pub fn take_extra(self) -> Option<Array> {
        // SAFETY: the flag is cleared, so the frame's count passes to the result.
        let extra = unsafe { std::ptr::read(self.extra()?) };
        self.mark(layout::HAS_EXTRA, false);
        Some(extra)
    }

    pub(crate) fn set_extra(self, extra: Array) {
        self.header().extra.set(word_of(&*ManuallyDrop::new(extra)));
        self.mark(layout::HAS_EXTRA, true);
    }

    /// Releases the slots in the range, which must be initialised, and leaves them `Undef`.
    #[inline]
    pub(crate) fn release_slots(self, slots: std::ops::Range<usize>) {
        for index in slots {
            // SAFETY: the caller names slots that hold values; dropping one runs no PHP code.
            unsafe { &mut *self.slot(index) }.set(Value::Undef);
        }
    }

    /// The current values of the positional arguments, as `func_get_args` gives them.
    pub fn arguments(self) -> Vec<Value> {
        let mut arguments = Vec::with_capacity(self.argument_count());
        self.for_each_argument(|value| arguments.push(value));
        arguments
    }

    #[inline(always)]
    pub(crate) fn for_each_argument(self, mut visit: impl FnMut(Value)) {
        let function = self.function();
        let count = self.argument_count();
        let in_slots = if function.is_builtin() { count } else { count.min(function.param_count as usize) };
        // SAFETY: these slots hold the arguments, or `Undef`.
        (0..in_slots).for_each(|index| visit(super::plain(unsafe { &*self.slot(index) })));
        if let Some(extra) = self.extra() {
            extra.values().take(count - in_slots).map(super::plain).for_each(visit);
        }
    }

    /// The first address past what the frame uses of the stack.
    #[inline]
    pub(crate) fn top(self) -> u32 {
        let function = self.function();
        if self.has(ON_HEAP) {
            // SAFETY: a generator keeps this word before its frame.
            unsafe { self.0.cast::<u32>().sub(1).read() }
        } else if function.frame_size != 0 {
            self.address() + function.frame_size
        } else {
            self.slot(self.argument_count().max(function.param_count as usize)) as u32
        }
    }
}

impl Ctx {
    /// The running frame: in a builtin, its own.
    #[inline(always)]
    pub fn frame(&self) -> Frame {
        stack::current()
    }

    /// The nearest frame of a user's code.
    #[inline]
    pub fn user_frame(&self) -> Option<Frame> {
        self.frame().chain().find(|frame| !frame.function().is_builtin())
    }

    /// The class whose private members the running code can see. A builtin function has its caller's.
    #[inline]
    pub fn scope(&self) -> Option<Class> {
        self.frame()
            .chain()
            .map(Frame::function)
            .find(|function| !function.is_builtin() || function.scope.is_some())?
            .scope
    }

    /// The file and line that the user's code is at.
    pub fn location(&self) -> Option<(Str, u32)> {
        let frame = self.user_frame()?;
        Some((frame.function().body.unit?.path.clone(), frame.line()))
    }

    /// The class that `static` means in that code.
    pub fn called_class(&self) -> Option<Class> {
        self.frame().chain().find(|frame| !frame.function().is_builtin() || frame.scope().is_some())?.called_class()
    }

    /// Whether the running code is under `strict_types`.
    #[inline]
    pub fn strict_types(&self) -> bool {
        self.frame().function().is(flag::STRICT_TYPES)
    }

    /// The name of the running frame's variable that has this place.
    pub(crate) fn variable_name(&self, place: Place) -> Option<Str> {
        self.frame().variable_name(place.as_ptr())
    }

    /// Whether the call that made the running frame was under `strict_types`.
    #[inline]
    pub fn caller_is_strict(&self) -> bool {
        self.frame().previous().is_some_and(|caller| caller.function().is(flag::STRICT_TYPES))
    }
}
