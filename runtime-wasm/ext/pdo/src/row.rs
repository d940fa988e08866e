//! `PDORow`, a view of whichever row its statement is at.

use std::cell::RefCell;
use std::rc::Rc;

use phpc_core::builtin::FromThis;
use phpc_core::class::Behavior;
use phpc_core::convert::numeric::{self, Number};
use phpc_core::object::{self, DimMode, Native, Presence, Purpose};
use phpc_core::prelude::*;

use crate::This;
use crate::errors::PDO_EXCEPTION;
use crate::statement::{Prepared, QUERY_STRING_SLOT};

struct Row {
    prepared: Rc<Prepared>,
    /// Keeps alive what the statement holds.
    statement: RefCell<Value>,
}

/// The statement's one row object.
pub fn of(ctx: &mut Ctx, statement: &Object) -> Result<Object> {
    let This(prepared) = This::<Prepared>::from_this(ctx, statement)?;
    Ok(prepared.lazy_row.get().and_then(object::by_id).unwrap_or_else(|| {
        let state = Row { prepared: prepared.clone(), statement: Value::from(statement.clone()).into() };
        let row = Object::with_state(PDO_ROW.class(), state);
        row.set_slot(QUERY_STRING_SLOT, prepared.sql.clone().into());
        prepared.lazy_row.set(Some(row.id()));
        row
    }))
}

impl Drop for Row {
    fn drop(&mut self) {
        self.prepared.lazy_row.set(None);
    }
}

impl Row {
    /// The value of a column by its number or its name, or null.
    fn get(&self, ctx: &mut Ctx, key: &Str) -> Result<Value> {
        let names = self.prepared.names();
        let column = match numeric::parse(key) {
            Some(Number::Int(column)) => Some(column).filter(|column| (0..names.len() as i64).contains(column)),
            _ => names.iter().position(|name| name == key).map(|column| column as i64),
        };
        column.map_or(Ok(Value::Null), |column| self.prepared.value(ctx, column, None))
    }
}

impl Native for Row {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.statement.borrow());
    }

    fn clear(&self) {
        self.statement.take();
    }

    fn compare(&self, _: &mut Ctx, left: &Value, right: &Value) -> Result<Option<i32>> {
        Ok(crate::uncomparable(left, right))
    }

    fn dim_read(&self, ctx: &mut Ctx, _: &Object, key: Option<&Value>, _: DimMode) -> Result<Option<Value>> {
        let key = key.ok_or_else(|| ctx.error("Cannot append to PDORow offset"))?.to_str(ctx)?;
        if key == "queryString" { Ok(Some(self.prepared.sql.clone().into())) } else { self.get(ctx, &key).map(Some) }
    }

    fn dim_write(&self, ctx: &mut Ctx, _: &Object, key: Option<&Value>, _: &Value) -> Result<Option<()>> {
        Err(ctx.error(if key.is_some() { "Cannot write to PDORow offset" } else { "Cannot append to PDORow offset" }))
    }

    fn dim_is_set(&self, ctx: &mut Ctx, object: &Object, key: &Value, truthy: bool) -> Result<Option<bool>> {
        let key = key.to_str(ctx)?;
        self.has_property(ctx, object, &key, if truthy { Presence::Truthy } else { Presence::NotNull })
    }

    fn dim_unset(&self, ctx: &mut Ctx, _: &Object, _: &Value) -> Result<Option<()>> {
        Err(ctx.error("Cannot unset PDORow offset"))
    }

    fn read_property(&self, ctx: &mut Ctx, _: &Object, name: &Str, _: DimMode) -> Result<Option<Value>> {
        self.get(ctx, name).map(Some)
    }

    fn write_property(&self, ctx: &mut Ctx, object: &Object, name: &Str, _: &Value) -> Result<Option<()>> {
        self.check_write(ctx, object, name).map(Some)
    }

    fn check_write(&self, ctx: &mut Ctx, _: &Object, _: &Str) -> Result<()> {
        Err(ctx.error("Cannot write to PDORow property"))
    }

    fn has_property(&self, ctx: &mut Ctx, _: &Object, name: &Str, presence: Presence) -> Result<Option<bool>> {
        let value = self.get(ctx, name)?;
        Ok(Some(if presence == Presence::NotNull { value.is_set() } else { value.to_bool() }))
    }

    fn unset_property(&self, ctx: &mut Ctx, _: &Object, _: &Str) -> Result<Option<()>> {
        Err(ctx.error("Cannot unset PDORow property"))
    }

    fn properties(&self, ctx: &mut Ctx, object: &Object, purpose: Purpose) -> Result<Option<Array>> {
        if purpose != Purpose::Debug {
            return Ok(Some(Array::new()));
        }
        let mut properties = object.stored_properties();
        for (column, name) in self.prepared.names().iter().enumerate().filter(|(_, name)| **name != "queryString") {
            properties.insert(name, self.prepared.value(ctx, column as i64, None)?);
        }
        Ok(Some(properties))
    }
}

static BEHAVIOR: Behavior = Behavior::NONE
    .on_create(|ctx, _| Err(ctx.throw(&PDO_EXCEPTION, "You may not create a PDORow manually")))
    .not_cloneable();

#[php_class("#[NotSerializable] #[StrictProperties] final class PDORow { public string $queryString; }", native = &BEHAVIOR)]
mod pdo_row {}
