//! Freeing in bounded stack space: arrays nested deeper than a limit wait on a list until the stack has unwound.

use std::cell::{Cell, RefCell};
use std::mem::transmute;
use std::ptr::NonNull;

use phpc_abi::types::Tag;

use super::{Ref, Resource, string};
use crate::Global;
use crate::array::table::Table;

const MAX_DEPTH: u32 = 32;

static DEPTH: Global<Cell<u32>> = Global::new(Cell::new(0));
static ANY_POSTPONED: Global<Cell<bool>> = Global::new(Cell::new(false));
static POSTPONED: Global<RefCell<Vec<NonNull<Table>>>> = Global::new(RefCell::new(Vec::new()));

/// Drops a value whose count is one. It is out of line, to keep [`Value::release`] small.
///
/// # Safety
/// The tag and the count are those of a value that is not used again.
#[inline(never)]
pub(super) unsafe fn drop_last(tag: Tag, count: &Cell<u32>) {
    let pointer = NonNull::from(count);
    // SAFETY: each handle is the address of its count.
    unsafe {
        if tag == Tag::Str {
            return string::free(pointer.cast());
        }
        count.set(0);
        if tag == Tag::Array {
            array_died(pointer.cast());
        } else if tag == Tag::Object {
            crate::object::release(pointer.as_ptr().cast());
        } else {
            count.set(1);
            if tag == Tag::Ref {
                drop(transmute::<NonNull<_>, Ref>(pointer))
            } else {
                drop(transmute::<NonNull<_>, Resource>(pointer))
            }
        }
    }
}

/// # Safety
/// No handle to the table is left.
#[inline(never)]
pub(crate) unsafe fn array_died(mut table: NonNull<Table>) {
    let depth = DEPTH.get();
    if depth == MAX_DEPTH {
        ANY_POSTPONED.set(true);
        return POSTPONED.borrow_mut().push(table);
    }
    DEPTH.set(depth + 1);
    loop {
        // SAFETY: the table is the caller's, or one that died earlier.
        unsafe { Table::free(table) };
        if !ANY_POSTPONED.get() || depth != 0 {
            break;
        }
        let postponed = POSTPONED.borrow_mut().pop();
        match postponed {
            Some(next) => table = next,
            None => break ANY_POSTPONED.set(false),
        }
    }
    DEPTH.set(depth);
}
