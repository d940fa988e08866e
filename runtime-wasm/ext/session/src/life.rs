//! A session from its start to its close.

use std::cell::{Cell, RefCell};

use phpc_core::convert::numeric;
use phpc_core::prelude::*;
use phpc_core::{ini, lifecycle, os, scope};

use crate::formats::Format;
use crate::settings::*;
use crate::storage::Storage;
use crate::transport::{self, has_time};
use crate::{files, handler, id, refuse};

php_constants! {
    const PHP_SESSION_DISABLED: i64 = 0;
    const PHP_SESSION_NONE: i64 = 1;
    const PHP_SESSION_ACTIVE: i64 = 2;
}

/// How often a new ID may turn out to be taken.
const ID_ATTEMPTS: usize = 3;

/// The storage of the session that is active.
static ACTIVE: Global<Cell<Option<Storage>>> = Global::new(Cell::new(None));
static STARTED_AT: Global<RefCell<Option<(Str, u32)>>> = Global::new(RefCell::new(None));
static ID: Global<RefCell<Option<Str>>> = Global::new(RefCell::new(None));
/// What `$_SESSION` is bound to.
static VARIABLES: Global<RefCell<Option<Ref>>> = Global::new(RefCell::new(None));
/// The data as it was read.
static STORED: Global<RefCell<Option<Str>>> = Global::new(RefCell::new(None));
static WILL_BE_CLOSED: Global<Cell<bool>> = Global::new(Cell::new(false));

pub fn is_active() -> bool {
    ACTIVE.get().is_some()
}

fn current_id() -> Str {
    ID.borrow().clone().unwrap_or_default()
}

fn with_origin(message: Str) -> Str {
    match STARTED_AT.borrow().clone() {
        Some((file, line)) => text!("{} (started from {} on line {})", message, file, line),
        None if AUTO_START.flag() => text!("{} (session started automatically)", message),
        None => message,
    }
}

fn is_inactive(ctx: &mut Ctx, subject: &str) -> Result<bool> {
    let refusal = || with_origin(text!("Session {} cannot be changed when a session is active", subject));
    Ok(!is_active() || refuse(ctx, refusal())?)
}

/// Warns and gives false if it is too late to change something about the session.
pub fn may_change(ctx: &mut Ctx, subject: &str) -> Result<bool> {
    Ok(is_inactive(ctx, subject)? && has_time(ctx, text!("Session {} cannot be changed", subject))?)
}

/// Runs a step of the active session. If it throws, the session ends where it is.
fn step<T>(ctx: &mut Ctx, action: impl FnOnce(&mut Ctx) -> Result<T>) -> Result<T> {
    action(ctx).inspect_err(|Thrown| {
        ACTIVE.set(None);
        handler::abandon();
        files::close();
    })
}

/// Closes the session without writing it. Gives whether there was one.
#[php_function("session_abort(): bool")]
fn abort(ctx: &mut Ctx) -> Result<bool> {
    let Some(storage) = ACTIVE.get() else { return Ok(false) };
    let outcome = storage.close(ctx);
    ACTIVE.set(None);
    outcome.map(|()| true)
}

fn abort_with_warning(ctx: &mut Ctx, storage: Storage, what: &str) -> Result<bool> {
    abort(ctx)?;
    refuse(ctx, storage.failure(what))
}

fn abort_with_error(ctx: &mut Ctx, storage: Storage, what: &str) -> Result<bool> {
    abort(ctx)?;
    Err(ctx.error(storage.failure(what)))
}

fn new_variables() -> Ref {
    let (name, variables) = (literal!("_SESSION"), Ref::new(Array::new().into()));
    scope::globals().bind(&name, variables.clone().into());
    VARIABLES.replace(Some(variables.clone()));
    variables
}

fn variables() -> Option<Array> {
    VARIABLES.borrow().as_ref()?.get().as_array().cloned()
}

fn clear_variables(ctx: &mut Ctx) -> Result<()> {
    let bound = VARIABLES.borrow().clone().filter(|_| variables().is_some());
    bound.map_or(Ok(()), |bound| bound.assign(ctx, Array::new()))
}

#[php_function("session_encode(): string|false")]
fn encode(ctx: &mut Ctx) -> Result<Option<Str>> {
    match Format::chosen().zip(variables()) {
        Some((format, variables)) => format.encode(ctx, variables),
        None => refuse(ctx, "Cannot encode non-existent session").map(|_| None),
    }
}

fn decode(ctx: &mut Ctx, data: &[u8]) -> Result<bool> {
    let Some(format) = Format::chosen() else { return Ok(false) };
    let bound = VARIABLES.borrow().clone().filter(|_| format != Format::Whole);
    let outcome = format.decode(ctx, data, &bound.unwrap_or_else(new_variables));
    if matches!(outcome, Ok(true)) {
        return outcome;
    }
    let discard = |ctx: &mut Ctx| {
        destroy(ctx)?;
        new_variables();
        refuse(ctx, "Failed to decode session object. Session has been destroyed")
    };
    if outcome.is_ok() { discard(ctx) } else { ctx.with_exception_aside(discard).and(outcome) }
}

fn is_time_to_collect() -> bool {
    let mut random = [0; 8];
    os::random(&mut random);
    (u64::from_le_bytes(random) % GC_DIVISOR.int().max(1) as u64) < GC_PROBABILITY.int() as u64
}

/// Opens the storage, settles the ID and reads the data.
fn load(ctx: &mut Ctx, storage: Storage, mut needs_cookie: bool) -> Result<bool> {
    ACTIVE.set(Some(storage));
    if !storage.open(ctx)? {
        return abort_with_warning(ctx, storage, "Failed to initialize storage module");
    }
    if current_id().is_empty() || USE_STRICT_MODE.flag() && storage.has(ctx, &current_id())? == Some(false) {
        ID.replace(Some(storage.create_id(ctx)?));
        needs_cookie = true;
    }
    transport::announce(ctx, &current_id(), needs_cookie)?;
    new_variables();
    let Some(data) = storage.read(ctx, &current_id())? else {
        return abort_with_warning(ctx, storage, "Failed to read session data");
    };
    if is_time_to_collect() {
        storage.collect(ctx)?;
    }
    STORED.replace(Some(data.clone()));
    let is_decoded = decode(ctx, &data)?;
    STARTED_AT.replace(ctx.location());
    Ok(is_decoded)
}

fn start(ctx: &mut Ctx) -> Result<bool> {
    let unknown =
        |kind: &str, name: Str| text!("Cannot find session {} handler \"{}\" - session startup failed", kind, name);
    let Some(storage) = Storage::chosen() else { return refuse(ctx, unknown("save", SAVE_HANDLER.text())) };
    if Format::chosen().is_none() {
        return refuse(ctx, unknown("serialization", SERIALIZE_HANDLER.text()));
    }
    if !WILL_BE_CLOSED.replace(true) {
        lifecycle::on_cleanup(Box::new(|ctx| write_and_close(ctx).map(drop)));
    }
    let received = ID.borrow().is_none().then(transport::received_id).flatten();
    let id = received.clone().unwrap_or_else(current_id);
    // The ID may be written into a page.
    ID.replace(Some(id).filter(|id| !id.iter().any(|byte| b"\r\n\t <>'\"\\".contains(byte))));
    let is_started = step(ctx, |ctx| Ok(load(ctx, storage, received.is_none())? && transport::limit_caching(ctx)?));
    if !matches!(is_started, Ok(true)) {
        ID.take();
        abort(ctx)?;
    }
    is_started
}

pub fn start_automatically(ctx: &mut Ctx) -> Result<()> {
    if session_status() == PHP_SESSION_NONE { start(ctx).map(drop) } else { Ok(()) }
}

/// Applies the options that are settings, and gives the other one, `read_and_close`.
fn apply_options(ctx: &mut Ctx, options: &Array) -> Result<bool> {
    let mut only_reads = false;
    for (key, value) in options {
        let Key::Str(name) = key else {
            return Err(ctx.argument_value_error(1, "must be of type array with keys as string"));
        };
        let (value, option) = (value.to_plain(), text!("{}(): Option \"{}\"", ctx.builtin_name(), name));
        match &value {
            Value::Str(text) if name == "read_and_close" && numeric::parse(text).is_none() => {
                return Err(ctx.type_error(text!(
                    "{} value must be of type compatible with int, \"{}\" given",
                    option,
                    text
                )));
            }
            Value::Str(_) | Value::Int(_) | Value::Bool(_) if name == "read_and_close" => {
                only_reads = value.to_int(ctx)? != 0
            }
            Value::Str(_) | Value::Int(_) | Value::Bool(_) => {
                let setting = ini::find(&text!("session.{}", name)).filter(|it| it.access & ini::access::USER != 0);
                let text = value.to_str(ctx)?;
                if !setting.map_or(Ok(false), |setting| setting.set(ctx, text))? {
                    ctx.builtin_warning(text!("Setting option \"{}\" failed", name))?;
                }
            }
            _ => {
                return Err(ctx.type_error(text!(
                    "{} must be of type string|int|bool, {} given",
                    option,
                    value.type_name()
                )));
            }
        }
    }
    Ok(only_reads)
}

#[php_function("session_start(array $options = []): bool")]
fn session_start(ctx: &mut Ctx, options: &Array) -> Result<bool> {
    if is_active() {
        ctx.builtin_notice(with_origin(text!("Ignoring session_start() because a session is already active")))?;
        return Ok(true);
    }
    if USE_COOKIES.flag() && !has_time(ctx, "Session cannot be started")? {
        return Ok(false);
    }
    let only_reads = apply_options(ctx, options)?;
    if !start(ctx)? {
        return clear_variables(ctx).map(|()| false);
    }
    if only_reads { abort(ctx) } else { Ok(true) }
}

fn write(ctx: &mut Ctx, storage: Storage) -> Result<()> {
    let (data, id) = (encode(ctx)?, current_id());
    let is_unchanged = LAZY_WRITE.flag() && data.is_some() && data == *STORED.borrow();
    let data = data.unwrap_or_default();
    if if is_unchanged { storage.touch(ctx, &id, &data) } else { storage.write(ctx, &id, &data) }? {
        return Ok(());
    }
    ctx.builtin_warning(match storage {
        Storage::Files => text!(
            "Failed to write session data (files). Please verify that the current setting of session.save_path is correct ({})",
            SAVE_PATH.text()
        ),
        Storage::Handler => text!(
            "Failed to write session data using user defined save handler. (session.save_path: {}, handler: {})",
            SAVE_PATH.text(),
            handler::describe_writer(is_unchanged)
        ),
    })
}

#[php_function("session_write_close(): bool", alias = "session_commit")]
fn write_and_close(ctx: &mut Ctx) -> Result<bool> {
    let Some(storage) = ACTIVE.get() else { return Ok(false) };
    if variables().is_some() {
        step(ctx, |ctx| write(ctx, storage))?;
    }
    abort(ctx).map(|_| true)
}

#[php_function("session_destroy(): bool")]
fn destroy(ctx: &mut Ctx) -> Result<bool> {
    let Some(storage) = ACTIVE.get() else { return refuse(ctx, "Trying to destroy uninitialized session") };
    let outcome = step(ctx, |ctx| {
        let is_destroyed = storage.destroy(ctx, &current_id())? || refuse(ctx, "Session object destruction failed")?;
        abort(ctx).map(|_| is_destroyed)
    });
    VARIABLES.take();
    ID.take();
    STORED.take();
    STARTED_AT.take();
    outcome
}

/// An ID that the storage does not have, as far as it can tell.
fn unused_id(ctx: &mut Ctx, storage: Storage) -> Result<Option<Str>> {
    for _ in 0..ID_ATTEMPTS {
        let id = storage.create_id(ctx)?;
        if storage.has(ctx, &id)? != Some(true) {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

fn regenerate(ctx: &mut Ctx, storage: Storage, deletes_old: bool) -> Result<bool> {
    if deletes_old {
        if !storage.destroy(ctx, &current_id())? {
            return abort_with_warning(ctx, storage, "Session object destruction failed. ID");
        }
    } else {
        let data = encode(ctx)?.unwrap_or_default();
        if !storage.write(ctx, &current_id(), &data)? {
            return abort_with_warning(ctx, storage, "Session write failed. ID");
        }
    }
    storage.close(ctx)?;
    STORED.take();
    ID.take();
    if !storage.open(ctx)? {
        return abort_with_error(ctx, storage, "Failed to open session");
    }
    let unused = if USE_STRICT_MODE.flag() { unused_id(ctx, storage)? } else { None };
    ID.replace(Some(unused.map_or_else(|| storage.create_id(ctx), Ok)?));
    if storage.read(ctx, &current_id())?.is_none() {
        return abort_with_error(ctx, storage, "Failed to create(read) session ID");
    }
    transport::announce(ctx, &current_id(), true).map(|()| true)
}

#[php_function("session_regenerate_id(bool $delete_old_session = false): bool")]
fn session_regenerate_id(ctx: &mut Ctx, deletes_old: bool) -> Result<bool> {
    let Some(storage) = ACTIVE.get() else {
        return refuse(ctx, "Session ID cannot be regenerated when there is no active session");
    };
    Ok(has_time(ctx, "Session ID cannot be regenerated")? && step(ctx, |ctx| regenerate(ctx, storage, deletes_old))?)
}

#[php_function("session_id(?string $id = null): string|false")]
fn session_id(ctx: &mut Ctx, id: Option<Str>) -> Result<Option<Str>> {
    let old = Some(Str::from(until_nul(&current_id())));
    if let Some(id) = id {
        if !is_inactive(ctx, "ID")? || USE_COOKIES.flag() && !has_time(ctx, "Session ID cannot be changed")? {
            return Ok(None);
        }
        ID.replace(Some(id));
    }
    Ok(old)
}

#[php_function("session_create_id(path $prefix = \"\"): string|false")]
fn session_create_id(ctx: &mut Ctx, prefix: &[u8]) -> Result<Option<Str>> {
    if prefix.len() > id::LONGEST {
        return Err(ctx.argument_value_error(1, text!("cannot be longer than {} characters", id::LONGEST)));
    }
    if !prefix.is_empty() && !id::is_well_formed(prefix) {
        return refuse(ctx, text!("Prefix cannot contain special characters. {}", id::RULE)).map(|_| None);
    }
    let storage = ACTIVE.get().filter(|_| !handler::is_running());
    match storage.map_or_else(|| Ok(Some(id::generate())), |storage| unused_id(ctx, storage))? {
        Some(id) => Ok(Some(text!("{}{}", prefix, id))),
        None => refuse(ctx, "Failed to create new ID").map(|_| None),
    }
}

#[php_function("session_decode(string $data): bool")]
fn session_decode(ctx: &mut Ctx, data: &[u8]) -> Result<bool> {
    if is_active() {
        decode(ctx, data)
    } else {
        refuse(ctx, "Session data cannot be decoded when there is no active session")
    }
}

#[php_function("session_reset(): bool")]
fn session_reset(ctx: &mut Ctx) -> Result<bool> {
    ACTIVE.get().map_or(Ok(false), |storage| step(ctx, |ctx| load(ctx, storage, false)).map(|_| true))
}

#[php_function("session_unset(): bool")]
fn session_unset(ctx: &mut Ctx) -> Result<bool> {
    if is_active() { clear_variables(ctx).map(|()| true) } else { Ok(false) }
}

#[php_function("session_gc(): int|false")]
fn session_gc(ctx: &mut Ctx) -> Result<Option<i64>> {
    match ACTIVE.get() {
        Some(storage) => storage.collect(ctx),
        None => refuse(ctx, "Session cannot be garbage collected when there is no active session").map(|_| None),
    }
}

#[php_function("session_status(): int")]
fn session_status() -> i64 {
    match Storage::chosen().zip(Format::chosen()) {
        _ if is_active() => PHP_SESSION_ACTIVE,
        Some(_) => PHP_SESSION_NONE,
        None => PHP_SESSION_DISABLED,
    }
}
