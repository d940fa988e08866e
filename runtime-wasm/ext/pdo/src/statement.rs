//! `PDOStatement`.

mod binding;
mod cursor;
mod fetching;
mod iteration;
mod mode;

use std::cell::OnceCell;
use std::rc::Rc;

use phpc_core::builtin::FromThis;
use phpc_core::class::{Behavior, Magic};
use phpc_core::object::{Native, ObjectIterator};
use phpc_core::prelude::*;
use phpc_sqlite::{Kind, Statement, code};

pub use self::cursor::Prepared;
use self::iteration::Rows;
use self::mode::Mode;
use crate::This;
use crate::attributes::StatementClass;
use crate::database::{Database, pdo};
use crate::errors::SqlState;
use crate::sqlite::pdo_sqlite;

pub const QUERY_STRING_SLOT: usize = 0;

#[derive(Default)]
struct State(OnceCell<Rc<Prepared>>);

impl Native for State {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.0.get().inspect(|prepared| prepared.visit(visit));
    }

    fn clear(&self) {
        self.0.get().inspect(|prepared| prepared.clear());
    }

    fn compare(&self, _: &mut Ctx, left: &Value, right: &Value) -> Result<Option<i32>> {
        Ok(crate::uncomparable(left, right))
    }

    fn check_write(&self, ctx: &mut Ctx, object: &Object, _: &Str) -> Result<()> {
        if object.slot(QUERY_STRING_SLOT).is_set() {
            Err(ctx.error("Property queryString is read only"))
        } else {
            Ok(())
        }
    }

    fn iterate(&self, ctx: &mut Ctx, object: &Object, by_ref: bool) -> Result<Option<Box<dyn ObjectIterator>>> {
        match object.class().function("getIterator") {
            Some(method) if !method.is_builtin() => Ok(None),
            _ if by_ref => Err(ctx.error("An iterator cannot be used with foreach by reference")),
            _ => Rows::start(ctx, object).map(Some),
        }
    }
}

impl FromThis for This<Prepared> {
    fn from_this(ctx: &mut Ctx, this: &Object) -> Result<Self> {
        let prepared = this.state::<State>().and_then(|state| state.0.get().cloned());
        prepared.map(Self).ok_or_else(|| crate::uninitialized(ctx, this))
    }
}

/// Prepares a statement, and constructs its object if that and then `start` succeed.
pub fn new(
    ctx: &mut Ctx,
    owner: &Object,
    database: This<Database>,
    StatementClass { class, arguments }: &StatementClass,
    sql: &Str,
    start: impl FnOnce(&mut Ctx, &Prepared) -> Result<bool>,
) -> Result<Option<Object>> {
    let constructor = class.magic(Magic::Construct);
    if constructor.is_none() && arguments.is_set() {
        return Err(ctx.error("User-supplied statement does not accept constructor arguments"));
    }
    let object = ctx.instantiate(class)?;
    let Some(statement) = Statement::prepare(ctx, &database.connection, sql)? else {
        return database.report_failure(ctx, &database.status).map(|()| None);
    };
    let state = object.state::<State>().expect("the class extends PDOStatement");
    if !start(ctx, state.0.get_or_init(|| Prepared::new(owner, database.0, statement, sql).into()))? {
        return Ok(None);
    }
    object.set_slot(QUERY_STRING_SLOT, sql.into());
    if let Some(constructor) = constructor {
        ctx.call_with_array(
            &Callable::method(constructor, &object),
            arguments.as_array().cloned().unwrap_or_default(),
        )?;
    }
    Ok(Some(object))
}

static BEHAVIOR: Behavior = Behavior::with_state::<State>().not_cloneable();

#[php_class(
    "#[NotSerializable] class PDOStatement implements IteratorAggregate { public string $queryString; }",
    native = &BEHAVIOR,
)]
mod pdo_statement {
    #[php_method(
        "bindColumn(string|int $column, mixed &$var, int $type = PDO::PARAM_STR, int $maxLength = 0,
            mixed $driverOptions = null): tentative bool"
    )]
    fn bind_column(
        ctx: &mut Ctx,
        prepared: This<Prepared>,
        which: &Value,
        variable: &Ref,
        kind: i64,
        length: i64,
        _options: Option<&Value>,
    ) -> Result<bool> {
        let binding = binding::Binding::new(ctx, which, variable.clone().into(), kind, length)?;
        prepared.bind_column(ctx, binding).map(|()| true)
    }

    #[php_method(
        "bindParam(string|int $param, mixed &$var, int $type = PDO::PARAM_STR, int $maxLength = 0,
            mixed $driverOptions = null): tentative bool"
    )]
    fn bind_param(
        ctx: &mut Ctx,
        prepared: This<Prepared>,
        which: &Value,
        variable: &Ref,
        kind: i64,
        length: i64,
        _options: Option<&Value>,
    ) -> Result<bool> {
        prepared.bind_parameter(binding::Binding::new(ctx, which, variable.clone().into(), kind, length)?);
        Ok(true)
    }

    #[php_method("bindValue(string|int $param, mixed $value, int $type = PDO::PARAM_STR): tentative bool")]
    fn bind_value(ctx: &mut Ctx, prepared: This<Prepared>, which: &Value, value: Value, kind: i64) -> Result<bool> {
        prepared.bind_parameter(binding::Binding::new(ctx, which, value, kind, 0)?);
        Ok(true)
    }

    #[php_method("closeCursor(): tentative bool")]
    fn close_cursor(ctx: &mut Ctx, prepared: This<Prepared>) -> Result<bool> {
        prepared.close_cursor(ctx).map(|()| true)
    }

    #[php_method("columnCount(): tentative int")]
    fn column_count(prepared: This<Prepared>) -> usize {
        prepared.names().len()
    }

    #[php_method("debugDumpParams(): tentative ?bool")]
    fn debug_dump_params(ctx: &mut Ctx, prepared: This<Prepared>) -> Result<()> {
        ctx.echo(prepared.dump_parameters())
    }

    #[php_method("errorCode(): tentative ?string")]
    fn error_code(prepared: This<Prepared>) -> Option<&'static str> {
        prepared.status.get().map(|state| state.0)
    }

    #[php_method("errorInfo(): tentative array")]
    fn error_info(prepared: This<Prepared>) -> Array {
        prepared.database.error_info(&prepared.status)
    }

    #[php_method("execute(?array $params = null): tentative bool")]
    fn execute(ctx: &mut Ctx, prepared: This<Prepared>, parameters: Option<&Array>) -> Result<bool> {
        prepared.status.set(Some(SqlState::NONE));
        parameters.map_or(Ok(()), |parameters| prepared.replace_parameters(ctx, parameters))?;
        let has_run = prepared.send_parameters(ctx)? && prepared.run(ctx)?;
        prepared.report(ctx).map(|()| has_run)
    }

    #[php_method(
        "fetch(int $mode = PDO::FETCH_DEFAULT, int $cursorOrientation = PDO::FETCH_ORI_NEXT, int $cursorOffset = 0):
            tentative mixed"
    )]
    fn fetch(
        ctx: &mut Ctx,
        this: &Object,
        prepared: This<Prepared>,
        how: i64,
        _orientation: i64,
        _offset: i64,
    ) -> Result<Value> {
        prepared.status.set(Some(SqlState::NONE));
        let mode = prepared.mode_for_fetch(ctx, how)?;
        Ok(prepared.fetch(ctx, this, &mode)?.unwrap_or(false.into()))
    }

    #[php_method("fetchAll(int $mode = PDO::FETCH_DEFAULT, mixed ...$args): tentative array")]
    fn fetch_all(
        ctx: &mut Ctx,
        this: &Object,
        prepared: This<Prepared>,
        how: i64,
        arguments: &[Value],
    ) -> Result<Array> {
        let mode = prepared.mode_for_all(ctx, how, arguments)?;
        prepared.status.set(Some(SqlState::NONE));
        prepared.fetch_all(ctx, this, &mode)
    }

    #[php_method("fetchColumn(int $column = 0): tentative mixed")]
    fn fetch_column(ctx: &mut Ctx, prepared: This<Prepared>, column: i64) -> Result<Value> {
        prepared.status.set(Some(SqlState::NONE));
        if prepared.advance(ctx)? {
            prepared.value(ctx, column, None)
        } else {
            prepared.report(ctx).map(|()| false.into())
        }
    }

    #[php_method(
        "fetchObject(?string $class = \"stdClass\", array $constructorArgs = []): tentative object|false",
        looks_up_names
    )]
    fn fetch_object(
        ctx: &mut Ctx,
        this: &Object,
        prepared: This<Prepared>,
        name: Option<&Str>,
        arguments: Option<&Array>,
    ) -> Result<Value> {
        let class = match name {
            Some(name) => ctx
                .load_class(name)?
                .ok_or_else(|| ctx.argument_type_error(1, text!("must be a valid class name, {} given", name)))?,
            None => STD_CLASS.class(),
        };
        prepared.status.set(Some(SqlState::NONE));
        let mode = Mode::of_class(ctx, pdo::FETCH_CLASS, class, arguments, 1)?;
        Ok(prepared.fetch(ctx, this, &mode)?.unwrap_or(false.into()))
    }

    #[php_method("getAttribute(int $name): tentative mixed")]
    fn get_attribute(ctx: &mut Ctx, prepared: This<Prepared>, attribute: i64) -> Result<Value> {
        prepared.status.set(Some(SqlState::NONE));
        let description = prepared.statement.describe(ctx)?;
        Ok(match attribute {
            pdo_sqlite::ATTR_READONLY_STATEMENT => description.is_read_only.into(),
            pdo_sqlite::ATTR_BUSY_STATEMENT => description.is_busy.into(),
            pdo_sqlite::ATTR_EXPLAIN_STATEMENT => description.explain.into(),
            pdo::ATTR_EMULATE_PREPARES => false.into(),
            _ => {
                prepared.refuse(ctx, SqlState::UNSUPPORTED, "driver doesn't support getting that attribute")?;
                false.into()
            }
        })
    }

    #[php_method("getColumnMeta(int $column): tentative array|false")]
    fn get_column_meta(ctx: &mut Ctx, prepared: This<Prepared>, index: i64) -> Result<Option<Array>> {
        if index < 0 {
            return Err(ctx.argument_value_error(1, "must be greater than or equal to 0"));
        }
        prepared.status.set(Some(SqlState::NONE));
        if prepared.statement.is_empty() {
            return Ok(None);
        }
        let (columns, index) = (prepared.statement.columns(ctx)?, usize::try_from(index).unwrap_or(usize::MAX));
        let (Some(column), Some(name)) = (columns.get(index), prepared.names().get(index).cloned()) else {
            return prepared.database.report_failure(ctx, &prepared.status).map(|()| None);
        };
        let kind = prepared.statement.kind(index);
        let (native_type, pdo_type) = match kind {
            Kind::Null => ("null", pdo::PARAM_NULL),
            Kind::Int => ("integer", pdo::PARAM_INT),
            Kind::Float => ("double", pdo::PARAM_STR),
            Kind::Text | Kind::Blob => ("string", pdo::PARAM_STR),
        };
        let facts: [(&str, Value); _] = [
            ("native_type", native_type.into()),
            ("pdo_type", pdo_type.into()),
            ("sqlite:decl_type", column.declared_type.clone().into()),
            ("table", column.table.clone().into()),
            ("flags", (kind == Kind::Blob).then(|| Value::from("blob")).into_iter().collect::<Array>().into()),
            ("name", name.into()),
            ("len", (-1).into()),
            ("precision", 0.into()),
        ];
        Ok(Some(facts.into_iter().filter(|(_, fact)| fact.is_set()).map(|(key, fact)| (key.into(), fact)).collect()))
    }

    #[php_method("nextRowset(): tentative bool")]
    fn next_rowset(ctx: &mut Ctx, prepared: This<Prepared>) -> Result<bool> {
        prepared.refuse(ctx, SqlState::UNSUPPORTED, "driver does not support multiple rowsets").map(|()| false)
    }

    #[php_method("rowCount(): tentative int")]
    fn row_count(prepared: This<Prepared>) -> i64 {
        prepared.row_count.get()
    }

    #[php_method("setAttribute(int $attribute, mixed $value): tentative bool")]
    fn set_attribute(ctx: &mut Ctx, prepared: This<Prepared>, attribute: i64, value: &Value) -> Result<bool> {
        prepared.status.set(Some(SqlState::NONE));
        match value {
            _ if attribute != pdo_sqlite::ATTR_EXPLAIN_STATEMENT => Ok(false),
            &Value::Int(mode @ 0..=pdo_sqlite::EXPLAIN_MODE_EXPLAIN_QUERY_PLAN) => {
                Ok(prepared.statement.set_explain(ctx, mode)? == code::OK)
            }
            Value::Int(_) => {
                Err(ctx.value_error("explain mode must be one of the Pdo\\Sqlite::EXPLAIN_MODE_* constants"))
            }
            _ => Err(ctx.type_error(text!("explain mode must be of type int, {} given", value.type_name()))),
        }
    }

    #[php_method("setFetchMode(int $mode, mixed ...$args): tentative true")]
    fn set_fetch_mode(ctx: &mut Ctx, prepared: This<Prepared>, how: i64, arguments: &[Value]) -> Result<bool> {
        prepared.set_fetch_mode(ctx, how, 1, arguments).map(|()| true)
    }

    #[php_method("getIterator(): Iterator")]
    fn get_iterator(ctx: &mut Ctx, this: &Object) -> Result<Object> {
        Rows::start(ctx, this).map(phpc_core::class::classes::internal_iterator)
    }
}
