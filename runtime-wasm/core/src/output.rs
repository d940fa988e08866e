//! What the program prints. It passes through the `ob_*` buffers, if there are any, and then through a buffer of
//! standard output that is emptied before anything else could show the delay.

use std::cell::{Cell, OnceCell, UnsafeCell};

use crate::os;
use crate::prelude::*;
use crate::value::string::copy_bytes;

/// Takes all output while it is installed.
pub struct Interceptor {
    pub write: fn(&mut Ctx, &[u8]) -> Result<()>,
    /// The program is ending.
    pub finish: fn(&mut Ctx),
    /// The same, but what it holds is thrown away.
    pub discard: fn(&mut Ctx),
}

const CAPACITY: usize = 32 * 1024;

static INTERCEPTOR: Installed<&'static Interceptor> = Installed::nothing();
static BUFFER: Global<UnsafeCell<[u8; CAPACITY]>> = Global::new(UnsafeCell::new([0; CAPACITY]));
static LENGTH: Global<Cell<usize>> = Global::new(Cell::new(0));
/// How much may wait: nothing before the first write, and nothing if a person is watching.
static LIMIT: Global<Cell<usize>> = Global::new(Cell::new(0));

type Hook = fn(&mut Ctx) -> Result<()>;

static ORIGIN: Global<OnceCell<(Str, u32)>> = Global::new(OnceCell::new());
static BEFORE_FIRST: Installed<Hook> = Installed::nothing();

/// The file and line that first printed anything, once something has been printed.
pub fn origin() -> Option<(Str, u32)> {
    ORIGIN.get().cloned()
}

/// Sets what runs just before that.
pub fn before_first(hook: Hook) {
    BEFORE_FIRST.set(Some(hook));
}

#[cold]
fn start() {
    let ctx = &mut Ctx::enter();
    if BEFORE_FIRST.replace(None).is_some_and(|hook| hook(ctx).is_err())
        && crate::exception::uncaught::settle(ctx).is_err()
    {
        crate::lifecycle::finish(ctx);
    }
    ORIGIN.get_or_init(|| ctx.location().unwrap_or_default());
}

impl Ctx {
    #[inline]
    pub fn echo(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        match INTERCEPTOR.get() {
            Some(interceptor) => return (interceptor.write)(self, bytes.as_ref()),
            None => write_past_buffers(bytes.as_ref()),
        }
        Ok(())
    }
}

pub fn intercept(interceptor: Option<&'static Interceptor>) {
    INTERCEPTOR.set(interceptor);
}

/// Writes to standard output, whatever `ob_*` buffers there are.
#[inline(never)]
pub fn write_past_buffers(bytes: &[u8]) {
    if bytes.len() > LIMIT.get() - LENGTH.get() {
        if ORIGIN.get().is_none() {
            start();
        }
        flush_to_os();
        if LIMIT.get() == 0 && !os::is_terminal(1) {
            LIMIT.set(CAPACITY);
        }
        if bytes.len() > LIMIT.get() {
            return write_now(bytes);
        }
    }
    // SAFETY: there is room, and nothing borrows the buffer.
    unsafe { copy_bytes(bytes, BUFFER.get().cast::<u8>().add(LENGTH.get())) };
    LENGTH.update(|length| length + bytes.len());
}

/// Comes before whatever writes elsewhere, waits or ends the program.
pub fn flush_to_os() {
    if LENGTH.get() != 0 {
        // SAFETY: nothing writes to the buffer meanwhile.
        write_now(&unsafe { &*BUFFER.get() }[..LENGTH.replace(0)]);
    }
}

fn write_now(bytes: &[u8]) {
    // As for `php`, a reader that has gone away ends the program.
    if os::write_stdout(bytes).is_err() {
        os::exit(255);
    }
}

/// Writes to standard error, after what has been printed so far. There is nowhere to report a failure.
pub fn write_stderr(bytes: &[u8]) {
    flush_to_os();
    os::write_stderr(bytes).ok();
}

/// Ends the `ob_*` buffers and drops what they hold.
pub(crate) fn discard_buffers(ctx: &mut Ctx) {
    if let Some(interceptor) = INTERCEPTOR.get() {
        (interceptor.discard)(ctx);
    }
}

/// Ends the `ob_*` buffers and flushes.
pub fn finish(ctx: &mut Ctx) {
    if let Some(interceptor) = INTERCEPTOR.get() {
        (interceptor.finish)(ctx);
    }
    flush_to_os();
}
