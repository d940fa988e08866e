//! Running a statement, and moving through its rows.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use phpc_core::prelude::*;
use phpc_files::{Access, Memory, Stream, Traits};
use phpc_sqlite::{Statement, code};

use super::binding::Binding;
use super::mode::Mode;
use crate::database::{Database, pdo};
use crate::errors::{SqlState, Status};

pub struct Prepared {
    pub statement: Statement,
    pub database: Rc<Database>,
    /// The object of the database, which lives as long as its statements do.
    owner: RefCell<Value>,
    pub sql: Str,
    pub status: Status,
    pub row_count: Cell<i64>,
    /// The id of its `PDORow`, while there is one.
    pub lazy_row: Cell<Option<u32>>,
    pub(super) mode: RefCell<Mode>,
    pub(super) parameters: RefCell<Vec<Binding>>,
    pub(super) bound_columns: RefCell<Vec<Binding>>,
    names: RefCell<Rc<[Str]>>,
    has_run: Cell<bool>,
    is_done: Cell<bool>,
    /// Running it takes the first step, whose row then waits to be fetched.
    has_row_waiting: Cell<bool>,
}

impl Prepared {
    pub(super) fn new(owner: &Object, database: Rc<Database>, statement: Statement, sql: &Str) -> Self {
        Self {
            statement,
            mode: Mode::plain(database.fetch_mode.get()).into(),
            database,
            owner: Value::from(owner.clone()).into(),
            sql: sql.clone(),
            status: Status::default(),
            row_count: Cell::default(),
            lazy_row: Cell::default(),
            parameters: RefCell::default(),
            bound_columns: RefCell::default(),
            names: RefCell::default(),
            has_run: Cell::default(),
            is_done: Cell::default(),
            has_row_waiting: Cell::default(),
        }
    }

    pub(super) fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.parameters.borrow().iter().chain(&*self.bound_columns.borrow()).for_each(|binding| visit(&binding.value));
        [&*self.owner.borrow(), &self.mode.borrow().subject].into_iter().for_each(visit);
    }

    pub(super) fn clear(&self) {
        drop((self.parameters.take(), self.bound_columns.take(), self.owner.take(), self.mode.take()));
    }

    pub fn report(&self, ctx: &mut Ctx) -> Result<()> {
        self.database.report(ctx, &self.status)
    }

    pub(super) fn refuse(&self, ctx: &mut Ctx, state: SqlState, why: impl Into<Str>) -> Result<()> {
        self.database.refuse(ctx, &self.status, state, why)
    }

    /// The names of the columns. There are none until it has run.
    pub fn names(&self) -> Rc<[Str]> {
        self.names.borrow().clone()
    }

    pub(super) fn rewind(&self, ctx: &mut Ctx) -> Result<()> {
        self.has_row_waiting.set(false);
        if self.has_run.get() && !self.is_done.replace(true) {
            self.statement.reset(ctx)?;
        }
        Ok(())
    }

    /// Gives whether there is a row, or nothing after a failure, which it notes.
    fn step(&self, ctx: &mut Ctx) -> Result<Option<bool>> {
        let outcome = self.statement.step(ctx).inspect_err(|_| _ = self.database.note_failure(ctx, &self.status))?;
        if matches!(outcome, code::DONE | code::ERROR) {
            self.statement.reset(ctx)?;
        }
        self.is_done.set(outcome == code::DONE);
        match outcome {
            code::ROW | code::DONE => Ok(Some(outcome == code::ROW)),
            _ => self.database.note_failure(ctx, &self.status).map(|()| None),
        }
    }

    pub fn run(&self, ctx: &mut Ctx) -> Result<bool> {
        self.rewind(ctx)?;
        let Some(has_row) = self.step(ctx)? else { return Ok(false) };
        self.has_row_waiting.set(has_row);
        let width = if has_row {
            self.statement.row_length()
        } else {
            self.row_count.set(self.database.connection.progress(ctx)?.changes);
            self.statement.describe(ctx)?.columns
        };
        if !self.has_run.replace(true) || width != self.names().len() {
            let fold = |name: Str| match self.database.case.get() {
                pdo::CASE_LOWER => name.to_lowercase(),
                pdo::CASE_UPPER => name.to_ascii_uppercase().into(),
                _ => name,
            };
            self.names.replace(self.statement.columns(ctx)?.into_iter().map(|column| fold(column.name)).collect());
            self.find_bound_columns();
        }
        Ok(true)
    }

    pub(super) fn close_cursor(&self, ctx: &mut Ctx) -> Result<()> {
        self.status.set(Some(SqlState::NONE));
        self.has_run.set(false);
        self.statement.reset(ctx).map(drop)
    }

    /// Moves to the next row, and gives whether there is one.
    pub(super) fn advance(&self, ctx: &mut Ctx) -> Result<bool> {
        let has_row =
            self.has_run.get() && (self.has_row_waiting.take() || !self.is_done.get() && self.step(ctx)? == Some(true));
        if has_row {
            self.fill_bound_columns(ctx)?;
        }
        Ok(has_row)
    }

    /// A value of the row, as the database's attributes and then `kind` want it.
    pub fn value(&self, ctx: &mut Ctx, column: i64, kind: Option<i64>) -> Result<Value> {
        if column < 0 {
            return Err(ctx.value_error("Column index must be greater than or equal to 0"));
        }
        if column >= self.names.borrow().len() as i64 {
            return Err(ctx.value_error("Invalid column index"));
        }
        let nulls = self.database.nulls.get();
        let kind = if self.database.stringifies.get() { Some(pdo::PARAM_STR) } else { kind };
        let value = match (self.statement.value(column as usize), kind) {
            (Value::Str(text), _) if text.is_empty() && nulls == pdo::NULL_EMPTY_STRING => Value::Null,
            (Value::Null, _) | (_, Some(pdo::PARAM_NULL)) => Value::Null,
            (value, Some(pdo::PARAM_INT)) => value.to_int(ctx)?.into(),
            (value, Some(pdo::PARAM_BOOL)) => value.to_bool().into(),
            (value, Some(pdo::PARAM_STR)) => value.into_str(ctx)?.into(),
            (Value::Str(bytes), Some(pdo::PARAM_LOB)) => {
                let memory = Memory::new("MEMORY", Access::Read, bytes);
                Stream::new(memory, Access::Read.mode(), Traits::IN_MEMORY).into_resource().into()
            }
            (value, _) => value,
        };
        Ok(if value.is_null() && nulls == pdo::NULL_TO_STRING { Str::new().into() } else { value })
    }
}
