//! Where the elements are: in an array, in another `ArrayObject`, or in an object's properties.

use phpc_core::prelude::*;

use super::State;

pub enum Storage {
    Array(Array),
    /// Another `ArrayObject` or `ArrayIterator`.
    Shared(Object),
    Properties(Object),
    /// The object's own properties.
    Own,
}

impl Default for Storage {
    fn default() -> Self {
        Self::Array(Array::new())
    }
}

/// The object at the end of a chain of shared storages.
pub struct Backing(Object);

/// An object, and those whose storage it shares.
pub fn chain(object: &Object) -> impl Iterator<Item = Object> + use<> {
    std::iter::successors(Some(object.clone()), |object| match &*State::of(object).storage.borrow() {
        Storage::Shared(other) => Some(other.clone()),
        _ => None,
    })
}

fn slot_of(object: &Object, key: &Key) -> Option<usize> {
    object.class().slot_properties().iter().position(|property| property.key == *key)
}

fn change_dynamic<T>(object: &Object, change: impl FnOnce(&mut Array) -> T) -> T {
    let mut properties = object.replace_dynamic(None).unwrap_or_default();
    let outcome = change(&mut properties);
    object.replace_dynamic(Some(properties));
    outcome
}

/// Whether this is the key of a property that is not public.
pub fn is_hidden(key: &Key) -> bool {
    matches!(key, Key::Str(name) if name.starts_with(b"\0"))
}

impl Backing {
    #[inline]
    pub fn of(object: &Object) -> Self {
        let mut object = object.clone();
        loop {
            let next = match &*State::of(&object).storage.borrow() {
                Storage::Shared(other) => Some(other.clone()),
                _ => None,
            };
            let Some(next) = next else { return Self(object) };
            object = next;
        }
    }

    pub(super) fn state(&self) -> &State {
        State::of(&self.0)
    }

    /// The object whose properties the elements are, if they are not in an array.
    #[inline]
    pub fn object(&self) -> Option<Object> {
        match &*self.state().storage.borrow() {
            Storage::Properties(object) => Some(object.clone()),
            Storage::Own => Some(self.0.clone()),
            Storage::Array(_) | Storage::Shared(_) => None,
        }
    }

    /// Looks at the elements. `look` runs no PHP code.
    #[inline]
    pub fn with<T>(&self, look: impl FnOnce(&Array) -> T) -> T {
        match &*self.state().storage.borrow() {
            Storage::Array(array) => look(array),
            Storage::Properties(object) => look(&object.stored_properties()),
            Storage::Own | Storage::Shared(_) => look(&self.0.stored_properties()),
        }
    }

    /// Changes the array, or an object's dynamic properties.
    #[inline]
    pub fn change<T>(&self, change: impl FnOnce(&mut Array) -> T) -> T {
        match &mut *self.state().storage.borrow_mut() {
            Storage::Array(array) => change(array),
            Storage::Properties(object) => change_dynamic(object, change),
            Storage::Own | Storage::Shared(_) => change_dynamic(&self.0, change),
        }
    }

    pub fn snapshot(&self) -> Array {
        self.with(Array::clone)
    }

    pub fn count(&self) -> usize {
        match self.object() {
            Some(object) => object
                .stored_properties()
                .keys()
                .filter(|key| !is_hidden(key) || slot_of(&object, key).is_none())
                .count(),
            None => self.with(Array::len),
        }
    }

    #[inline]
    fn slot(&self, key: &Key) -> Option<(Object, usize)> {
        let object = self.object()?;
        slot_of(&object, key).map(|slot| (object, slot))
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Option<Value> {
        self.with(|array| array.get(key).map(Value::to_plain))
    }

    /// Unlike PHP, this keeps to the types of properties.
    pub fn set(&self, ctx: &mut Ctx, key: &Key, value: Value) -> Result<()> {
        match self.slot(key) {
            Some((object, slot)) => ctx.replace_slot(&object, slot, value)?,
            None => self.change(|array| array.set(key, value)),
        }
        Ok(())
    }

    pub fn remove(&self, key: &Key) {
        match self.slot(key) {
            Some((object, slot)) => object.set_slot(slot, Value::Undef),
            None => drop(self.change(|array| array.remove(key))),
        }
    }

    /// Makes the element a reference, adding it if it is missing.
    pub fn reference(&self, ctx: &mut Ctx, key: &Key) -> Result<Ref> {
        match self.slot(key) {
            Some((object, slot)) => ctx.reference_to_slot(&object, slot),
            None => Ok(self.change(|array| array.entry(key).make_ref())),
        }
    }

    /// Takes the same elements in another order. Declared properties keep theirs.
    pub fn reorder(&self, mut sorted: Array) {
        for property in self.object().map_or(&[][..], |object| object.class().slot_properties()) {
            sorted.remove(&property.key);
        }
        self.change(|array| *array = sorted);
        self.state().revision.update(|revision| revision.wrapping_add(1));
    }
}
