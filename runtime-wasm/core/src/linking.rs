//! What helps the linker to leave code out of a module.

use std::cell::Cell;

use crate::Global;

/// A function or table that one part of the runtime installs for another, which then need not name it.
///
/// In a plain static, the optimiser would notice that only one value is ever stored and call that directly.
pub struct Installed<T>(Global<Cell<Option<T>>>);

impl<T: Copy> Installed<T> {
    pub const fn nothing() -> Self {
        Self(Global::new(Cell::new(None)))
    }

    #[inline(always)]
    pub fn get(&self) -> Option<T> {
        // SAFETY: the cell is ours, and nothing borrows its contents.
        unsafe { self.0.as_ptr().read_volatile() }
    }

    pub fn set(&self, hook: Option<T>) {
        self.0.set(hook);
    }

    pub fn replace(&self, hook: Option<T>) -> Option<T> {
        let old = self.get();
        self.set(hook);
        old
    }
}

/// The export name for a function that is called only in modules with a [`phpc_abi::module::feature`]. In any other,
/// the linker puts a trap in its place. It must be `#[inline(never)]`.
macro_rules! only_with {
    ($feature:literal) => {
        concat!("only-with:", $feature, " ", module_path!(), line!())
    };
}

pub(crate) use only_with;
