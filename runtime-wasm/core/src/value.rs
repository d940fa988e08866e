//! PHP's values. Handles own a reference count, and dropping one never runs PHP code.

mod operand;
pub(crate) mod reference;
pub(crate) mod release;
mod resource;
pub mod string;
pub mod text;

use std::borrow::Cow;
use std::cell::Cell;
use std::mem;

use phpc_abi::layout;
use phpc_abi::types::{Tag, Tags};

pub use self::operand::{Operand, Operands, Place};
pub use self::reference::Ref;
pub use self::resource::{Resource, ResourceData};
pub use self::string::Str;
use crate::{Array, Key, Object};

#[derive(Default)]
#[repr(C, u32)]
pub enum Value {
    Undef,
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Str),
    Array(Array),
    Object(Object),
    Resource(Resource),
    Ref(Ref),
}

const _: () = assert!(size_of::<Value>() == layout::value::SIZE as usize);
const _: () = assert!(align_of::<Value>() == layout::value::PAYLOAD as usize);

macro_rules! accessors {
    ($($name:ident $variant:ident($binding:pat => $result:expr) -> $ty:ty;)*) => {$(
        /// The payload, if the value has that very tag. It does not look through a reference.
        #[inline(always)]
        pub fn $name(&self) -> Option<$ty> {
            if let Self::$variant($binding) = self { Some($result) } else { None }
        }
    )*};
}

impl Value {
    #[inline(always)]
    pub fn tag(&self) -> Tag {
        // SAFETY: `repr(C, u32)` puts the discriminant first, and the variants are in the order of `Tag`.
        unsafe { *(&raw const *self).cast::<Tag>() }
    }

    #[inline(always)]
    pub fn has_tag(&self, tags: Tags) -> bool {
        Tags::of(self.tag()).intersects(tags)
    }

    #[inline(always)]
    pub fn is_undef(&self) -> bool {
        matches!(self, Self::Undef)
    }

    #[inline(always)]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    #[inline(always)]
    pub fn is_ref(&self) -> bool {
        matches!(self, Self::Ref(_))
    }

    /// As `isset`: neither unset nor null, through a reference.
    #[inline(always)]
    pub fn is_set(&self) -> bool {
        self.peek().tag() > Tag::Null
    }

    accessors! {
        as_bool Bool(flag => *flag) -> bool;
        as_int Int(number => *number) -> i64;
        as_float Float(number => *number) -> f64;
        as_str Str(string => string) -> &Str;
        as_array Array(array => array) -> &Array;
        as_object Object(object => object) -> &Object;
        as_resource Resource(resource => resource) -> &Resource;
        as_reference Ref(reference => reference) -> &Ref;
    }

    /// The reference count, if the tag has one.
    #[inline(always)]
    pub(crate) fn counter(&self) -> Option<&Cell<u32>> {
        // SAFETY: the payload of a counted tag points to its count, which lives as long as the handle.
        (self.tag() >= Tag::Str)
            .then(|| unsafe { *(&raw const *self).byte_add(layout::value::PAYLOAD as usize).cast::<&Cell<u32>>() })
    }

    pub fn reference_count(&self) -> Option<u32> {
        self.counter().map(Cell::get)
    }

    /// Looks through a reference. The borrow must end before anything can assign to that reference.
    #[inline(always)]
    pub(crate) fn peek(&self) -> &Value {
        if let Self::Ref(reference) = self { reference.peek() } else { self }
    }

    /// Looks through a reference, for a change that its type constraints allow. The same holds as for `peek`.
    #[inline(always)]
    pub(crate) fn peek_mut(&mut self) -> &mut Value {
        if let Self::Ref(reference) = self { reference.place().get_mut() } else { self }
    }

    /// The value itself, or a copy of what it refers to.
    #[inline(always)]
    pub fn plain(&self) -> Cow<'_, Value> {
        if let Self::Ref(reference) = self { Cow::Owned(reference.get()) } else { Cow::Borrowed(self) }
    }

    /// A copy that is not a reference.
    #[inline(always)]
    pub fn to_plain(&self) -> Value {
        self.peek().clone()
    }

    #[inline(always)]
    pub fn into_plain(self) -> Value {
        if let Self::Ref(reference) = self { reference.into_value() } else { self }
    }

    /// A copy for another array: a reference stays one unless nothing else shares it.
    #[inline(always)]
    pub fn copy_element(&self) -> Value {
        match self {
            Self::Ref(reference) if !reference.is_shared() => reference.get(),
            _ => self.clone(),
        }
    }

    /// Moves the value out and leaves `Undef`.
    #[inline(always)]
    pub fn take(&mut self) -> Value {
        mem::replace(self, Self::Undef)
    }

    /// Stores `value` here, not through a reference, and releases the old value afterwards.
    #[inline(always)]
    pub fn set(&mut self, value: Value) {
        mem::replace(self, value).release();
    }

    /// Drops the value with the common cases inline.
    #[inline(always)]
    pub fn release(self) {
        match self.counter() {
            // SAFETY: the value is forgotten below.
            Some(count) if count.get() == 1 => unsafe { release::drop_last(self.tag(), count) },
            Some(count) => count.set(count.get() - 1),
            None => {}
        }
        mem::forget(self);
    }

    /// The same for an element of a dying array, which often takes its strings with it.
    #[inline(always)]
    pub(crate) fn release_element(self) {
        let mut value = mem::ManuallyDrop::new(self);
        if !value.clear_without_call() {
            mem::ManuallyDrop::into_inner(value).release();
        }
    }

    /// Releases the value and leaves `Undef`, if it has another count or is a small string. Says whether it did.
    #[inline(always)]
    pub(crate) fn clear_without_call(&mut self) -> bool {
        let Some(count) = self.counter() else { return true };
        if count.get() != 1 {
            count.set(count.get() - 1);
        // SAFETY: this is the last handle, and is forgotten below.
        } else if !matches!(self, Self::Str(string) if unsafe { string.free_if_small() }) {
            return false;
        }
        mem::forget(self.take());
        true
    }

    /// The same as `release`, more quickly, for a value that is likely to have no other count.
    #[inline(always)]
    pub(crate) fn free(self) {
        match self {
            Self::Str(string) => string.release_inline(),
            Self::Array(array) => drop(array),
            other => other.release(),
        }
    }

    /// Turns the slot into a reference, unless it is one, and shares that. An unset slot becomes null.
    pub fn make_ref(&mut self) -> Ref {
        if let Self::Ref(reference) = self {
            return reference.clone();
        }
        let reference = Ref::new(self.take());
        self.set(Self::Ref(reference.clone()));
        reference
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        if let Some(count) = self.counter() {
            count.set(count.get() + 1);
        }
        // SAFETY: the copy owns the count that was just added.
        unsafe { (&raw const *self).read() }
    }
}

macro_rules! value_from {
    ($($ty:ty: |$binding:pat_param| $value:expr;)*) => {$(
        impl From<$ty> for Value {
            #[inline]
            fn from($binding: $ty) -> Self {
                $value
            }
        }
    )*};
}

value_from! {
    (): |()| Self::Null;
    bool: |flag| Self::Bool(flag);
    i64: |number| Self::Int(number);
    i32: |number| Self::Int(number.into());
    u32: |number| Self::Int(number.into());
    usize: |number| Self::Int(number as i64);
    f64: |number| Self::Float(number);
    Str: |string| Self::Str(string);
    &Str: |string| Self::Str(string.clone());
    &str: |text| Self::Str(text.into());
    String: |text| Self::Str(text.into());
    &[u8]: |bytes| Self::Str(bytes.into());
    Vec<u8>: |bytes| Self::Str(bytes.into());
    Array: |array| Self::Array(array);
    Object: |object| Self::Object(object);
    Resource: |resource| Self::Resource(resource);
    Ref: |reference| Self::Ref(reference);
    Key: |key| match key {
        Key::Int(number) => Self::Int(number),
        Key::Str(string) => Self::Str(string),
    };
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
