//! The operations that change an element.
//!
//! An error handler can change or free the array half-way through one. So while PHP code may run the array is given
//! an extra count, which turns any such change into a copy; if that happens, the write is abandoned, as in PHP.

use std::mem::ManuallyDrop;

use phpc_abi::ops::{Access, Operator, Step};

use super::{Usage, key_for, keys_exhausted, string_offset, warn_undefined_key};
use crate::array::table::Past;
use crate::object::{self, DimMode};
use crate::operators;
use crate::prelude::*;

/// An unshared array that is being written to, borrowed from its container.
struct Target(ManuallyDrop<Array>);

impl Target {
    #[inline(always)]
    fn of(array: &mut Array) -> Self {
        array.separate();
        // SAFETY: the copy is never dropped, and is given up if the container's own count may be gone.
        Self(ManuallyDrop::new(unsafe { std::ptr::read(array) }))
    }

    /// Runs what may call PHP code. Gives `None` if the array is no longer the container's alone.
    fn guard<T>(&self, ctx: &mut Ctx, action: impl FnOnce(&mut Ctx) -> Result<T>) -> Result<Option<T>> {
        let held = Array::clone(&self.0);
        let outcome = action(ctx)?;
        Ok((held.table().refs.get() == 2).then_some(outcome))
    }

    /// The element, created as `mode` says. `None` if there is none to change.
    #[inline(never)]
    fn element(&mut self, ctx: &mut Ctx, key: Option<Operand>, mode: DimMode) -> Result<Option<Place>> {
        let Some(key) = key else { return self.0.table_mut().append().map(Some).ok_or_else(|| keys_exhausted(ctx)) };
        let converted = self.guard(ctx, |ctx| key.read(ctx).and_then(|key| key_for(ctx, &key, Usage::Access)))?;
        let Some(key) = converted else { return Ok(None) };
        let found = self.0.table().find(&key);
        if found.is_some() || mode == DimMode::Unset {
            return Ok(found);
        }
        if mode == DimMode::Update && self.guard(ctx, |ctx| warn_undefined_key(ctx, &key))?.is_none() {
            return Ok(None);
        }
        Ok(Some(Place::of(self.0.entry(&key))))
    }
}

enum Container {
    Array(Target),
    Str,
    Object(Object),
    /// There is nothing to change, and that is no error.
    Nothing,
}

/// Like [`open`], where PHP fetches an element to work on it. Only then does it take `false` in a reference quietly.
fn open_to_fetch(ctx: &mut Ctx, container: Place, mode: DimMode) -> Result<Container> {
    let is_quiet = container.get().is_ref();
    open_as(ctx, container, mode, is_quiet)
}

fn open(ctx: &mut Ctx, container: Place, mode: DimMode) -> Result<Container> {
    open_as(ctx, container, mode, false)
}

/// Like [`open`], for `unset` and compound assignments, where PHP warns of an unset key before it refuses a scalar.
fn open_with_key(ctx: &mut Ctx, container: Place, key: Option<&Operand>, mode: DimMode) -> Result<Container> {
    if let Some(key) = key.filter(|key| key.raw().is_undef())
        && let Value::Bool(true) | Value::Int(_) | Value::Float(_) | Value::Resource(_) = container.get().peek()
    {
        key.place().warn_undefined(ctx)?;
    }
    open(ctx, container, mode)
}

/// Sees what the container is, turning it into an array if it is empty.
#[inline(never)]
fn open_as(ctx: &mut Ctx, container: Place, mode: DimMode, is_quiet: bool) -> Result<Container> {
    let slot = container.through_ref();
    match slot.get_mut() {
        Value::Array(array) => return Ok(Container::Array(Target::of(array))),
        Value::Str(_) => return Ok(Container::Str),
        Value::Object(object) => return Ok(Container::Object(object.clone())),
        Value::Undef if mode != DimMode::Write => {
            container.warn_undefined(ctx)?;
            if !container.get().is_undef() {
                return open_as(ctx, container, mode, is_quiet);
            }
        }
        Value::Undef | Value::Null | Value::Bool(false) => {}
        _ if mode == DimMode::Unset => return Err(ctx.error("Cannot unset offset in a non-array variable")),
        _ => return Err(ctx.error("Cannot use a scalar value as an array")),
    }
    let was_false = !is_quiet && matches!(slot.get(), Value::Bool(false));
    let deprecate = |ctx: &mut Ctx| {
        if was_false { ctx.deprecated("Automatic conversion of false to array is deprecated") } else { Ok(()) }
    };
    if mode == DimMode::Unset {
        return deprecate(ctx).map(|()| Container::Nothing);
    }
    if let Value::Ref(reference) = container.get()
        && reference.is_typed()
    {
        crate::types::check_reference_holds_array(ctx, reference)?;
    }
    let mut array = Array::with_capacity(0);
    let target = Target::of(&mut array);
    slot.set(Value::Array(array));
    Ok(target.guard(ctx, deprecate)?.map_or(Container::Nothing, |()| Container::Array(target)))
}

/// The element of an array under a key that needs no conversion; with `create`, null if it was missing.
#[inline(always)]
fn ordinary_element(container: Place, key: &Option<Operand>, create: bool) -> Option<Place> {
    let Value::Array(array) = container.through_ref().get_mut() else { return None };
    let index = match key.as_ref().map(Operand::raw) {
        Some(Value::Int(index)) => *index,
        Some(Value::Str(name)) => match Key::integer_in(name) {
            Some(index) => index,
            None if create => return Some(array.table_mut().entry_str(name)),
            None => return array.table_mut().find_str(name),
        },
        None if create => return array.table_mut().append(),
        _ => return None,
    };
    if create { Some(array.table_mut().entry_int(index)) } else { array.table_mut().find_int(index) }
}

fn read_key(ctx: &mut Ctx, key: Option<Operand>) -> Result<Option<Value>> {
    key.map(|key| key.read(ctx)).transpose()
}

/// Where an element is, or for one that has no home, its value.
enum Element {
    Place(Place),
    Loose(Value),
}

#[inline(never)]
fn fetch(ctx: &mut Ctx, container: Place, key: Option<Operand>, access: Access) -> Result<Element> {
    let mode = DimMode::from(access);
    Ok(match open_to_fetch(ctx, container, mode)? {
        Container::Array(mut target) => {
            target.element(ctx, key, mode)?.map_or(Element::Loose(Value::Null), Element::Place)
        }
        Container::Object(object) => {
            let key = read_key(ctx, key)?;
            Element::Loose(object::dim_read(ctx, &object, key.as_ref(), mode)?)
        }
        Container::Str => {
            let message = match access {
                Access::WriteProperty | Access::UpdateProperty | Access::UnsetProperty => {
                    "Cannot use string offset as an object"
                }
                Access::Reference => "Cannot create references to/from string offsets",
                _ => "Cannot use string offset as an array",
            };
            return match key {
                Some(key) if access.is_unset() => string_offset::refuse_to_unset_within(ctx, key, message),
                key => string_offset::refuse(ctx, key, message),
            };
        }
        Container::Nothing => Element::Loose(Value::Null),
    })
}

pub fn dim_place(ctx: &mut Ctx, container: Place, key: Option<Operand>, access: u32, scratch: Place) -> Result<Place> {
    let access = Access::from_immediate(access);
    let create = matches!(access, Access::WriteDim | Access::WriteProperty | Access::Reference);
    if let Some(element) = ordinary_element(container, &key, create) {
        return Ok(element);
    }
    Ok(match fetch(ctx, container, key, access)? {
        Element::Place(element) => element,
        Element::Loose(value) => {
            scratch.set(value);
            scratch
        }
    })
}

pub fn list_ref(ctx: &mut Ctx, container: Place, key: Operand) -> Result<Value> {
    if !container.get().is_ref() {
        ctx.notice("Attempting to set reference to non referenceable value")?;
        return super::read::list_read(ctx, container.as_operand(), key);
    }
    Ok(match fetch(ctx, container, Some(key), Access::Reference)? {
        Element::Place(element) => Value::Ref(element.get_mut().make_ref()),
        Element::Loose(mut value) => Value::Ref(value.make_ref()),
    })
}

pub fn dim_assign(ctx: &mut Ctx, container: Place, key: Option<Operand>, value: Operand) -> Result<Value> {
    if let (Value::Ref(source), Value::Ref(target)) = (value.raw(), container.get())
        && source == target
        && matches!(target.peek(), Value::Array(_) | Value::Null | Value::Bool(false))
    {
        return assign_itself(ctx, container, key);
    }
    let is_refused = key.as_ref().is_some_and(|key| key.raw().as_object().is_some());
    if is_refused || value.raw().is_undef() || !matches!(container.get().peek(), Value::Array(_)) {
        return assign_slowly(ctx, container, key, value);
    }
    // The value is held first, since it may be the array itself.
    let value = value.read_quiet();
    match ordinary_element(container, &key, true) {
        Some(element) => element.assign(ctx, value),
        None => match fetch(ctx, container, key, Access::WriteDim)? {
            Element::Place(element) => element.assign(ctx, value),
            Element::Loose(_) => Ok(Value::Null),
        },
    }
}

/// `$a[] = $b` where both are one reference. PHP reads `$b` last, so the array comes to contain itself.
#[cold]
fn assign_itself(ctx: &mut Ctx, container: Place, key: Option<Operand>) -> Result<Value> {
    let Container::Array(mut target) = open(ctx, container, DimMode::Write)? else { return Ok(Value::Null) };
    let Some(element) = target.element(ctx, key, DimMode::Write)? else { return Ok(Value::Null) };
    // A reference with one holder acts as a value, and lets the collector find the cycle.
    crate::collector::note_allocation();
    element.get_mut().make_ref();
    target.0.table().note(Past::StoredInItself);
    element.assign(ctx, Array::clone(&target.0).into())
}

#[inline(never)]
fn assign_slowly(ctx: &mut Ctx, container: Place, key: Option<Operand>, value: Operand) -> Result<Value> {
    // An object that is refused as a key is destructed after the value.
    let _key = key.as_ref().and_then(|key| key.raw().as_object().cloned());
    assign_to_any(ctx, container, key, value)
}

fn assign_to_any(ctx: &mut Ctx, container: Place, key: Option<Operand>, value: Operand) -> Result<Value> {
    if let Value::Str(_) = container.get().peek() {
        return string_offset::assign(ctx, container.through_ref(), key, value);
    }
    // The value is held first, since it may be the variable that is about to become an array.
    let held = value.raw().to_plain();
    let read = |ctx: &mut Ctx| {
        if held.is_undef() { value.place().warn_undefined(ctx).map(|()| Value::Null) } else { Ok(held) }
    };
    match open(ctx, container, DimMode::Write)? {
        Container::Array(mut target) => {
            if let Some(element) = target.element(ctx, key, DimMode::Write)?
                && let Some(value) = target.guard(ctx, read)?
            {
                return element.assign(ctx, value);
            }
        }
        Container::Object(object) => {
            let (key, value) = (read_key(ctx, key)?, read(ctx)?);
            return object::dim_write(ctx, &object, key.as_ref(), value.clone()).map(|()| value);
        }
        Container::Str | Container::Nothing => {}
    }
    Ok(Value::Null)
}

pub fn dim_assign_op(
    ctx: &mut Ctx,
    container: Place,
    key: Option<Operand>,
    value: Operand,
    operator: u32,
) -> Result<Value> {
    let operator = Operator::from_immediate(operator);
    let right = value.raw().to_plain();
    if let Some(element) = ordinary_element(container, &key, false)
        && let Some(result) = operators::try_assign_op_in_place(element, &right, operator)
    {
        return Ok(result);
    }
    assign_op_slowly(ctx, container, key, value, operator)
}

#[inline(never)]
fn assign_op_slowly(
    ctx: &mut Ctx,
    container: Place,
    key: Option<Operand>,
    value: Operand,
    operator: Operator,
) -> Result<Value> {
    let mut right = value.raw().to_plain();
    if operator == Operator::Concat
        && right.as_object().is_some()
        && ordinary_element(container, &key, false).is_some_and(|element| element.get().peek().as_str().is_some())
    {
        // `__toString` may well change the array, and that is not to lose the write.
        right = Value::Str(right.to_str(ctx)?);
    }
    let read = |ctx: &mut Ctx| if right.is_undef() { value.read(ctx) } else { Ok(right) };
    match open_with_key(ctx, container, key.as_ref(), DimMode::Update)? {
        Container::Array(mut target) => {
            let Some(element) = target.element(ctx, key, DimMode::Update)? else { return Ok(Value::Null) };
            let _held = Array::clone(&target.0);
            let right = read(ctx)?;
            operators::assign_op(ctx, element, &right, operator)
        }
        Container::Object(object) => {
            let (key, right) = (read_key(ctx, key)?, read(ctx)?);
            let left = object::dim_read(ctx, &object, key.as_ref(), DimMode::Read).map_err(|Thrown| {
                // As in PHP, whatever the read threw goes behind this.
                ctx.error(text!("Cannot use object of type {} as array", object.class().display_name()))
            })?;
            let result = operators::binary(ctx, operator, &left, &right)?;
            object::dim_write(ctx, &object, key.as_ref(), result.clone()).map(|()| result)
        }
        Container::Str => string_offset::refuse(ctx, key, "Cannot use assign-op operators with string offsets"),
        Container::Nothing => Ok(Value::Null),
    }
}

pub fn dim_inc_dec(ctx: &mut Ctx, container: Place, key: Option<Operand>, step: u32) -> Result<Value> {
    let step = Step::from_immediate(step);
    match ordinary_element(container, &key, false).and_then(|element| operators::try_inc_dec_in_place(element, step)) {
        Some(result) => Ok(result),
        None => inc_dec_slowly(ctx, container, key, step),
    }
}

#[inline(never)]
fn inc_dec_slowly(ctx: &mut Ctx, container: Place, key: Option<Operand>, step: Step) -> Result<Value> {
    match open_to_fetch(ctx, container, DimMode::Update)? {
        Container::Array(mut target) => {
            let Some(element) = target.element(ctx, key, DimMode::Update)? else { return Ok(Value::Null) };
            let _held = Array::clone(&target.0);
            operators::inc_dec(ctx, element, step)
        }
        Container::Object(object) => {
            let key = read_key(ctx, key)?;
            let mut element = object::dim_read(ctx, &object, key.as_ref(), DimMode::Update)?;
            operators::inc_dec(ctx, Place::of(&mut element), step)
        }
        Container::Str => string_offset::refuse(ctx, key, "Cannot increment/decrement string offsets"),
        Container::Nothing => Ok(Value::Null),
    }
}

pub fn dim_bind_ref(ctx: &mut Ctx, container: Place, key: Option<Operand>, reference: Operand) -> Result<Value> {
    if !reference.raw().is_ref() {
        let is_full = key.is_none()
            && container.get().peek().as_array().is_some_and(|array| array.contains_key(&Key::Int(array.next_key())));
        if !is_full {
            super::notice_not_a_variable(ctx)?;
        }
        return dim_assign(ctx, container, key, reference);
    }
    let reference = reference.into_raw();
    if let Some(object) = container.get().peek().as_object().cloned() {
        let key = read_key(ctx, key)?;
        if object.native().map_or(Ok(None), |native| native.dim_bind(ctx, &object, key.as_ref(), &reference))?.is_none()
        {
            object::dim_read(ctx, &object, key.as_ref(), DimMode::Write)?;
            return Err(ctx.error("Cannot assign by reference to an array dimension of an object"));
        }
    } else if let Element::Place(element) = fetch(ctx, container, key, Access::Reference)? {
        element.set(reference.clone());
    }
    Ok(reference.into_plain())
}

pub fn dim_unset(ctx: &mut Ctx, container: Place, key: Operand) -> Result<()> {
    let key = match (container.through_ref().get_mut(), key.raw()) {
        (Value::Array(array), Value::Int(index)) => {
            array.remove(&Key::Int(*index));
            return Ok(());
        }
        (Value::Array(array), Value::Str(name)) => {
            array.remove(&name.into());
            return Ok(());
        }
        // Only here does the key come before the deprecation.
        (Value::Bool(false), _) => {
            return key.read(ctx).and_then(|_| open(ctx, container, DimMode::Unset)).map(drop);
        }
        _ => key,
    };
    match open_with_key(ctx, container, Some(&key), DimMode::Unset)? {
        Container::Array(mut target) => {
            if let Some(key) =
                target.guard(ctx, |ctx| key.read(ctx).and_then(|key| key_for(ctx, &key, Usage::Unset)))?
            {
                target.0.remove(&key);
            }
            Ok(())
        }
        Container::Object(object) => {
            let key = key.read(ctx)?;
            object::dim_unset(ctx, &object, &key)
        }
        Container::Str => key.read(ctx).and_then(|_| Err(ctx.error("Cannot unset string offsets"))),
        Container::Nothing => key.read(ctx).map(drop),
    }
}
