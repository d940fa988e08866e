//! The class `PDO`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use phpc_core::builtin::FromThis;
use phpc_core::class::Behavior;
use phpc_core::object::Native;
use phpc_core::prelude::*;
use phpc_sqlite::{Connection, code};

use crate::attributes::StatementClass;
use crate::errors::{LastFailure, PDO_EXCEPTION, SqlState, Status};
use crate::sqlite::{self, PDO_SQLITE, pdo_sqlite};
use crate::statement::{self, PDO_STATEMENT};
use crate::{This, opening};

pub struct Database {
    pub connection: Rc<Connection>,
    pub is_persistent: bool,
    /// How many objects stand for it. Only a persistent one has more than one.
    owners: Cell<usize>,
    pub status: Status,
    pub last_failure: LastFailure,
    pub error_mode: Cell<i64>,
    pub case: Cell<i64>,
    pub nulls: Cell<i64>,
    pub stringifies: Cell<bool>,
    pub fetch_mode: Cell<i64>,
    pub transaction_mode: Cell<i64>,
    pub statement_class: RefCell<StatementClass>,
}

impl Database {
    pub fn new(connection: Rc<Connection>, is_persistent: bool) -> Self {
        Self {
            connection,
            is_persistent,
            owners: 0.into(),
            status: Status::default(),
            last_failure: LastFailure::default(),
            error_mode: pdo::ERRMODE_EXCEPTION.into(),
            case: pdo::CASE_NATURAL.into(),
            nulls: pdo::NULL_NATURAL.into(),
            stringifies: false.into(),
            fetch_mode: pdo::FETCH_BOTH.into(),
            transaction_mode: pdo_sqlite::TRANSACTION_MODE_DEFERRED.into(),
            statement_class: StatementClass { class: PDO_STATEMENT.class(), arguments: Value::Null }.into(),
        }
    }

    fn execute(&self, ctx: &mut Ctx, sql: &[u8]) -> Result<bool> {
        match self.connection.execute(ctx, sql).inspect_err(|_| _ = self.note_failure(ctx, &self.status))? {
            code::OK => Ok(true),
            _ => self.report_failure(ctx, &self.status).map(|()| false),
        }
    }

    fn end_transaction(&self, ctx: &mut Ctx, sql: &[u8]) -> Result<bool> {
        if !self.connection.progress(ctx)?.in_transaction {
            return Err(ctx.throw(&PDO_EXCEPTION, "There is no active transaction"));
        }
        self.execute(ctx, sql)
    }

    /// Starts an operation on the text in the builtin's first argument.
    fn start_on(&self, ctx: &mut Ctx, sql: &[u8]) -> Result<()> {
        if sql.is_empty() {
            return Err(ctx.argument_value_error(1, "must not be empty"));
        }
        self.status.set(Some(SqlState::NONE));
        Ok(())
    }
}

#[derive(Default)]
struct State(RefCell<Option<Rc<Database>>>);

impl State {
    fn of(this: &Object) -> &Self {
        this.state().expect("the class has this state")
    }

    fn own(&self, database: Rc<Database>) {
        database.owners.update(|count| count + 1);
        drop(Self(self.0.replace(Some(database)).into()));
    }

    /// The database, if this object alone keeps its values alive.
    fn private(&self) -> Option<Rc<Database>> {
        self.0.borrow().clone().filter(|database| !database.is_persistent)
    }
}

impl Drop for State {
    fn drop(&mut self) {
        let Some(database) = self.0.take() else { return };
        database.owners.update(|count| count - 1);
        if database.is_persistent && database.owners.get() == 0 {
            database.connection.abandon_transaction();
        }
    }
}

impl Native for State {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        if let Some(database) = self.private() {
            database.connection.visit(visit);
            visit(&database.statement_class.borrow().arguments);
        }
    }

    fn clear(&self) {
        if let Some(database) = self.private() {
            database.connection.forget_callbacks();
            database.statement_class.borrow_mut().arguments.take();
        }
    }

    fn compare(&self, _: &mut Ctx, left: &Value, right: &Value) -> Result<Option<i32>> {
        Ok(crate::uncomparable(left, right))
    }

    fn extra_method(&self, name: &Str) -> Option<Func> {
        sqlite::old_method(name).filter(|_| self.0.borrow().is_some())
    }
}

impl FromThis for This<Database> {
    fn from_this(ctx: &mut Ctx, this: &Object) -> Result<Self> {
        State::of(this).0.borrow().clone().map(Self).ok_or_else(|| crate::uninitialized(ctx, this))
    }
}

static BEHAVIOR: Behavior = Behavior::with_state::<State>().not_cloneable();

#[php_class(
    r#"#[NotSerializable] class PDO {
        const int PARAM_NULL = 0; const int PARAM_BOOL = 5; const int PARAM_INT = 1; const int PARAM_STR = 2;
        const int PARAM_LOB = 3; const int PARAM_STMT = 4; const int PARAM_INPUT_OUTPUT = 2147483648;
        const int PARAM_STR_NATL = 1073741824; const int PARAM_STR_CHAR = 536870912;

        const int PARAM_EVT_ALLOC = 0; const int PARAM_EVT_FREE = 1; const int PARAM_EVT_EXEC_PRE = 2;
        const int PARAM_EVT_EXEC_POST = 3; const int PARAM_EVT_FETCH_PRE = 4; const int PARAM_EVT_FETCH_POST = 5;
        const int PARAM_EVT_NORMALIZE = 6;

        const int FETCH_DEFAULT = 0; const int FETCH_LAZY = 1; const int FETCH_ASSOC = 2; const int FETCH_NUM = 3;
        const int FETCH_BOTH = 4; const int FETCH_OBJ = 5; const int FETCH_BOUND = 6; const int FETCH_COLUMN = 7;
        const int FETCH_CLASS = 8; const int FETCH_INTO = 9; const int FETCH_FUNC = 10; const int FETCH_GROUP = 32;
        const int FETCH_UNIQUE = 64; const int FETCH_KEY_PAIR = 12; const int FETCH_CLASSTYPE = 128;
        const int FETCH_SERIALIZE = 512; const int FETCH_PROPS_LATE = 256; const int FETCH_NAMED = 11;

        const int ATTR_AUTOCOMMIT = 0; const int ATTR_PREFETCH = 1; const int ATTR_TIMEOUT = 2;
        const int ATTR_ERRMODE = 3; const int ATTR_SERVER_VERSION = 4; const int ATTR_CLIENT_VERSION = 5;
        const int ATTR_SERVER_INFO = 6; const int ATTR_CONNECTION_STATUS = 7; const int ATTR_CASE = 8;
        const int ATTR_CURSOR_NAME = 9; const int ATTR_CURSOR = 10; const int ATTR_ORACLE_NULLS = 11;
        const int ATTR_PERSISTENT = 12; const int ATTR_STATEMENT_CLASS = 13; const int ATTR_FETCH_TABLE_NAMES = 14;
        const int ATTR_FETCH_CATALOG_NAMES = 15; const int ATTR_DRIVER_NAME = 16; const int ATTR_STRINGIFY_FETCHES = 17;
        const int ATTR_MAX_COLUMN_LEN = 18; const int ATTR_EMULATE_PREPARES = 20;
        const int ATTR_DEFAULT_FETCH_MODE = 19; const int ATTR_DEFAULT_STR_PARAM = 21;

        const int ERRMODE_SILENT = 0; const int ERRMODE_WARNING = 1; const int ERRMODE_EXCEPTION = 2;
        const int CASE_NATURAL = 0; const int CASE_LOWER = 2; const int CASE_UPPER = 1;
        const int NULL_NATURAL = 0; const int NULL_EMPTY_STRING = 1; const int NULL_TO_STRING = 2;
        const string ERR_NONE = "00000";

        const int FETCH_ORI_NEXT = 0; const int FETCH_ORI_PRIOR = 1; const int FETCH_ORI_FIRST = 2;
        const int FETCH_ORI_LAST = 3; const int FETCH_ORI_ABS = 4; const int FETCH_ORI_REL = 5;
        const int CURSOR_FWDONLY = 0; const int CURSOR_SCROLL = 1;

        #[Deprecated(since: "8.5", message: "use Pdo\\Sqlite::DETERMINISTIC instead")]
        const SQLITE_DETERMINISTIC = 2048;
        #[Deprecated(since: "8.5", message: "use Pdo\\Sqlite::ATTR_OPEN_FLAGS instead")]
        const SQLITE_ATTR_OPEN_FLAGS = 1000;
        #[Deprecated(since: "8.5", message: "use Pdo\\Sqlite::OPEN_READONLY instead")]
        const SQLITE_OPEN_READONLY = 1;
        #[Deprecated(since: "8.5", message: "use Pdo\\Sqlite::OPEN_READWRITE instead")]
        const SQLITE_OPEN_READWRITE = 2;
        #[Deprecated(since: "8.5", message: "use Pdo\\Sqlite::OPEN_CREATE instead")]
        const SQLITE_OPEN_CREATE = 4;
        #[Deprecated(since: "8.5", message: "use Pdo\\Sqlite::ATTR_READONLY_STATEMENT instead")]
        const SQLITE_ATTR_READONLY_STATEMENT = 1001;
        #[Deprecated(since: "8.5", message: "use Pdo\\Sqlite::ATTR_EXTENDED_RESULT_CODES instead")]
        const SQLITE_ATTR_EXTENDED_RESULT_CODES = 1002;
    }"#,
    native = &BEHAVIOR,
)]
pub mod pdo {
    #[php_method(
        "__construct(string $dsn, ?string $username = null, #[SensitiveParameter] ?string $password = null,
            ?array $options = null)"
    )]
    fn construct(
        ctx: &mut Ctx,
        this: &Object,
        source: &Str,
        user: Option<&Str>,
        password: Option<&Str>,
        options: Option<&Array>,
    ) -> Result<()> {
        let location = opening::location(ctx, source)?;
        opening::open(ctx, &location, [user, password], options).map(|database| State::of(this).own(database))
    }

    #[php_method(
        "static connect(string $dsn, ?string $username = null, #[SensitiveParameter] ?string $password = null,
            ?array $options = null): static"
    )]
    fn connect(
        ctx: &mut Ctx,
        class: Class,
        source: &Str,
        user: Option<&Str>,
        password: Option<&Str>,
        options: Option<&Array>,
    ) -> Result<Object> {
        let location = opening::location(ctx, source)?;
        let class = if class == PDO.class() { PDO_SQLITE.class() } else { class };
        if !class.is_subclass_of(PDO_SQLITE.class()) {
            let message = text!(
                "{}::connect() cannot be used for connecting to the \"sqlite\" driver, either call \
                 Pdo\\Sqlite::connect() or PDO::connect() instead",
                class.display_name()
            );
            return Err(ctx.throw(&PDO_EXCEPTION, message));
        }
        let object = ctx.instantiate(class)?;
        State::of(&object).own(opening::open(ctx, &location, [user, password], options)?);
        Ok(object)
    }

    #[php_method("beginTransaction(): tentative bool")]
    fn begin_transaction(ctx: &mut Ctx, database: This<Database>) -> Result<bool> {
        if database.connection.progress(ctx)?.in_transaction {
            return Err(ctx.throw(&PDO_EXCEPTION, "There is already an active transaction"));
        }
        let mode = ["DEFERRED", "IMMEDIATE", "EXCLUSIVE"][database.transaction_mode.get() as usize];
        database.execute(ctx, &text!("BEGIN {} TRANSACTION", mode))
    }

    #[php_method("commit(): tentative bool")]
    fn commit(ctx: &mut Ctx, database: This<Database>) -> Result<bool> {
        database.end_transaction(ctx, b"COMMIT")
    }

    #[php_method("errorCode(): tentative ?string")]
    fn error_code(database: This<Database>) -> Option<&'static str> {
        database.status.get().map(|state| state.0)
    }

    #[php_method("errorInfo(): tentative array")]
    fn error_info(database: This<Database>) -> Array {
        database.error_info(&database.status)
    }

    #[php_method("exec(string $statement): tentative int|false")]
    fn exec(ctx: &mut Ctx, database: This<Database>, sql: &[u8]) -> Result<Option<i64>> {
        database.start_on(ctx, sql)?;
        if database.execute(ctx, sql)? { Ok(Some(database.connection.progress(ctx)?.changes)) } else { Ok(None) }
    }

    #[php_method("getAttribute(int $attribute): tentative mixed")]
    fn get_attribute(ctx: &mut Ctx, database: This<Database>, attribute: i64) -> Result<Value> {
        database.attribute(ctx, attribute)
    }

    #[php_method("static getAvailableDrivers(): tentative array")]
    fn get_available_drivers() -> Array {
        crate::drivers()
    }

    #[php_method("inTransaction(): tentative bool")]
    fn in_transaction(ctx: &mut Ctx, database: This<Database>) -> Result<bool> {
        Ok(database.connection.progress(ctx)?.in_transaction)
    }

    #[php_method("lastInsertId(?string $name = null): tentative string|false")]
    fn last_insert_id(ctx: &mut Ctx, database: This<Database>, _sequence: Option<&Str>) -> Result<Str> {
        database.status.set(Some(SqlState::NONE));
        Ok(Str::from_int(database.connection.progress(ctx)?.last_row_id))
    }

    #[php_method("prepare(string $query, array $options = []): tentative PDOStatement|false")]
    fn prepare(
        ctx: &mut Ctx,
        this: &Object,
        database: This<Database>,
        sql: &Str,
        options: Option<&Array>,
    ) -> Result<Option<Object>> {
        database.start_on(ctx, sql)?;
        let option = |attribute| options.and_then(|options| options.get_int(attribute));
        let class = match option(ATTR_STATEMENT_CLASS) {
            Some(value) => StatementClass::parse(ctx, value, None)?,
            None => database.statement_class.borrow().clone(),
        };
        if option(ATTR_CURSOR).map_or(Ok(CURSOR_FWDONLY), |cursor| cursor.to_int(ctx))? != CURSOR_FWDONLY {
            return database.report_failure(ctx, &database.status).map(|()| None);
        }
        statement::new(ctx, this, database, &class, sql, |_, _| Ok(true))
    }

    #[php_method("query(string $query, ?int $fetchMode = null, mixed ...$fetchModeArgs): tentative PDOStatement|false")]
    fn query(
        ctx: &mut Ctx,
        this: &Object,
        database: This<Database>,
        sql: &Str,
        mode: Option<i64>,
        arguments: &[Value],
    ) -> Result<Option<Object>> {
        database.start_on(ctx, sql)?;
        let class = database.statement_class.borrow().clone();
        statement::new(ctx, this, database, &class, sql, |ctx, prepared| {
            prepared.status.set(Some(SqlState::NONE));
            mode.map_or(Ok(()), |mode| prepared.set_fetch_mode(ctx, mode, 2, arguments))?;
            let has_run = prepared.run(ctx);
            prepared.database.status.set(prepared.status.get());
            has_run.and_then(|has_run| prepared.report(ctx).map(|()| has_run))
        })
    }

    #[php_method("quote(string $string, int $type = PDO::PARAM_STR): tentative string|false")]
    fn quote(ctx: &mut Ctx, database: This<Database>, text: &[u8], _kind: i64) -> Result<Option<Str>> {
        const NULL_BYTES: &str = "SQLite PDO::quote does not support null bytes";
        database.status.set(Some(SqlState::NONE));
        match database.error_mode.get() {
            _ if !text.contains(&0) => Ok(Some(text!("'{}'", phpc_sqlite::escape(text)))),
            ERRMODE_EXCEPTION => Err(ctx.throw(&PDO_EXCEPTION, NULL_BYTES)),
            ERRMODE_WARNING => ctx.builtin_warning(NULL_BYTES).map(|()| None),
            _ => Ok(None),
        }
    }

    #[php_method("rollBack(): tentative bool")]
    fn roll_back(ctx: &mut Ctx, database: This<Database>) -> Result<bool> {
        database.end_transaction(ctx, b"ROLLBACK")
    }

    #[php_method("setAttribute(int $attribute, mixed $value): tentative bool")]
    fn set_attribute(ctx: &mut Ctx, database: This<Database>, attribute: i64, value: &Value) -> Result<bool> {
        database.status.set(Some(SqlState::NONE));
        database.set_attribute(ctx, attribute, value, 2)
    }
}
