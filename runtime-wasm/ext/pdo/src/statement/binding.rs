//! Values and variables that are bound to a statement's parameters and columns.

use phpc_core::prelude::*;
use phpc_files::Stream;
use phpc_sqlite::{Datum, code};

use super::Prepared;
use crate::database::pdo;
use crate::errors::SqlState;

/// What is left of a type without its flags.
const TYPE: i64 = 0xffff;

#[derive(Clone)]
pub struct Binding {
    name: Option<Str>,
    /// From zero. A name has none until it has been looked up.
    position: Option<i64>,
    kind: i64,
    /// A reference, if a variable is bound.
    pub value: Value,
}

impl Binding {
    /// `which` is the builtin's first argument.
    pub fn new(ctx: &mut Ctx, which: &Value, value: Value, kind: i64, length: i64) -> Result<Self> {
        let key = match which {
            Value::Str(name) if name.is_empty() => return Err(ctx.argument_value_error(1, "must not be empty")),
            Value::Str(name) => Key::Str(name.clone()),
            &Value::Int(position @ 1..) => Key::Int(position - 1),
            _ => return Err(ctx.argument_value_error(1, "must be greater than or equal to 1")),
        };
        Self::by_key(ctx, key, value, kind, length)
    }

    fn by_key(ctx: &mut Ctx, key: Key, value: Value, kind: i64, length: i64) -> Result<Self> {
        let (name, position) = match key {
            Key::Str(name) => (Some(name), None),
            Key::Int(position) => (None, Some(position)),
        };
        let mut binding = Self { name, position, kind, value };
        let converted: Value = match (kind & TYPE, binding.value.to_plain()) {
            (_, Value::Null) => return Ok(binding),
            (pdo::PARAM_STR, value) if length <= 0 => value.into_str(ctx)?.into(),
            (pdo::PARAM_INT, Value::Bool(flag)) => i64::from(flag).into(),
            (pdo::PARAM_BOOL, Value::Int(number)) => (number != 0).into(),
            _ => return Ok(binding),
        };
        binding.convert(ctx, converted)?;
        Ok(binding)
    }

    /// A bound variable sees the conversion, unless its type forbids that.
    fn convert(&mut self, ctx: &mut Ctx, value: Value) -> Result<()> {
        match &self.value {
            Value::Ref(variable) if variable.is_typed() => {}
            Value::Ref(variable) => variable.assign(ctx, value)?,
            _ => self.value = value,
        }
        Ok(())
    }

    fn join(self, bindings: &mut Vec<Self>) {
        bindings.retain(|earlier| earlier.name.is_some() || earlier.position != self.position);
        match bindings.iter_mut().find(|earlier| self.name.is_some() && earlier.name == self.name) {
            Some(earlier) => *earlier = self,
            None => bindings.push(self),
        }
    }
}

impl Prepared {
    pub(super) fn bind_parameter(&self, mut binding: Binding) {
        binding.name = binding.name.map(with_colon);
        binding.join(&mut self.parameters.borrow_mut());
    }

    pub(super) fn replace_parameters(&self, ctx: &mut Ctx, values: &Array) -> Result<()> {
        self.parameters.take();
        for (key, value) in values {
            let binding = Binding::by_key(ctx, key, value.copy_element(), pdo::PARAM_STR, 0)?;
            // The positions differ, being keys of one array.
            if binding.name.is_none() {
                self.parameters.borrow_mut().push(binding)
            } else {
                self.bind_parameter(binding)
            }
        }
        Ok(())
    }

    /// Gives whether SQLite took them all.
    pub(super) fn send_parameters(&self, ctx: &mut Ctx) -> Result<bool> {
        self.rewind(ctx)?;
        for index in 0.. {
            // Converting a value may run PHP code, which may bind others.
            let Some(mut binding) = self.parameters.borrow().get(index).cloned() else { break };
            let is_sent = self.send(ctx, &mut binding)?;
            self.parameters.borrow_mut().iter_mut().skip(index).take(1).for_each(|stored| stored.clone_from(&binding));
            if !is_sent {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn send(&self, ctx: &mut Ctx, binding: &mut Binding) -> Result<bool> {
        if let (Some(name), None) = (&binding.name, binding.position) {
            binding.position = Some(self.statement.position_of(ctx, name)? - 1).filter(|&position| position >= 0);
        }
        let kind = binding.kind & TYPE;
        let value: Value = match (kind, binding.value.to_plain()) {
            (pdo::PARAM_STMT, _) => return Ok(false),
            (pdo::PARAM_NULL, _) | (_, Value::Null) => Value::Null,
            (pdo::PARAM_INT | pdo::PARAM_BOOL, value) => value.to_int(ctx)?.into(),
            (pdo::PARAM_LOB, Value::Resource(resource)) => Stream::of(ctx, &resource)?.read_to_end(ctx, None)?.into(),
            (_, value) => value.into_str(ctx)?.into(),
        };
        let datum = match &value {
            &Value::Int(number) => Datum::Int(number),
            Value::Str(bytes) if kind == pdo::PARAM_LOB => Datum::Blob(bytes),
            Value::Str(text) => Datum::Text(text),
            _ => Datum::Null,
        };
        if value.is_set() {
            binding.convert(ctx, value.clone())?;
        }
        match self.statement.bind(ctx, binding.position.map_or(0, |position| position.saturating_add(1)), datum)? {
            code::OK => Ok(true),
            _ => self.database.note_failure(ctx, &self.status).map(|()| false),
        }
    }

    pub(super) fn dump_parameters(&self) -> Str {
        let parameters = self.parameters.borrow();
        let mut out = text!("SQL: [{}] {}\nParams:  {}\n", self.sql.len(), self.sql, parameters.len());
        for Binding { name, position, kind, .. } in &*parameters {
            let position = position.unwrap_or(-1);
            out.append(match name {
                Some(name) => text!("Key: Name: [{}] {}\n", name.len(), name),
                None => text!("Key: Position #{}:\n", position),
            });
            let (name, kind) = (name.clone().unwrap_or_default(), i64::from(*kind as i32));
            out.append(text!(
                "paramno={}\nname=[{}] \"{}\"\nis_param=1\nparam_type={}\n",
                position,
                name.len(),
                name,
                kind
            ));
        }
        out
    }

    pub(super) fn bind_column(&self, ctx: &mut Ctx, mut binding: Binding) -> Result<()> {
        let names = self.names();
        if let Some(name) = binding.name.as_ref().filter(|_| !names.is_empty()) {
            binding.position = names.iter().position(|column| column == name).map(|position| position as i64);
            if binding.position.is_none() {
                let why = text!("Did not find column name '{}' in the defined columns; it will not be bound", name);
                self.refuse(ctx, SqlState::GENERAL, why)?;
            }
        }
        binding.join(&mut self.bound_columns.borrow_mut());
        Ok(())
    }

    pub(super) fn find_bound_columns(&self) {
        let names = self.names();
        for binding in &mut *self.bound_columns.borrow_mut() {
            let found = names.iter().rposition(|name| Some(name) == binding.name.as_ref());
            binding.position = found.map(|position| position as i64).or(binding.position);
        }
    }

    pub(super) fn fill_bound_columns(&self, ctx: &mut Ctx) -> Result<()> {
        let bindings = self.bound_columns.borrow().clone();
        for binding in bindings {
            if let (Some(position), Value::Ref(variable)) = (binding.position, &binding.value) {
                let value = self.value(ctx, position, Some(binding.kind))?;
                variable.assign(ctx, value)?;
            }
        }
        Ok(())
    }
}

fn with_colon(name: Str) -> Str {
    if name.starts_with(b":") { name } else { text!(":{}", name) }
}
