//! `WeakMap`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use phpc_core::array::Cursor;
use phpc_core::class::Behavior;
use phpc_core::class::classes::internal_iterator;
use phpc_core::collector;
use phpc_core::object::{self, DimMode, Native, ObjectIterator, Presence, Purpose};
use phpc_core::prelude::*;

use crate::watch::watchers_of;

#[derive(Default)]
pub struct Entries {
    /// By the ids of their keys. The array is never shared.
    values: RefCell<Array>,
    /// The key whose value was last made a reference only so that a part of it could be changed.
    lent: Cell<Option<u32>>,
}

impl Entries {
    pub fn remove(&self, id: u32) -> Option<Value> {
        self.values.borrow_mut().remove(&id.into())
    }

    fn take_back_loan(&self) {
        let mut values = self.values.borrow_mut();
        if let Some(value) = self.lent.take().and_then(|id| values.get_mut(&id.into())) {
            *value = value.copy_element();
        }
    }
}

#[derive(Default)]
struct Map(Rc<Entries>);

/// The collector sees the values here and not through [`Native::visit`], since a dead key lets go of its value too.
fn show_entries(visit: &mut dyn FnMut(&Object, &Object, &Value)) {
    let maps: Vec<_> =
        (1..object::id_limit()).filter_map(object::by_id).filter(|object| object.state::<Map>().is_some()).collect();
    let mut entries = Vec::new();
    maps.iter().for_each(|map| Map::of(map).for_each(|key, _| entries.push((key, map))));
    entries.sort_unstable_by_key(|(key, _)| key.id());
    for (key, map) in &entries {
        Map::of(map).values().borrow().get_int(key.id().into()).into_iter().for_each(|value| visit(map, key, value));
    }
}

fn object_with(id: Key) -> Option<Object> {
    object::by_id(id.to_value().as_int()? as u32)
}

fn key_object<'a>(ctx: &mut Ctx, key: Option<&'a Value>) -> Result<&'a Object> {
    let key = key.ok_or_else(|| ctx.error("Cannot append to WeakMap"))?;
    key.as_object().ok_or_else(|| ctx.type_error("WeakMap key must be an object"))
}

impl Map {
    fn of(object: &Object) -> &Self {
        object.state().expect("a WeakMap has its state")
    }

    fn values(&self) -> &RefCell<Array> {
        &self.0.values
    }

    fn for_each(&self, mut visit: impl FnMut(Object, &Value)) {
        for (id, value) in self.values().borrow().iter() {
            object_with(id).into_iter().for_each(|key| visit(key, value));
        }
    }

    fn insert(&self, key: &Object, value: Value) {
        collector::set_weak_entries(show_entries);
        if self.values().borrow().get_int(key.id().into()).is_none() {
            watchers_of(key, |watchers| watchers.add_map(&self.0));
        }
        let old = std::mem::replace(self.values().borrow_mut().entry(&key.id().into()), value);
        drop(old);
    }
}

impl Native for Map {
    fn clear(&self) {
        drop(self.values().take());
    }

    fn duplicate(&self, _: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        let copy = Self::default();
        self.for_each(|key, value| copy.insert(&key, value.copy_element()));
        Ok(Some(Box::new(copy)))
    }

    fn dim_read(&self, ctx: &mut Ctx, _: &Object, key: Option<&Value>, mode: DimMode) -> Result<Option<Value>> {
        let key = key_object(ctx, key)?;
        self.0.take_back_loan();
        let read = |value: &mut Value| {
            if !mode.modifies() {
                return value.to_plain();
            }
            self.0.lent.set((!value.is_ref()).then(|| key.id()));
            value.make_ref().into()
        };
        let found = self.values().borrow_mut().get_mut(&key.id().into()).map(read);
        match found {
            None if mode != DimMode::Quiet => {
                Err(ctx.error(text!("Object {}#{} not contained in WeakMap", key.class().display_name(), key.id())))
            }
            _ => Ok(Some(found.unwrap_or_default())),
        }
    }

    fn dim_write(&self, ctx: &mut Ctx, _: &Object, key: Option<&Value>, value: &Value) -> Result<Option<()>> {
        self.insert(key_object(ctx, key)?, value.clone());
        Ok(Some(()))
    }

    fn dim_is_set(&self, ctx: &mut Ctx, _: &Object, key: &Value, truthy: bool) -> Result<Option<bool>> {
        let (id, presence) =
            (key_object(ctx, Some(key))?.id(), if truthy { Presence::Truthy } else { Presence::NotNull });
        let value = self.values().borrow().get_int(id.into()).map(Value::to_plain);
        value.map_or(Ok(false), |value| presence.test(ctx, &value)).map(Some)
    }

    fn dim_unset(&self, ctx: &mut Ctx, _: &Object, key: &Value) -> Result<Option<()>> {
        let key = key_object(ctx, Some(key))?;
        if let Some(_value) = self.0.remove(key.id()) {
            watchers_of(key, |watchers| watchers.remove_map(&self.0));
        }
        Ok(Some(()))
    }

    fn properties(&self, _: &mut Ctx, _: &Object, purpose: Purpose) -> Result<Option<Array>> {
        let mut pairs = Array::new();
        if purpose == Purpose::Debug {
            self.0.take_back_loan();
            self.for_each(|key, value| {
                pairs.push(Array::from_iter([(Key::from("key"), key.into()), ("value".into(), value.clone())]))
            });
        }
        Ok(Some(pairs))
    }

    fn iterate(&self, _: &mut Ctx, object: &Object, by_ref: bool) -> Result<Option<Box<dyn ObjectIterator>>> {
        Ok(Some(Loop::over(object, by_ref)))
    }
}

struct Loop {
    map: Value,
    entries: Rc<Entries>,
    cursor: Cursor,
    by_ref: bool,
}

impl Loop {
    fn over(map: &Object, by_ref: bool) -> Box<Self> {
        let entries = Map::of(map).0.clone();
        entries.values.borrow_mut().separate();
        let cursor = Cursor::new(&entries.values.borrow());
        Box::new(Self { map: map.clone().into(), entries, cursor, by_ref })
    }

    fn at_cursor<T>(&self, action: impl FnOnce(&mut Array, usize) -> Option<T>) -> Option<T> {
        let mut values = self.entries.values.borrow_mut();
        let position = values.seek(self.cursor.position(&values))?;
        action(&mut values, position)
    }
}

impl ObjectIterator for Loop {
    fn rewind(&mut self, _: &mut Ctx) -> Result<()> {
        self.cursor.move_to(&self.entries.values.borrow(), 0);
        Ok(())
    }

    fn valid(&mut self, _: &mut Ctx) -> Result<bool> {
        Ok(self.at_cursor(|_, position| Some(position)).is_some())
    }

    fn current(&mut self, _: &mut Ctx) -> Result<Value> {
        let read = |value: &mut Value| if self.by_ref { value.make_ref().into() } else { value.to_plain() };
        Ok(self.at_cursor(|values, position| values.value_at_mut(position).map(read)).unwrap_or_default())
    }

    fn key(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(self.at_cursor(|values, position| object_with(values.key_at(position)?)).into())
    }

    fn next(&mut self, _: &mut Ctx) -> Result<()> {
        if let Some(position) = self.at_cursor(|_, position| Some(position)) {
            self.cursor.move_to(&self.entries.values.borrow(), position + 1);
        }
        Ok(())
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.map);
    }
}

static BEHAVIOR: Behavior = Behavior::with_state::<Map>();

#[php_class(
    "#[NotSerializable] #[StrictProperties] final class WeakMap implements ArrayAccess, IteratorAggregate, Countable {}",
    native = &BEHAVIOR
)]
mod methods {
    #[php_method("offsetGet($object): mixed")]
    fn offset_get(ctx: &mut Ctx, this: &Object, key: &Value) -> Result<Option<Value>> {
        Map::of(this).dim_read(ctx, this, Some(key), DimMode::Read)
    }

    #[php_method("offsetSet($object, mixed $value): void")]
    fn offset_set(ctx: &mut Ctx, this: &Object, key: &Value, value: &Value) -> Result<Option<()>> {
        Map::of(this).dim_write(ctx, this, Some(key), value)
    }

    #[php_method("offsetExists($object): bool")]
    fn offset_exists(ctx: &mut Ctx, this: &Object, key: &Value) -> Result<Option<bool>> {
        Map::of(this).dim_is_set(ctx, this, key, false)
    }

    #[php_method("offsetUnset($object): void")]
    fn offset_unset(ctx: &mut Ctx, this: &Object, key: &Value) -> Result<Option<()>> {
        Map::of(this).dim_unset(ctx, this, key)
    }

    #[php_method("count(): int")]
    fn count(this: &Object) -> usize {
        Map::of(this).values().borrow().len()
    }

    #[php_method("getIterator(): Iterator")]
    fn get_iterator(this: &Object) -> Object {
        internal_iterator(Loop::over(this, false))
    }
}
