//! `foreach` over an object's properties.

use phpc_abi::decl::flag;

use super::{Iterated, ObjectIterator, Purpose, lazy};
use crate::array::Cursor;
use crate::class::Magic;
use crate::prelude::*;
use crate::property::{self, Hook, Property};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Taking {
    Values,
    References,
    /// References that pass by any hooks, in a loop that began on something else.
    Slots,
}

/// It sees the changes that are made meanwhile. Asking `valid` takes the next.
pub(crate) struct Properties {
    iterated: Iterated,
    /// The object, unless something else keeps it alive.
    held: Value,
    scope: Option<Class>,
    taking: Taking,
    declared: std::vec::IntoIter<&'static Property>,
    /// Among the dynamic properties, which come last.
    cursor: Option<Cursor>,
    key: Str,
    current: Value,
}

impl Properties {
    pub(crate) fn of(ctx: &mut Ctx, object: &Object, taking: Taking) -> Result<Self> {
        let scope = ctx.scope();
        let object =
            match object.native().map_or(Ok(None), |native| native.properties(ctx, object, Purpose::Variables))? {
                Some(_) => Object::from_array(ctx.visible_properties(object, scope)?),
                None => lazy::initialize(ctx, object)?,
            };
        let declared = property::visible_declarations(object.class(), scope).into_iter();
        Ok(Self {
            iterated: Iterated::begin(&object),
            held: object.into(),
            scope,
            taking,
            declared,
            cursor: None,
            key: Str::new(),
            current: Value::Null,
        })
    }

    /// Goes on where `earlier` was, if `object` is a clone that in PHP shares the table of that loop's object.
    pub(crate) fn take_over_from(&mut self, earlier: Self, object: &Object) {
        let class = object.class();
        if class.slot_count() == 0 && class.magic(Magic::Clone).is_none() {
            self.cursor =
                earlier.cursor.filter(|cursor| object.peek_dynamic().and_then(|all| cursor.mark_in(all)).is_some());
        }
    }

    /// Leaves it to the caller to keep `object` alive. The loop ends if that is freed.
    pub(crate) fn let_go_of(&mut self, object: &Object) {
        if self.held.as_object().is_some_and(|held| held.is(object)) {
            self.held = Value::Null;
        }
    }

    fn fetch(&self, ctx: &mut Ctx, object: &Object, property: &'static Property) -> Result<Value> {
        if self.taking == Taking::Values {
            return property::listed_value(ctx, object, property).map(Value::into_plain);
        }
        let sees_hooks = self.taking == Taking::References;
        let getter = property.hook(Hook::Get).filter(|_| sees_hooks);
        if let Some(getter) = getter.filter(|getter| getter.is(flag::BY_REF)) {
            return ctx.call_function(getter, Some(object), None, &[]).map(|mut value| value.make_ref().into());
        }
        if getter.is_none() && (property.slot.is_none() || object.slot_of(property).is_vacant()) {
            return Ok(Value::Undef);
        }
        if sees_hooks && property.has_hooks() {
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
                self.current = if self.taking == Taking::Values { value.to_plain() } else { value.make_ref().into() };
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
        let Some(object) = self.iterated.object() else { return Ok(false) };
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
        visit(&self.held);
    }
}
