//! An open database, through which every call to the host goes.

use std::cell::Cell;
use std::rc::Rc;

use phpc_core::abi::sqlite::Call;
use phpc_core::abi::sqlite::Datum::{self, Blob, Int, Text};
use phpc_core::os::fs;
use phpc_core::prelude::*;

use crate::callbacks::Callbacks;
use crate::service::{self, Handle, Reply};
use crate::{Dialect, code};

/// It closes once its statements and blobs are gone too, and that rolls back an open transaction.
pub struct Connection {
    handle: Handle,
    pub(crate) callbacks: Callbacks,
    pub(crate) open_blobs: Cell<usize>,
}

#[derive(Clone, Default)]
pub struct Failure {
    pub code: i64,
    pub extended_code: i64,
    pub message: Str,
}

pub struct Progress {
    pub changes: i64,
    pub last_row_id: i64,
    pub in_transaction: bool,
}

fn send_alone(ctx: &mut Ctx, call: Call, arguments: &[Datum<'_>]) -> Result<Reply> {
    service::send(call, None, arguments, &mut |_| Vec::new()).map_err(|error| service::refusal(ctx, error))
}

/// As text and as a number.
pub fn version(ctx: &mut Ctx) -> Result<(Str, i64)> {
    let reply = send_alone(ctx, Call::Version, &[])?;
    Ok((reply.text(0).unwrap_or_default(), reply.number(1)))
}

/// A method that gives a number gives SQLite's result code. An exception that a callback throws comes out of the
/// method that led to it.
impl Connection {
    /// The name is taken for a path, and never for a URI, unless the flags allow one.
    pub fn open(ctx: &mut Ctx, name: &[u8], flags: i64, dialect: Rc<dyn Dialect>) -> Result<Result<Rc<Self>, Failure>> {
        let is_uri =
            flags & crate::open::URI != 0 && name.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"file:"));
        let is_path = !is_uri && !matches!(name, b"" | b":memory:");
        let image = is_path.then(|| fs::embedded(name)).flatten();
        let name = match image {
            Some(_) => b":memory:".to_vec(),
            None if is_path && !name.starts_with(b"/") => [b"./", name].concat(),
            None => name.to_vec(),
        };
        let reply = send_alone(ctx, Call::Open, &[Text(&name), Int(flags)])?;
        let Some(handle) = reply.handle(1) else {
            let (code, message) = (reply.number(0), reply.text(1).unwrap_or_default());
            return Ok(Err(Failure { code, extended_code: code, message }));
        };
        let connection = Rc::new(Self { handle, callbacks: Callbacks::new(dialect), open_blobs: Cell::new(0) });
        match image {
            Some(image) if connection.code(ctx, Call::LoadImage, &[Blob(image)])? != code::OK => {
                connection.last_failure(ctx).map(Err)
            }
            _ => Ok(Ok(connection)),
        }
    }

    /// Makes a call on this connection, or on one of its statements or blobs.
    pub(crate) fn call_on(&self, ctx: &mut Ctx, handle: &Handle, call: Call, arguments: &[Datum<'_>]) -> Result<Reply> {
        let mut outcome = Ok(());
        let mut answer = |message: &[u8]| {
            let answer = outcome.and_then(|()| self.callbacks.answer(ctx, message));
            answer.map_err(|thrown| outcome = Err(thrown)).unwrap_or_default()
        };
        let reply = service::send(call, Some(handle), arguments, &mut answer);
        outcome?;
        reply.map_err(|error| service::refusal(ctx, error))
    }

    pub(crate) fn call(&self, ctx: &mut Ctx, call: Call, arguments: &[Datum<'_>]) -> Result<Reply> {
        self.call_on(ctx, &self.handle, call, arguments)
    }

    pub(crate) fn code(&self, ctx: &mut Ctx, call: Call, arguments: &[Datum<'_>]) -> Result<i64> {
        Ok(self.call(ctx, call, arguments)?.number(0))
    }

    pub fn last_failure(&self, ctx: &mut Ctx) -> Result<Failure> {
        let reply = self.call(ctx, Call::LastError, &[])?;
        Ok(Failure {
            code: reply.number(0),
            extended_code: reply.number(1),
            message: reply.text(2).unwrap_or_default(),
        })
    }

    pub fn progress(&self, ctx: &mut Ctx) -> Result<Progress> {
        let reply = self.call(ctx, Call::Progress, &[])?;
        Ok(Progress { changes: reply.number(0), last_row_id: reply.number(1), in_transaction: reply.number(2) != 0 })
    }

    pub fn has_open_blobs(&self) -> bool {
        self.open_blobs.get() > 0
    }

    pub fn execute(&self, ctx: &mut Ctx, sql: &[u8]) -> Result<i64> {
        self.code(ctx, Call::Execute, &[Text(sql)])
    }

    /// Rolls back a transaction, if one is open, where no PHP code may run.
    pub fn abandon_transaction(&self) {
        _ = service::send(Call::Execute, Some(&self.handle), &[Text(b"ROLLBACK")], &mut |_| Vec::new());
    }

    pub fn set_busy_timeout(&self, ctx: &mut Ctx, milliseconds: i64) -> Result<i64> {
        self.code(ctx, Call::SetBusyTimeout, &[Int(milliseconds)])
    }

    pub fn set_extended_codes(&self, ctx: &mut Ctx, whether: bool) -> Result<i64> {
        self.code(ctx, Call::SetExtendedCodes, &[Int(whether.into())])
    }

    pub fn set_defensive(&self, ctx: &mut Ctx) -> Result<i64> {
        self.code(ctx, Call::SetDefensive, &[])
    }

    /// Gives why it failed, if it did.
    pub fn load_extension(&self, ctx: &mut Ctx, path: &[u8]) -> Result<Option<Str>> {
        Ok(self.call(ctx, Call::LoadExtension, &[Text(path)])?.text(0))
    }

    pub fn back_up(&self, ctx: &mut Ctx, database: &[u8], target: &Self, target_database: &[u8]) -> Result<i64> {
        self.code(ctx, Call::Backup, &[Text(database), target.handle.datum(), Text(target_database)])
    }
}
