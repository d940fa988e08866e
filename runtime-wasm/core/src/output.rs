//! What the program prints. It passes through the `ob_*` buffers, if there are any, and then through a buffer of
//! standard output that is emptied before anything else could show the delay.

use std::cell::{Cell, OnceCell, UnsafeCell};

use crate::prelude::*;
use crate::value::string::copy_bytes;
use crate::{lifecycle, os, request, response};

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

#[derive(Clone, Copy, PartialEq)]
enum Reader {
    Present,
    /// The request wants no body.
    Uninterested,
    /// The client has gone.
    Gone,
}

static READER: Global<Cell<Reader>> = Global::new(Cell::new(Reader::Present));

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

/// Begins the output, unless it has begun. In a response, this fixes the headers.
#[cold]
pub fn start() {
    if ORIGIN.get().is_some() {
        return;
    }
    let ctx = &mut Ctx::enter();
    response::add_default_type();
    if BEFORE_FIRST.replace(None).is_some_and(|hook| hook(ctx).is_err())
        && crate::exception::uncaught::settle(ctx).is_err()
    {
        lifecycle::finish(ctx);
    }
    // The hook may have printed something.
    if ORIGIN.set(ctx.location().unwrap_or_default()).is_err() {
        return;
    }
    if !os::is_terminal(1) {
        LIMIT.set(CAPACITY);
    }
    if request::exists() {
        write_past_buffers(&response::head());
        if request::IS_HEAD.get() {
            flush_to_os();
            lose_reader(Reader::Uninterested);
        }
    }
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
        start();
        if bytes.len() > LIMIT.get() - LENGTH.get() {
            flush_to_os();
        }
        if READER.get() != Reader::Present {
            return stop_if_abandoned();
        }
        if bytes.len() > LIMIT.get() {
            return write_now(bytes);
        }
    }
    // SAFETY: there is room, and nothing borrows the buffer.
    unsafe { copy_bytes(bytes, BUFFER.get().cast::<u8>().add(LENGTH.get())) };
    LENGTH.update(|length| length + bytes.len());
}

/// Writes a complaint about a setting. It is no part of the script's output, so the headers can still change.
pub(crate) fn write_before_start(bytes: &[u8]) {
    if request::exists() { write_stderr(bytes) } else { write_now(bytes) }
}

/// Comes before whatever writes elsewhere, waits or ends the program.
pub fn flush_to_os() {
    if LENGTH.get() != 0 {
        // SAFETY: nothing writes to the buffer meanwhile.
        write_now(&unsafe { &*BUFFER.get() }[..LENGTH.replace(0)]);
    }
}

fn write_now(bytes: &[u8]) {
    if os::write_stdout(bytes).is_err() {
        // As for `php`, a reader that has gone away ends a command. A request has a session to write first.
        if !request::exists() {
            os::exit(255);
        }
        lose_reader(Reader::Gone);
    }
}

fn lose_reader(reader: Reader) {
    READER.set(reader);
    LIMIT.set(0);
}

/// Whether the client has gone.
pub fn is_abandoned() -> bool {
    READER.get() == Reader::Gone
}

/// Ends the script if the client has gone, unless it has asked to go on.
pub fn stop_if_abandoned() {
    if is_abandoned() && !response::IGNORE_USER_ABORT.flag() && !lifecycle::is_shutting_down() {
        lifecycle::abort(&mut Ctx::enter());
    }
}

/// Leaves the request unanswered, unless the answer has begun.
pub fn withhold() {
    if ORIGIN.set(Default::default()).is_ok() {
        lose_reader(Reader::Uninterested);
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

/// Ends the `ob_*` buffers.
pub fn finish(ctx: &mut Ctx) {
    if let Some(interceptor) = INTERCEPTOR.get() {
        (interceptor.finish)(ctx);
    }
    let _exiting = crate::exception::uncaught::settle(ctx);
}
