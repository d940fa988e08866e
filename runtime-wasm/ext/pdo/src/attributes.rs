//! The attributes of a database.

use phpc_core::abi::decl::flag;
use phpc_core::class::Magic;
use phpc_core::convert::numeric::{self, Number};
use phpc_core::prelude::*;

use crate::database::{Database, pdo};
use crate::errors::SqlState;
use crate::opening::DRIVER;
use crate::sqlite::pdo_sqlite;
use crate::statement::PDO_STATEMENT;

/// The class of new statements, and the arguments of its constructor.
#[derive(Clone)]
pub struct StatementClass {
    pub class: Class,
    /// An array, or null.
    pub arguments: Value,
}

impl StatementClass {
    /// `argument` is the number of the builtin's argument that holds the value.
    pub fn parse(ctx: &mut Ctx, value: &Value, argument: Option<usize>) -> Result<Self> {
        let refuse = |ctx: &mut Ctx, class, why: Str| match argument {
            Some(number) => ctx.argument_error(class, number, why),
            None => ctx.throw(class, why),
        };
        let about = |why: Str| text!("PDO::ATTR_STATEMENT_CLASS {}", why);
        let Value::Array(parts) = value else {
            return Err(refuse(
                ctx,
                &TYPE_ERROR,
                about(text!("value must be of type array, {} given", value.type_name())),
            ));
        };
        let Some(name) = parts.get_int(0) else {
            let why = text!("value must be an array with the format array(classname, constructor_args)");
            return Err(refuse(ctx, &VALUE_ERROR, about(why)));
        };
        let class = if let Value::Str(name) = name { ctx.load_class(name)? } else { None };
        let arguments = parts.get_int(1);
        let why = match class {
            None => about(text!("class must be a valid class")),
            Some(class) if !class.is_subclass_of(PDO_STATEMENT.class()) => {
                about(text!("class must be derived from PDOStatement"))
            }
            Some(class) if class.magic(Magic::Construct).is_some_and(|it| !it.is(flag::PRIVATE | flag::PROTECTED)) => {
                text!("User-supplied statement class cannot have a public constructor")
            }
            Some(class) => match arguments {
                None | Some(Value::Array(_)) => {
                    return Ok(Self { class, arguments: arguments.cloned().unwrap_or_default() });
                }
                Some(_) => about(text!("constructor_args must be of type ?array, {} given", value.type_name())),
            },
        };
        Err(refuse(ctx, &TYPE_ERROR, why))
    }
}

fn wrong_type(ctx: &mut Ctx, expected: &str, value: &Value) -> Thrown {
    ctx.type_error(text!(
        "Attribute value must be of type {} for selected attribute, {} given",
        expected,
        value.type_name()
    ))
}

fn integer(ctx: &mut Ctx, value: &Value) -> Result<i64> {
    match value {
        Value::Int(_) | Value::Bool(_) => value.to_int(ctx),
        Value::Str(text) if let Some(Number::Int(number)) = numeric::parse(text) => Ok(number),
        _ => Err(wrong_type(ctx, "int", value)),
    }
}

fn boolean(ctx: &mut Ctx, value: &Value) -> Result<bool> {
    if matches!(value, Value::Int(_) | Value::Bool(_)) {
        Ok(value.to_bool())
    } else {
        Err(wrong_type(ctx, "bool", value))
    }
}

impl Database {
    /// Gives whether there is such an attribute. `argument` is as for [`StatementClass::parse`].
    pub fn set_attribute(&self, ctx: &mut Ctx, attribute: i64, value: &Value, argument: usize) -> Result<bool> {
        let one_of_three = |ctx: &mut Ctx, subject: &str, prefix: &str| match integer(ctx, value)? {
            choice @ 0..=2 => Ok(choice),
            _ => Err(
                ctx.argument_value_error(argument, text!("{} must be one of the PDO::{}_* constants", subject, prefix))
            ),
        };
        match attribute {
            pdo::ATTR_ERRMODE => self.error_mode.set(one_of_three(ctx, "Error mode", "ERRMODE")?),
            pdo::ATTR_CASE => self.case.set(one_of_three(ctx, "Case folding mode", "CASE")?),
            pdo::ATTR_ORACLE_NULLS => self.nulls.set(integer(ctx, value)?),
            pdo::ATTR_STRINGIFY_FETCHES => self.stringifies.set(boolean(ctx, value)?),
            pdo::ATTR_DEFAULT_FETCH_MODE => self.fetch_mode.set(default_fetch_mode(ctx, value, argument)?),
            pdo::ATTR_STATEMENT_CLASS if self.is_persistent => {
                let why = "PDO::ATTR_STATEMENT_CLASS cannot be used with persistent PDO instances";
                self.refuse(ctx, &self.status, SqlState::GENERAL, why)?;
                return self.report(ctx, &self.status).map(|()| false);
            }
            pdo::ATTR_STATEMENT_CLASS => {
                _ = self.statement_class.replace(StatementClass::parse(ctx, value, Some(argument))?)
            }
            _ => return self.set_driver_attribute(ctx, attribute, value),
        }
        Ok(true)
    }

    fn set_driver_attribute(&self, ctx: &mut Ctx, attribute: i64, value: &Value) -> Result<bool> {
        self.status.set(Some(SqlState::NONE));
        match attribute {
            pdo::ATTR_TIMEOUT => {
                let seconds = integer(ctx, value)?;
                self.connection.set_busy_timeout(ctx, seconds.wrapping_mul(1000))?;
            }
            pdo_sqlite::ATTR_EXTENDED_RESULT_CODES => {
                let whether = integer(ctx, value)? != 0;
                self.connection.set_extended_codes(ctx, whether)?;
            }
            pdo_sqlite::ATTR_TRANSACTION_MODE => match integer(ctx, value)? {
                mode @ 0..=pdo_sqlite::TRANSACTION_MODE_EXCLUSIVE => self.transaction_mode.set(mode),
                _ => return Ok(false),
            },
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn attribute(&self, ctx: &mut Ctx, attribute: i64) -> Result<Value> {
        self.status.set(Some(SqlState::NONE));
        Ok(match attribute {
            pdo::ATTR_PERSISTENT => self.is_persistent.into(),
            pdo::ATTR_CASE => self.case.get().into(),
            pdo::ATTR_ERRMODE => self.error_mode.get().into(),
            pdo::ATTR_ORACLE_NULLS => self.nulls.get().into(),
            pdo::ATTR_DRIVER_NAME => DRIVER.into(),
            pdo::ATTR_STATEMENT_CLASS => {
                let StatementClass { class, arguments } = self.statement_class.borrow().clone();
                [class.name().into(), arguments].into_iter().filter(Value::is_set).collect::<Array>().into()
            }
            pdo::ATTR_DEFAULT_FETCH_MODE => self.fetch_mode.get().into(),
            pdo::ATTR_STRINGIFY_FETCHES => self.stringifies.get().into(),
            pdo::ATTR_CLIENT_VERSION | pdo::ATTR_SERVER_VERSION => phpc_sqlite::version(ctx)?.0.into(),
            pdo_sqlite::ATTR_TRANSACTION_MODE => self.transaction_mode.get().into(),
            _ => {
                self.refuse(ctx, &self.status, SqlState::UNSUPPORTED, "driver does not support that attribute")?;
                false.into()
            }
        })
    }
}

fn default_fetch_mode(ctx: &mut Ctx, value: &Value, argument: usize) -> Result<i64> {
    let mode = match value {
        Value::Array(parts) if matches!(parts.get_int(0), Some(Value::Int(pdo::FETCH_INTO | pdo::FETCH_CLASS))) => {
            let why = "PDO::FETCH_INTO and PDO::FETCH_CLASS cannot be set as the default fetch mode";
            return Err(ctx.argument_value_error(argument, why));
        }
        Value::Array(_) => value.to_int(ctx)?,
        _ => integer(ctx, value)?,
    };
    if mode == pdo::FETCH_DEFAULT {
        return Err(ctx.argument_value_error(argument, "Fetch mode must be a bitmask of PDO::FETCH_* constants"));
    }
    Ok(mode)
}
