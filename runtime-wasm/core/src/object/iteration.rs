//! `foreach` over an object: by its own means, by the methods of `Iterator`, or over its properties.

use phpc_abi::decl::flag;

use super::{ObjectIterator, Purpose, lazy, state};
use crate::array::Cursor;
use crate::class::Magic;
use crate::prelude::*;
use crate::property::{self, Hook, Property};

pub fn iterate(ctx: &mut Ctx, object: &Object, by_ref: bool) -> Result<Box<dyn ObjectIterator>> {
    if let Some(iterator) = object.native().map_or(Ok(None), |native| native.iterate(ctx, object, by_ref))? {
        return Ok(iterator);
    }
    if object.is_a(&ITERATOR) {
        if by_ref {
            return Err(ctx.error("An iterator cannot be used with foreach by reference"));
        }
        return Ok(iterate_methods(object));
    }
    let Some(get_iterator) = object.class().magic(Magic::GetIterator).filter(|_| object.is_a(&ITERATOR_AGGREGATE))
    else {
        return iterate_properties(ctx, object, by_ref);
    };
    match ctx.call_on(get_iterator, object, &[])? {
        Value::Object(inner) if inner.is_a(&TRAVERSABLE) && !inner.is(object) => {
            let _depth = ctx.descend()?;
            iterate(ctx, &inner, by_ref)
        }
        _ => {
            let class = object.class().display_name();
            Err(ctx.throw(
                &EXCEPTION,
                text!(
                    "Objects returned by {}::getIterator() must be traversable or implement interface Iterator",
                    class
                ),
            ))
        }
    }
}

/// A loop that calls the methods of an `Iterator`.
pub fn iterate_methods(object: &Object) -> Box<dyn ObjectIterator> {
    Box::new(Methods(object.clone().into()))
}

struct Methods(Value);

impl Methods {
    #[inline]
    fn call(&self, ctx: &mut Ctx, method: Magic) -> Result<Value> {
        let target = self.0.as_object().and_then(|object| Some((object, object.class().magic(method)?)));
        target.map_or(Ok(Value::Null), |(object, method)| ctx.call_on(method, object, &[]))
    }
}

impl ObjectIterator for Methods {
    fn rewind(&mut self, ctx: &mut Ctx) -> Result<()> {
        self.call(ctx, Magic::Rewind).map(drop)
    }

    fn valid(&mut self, ctx: &mut Ctx) -> Result<bool> {
        self.call(ctx, Magic::Valid).map(|valid| valid.to_bool())
    }

    fn current(&mut self, ctx: &mut Ctx) -> Result<Value> {
        self.call(ctx, Magic::Current)
    }

    fn key(&mut self, ctx: &mut Ctx) -> Result<Value> {
        self.call(ctx, Magic::Key)
    }

    fn next(&mut self, ctx: &mut Ctx) -> Result<()> {
        self.call(ctx, Magic::Next).map(drop)
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.0);
    }
}

pub(crate) fn iterate_properties(ctx: &mut Ctx, object: &Object, by_ref: bool) -> Result<Box<dyn ObjectIterator>> {
    let scope = ctx.scope();
    let object = match object.native().map_or(Ok(None), |native| native.properties(ctx, object, Purpose::Variables))? {
        Some(_) => Object::from_array(ctx.visible_properties(object, scope)?),
        None => lazy::initialize(ctx, object)?,
    };
    let declared = property::visible_declarations(object.class(), scope).into_iter();
    let is_outermost = !object.has_state(state::ITERATED);
    object.set_state(state::ITERATED, true);
    Ok(Box::new(Properties {
        is_outermost,
        object: object.into(),
        scope,
        by_ref,
        declared,
        cursor: None,
        key: Str::new(),
        current: Value::Null,
    }))
}

/// A loop over properties, which sees the changes that are made meanwhile. Asking `valid` takes the next.
struct Properties {
    object: Value,
    scope: Option<Class>,
    by_ref: bool,
    /// Whether this is the loop that marked the object.
    is_outermost: bool,
    declared: std::vec::IntoIter<&'static Property>,
    /// Among the dynamic properties, which come last.
    cursor: Option<Cursor>,
    key: Str,
    current: Value,
}

impl Drop for Properties {
    fn drop(&mut self) {
        if let Some(object) = self.object.as_object().filter(|_| self.is_outermost) {
            object.set_state(state::ITERATED, false);
        }
    }
}

impl Properties {
    fn fetch(&self, ctx: &mut Ctx, object: &Object, property: &'static Property) -> Result<Value> {
        if !self.by_ref {
            return property::listed_value(ctx, object, property).map(Value::into_plain);
        }
        let getter = property.hook(Hook::Get);
        if let Some(getter) = getter.filter(|getter| getter.is(flag::BY_REF)) {
            return ctx.call_function(getter, Some(object), None, &[]).map(|mut value| value.make_ref().into());
        }
        if getter.is_none() && object.slot_of(property).is_vacant() {
            return Ok(Value::Undef);
        }
        if property.has_hooks() {
            return Err(ctx.error(text!(
                "Cannot create reference to property {}::${}",
                object.class().display_name(),
                property.name
            )));
        }
        if property.is(flag::READONLY) {
            return Err(ctx.error(text!("Cannot acquire reference to readonly property {}", property.qualified_name())));
        }
        Ok(property.make_ref(object.slot_of(property)).into())
    }

    fn take_dynamic(&mut self, class: Class, properties: &mut Array) -> Option<()> {
        properties.separate();
        let cursor = self.cursor.get_or_insert_with(|| Cursor::new(properties));
        loop {
            let position = properties.seek(cursor.position(properties))?;
            cursor.move_to(properties, position + 1);
            let key = properties.key_at(position)?;
            if property::shows_dynamic(class, &key, self.scope) {
                let value = properties.value_at_mut(position)?;
                self.current = if self.by_ref { value.make_ref().into() } else { value.to_plain() };
                self.key = property::unmangle(&key.to_str()).1.into();
                return Some(());
            }
        }
    }
}

impl ObjectIterator for Properties {
    fn rewind(&mut self, _: &mut Ctx) -> Result<()> {
        Ok(())
    }

    fn valid(&mut self, ctx: &mut Ctx) -> Result<bool> {
        let Value::Object(object) = self.object.clone() else { return Ok(false) };
        while let Some(property) = self.declared.next() {
            (self.current, self.key) = (self.fetch(ctx, &object, property)?, property.name.clone());
            if !self.current.is_undef() {
                return Ok(true);
            }
        }
        Ok(object.peek_dynamic().is_some()
            && object.change_dynamic(|properties| self.take_dynamic(object.class(), properties)).is_some())
    }

    fn current(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(std::mem::take(&mut self.current))
    }

    fn key(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(self.key.clone().into())
    }

    fn next(&mut self, _: &mut Ctx) -> Result<()> {
        Ok(())
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.object);
    }
}
