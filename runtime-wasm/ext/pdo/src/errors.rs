//! How PDO reports: silently, with warnings or with exceptions.

use std::cell::{Cell, RefCell};

use phpc_core::exception::slot;
use phpc_core::prelude::*;
use phpc_spl::RUNTIME_EXCEPTION;
use phpc_sqlite::{Failure, code};

use crate::database::{Database, pdo};

php_classes! {
    "class PDOException extends RuntimeException { protected $code = 0; public ?array $errorInfo = null; }",
}

/// A code of the SQL standard, and its words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SqlState(pub &'static str, &'static str);

impl SqlState {
    pub const NONE: Self = Self(pdo::ERR_NONE, "No error");
    pub const GENERAL: Self = Self("HY000", "General error");
    pub const UNSUPPORTED: Self = Self("IM001", "Driver does not support this function");

    pub fn of(code: i64) -> Self {
        match code {
            code::OK => Self::NONE,
            code::NOT_FOUND => Self("42S02", "Base table or view not found"),
            code::INTERRUPT => Self("01002", "Disconnect error"),
            code::NO_LARGE_FILES => Self("HYC00", "Optional feature not implemented"),
            code::TOO_BIG => Self("22001", "String data, right truncated"),
            code::CONSTRAINT => Self("23000", "Integrity constraint violation"),
            _ => Self::GENERAL,
        }
    }
}

/// How the last operation on a database or a statement went, if there has been one.
pub type Status = Cell<Option<SqlState>>;

/// SQLite's last failure. A database and its statements share it.
pub type LastFailure = RefCell<Option<Failure>>;

pub fn throw(ctx: &mut Ctx, message: Str, code: Value, details: Vec<Value>) -> Thrown {
    let thrown = ctx.new_exception(PDO_EXCEPTION.class(), message).and_then(|exception| {
        exception.set_slot(slot::CODE, code);
        ctx.write_property(&exception, &literal!("errorInfo"), Array::from(details).into(), None).map(|()| exception)
    });
    thrown.map_or(Thrown, |exception| ctx.throw_object(exception))
}

impl Database {
    /// Takes note of SQLite's last failure.
    pub fn note_failure(&self, ctx: &mut Ctx, status: &Status) -> Result<()> {
        let failure = self.connection.last_failure(ctx)?;
        status.set(Some(SqlState::of(failure.code)));
        self.last_failure.replace(Some(failure).filter(|failure| failure.code != code::OK));
        Ok(())
    }

    /// Reports the error in the status, if there is one.
    pub fn report(&self, ctx: &mut Ctx, status: &Status) -> Result<()> {
        let Some(SqlState(state, words)) = status.get().filter(|&state| state != SqlState::NONE) else { return Ok(()) };
        if self.error_mode.get() == pdo::ERRMODE_SILENT {
            return Ok(());
        }
        let (mut message, mut details) = (text!("SQLSTATE[{}]: {}", state, words), vec![state.into()]);
        if let Some(failure) = self.last_failure.borrow().clone() {
            message.append(text!(": {} {}", failure.code, failure.message));
            details.extend([failure.code.into(), failure.message.into()]);
        }
        self.raise(ctx, message, state, details)
    }

    pub fn report_failure(&self, ctx: &mut Ctx, status: &Status) -> Result<()> {
        self.note_failure(ctx, status)?;
        self.report(ctx, status)
    }

    /// Reports an error of PDO's own, which is never silent.
    pub fn refuse(&self, ctx: &mut Ctx, status: &Status, state: SqlState, why: impl Into<Str>) -> Result<()> {
        status.set(Some(state));
        let message = text!("SQLSTATE[{}]: {}: {}", state.0, state.1, why.into());
        self.raise(ctx, message, state.0, vec![state.0.into(), 0.into()])
    }

    fn raise(&self, ctx: &mut Ctx, message: Str, state: &str, details: Vec<Value>) -> Result<()> {
        match self.error_mode.get() {
            pdo::ERRMODE_EXCEPTION => Err(throw(ctx, message, state.into(), details)),
            _ => ctx.builtin_warning(message),
        }
    }

    pub fn error_info(&self, status: &Status) -> Array {
        let failure = self.last_failure.borrow().clone().filter(|_| status.get() != Some(SqlState::NONE));
        let (code, message) = failure.map(|failure| (failure.code, failure.message)).unzip();
        vec![status.get().map_or("", |state| state.0).into(), code.into(), message.into()].into()
    }
}
