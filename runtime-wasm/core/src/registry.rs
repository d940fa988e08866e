use std::cell::RefCell;
use std::marker::PhantomData;

use crate::prelude::*;

/// Items that live for the whole run, by name and in the order of their declaration.
pub(crate) struct Registry<T> {
    addresses: RefCell<Option<Array>>,
    items: PhantomData<T>,
}

impl<T> Registry<T> {
    pub const fn new() -> Self {
        Self { addresses: RefCell::new(None), items: PhantomData }
    }

    fn item(address: &Value) -> Option<&'static T> {
        // SAFETY: `insert` stores only the addresses of static items.
        if let Value::Int(address) = address { unsafe { (*address as usize as *const T).as_ref() } } else { None }
    }

    pub fn get(&self, name: &Str) -> Option<&'static T> {
        Self::item(self.addresses.borrow().as_ref()?.get(&Key::Str(name.clone()))?)
    }

    pub fn insert(&self, name: Str, item: &'static T) {
        let address = Value::Int(std::ptr::from_ref(item) as usize as i64);
        self.addresses.borrow_mut().get_or_insert_with(Array::new).insert(Key::Str(name), address);
    }

    pub fn items(&self) -> Vec<&'static T> {
        self.addresses.borrow().iter().flat_map(Array::values).filter_map(Self::item).collect()
    }
}
