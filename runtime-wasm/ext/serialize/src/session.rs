//! The state that nested calls share.

use std::cell::Cell;
use std::rc::Rc;

use phpc_core::prelude::*;

/// Holds a state while a `Serializable` method runs, and at no other time.
pub type Offer<T> = Global<Cell<Option<Rc<T>>>>;

pub struct Session<T: 'static> {
    pub state: Rc<T>,
    pub is_nested: bool,
    offer: &'static Offer<T>,
}

impl<T: Default> Session<T> {
    /// Takes up the state on offer, or starts a new one.
    pub fn join(offer: &'static Offer<T>) -> Self {
        let outer = offer.take();
        Self { is_nested: outer.is_some(), state: outer.unwrap_or_default(), offer }
    }

    /// Offers the state to the calls that `action` makes.
    pub fn share<R>(&self, action: impl FnOnce() -> R) -> R {
        self.offer.set(Some(self.state.clone()));
        let outcome = action();
        self.offer.set(None);
        outcome
    }
}

impl<T> Drop for Session<T> {
    fn drop(&mut self) {
        if self.is_nested {
            self.offer.set(Some(self.state.clone()));
        }
    }
}
