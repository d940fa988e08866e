//! How a database reports: with warnings, or once it is told to, with exceptions.

use std::cell::Cell;

use phpc_core::prelude::*;
use phpc_sqlite::{Connection, Dialect};

php_classes! {
    "#[StrictProperties] class SQLite3Exception extends Exception {}",
}

#[derive(Default)]
pub struct Reporter {
    pub throws: Cell<bool>,
}

impl Reporter {
    pub fn report(&self, ctx: &mut Ctx, code: i64, message: impl Into<Str>) -> Result<()> {
        if self.throws.get() {
            return Err(ctx.throw_with_code(&SQ_LITE3_EXCEPTION, message.into(), code));
        }
        ctx.builtin_warning(message.into())
    }

    /// Reports the connection's last failure, with `lead` before its message.
    pub fn report_failure(&self, ctx: &mut Ctx, connection: &Connection, lead: &str) -> Result<()> {
        let failure = connection.last_failure(ctx)?;
        self.report(ctx, failure.code, text!("{}{}", lead, failure.message))
    }
}

impl Dialect for Reporter {
    fn refuse_order(&self, ctx: &mut Ctx, _: &Value) -> Result<()> {
        ctx.builtin_warning(
            "An error occurred while invoking the compare callback (invalid return type).  \
             Collation behaviour is undefined.",
        )
    }

    fn refuse_verdict(&self, ctx: &mut Ctx, returned: &Value) -> Result<()> {
        let fault = returned.as_int().map_or(text!("type: expected int"), |number| text!("value: {}", number));
        self.report(ctx, 0, text!("The authorizer callback returned an invalid {}", fault))
    }

    fn aggregate_arguments(&self, context: Value, rows: i64, is_end: bool) -> [Value; 2] {
        [context, if is_end { 0 } else { rows + 1 }.into()]
    }
}

pub fn not_initialised(ctx: &mut Ctx, class: &str) -> Thrown {
    ctx.error(text!("The {} object has not been correctly initialised or is already closed", class))
}
