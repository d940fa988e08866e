//! `SQLite3`.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use phpc_core::builtin::FromThis;
use phpc_core::class::Behavior;
use phpc_core::ini::access;
use phpc_core::object::Native;
use phpc_core::os::fs;
use phpc_core::prelude::*;
use phpc_sqlite::{Connection, Statement, code, open};

use crate::errors::{Reporter, not_initialised};
use crate::statement::{self, Place};
use crate::{SQLITE3_ASSOC, SQLITE3_OPEN_CREATE, SQLITE3_OPEN_READONLY, SQLITE3_OPEN_READWRITE, result};

ini_settings! {
    static EXTENSION_DIRECTORY = "sqlite3.extension_dir", None, extension = "sqlite3", access = access::SYSTEM;
    static DEFENSIVE = "sqlite3.defensive", "1", extension = "sqlite3", access = access::USER;
}

const CANNOT_PREPARE: &str = "Unable to prepare statement: ";

#[derive(Default)]
struct State {
    connection: RefCell<Option<Rc<Connection>>>,
    was_opened: Cell<bool>,
    reporter: Rc<Reporter>,
    /// Closing the database closes them.
    statements: RefCell<Vec<Weak<Place>>>,
}

impl Native for State {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.connection.borrow().iter().for_each(|connection| connection.visit(visit));
    }

    fn clear(&self) {
        self.connection.borrow().iter().for_each(|connection| connection.forget_callbacks());
    }
}

fn state(this: &Object) -> &State {
    this.state().expect("the class has this state")
}

/// A database that is open.
pub struct Database {
    pub object: Object,
    pub connection: Rc<Connection>,
    pub reporter: Rc<Reporter>,
}

impl FromThis for Database {
    fn from_this(ctx: &mut Ctx, this: &Object) -> Result<Self> {
        let connection = state(this).connection.borrow().clone().ok_or_else(|| not_initialised(ctx, "SQLite3"))?;
        Ok(Self { object: this.clone(), connection, reporter: state(this).reporter.clone() })
    }
}

impl Database {
    pub fn report(&self, ctx: &mut Ctx, lead: &str) -> Result<()> {
        self.reporter.report_failure(ctx, &self.connection, lead)
    }

    /// If a callback's exception has made SQLite fail, that failure is thrown with the exception as its cause.
    fn wrap_exception(&self, ctx: &mut Ctx, lead: &str) {
        if self.reporter.throws.get() && self.connection.last_failure(ctx).is_ok_and(|last| last.code != code::OK) {
            _ = self.report(ctx, lead);
        }
    }

    pub fn prepare(&self, ctx: &mut Ctx, sql: &[u8]) -> Result<Option<Statement>> {
        match Statement::prepare(ctx, &self.connection, sql)
            .inspect_err(|_| self.wrap_exception(ctx, CANNOT_PREPARE))?
        {
            None => self.report(ctx, CANNOT_PREPARE).map(|()| None),
            prepared => Ok(prepared),
        }
    }

    pub fn adopt(&self, place: &Rc<Place>) {
        let mut statements = state(&self.object).statements.borrow_mut();
        if statements.len() == statements.capacity() {
            statements.retain(|place| place.strong_count() > 0);
            let live = statements.len();
            statements.reserve(live);
        }
        statements.push(Rc::downgrade(place));
    }

    fn execute(&self, ctx: &mut Ctx, sql: &[u8]) -> Result<bool> {
        let code = self.connection.execute(ctx, sql).inspect_err(|_| self.wrap_exception(ctx, ""))?;
        if code == code::OK { Ok(true) } else { self.report(ctx, "").map(|()| false) }
    }

    /// Nothing is prepared if the text is empty, or if nobody wants its rows: then all of its statements are run.
    fn prepare_query(&self, ctx: &mut Ctx, sql: &[u8]) -> Result<Option<Statement>> {
        match ctx.is_result_discarded() {
            _ if sql.is_empty() => Ok(None),
            true => self.execute(ctx, sql).map(|_| None),
            false => self.prepare(ctx, sql),
        }
    }
}

/// A database that has been opened, with its connection unless it has been closed since.
struct Opened(Option<Rc<Connection>>);

impl FromThis for Opened {
    fn from_this(ctx: &mut Ctx, this: &Object) -> Result<Self> {
        let State { connection, was_opened, .. } = state(this);
        if was_opened.get() { Ok(Self(connection.borrow().clone())) } else { Err(not_initialised(ctx, "SQLite3")) }
    }
}

impl Opened {
    fn last_failure(&self, ctx: &mut Ctx) -> Result<phpc_sqlite::Failure> {
        self.0.as_ref().map_or(Ok(Default::default()), |connection| connection.last_failure(ctx))
    }
}

static BEHAVIOR: Behavior = Behavior::with_state::<State>().not_cloneable();

#[php_class(
    "#[NotSerializable] class SQLite3 {
        const int OK = 0; const int DENY = 1; const int IGNORE = 2;
        const int CREATE_INDEX = 1; const int CREATE_TABLE = 2; const int CREATE_TEMP_INDEX = 3;
        const int CREATE_TEMP_TABLE = 4; const int CREATE_TEMP_TRIGGER = 5; const int CREATE_TEMP_VIEW = 6;
        const int CREATE_TRIGGER = 7; const int CREATE_VIEW = 8; const int DELETE = 9; const int DROP_INDEX = 10;
        const int DROP_TABLE = 11; const int DROP_TEMP_INDEX = 12; const int DROP_TEMP_TABLE = 13;
        const int DROP_TEMP_TRIGGER = 14; const int DROP_TEMP_VIEW = 15; const int DROP_TRIGGER = 16;
        const int DROP_VIEW = 17; const int INSERT = 18; const int PRAGMA = 19; const int READ = 20;
        const int SELECT = 21; const int TRANSACTION = 22; const int UPDATE = 23; const int ATTACH = 24;
        const int DETACH = 25; const int ALTER_TABLE = 26; const int REINDEX = 27; const int ANALYZE = 28;
        const int CREATE_VTABLE = 29; const int DROP_VTABLE = 30; const int FUNCTION = 31; const int SAVEPOINT = 32;
        const int COPY = 0; const int RECURSIVE = 33;
    }",
    native = &BEHAVIOR,
)]
mod sqlite3 {
    #[php_method(
        "__construct(path $filename, int $flags = SQLITE3_OPEN_READWRITE | SQLITE3_OPEN_CREATE,
            string $encryptionKey = \"\")"
    )]
    #[php_method(
        "open(path $filename, int $flags = SQLITE3_OPEN_READWRITE | SQLITE3_OPEN_CREATE,
            string $encryptionKey = \"\"): tentative void"
    )]
    fn open_database(ctx: &mut Ctx, this: &Object, name: &[u8], flags: i64, _key: &[u8]) -> Result<()> {
        let state = state(this);
        if state.connection.borrow().is_some() {
            return Err(ctx.throw(&EXCEPTION, "Already initialised DB Object"));
        }
        let connection = Connection::open(ctx, name, flags & !open::URI, state.reporter.clone())?
            .map_err(|failure| ctx.throw(&EXCEPTION, text!("Unable to open database: {}", failure.message)))?;
        if DEFENSIVE.flag() {
            connection.set_defensive(ctx)?;
        }
        state.connection.replace(Some(connection));
        state.was_opened.set(true);
        Ok(())
    }

    #[php_method("close(): tentative bool")]
    fn close(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        let state = state(this);
        state.statements.take().iter().filter_map(Weak::upgrade).for_each(|place| drop(place.take()));
        if state.connection.borrow().as_ref().is_some_and(|connection| connection.has_open_blobs()) {
            let message =
                "Unable to close database: unable to close due to unfinalized statements or unfinished backups";
            return state.reporter.report(ctx, code::BUSY, message).map(|()| false);
        }
        state.connection.take();
        Ok(true)
    }

    #[php_method("static version(): tentative array")]
    fn version(ctx: &mut Ctx) -> Result<Array> {
        let (text, number) = phpc_sqlite::version(ctx)?;
        Ok([("versionString".into(), text.into()), ("versionNumber".into(), number.into())].into_iter().collect())
    }

    #[php_method("lastInsertRowID(): tentative int")]
    fn last_insert_row_id(ctx: &mut Ctx, database: Database) -> Result<i64> {
        Ok(database.connection.progress(ctx)?.last_row_id)
    }

    #[php_method("lastErrorCode(): tentative int")]
    fn last_error_code(ctx: &mut Ctx, opened: Opened) -> Result<i64> {
        Ok(opened.last_failure(ctx)?.code)
    }

    #[php_method("lastExtendedErrorCode(): tentative int")]
    fn last_extended_error_code(ctx: &mut Ctx, opened: Opened) -> Result<i64> {
        Ok(opened.last_failure(ctx)?.extended_code)
    }

    #[php_method("lastErrorMsg(): tentative string")]
    fn last_error_message(ctx: &mut Ctx, opened: Opened) -> Result<Str> {
        Ok(opened.last_failure(ctx)?.message)
    }

    #[php_method("changes(): tentative int")]
    fn changes(ctx: &mut Ctx, database: Database) -> Result<i64> {
        Ok(database.connection.progress(ctx)?.changes)
    }

    #[php_method("busyTimeout(int $milliseconds): tentative bool")]
    fn busy_timeout(ctx: &mut Ctx, database: Database, milliseconds: i64) -> Result<bool> {
        Ok(database.connection.set_busy_timeout(ctx, milliseconds)? == code::OK)
    }

    #[php_method("loadExtension(path $name): tentative bool")]
    fn load_extension(ctx: &mut Ctx, database: Database, name: &[u8]) -> Result<bool> {
        let fault = match EXTENSION_DIRECTORY.get() {
            None => Some(text!("SQLite Extensions are disabled")),
            Some(_) if name.is_empty() => return Err(ctx.argument_value_error(1, "must not be empty")),
            Some(directory) => {
                let path = text!("{}/{}", directory.strip_suffix(b"/").unwrap_or(&directory), name);
                match fs::real_path(&path) {
                    Err(_) => Some(text!("Unable to load extension at '{}'", path)),
                    Ok(path) if path.starts_with(&directory) => database.connection.load_extension(ctx, &path)?,
                    Ok(_) => Some(text!("Unable to open extensions outside the defined directory")),
                }
            }
        };
        fault.map_or(Ok(true), |fault| database.reporter.report(ctx, 0, fault).map(|()| false))
    }

    #[php_method(
        "backup(SQLite3 $destination, path $sourceDatabase = \"main\", path $destinationDatabase = \"main\"):
            tentative bool"
    )]
    fn backup(ctx: &mut Ctx, source: Database, target: &Object, name: &[u8], target_name: &[u8]) -> Result<bool> {
        let target = Database::from_this(ctx, target)?;
        let (code, why) = match source.connection.back_up(ctx, name, &target.connection, target_name)? {
            code::OK => return Ok(true),
            code::BUSY => (code::BUSY, text!("source database is busy")),
            code::LOCKED => (code::LOCKED, text!("source database is locked")),
            code => (code, source.connection.last_failure(ctx)?.message),
        };
        source.reporter.report(ctx, code, text!("Backup failed: {}", why)).map(|()| false)
    }

    #[php_method("static escapeString(string $string): tentative string")]
    fn escape_string(text: &[u8]) -> Str {
        phpc_sqlite::escape(text)
    }

    #[php_method("prepare(string $query): tentative SQLite3Stmt|false")]
    fn prepare(ctx: &mut Ctx, database: Database, sql: &[u8]) -> Result<Option<Object>> {
        let prepared = if sql.is_empty() { None } else { database.prepare(ctx, sql)? };
        Ok(prepared.map(|prepared| statement::new(&database, prepared)))
    }

    #[php_method("exec(string $query): tentative bool")]
    fn exec(ctx: &mut Ctx, database: Database, sql: &[u8]) -> Result<bool> {
        database.execute(ctx, sql)
    }

    #[php_method("#[SeesDiscard] query(string $query): tentative SQLite3Result|false")]
    fn query(ctx: &mut Ctx, database: Database, sql: &[u8]) -> Result<Option<Object>> {
        let Some(prepared) = database.prepare_query(ctx, sql)? else { return Ok(None) };
        let statement = statement::Prepared::of(&statement::new(&database, prepared));
        statement.map_or(Ok(None), |statement| statement.run(ctx, true))
    }

    #[php_method("#[SeesDiscard] querySingle(string $query, bool $entireRow = false): tentative mixed")]
    fn query_single(ctx: &mut Ctx, database: Database, sql: &[u8], whole_row: bool) -> Result<Value> {
        let Some(prepared) = database.prepare_query(ctx, sql)? else { return Ok(false.into()) };
        Ok(match prepared.step(ctx)? {
            code::ROW | code::DONE if whole_row => {
                result::row(&prepared, &result::names(ctx, &prepared)?, SQLITE3_ASSOC).into()
            }
            code::ROW | code::DONE => prepared.value(0),
            _ => database.report(ctx, statement::CANNOT_EXECUTE).map(|()| false.into())?,
        })
    }

    #[php_method(
        "createFunction(string $name, callable $callback, int $argCount = -1, int $flags = 0): tentative bool"
    )]
    fn create_function(
        ctx: &mut Ctx,
        this: &Object,
        name: &[u8],
        function: Callable,
        count: i64,
        flags: i64,
    ) -> Result<bool> {
        Ok(!name.is_empty()
            && Database::from_this(ctx, this)?.connection.define_function(ctx, name, function, count, flags)?)
    }

    #[php_method(
        "createAggregate(string $name, callable $stepCallback, callable $finalCallback, int $argCount = -1):
            tentative bool"
    )]
    fn create_aggregate(
        ctx: &mut Ctx,
        this: &Object,
        name: &[u8],
        step: Callable,
        end: Callable,
        count: i64,
    ) -> Result<bool> {
        Ok(!name.is_empty()
            && Database::from_this(ctx, this)?.connection.define_aggregate(ctx, name, [step, end], count)?)
    }

    #[php_method("createCollation(string $name, callable $callback): tentative bool")]
    fn create_collation(ctx: &mut Ctx, this: &Object, name: &[u8], compare: Callable) -> Result<bool> {
        Ok(!name.is_empty() && Database::from_this(ctx, this)?.connection.define_collation(ctx, name, compare)?)
    }

    #[php_method(
        "openBlob(string $table, string $column, int $rowid, path $database = \"main\",
            int $flags = SQLITE3_OPEN_READONLY)"
    )]
    fn open_blob(
        ctx: &mut Ctx,
        database: Database,
        table: &[u8],
        column: &[u8],
        row: i64,
        name: &[u8],
        flags: i64,
    ) -> Result<Value> {
        match database.connection.open_blob(ctx, [name, table, column], row, flags, "SQLite3")? {
            Some(stream) => Ok(stream.into()),
            None => database.report(ctx, "Unable to open blob: ").map(|()| false.into()),
        }
    }

    #[php_method("enableExceptions(bool $enable = false): tentative bool")]
    fn enable_exceptions(ctx: &mut Ctx, this: &Object, enable: bool) -> Result<bool> {
        if !enable {
            ctx.builtin_deprecated("Use of warnings for SQLite3 is deprecated")?;
        }
        Ok(state(this).reporter.throws.replace(enable))
    }

    #[php_method("enableExtendedResultCodes(bool $enable = true): tentative bool")]
    fn enable_extended_result_codes(ctx: &mut Ctx, opened: Opened, enable: bool) -> Result<bool> {
        opened.0.map_or(Ok(false), |connection| Ok(connection.set_extended_codes(ctx, enable)? == code::OK))
    }

    #[php_method("setAuthorizer(?callable $callback): tentative bool")]
    fn set_authorizer(ctx: &mut Ctx, database: Database, authorizer: Option<Callable>) -> Result<bool> {
        database.connection.set_authorizer(ctx, authorizer).map(|()| true)
    }
}
