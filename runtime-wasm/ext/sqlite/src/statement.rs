//! A prepared statement, with a copy of the row that it is at.

use std::cell::RefCell;
use std::rc::Rc;

use phpc_core::abi::sqlite::Call;
use phpc_core::abi::sqlite::Datum::{self, Int, Text};
use phpc_core::prelude::*;

use crate::service::{self, Handle, Reply, text_in, value_of};
use crate::{Connection, code};

/// The type of a value in a row, by SQLite's number for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Int = 1,
    Float,
    Text,
    Blob,
    Null,
}

pub struct Column {
    pub name: Str,
    pub declared_type: Option<Str>,
    pub table: Option<Str>,
}

pub struct Description {
    pub parameters: i64,
    pub columns: usize,
    pub is_read_only: bool,
    pub is_busy: bool,
    pub explain: i64,
}

pub struct Statement {
    /// There is none for a text that holds only spaces and comments.
    handle: Option<Handle>,
    row: RefCell<Vec<(Kind, Value)>>,
    pub connection: Rc<Connection>,
}

/// A method that gives a number gives SQLite's result code.
impl Statement {
    /// If that fails, the connection says why.
    pub fn prepare(ctx: &mut Ctx, connection: &Rc<Connection>, sql: &[u8]) -> Result<Option<Self>> {
        let reply = connection.call(ctx, Call::Prepare, &[Text(sql)])?;
        let statement = Self { handle: reply.handle(1), row: RefCell::default(), connection: connection.clone() };
        Ok((reply.number(0) == code::OK).then_some(statement))
    }

    pub fn is_empty(&self) -> bool {
        self.handle.is_none()
    }

    fn call(&self, ctx: &mut Ctx, call: Call, arguments: &[Datum<'_>]) -> Result<Reply> {
        self.handle
            .as_ref()
            .map_or(Ok(Reply::default()), |handle| self.connection.call_on(ctx, handle, call, arguments))
    }

    pub fn step(&self, ctx: &mut Ctx) -> Result<i64> {
        let reply = self.call(ctx, Call::Step, &[]).inspect_err(|_| self.reset_quietly())?;
        let kind = |datum| match datum {
            Int(_) => Kind::Int,
            Datum::Float(_) => Kind::Float,
            Text(_) => Kind::Text,
            Datum::Blob(_) => Kind::Blob,
            Datum::Null => Kind::Null,
        };
        let mut row = self.row.borrow_mut();
        row.clear();
        row.extend(reply.data().skip(1).map(|datum| (kind(datum), value_of(datum))));
        Ok(if self.is_empty() { code::MISUSE } else { reply.number(0) })
    }

    /// The count of values in the row, which is zero unless the last step gave one.
    pub fn row_length(&self) -> usize {
        self.row.borrow().len()
    }

    pub fn value(&self, column: usize) -> Value {
        self.row.borrow().get(column).map_or(Value::Null, |(_, value)| value.clone())
    }

    pub fn kind(&self, column: usize) -> Kind {
        self.row.borrow().get(column).map_or(Kind::Null, |(kind, _)| *kind)
    }

    pub fn reset(&self, ctx: &mut Ctx) -> Result<i64> {
        self.row.borrow_mut().clear();
        Ok(self.call(ctx, Call::Reset, &[])?.number(0))
    }

    /// For where no PHP code may run.
    pub fn reset_quietly(&self) {
        self.row.borrow_mut().clear();
        self.handle.iter().for_each(|handle| service::send_quietly(Call::Reset, handle));
    }

    /// Positions count from one.
    pub fn bind(&self, ctx: &mut Ctx, position: i64, datum: Datum<'_>) -> Result<i64> {
        Ok(self.call(ctx, Call::Bind, &[Int(position), datum])?.number(0))
    }

    pub fn clear_bindings(&self, ctx: &mut Ctx) -> Result<i64> {
        Ok(self.call(ctx, Call::ClearBindings, &[])?.number(0))
    }

    /// Zero if there is no such parameter.
    pub fn position_of(&self, ctx: &mut Ctx, name: &[u8]) -> Result<i64> {
        Ok(self.call(ctx, Call::FindParameter, &[Text(name)])?.number(0))
    }

    pub fn columns(&self, ctx: &mut Ctx) -> Result<Vec<Column>> {
        let reply = self.call(ctx, Call::Columns, &[])?;
        let mut texts = reply.data().map(text_in);
        let column = || {
            Some(Column { name: texts.next()?.unwrap_or_default(), declared_type: texts.next()?, table: texts.next()? })
        };
        Ok(std::iter::from_fn(column).collect())
    }

    pub fn describe(&self, ctx: &mut Ctx) -> Result<Description> {
        let reply = self.call(ctx, Call::Describe, &[])?;
        Ok(Description {
            parameters: reply.number(0),
            columns: reply.number(1) as usize,
            is_read_only: reply.number(2) != 0 || self.is_empty(),
            is_busy: reply.number(3) != 0,
            explain: reply.number(4),
        })
    }

    pub fn set_explain(&self, ctx: &mut Ctx, mode: i64) -> Result<i64> {
        Ok(self.call(ctx, Call::SetExplain, &[Int(mode)])?.number(0))
    }

    pub fn sql(&self, ctx: &mut Ctx, with_values: bool) -> Result<Option<Str>> {
        Ok(self.call(ctx, Call::Sql, &[Int(with_values.into())])?.text(0))
    }
}
