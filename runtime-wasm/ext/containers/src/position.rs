//! A place in an array that changes while it is being walked.

use std::cell::{Cell, RefCell};

use phpc_core::prelude::*;

/// An array may move its elements when it grows, so the position is checked against the key that was there.
#[derive(Default)]
pub struct Position {
    position: Cell<usize>,
    key: RefCell<Option<Key>>,
}

impl Position {
    /// The current element's position. If that element has been removed, the one after it is current.
    #[inline]
    pub fn find(&self, array: &Array) -> Option<usize> {
        if let Some(key) = &*self.key.borrow() {
            let is_in_place = array.key_at(self.position.get()).is_some_and(|there| there == *key);
            if let Some(position) = if is_in_place { Some(self.position.get()) } else { array.position_of(key) } {
                self.position.set(position);
                return Some(position);
            }
        }
        self.move_to(array, self.position.get())
    }

    /// Goes to the first element at or after a position.
    #[inline]
    pub fn move_to(&self, array: &Array, position: usize) -> Option<usize> {
        let found = array.seek(position);
        self.position.set(found.unwrap_or(position));
        self.key.replace(found.and_then(|position| array.key_at(position)));
        found
    }

    #[inline]
    pub fn advance(&self, array: &Array) -> Option<usize> {
        self.move_to(array, self.find(array)? + 1)
    }

    /// Keeps the place but not the element, for an array that has been put in another order.
    pub fn forget_key(&self) {
        self.key.take();
    }

    pub fn reset(&self) {
        self.position.set(0);
        self.forget_key();
    }
}
