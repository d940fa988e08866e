//! The operations on the properties of objects.

use phpc_abi::decl::{flag, keyword};
use phpc_abi::ops::{Access, Operator, Step};
use phpc_abi::types::Tags;

use super::access::{self, Home};
use super::lookup::{Found, lookup};
use super::{Hook, Property, cache, writing};
use crate::call::Cache;
use crate::class::Magic;
use crate::object::{DimMode, Presence, Slot, Vacancy};
use crate::operators;
use crate::prelude::*;

/// What a site does, which decides what it may do without asking again.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Read,
    Assign,
    Modify,
}

/// Reads the name, and fills the cache if the site may use the property's slot.
#[inline(always)]
fn resolve(ctx: &mut Ctx, value: &Value, name: Operand, usage: Use, cache: &Cache) -> Result<Str> {
    if let (Value::Object(object), Value::Str(text)) = (value, name.raw())
        && name.is_literal(ctx)
    {
        fill_cache(object, text, ctx.frame().scope(), usage, cache);
    }
    name.read_str(ctx)
}

#[inline(never)]
fn fill_cache(object: &Object, text: &Str, scope: Option<Class>, usage: Use, cache: &Cache) {
    if !object.class().slot_properties().is_empty()
        && let Found::Declared(property @ Property { slot: Some(_), .. }) = lookup(object.class(), text, scope)
        && match usage {
            Use::Read => property.hook(Hook::Get).is_none(),
            _ if object.native().is_some() && property.root.is_builtin() => false,
            Use::Assign => property.hook(Hook::Set).is_none() && property.is_writable_in(scope),
            Use::Modify => !property.has_hooks() && !property.is(flag::READONLY) && property.is_writable_in(scope),
        }
    {
        cache::fill(cache, object.class(), property);
    }
}

/// The object and the name of a property to be changed. `action` words the error for any other value.
fn target(
    ctx: &mut Ctx,
    container: Place,
    name: Operand,
    usage: Use,
    cache: &Cache,
    action: &str,
) -> Result<(Object, Str)> {
    let container = container.get().to_plain();
    let name = resolve(ctx, &container, name, usage, cache)?;
    match container {
        Value::Object(object) => Ok((object, name)),
        other => Err(ctx.error(text!("Attempt to {} property \"{}\" on {}", action, name, other.type_name()))),
    }
}

fn warn_if_undefined(ctx: &mut Ctx, container: Place) -> Result<()> {
    if container.get().is_undef() { container.warn_undefined(ctx) } else { Ok(()) }
}

#[inline(always)]
fn cached_value<'a>(cache: &Cache, object: &'a Operand) -> Option<&'a Value> {
    cache::slot_in(cache, object.peek()).map(|(slot, _)| slot.peek().peek()).filter(|value| !value.is_undef())
}

/// For a name that is not known when compiling: the property's slot, if anyone may use it and it has a value.
#[inline(always)]
fn public_slot<'a>(object: &'a Value, name: &Value) -> Option<(&'a Slot, &'static Property)> {
    let object = object.as_object().filter(|object| object.native().is_none() && !object.class().has_hooks())?;
    let restricted = flag::PRIVATE | flag::PROTECTED | flag::STATIC | flag::READONLY | super::SET_VISIBILITY;
    let property = object.class().property(name.as_str()?).filter(|own| !own.is(restricted) && !own.shadows_private)?;
    Some((object.slots().get(property.slot? as usize).filter(|slot| !slot.is_vacant())?, property))
}

#[inline]
pub fn prop_read(ctx: &mut Ctx, object: Operand, name: Operand, cache: &Cache) -> Result<Value> {
    match cached_value(cache, &object) {
        Some(value) => Ok(value.clone()),
        None => read(ctx, object, name, DimMode::Read, cache),
    }
}

#[inline]
pub fn prop_read_quiet(ctx: &mut Ctx, object: Operand, name: Operand, cache: &Cache) -> Result<Value> {
    match cached_value(cache, &object) {
        Some(value) => Ok(value.clone()),
        None => read(ctx, object, name, DimMode::Quiet, cache),
    }
}

#[inline(never)]
fn read(ctx: &mut Ctx, object: Operand, name: Operand, mode: DimMode, cache: &Cache) -> Result<Value> {
    if !name.is_literal(ctx)
        && let Some((slot, _)) = public_slot(object.peek(), name.peek())
    {
        return Ok(slot.peek().to_plain());
    }
    let container = if mode == DimMode::Quiet { object.read_quiet() } else { object.read(ctx)? };
    let name = resolve(ctx, &container, name, Use::Read, cache)?;
    match &container {
        Value::Object(object) => access::read(ctx, object, &name, ctx.frame().scope(), mode).map(Value::into_plain),
        _ if mode == DimMode::Quiet => Ok(Value::Null),
        other => {
            ctx.warning(text!("Attempt to read property \"{}\" on {}", name, other.type_name())).map(|()| Value::Null)
        }
    }
}

pub fn prop_is_set(ctx: &mut Ctx, object: Operand, name: Operand, truthy: u32, cache: &Cache) -> Result<bool> {
    let presence = if truthy != 0 { Presence::Truthy } else { Presence::NotNull };
    if let Some(value) = cached_value(cache, &object) {
        return presence.test(ctx, value);
    }
    if let (Value::Object(object), Value::Str(text)) = (object.peek(), name.peek())
        && !name.is_literal(ctx)
        && object.has_only_slots()
        && object.class().magic(Magic::IsSet).is_none()
        && matches!(lookup(object.class(), text, ctx.frame().scope()), Found::Dynamic | Found::Denied(_))
    {
        return Ok(false);
    }
    let container = object.read_quiet();
    let Value::Object(object) = &container else { return name.read(ctx).map(|_| false) };
    let name = resolve(ctx, &container, name, Use::Read, cache)?;
    access::has(ctx, object, &name, ctx.frame().scope(), presence)
}

pub fn prop_place(
    ctx: &mut Ctx,
    container: Place,
    name: Operand,
    access: u32,
    cache: &Cache,
    scratch: Place,
) -> Result<Place> {
    let access = Access::from_immediate(access);
    if let Some((slot, property)) = cache::slot_in(cache, container.get().peek()).filter(|(slot, _)| !slot.is_vacant())
    {
        return property.prepare_place(ctx, slot, access).map(|()| slot.place());
    }
    if !name.is_literal(ctx)
        && let Some((slot, property)) = public_slot(container.get().peek(), name.peek())
    {
        return property.prepare_place(ctx, slot, access).map(|()| slot.place());
    }
    let mode = DimMode::from(access);
    if mode != DimMode::Write {
        warn_if_undefined(ctx, container)?;
    }
    if mode == DimMode::Unset && container.get().peek().as_object().is_none() {
        scratch.set(Value::Null);
        return Ok(scratch);
    }
    let (object, name) = target(ctx, container, name, Use::Modify, cache, "modify")?;
    let scope = ctx.frame().scope();
    let (place, kept) = match access::locate(ctx, &object, &name, scope, mode)? {
        Home::Slot(owner, property) => {
            property.prepare_place(ctx, owner.slot_of(property), access)?;
            (owner.slot_of(property).place(), owner.into())
        }
        Home::Dynamic(owner) => (owner.dynamic_place(&name), owner.into()),
        Home::Nowhere => (scratch, access::read(ctx, &object, &name, scope, mode)?.copy_element()),
    };
    scratch.set(kept);
    Ok(place)
}

#[inline]
pub fn prop_assign(ctx: &mut Ctx, container: Place, name: Operand, value: Operand, cache: &Cache) -> Result<Value> {
    if let Some((slot, property)) = cache::slot_in(cache, container.get().peek())
        && property.accepts(value.peek())
        && (slot.is(Vacancy::Uninitialized) || slot.peek().has_tag(Tags::ANY) && !property.is(flag::READONLY))
    {
        let value = value.read_quiet();
        cache::admit(cache, property, &value);
        slot.store(value.clone()).release();
        return Ok(value);
    }
    assign(ctx, container, name, value, cache)
}

#[inline(never)]
fn assign(ctx: &mut Ctx, container: Place, name: Operand, value: Operand, cache: &Cache) -> Result<Value> {
    let value = value.read(ctx)?;
    let (object, name) = target(ctx, container, name, Use::Assign, cache, "assign")?;
    writing::write(ctx, &object, &name, ctx.frame().scope(), value)
}

impl Property {
    /// A compound assignment to the slot.
    pub(super) fn update(&self, ctx: &mut Ctx, slot: &Slot, right: &Value, operator: Operator) -> Result<Value> {
        let keeps_type = operator == Operator::Concat && slot.peek().as_str().is_some();
        if keeps_type || self.ty().is_none() || slot.peek().is_ref() {
            return operators::assign_op(ctx, slot.place(), right, operator);
        }
        let result = operators::binary(ctx, operator, &slot.peek().clone(), right)?;
        writing::store(ctx, self, slot, result)
    }

    /// `++` or `--` on the slot.
    pub(super) fn step(&self, ctx: &mut Ctx, slot: &Slot, step: Step) -> Result<Value> {
        if self.ty().is_none() || slot.peek().is_ref() {
            return operators::inc_dec(ctx, slot.place(), step);
        }
        if let Some(result) = operators::try_inc_dec_in_place(slot.place(), step) {
            return Ok(result);
        }
        let ((increment, gives_old), old) = (operators::step_of(step), slot.peek().clone());
        if old.as_int().is_some() && !self.allows_keyword(keyword::FLOAT) {
            return Err(self.overflow(ctx, "", increment));
        }
        let new = operators::step(ctx, &old, increment)?;
        writing::store(ctx, self, slot, new).map(|new| if gives_old { old } else { new })
    }
}

pub fn prop_assign_op(
    ctx: &mut Ctx,
    container: Place,
    name: Operand,
    value: Operand,
    operator: u32,
    cache: &Cache,
) -> Result<Value> {
    let (operator, right) = (Operator::from_immediate(operator), value.read(ctx)?);
    let held = container.get().to_plain();
    if let Some((slot, property)) = cache::slot_in(cache, &held).filter(|(slot, _)| !slot.is_vacant()) {
        return property.update(ctx, slot, &right, operator);
    }
    warn_if_undefined(ctx, container)?;
    let (object, name) = target(ctx, container, name, Use::Modify, cache, "assign")?;
    let scope = ctx.frame().scope();
    match access::locate(ctx, &object, &name, scope, DimMode::Update)? {
        Home::Slot(owner, property) => return property.update(ctx, owner.slot_of(property), &right, operator),
        Home::Dynamic(owner) => {
            if let Some(result) = operators::try_assign_op_in_place(owner.dynamic_place(&name), &right, operator) {
                return Ok(result);
            }
            let left = owner.dynamic_place(&name).get().to_plain();
            let result = operators::binary(ctx, operator, &left, &right)?;
            return owner.dynamic_place(&name).assign(ctx, result);
        }
        Home::Nowhere => {}
    }
    let left = ctx.read_property(&object, &name, scope)?;
    let result = operators::binary(ctx, operator, &left, &right)?;
    writing::write(ctx, &object, &name, scope, result.clone()).map(|_| result)
}

pub fn prop_inc_dec(ctx: &mut Ctx, container: Place, name: Operand, step: u32, cache: &Cache) -> Result<Value> {
    let (step, held) = (Step::from_immediate(step), container.get().to_plain());
    if let Some((slot, property)) = cache::slot_in(cache, &held).filter(|(slot, _)| !slot.is_vacant()) {
        return property.step(ctx, slot, step);
    }
    warn_if_undefined(ctx, container)?;
    let (object, name) = target(ctx, container, name, Use::Modify, cache, "increment/decrement")?;
    let scope = ctx.frame().scope();
    match access::locate(ctx, &object, &name, scope, DimMode::Update)? {
        Home::Slot(owner, property) => return property.step(ctx, owner.slot_of(property), step),
        Home::Dynamic(owner) => {
            // A warning's handler may move the property, so the step is taken on a copy. A reference is shared.
            let mut value = owner.dynamic_place(&name).get().clone();
            let result = operators::inc_dec(ctx, Place::of(&mut value), step)?;
            owner.dynamic_place(&name).set(value);
            return Ok(result);
        }
        Home::Nowhere => {}
    }
    let ((increment, gives_old), old) = (operators::step_of(step), ctx.read_property(&object, &name, scope)?);
    let new = operators::step(ctx, &old, increment).inspect_err(|Thrown| {
        // PHP writes the old value back all the same, though it will not call `__set` to do so.
        if object.class().magic(Magic::Set).is_none() && !object.class().has_hooks() {
            let _failing = ctx.with_exception_aside(|ctx| writing::write(ctx, &object, &name, scope, old.clone()));
        }
    })?;
    writing::write(ctx, &object, &name, scope, new.clone()).map(|_| if gives_old { old } else { new })
}

pub fn prop_bind_ref(
    ctx: &mut Ctx,
    container: Place,
    name: Operand,
    reference: Operand,
    cache: &Cache,
) -> Result<Value> {
    let value = reference.into_raw();
    let (object, name) = target(ctx, container, name, Use::Modify, cache, "modify")?;
    let scope = ctx.frame().scope();
    match (access::locate(ctx, &object, &name, scope, DimMode::Write)?, value) {
        (Home::Nowhere, _) => {
            let found = lookup(object.class(), &name, scope);
            let is_hooked = matches!(found, Found::Declared(property) if property.hook(Hook::Get).is_some());
            access::read(ctx, &object, &name, scope, if is_hooked { DimMode::Read } else { DimMode::Write })?;
            Err(ctx.error("Cannot assign by reference to overloaded object"))
        }
        (Home::Slot(owner, property), Value::Ref(reference)) => property.bind(ctx, owner.slot_of(property), reference),
        (Home::Dynamic(owner), Value::Ref(reference)) => {
            owner.dynamic_place(&name).set(reference.clone().into());
            Ok(reference.get())
        }
        (_, value) => {
            crate::dimensions::notice_not_a_variable(ctx)?;
            writing::write(ctx, &object, &name, scope, value)
        }
    }
}

pub fn prop_unset(ctx: &mut Ctx, container: Place, name: Operand, _: &Cache) -> Result<()> {
    let Value::Object(object) = container.get().to_plain() else { return name.read(ctx).map(drop) };
    let name = name.read_str(ctx)?;
    writing::unset(ctx, &object, &name, ctx.frame().scope())
}

pub fn parent_hook(ctx: &mut Ctx, name: Operand, set: u32) -> Result<Callable> {
    let name = name.read_str(ctx)?;
    let Some(parent) = ctx.frame().scope().and_then(|scope| scope.parent()) else {
        return Err(ctx.error("Cannot use \"parent\" when current class scope has no parent"));
    };
    let kind = if set != 0 { Hook::Set } else { Hook::Get };
    let function = match parent.property(&name) {
        None => return Err(ctx.error(text!("Undefined property {}::${}", parent.display_name(), name))),
        Some(property) if property.is(flag::PRIVATE) => return Err(super::lookup::deny(ctx, parent, Some(property))),
        Some(property) => property.hook(kind).unwrap_or_else(|| property.implicit_hook(kind)),
    };
    let this = ctx.frame().this().cloned().expect("a hook has its object");
    Ok(Callable::bound(function, this))
}
