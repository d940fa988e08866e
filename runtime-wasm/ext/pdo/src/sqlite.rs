//! `Pdo\Sqlite`.

use std::cell::OnceCell;

use phpc_core::prelude::*;
use phpc_sqlite::Dialect;

use crate::This;
use crate::database::{Database, PDO};
use crate::errors::PDO_EXCEPTION;

pub struct Callbacks;

fn refuse_type(ctx: &mut Ctx, callback: &str, returned: &Value) -> Thrown {
    let (function, given) = (ctx.builtin_name(), returned.type_name());
    ctx.type_error(text!(
        "{}(): Return value of the {} callback must be of type int, {} returned",
        function,
        callback,
        given
    ))
}

impl Dialect for Callbacks {
    fn refuse_order(&self, ctx: &mut Ctx, returned: &Value) -> Result<()> {
        Err(refuse_type(ctx, "collation", returned))
    }

    fn refuse_verdict(&self, ctx: &mut Ctx, returned: &Value) -> Result<()> {
        if returned.as_int().is_none() {
            return Err(refuse_type(ctx, "authorizer", returned));
        }
        Err(ctx.value_error(text!(
            "{}(): Return value of the authorizer callback must be one of Pdo\\Sqlite::OK, Pdo\\Sqlite::DENY, or \
             Pdo\\Sqlite::IGNORE",
            ctx.builtin_name()
        )))
    }

    fn aggregate_arguments(&self, context: Value, rows: i64, _: bool) -> [Value; 2] {
        [Ref::new(context).into(), (rows + 1).into()]
    }
}

/// The methods that every connection to SQLite has by an old name, whatever its class.
const OLD_NAMES: [(&str, &str); 3] = [
    ("sqliteCreateFunction", "createFunction"),
    ("sqliteCreateAggregate", "createAggregate"),
    ("sqliteCreateCollation", "createCollation"),
];

pub fn old_method(name: &[u8]) -> Option<Func> {
    static METHODS: Global<OnceCell<[Option<Func>; 3]>> = Global::new(OnceCell::new());
    let rename = |(old, new): (&str, &str)| {
        let method = PDO_SQLITE.class().function(new)?;
        Some(method.body.instantiate_as(Some(PDO.class()), Str::intern(old.as_bytes()), method.flags))
    };
    let index = OLD_NAMES.iter().position(|(old, _)| old.as_bytes().eq_ignore_ascii_case(name))?;
    METHODS.get_or_init(|| OLD_NAMES.map(rename))[index]
}

fn warn_of_old_name(ctx: &mut Ctx, _: &Object) -> Result<()> {
    match OLD_NAMES.iter().find(|(old, _)| ctx.frame().function().name == *old) {
        Some((old, new)) => {
            ctx.deprecated(text!("Method PDO::{}() is deprecated since 8.5, use Pdo\\Sqlite::{}() instead", old, new))
        }
        None => Ok(()),
    }
}

#[php_class(
    "#[NotSerializable] #[StrictProperties] class Pdo\\Sqlite extends PDO {
        const int DETERMINISTIC = 2048;
        const int OPEN_READONLY = 1; const int OPEN_READWRITE = 2; const int OPEN_CREATE = 4;
        const int ATTR_OPEN_FLAGS = 1000; const int ATTR_READONLY_STATEMENT = 1001;
        const int ATTR_EXTENDED_RESULT_CODES = 1002; const int ATTR_BUSY_STATEMENT = 1003;
        const int ATTR_EXPLAIN_STATEMENT = 1004; const int ATTR_TRANSACTION_MODE = 1005;
        const int TRANSACTION_MODE_DEFERRED = 0; const int TRANSACTION_MODE_IMMEDIATE = 1;
        const int TRANSACTION_MODE_EXCLUSIVE = 2;
        const int EXPLAIN_MODE_PREPARED = 0; const int EXPLAIN_MODE_EXPLAIN = 1;
        const int EXPLAIN_MODE_EXPLAIN_QUERY_PLAN = 2;
        const int OK = 0; const int DENY = 1; const int IGNORE = 2;
    }",
    extension = "pdo_sqlite"
)]
pub mod pdo_sqlite {
    #[php_method(
        "createAggregate(string $name, callable $step, callable $finalize, int $numArgs = -1): bool",
        guard = warn_of_old_name,
    )]
    fn create_aggregate(
        ctx: &mut Ctx,
        database: This<Database>,
        name: &[u8],
        step: Callable,
        end: Callable,
        count: i64,
    ) -> Result<bool> {
        database.connection.define_aggregate(ctx, name, [step, end], count)
    }

    #[php_method("createCollation(string $name, callable $callback): bool", guard = warn_of_old_name)]
    fn create_collation(ctx: &mut Ctx, database: This<Database>, name: &[u8], compare: Callable) -> Result<bool> {
        database.connection.define_collation(ctx, name, compare)
    }

    #[php_method(
        "createFunction(string $function_name, callable $callback, int $num_args = -1, int $flags = 0): bool",
        guard = warn_of_old_name,
    )]
    fn create_function(
        ctx: &mut Ctx,
        database: This<Database>,
        name: &[u8],
        function: Callable,
        count: i64,
        flags: i64,
    ) -> Result<bool> {
        database.connection.define_function(ctx, name, function, count, flags)
    }

    #[php_method("loadExtension(path $name): void")]
    fn load_extension(ctx: &mut Ctx, database: This<Database>, name: &[u8]) -> Result<()> {
        if name.is_empty() {
            return Err(ctx.argument_value_error(1, "must not be empty"));
        }
        let fault = match phpc_core::os::fs::real_path(name) {
            Ok(path) => database.connection.load_extension(ctx, &path)?,
            Err(_) => Some(text!("Unable to load extension \"{}\"", name)),
        };
        fault.map_or(Ok(()), |fault| Err(ctx.throw(&PDO_EXCEPTION, fault)))
    }

    #[php_method(
        "openBlob(path $table, path $column, int $rowid, ?string $dbname = \"main\",
            int $flags = Pdo\\Sqlite::OPEN_READONLY)"
    )]
    fn open_blob(
        ctx: &mut Ctx,
        database: This<Database>,
        table: &[u8],
        column: &[u8],
        row: i64,
        name: Option<&[u8]>,
        flags: i64,
    ) -> Result<Value> {
        let place = [name.unwrap_or(b"main"), table, column];
        if let Some(stream) = database.connection.open_blob(ctx, place, row, flags, "PDOSQLite")? {
            return Ok(stream.into());
        }
        let failure = database.connection.last_failure(ctx)?;
        ctx.warning(text!("Unable to open blob: {}", failure.message)).map(|()| false.into())
    }

    #[php_method("setAuthorizer(?callable $callback): void")]
    fn set_authorizer(ctx: &mut Ctx, database: This<Database>, authorizer: Option<Callable>) -> Result<()> {
        database.connection.set_authorizer(ctx, authorizer)
    }
}
