//! Fetch modes, and the arguments that go with them.

use phpc_core::class::Magic;
use phpc_core::prelude::*;

use super::Prepared;
use crate::database::pdo;

/// What is left of a mode without its flags.
const STYLE: i64 = 15;
const ALL_BITS: i64 = 1023;
const CLASS_FLAGS: i64 = pdo::FETCH_CLASSTYPE | pdo::FETCH_PROPS_LATE | pdo::FETCH_SERIALIZE;

#[derive(Clone, Default)]
pub struct Mode {
    /// A style and its flags.
    how: i64,
    /// Nothing stands for the default.
    pub column: Option<i64>,
    pub class: Option<Class>,
    /// The arguments of the class's constructor, or the object to fetch into.
    pub subject: Value,
    pub function: Option<Callable>,
}

impl Mode {
    pub fn plain(how: i64) -> Self {
        Self { how, ..Self::default() }
    }

    pub fn style(&self) -> i64 {
        self.how & STYLE
    }

    pub fn has(&self, flags: i64) -> bool {
        self.how & flags != 0
    }

    /// Whether the chosen column gives the keys, and the first one the values.
    pub fn groups_by_column(&self) -> bool {
        self.has(pdo::FETCH_GROUP) && !self.has(pdo::FETCH_UNIQUE)
    }

    /// `number` is that of the builtin's argument which names the class.
    pub fn of_class(ctx: &mut Ctx, how: i64, class: Class, arguments: Option<&Array>, number: usize) -> Result<Self> {
        if class.magic(Magic::Construct).is_none() && arguments.is_some_and(|arguments| !arguments.is_empty()) {
            let why =
                text!("must be empty when class provided in argument #{} ($class) does not have a constructor", number);
            return Err(ctx.argument_value_error(number + 1, why));
        }
        Ok(Self { class: Some(class), subject: arguments.cloned().into(), ..Self::plain(how) })
    }

    fn of_named_class(ctx: &mut Ctx, how: i64, arguments: &[Value], number: usize) -> Result<Self> {
        let Value::Str(name) = &arguments[0] else {
            return Err(ctx.argument_must_be(number, "of type string", &arguments[0]));
        };
        let class = ctx.load_class(name)?.ok_or_else(|| ctx.argument_type_error(number, "must be a valid class"))?;
        let arguments = optional_array(ctx, arguments.get(1), number + 1)?;
        Self::of_class(ctx, how, class, arguments, number)
    }

    fn of_column(ctx: &mut Ctx, how: i64, column: &Value, number: usize) -> Result<Self> {
        match column {
            &Value::Int(column @ 0..) => Ok(Self { column: Some(column), ..Self::plain(how) }),
            Value::Int(_) => Err(ctx.argument_value_error(number, "must be greater than or equal to 0")),
            _ => Err(ctx.argument_must_be(number, "of type int", column)),
        }
    }
}

fn optional_array<'a>(ctx: &mut Ctx, value: Option<&'a Value>, number: usize) -> Result<Option<&'a Array>> {
    match value {
        None | Some(Value::Null) => Ok(None),
        Some(Value::Array(array)) => Ok(Some(array)),
        Some(other) => Err(ctx.argument_must_be(number, "of type ?array", other)),
    }
}

fn wrong_count(ctx: &mut Ctx, expected: impl Into<Str>) -> Thrown {
    let message = text!("{}() expects {}, {} given", ctx.builtin_name(), expected.into(), ctx.argument_count());
    ctx.throw(&ARGUMENT_COUNT_ERROR, message)
}

impl Prepared {
    /// Checks a mode, which is the builtin's argument of that number.
    fn check(&self, ctx: &mut Ctx, given: i64, number: usize, is_for_all: bool) -> Result<()> {
        let how = if given & STYLE == pdo::FETCH_DEFAULT { self.mode.borrow().how } else { given };
        let why = match how & STYLE {
            _ if given & !ALL_BITS != 0 => "must be a bitmask of PDO::FETCH_* constants",
            pdo::FETCH_CLASS if how & pdo::FETCH_SERIALIZE != 0 => {
                return ctx.builtin_deprecated("The PDO::FETCH_SERIALIZE mode is deprecated");
            }
            pdo::FETCH_CLASS => return Ok(()),
            _ if how & CLASS_FLAGS != 0 => {
                "cannot use PDO::FETCH_CLASSTYPE, PDO::FETCH_PROPS_LATE, or PDO::FETCH_SERIALIZE fetch flags with a \
                 fetch mode other than PDO::FETCH_CLASS"
            }
            pdo::FETCH_FUNC if !is_for_all => "PDO::FETCH_FUNC can only be used with PDOStatement::fetchAll()",
            pdo::FETCH_LAZY if is_for_all => "PDO::FETCH_LAZY cannot be used with PDOStatement::fetchAll()",
            pdo::FETCH_INTO if is_for_all => "PDO::FETCH_INTO cannot be used with PDOStatement::fetchAll()",
            pdo::FETCH_LAZY..=pdo::FETCH_KEY_PAIR => return Ok(()),
            _ => "must be a bitmask of PDO::FETCH_* constants",
        };
        Err(ctx.argument_value_error(number, why))
    }

    /// The mode is the builtin's argument of that number, and the others follow it.
    pub fn set_fetch_mode(&self, ctx: &mut Ctx, how: i64, number: usize, arguments: &[Value]) -> Result<()> {
        self.mode.replace(Mode::plain(self.database.fetch_mode.get()));
        self.check(ctx, how, number, false)?;
        let (fewest, most) = match how & STYLE {
            pdo::FETCH_CLASS if how & pdo::FETCH_CLASSTYPE == 0 => (1, 2),
            pdo::FETCH_COLUMN | pdo::FETCH_INTO => (1, 1),
            _ => (0, 0),
        };
        if !(fewest..=most).contains(&arguments.len()) {
            let (bound, count) = if arguments.len() < fewest { ("at least", fewest) } else { ("at most", most) };
            let bound = if fewest == most { "exactly" } else { bound };
            return Err(wrong_count(ctx, text!("{} {} arguments for the fetch mode provided", bound, number + count)));
        }
        let mode = match (how & STYLE, arguments) {
            _ if how == pdo::FETCH_DEFAULT => return Ok(()),
            (_, []) => Mode::plain(how),
            (pdo::FETCH_CLASS, _) => Mode::of_named_class(ctx, how, arguments, number + 1)?,
            (pdo::FETCH_COLUMN, [column, ..]) => Mode::of_column(ctx, how, column, number + 1)?,
            (_, [object @ Value::Object(_), ..]) => Mode { subject: object.clone(), ..Mode::plain(how) },
            (_, [other, ..]) => return Err(ctx.argument_must_be(number + 1, "of type object", other)),
        };
        self.mode.replace(mode);
        Ok(())
    }

    pub(super) fn mode_for_fetch(&self, ctx: &mut Ctx, how: i64) -> Result<Mode> {
        self.check(ctx, how, 1, false)?;
        let mode = self.mode.borrow().clone();
        Ok(if how & STYLE == pdo::FETCH_DEFAULT { mode } else { Mode { how, ..mode } })
    }

    pub(super) fn mode_for_all(&self, ctx: &mut Ctx, how: i64, arguments: &[Value]) -> Result<Mode> {
        if arguments.len() > 2 {
            return Err(wrong_count(ctx, "at most 3 arguments"));
        }
        let constructor_arguments = optional_array(ctx, arguments.get(1), 3)?;
        self.check(ctx, how, 1, true)?;
        match (how & STYLE, arguments) {
            (pdo::FETCH_CLASS, [] | [Value::Null, ..]) => {
                Mode::of_class(ctx, how, STD_CLASS.class(), constructor_arguments, 2)
            }
            (pdo::FETCH_CLASS, _) => Mode::of_named_class(ctx, how, arguments, 2),
            (pdo::FETCH_FUNC, [Value::Null]) => Err(ctx.argument_type_error(2, "must be a callable, null given")),
            (pdo::FETCH_FUNC, [function]) => {
                let function = Callable::resolve(ctx, function)?.map_err(|why| ctx.type_error(why))?;
                Ok(Mode { function: Some(function), ..Mode::plain(how) })
            }
            (pdo::FETCH_FUNC, _) => Err(wrong_count(ctx, "exactly 2 argument for PDO::FETCH_FUNC")),
            (pdo::FETCH_COLUMN, [column]) => Mode::of_column(ctx, how, column, 2),
            (pdo::FETCH_COLUMN, [_, _]) => Err(wrong_count(ctx, "at most 2 arguments for the fetch mode provided")),
            (pdo::FETCH_DEFAULT, []) => {
                let mode = self.mode.borrow().clone();
                Ok(Mode { how: how | mode.how, column: mode.column.or(Some(0)), ..mode })
            }
            (_, []) => Ok(Mode::plain(how)),
            _ => Err(wrong_count(ctx, "exactly 1 argument for the fetch mode provided")),
        }
    }
}
