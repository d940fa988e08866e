//! `SQLite3Stmt`.

use std::cell::RefCell;
use std::rc::Rc;

use phpc_core::builtin::FromThis;
use phpc_core::class::Behavior;
use phpc_core::object::Native;
use phpc_core::prelude::*;
use phpc_files::Stream;
use phpc_sqlite::{Datum, Statement, code};

use crate::database::Database;
use crate::errors::{Reporter, not_initialised};
use crate::{SQLITE3_BLOB, SQLITE3_FLOAT, SQLITE3_INTEGER, SQLITE3_NULL, SQLITE3_TEXT, result};

pub const CANNOT_EXECUTE: &str = "Unable to execute statement: ";

/// Holds a statement until it or its database is closed.
pub type Place = RefCell<Option<Rc<Statement>>>;

#[derive(Clone)]
struct Parameter {
    /// The name or the position by which it was bound.
    key: Key,
    position: i64,
    kind: i64,
    /// A reference, if a variable was bound.
    value: Value,
}

#[derive(Default)]
struct State {
    place: Rc<Place>,
    parameters: RefCell<Vec<Parameter>>,
    reporter: RefCell<Rc<Reporter>>,
    database: RefCell<Value>,
}

impl Native for State {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.parameters.borrow().iter().for_each(|parameter| visit(&parameter.value));
        visit(&self.database.borrow());
    }

    fn clear(&self) {
        drop((self.parameters.take(), self.database.take()));
    }
}

impl State {
    fn start(&self, database: &Database, statement: Statement) {
        self.place.replace(Some(statement.into()));
        self.reporter.replace(database.reporter.clone());
        self.database.replace(database.object.clone().into());
        database.adopt(&self.place);
    }
}

fn state(this: &Object) -> &State {
    this.state().expect("the class has this state")
}

pub fn new(database: &Database, statement: Statement) -> Object {
    let state = State::default();
    state.start(database, statement);
    Object::with_state(SQ_LITE3_STMT.class(), state)
}

/// A statement that has not been closed.
pub struct Prepared {
    object: Object,
    pub statement: Rc<Statement>,
}

impl FromThis for Prepared {
    fn from_this(ctx: &mut Ctx, this: &Object) -> Result<Self> {
        let prepared = Self::of(this).ok_or_else(|| not_initialised(ctx, "SQLite3"))?;
        if prepared.statement.is_empty() { Err(not_initialised(ctx, "SQLite3Stmt")) } else { Ok(prepared) }
    }
}

impl Prepared {
    pub fn of(object: &Object) -> Option<Self> {
        Some(Self { object: object.clone(), statement: state(object).place.borrow().clone()? })
    }

    pub fn close(&self) {
        state(&self.object).place.take();
    }

    fn reporter(&self) -> Rc<Reporter> {
        state(&self.object).reporter.borrow().clone()
    }

    pub fn report(&self, ctx: &mut Ctx, lead: &str) -> Result<()> {
        self.reporter().report_failure(ctx, &self.statement.connection, lead)
    }

    /// Takes the first step and goes back to the start, so that a result fetches from there.
    pub fn run(&self, ctx: &mut Ctx, is_for_one_result: bool) -> Result<Option<Object>> {
        let outcome = self.statement.step(ctx)?;
        if matches!(outcome, code::ROW | code::DONE | code::ERROR) {
            self.statement.reset(ctx)?;
        }
        match outcome {
            code::ROW | code::DONE => Ok(Some(result::new(&self.object, is_for_one_result))),
            // PHP asks for the message of no connection.
            _ if self.statement.is_empty() && !is_for_one_result => {
                self.reporter().report(ctx, code::NO_MEMORY, text!("{}out of memory", CANNOT_EXECUTE)).map(|()| None)
            }
            _ => self.report(ctx, CANNOT_EXECUTE).map(|()| None),
        }
    }

    fn remember(&self, ctx: &mut Ctx, which: &Value, value: Value, kind: Option<i64>) -> Result<bool> {
        let (key, position) = match which {
            Value::Str(name) => {
                let name = if matches!(name.first(), Some(b':' | b'@')) { name.clone() } else { text!(":{}", name) };
                (Key::Str(name.clone()), self.statement.position_of(ctx, &name)?)
            }
            _ => which.to_int(ctx).map(|position| (Key::Int(position), position))?,
        };
        if position < 1 {
            return Ok(false);
        }
        let kind = kind.unwrap_or(match value {
            Value::Int(_) | Value::Bool(_) => SQLITE3_INTEGER,
            Value::Float(_) => SQLITE3_FLOAT,
            Value::Null => SQLITE3_NULL,
            _ => SQLITE3_TEXT,
        });
        let (mut parameters, parameter) =
            (state(&self.object).parameters.borrow_mut(), Parameter { key, position, kind, value });
        match parameters.iter_mut().find(|earlier| earlier.key == parameter.key) {
            Some(earlier) => *earlier = parameter,
            None => parameters.push(parameter),
        }
        Ok(true)
    }

    /// Gives whether the statement can be run.
    fn bind_all(&self, ctx: &mut Ctx) -> Result<bool> {
        let parameters = state(&self.object).parameters.borrow().clone();
        parameters.iter().try_fold(true, |is_whole, parameter| Ok(self.bind(ctx, parameter)? && is_whole))
    }

    fn bind(&self, ctx: &mut Ctx, &Parameter { position, kind, ref value, .. }: &Parameter) -> Result<bool> {
        let bytes;
        let datum = match (kind, &*value.plain()) {
            (SQLITE3_NULL, _) | (_, Value::Null) => Datum::Null,
            (SQLITE3_INTEGER, value) => Datum::Int(value.to_int(ctx)?),
            (SQLITE3_FLOAT, value) => Datum::Float(value.to_float(ctx)?),
            (SQLITE3_BLOB, Value::Resource(resource)) => {
                bytes = Stream::of(ctx, resource)?.read_to_end(ctx, None)?;
                Datum::Blob(&bytes)
            }
            (SQLITE3_BLOB | SQLITE3_TEXT, value) => {
                bytes = value.to_str(ctx)?;
                if kind == SQLITE3_BLOB { Datum::Blob(&bytes) } else { Datum::Text(&bytes) }
            }
            _ => {
                return self
                    .reporter()
                    .report(ctx, 0, text!("Unknown parameter type: {} for parameter {}", kind, position))
                    .map(|()| false);
            }
        };
        // A bound variable keeps the number that it was turned into.
        match (value, datum) {
            (Value::Ref(variable), Datum::Int(number)) => variable.assign(ctx, number)?,
            (Value::Ref(variable), Datum::Float(number)) => variable.assign(ctx, number)?,
            _ => {}
        }
        match self.statement.bind(ctx, position, datum)? {
            code::OK => Ok(true),
            code => {
                self.reporter().report(ctx, code, text!("Unable to bind parameter number {}", position)).map(|()| true)
            }
        }
    }
}

static BEHAVIOR: Behavior = Behavior::with_state::<State>().not_cloneable();

#[php_class(
    "#[NotSerializable] class SQLite3Stmt {
        const int EXPLAIN_MODE_PREPARED = 0;
        const int EXPLAIN_MODE_EXPLAIN = 1;
        const int EXPLAIN_MODE_EXPLAIN_QUERY_PLAN = 2;
    }",
    native = &BEHAVIOR,
)]
mod sqlite3_stmt {
    #[php_method("private function __construct(SQLite3 $sqlite3, string $query)")]
    fn construct(ctx: &mut Ctx, this: &Object, database: &Object, sql: &[u8]) -> Result<()> {
        let database = Database::from_this(ctx, database)?;
        if !sql.is_empty()
            && let Some(statement) = database.prepare(ctx, sql)?
        {
            state(this).start(&database, statement);
        }
        Ok(())
    }

    #[php_method("bindParam(string|int $param, mixed &$var, int $type = SQLITE3_TEXT): tentative bool")]
    fn bind_param(ctx: &mut Ctx, prepared: Prepared, which: &Value, variable: &Ref, kind: i64) -> Result<bool> {
        prepared.remember(ctx, which, variable.clone().into(), Some(kind))
    }

    #[php_method("bindValue(string|int $param, mixed $value, int $type = SQLITE3_TEXT): tentative bool")]
    fn bind_value(ctx: &mut Ctx, prepared: Prepared, which: &Value, value: Value, kind: Option<i64>) -> Result<bool> {
        prepared.remember(ctx, which, value, kind)
    }

    #[php_method("clear(): tentative bool")]
    fn clear(ctx: &mut Ctx, prepared: Prepared) -> Result<bool> {
        prepared.statement.clear_bindings(ctx)?;
        state(&prepared.object).parameters.take();
        Ok(true)
    }

    #[php_method("close(): tentative true")]
    fn close(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Prepared::of(this).ok_or_else(|| not_initialised(ctx, "SQLite3"))?.close();
        Ok(true)
    }

    #[php_method("execute(): tentative SQLite3Result|false")]
    fn execute(ctx: &mut Ctx, this: &Object) -> Result<Option<Object>> {
        let prepared = Prepared::of(this).ok_or_else(|| not_initialised(ctx, "SQLite3"))?;
        prepared.statement.reset(ctx)?;
        if prepared.bind_all(ctx)? { prepared.run(ctx, false) } else { Ok(None) }
    }

    #[php_method("getSQL(bool $expand = false): tentative string|false")]
    fn get_sql(ctx: &mut Ctx, prepared: Prepared, expand: bool) -> Result<Option<Str>> {
        if prepared.bind_all(ctx)? { prepared.statement.sql(ctx, expand) } else { Ok(None) }
    }

    #[php_method("paramCount(): tentative int")]
    fn param_count(ctx: &mut Ctx, prepared: Prepared) -> Result<i64> {
        Ok(prepared.statement.describe(ctx)?.parameters)
    }

    #[php_method("readOnly(): tentative bool")]
    fn read_only(ctx: &mut Ctx, prepared: Prepared) -> Result<bool> {
        Ok(prepared.statement.describe(ctx)?.is_read_only)
    }

    #[php_method("reset(): tentative bool")]
    fn reset(ctx: &mut Ctx, prepared: Prepared) -> Result<bool> {
        match prepared.statement.reset(ctx)? {
            code::OK => Ok(true),
            _ => prepared.report(ctx, "Unable to reset statement: ").map(|()| false),
        }
    }

    #[php_method("busy(): bool")]
    fn busy(ctx: &mut Ctx, prepared: Prepared) -> Result<bool> {
        Ok(prepared.statement.describe(ctx)?.is_busy)
    }

    #[php_method("explain(): int")]
    fn explain(ctx: &mut Ctx, prepared: Prepared) -> Result<i64> {
        Ok(prepared.statement.describe(ctx)?.explain)
    }

    #[php_method("setExplain(int $mode): bool")]
    fn set_explain(ctx: &mut Ctx, prepared: Prepared, mode: i64) -> Result<bool> {
        if !(EXPLAIN_MODE_PREPARED..=EXPLAIN_MODE_EXPLAIN_QUERY_PLAN).contains(&mode) {
            return Err(ctx.argument_value_error(1, "must be one of the SQLite3Stmt::EXPLAIN_MODE_* constants"));
        }
        Ok(prepared.statement.set_explain(ctx, mode)? == code::OK)
    }
}
