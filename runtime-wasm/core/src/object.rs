//! Objects: a header, then a slot for each declared property.

mod cloning;
mod comparison;
mod dimensions;
mod iterated;
mod iteration;
pub mod lazy;
mod lifetime;
mod native;
mod property_loop;
mod slot;
mod table;

use std::any::Any;
use std::cell::{Cell, UnsafeCell};
use std::mem::{ManuallyDrop, offset_of};
use std::ptr::NonNull;

use phpc_abi::layout;
use phpc_abi::types::Tag;

pub use cloning::{clone_with, duplicate};
pub(crate) use cloning::{may_reinitialize, spend_reinitialization};
pub use comparison::{compare, compare_properties};
pub use dimensions::{count, dim_is_set, dim_read, dim_unset, dim_write};
pub(crate) use iterated::Iterated;
pub use iteration::{iterate, iterate_methods};
pub use lifetime::{
    destruct, destruct_all, destructors_due, on_free, release, run_destructors, schedule, skip_all_destructors,
};
pub use native::{DimMode, Native, ObjectIterator, Presence, Purpose};
pub(crate) use property_loop::{Properties, Taking};
pub(crate) use slot::{Slot, Vacancy};
pub use table::{ReservedId, by_id, id_limit, live_count};
pub(crate) use table::{age_all, table_extent};

use crate::class::Magic;
use crate::memory;
use crate::prelude::*;

/// Bits of `Header::state`.
pub(crate) mod state {
    /// Its destructor, if it has one, is still to run.
    pub const DESTRUCTIBLE: u32 = 1;
    /// Something is to be told when it is freed.
    pub const WATCHED: u32 = 1 << 1;
    /// A lazy object whose initializer has not run.
    pub const LAZY: u32 = 1 << 2;
    pub const PROXY: u32 = 1 << 3;
    /// A loop over its properties is under way.
    pub const ITERATED: u32 = 1 << 4;
    /// The collector has found it to be garbage, and is about to destruct it.
    pub const CONDEMNED: u32 = 1 << 5;
    /// An exception that has only a [sketch](crate::exception::sketch) of its trace.
    pub const SKETCHED: u32 = 1 << 6;
    /// It has outlived a run of the cycle collector.
    pub const OLD: u32 = 1 << 7;
    /// The first of a bit for each [`super::Walk`].
    pub const WALKED: u32 = 1 << 8;
}

#[repr(C, align(8))]
pub struct Header {
    count: Cell<u32>,
    id: u32,
    class: Class,
    state: Cell<u32>,
    /// Numeric names are integer keys here, as they are once the object is cast to an array.
    dynamic: UnsafeCell<Option<Array>>,
    pointer: Cell<u32>,
    native: Option<Box<dyn Native>>,
}

const _: () = {
    assert!(offset_of!(Header, count) == layout::counted::COUNT as usize);
    assert!(offset_of!(Header, class) == layout::object::CLASS as usize);
    assert!(offset_of!(Header, native) == layout::object::NATIVE as usize);
    assert!(size_of::<Header>() == layout::object::PROPERTIES as usize);
};

#[repr(transparent)]
pub struct Object(NonNull<Header>);

/// A recursive traversal that must notice when it comes back to an object.
#[derive(Clone, Copy)]
pub enum Walk {
    Debug,
    Export,
    Json,
    Compare,
    Other,
}

/// Marks an object as being traversed until it is dropped.
pub struct Walking(Object, u32);

impl Drop for Walking {
    fn drop(&mut self) {
        self.0.set_state(self.1, false);
    }
}

#[inline(always)]
fn size_for(class: Class) -> usize {
    size_of::<Header>() + class.slot_count() * size_of::<Slot>()
}

impl Object {
    /// An object whose properties have the defaults that the class has evaluated so far.
    #[inline(always)]
    pub(crate) fn allocate(class: Class, native: Option<Box<dyn Native>>, state: u32) -> Self {
        Self::allocate_like(class, native, state, class.defaults())
    }

    /// The same with these values, of which there is one for each slot.
    #[inline(always)]
    fn allocate_like(class: Class, native: Option<Box<dyn Native>>, state: u32, values: &[Slot]) -> Self {
        assert!(values.len() == class.slot_count());
        crate::collector::note_allocation();
        // SAFETY: the size is never zero, and the header and each slot are written before the object is used. A
        // default that is copied bit by bit gets its own count.
        unsafe {
            let header = memory::allocate(size_for(class)).cast::<Header>();
            header.write(Header {
                count: Cell::new(1),
                id: table::register(header),
                class,
                state: Cell::new(state),
                dynamic: UnsafeCell::new(None),
                pointer: Cell::new(0),
                native,
            });
            let slots = header.add(1).cast::<Slot>().as_ptr();
            for (index, default) in values.iter().enumerate() {
                default.copy_to(slots.add(index));
            }
            Self(header)
        }
    }

    /// An object of a builtin class with this state, made without checks or a constructor.
    #[inline]
    pub fn with_state(class: Class, native: impl Native) -> Self {
        Self::allocate(class, Some(Box::new(native)), state::DESTRUCTIBLE)
    }

    /// An object of a builtin class that has no state, made likewise.
    pub fn new_plain(class: Class) -> Self {
        Self::allocate(class, None, 0)
    }

    /// An empty `stdClass`.
    pub fn new_std() -> Self {
        Self::new_plain(STD_CLASS.class())
    }

    /// `(object) $array`.
    pub fn from_array(mut properties: Array) -> Self {
        if properties.as_slice().is_some() {
            properties.separate_from_loops();
        }
        let object = Self::new_std();
        object.replace_dynamic(Some(properties));
        object
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: the handle owns a count.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub fn as_ptr(&self) -> *mut Header {
        self.0.as_ptr()
    }

    pub fn into_raw(self) -> *mut Header {
        ManuallyDrop::new(self).as_ptr()
    }

    /// # Safety
    /// The pointer is to a live object, and brings one of its counts.
    pub unsafe fn from_raw(header: *mut Header) -> Self {
        // SAFETY: as the caller promises.
        Self(unsafe { NonNull::new_unchecked(header) })
    }

    /// What `spl_object_id` returns.
    #[inline(always)]
    pub fn id(&self) -> u32 {
        self.header().id
    }

    #[inline(always)]
    pub fn class(&self) -> Class {
        self.header().class
    }

    #[inline(always)]
    pub fn refcount(&self) -> u32 {
        self.header().count.get()
    }

    /// Whether the two are the same object.
    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    #[inline]
    pub fn instance_of(&self, class: Class) -> bool {
        self.class().is_subclass_of(class)
    }

    #[inline]
    pub fn is_a(&self, class: &'static BuiltinClass) -> bool {
        self.instance_of(class.class())
    }

    pub fn is_enum(&self) -> bool {
        self.class().is_enum()
    }

    #[inline(always)]
    pub fn native(&self) -> Option<&dyn Native> {
        self.header().native.as_deref()
    }

    /// The Rust state, if the object is of a builtin class that keeps a `T`.
    #[inline]
    pub fn state<T: Native>(&self) -> Option<&T> {
        let native = self.native()?;
        let as_wanted = std::ptr::from_ref(native).cast::<T>();
        // Comparing the tables of methods takes no call. A type may have several, but no two types share one.
        if std::ptr::eq(native, as_wanted as *const dyn Native) {
            // SAFETY: the state has the table of a `T`.
            return Some(unsafe { &*as_wanted });
        }
        (native as &dyn Any).downcast_ref()
    }

    /// The same, more cheaply, for an object of exactly this class.
    ///
    /// # Safety
    /// The state of that class's objects is a `T`.
    #[inline(always)]
    pub(crate) unsafe fn state_in<T: Native>(&self, class: &'static BuiltinClass) -> Option<&T> {
        let native = self.native().filter(|_| self.class() == class.class())?;
        // SAFETY: as the caller promises.
        Some(unsafe { &*std::ptr::from_ref(native).cast() })
    }

    /// Where `next()` and its kin have got to among the properties.
    pub fn pointer(&self) -> &Cell<u32> {
        &self.header().pointer
    }

    #[inline(always)]
    pub(crate) fn has_state(&self, bits: u32) -> bool {
        self.header().state.get() & bits != 0
    }

    #[inline(always)]
    pub(crate) fn set_state(&self, bits: u32, on: bool) {
        let state = &self.header().state;
        state.set(if on { state.get() | bits } else { state.get() & !bits });
    }

    /// Starts a traversal of the object, unless one of this kind is under way.
    pub fn enter(&self, walk: Walk) -> Option<Walking> {
        let bit = state::WALKED << walk as u32;
        if self.has_state(bit) {
            return None;
        }
        self.set_state(bit, true);
        Some(Walking(self.clone(), bit))
    }

    #[inline(always)]
    pub(crate) fn slots(&self) -> &[Slot] {
        if self.has_state(state::SKETCHED) {
            crate::exception::sketch::finish(self);
        }
        self.raw_slots()
    }

    #[inline(always)]
    fn slot_at(&self, index: usize) -> &Slot {
        &(if index == crate::exception::slot::TRACE { self.slots() } else { self.raw_slots() })[index]
    }

    /// For code that shows no program what the slots hold, or cannot reach an exception's trace.
    #[inline(always)]
    pub(crate) fn raw_slots(&self) -> &[Slot] {
        // SAFETY: the class's slots follow the header, and its number of them never changes.
        unsafe { std::slice::from_raw_parts(self.0.add(1).cast().as_ptr(), self.class().slot_count()) }
    }

    /// The value of a declared property by its position, whatever its visibility; `Undef` if it has none.
    pub fn slot(&self, index: usize) -> Value {
        self.slot_at(index).peek().to_plain()
    }

    /// Replaces a declared property by its position, without checks. Compiled code relies on the value suiting its type.
    pub fn set_slot(&self, index: usize, value: Value) {
        self.class().slot_properties()[index].detach(&self.slot_at(index).replace(value));
    }

    /// The properties that the class does not declare, if there have been any.
    #[inline]
    pub fn dynamic_properties(&self) -> Option<Array> {
        self.peek_dynamic().cloned()
    }

    /// Not to be kept across anything that can change the object.
    #[inline(always)]
    pub(crate) fn peek_dynamic(&self) -> Option<&Array> {
        // SAFETY: callers finish with the borrow before the next change.
        unsafe { (*self.header().dynamic.get()).as_ref() }
    }

    /// Changes the dynamic properties. `change` does not touch the object, and returns what it displaces.
    #[inline]
    pub(crate) fn change_dynamic<T>(&self, change: impl FnOnce(&mut Array) -> T) -> T {
        // SAFETY: no other borrow is live, and `change` makes none.
        change(unsafe { (*self.header().dynamic.get()).get_or_insert_with(Array::new) })
    }

    pub fn replace_dynamic(&self, properties: Option<Array>) -> Option<Array> {
        // SAFETY: no borrow is live.
        unsafe { self.header().dynamic.get().replace(properties) }
    }

    /// Adds or replaces a dynamic property, without checks.
    pub fn set_dynamic(&self, name: impl Into<Str>, value: Value) {
        let key = Key::from(name.into());
        self.change_dynamic(|properties| std::mem::replace(properties.entry(&key), value));
    }

    #[inline(always)]
    pub(crate) fn has_only_slots(&self) -> bool {
        self.peek_dynamic().is_none() && self.native().is_none() && !self.is_lazy_or_proxy()
    }

    /// Shows the cycle collector what the object holds.
    pub fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.raw_slots().iter().for_each(|slot| visit(slot.peek()));
        if let Some(properties) = self.peek_dynamic() {
            properties.show_to(visit);
        }
        if let Some(native) = self.native() {
            native.visit(visit);
        }
        if self.is_lazy_or_proxy() {
            lazy::hooks().visit(self, visit);
        }
    }

    /// Drops what the object holds, to break a cycle of garbage.
    pub fn clear(&self) {
        self.notify_watchers();
        self.set_state(state::SKETCHED, false);
        for (index, slot) in self.raw_slots().iter().enumerate() {
            if slot.peek().is_ref() { self.set_slot(index, Value::Undef) } else { slot.replace(Value::Undef).release() }
        }
        self.replace_dynamic(None);
        if let Some(native) = self.native() {
            native.clear();
        }
        if self.is_lazy_or_proxy() {
            lazy::hooks().forget(self);
        }
    }
}

impl Clone for Object {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.header().count.set(self.refcount() + 1);
        Self(self.0)
    }
}

impl Drop for Object {
    #[inline(always)]
    fn drop(&mut self) {
        self.header().count.set(self.refcount() - 1);
        if self.refcount() == 0 {
            // SAFETY: that was the last count.
            unsafe { release(self.as_ptr()) }
        }
    }
}

impl Ctx {
    /// An object whose constructor has not run.
    pub fn instantiate(&mut self, class: Class) -> Result<Object> {
        let object = self.instantiate_unconstructed(class)?;
        object.mark_constructed();
        Ok(object)
    }

    /// The same, but it is destructed only after [`Object::mark_constructed`].
    #[inline(always)]
    pub fn instantiate_unconstructed(&mut self, class: Class) -> Result<Object> {
        if class.is_plain() { Ok(Object::allocate(class, None, 0)) } else { self.instantiate_with_checks(class) }
    }

    fn instantiate_with_checks(&mut self, class: Class) -> Result<Object> {
        class.prepare_instances(self)?;
        let behavior = class.behavior();
        let object = Object::allocate(class, behavior.state.map(|create| create()), 0);
        if let Some(on_create) = behavior.on_create {
            on_create(self, &object)?;
        }
        Ok(object)
    }

    /// `new $class(...$arguments)`, whatever the constructor's visibility.
    pub fn new_object(&mut self, class: Class, arguments: &[Value]) -> Result<Object> {
        let object = self.instantiate_unconstructed(class)?;
        if let Some(constructor) = class.magic(Magic::Construct) {
            self.call_on(constructor, &object, arguments)?;
        }
        object.mark_constructed();
        Ok(object)
    }
}

/// What `__toString` returns, if the object has it.
pub fn try_to_str(ctx: &mut Ctx, object: &Object) -> Result<Option<Str>> {
    let Some(method) = object.class().magic(Magic::ToString) else { return Ok(None) };
    match ctx.call_on(method, object, &[])? {
        Value::Str(text) => Ok(Some(text)),
        _ => Err(ctx.error(text!("{}::__toString() must return a string", object.class().display_name()))),
    }
}

pub fn to_str(ctx: &mut Ctx, object: &Object) -> Result<Str> {
    try_to_str(ctx, object)?.ok_or_else(|| {
        ctx.error(text!("Object of class {} could not be converted to string", object.class().display_name()))
    })
}

/// The object as a `Bool`, `Int` or `Float`, if its class defines that.
pub fn cast(object: &Object, to: Tag) -> Option<Value> {
    object.native()?.cast(object, to)
}
