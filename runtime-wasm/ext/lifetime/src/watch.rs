//! Who holds each object weakly. A weak hold is the object's id, and is undone here before that id can be reused.

use std::cell::RefCell;
use std::rc::Weak;

use phpc_core::object;
use phpc_core::prelude::*;

use crate::weak_map::Entries;
use crate::weak_reference::Target;

#[derive(Default)]
pub struct Watchers {
    pub reference: Weak<Target>,
    pub maps: Vec<Weak<Entries>>,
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
