//! Who holds each object weakly. A weak hold is the object's id, and is undone here before that id can be reused.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use phpc_core::object;
use phpc_core::prelude::*;

use crate::weak_map::Entries;
use crate::weak_reference::Target;

#[derive(Default)]
pub struct Watchers {
    pub reference: Weak<Target>,
    maps: Vec<Weak<Entries>>,
}

impl Watchers {
    pub fn add_map(&mut self, map: &Rc<Entries>) {
        // Maps that have been freed are cleared out only when that is paid for by as many additions.
        if self.maps.len() == self.maps.capacity() {
            self.maps.retain(|map| map.strong_count() > 0);
            self.maps.reserve(self.maps.len());
        }
        self.maps.push(Rc::downgrade(map));
    }

    pub fn remove_map(&mut self, map: &Rc<Entries>) {
        self.maps.retain(|own| own.as_ptr() != Rc::as_ptr(map));
    }
}

static BY_ID: Global<RefCell<Vec<Option<Box<Watchers>>>>> = Global::new(RefCell::new(Vec::new()));

/// `change` frees no object.
pub fn watchers_of<T>(object: &Object, change: impl FnOnce(&mut Watchers) -> T) -> T {
    object::on_free(forget);
    object.watch();
    let (mut all, index) = (BY_ID.borrow_mut(), object.id() as usize);
    if all.len() <= index {
        all.resize_with(index + 1, || None);
    }
    change(all[index].get_or_insert_default())
}

fn forget(id: u32) {
    let Some(watchers) = BY_ID.borrow_mut().get_mut(id as usize).and_then(Option::take) else { return };
    if let Some(target) = watchers.reference.upgrade() {
        target.clear();
    }
    // Every map loses the key before any of the values is freed.
    let values: Vec<_> = watchers.maps.iter().filter_map(|map| map.upgrade()?.remove(id)).collect();
    drop(values);
}
