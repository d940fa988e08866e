//! The start of a program, and its end in PHP's order: shutdown functions, destructors, output, resources.

use std::cell::{Cell, RefCell};

use crate::call::stack;
use crate::exception::{Pending, uncaught};
use crate::prelude::*;
use crate::{ini, object, os, output, request, response, scope, unit};

/// Fits an engine's stack of 512 KiB.
const DEFAULT_STACK_BUDGET: u32 = 200 << 10;
const FATAL_STATUS: i32 = 255;

ini_settings! {
    static MAX_STACK_SIZE = "zend.max_allowed_stack_size", "0", access = ini::access::SYSTEM, on_change = restrict_stack;
    pub static MAX_EXECUTION_TIME = "max_execution_time", "0", on_change = start_timer;
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Script,
    ShutdownFunctions,
    Destructors,
    Output,
    Cleanup,
}

/// Something to do before the script, or at a stage of the shutdown.
pub type Task = Box<dyn FnOnce(&mut Ctx) -> Result<()>>;

static STAGE: Global<Cell<Stage>> = Global::new(Cell::new(Stage::Script));
static HAS_TIMED_OUT: Global<Cell<bool>> = Global::new(Cell::new(false));
static STATUS: Global<Cell<i32>> = Global::new(Cell::new(0));
static PREPARATIONS: Global<RefCell<Vec<Option<Task>>>> = Global::new(RefCell::new(Vec::new()));
static SHUTDOWN_FUNCTIONS: Global<RefCell<Vec<Option<Task>>>> = Global::new(RefCell::new(Vec::new()));
static CLEANUPS: Global<RefCell<Vec<Option<Task>>>> = Global::new(RefCell::new(Vec::new()));

/// Runs the functions from `register_tick_function`.
pub type TickHook = fn(&mut Ctx) -> Result<()>;
pub static TICK_HOOK: Installed<TickHook> = Installed::nothing();

/// Adds a task to run when all settings have their values, before the script.
pub fn on_start(task: Task) {
    PREPARATIONS.borrow_mut().push(Some(task));
}

/// Adds a task to run when the script has ended, before any destructor.
pub fn on_shutdown(task: Task) {
    SHUTDOWN_FUNCTIONS.borrow_mut().push(Some(task));
}

/// Adds a task to run last, when the output has been flushed.
pub fn on_cleanup(task: Task) {
    CLEANUPS.borrow_mut().push(Some(task));
}

pub fn is_shutting_down() -> bool {
    STAGE.get() != Stage::Script
}

pub fn has_timed_out() -> bool {
    HAS_TIMED_OUT.get()
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    run();
    os::exit(STATUS.get())
}

/// Runs the program and shuts it down. After a fatal error it ends the process instead of returning.
pub fn run() {
    std::panic::set_hook(Box::new(report_panic));
    stack::start(os::stack_budget().unwrap_or(DEFAULT_STACK_BUDGET));
    let ctx = &mut Ctx::enter();
    let mut settings = os::settings();
    request::recognize(&mut settings);
    scope::superglobals::define();
    // Only `-d` may name the setting, and it must be linked in for that.
    std::hint::black_box(&MAX_EXECUTION_TIME);
    let outcome = ini::configure(ctx, settings)
        .and_then(|()| run_tasks(ctx, &PREPARATIONS))
        .and_then(|()| unit::include::run_entry_script(ctx));
    let _exiting = settle(ctx, outcome);
    shut_down(ctx);
}

fn report_panic(panic: &std::panic::PanicHookInfo<'_>) {
    output::flush_to_os();
    let (file, line) = panic.location().map_or(("", 0), |location| (location.file(), location.line()));
    let message = panic.payload_as_str().unwrap_or_default();
    output::write_stderr(&text!("phpc: internal error: the runtime panicked at {}:{}: {}\n", file, line, message));
}

/// Deals with whatever left some PHP code that nothing else called. It fails if that was `exit` or is fatal.
fn settle(ctx: &mut Ctx, outcome: Result<()>) -> Result<()> {
    object::run_destructors(ctx).and(outcome).or_else(|Thrown| uncaught::settle(ctx))
}

/// Runs tasks, those that they add included, until one exits.
fn run_tasks(ctx: &mut Ctx, tasks: &RefCell<Vec<Option<Task>>>) -> Result<()> {
    for index in 0.. {
        let Some(task) = tasks.borrow_mut().get_mut(index).map(Option::take) else { break };
        let outcome = task.map_or(Ok(()), |task| task(ctx));
        settle(ctx, outcome)?;
    }
    Ok(())
}

fn run_last_destructors(ctx: &mut Ctx) -> Result<()> {
    while let Err(thrown) = scope::globals().release_sole_objects(ctx).and_then(|()| object::destruct_all(ctx)) {
        settle(ctx, Err(thrown))?;
    }
    Ok(())
}

/// Goes through the stages that have not begun, and ends the process.
pub fn finish(ctx: &mut Ctx) -> ! {
    shut_down(ctx);
    os::exit(STATUS.get())
}

fn shut_down(ctx: &mut Ctx) {
    let begins = |stage: Stage| STAGE.get() < stage && STAGE.replace(stage) < stage;
    if begins(Stage::ShutdownFunctions) {
        let _exiting = run_tasks(ctx, &SHUTDOWN_FUNCTIONS);
    }
    if begins(Stage::Destructors) && run_last_destructors(ctx).is_err() {
        object::skip_all_destructors();
    }
    if begins(Stage::Output) {
        output::finish(ctx);
    }
    // A response has a head even if it has no body.
    output::start();
    STAGE.set(Stage::Cleanup);
    while run_tasks(ctx, &CLEANUPS).is_err() {}
    if request::exists() {
        os::service::request(os::service::Request::Ending, &mut []).ok();
    }
    output::flush_to_os();
}

/// Gives the program the exit status of a fatal error.
pub(crate) fn set_failed() {
    STATUS.set(FATAL_STATUS);
    if !crate::diagnostics::is_displayed() {
        response::fail();
    }
}

/// After a fatal error has been shown: nothing is unwound, and no object that exists is destructed.
pub fn abort(ctx: &mut Ctx) -> ! {
    set_failed();
    object::skip_all_destructors();
    std::mem::forget(ctx.take_pending());
    crate::fiber::abandon();
    stack::abandon_frames();
    finish(ctx)
}

/// Starts to unwind the whole stack. Without a status, the program keeps the one that it had.
pub fn exit(ctx: &mut Ctx, status: Option<i32>) -> Thrown {
    STATUS.set(status.unwrap_or(STATUS.get()));
    ctx.resume_unwinding(Pending::Exit)
}

fn restrict_stack(ctx: &mut Ctx, size: &Str) -> Result<bool> {
    let size = ini::quantity(ctx, MAX_STACK_SIZE.name, size)?;
    u32::try_from(size).into_iter().filter(|&size| size > 0).for_each(stack::restrict);
    Ok(size >= -1)
}

fn start_timer(_: &mut Ctx, seconds: &Str) -> Result<bool> {
    let seconds = u32::try_from(ini::leading_int(seconds)).unwrap_or(0);
    Ok(os::set_time_limit(seconds) || seconds == 0)
}

#[cold]
pub fn time_expired(ctx: &mut Ctx) -> ! {
    /// How long shutdown functions get, as PHP's `hard_timeout`.
    const GRACE_SECONDS: u32 = 2;
    if stack::interrupt() == phpc_abi::layout::INTERRUPT_FOR_GOOD {
        output::flush_to_os();
        os::exit(FATAL_STATUS);
    }
    HAS_TIMED_OUT.set(true);
    stack::clear_interrupt();
    os::set_time_limit(GRACE_SECONDS);
    let seconds = MAX_EXECUTION_TIME.int();
    ctx.fatal(text!("Maximum execution time of {} second{} exceeded", seconds, if seconds == 1 { "" } else { "s" }))
}
