//! The request that this thread is serving. SQLite's hooks find the program and its rights here.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::Session;

thread_local! {
    static CURRENT: Cell<*const ()> = const { Cell::new(std::ptr::null()) };
}

/// Sends the program a message, and gives its answer unless it has ended.
type Ask<'a> = &'a mut dyn FnMut(Vec<u8>) -> Option<Vec<u8>>;

pub(super) struct Scope<'a> {
    pub session: &'a Session,
    /// Where relative paths start from. If it is relative itself, they start where they do for the host.
    pub directory: &'a [u8],
    ask: RefCell<Ask<'a>>,
}

impl<'a> Scope<'a> {
    pub fn new(session: &'a Session, directory: &'a [u8], ask: Ask<'a>) -> Self {
        Self { session, directory, ask: RefCell::new(ask) }
    }

    pub fn enter<T>(&self, action: impl FnOnce() -> T) -> T {
        struct Restore(*const ());
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let _outer = Restore(CURRENT.replace(std::ptr::from_ref(self).cast()));
        action()
    }

    pub fn with<T>(action: impl FnOnce(&Scope<'_>) -> T) -> Option<T> {
        // SAFETY: `enter` is on this thread's stack, and borrows the scope, for as long as the pointer is set.
        unsafe { CURRENT.get().cast::<Scope<'_>>().as_ref() }.map(action)
    }

    /// Nothing if the program's time has no cap.
    pub fn time_left() -> Option<Duration> {
        Scope::with(|scope| scope.session.deadline.map(|deadline| deadline.left())).flatten()
    }

    pub fn has_room(bytes: usize) -> bool {
        /// No program's memory holds more.
        const LONGEST_MESSAGE: usize = 1 << 31;
        bytes < LONGEST_MESSAGE && Scope::with(|scope| scope.session.share.has_room(bytes)) == Some(true)
    }

    pub fn ask(&self, message: Vec<u8>) -> Option<Vec<u8>> {
        self.session.nesting.update(|depth| depth + 1);
        // A request that the program makes meanwhile has a scope of its own.
        let answer = self.ask.borrow_mut()(message);
        self.session.nesting.update(|depth| depth - 1);
        answer
    }
}
