//! The script's own save handler, and the class through which that can reach the files.

use std::cell::{Cell, RefCell};

use phpc_core::prelude::*;
use phpc_core::{dependency, lifecycle};

use crate::settings::SAVE_HANDLER;
use crate::storage::Storage;
use crate::{files, id, life, refuse};

/// In the order of `session_set_save_handler`'s parameters.
#[derive(Clone, Copy)]
pub enum Operation {
    Open,
    Close,
    Read,
    Write,
    Destroy,
    Collect,
    CreateId,
    Validate,
    Touch,
}

const METHODS: [&str; 9] =
    ["open", "close", "read", "write", "destroy", "gc", "create_sid", "validateid", "updatetimestamp"];
/// How many of them a handler must have.
const REQUIRED: usize = 6;

static CALLBACKS: Global<RefCell<Vec<Option<Callable>>>> = Global::new(RefCell::new(Vec::new()));
static CLASS: Global<Cell<Option<Class>>> = Global::new(Cell::new(None));
static IS_BEING_SET: Global<Cell<bool>> = Global::new(Cell::new(false));
static IS_OPEN: Global<Cell<bool>> = Global::new(Cell::new(false));
static IS_RUNNING: Global<Cell<bool>> = Global::new(Cell::new(false));
/// Whether the session is to be written before objects are destructed.
static CLOSES_EARLY: Global<Cell<bool>> = Global::new(Cell::new(false));

pub fn is_being_set() -> bool {
    IS_BEING_SET.get()
}

pub fn is_running() -> bool {
    IS_RUNNING.get()
}

fn callback(operation: Operation) -> Option<Callable> {
    CALLBACKS.borrow().get(operation as usize)?.clone()
}

pub fn has(operation: Operation) -> bool {
    callback(operation).is_some()
}

/// What a message calls the callback that writes.
pub fn describe_writer(only_touches: bool) -> Str {
    match (CLASS.get(), only_touches) {
        (Some(class), touches) => text!("{}::{}", class.name(), if touches { "updateTimestamp" } else { "write" }),
        (None, touches) => if touches { "update_timestamp" } else { "write" }.into(),
    }
}

pub fn call(ctx: &mut Ctx, operation: Operation, arguments: &[Value]) -> Result<Value> {
    let Some(callback) = callback(operation) else { return Ok(false.into()) };
    if IS_RUNNING.replace(true) {
        IS_RUNNING.set(false);
        return refuse(ctx, "Cannot call session save handler in a recursive manner").map(Value::from);
    }
    let outcome = ctx.call(&callback, arguments);
    IS_RUNNING.set(false);
    outcome
}

/// Calls a callback that answers whether it has succeeded.
pub fn ask(ctx: &mut Ctx, operation: Operation, arguments: &[Value]) -> Result<bool> {
    let answer = call(ctx, operation, arguments)?;
    let complaint = || text!("Session callback must have a return value of type bool, {} returned", answer.type_name());
    match answer {
        Value::Bool(answer) => Ok(answer),
        Value::Int(status @ (0 | -1)) => ctx.builtin_deprecated(complaint()).map(|()| status == 0),
        _ => Err(ctx.type_error(complaint())),
    }
}

pub fn open(ctx: &mut Ctx, path: Str, name: Str) -> Result<bool> {
    ask(ctx, Operation::Open, &[path.into(), name.into()]).inspect(|_| IS_OPEN.set(true))
}

pub fn close(ctx: &mut Ctx) -> Result<()> {
    if IS_OPEN.take() { ask(ctx, Operation::Close, &[]).map(drop) } else { Ok(()) }
}

/// Closes without calling the script.
pub fn abandon() {
    IS_OPEN.set(false);
}

fn callbacks_of_object(ctx: &mut Ctx, handler: &Value, flag: Option<&Value>) -> Result<Vec<Option<Callable>>> {
    let Some(object) = handler.as_object().filter(|object| object.is_a(&SESSION_HANDLER_INTERFACE)) else {
        return Err(ctx.argument_must_be(1, "of type SessionHandlerInterface", handler));
    };
    if let Some(flag @ (Value::Array(_) | Value::Object(_) | Value::Resource(_))) = flag {
        return Err(ctx.argument_must_be(2, "of type bool", flag));
    }
    Ok(METHODS.iter().map(|&name| Some(Callable::method(object.class().function(name)?, object))).collect())
}

/// The first two are of any type in the signature.
fn callbacks_of_list(ctx: &mut Ctx, first: [&Value; 2], rest: [Option<Callable>; 7]) -> Result<Vec<Option<Callable>>> {
    ctx.builtin_deprecated(
        "Providing individual callbacks instead of an object implementing SessionHandlerInterface is deprecated",
    )?;
    let (name, count) = (ctx.builtin_name(), ctx.argument_count());
    if count < REQUIRED {
        return Err(ctx.throw(
            &ARGUMENT_COUNT_ERROR,
            text!("{}() expects at least {} arguments, {} given", name, REQUIRED, count),
        ));
    }
    let resolve = |(value, number)| match Callable::resolve(ctx, value)? {
        Ok(callback) => Ok(Some(callback)),
        Err(reason) => Err(ctx.argument_type_error(number, text!("must be a valid callback, {}", reason))),
    };
    first.into_iter().zip(1..).map(resolve).chain(rest.map(Ok)).collect()
}

#[php_function(
    "session_set_save_handler($open, $close = UNKNOWN, callable $read = UNKNOWN, callable $write = UNKNOWN,
        callable $destroy = UNKNOWN, callable $gc = UNKNOWN, ?callable $create_sid = null,
        ?callable $validate_sid = null, ?callable $update_timestamp = null): bool"
)]
#[allow(clippy::too_many_arguments, reason = "they are PHP's")]
fn session_set_save_handler(
    ctx: &mut Ctx,
    open: &Value,
    close: Option<&Value>,
    read: Option<Callable>,
    write: Option<Callable>,
    destroy: Option<Callable>,
    collect: Option<Callable>,
    create_id: Option<Callable>,
    validate: Option<Callable>,
    touch: Option<Callable>,
) -> Result<bool> {
    let is_object = ctx.argument_count() <= 2;
    let callbacks = match close.filter(|_| !is_object) {
        Some(close) => {
            callbacks_of_list(ctx, [open, close], [read, write, destroy, collect, create_id, validate, touch])?
        }
        None => callbacks_of_object(ctx, open, close)?,
    };
    if !life::may_change(ctx, "save handler")? {
        return Ok(false);
    }
    CALLBACKS.replace(callbacks);
    CLASS.set(open.as_object().filter(|_| is_object).map(Object::class));
    CLOSES_EARLY.set(is_object && close.is_none_or(Value::to_bool));
    lifecycle::on_shutdown(Box::new(|_| {
        if CLOSES_EARLY.take() {
            session_register_shutdown();
        }
        Ok(())
    }));
    IS_BEING_SET.set(true);
    let outcome = SAVE_HANDLER.set(ctx, Storage::Handler.name().into());
    IS_BEING_SET.set(false);
    outcome
}

#[php_function("session_register_shutdown(): void")]
fn session_register_shutdown() {
    lifecycle::on_shutdown(Box::new(|ctx| dependency!("session_write_close").call(ctx, &[]).map(drop)));
}

php_classes! {
    "interface SessionHandlerInterface {
        function open(string $path, string $name): tentative bool;
        function close(): tentative bool;
        function read(string $id): tentative string|false;
        function write(string $id, string $data): tentative bool;
        function destroy(string $id): tentative bool;
        function gc(int $max_lifetime): tentative int|false;
    }",
    "interface SessionIdInterface { function create_sid(): tentative string; }",
    "interface SessionUpdateTimestampHandlerInterface {
        function validateId(string $id): tentative bool;
        function updateTimestamp(string $id, string $data): tentative bool;
    }",
}

fn require_session(ctx: &mut Ctx) -> Result<()> {
    match Storage::chosen() {
        _ if !life::is_active() => Err(ctx.error("Session is not active")),
        Some(Storage::Handler) => Ok(()),
        _ => Err(ctx.error("Cannot call default session handler")),
    }
}

fn is_parent_open(ctx: &mut Ctx) -> Result<bool> {
    require_session(ctx)?;
    Ok(files::is_open() || refuse(ctx, "Parent session handler is not open")?)
}

#[php_class("class SessionHandler implements SessionHandlerInterface, SessionIdInterface {}")]
mod session_handler {
    #[php_method("open(string $path, string $name): tentative bool")]
    fn open_files(ctx: &mut Ctx, path: &[u8], _name: &[u8]) -> Result<bool> {
        require_session(ctx)?;
        files::open(ctx, path)
    }

    #[php_method("close(): tentative bool")]
    fn close_files(ctx: &mut Ctx) -> Result<bool> {
        is_parent_open(ctx).inspect(|_| files::close())
    }

    #[php_method("read(string $id): tentative string|false")]
    fn read(ctx: &mut Ctx, id: &[u8]) -> Result<Option<Str>> {
        if is_parent_open(ctx)? { files::read(ctx, id) } else { Ok(None) }
    }

    #[php_method("write(string $id, string $data): tentative bool")]
    fn write(ctx: &mut Ctx, id: &[u8], data: &[u8]) -> Result<bool> {
        Ok(is_parent_open(ctx)? && files::write(ctx, id, data)?)
    }

    #[php_method("destroy(string $id): tentative bool")]
    fn destroy(ctx: &mut Ctx, id: &[u8]) -> Result<bool> {
        Ok(is_parent_open(ctx)? && files::destroy(id))
    }

    #[php_method("gc(int $max_lifetime): tentative int|false")]
    fn gc(ctx: &mut Ctx, max_lifetime: i64) -> Result<Option<i64>> {
        if is_parent_open(ctx)? { files::collect(ctx, max_lifetime) } else { Ok(None) }
    }

    #[php_method("create_sid(): tentative string")]
    fn create_sid(ctx: &mut Ctx) -> Result<Str> {
        require_session(ctx).map(|()| id::generate())
    }
}
