//! Turning rows into what a fetch mode asks for.

use phpc_core::class::Magic;
use phpc_core::prelude::*;

use super::mode::Mode;
use super::{PDO_STATEMENT, Prepared};
use crate::database::pdo;
use crate::errors::SqlState;
use crate::row;

/// `this` is the statement's object. A failure gives nothing, as the end of the rows does.
impl Prepared {
    pub(super) fn fetch(&self, ctx: &mut Ctx, this: &Object, mode: &Mode) -> Result<Option<Value>> {
        let row = if self.advance(ctx)? { self.shape(ctx, this, mode, 0)? } else { None };
        if row.is_none() {
            self.report(ctx)?;
        }
        Ok(row)
    }

    pub(super) fn fetch_all(&self, ctx: &mut Ctx, this: &Object, mode: &Mode) -> Result<Array> {
        let mut all = Array::new();
        while self.advance(ctx)? && self.add_row(ctx, this, mode, &mut all)?.is_some() {}
        self.report(ctx)?;
        Ok(if self.status.get() == Some(SqlState::NONE) { all } else { Array::new() })
    }

    fn add_row(&self, ctx: &mut Ctx, this: &Object, mode: &Mode, all: &mut Array) -> Result<Option<()>> {
        if mode.style() == pdo::FETCH_KEY_PAIR {
            return Ok(self.pair(ctx)?.map(|(key, value)| all.insert(key, value)));
        }
        if !mode.has(pdo::FETCH_GROUP | pdo::FETCH_UNIQUE) {
            return Ok(self.shape(ctx, this, mode, 0)?.map(|row| all.push(row)));
        }
        let key_column = match mode.style() {
            pdo::FETCH_COLUMN if mode.groups_by_column() => mode.column.unwrap_or(0),
            _ => mode.has(pdo::FETCH_CLASSTYPE).into(),
        };
        let key = self.key(ctx, key_column)?;
        let Some(row) = self.shape(ctx, this, mode, 1)? else { return Ok(None) };
        match all.entry(&key) {
            place if mode.has(pdo::FETCH_UNIQUE) => place.set(row),
            Value::Array(group) => group.push(row),
            place => place.set(Array::from(vec![row]).into()),
        }
        Ok(Some(()))
    }

    fn key(&self, ctx: &mut Ctx, column: i64) -> Result<Key> {
        Ok(self.value(ctx, column, None)?.into_str(ctx)?.into())
    }

    fn fail<T>(&self, ctx: &mut Ctx, why: &str) -> Result<Option<T>> {
        self.refuse(ctx, SqlState::GENERAL, why).map(|()| None)
    }

    fn pair(&self, ctx: &mut Ctx) -> Result<Option<(Key, Value)>> {
        if self.names().len() != 2 {
            return self
                .fail(ctx, "PDO::FETCH_KEY_PAIR fetch mode requires the result set to contain exactly 2 columns.");
        }
        Ok(Some((self.key(ctx, 0)?, self.value(ctx, 1, None)?)))
    }

    /// Makes a value of the row's columns, from `first` on.
    fn shape(&self, ctx: &mut Ctx, this: &Object, mode: &Mode, first: usize) -> Result<Option<Value>> {
        Ok(Some(match mode.style() {
            pdo::FETCH_BOUND => true.into(),
            pdo::FETCH_LAZY => row::of(ctx, this)?.into(),
            pdo::FETCH_COLUMN if mode.groups_by_column() && mode.column.is_some() => self.value(ctx, 0, None)?,
            pdo::FETCH_COLUMN => self.value(ctx, mode.column.unwrap_or(first as i64), None)?,
            pdo::FETCH_KEY_PAIR => return Ok(self.pair(ctx)?.map(|pair| Array::from_iter([pair]).into())),
            pdo::FETCH_OBJ => self.fill(ctx, Object::new_std(), None, first)?.into(),
            pdo::FETCH_INTO => match &mode.subject {
                Value::Object(object) => self.fill(ctx, object.clone(), Some(PDO_STATEMENT.class()), first)?.into(),
                _ => return self.fail(ctx, "No fetch-into object specified."),
            },
            pdo::FETCH_CLASS => return self.instance(ctx, mode, first),
            pdo::FETCH_FUNC => {
                let Some(function) = &mode.function else { return self.fail(ctx, "No fetch function specified") };
                let arguments = self.array(ctx, pdo::FETCH_NUM, first)?.into_values();
                ctx.call(function, &arguments)?
            }
            style => self.array(ctx, style, first)?.into(),
        }))
    }

    fn array(&self, ctx: &mut Ctx, style: i64, first: usize) -> Result<Array> {
        let names = self.names();
        let mut row = match style {
            pdo::FETCH_NUM => Array::with_capacity(names.len()),
            pdo::FETCH_BOTH => Array::with_hash_capacity(2 * names.len()),
            _ => Array::with_hash_capacity(names.len()),
        };
        for (column, name) in names.iter().enumerate().skip(first) {
            let value = self.value(ctx, column as i64, None)?;
            match style {
                pdo::FETCH_NUM => row.push(value),
                pdo::FETCH_ASSOC => row.insert(name, value),
                pdo::FETCH_NAMED => match row.get_mut(&name.into()) {
                    None => row.insert(name, value),
                    Some(Value::Array(values)) => values.push(value),
                    Some(earlier) => *earlier = Array::from(vec![earlier.take(), value]).into(),
                },
                _ => {
                    row.insert(name, value.clone());
                    if !row.contains_key(&column.into()) {
                        row.insert(column, value);
                    }
                }
            }
        }
        Ok(row)
    }

    fn fill(&self, ctx: &mut Ctx, object: Object, scope: Option<Class>, first: usize) -> Result<Object> {
        for (column, name) in self.names().iter().enumerate().skip(first) {
            let value = self.value(ctx, column as i64, None)?;
            ctx.write_property(&object, name, value, scope)?;
        }
        Ok(object)
    }

    fn instance(&self, ctx: &mut Ctx, mode: &Mode, mut first: usize) -> Result<Option<Value>> {
        let class = match mode.class {
            _ if mode.has(pdo::FETCH_CLASSTYPE) => {
                let name = self.value(ctx, 0, None)?.into_str(ctx)?;
                first += 1;
                ctx.load_class(&name)?.unwrap_or(STD_CLASS.class())
            }
            Some(class) => class,
            None => return self.fail(ctx, "No fetch class specified"),
        };
        let construct = |ctx: &mut Ctx, object: &Object| {
            let Some(constructor) = class.magic(Magic::Construct) else { return Ok(()) };
            let arguments = mode.subject.as_array().cloned().unwrap_or_default();
            ctx.call_with_array(&Callable::method(constructor, object), arguments).map(drop)
        };
        if mode.has(pdo::FETCH_SERIALIZE) && !class.is_subclass_of(SERIALIZABLE.class()) {
            return self.fail(ctx, "cannot unserialize class");
        }
        let object = ctx.instantiate(class)?;
        if mode.has(pdo::FETCH_SERIALIZE) {
            let text = self.value(ctx, first as i64, None)?.into_str(ctx)?;
            first += 1;
            ctx.call_method(&object, "unserialize", &[text.into()])?;
        } else if mode.has(pdo::FETCH_PROPS_LATE) {
            construct(ctx, &object)?;
        }
        let object = self.fill(ctx, object, Some(class), first)?;
        if !mode.has(pdo::FETCH_SERIALIZE | pdo::FETCH_PROPS_LATE) {
            construct(ctx, &object)?;
        }
        Ok(Some(object.into()))
    }
}
