//! A place in an array that changes while it is being walked.

use std::cell::{Cell, RefCell};

use phpc_core::prelude::*;

/// An array may move its elements when it grows, so the position is checked against the key that was there.
#[derive(Default)]
pub struct Position {
    position: Cell<usize>,
    key: RefCell<Option<Key>>,
    /// Whether the place is just past that key, which was the last.
    is_past: Cell<bool>,
}

impl Position {
    /// The current element's position. If that element has been removed, the one after it is current.
    #[inline]
    pub fn find(&self, array: &Array) -> Option<usize> {
        let found = self.key.borrow().as_ref().and_then(|key| {
            let is_in_place = array.key_at(self.position.get()).is_some_and(|there| there == *key);
            if is_in_place { Some(self.position.get()) } else { array.position_of(key) }
        });
        self.position.set(found.unwrap_or(self.position.get()));
        if found.is_some() && !self.is_past.get() {
            return found;
        }
        self.settle(array, self.position.get() + usize::from(self.is_past.get()))
    }

    /// Goes to the first element at or after a position, if there is one.
    #[inline]
    fn settle(&self, array: &Array, position: usize) -> Option<usize> {
        let found = array.seek(position)?;
        self.position.set(found);
        self.key.replace(array.key_at(found));
        self.is_past.set(false);
        Some(found)
    }

    #[inline]
    pub fn advance(&self, array: &Array) -> Option<usize> {
        let current = self.find(array)?;
        self.is_past.set(true);
        self.settle(array, current + 1)
    }

    /// Keeps the place but not the element, for an array that has been put in another order.
    pub fn forget_key(&self) {
        self.key.take();
    }

    pub fn reset(&self) {
        self.position.set(0);
        self.is_past.set(false);
        self.forget_key();
    }
}
