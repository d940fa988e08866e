//! The host's side of [`phpc_abi::sqlite`].
//!
//! The program is not trusted to follow SQLite's rules. It holds numbers and never pointers, a handle lives for as long
//! as a call uses it, and a callback is refused whatever SQLite is in the middle of.

mod blob;
mod callbacks;
mod connection;
mod files;
mod library;
mod math;
mod memory;
mod scope;
mod statement;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char, c_int};
use std::rc::Rc;

use phpc_abi::sqlite::Datum::{self, Int, Null, Text};
use phpc_abi::sqlite::{Call, MAX_NESTING, decode, encode};
use rustix::io::{Errno, Result};
use wasmtime::{Caller, format_err};

use self::blob::Blob;
use self::connection::Connection;
use self::library::Vfs;
use self::scope::Scope;
use self::statement::Statement;
use super::Arguments;
use crate::Rights;
use crate::caps::{Deadline, Share};
use crate::process::{Runtime, State};

#[derive(Clone)]
enum Handle {
    Connection(Rc<Connection>),
    Statement(Rc<Statement>),
    Blob(Rc<Blob>),
}

/// All that one program has open.
struct Session {
    handles: RefCell<HashMap<i64, Handle>>,
    last_number: Cell<i64>,
    rights: Rights,
    share: Share,
    deadline: Option<Deadline>,
    /// How many callbacks are running.
    nesting: Cell<usize>,
    vfs: Vfs,
}

/// Dropping it closes the databases, which rolls back their open transactions.
pub(super) struct Databases(Rc<Session>);

// SAFETY: every other `Rc` into the session is inside it or on the stack of a request, and SQLite is built for threads.
unsafe impl Send for Databases {}

impl Drop for Databases {
    fn drop(&mut self) {
        Scope::new(&self.0, b".", &mut |_| None).enter(|| drop(self.0.handles.take()));
    }
}

pub(super) fn serve(caller: &mut Caller<'_, State>, runtime: Runtime, address: u32) -> wasmtime::Result<i64> {
    let (memory, state) = runtime.memory.data_and_store_mut(&mut *caller);
    let arguments = Arguments::at(memory, address)?;
    let (message, directory) = (arguments.bytes(0)?.to_vec(), arguments.bytes(1)?.to_vec());
    let (callback, callback_argument) = (arguments.number(2) as u64, arguments.number(3) as u32);
    let session = match &state.services.databases {
        Some(databases) => databases.0.clone(),
        None => Session::new(state),
    };
    state.services.databases.get_or_insert_with(|| Databases(session.clone()));

    let mut call_back = |message: Vec<u8>| -> wasmtime::Result<Vec<u8>> {
        let function = runtime.table.get(&mut *caller, callback).and_then(|entry| entry.as_func()?.copied());
        let function = function.ok_or_else(|| format_err!("no callback"))?.typed::<(u32, u32), u64>(&*caller)?;
        let length = message.len() as u32;
        caller.data_mut().services.reply = message;
        let span = function.call(&mut *caller, (callback_argument, length))?;
        let answer = runtime.memory.data(&*caller).get((span >> 32) as usize..);
        Ok(answer.and_then(|rest| rest.get(..span as u32 as usize)).ok_or(Errno::FAULT)?.to_vec())
    };
    // The program may end inside a callback. SQLite then unwinds, and the program is not entered again.
    let mut ending = None;
    let mut ask = |message| match ending {
        None => call_back(message).map_err(|error| ending = Some(error)).ok(),
        Some(_) => None,
    };
    let outcome = Scope::new(&session, &directory, &mut ask).enter(|| session.serve(&message));
    match (ending.or_else(|| caller.data_mut().check_time().err()), outcome) {
        (Some(ending), _) => Err(ending),
        (None, Err(error)) => Ok(-i64::from(error.raw_os_error())),
        (None, Ok(reply)) => {
            let length = reply.len() as i64;
            caller.data_mut().services.reply = reply;
            Ok(length)
        }
    }
}

impl Session {
    fn new(state: &State) -> Rc<Self> {
        let (handles, last_number, nesting) = Default::default();
        let (rights, share, deadline) = (state.process.rights.clone(), state.share.another(), state.deadline);
        Rc::new(Self { handles, last_number, rights, share, deadline, nesting, vfs: Vfs::new() })
    }

    fn next_number(&self) -> i64 {
        self.last_number.update(|number| number + 1);
        self.last_number.get()
    }

    fn add(&self, handle: Handle) -> Datum<'static> {
        let number = self.next_number();
        self.handles.borrow_mut().insert(number, handle);
        Int(number)
    }

    fn get(&self, number: i64) -> Result<Handle> {
        let handle = self.handles.borrow().get(&number).cloned().ok_or(Errno::BADF)?;
        let connection = match &handle {
            Handle::Connection(connection) => connection,
            Handle::Statement(statement) => &statement.connection,
            Handle::Blob(blob) => &blob.connection,
        };
        if connection.is_authorizing() { Err(Errno::BUSY) } else { Ok(handle) }
    }

    fn serve(&self, message: &[u8]) -> Result<Vec<u8>> {
        const LONGEST_CALL: usize = 7;
        let data: Vec<_> = decode(message).take(LONGEST_CALL).collect();
        let [Int(call), arguments @ ..] = &data[..] else { return Err(Errno::INVAL) };
        match (Call::from_number(*call).ok_or(Errno::NOSYS)?, arguments) {
            (Call::Version, []) => Ok(library::version()),
            (Call::Open, &[Text(name), Int(flags)]) => Ok(Connection::open(self, name, flags as c_int)),
            (Call::Release, &[Int(number)]) => {
                drop(self.get(number)?);
                let handle = self.handles.borrow_mut().remove(&number);
                drop(handle);
                Ok(Vec::new())
            }
            _ if self.nesting.get() >= MAX_NESTING => Err(Errno::LOOP),
            (call, &[Int(number), ref arguments @ ..]) => match self.get(number)? {
                Handle::Connection(connection) => connection.serve(self, call, arguments),
                Handle::Statement(statement) => statement.serve(call, arguments),
                Handle::Blob(blob) => blob.serve(call, arguments),
            },
            _ => Err(Errno::INVAL),
        }
    }
}

fn numbers<const N: usize>(numbers: [c_int; N]) -> Vec<u8> {
    encode(numbers.map(|number| Int(number.into())))
}

/// As in C, the text ends at its first zero byte.
fn c_string(text: &[u8]) -> CString {
    CString::new(text.split(|&byte| byte == 0).next().unwrap_or_default()).unwrap_or_default()
}

/// # Safety
/// The pointer is null, or to a text that ends with a zero byte and outlives the result.
unsafe fn c_text<'a>(text: *const c_char) -> Datum<'a> {
    // SAFETY: the caller's promise.
    if text.is_null() { Null } else { Text(unsafe { CStr::from_ptr(text) }.to_bytes()) }
}
