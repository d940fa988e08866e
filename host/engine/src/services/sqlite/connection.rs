//! Calls on a connection.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::{null, null_mut};
use std::rc::Rc;

use libsqlite3_sys::*;
use phpc_abi::sqlite::Datum::{self, Int, Null, Text};
use phpc_abi::sqlite::{Call, Callback, encode};
use rustix::io::{Errno, Result};

use super::{Blob, Handle, Scope, Session, Statement, c_string, c_text, callbacks, math, numbers};

/// The flags of `sqlite3_open_v2` that a program may choose.
const OPEN_FLAGS: c_int = SQLITE_OPEN_READONLY
    | SQLITE_OPEN_READWRITE
    | SQLITE_OPEN_CREATE
    | SQLITE_OPEN_URI
    | SQLITE_OPEN_MEMORY
    | SQLITE_OPEN_SHAREDCACHE
    | SQLITE_OPEN_PRIVATECACHE
    | SQLITE_OPEN_NOFOLLOW
    | SQLITE_OPEN_EXRESCODE;
const FUNCTION_FLAGS: c_int = SQLITE_DETERMINISTIC | SQLITE_DIRECTONLY | SQLITE_INNOCUOUS;
const STEPS_BETWEEN_CHECKS: c_int = 1000;

pub(super) struct Connection {
    pub raw: *mut sqlite3,
    has_authorizer: Cell<bool>,
    is_authorizing: Cell<bool>,
    /// How many times SQLite has called the program and still waits for its answer.
    pub callbacks: Cell<usize>,
}

impl Drop for Connection {
    fn drop(&mut self) {
        // SAFETY: its statements and blobs each held a count of it, so they are gone.
        unsafe { sqlite3_close(self.raw) };
    }
}

impl Connection {
    pub fn open(session: &Session, name: &[u8], flags: c_int) -> Vec<u8> {
        let mut raw = null_mut();
        // SAFETY: the texts end with zero. SQLite takes the null that a failure may leave as "out of memory".
        unsafe {
            let code =
                sqlite3_open_v2(c_string(name).as_ptr(), &mut raw, flags & OPEN_FLAGS, session.vfs.name().as_ptr());
            let (has_authorizer, is_authorizing, callbacks) = Default::default();
            let connection = Rc::new(Self { raw, has_authorizer, is_authorizing, callbacks });
            let code = if code == SQLITE_OK { connection.set_up(session) } else { code };
            let outcome = match code {
                SQLITE_OK => session.add(Handle::Connection(connection.clone())),
                _ => c_text(sqlite3_errmsg(raw)),
            };
            encode([Int(code.into()), outcome])
        }
    }

    fn set_up(self: &Rc<Self>, session: &Session) -> c_int {
        // SAFETY: the connection is open, and each option gets the arguments that it takes.
        unsafe {
            // The crate's build has this on, and SQLite's own has it off.
            sqlite3_db_config(self.raw, SQLITE_DBCONFIG_ENABLE_FKEY, 0, null_mut::<c_int>());
            self.install_authorizer();
            // It takes and gives addresses of native code.
            for count in [1, 2] {
                let name = c"fts3_tokenizer".as_ptr();
                let code =
                    sqlite3_create_function_v2(self.raw, name, count, SQLITE_UTF8, null_mut(), None, None, None, None);
                if code != SQLITE_OK {
                    return code;
                }
            }
            math::define(self.raw);
            if session.deadline.is_some() {
                sqlite3_progress_handler(self.raw, STEPS_BETWEEN_CHECKS, Some(is_out_of_time), null_mut());
            }
            if !session.rights.is_sandbox() {
                return SQLITE_OK;
            }
            // No folder for temporary files need be granted.
            self.execute(c"PRAGMA temp_store = MEMORY")
        }
    }

    pub fn is_authorizing(&self) -> bool {
        self.is_authorizing.get()
    }

    fn install_authorizer(self: &Rc<Self>) -> c_int {
        // SAFETY: the connection outlives its last call of the authorizer.
        unsafe { sqlite3_set_authorizer(self.raw, Some(authorize), Rc::as_ptr(self).cast_mut().cast()) }
    }

    fn execute(&self, sql: &CStr) -> c_int {
        // SAFETY: the connection is open.
        unsafe { sqlite3_exec(self.raw, sql.as_ptr(), None, null_mut(), null_mut()) }
    }

    pub fn serve(self: &Rc<Self>, session: &Session, call: Call, arguments: &[Datum<'_>]) -> Result<Vec<u8>> {
        let raw = self.raw;
        // SAFETY: the connection is open, and each text outlives the call that takes it.
        let code = unsafe {
            match (call, arguments) {
                (Call::LastError, []) => {
                    let [code, extended] = [sqlite3_errcode(raw), sqlite3_extended_errcode(raw)].map(i64::from);
                    return Ok(encode([Int(code), Int(extended), c_text(sqlite3_errmsg(raw))]));
                }
                (Call::Progress, []) => {
                    let in_transaction = (sqlite3_get_autocommit(raw) == 0).into();
                    return Ok(encode(
                        [sqlite3_changes64(raw), sqlite3_last_insert_rowid(raw), in_transaction].map(Int),
                    ));
                }
                (Call::Prepare, &[Text(sql)]) => return Ok(Statement::prepare(session, self, sql)),
                (Call::OpenBlob, _) => return Blob::open(session, self, arguments),
                (Call::LoadExtension, &[Text(path)]) => return Ok(self.load_extension(session, path)),
                (Call::Execute, &[Text(sql)]) => self.execute(&c_string(sql)),
                (Call::SetBusyTimeout, &[Int(milliseconds)]) => sqlite3_busy_timeout(raw, milliseconds as c_int),
                (Call::SetExtendedCodes, &[Int(whether)]) => sqlite3_extended_result_codes(raw, whether as c_int),
                (Call::SetDefensive, []) => sqlite3_db_config(raw, SQLITE_DBCONFIG_DEFENSIVE, 1, null_mut::<c_int>()),
                (Call::SetAuthorizer, &[Int(whether)]) => {
                    self.has_authorizer.set(whether != 0);
                    self.install_authorizer()
                }
                (Call::DefineFunction | Call::DefineAggregate, &[Text(name), Int(count), Int(flags), Int(id)]) => {
                    let (flags, is_aggregate) = (flags as c_int & FUNCTION_FLAGS, call == Call::DefineAggregate);
                    callbacks::define_function(self, &c_string(name), count as c_int, flags, is_aggregate, id)
                }
                (Call::DefineCollation, &[Text(name), Int(id)]) => {
                    callbacks::define_collation(self, &c_string(name), id)
                }
                (Call::LoadImage, &[Datum::Blob(bytes)]) => self.load_image(bytes)?,
                (Call::Backup, &[Text(database), Int(target), Text(target_database)]) => {
                    let Handle::Connection(target) = session.get(target)? else { return Err(Errno::BADF) };
                    self.back_up(&c_string(database), &target, &c_string(target_database))?
                }
                _ => return Err(Errno::INVAL),
            }
        };
        Ok(numbers([code]))
    }

    fn load_image(&self, bytes: &[u8]) -> Result<c_int> {
        // SAFETY: the copy has room for the bytes, SQLite frees it, and no statement uses what it replaces.
        unsafe {
            if !sqlite3_next_stmt(self.raw, null_mut()).is_null() {
                return Err(Errno::BUSY);
            }
            let (copy, size) = (sqlite3_malloc64(bytes.len() as u64 + 1).cast::<u8>(), bytes.len() as i64);
            if copy.is_null() {
                return Ok(SQLITE_NOMEM);
            }
            copy.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            // A database in memory cannot have a write-ahead log, which these two bytes of the header would ask for.
            if bytes.get(18..20) == Some(&[2, 2]) {
                copy.add(18).write_bytes(1, 2);
            }
            let flags = SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_READONLY;
            Ok(sqlite3_deserialize(self.raw, c"main".as_ptr(), copy, size, size, flags))
        }
    }

    fn back_up(&self, database: &CStr, target: &Self, target_database: &CStr) -> Result<c_int> {
        if target.callbacks.get() > 0 {
            return Err(Errno::BUSY);
        }
        // SAFETY: both connections are open, and the backup is finished before either is used again.
        unsafe {
            let backup = sqlite3_backup_init(target.raw, target_database.as_ptr(), self.raw, database.as_ptr());
            if backup.is_null() {
                return Ok(sqlite3_errcode(target.raw));
            }
            sqlite3_backup_step(backup, -1);
            Ok(sqlite3_backup_finish(backup))
        }
    }

    fn load_extension(&self, session: &Session, path: &[u8]) -> Vec<u8> {
        if session.rights.is_sandbox() {
            return encode([Text(b"a sandboxed program cannot load native code")]);
        }
        let mut error = null_mut();
        // SAFETY: the program may do all that the user may, which includes running a library.
        unsafe {
            let allow = |whether: c_int| {
                sqlite3_db_config(self.raw, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, whether, null_mut::<c_int>())
            };
            allow(1);
            let code = sqlite3_load_extension(self.raw, c_string(path).as_ptr(), null(), &mut error);
            allow(0);
            let why = if error.is_null() { sqlite3_errstr(code) } else { error };
            let reply = encode([if code == SQLITE_OK { Null } else { c_text(why) }]);
            sqlite3_free(error.cast());
            reply
        }
    }
}

extern "C" fn is_out_of_time(_: *mut c_void) -> c_int {
    Scope::time_left().is_some_and(|left| left.is_zero()).into()
}

/// What the host says to an action, before the program is asked.
fn host_verdict(action: c_int, [first, second, ..]: [Datum<'_>; 4]) -> c_int {
    let is = |datum: Datum<'_>, name: &[u8]| matches!(datum, Text(text) if text.eq_ignore_ascii_case(name));
    let is_sandboxed = || Scope::with(|scope| scope.session.rights.is_sandbox()) != Some(false);
    match action {
        // SQLite's own threads would be outside any scope. It works as well without them.
        SQLITE_PRAGMA if is(first, b"threads") && second != Null => SQLITE_IGNORE,
        // These are set for the whole process.
        SQLITE_PRAGMA
            if [&b"temp_store_directory"[..], b"soft_heap_limit", b"hard_heap_limit"]
                .iter()
                .any(|name| is(first, name))
                && is_sandboxed() =>
        {
            SQLITE_DENY
        }
        _ => SQLITE_OK,
    }
}

unsafe extern "C" fn authorize(
    connection: *mut c_void,
    action: c_int,
    first: *const c_char,
    second: *const c_char,
    database: *const c_char,
    trigger: *const c_char,
) -> c_int {
    // SAFETY: `install_authorizer` gave the connection, and the texts last for the call.
    let (connection, texts) =
        unsafe { (&*connection.cast::<Connection>(), [first, second, database, trigger].map(|text| c_text(text))) };
    let verdict = host_verdict(action, texts);
    if verdict != SQLITE_OK || !connection.has_authorizer.get() {
        return verdict;
    }
    connection.is_authorizing.set(true);
    let verdict = callbacks::ask_number(connection, Callback::Authorize, [Int(action.into())].into_iter().chain(texts));
    connection.is_authorizing.set(false);
    verdict.unwrap_or(SQLITE_DENY)
}
