//! PHP's arrays: ordered maps that are copied on write. Methods that take `&mut self` separate a shared array first.
//!
//! An element may be a reference, and is handed out as it is. A *position* is an index into the storage, in order of
//! insertion; positions last until the array is next changed, except those of [`Cursor`]s.

mod cursor;
mod iteration;
mod key;
pub(crate) mod table;

use std::mem::ManuallyDrop;
use std::ops::Range;
use std::ptr::NonNull;

pub use self::cursor::Cursor;
pub use self::iteration::Iter;
pub use self::key::Key;
use self::table::Table;
use crate::value::release;
use crate::value::string::hash_bytes;
use crate::{Str, Value};

#[repr(transparent)]
pub struct Array(NonNull<Table>);

impl Array {
    /// The most elements that an array can have.
    pub const MAX_LEN: usize = 1 << 30;

    /// The empty array, which allocates nothing until it is changed.
    #[inline]
    pub fn new() -> Self {
        Self::clone(&ManuallyDrop::new(Self(Table::shared_empty())))
    }

    /// With room for a list of this many elements.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        Self(Table::packed(capacity))
    }

    /// A list of values, none of them `Undef`.
    #[inline(always)]
    pub fn list(values: impl ExactSizeIterator<Item = Value>) -> Self {
        let count = values.len();
        let mut list = Self(Table::packed_inline(count));
        // SAFETY: the table is new.
        let table = unsafe { list.0.as_mut() };
        values.take(count).for_each(|value| _ = table.push_slot(value));
        list
    }

    /// With room for this many elements under any keys.
    pub fn with_hash_capacity(capacity: usize) -> Self {
        Self(Table::hashed(capacity))
    }

    #[inline(always)]
    pub(crate) fn table(&self) -> &Table {
        // SAFETY: the handle keeps it alive, and only an unshared handle changes it.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(crate) fn table_mut(&mut self) -> &mut Table {
        #[inline(never)]
        fn separate(array: &mut Array) {
            *array = Array(array.table().duplicate());
        }
        if self.is_shared() {
            separate(self);
        }
        // SAFETY: this is the only handle.
        unsafe { self.0.as_mut() }
    }

    /// Makes this the only handle, copying the elements if need be.
    #[inline]
    pub fn separate(&mut self) {
        self.table_mut();
    }

    /// For where PHP copies an array although nothing changes. That shows only in a table that a loop by reference is
    /// going through, since the loop binds the elements for all who share it.
    #[inline(always)]
    pub fn separate_from_loops(&mut self) {
        if self.table().has_cursors() {
            self.separate();
        }
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.table().refs.get() > 1
    }

    #[inline(always)]
    pub fn ptr_eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    /// A number that no other live array has.
    pub fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.table().count
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The elements, if they are stored as a list. Some lists are not: see [`Self::is_list`].
    #[inline(always)]
    pub fn as_slice(&self) -> Option<&[Value]> {
        let slots = self.table().slots();
        (slots.len() == self.len()).then_some(slots)
    }

    /// The same, to change in place. No element may be left `Undef`.
    pub fn as_mut_slice(&mut self) -> Option<&mut [Value]> {
        self.as_slice()?;
        Some(self.table_mut().slots_mut())
    }

    /// Whether the keys are 0, 1, 2 and so on.
    pub fn is_list(&self) -> bool {
        self.as_slice().is_some() || self.keys().zip(0..).all(|(key, index)| matches!(key, Key::Int(n) if n == index))
    }

    /// Whether it is stored as a list, and the next key follows its last.
    pub fn is_fresh_list(&self) -> bool {
        self.as_slice().is_some() && self.next_key() == self.len() as i64
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Option<&Value> {
        match key {
            Key::Int(index) => self.get_int(*index),
            Key::Str(name) => self.get_str(name),
        }
    }

    #[inline(always)]
    pub fn get_int(&self, index: i64) -> Option<&Value> {
        self.table().find_int(index).map(|place| place.get())
    }

    /// By a string key as it is, even if it looks like an integer.
    #[inline(always)]
    pub fn get_str(&self, name: &Str) -> Option<&Value> {
        self.table().find_str(name).map(|place| place.get())
    }

    /// By a string key as it is, even if it looks like an integer.
    pub fn get_bytes(&self, name: impl AsRef<[u8]>) -> Option<&Value> {
        self.table().find_bytes(name.as_ref(), hash_bytes(name.as_ref())).map(|place| place.get())
    }

    /// As `$array[$name]`, where `"12"` means 12.
    #[inline(always)]
    pub fn get_symbol(&self, name: &Str) -> Option<&Value> {
        match Key::integer_in(name) {
            Some(index) => self.get_int(index),
            None => self.get_str(name),
        }
    }

    pub fn contains_key(&self, key: &Key) -> bool {
        self.get(key).is_some()
    }

    pub fn get_mut(&mut self, key: &Key) -> Option<&mut Value> {
        self.table_mut().find(key).map(|place| place.get_mut())
    }

    /// The element, which is added as null if it is missing.
    #[inline]
    pub fn entry(&mut self, key: &Key) -> &mut Value {
        match key {
            Key::Int(index) => self.table_mut().entry_int(*index),
            Key::Str(name) => self.table_mut().entry_str(name),
        }
        .get_mut()
    }

    /// Adds or replaces an element. It does not assign through a reference.
    #[inline]
    pub fn insert(&mut self, key: impl Into<Key>, value: impl Into<Value>) {
        self.set(&key.into(), value.into());
    }

    /// The same for a name that is absent and is no integer's, and a value that is not `Undef`.
    #[inline]
    pub(crate) fn add(&mut self, name: &Str, value: Value) {
        // SAFETY: the new element is null, which needs no release.
        unsafe { self.table_mut().add_str(name).as_ptr().write(value) };
    }

    pub fn set(&mut self, key: &Key, value: Value) {
        self.entry(key).set(if value.is_undef() { Value::Null } else { value });
    }

    /// Appends under the next key, to an array that cannot have run out of keys.
    #[inline(always)]
    pub fn push(&mut self, value: impl Into<Value>) {
        let pushed = self.try_push(value.into());
        debug_assert!(pushed);
    }

    /// Appends under the next key, or gives false if the largest key is taken.
    #[inline]
    pub fn try_push(&mut self, value: Value) -> bool {
        // A value that could be dropped in place would have to be in memory.
        let value = std::mem::ManuallyDrop::new(value);
        let Some(place) = self.table_mut().append() else {
            std::mem::ManuallyDrop::into_inner(value).release();
            return false;
        };
        if !value.is_undef() {
            // SAFETY: the new element is null, which needs no release.
            unsafe { place.as_ptr().write(std::mem::ManuallyDrop::into_inner(value)) };
        }
        true
    }

    /// The key that `push` would use.
    pub fn next_key(&self) -> i64 {
        self.table().next_key()
    }

    /// Has `push` go on from this key, unless a later one is in use.
    pub fn raise_next_key(&mut self, key: i64) {
        if key > self.next_key() {
            self.table_mut().set_next_index(key);
        }
    }

    pub fn remove(&mut self, key: &Key) -> Option<Value> {
        self.separate_from_loops();
        let position = self.position_of(key)?;
        Some(self.table_mut().remove_at(position))
    }

    /// Removes the last element as `array_pop` does, so that its key may be used again.
    #[inline]
    pub fn pop(&mut self) -> Option<Value> {
        (!self.is_empty()).then(|| self.table_mut().pop())
    }

    /// Removes the first element and renumbers the integer keys, in constant time for a list.
    pub fn shift(&mut self) -> Option<Value> {
        if self.as_slice().is_some() {
            return (!self.is_empty()).then(|| self.table_mut().shift());
        }
        self.replace_front(self.len().min(1), &[]).values().next().cloned()
    }

    /// Replaces the first `length` elements and renumbers the integer keys. Gives what was removed.
    pub fn replace_front(&mut self, length: usize, replacement: &[Value]) -> Array {
        assert!(length <= self.len());
        let table = self.table_mut();
        table.close_up_positions();
        if table.count > 0 {
            cursor::update(table, &|at| at.saturating_sub(length) + replacement.len());
        }
        table.splice(0..length, replacement)
    }

    /// Does what `array_splice` does. PHP counts what it removes among the new positions if that `is_returned`.
    pub fn splice(&mut self, cut: Range<usize>, replacement: &[Value], is_returned: bool) -> Array {
        assert!(cut.start <= cut.end && cut.end <= self.len());
        let table = self.table_mut();
        let inserted = replacement.len() + if is_returned { cut.len() } else { 0 };
        cursor::update(table, &|at| table.after_splice(at, cut.clone(), inserted));
        table.splice(cut, replacement)
    }

    /// Takes the elements of `other`, keeping the positions of loops by reference over this array, as sorting does.
    pub fn replace_elements(&mut self, mut other: Array) {
        if self.table().has_cursors() {
            self.table_mut().swap_elements(other.table_mut());
        } else {
            *self = other;
        }
    }

    pub fn position_of(&self, key: &Key) -> Option<usize> {
        self.table().find(key).map(|place| self.table().position_of(place))
    }

    /// The position of the first element at or after `position`.
    #[inline]
    pub fn seek(&self, position: usize) -> Option<usize> {
        self.table().seek(position)
    }

    /// The position of the last element before `position`.
    pub fn seek_back(&self, position: usize) -> Option<usize> {
        let table = self.table();
        (table.first..position.min(table.end())).rfind(|&position| !table.value_at(position).get().is_undef())
    }

    #[inline]
    pub fn value_at(&self, position: usize) -> Option<&Value> {
        let table = self.table();
        (position < table.end()).then(|| table.value_at(position).get()).filter(|value| !value.is_undef())
    }

    pub fn value_at_mut(&mut self, position: usize) -> Option<&mut Value> {
        self.value_at(position)?;
        Some(self.table_mut().value_at(position).get_mut())
    }

    #[inline]
    pub fn key_at(&self, position: usize) -> Option<Key> {
        self.value_at(position).map(|_| self.table().key_at(position))
    }

    /// The position of `current()`, unless the internal pointer is past the end.
    pub fn pointer(&self) -> Option<usize> {
        self.seek(self.table().pointer)
    }

    pub fn set_pointer(&mut self, position: Option<usize>) {
        self.separate_from_loops();
        if position != self.pointer() {
            let table = self.table_mut();
            table.pointer = position.unwrap_or(table.end());
        }
    }

    /// Marks the array as being visited until the guard is dropped. Gives `None` if it is already: it contains itself.
    pub fn guard_recursion(&self) -> Option<RecursionGuard> {
        (self.is_empty() || !self.table().visiting.replace(true)).then(|| RecursionGuard(self.clone()))
    }
}

pub struct RecursionGuard(Array);

impl Drop for RecursionGuard {
    fn drop(&mut self) {
        self.0.table().visiting.set(false);
    }
}

impl Default for Array {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for Array {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.table().refs.update(|count| count + 1);
        Self(self.0)
    }
}

impl Drop for Array {
    #[inline(always)]
    fn drop(&mut self) {
        let count = self.table().refs.get() - 1;
        self.table().refs.set(count);
        if count == 0 {
            // SAFETY: that was the last handle.
            unsafe { release::array_died(self.0) }
        }
    }
}
