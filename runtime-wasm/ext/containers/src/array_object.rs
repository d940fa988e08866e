//! `ArrayObject` and `ArrayIterator`, which share their state and most of their methods.

mod backing;
mod classes;
mod elements;
mod iteration;
mod methods;

use std::cell::{Cell, RefCell};

pub use classes::ARRAY_ITERATOR;
use phpc_core::object::{self, DimMode, Native, ObjectIterator, Presence, Purpose};
use phpc_core::operators;
use phpc_core::prelude::*;
use phpc_spl::overridden;

use self::backing::{Backing, Storage};
use self::classes::ARRAY_OBJECT;
use self::classes::array_object::{ARRAY_AS_PROPS, STD_PROP_LIST};
use crate::position::Position;

/// The bits of the flags that a program may set.
const PUBLIC_FLAGS: i64 = 0xffff;

#[derive(Default)]
struct State {
    storage: RefCell<Storage>,
    flags: Cell<i64>,
    iterator_class: Cell<Option<Class>>,
    position: Position,
    /// How often the elements stored here have been sorted or replaced.
    revision: Cell<u32>,
    /// The revision of its backing that `position` is for.
    revision_seen: Cell<u32>,
    is_sorting: Cell<bool>,
}

impl State {
    #[inline]
    fn of(object: &Object) -> &Self {
        phpc_spl::state(object)
    }

    /// The property's name as a key, if it stands for an element.
    fn element_key(&self, object: &Object, name: &Str) -> Option<Value> {
        let is_real = || object.dynamic_properties().is_some_and(|all| all.get_symbol(name).is_some());
        (self.flags.get() & ARRAY_AS_PROPS != 0 && !is_real()).then(|| name.into())
    }
}

impl Native for State {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        match self.storage.try_borrow().as_deref() {
            Ok(Storage::Array(array)) => array.show_to(visit),
            Ok(Storage::Shared(object) | Storage::Properties(object)) => object.show_to(visit),
            _ => {}
        }
    }

    fn clear(&self) {
        self.storage.take();
    }

    fn duplicate(&self, _: &mut Ctx, object: &Object) -> Result<Option<Box<dyn Native>>> {
        let storage = match &*self.storage.borrow() {
            Storage::Own => Storage::Own,
            _ if object.is_a(&ARRAY_OBJECT) => Storage::Array(Backing::of(object).snapshot()),
            _ => Storage::Shared(object.clone()),
        };
        let (flags, iterator_class) = (self.flags.clone(), self.iterator_class.clone());
        Ok(Some(Box::new(Self { storage: storage.into(), flags, iterator_class, ..Self::default() })))
    }

    fn compare(&self, ctx: &mut Ctx, left: &Value, right: &Value) -> Result<Option<i32>> {
        let (Value::Object(left), Value::Object(right)) = (left, right) else { return Ok(None) };
        if left.state::<Self>().is_none() || right.state::<Self>().is_none() {
            return Ok(None);
        }
        let [ours, theirs] = [left, right].map(|object| Value::Array(Backing::of(object).snapshot()));
        match operators::compare(ctx, &ours, &theirs)? {
            0 => object::compare_properties(ctx, left, right).map(Some),
            order => Ok(Some(order)),
        }
    }

    fn count(&self, _: &mut Ctx, object: &Object) -> Result<Option<i64>> {
        Ok(overridden(object, &literal!("count")).is_none().then(|| Backing::of(object).count() as i64))
    }

    fn dim_read(&self, ctx: &mut Ctx, object: &Object, key: Option<&Value>, mode: DimMode) -> Result<Option<Value>> {
        let getter = overridden(object, &literal!("offsetGet"));
        if mode == DimMode::Quiet
            && (getter.is_some() || overridden(object, &literal!("offsetExists")).is_some())
            && self.dim_is_set(ctx, object, key.unwrap_or(&Value::Null), false)? == Some(false)
        {
            return Ok(Some(Value::Null));
        }
        match getter {
            Some(getter) => ctx.call_function(getter, Some(object), None, &[key.cloned().unwrap_or_default()]),
            None => elements::read(ctx, object, key, mode),
        }
        .map(Some)
    }

    fn dim_write(&self, ctx: &mut Ctx, object: &Object, key: Option<&Value>, value: &Value) -> Result<Option<()>> {
        match overridden(object, &literal!("offsetSet")) {
            Some(setter) => ctx.call_on(setter, object, &[key.cloned().unwrap_or_default(), value.clone()]).map(drop),
            None => elements::write(ctx, object, key.unwrap_or(&Value::Null), value),
        }
        .map(Some)
    }

    fn dim_bind(&self, ctx: &mut Ctx, object: &Object, key: Option<&Value>, reference: &Value) -> Result<Option<()>> {
        let key = key
            .filter(|_| overridden(object, &literal!("offsetGet")).is_none() && Backing::of(object).object().is_none());
        key.map(|key| elements::bind(ctx, object, key, reference)).transpose()
    }

    fn dim_is_set(&self, ctx: &mut Ctx, object: &Object, key: &Value, truthy: bool) -> Result<Option<bool>> {
        let arguments = std::slice::from_ref(key);
        let getter = overridden(object, &literal!("offsetGet")).filter(|_| truthy);
        let test = overridden(object, &literal!("offsetExists"));
        if let Some(test) = test {
            let exists = ctx.call_on(test, object, arguments)?.to_bool();
            if !exists || !truthy {
                return Ok(Some(exists));
            }
        }
        let stored =
            if test.is_some() && getter.is_some() { Some(Value::Null) } else { elements::find(ctx, object, key)? };
        Ok(Some(match (stored, getter) {
            (None, _) => false,
            (_, Some(getter)) => ctx.call_on(getter, object, arguments)?.cast_to_bool(ctx)?,
            (Some(value), None) if truthy => value.cast_to_bool(ctx)?,
            (Some(value), None) => value.is_set(),
        }))
    }

    fn dim_unset(&self, ctx: &mut Ctx, object: &Object, key: &Value) -> Result<Option<()>> {
        match overridden(object, &literal!("offsetUnset")) {
            Some(method) => ctx.call_on(method, object, std::slice::from_ref(key)).map(drop),
            None => elements::unset(ctx, object, key),
        }
        .map(Some)
    }

    fn read_property(&self, ctx: &mut Ctx, object: &Object, name: &Str, mode: DimMode) -> Result<Option<Value>> {
        self.element_key(object, name).map_or(Ok(None), |key| self.dim_read(ctx, object, Some(&key), mode))
    }

    fn write_property(&self, ctx: &mut Ctx, object: &Object, name: &Str, value: &Value) -> Result<Option<()>> {
        self.element_key(object, name).map_or(Ok(None), |key| self.dim_write(ctx, object, Some(&key), value))
    }

    fn has_property(&self, ctx: &mut Ctx, object: &Object, name: &Str, presence: Presence) -> Result<Option<bool>> {
        match self.element_key(object, name) {
            None => Ok(None),
            Some(key) if presence == Presence::Exists => Ok(Some(elements::find(ctx, object, &key)?.is_some())),
            Some(key) => self.dim_is_set(ctx, object, &key, presence == Presence::Truthy),
        }
    }

    fn unset_property(&self, ctx: &mut Ctx, object: &Object, name: &Str) -> Result<Option<()>> {
        self.element_key(object, name).map_or(Ok(None), |key| self.dim_unset(ctx, object, &key))
    }

    fn properties(&self, _: &mut Ctx, object: &Object, purpose: Purpose) -> Result<Option<Array>> {
        let lists_elements = matches!(purpose, Purpose::ArrayCast | Purpose::VarExport | Purpose::Json);
        Ok((lists_elements && self.flags.get() & STD_PROP_LIST == 0).then(|| Backing::of(object).snapshot()))
    }

    fn iterate(&self, _: &mut Ctx, object: &Object, by_ref: bool) -> Result<Option<Box<dyn ObjectIterator>>> {
        let is_native = if by_ref {
            overridden(object, &literal!("current")).is_none()
        } else {
            phpc_spl::iterates_natively(object)
        };
        Ok((is_native && object.is_a(&ARRAY_ITERATOR)).then(|| iteration::Loop::boxed(object, by_ref)))
    }
}
