//! Tells a builtin that is marked `#[SeesDiscard]` whether its caller ignores the result.

use std::cell::Cell;

use crate::prelude::*;

/// The frame and the line of a call that is about to be made.
static DISCARDED: Global<Cell<Option<(Frame, u32)>>> = Global::new(Cell::new(None));

impl Ctx {
    pub(crate) fn note_discarded_call(&self) {
        DISCARDED.set(Some((self.frame(), self.frame().line())));
    }

    /// Ask it once, before any PHP code runs.
    pub fn is_result_discarded(&self) -> bool {
        DISCARDED.take().is_some_and(|(caller, line)| self.frame().previous() == Some(caller) && caller.line() == line)
    }
}
