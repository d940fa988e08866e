//! PHP code that SQLite calls: functions, aggregates, collations and the authorizer.

use std::cell::RefCell;
use std::rc::Rc;

use phpc_core::abi::sqlite::Datum::{self, Int, Text};
use phpc_core::abi::sqlite::{Call, Callback, decode, encode};
use phpc_core::prelude::*;

use crate::service::value_of;
use crate::{Connection, code};

/// Where the two extensions treat callbacks differently.
pub trait Dialect {
    /// What it means that a collation returned something other than an integer.
    fn refuse_order(&self, ctx: &mut Ctx, returned: &Value) -> Result<()>;

    /// What it means that the authorizer returned something other than a verdict.
    fn refuse_verdict(&self, ctx: &mut Ctx, returned: &Value) -> Result<()>;

    /// What a callback of an aggregate is given first, once that has seen so many rows.
    fn aggregate_arguments(&self, context: Value, rows: i64, is_end: bool) -> [Value; 2];
}

/// The rows that an aggregate has seen so far.
struct Group {
    number: i64,
    rows: i64,
    context: Value,
}

pub(crate) struct Callbacks {
    dialect: Rc<dyn Dialect>,
    /// By their ids. The second callback of an aggregate follows the first.
    defined: RefCell<Vec<Callable>>,
    authorizer: RefCell<Option<Callable>>,
    groups: RefCell<Vec<Group>>,
}

impl Callbacks {
    pub fn new(dialect: Rc<dyn Dialect>) -> Self {
        Self { dialect, defined: RefCell::default(), authorizer: RefCell::default(), groups: RefCell::default() }
    }

    fn call(&self, ctx: &mut Ctx, id: i64, arguments: impl Iterator<Item = Value>) -> Result<Value> {
        let callable = self.defined.borrow().get(id as usize).cloned();
        let callable = callable.ok_or_else(|| ctx.error("The connection that had this callback is gone"))?;
        ctx.call(&callable, &arguments.collect::<Vec<_>>())
    }

    fn take_group(&self, number: i64) -> Group {
        let mut groups = self.groups.borrow_mut();
        let position = groups.iter().position(|group| group.number == number);
        position.map_or(Group { number, rows: 0, context: Value::Null }, |position| groups.swap_remove(position))
    }

    pub fn answer(&self, ctx: &mut Ctx, message: &[u8]) -> Result<Vec<u8>> {
        let mut data = decode(message);
        let mut number = || if let Some(Int(number)) = data.next() { number } else { -1 };
        let (Some(callback), id) = (Callback::from_number(number()), number()) else { return Ok(Vec::new()) };
        let result = match callback {
            Callback::Function => self.call(ctx, id, data.map(value_of))?,
            Callback::AggregateStep => {
                let Group { number, rows, context } = self.take_group(number());
                let first = self.dialect.aggregate_arguments(context, rows, false);
                let context = self.call(ctx, id, first.into_iter().chain(data.map(value_of)))?;
                self.groups.borrow_mut().push(Group { number, rows: rows + 1, context });
                Value::Null
            }
            Callback::AggregateEnd => {
                let Group { rows, context, .. } = self.take_group(number());
                self.call(ctx, id + 1, self.dialect.aggregate_arguments(context, rows, true).into_iter())?
            }
            Callback::Compare => match self.call(ctx, id, data.map(value_of))? {
                Value::Int(order) => order.signum().into(),
                other => self.dialect.refuse_order(ctx, &other).map(|()| Value::Int(0))?,
            },
            Callback::Authorize => {
                let Some(authorizer) = self.authorizer.borrow().clone() else { return Ok(Vec::new()) };
                match ctx.call(&authorizer, &[id.into()].into_iter().chain(data.map(value_of)).collect::<Vec<_>>())? {
                    verdict @ Value::Int(crate::verdict::OK..=crate::verdict::IGNORE) => verdict,
                    other => self.dialect.refuse_verdict(ctx, &other).map(|()| crate::verdict::DENY.into())?,
                }
            }
        };
        Ok(match result {
            Value::Null => encode([Datum::Null]),
            Value::Int(number) => encode([Int(number)]),
            Value::Float(number) => encode([Datum::Float(number)]),
            other => encode([Text(&other.to_str(ctx)?)]),
        })
    }
}

/// The methods that define something give whether SQLite took it.
impl Connection {
    fn define(&self, ctx: &mut Ctx, call: Call, arguments: &[Datum<'_>], callables: &[Callable]) -> Result<bool> {
        let id = Int(self.callbacks.defined.borrow().len() as i64);
        let is_defined = self.code(ctx, call, &[arguments, &[id]].concat())? == code::OK;
        if is_defined {
            self.callbacks.defined.borrow_mut().extend_from_slice(callables);
        }
        Ok(is_defined)
    }

    pub fn define_function(
        &self,
        ctx: &mut Ctx,
        name: &[u8],
        function: Callable,
        count: i64,
        flags: i64,
    ) -> Result<bool> {
        self.define(ctx, Call::DefineFunction, &[Text(name), Int(count), Int(flags)], &[function])
    }

    pub fn define_aggregate(
        &self,
        ctx: &mut Ctx,
        name: &[u8],
        step_and_end: [Callable; 2],
        count: i64,
    ) -> Result<bool> {
        self.define(ctx, Call::DefineAggregate, &[Text(name), Int(count), Int(0)], &step_and_end)
    }

    pub fn define_collation(&self, ctx: &mut Ctx, name: &[u8], compare: Callable) -> Result<bool> {
        self.define(ctx, Call::DefineCollation, &[Text(name)], &[compare])
    }

    pub fn set_authorizer(&self, ctx: &mut Ctx, authorizer: Option<Callable>) -> Result<()> {
        self.call(ctx, Call::SetAuthorizer, &[Int(authorizer.is_some().into())])?;
        self.callbacks.authorizer.replace(authorizer);
        Ok(())
    }

    /// For the one object that owns the connection, as [`phpc_core::object::Native::visit`].
    pub fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        let Callbacks { defined, authorizer, .. } = &self.callbacks;
        defined.borrow().iter().chain(&*authorizer.borrow()).for_each(|callable| visit(callable.owner()));
    }

    pub fn forget_callbacks(&self) {
        drop((self.callbacks.defined.take(), self.callbacks.authorizer.take()));
    }
}
