//! Which objects have a loop over their properties under way.

use std::cell::{Cell, RefCell};

use super::{by_id, state};
use crate::prelude::*;

struct Entry {
    /// Tells the object from a later one with the same id.
    serial: u64,
    id: u32,
    loops: u32,
}

/// In the order of their serials. The newest is the most likely to be asked for.
static ENTRIES: Global<RefCell<Vec<Entry>>> = Global::new(RefCell::new(Vec::new()));
static LAST_SERIAL: Global<Cell<u64>> = Global::new(Cell::new(0));

/// Marks an object as [`state::ITERATED`] until it is dropped, without keeping it alive.
pub(crate) struct Iterated(u64);

impl Iterated {
    pub(crate) fn begin(object: &Object) -> Self {
        let mut entries = ENTRIES.borrow_mut();
        if object.has_state(state::ITERATED)
            && let Some(entry) = entries.iter_mut().rfind(|entry| entry.id == object.id())
        {
            entry.loops += 1;
            return Self(entry.serial);
        }
        object.set_state(state::ITERATED, true);
        LAST_SERIAL.update(|serial| serial + 1);
        entries.push(Entry { serial: LAST_SERIAL.get(), id: object.id(), loops: 1 });
        Self(LAST_SERIAL.get())
    }

    /// Unless it has been freed.
    pub(crate) fn object(&self) -> Option<Object> {
        let entries = ENTRIES.borrow_mut();
        by_id(entries[self.index(&entries)?].id)
    }

    fn index(&self, entries: &[Entry]) -> Option<usize> {
        entries.binary_search_by_key(&self.0, |entry| entry.serial).ok()
    }
}

impl Drop for Iterated {
    fn drop(&mut self) {
        let mut entries = ENTRIES.borrow_mut();
        let Some(index) = self.index(&entries) else { return };
        entries[index].loops -= 1;
        if entries[index].loops == 0 {
            by_id(entries.remove(index).id).inspect(|object| object.set_state(state::ITERATED, false));
        }
    }
}

/// The object with this id is being freed.
#[cold]
pub(super) fn forget(id: u32) {
    ENTRIES.borrow_mut().retain(|entry| entry.id != id);
}
