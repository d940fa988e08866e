//! The live objects by id. As in PHP, ids start at 1 and the one freed last is reused first.

use std::cell::{Cell, UnsafeCell};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use super::Header;
use crate::prelude::*;

/// For each id less one, the object's address with [`OLD`], or an odd number: one plus twice the next free id.
static ENTRIES: Global<UnsafeCell<Vec<usize>>> = Global::new(UnsafeCell::new(Vec::new()));
static FIRST_FREE: Global<Cell<u32>> = Global::new(Cell::new(0));
/// [`age_all`] has seen the object.
const OLD: usize = 2;
static LIVE: Global<Cell<u32>> = Global::new(Cell::new(0));

#[inline(always)]
fn entry(id: u32) -> *mut usize {
    // SAFETY: callers pass ids that have been handed out, and no reference to the vector outlives a function here.
    unsafe { (*ENTRIES.get()).as_mut_ptr().add(id as usize - 1) }
}

#[inline(always)]
pub(super) fn register(header: NonNull<Header>) -> u32 {
    LIVE.set(LIVE.get() + 1);
    let id = match FIRST_FREE.get() {
        0 => new_id(),
        id => id,
    };
    // SAFETY: the id is in the table.
    FIRST_FREE.set(unsafe { entry(id).replace(header.as_ptr() as usize) } as u32 >> 1);
    id
}

#[inline(never)]
#[unsafe(export_name = "gives:objects")]
fn new_id() -> u32 {
    // SAFETY: this is the only reference to the vector.
    unsafe { (*ENTRIES.get()).push(1) };
    id_limit() - 1
}

/// Hides an object that is being freed. Its id stays taken until [`recycle`].
#[inline(always)]
pub(super) fn unregister(id: u32) {
    LIVE.set(LIVE.get() - 1);
    // SAFETY: the id is in the table.
    unsafe { entry(id).write(1) };
}

#[inline(always)]
pub(super) fn recycle(id: u32) {
    // SAFETY: the id is in the table.
    unsafe { entry(id).write((FIRST_FREE.replace(id) as usize) << 1 | 1) };
}

/// An id that no object has. PHP's iterators take one, which shows in the ids of the objects that are made meanwhile.
pub struct ReservedId(u32);

impl ReservedId {
    pub fn take() -> Self {
        let id = register(NonNull::dangling());
        unregister(id);
        Self(id)
    }
}

impl Drop for ReservedId {
    fn drop(&mut self) {
        recycle(self.0);
    }
}

#[inline]
pub fn live_count() -> usize {
    LIVE.get() as usize
}

/// One more than the highest id so far.
pub fn id_limit() -> u32 {
    // SAFETY: nothing is changing the vector.
    unsafe { (*ENTRIES.get()).len() as u32 + 1 }
}

pub fn by_id(id: u32) -> Option<Object> {
    // SAFETY: the id is in the table, whose even entries are live objects. The borrowed handle is not dropped.
    unsafe {
        let address = (1..id_limit()).contains(&id).then(|| entry(id).read())?;
        (address & 1 == 0).then(|| Object::clone(&ManuallyDrop::new(Object::from_raw((address & !OLD) as *mut Header))))
    }
}

/// Shows `visit`, which must make and free no object, those that this has not seen before.
#[inline(always)]
pub(crate) fn age_all(mut visit: impl FnMut(&Object)) {
    // SAFETY: this is the only reference to the vector, and the borrowed handles are not dropped.
    unsafe {
        for entry in (*ENTRIES.get()).iter_mut().filter(|entry| **entry & (OLD | 1) == 0) {
            visit(&ManuallyDrop::new(Object::from_raw(*entry as *mut Header)));
            *entry |= OLD;
        }
    }
}

/// Where the table is.
pub(crate) fn table_extent() -> std::ops::Range<usize> {
    // SAFETY: nothing is changing the vector.
    let entries = unsafe { (*ENTRIES.get()).as_ptr_range() };
    entries.start as usize..entries.end as usize
}
