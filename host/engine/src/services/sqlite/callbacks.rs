//! Functions, aggregates and collations that the program defines.

use std::ffi::{CStr, c_int, c_void};
use std::rc::Rc;

use libsqlite3_sys::*;
use phpc_abi::sqlite::Datum::{self, Blob, Float, Int, Null, Text};
use phpc_abi::sqlite::{Callback, decode, encode};

use super::{Connection, Scope};

/// What SQLite keeps with a definition. It goes when the connection does, at the latest.
struct Definition {
    connection: *const Connection,
    id: i64,
}

impl Definition {
    fn for_sqlite(connection: &Rc<Connection>, id: i64) -> *mut c_void {
        Box::into_raw(Box::new(Self { connection: Rc::as_ptr(connection), id })).cast()
    }

    /// # Safety
    /// The pointer is from `for_sqlite`, and SQLite has just passed it to a callback.
    unsafe fn parts<'a>(definition: *mut c_void) -> (&'a Connection, Datum<'static>) {
        // SAFETY: the caller's promise.
        unsafe {
            let Self { connection, id } = *definition.cast();
            (&*connection, Int(id))
        }
    }

    unsafe extern "C" fn destroy(definition: *mut c_void) {
        // SAFETY: SQLite calls this once, with what `for_sqlite` gave.
        drop(unsafe { Box::from_raw(definition.cast::<Self>()) });
    }
}

pub(super) fn define_function(
    connection: &Rc<Connection>,
    name: &CStr,
    count: c_int,
    flags: c_int,
    is_aggregate: bool,
    id: i64,
) -> c_int {
    // SAFETY: the connection is open. SQLite destroys the definition even if it fails.
    unsafe {
        sqlite3_create_function_v2(
            connection.raw,
            name.as_ptr(),
            count,
            SQLITE_UTF8 | flags,
            Definition::for_sqlite(connection, id),
            (!is_aggregate).then_some(call_function),
            is_aggregate.then_some(step_aggregate),
            is_aggregate.then_some(end_aggregate),
            Some(Definition::destroy),
        )
    }
}

pub(super) fn define_collation(connection: &Rc<Connection>, name: &CStr, id: i64) -> c_int {
    let (definition, destroy) = (Definition::for_sqlite(connection, id), Definition::destroy);
    // SAFETY: the connection is open. SQLite takes the definition only if it succeeds.
    unsafe {
        let code = sqlite3_create_collation_v2(
            connection.raw,
            name.as_ptr(),
            SQLITE_UTF8,
            definition,
            Some(compare),
            Some(destroy),
        );
        if code != SQLITE_OK {
            destroy(definition);
        }
        code
    }
}

/// If the program has ended, the statement is interrupted, so that it commits nothing.
fn ask<'a>(connection: &Connection, callback: Callback, arguments: impl Iterator<Item = Datum<'a>>) -> Vec<u8> {
    let message = encode([Int(callback as i64)].into_iter().chain(arguments));
    connection.callbacks.update(|count| count + 1);
    let answer = Scope::with(|scope| scope.ask(message)).flatten();
    connection.callbacks.update(|count| count - 1);
    answer.unwrap_or_else(|| {
        // SAFETY: the connection is open.
        unsafe { sqlite3_interrupt(connection.raw) };
        Vec::new()
    })
}

pub(super) fn ask_number<'a>(
    connection: &Connection,
    callback: Callback,
    arguments: impl Iterator<Item = Datum<'a>>,
) -> Option<c_int> {
    match decode(&ask(connection, callback, arguments)).next() {
        Some(Int(number)) => Some(number as c_int),
        _ => None,
    }
}

/// # Safety
/// Unless the length is zero, there are that many bytes, which outlive the result.
unsafe fn bytes<'a>(start: *const c_void, length: c_int) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start.cast(), length as usize) } }
}

/// Gives nothing if there is no memory for its bytes.
///
/// # Safety
/// The value is one that SQLite has just given, and it outlives the result.
pub(super) unsafe fn datum<'a>(value: *mut sqlite3_value) -> Option<Datum<'a>> {
    // SAFETY: the caller's promise. The length is asked for after the bytes, as SQLite requires.
    unsafe {
        let contents = |start: *const c_void| match sqlite3_value_bytes(value) {
            1.. if start.is_null() => None,
            length => Some(bytes(start, length)),
        };
        Some(match sqlite3_value_type(value) {
            SQLITE_INTEGER => Int(sqlite3_value_int64(value)),
            SQLITE_FLOAT => Float(sqlite3_value_double(value)),
            SQLITE_TEXT => Text(contents(sqlite3_value_text(value).cast())?),
            SQLITE_BLOB => Blob(contents(sqlite3_value_blob(value))?),
            _ => Null,
        })
    }
}

/// # Safety
/// SQLite has just passed the context and the values to a callback of [`define_function`].
unsafe fn forward(context: *mut sqlite3_context, callback: Callback, count: c_int, values: *mut *mut sqlite3_value) {
    // SAFETY: the caller's promise.
    unsafe {
        let (connection, id) = Definition::parts(sqlite3_user_data(context));
        let mut arguments = vec![Some(id)];
        if callback != Callback::Function {
            let group = sqlite3_aggregate_context(context, size_of::<i64>() as c_int).cast::<i64>().as_mut();
            arguments.push(group.map(|group| {
                if *group == 0 {
                    *group = Scope::with(|scope| scope.session.next_number()).unwrap_or_default();
                }
                Int(*group)
            }));
        }
        arguments.extend((0..count as usize).map(|index| datum(*values.add(index))));
        let size = |datum: &Datum<'_>| if let Text(bytes) | Blob(bytes) = datum { bytes.len() } else { 0 };
        if arguments.contains(&None) || !Scope::has_room(arguments.iter().flatten().map(size).sum()) {
            return sqlite3_result_error_nomem(context);
        }
        let answer = ask(connection, callback, arguments.into_iter().flatten());
        match decode(&answer).next() {
            None => sqlite3_result_error(context, c"".as_ptr(), 0),
            Some(_) if callback == Callback::AggregateStep => {}
            Some(Null) => sqlite3_result_null(context),
            Some(Int(number)) => sqlite3_result_int64(context, number),
            Some(Float(number)) => sqlite3_result_double(context, number),
            Some(Text(text) | Blob(text)) => {
                let (start, length) = (text.as_ptr().cast(), text.len() as u64);
                sqlite3_result_text64(context, start, length, SQLITE_TRANSIENT(), SQLITE_UTF8 as u8);
            }
        }
    }
}

unsafe extern "C" fn call_function(context: *mut sqlite3_context, count: c_int, values: *mut *mut sqlite3_value) {
    // SAFETY: only SQLite calls this.
    unsafe { forward(context, Callback::Function, count, values) }
}

unsafe extern "C" fn step_aggregate(context: *mut sqlite3_context, count: c_int, values: *mut *mut sqlite3_value) {
    // SAFETY: only SQLite calls this.
    unsafe { forward(context, Callback::AggregateStep, count, values) }
}

unsafe extern "C" fn end_aggregate(context: *mut sqlite3_context) {
    // SAFETY: only SQLite calls this.
    unsafe { forward(context, Callback::AggregateEnd, 0, std::ptr::null_mut()) }
}

unsafe extern "C" fn compare(
    definition: *mut c_void,
    left_length: c_int,
    left: *const c_void,
    right_length: c_int,
    right: *const c_void,
) -> c_int {
    // SAFETY: only SQLite calls this.
    let ((connection, id), left, right) =
        unsafe { (Definition::parts(definition), bytes(left, left_length), bytes(right, right_length)) };
    ask_number(connection, Callback::Compare, [id, Text(left), Text(right)].into_iter()).unwrap_or(0)
}
