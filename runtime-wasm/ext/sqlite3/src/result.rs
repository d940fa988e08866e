//! `SQLite3Result`.

use std::cell::RefCell;
use std::rc::Rc;

use phpc_core::builtin::FromThis;
use phpc_core::class::Behavior;
use phpc_core::object::Native;
use phpc_core::prelude::*;
use phpc_sqlite::{Statement, code};

use crate::errors::not_initialised;
use crate::statement::{CANNOT_EXECUTE, Prepared};
use crate::{SQLITE3_ASSOC, SQLITE3_BOTH, SQLITE3_NUM};

#[derive(Default)]
struct State {
    statement: RefCell<Value>,
    /// Whether the statement was made for this result alone.
    owns_statement: bool,
    names: RefCell<Option<Rc<[Key]>>>,
}

impl State {
    fn prepared(&self) -> Option<Prepared> {
        Prepared::of(self.statement.borrow().as_object()?)
    }
}

impl Native for State {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.statement.borrow());
    }

    fn clear(&self) {
        self.statement.take();
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.prepared().inspect(|prepared| prepared.statement.reset_quietly());
    }
}

fn state(this: &Object) -> &State {
    this.state().expect("the class has this state")
}

pub fn new(statement: &Object, owns_statement: bool) -> Object {
    let state = State { statement: Value::from(statement.clone()).into(), owns_statement, names: RefCell::default() };
    Object::with_state(SQ_LITE3_RESULT.class(), state)
}

pub fn names(ctx: &mut Ctx, statement: &Statement) -> Result<Rc<[Key]>> {
    Ok(statement.columns(ctx)?.into_iter().map(|column| column.name.into()).collect())
}

pub fn row(statement: &Statement, names: &[Key], mode: i64) -> Array {
    let mut row = Array::new();
    for (column, name) in names.iter().enumerate().take(statement.row_length()) {
        if mode & SQLITE3_NUM != 0 {
            row.insert(column, statement.value(column));
        }
        if mode & SQLITE3_ASSOC != 0 {
            row.insert(name, statement.value(column));
        }
    }
    row
}

/// A result whose statement has not been closed.
struct Rows(Prepared);

impl FromThis for Rows {
    fn from_this(ctx: &mut Ctx, this: &Object) -> Result<Self> {
        state(this).prepared().map(Self).ok_or_else(|| not_initialised(ctx, "SQLite3Result"))
    }
}

enum Fetched {
    Row(Array),
    End,
    Failure,
}

impl Rows {
    fn fetch(&self, ctx: &mut Ctx, this: &Object, mode: i64) -> Result<Fetched> {
        let statement = &self.0.statement;
        match statement.step(ctx)? {
            code::ROW => {
                let known = state(this).names.take().filter(|names| names.len() == statement.row_length());
                let names = known.map_or_else(|| names(ctx, statement), Ok)?;
                Ok(Fetched::Row(row(statement, state(this).names.borrow_mut().insert(names), mode)))
            }
            code::DONE => Ok(Fetched::End),
            _ => self.0.report(ctx, CANNOT_EXECUTE).map(|()| Fetched::Failure),
        }
    }
}

static BEHAVIOR: Behavior = Behavior::with_state::<State>().not_cloneable();

#[php_class("#[NotSerializable] class SQLite3Result {}", native = &BEHAVIOR)]
mod sqlite3_result {
    #[php_method("private function __construct()")]
    fn construct(ctx: &mut Ctx) -> Thrown {
        ctx.throw(&EXCEPTION, "SQLite3Result cannot be directly instantiated")
    }

    #[php_method("numColumns(): tentative int")]
    fn num_columns(ctx: &mut Ctx, rows: Rows) -> Result<usize> {
        Ok(rows.0.statement.describe(ctx)?.columns)
    }

    #[php_method("columnName(int $column): tentative string|false")]
    fn column_name(ctx: &mut Ctx, rows: Rows, column: i64) -> Result<Option<Str>> {
        Ok(rows.0.statement.columns(ctx)?.get(column as usize).map(|column| column.name.clone()))
    }

    #[php_method("columnType(int $column): tentative int|false")]
    fn column_type(rows: Rows, column: i64) -> Option<i64> {
        (rows.0.statement.row_length() > 0).then(|| rows.0.statement.kind(column as usize) as i64)
    }

    #[php_method("fetchArray(int $mode = SQLITE3_BOTH): tentative array|false")]
    fn fetch_array(ctx: &mut Ctx, this: &Object, rows: Rows, mode: i64) -> Result<Option<Array>> {
        Ok(if let Fetched::Row(row) = rows.fetch(ctx, this, mode)? { Some(row) } else { None })
    }

    #[php_method("fetchAll(int $mode = SQLITE3_BOTH): array|false")]
    fn fetch_all(ctx: &mut Ctx, this: &Object, rows: Rows, mode: i64) -> Result<Option<Array>> {
        let mut all = Array::new();
        loop {
            match rows.fetch(ctx, this, mode)? {
                Fetched::Row(row) => all.push(row),
                Fetched::End => return Ok(Some(all)),
                Fetched::Failure => return Ok(None),
            }
        }
    }

    #[php_method("reset(): tentative bool")]
    fn reset(ctx: &mut Ctx, this: &Object, rows: Rows) -> Result<bool> {
        state(this).names.take();
        Ok(rows.0.statement.reset(ctx)? == code::OK)
    }

    #[php_method("finalize(): tentative true")]
    fn finalize(ctx: &mut Ctx, this: &Object, rows: Rows) -> Result<bool> {
        state(this).names.take();
        if state(this).owns_statement {
            rows.0.close();
        } else {
            rows.0.statement.reset(ctx)?;
        }
        Ok(true)
    }
}
