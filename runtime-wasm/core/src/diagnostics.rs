//! Warnings, notices, deprecations and fatal errors: the user's handler and the last error.

mod display;

use std::cell::{Cell, RefCell};

pub use self::display::is_displayed;
use crate::call::resolve::Callback;
use crate::prelude::*;
use crate::{ini, output};

/// PHP's `E_*` levels.
pub mod level {
    pub const ERROR: u32 = 1;
    pub const WARNING: u32 = 1 << 1;
    pub const PARSE: u32 = 1 << 2;
    pub const NOTICE: u32 = 1 << 3;
    pub const CORE_ERROR: u32 = 1 << 4;
    pub const CORE_WARNING: u32 = 1 << 5;
    pub const COMPILE_ERROR: u32 = 1 << 6;
    pub const COMPILE_WARNING: u32 = 1 << 7;
    pub const USER_ERROR: u32 = 1 << 8;
    pub const USER_WARNING: u32 = 1 << 9;
    pub const USER_NOTICE: u32 = 1 << 10;
    pub const RECOVERABLE_ERROR: u32 = 1 << 12;
    pub const DEPRECATED: u32 = 1 << 13;
    pub const USER_DEPRECATED: u32 = 1 << 14;
    pub const ALL: u32 = 30719;

    /// Those that end the program, and that `@` does not hide.
    pub const FATAL: u32 = ERROR | PARSE | CORE_ERROR | COMPILE_ERROR | USER_ERROR | RECOVERABLE_ERROR;
    pub(super) const UNHANDLED: u32 = ERROR | PARSE | CORE_ERROR | CORE_WARNING | COMPILE_ERROR | COMPILE_WARNING;
    pub(super) const WARNINGS: u32 = WARNING | CORE_WARNING | COMPILE_WARNING | USER_WARNING;
}

ini_settings! {
    pub static ERROR_REPORTING = "error_reporting", None, on_change = change_reporting, when_absent = "30719";
    static IGNORE_REPEATED_ERRORS = "ignore_repeated_errors", "0";
    static IGNORE_REPEATED_SOURCE = "ignore_repeated_source", "0";
    static FATAL_ERROR_BACKTRACES = "fatal_error_backtraces", "1";
}

#[derive(Clone)]
pub struct Diagnostic {
    pub level: u32,
    pub message: Str,
    pub file: Str,
    pub line: u32,
    /// The calls that led to a fatal error.
    pub trace: Option<Array>,
}

/// What `set_error_handler` was given.
#[derive(Clone)]
pub struct Handler {
    pub callback: Callback,
    pub levels: u32,
}

type Log = fn(&mut Ctx, &[u8]);

static REPORTING: Global<Cell<u32>> = Global::new(Cell::new(level::ALL));
static HANDLER: Global<RefCell<Option<Handler>>> = Global::new(RefCell::new(None));
/// The handlers that `restore_error_handler` brings back.
pub static EARLIER_HANDLERS: Global<RefCell<Vec<Option<Handler>>>> = Global::new(RefCell::new(Vec::new()));
static LAST: Global<RefCell<Option<Diagnostic>>> = Global::new(RefCell::new(None));
static THROWN_AS: Global<Cell<Option<&'static BuiltinClass>>> = Global::new(Cell::new(None));
static LOG: Installed<Log> = Installed::nothing();

fn change_reporting(_: &mut Ctx, setting: &Str) -> Result<bool> {
    set_reporting(ini::leading_int(setting) as u32);
    Ok(true)
}

/// The levels that are shown, as `@` has left them.
#[inline]
pub fn reporting() -> u32 {
    REPORTING.get()
}

/// For `@`. `error_reporting()` sets [`ERROR_REPORTING`] instead.
#[inline]
pub fn set_reporting(levels: u32) {
    REPORTING.set(levels);
}

pub fn handler() -> Option<Handler> {
    HANDLER.borrow().clone()
}

pub fn replace_handler(handler: Option<Handler>) -> Option<Handler> {
    HANDLER.replace(handler)
}

pub fn last() -> Option<Diagnostic> {
    LAST.borrow().clone()
}

pub fn clear_last() {
    LAST.take();
}

/// Sends the log somewhere other than standard error.
pub fn redirect_log(log: Option<Log>) {
    LOG.set(log);
}

/// Writes a line to the error log.
pub fn log(ctx: &mut Ctx, message: &[u8]) {
    match LOG.get() {
        Some(log) => log(ctx, message),
        None => output::write_stderr(&Str::concat(&[message, b"\n"])),
    }
}

impl Ctx {
    #[inline]
    pub fn warning(&mut self, message: impl Into<Str>) -> Result<()> {
        self.raise(level::WARNING, message)
    }

    #[inline]
    pub fn notice(&mut self, message: impl Into<Str>) -> Result<()> {
        self.raise(level::NOTICE, message)
    }

    #[inline]
    pub fn deprecated(&mut self, message: impl Into<Str>) -> Result<()> {
        self.raise(level::DEPRECATED, message)
    }

    /// It fails if the user's handler throws, and does not return from a fatal level that is not handled.
    #[cold]
    pub fn raise(&mut self, level: u32, message: impl Into<Str>) -> Result<()> {
        self.dispatch(self.diagnostic_here(level, message.into()))
    }

    /// Raises `function(subject): message`, in which a page shows the subject and the message as text.
    #[cold]
    pub fn raise_in(&mut self, level: u32, function: &[u8], subject: &[u8], message: &[u8]) -> Result<()> {
        self.raise(level, display::with_origin(function, subject, message))
    }

    #[cold]
    pub fn raise_at(&mut self, level: u32, message: impl Into<Str>, file: impl Into<Str>, line: u32) -> Result<()> {
        self.dispatch(Diagnostic { level, message: message.into(), file: file.into(), line, trace: None })
    }

    #[cold]
    pub fn fatal(&mut self, message: impl Into<Str>) -> ! {
        self.die(self.diagnostic_here(level::ERROR, message.into()))
    }

    #[cold]
    pub fn fatal_at(&mut self, level: u32, message: impl Into<Str>, file: impl Into<Str>, line: u32) -> ! {
        self.die(Diagnostic { level, message: message.into(), file: file.into(), line, trace: None })
    }

    /// Runs `action` with its warnings thrown as exceptions of `class`.
    pub fn with_warnings_thrown<T>(&mut self, class: &'static BuiltinClass, action: impl FnOnce(&mut Ctx) -> T) -> T {
        let outer = THROWN_AS.replace(Some(class));
        let outcome = action(self);
        THROWN_AS.set(outer);
        outcome
    }

    fn diagnostic_here(&self, level: u32, message: Str) -> Diagnostic {
        let (file, line) = self.location().unwrap_or_else(|| (literal!("Unknown"), 0));
        Diagnostic { level, message, file, line, trace: None }
    }

    #[inline(never)]
    fn dispatch(&mut self, diagnostic: Diagnostic) -> Result<()> {
        let level = diagnostic.level;
        if let Some(class) = THROWN_AS.get() {
            if level & level::WARNINGS != 0 {
                return Err(throw_instead(self, class, diagnostic.message));
            }
        } else if let Some(handler) =
            { HANDLER.borrow_mut().take_if(|handler| level & handler.levels & !level::UNHANDLED != 0) }
        {
            let depth = EARLIER_HANDLERS.borrow().len();
            let outcome = call_handler(self, &handler, &diagnostic);
            // The handler is off while it runs, and stays off if it has removed or replaced itself.
            if EARLIER_HANDLERS.borrow().len() >= depth {
                HANDLER.borrow_mut().get_or_insert(handler);
            }
            if !matches!(outcome?, Value::Bool(false)) {
                return Ok(());
            }
        }
        if level & level::FATAL != 0 {
            self.die(diagnostic);
        }
        self.report(diagnostic)
    }

    fn die(&mut self, mut diagnostic: Diagnostic) -> ! {
        /// These fit in the memory that is kept back for reporting that there is none.
        const MOST_FRAMES: usize = 4000;
        // The trace may itself exhaust the memory, and that error must then do without one.
        static IS_TRACING: Global<Cell<bool>> = Global::new(Cell::new(false));
        if FATAL_ERROR_BACKTRACES.flag() && !IS_TRACING.replace(true) {
            diagnostic.trace = Some(crate::exception::trace::capture_innermost(self, MOST_FRAMES));
        }
        // An output handler that throws cannot stop a fatal error.
        self.report(diagnostic).ok();
        IS_TRACING.set(false);
        crate::lifecycle::abort(self)
    }

    /// Records, logs and displays a diagnostic, without the user's handler and without ending the program.
    pub fn report(&mut self, diagnostic: Diagnostic) -> Result<()> {
        let is_repeated = IGNORE_REPEATED_ERRORS.flag()
            && last().is_some_and(|last| {
                last.message == diagnostic.message
                    && (IGNORE_REPEATED_SOURCE.flag() || last.line == diagnostic.line && last.file == diagnostic.file)
            });
        if is_repeated {
            return Ok(());
        }
        LAST.replace(Some(diagnostic.clone()));
        // Nothing else names the setting, which must be linked in for its effect on `reporting`.
        std::hint::black_box(&ERROR_REPORTING);
        if diagnostic.level & (reporting() | level::CORE_ERROR | level::CORE_WARNING) == 0 {
            return Ok(());
        }
        display::show(self, diagnostic)
    }
}

#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
fn throw_instead(ctx: &mut Ctx, class: &'static BuiltinClass, message: Str) -> Thrown {
    ctx.throw(class, message)
}

#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
fn call_handler(ctx: &mut Ctx, handler: &Handler, diagnostic: &Diagnostic) -> Result<Value> {
    let Diagnostic { level, message, file, line, .. } = diagnostic;
    handler.callback.call(ctx, &[(*level).into(), message.into(), file.into(), (*line).into()])
}
