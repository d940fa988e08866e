//! The switch itself, as [`phpc_abi::module::fiber`] describes it.

use std::cell::Cell;
use std::hint::black_box;

use crate::os;
use crate::prelude::*;

mod imported {
    #[link(wasm_import_module = "phpc.fiber")]
    unsafe extern "C" {
        pub safe fn supported() -> u32;
        pub fn run(entry: extern "C" fn(), stack_pointer: u32, handle: u32) -> u32;
        pub fn suspend();
    }
}

static IS_PREPARED: Global<Cell<bool>> = Global::new(Cell::new(false));

/// Makes sure that the functions in the table are resumable.
pub fn prepare(ctx: &mut Ctx) -> Result<()> {
    if !IS_PREPARED.get() && imported::supported() == 0 && !os::make_resumable() {
        return Err(ctx.error("This program was built without fibers: build it again with --fibers"));
    }
    IS_PREPARED.set(true);
    Ok(())
}

/// Gives whether the fiber was suspended.
pub fn run(entry: extern "C" fn(), stack_pointer: u32, handle: u32) -> bool {
    extern "C" fn switch(entry: extern "C" fn(), stack_pointer: u32, handle: u32) -> u32 {
        // SAFETY: the stack is the fiber's own, and `prepare` has been called.
        unsafe { imported::run(entry, stack_pointer, handle) }
    }
    // Through the table, since the code that calls may be from before the host made the program resumable.
    black_box(switch as extern "C" fn(_, _, _) -> u32)(entry, stack_pointer, handle) != 0
}

pub fn suspend() {
    // SAFETY: it is called only inside a fiber.
    unsafe { imported::suspend() }
}
