//! Positions that survive changes to an array, for loops by reference. A cursor has a mark in the table that it was
//! last used on, and in each copy made of that since: whichever the variable holds next is where the loop goes on.

use std::cell::{Cell, RefCell};
use std::ptr;

use super::table::Table;
use crate::Array;
use crate::Global;

struct Mark {
    cursor: u32,
    table: *const Table,
    position: usize,
}

static MARKS: Global<RefCell<Vec<Mark>>> = Global::new(RefCell::new(Vec::new()));
static LAST_ID: Global<Cell<u32>> = Global::new(Cell::new(0));

pub struct Cursor(u32);

impl Cursor {
    /// At the start of the array.
    pub fn new(array: &Array) -> Self {
        LAST_ID.update(|id| id.wrapping_add(1));
        let cursor = Self(LAST_ID.get());
        cursor.move_to(array, 0);
        cursor
    }

    /// In an array that is not a copy of the one it was in, the cursor is at the internal pointer.
    pub fn position(&self, array: &Array) -> usize {
        self.mark_in(array).unwrap_or(array.table().pointer)
    }

    pub(crate) fn mark_in(&self, array: &Array) -> Option<usize> {
        let marks = MARKS.borrow_mut();
        marks.iter().rfind(|mark| mark.cursor == self.0 && ptr::eq(mark.table, array.table())).map(|mark| mark.position)
    }

    pub fn move_to(&self, array: &Array, position: usize) {
        let mut marks = MARKS.borrow_mut();
        marks.retain(|mark| mark.cursor != self.0);
        marks.push(Mark { cursor: self.0, table: array.table(), position });
        array.table().has_cursors.set(true);
    }
}

impl Drop for Cursor {
    fn drop(&mut self) {
        MARKS.borrow_mut().retain(|mark| mark.cursor != self.0);
    }
}

#[inline(always)]
pub(super) fn update(table: &Table, moved: &dyn Fn(usize) -> usize) {
    #[cold]
    fn update_marks(table: &Table, moved: &dyn Fn(usize) -> usize) {
        table.has_cursors.set(false);
        for mark in MARKS.borrow_mut().iter_mut().filter(|mark| ptr::eq(mark.table, table)) {
            mark.position = moved(mark.position);
            table.has_cursors.set(true);
        }
    }
    if table.has_cursors() {
        update_marks(table, moved);
    }
}

pub(super) fn follow_copy(table: &Table, copy: &Table) {
    if !table.has_cursors() {
        return;
    }
    let mut marks = MARKS.borrow_mut();
    for index in 0..marks.len() {
        if ptr::eq(marks[index].table, table) {
            let mark = Mark { table: copy, ..marks[index] };
            marks.push(mark);
            copy.has_cursors.set(true);
        }
    }
}

#[inline(always)]
pub(super) fn forget(table: &Table) {
    #[cold]
    fn forget_marks(table: &Table) {
        MARKS.borrow_mut().retain(|mark| !ptr::eq(mark.table, table));
    }
    if table.has_cursors() {
        forget_marks(table);
    }
}
