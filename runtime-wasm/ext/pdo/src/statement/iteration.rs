//! A loop over a statement's rows.

use phpc_core::builtin::FromThis;
use phpc_core::object::ObjectIterator;
use phpc_core::prelude::*;

use super::Prepared;
use crate::This;

/// It is always one row ahead, and cannot go back.
pub struct Rows {
    statement: Value,
    index: i64,
    row: Option<Value>,
}

impl Rows {
    pub fn start(ctx: &mut Ctx, statement: &Object) -> Result<Box<dyn ObjectIterator>> {
        let mut rows = Self { statement: statement.clone().into(), index: -1, row: None };
        rows.next(ctx)?;
        Ok(Box::new(rows))
    }
}

impl ObjectIterator for Rows {
    fn rewind(&mut self, ctx: &mut Ctx) -> Result<()> {
        if self.index == 0 { Ok(()) } else { Err(ctx.error("Iterator does not support rewinding")) }
    }

    fn valid(&mut self, _: &mut Ctx) -> Result<bool> {
        Ok(self.row.is_some())
    }

    fn current(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(self.row.clone().into())
    }

    fn key(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(self.row.as_ref().map(|_| self.index).into())
    }

    fn next(&mut self, ctx: &mut Ctx) -> Result<()> {
        let Value::Object(this) = &self.statement else { return Ok(()) };
        let prepared = This::<Prepared>::from_this(ctx, this)?;
        let mode = prepared.mode.borrow().clone();
        (self.index, self.row) = (self.index + 1, None);
        self.row = prepared.fetch(ctx, this, &mode)?;
        Ok(())
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.row.iter().chain([&self.statement]).for_each(visit);
    }
}
