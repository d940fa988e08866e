//! The position of an `ArrayIterator`, which `foreach` shares with its methods.

use phpc_core::abi::decl::flag;
use phpc_core::object::ObjectIterator;
use phpc_core::prelude::*;

use super::State;
use super::backing::{Backing, Storage, is_hidden};

/// Looks at the current element, after moving past properties that are not public.
#[inline]
fn at_current<T>(object: &Object, look: impl FnOnce(&Array, usize) -> Option<T>) -> Option<T> {
    let state = State::of(object);
    if let Storage::Array(array) = &*state.storage.borrow() {
        catch_up(state, state);
        return look(array, state.position.find(array)?);
    }
    at_current_elsewhere(object, look)
}

#[inline(always)]
fn catch_up(state: &State, backing: &State) {
    if state.revision_seen.replace(backing.revision.get()) != backing.revision.get() {
        state.position.forget_key();
    }
}

#[inline(never)]
fn at_current_elsewhere<T>(object: &Object, look: impl FnOnce(&Array, usize) -> Option<T>) -> Option<T> {
    let (state, backing) = (State::of(object), Backing::of(object));
    catch_up(state, backing.state());
    let is_object = backing.object().is_some();
    backing.with(|array| {
        let mut position = state.position.find(array)?;
        while is_object && is_hidden(&array.key_at(position)?) {
            position = state.position.advance(array)?;
        }
        look(array, position)
    })
}

pub fn rewind(object: &Object) {
    State::of(object).position.reset();
}

pub fn is_valid(object: &Object) -> bool {
    at_current(object, |_, _| Some(())).is_some()
}

pub fn current(object: &Object) -> Option<Value> {
    at_current(object, |array, position| array.value_at(position).map(Value::to_plain))
}

pub fn key(object: &Object) -> Value {
    match at_current(object, Array::key_at) {
        // The name of a property is a string even if it is numeric.
        Some(Key::Int(number)) if Backing::of(object).object().is_some() => Str::from_int(number).into(),
        key => key.into(),
    }
}

pub fn advance(object: &Object) {
    at_current(object, |array, _| State::of(object).position.advance(array));
}

pub struct Loop {
    object: Object,
    by_ref: bool,
}

impl Loop {
    pub fn boxed(object: &Object, by_ref: bool) -> Box<dyn ObjectIterator> {
        Box::new(Self { object: object.clone(), by_ref })
    }
}

impl ObjectIterator for Loop {
    fn rewind(&mut self, _: &mut Ctx) -> Result<()> {
        rewind(&self.object);
        Ok(())
    }

    fn valid(&mut self, _: &mut Ctx) -> Result<bool> {
        Ok(is_valid(&self.object))
    }

    fn current(&mut self, ctx: &mut Ctx) -> Result<Value> {
        let key = if self.by_ref { at_current(&self.object, Array::key_at) } else { None };
        let Some(key) = key else { return Ok(current(&self.object).unwrap_or_default()) };
        let backing = Backing::of(&self.object);
        let declared = backing.object().and_then(|object| object.class().property(&key.to_str()));
        match declared.filter(|property| property.is(flag::READONLY)) {
            Some(property) => {
                Err(ctx.error(text!("Cannot acquire reference to readonly property {}", property.qualified_name())))
            }
            None => Ok(backing.reference(ctx, &key)?.into()),
        }
    }

    fn key(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(key(&self.object))
    }

    fn next(&mut self, _: &mut Ctx) -> Result<()> {
        advance(&self.object);
        Ok(())
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.object.show_to(visit);
    }
}
