//! Mutable statics. A module has one thread, so these need no locks.

use std::ops::Deref;

#[cfg(any(not(target_family = "wasm"), target_feature = "atomics"))]
compile_error!("the runtime is sound only on single-threaded WebAssembly: build with --target wasm32-unknown-unknown");

/// Lets a `static` hold a `Cell`, `RefCell` or `OnceCell`. A borrow must end before PHP code runs, since that code may
/// want it too.
#[repr(transparent)]
pub struct Global<T>(T);

// SAFETY: there is only one thread, as checked above.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    pub const fn new(value: T) -> Self {
        Self(value)
    }
}

impl<T> Deref for Global<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}
