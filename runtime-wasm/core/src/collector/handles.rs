//! Showing the collector a handle that is not kept as a [`Value`], as [`crate::object::Native::visit`] must.

use std::mem::ManuallyDrop;

use crate::prelude::*;

macro_rules! show_to {
    ($($handle:ident),*) => {$(
        impl $handle {
            /// Passes it as a value, without counting it.
            pub fn show_to(&self, visit: &mut dyn FnMut(&Value)) {
                // SAFETY: the copy is never dropped.
                visit(&ManuallyDrop::new(Value::$handle(unsafe { std::ptr::read(self) })));
            }
        }
    )*};
}
show_to!(Array, Object, Ref);
