//! The allocator's hooks for an audit of reference counts.

use std::cell::Cell;
use std::ptr::NonNull;

use crate::Global;

pub(super) struct Hooks {
    pub allocated: fn(NonNull<u8>, usize),
    pub freed: fn(NonNull<u8>, usize),
}

pub(super) static HOOKS: Global<Cell<Option<&'static Hooks>>> = Global::new(Cell::new(None));

pub(super) fn allocated(block: NonNull<u8>, size: usize) {
    if let Some(hooks) = HOOKS.get() {
        (hooks.allocated)(block, size);
    }
}

/// Whether the audit has taken the block, which is then never reused.
pub(super) fn freed(block: NonNull<u8>, size: usize) -> bool {
    HOOKS.get().inspect(|hooks| (hooks.freed)(block, size)).is_some()
}
