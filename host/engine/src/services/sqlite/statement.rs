//! Calls on a prepared statement.

use std::cell::Cell;
use std::ffi::c_int;
use std::ptr::null_mut;
use std::rc::Rc;

use libsqlite3_sys::*;
use phpc_abi::sqlite::Datum::{self, Blob, Float, Int, Null, Text};
use phpc_abi::sqlite::{Call, encode};
use rustix::io::{Errno, Result};

use super::{Connection, Handle, Scope, Session, c_string, c_text, callbacks, numbers};

pub(super) struct Statement {
    raw: *mut sqlite3_stmt,
    is_in_use: Cell<bool>,
    pub connection: Rc<Connection>,
}

impl Drop for Statement {
    fn drop(&mut self) {
        // SAFETY: a call that uses the statement holds a count of it.
        unsafe { sqlite3_finalize(self.raw) };
    }
}

impl Statement {
    pub fn prepare(session: &Session, connection: &Rc<Connection>, sql: &[u8]) -> Vec<u8> {
        let mut raw = null_mut();
        // SAFETY: the connection is open, and SQLite copies the text.
        let code = unsafe { sqlite3_prepare_v2(connection.raw, c_string(sql).as_ptr(), -1, &mut raw, null_mut()) };
        let statement = (!raw.is_null()).then(|| Self { raw, is_in_use: false.into(), connection: connection.clone() });
        encode([Int(code.into()), statement.map_or(Null, |statement| session.add(Handle::Statement(statement.into())))])
    }

    pub fn serve(&self, call: Call, arguments: &[Datum<'_>]) -> Result<Vec<u8>> {
        if self.is_in_use.replace(true) {
            return Err(Errno::BUSY);
        }
        let reply = self.serve_alone(call, arguments);
        self.is_in_use.set(false);
        reply
    }

    fn serve_alone(&self, call: Call, arguments: &[Datum<'_>]) -> Result<Vec<u8>> {
        let raw = self.raw;
        // SAFETY: the statement is live and not running, and each text is copied before the next call could free it.
        Ok(unsafe {
            match (call, arguments) {
                (Call::Step, []) => self.step()?,
                (Call::Bind, &[Int(position), datum]) => numbers([self.bind(position.try_into().unwrap_or(0), datum)]),
                (Call::ClearBindings, []) => numbers([sqlite3_clear_bindings(raw)]),
                (Call::Reset, []) => numbers([sqlite3_reset(raw)]),
                (Call::SetExplain, &[Int(mode)]) => numbers([sqlite3_stmt_explain(raw, mode as c_int)]),
                (Call::FindParameter, &[Text(name)]) => {
                    numbers([sqlite3_bind_parameter_index(raw, c_string(name).as_ptr())])
                }
                (Call::Describe, []) => numbers([
                    sqlite3_bind_parameter_count(raw),
                    sqlite3_column_count(raw),
                    sqlite3_stmt_readonly(raw),
                    sqlite3_stmt_busy(raw),
                    sqlite3_stmt_isexplain(raw),
                ]),
                (Call::Columns, []) => encode((0..sqlite3_column_count(raw)).flat_map(|column| {
                    [sqlite3_column_name, sqlite3_column_decltype, sqlite3_column_table_name]
                        .map(|describe| c_text(describe(raw, column)))
                })),
                (Call::Sql, [Int(0)]) => encode([c_text(sqlite3_sql(raw))]),
                (Call::Sql, [Int(_)]) => {
                    let text = sqlite3_expanded_sql(raw);
                    let reply = encode([c_text(text)]);
                    sqlite3_free(text.cast());
                    reply
                }
                _ => return Err(Errno::INVAL),
            }
        })
    }

    fn step(&self) -> Result<Vec<u8>> {
        // SAFETY: only this thread uses the connection, and each value is copied at once.
        unsafe {
            let mut reply = numbers([sqlite3_step(self.raw)]);
            for column in 0..sqlite3_data_count(self.raw) {
                callbacks::datum(sqlite3_column_value(self.raw, column)).ok_or(Errno::NOMEM)?.encode(&mut reply);
                if !Scope::has_room(reply.len()) {
                    return Err(Errno::NOMEM);
                }
            }
            Ok(reply)
        }
    }

    fn bind(&self, position: c_int, datum: Datum<'_>) -> c_int {
        let (raw, copy) = (self.raw, SQLITE_TRANSIENT());
        // SAFETY: SQLite checks the position, and copies the bytes.
        unsafe {
            match datum {
                Null => sqlite3_bind_null(raw, position),
                Int(number) => sqlite3_bind_int64(raw, position, number),
                Float(number) => sqlite3_bind_double(raw, position, number),
                Text(text) => {
                    sqlite3_bind_text64(raw, position, text.as_ptr().cast(), text.len() as u64, copy, SQLITE_UTF8 as u8)
                }
                Blob(bytes) => sqlite3_bind_blob64(raw, position, bytes.as_ptr().cast(), bytes.len() as u64, copy),
            }
        }
    }
}
