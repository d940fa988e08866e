//! Calls on an open blob.

use std::ffi::c_int;
use std::rc::Rc;

use libsqlite3_sys::*;
use phpc_abi::sqlite::Datum::{self, Int, Text};
use phpc_abi::sqlite::{Call, encode};
use rustix::io::{Errno, Result};

use super::{Connection, Handle, Scope, Session, c_string, numbers};

pub(super) struct Blob {
    raw: *mut sqlite3_blob,
    pub connection: Rc<Connection>,
}

impl Drop for Blob {
    fn drop(&mut self) {
        // SAFETY: a call that uses the blob holds a count of it.
        unsafe { sqlite3_blob_close(self.raw) };
    }
}

impl Blob {
    pub fn open(session: &Session, connection: &Rc<Connection>, arguments: &[Datum<'_>]) -> Result<Vec<u8>> {
        let &[Text(database), Text(table), Text(column), Int(row), Int(writable)] = arguments else {
            return Err(Errno::INVAL);
        };
        let names = [database, table, column].map(c_string);
        let ([database, table, column], mut raw) = (names.each_ref().map(|name| name.as_ptr()), std::ptr::null_mut());
        // SAFETY: the connection is open, and so is the blob once that has succeeded.
        Ok(unsafe {
            match sqlite3_blob_open(connection.raw, database, table, column, row, writable as c_int, &mut raw) {
                SQLITE_OK => {
                    let handle = session.add(Handle::Blob(Rc::new(Self { raw, connection: connection.clone() })));
                    encode([Int(SQLITE_OK.into()), handle, Int(sqlite3_blob_bytes(raw).into())])
                }
                failure => numbers([failure]),
            }
        })
    }

    pub fn serve(&self, call: Call, arguments: &[Datum<'_>]) -> Result<Vec<u8>> {
        let narrow = |number: i64| c_int::try_from(number).map_err(|_| Errno::INVAL);
        // SAFETY: the blob is open, each buffer has the length that is given, and SQLite checks the range.
        Ok(unsafe {
            match (call, arguments) {
                (Call::ReadBlob, &[Int(offset), Int(length @ 0..)]) => {
                    let length = narrow(length)?.min(sqlite3_blob_bytes(self.raw));
                    if !Scope::has_room(length as usize) {
                        return Err(Errno::NOMEM);
                    }
                    let mut bytes = vec![0_u8; length as usize];
                    let code = sqlite3_blob_read(self.raw, bytes.as_mut_ptr().cast(), length, narrow(offset)?);
                    encode([Int(code.into()), Datum::Blob(&bytes)])
                }
                (Call::WriteBlob, &[Int(offset), Datum::Blob(bytes)]) => {
                    let length = narrow(bytes.len() as i64)?;
                    numbers([sqlite3_blob_write(self.raw, bytes.as_ptr().cast(), length, narrow(offset)?)])
                }
                _ => return Err(Errno::INVAL),
            }
        })
    }
}
