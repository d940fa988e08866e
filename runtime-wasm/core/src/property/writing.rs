//! Assigning and unsetting a property, in the general case.

use phpc_abi::decl::flag;

use super::access::{awaits_initialization, in_instance, is_fresh, native_for};
use super::lookup::{Found, deny, lookup_aloud};
use super::{Hook, Property, guards};
use crate::class::Magic;
use crate::object::{self, Slot, Vacancy, lazy};
use crate::prelude::*;
use crate::value::Place;

impl Slot {
    #[inline(always)]
    pub(super) fn place(&self) -> Place {
        // SAFETY: whoever takes the place keeps the slot's owner alive while using it.
        unsafe { Place::new(self.as_ptr()) }
    }
}

impl Object {
    /// The place of a dynamic property, which is created if it is missing. It lasts until the properties change.
    pub(super) fn dynamic_place(&self, name: &Str) -> Place {
        self.change_dynamic(|properties| {
            let value = properties.entry(&name.into());
            if value.is_undef() {
                *value = Value::Null;
            }
            Place::of(value)
        })
    }
}

/// Before a dynamic property is created.
pub(super) fn allow_dynamic(ctx: &mut Ctx, object: &Object, name: &Str) -> Result<()> {
    let class = object.class();
    let was_held = object.refcount() > 1;
    if !class.has(flag::ALLOW_DYNAMIC_PROPERTIES | flag::NO_DYNAMIC_PROPERTIES) {
        ctx.deprecated(text!("Creation of dynamic property {}::${} is deprecated", class.display_name(), name))?;
    }
    // An error handler may have released the object.
    if class.has(flag::NO_DYNAMIC_PROPERTIES) || was_held && object.refcount() == 1 {
        return Err(ctx.error(text!("Cannot create dynamic property {}::${}", class.display_name(), name)));
    }
    Ok(())
}

/// Assigns to a slot, with the checks of its type.
pub(super) fn store(ctx: &mut Ctx, property: &Property, slot: &Slot, value: Value) -> Result<Value> {
    let value = property.coerce(ctx, value, ctx.strict_types())?;
    slot.place().assign(ctx, value)
}

/// Fails if the property is readonly and has its value, or `scope` may not write to it.
fn check_writable(
    ctx: &mut Ctx,
    object: &Object,
    property: &Property,
    scope: Option<Class>,
    action: &str,
) -> Result<()> {
    if property.is(flag::READONLY)
        && !object.slot_of(property).is_vacant()
        && !object::may_reinitialize(object, property)
    {
        return Err(property.refuse_readonly(ctx, action));
    }
    if property.is_writable_in(scope) { Ok(()) } else { Err(property.refuse_write(ctx, action, scope)) }
}

fn write_slot(
    ctx: &mut Ctx,
    object: &Object,
    property: &Property,
    scope: Option<Class>,
    value: Value,
) -> Result<Value> {
    check_writable(ctx, object, property, scope, "modify")?;
    let stored = store(ctx, property, object.slot_of(property), value)?;
    if property.is(flag::READONLY) {
        object::spend_reinitialization(object, property);
    }
    Ok(stored)
}

/// Gives what the assignment evaluates to.
pub(super) fn write(ctx: &mut Ctx, object: &Object, name: &Str, scope: Option<Class>, value: Value) -> Result<Value> {
    let class = object.class();
    let found = lookup_aloud(ctx, class, name, scope, Magic::Set)?;
    if let Some(native) = native_for(object, found)
        && native.write_property(ctx, object, name, &value)?.is_some()
    {
        return Ok(value);
    }
    match found {
        Found::Declared(property) => {
            if property.has_hooks()
                && let Some(hook) = property.hook_to_call(ctx, object, Hook::Set)?
            {
                if !property.is_writable_in(scope) {
                    return Err(property.refuse_write(ctx, "modify", scope));
                }
                return ctx.call_on(hook, object, std::slice::from_ref(&value)).map(|_| value);
            }
            if let Some(native) = object.native().filter(|_| property.root.is_builtin()) {
                native.check_write(ctx, object, name)?;
            }
            if !object.slot_of(property).is_vacant() {
                return write_slot(ctx, object, property, scope, value);
            }
        }
        Found::Dynamic | Found::Static => {
            if object.dynamic_value(name).is_some() {
                return object.dynamic_place(name).assign(ctx, value);
            }
        }
        Found::Denied(_) => {}
    }
    if !is_fresh(object, found) && guards::call(ctx, object, name, Magic::Set, Some(&value))?.is_some() {
        return Ok(value);
    }
    match found {
        Found::Denied(property) => Err(deny(ctx, class, property)),
        Found::Declared(property) if !property.is_writable_in(scope) => {
            Err(property.refuse_write(ctx, "modify", scope))
        }
        _ if awaits_initialization(object, found) => {
            in_instance(ctx, object, (name, Magic::Set), |ctx, instance| write(ctx, instance, name, scope, value))
        }
        Found::Declared(property) => write_slot(ctx, object, property, scope, value),
        Found::Dynamic | Found::Static => {
            allow_dynamic(ctx, object, name)?;
            object.dynamic_place(name).assign(ctx, value)
        }
    }
}

pub(super) fn unset(ctx: &mut Ctx, object: &Object, name: &Str, scope: Option<Class>) -> Result<()> {
    let class = object.class();
    let found = lookup_aloud(ctx, class, name, scope, Magic::Unset)?;
    if let Some(native) = native_for(object, found)
        && native.unset_property(ctx, object, name)?.is_some()
    {
        return Ok(());
    }
    match found {
        Found::Declared(property) if property.has_hooks() => {
            return Err(ctx.error(text!("Cannot unset hooked property {}::${}", class.display_name(), name)));
        }
        Found::Declared(property) => {
            let slot = object.slot_of(property);
            if !slot.is(Vacancy::Unset) || guards::available(object, name, Magic::Unset).is_none() {
                check_writable(ctx, object, property, scope, "unset")?;
            }
            if awaits_initialization(object, found) {
                return in_instance(ctx, object, (name, Magic::Unset), |ctx, instance| {
                    unset(ctx, instance, name, scope)
                });
            }
            if !slot.is(Vacancy::Unset) {
                object::spend_reinitialization(object, property);
                property.detach(&slot.vacate(Vacancy::Unset));
                return Ok(());
            }
        }
        Found::Dynamic | Found::Static => {
            if object.dynamic_value(name).is_some() {
                object.change_dynamic(|properties| properties.remove(&name.into()));
                return Ok(());
            }
        }
        Found::Denied(_) => {}
    }
    match found {
        _ if guards::call(ctx, object, name, Magic::Unset, None)?.is_some() => Ok(()),
        Found::Denied(property) => Err(deny(ctx, class, property)),
        _ if awaits_initialization(object, found) => {
            in_instance(ctx, object, (name, Magic::Unset), |ctx, instance| unset(ctx, instance, name, scope))
        }
        _ => Ok(()),
    }
}

impl Ctx {
    /// `$object->$name = $value`, from code in `scope`.
    pub fn write_property(&mut self, object: &Object, name: &Str, value: Value, scope: Option<Class>) -> Result<()> {
        // The caller's handle keeps the object alive, as an assignment's does not.
        write(self, &object.clone(), name, scope, value.into_plain()).map(drop)
    }

    pub fn unset_property(&mut self, object: &Object, name: &Str, scope: Option<Class>) -> Result<()> {
        unset(self, object, name, scope)
    }

    /// Assigns to a property's slot as its own class would, with no hook called. The property is not virtual.
    pub fn write_backing_value(&mut self, object: &Object, property: &Property, value: Value) -> Result<Value> {
        let is_lazy = object.slot_of(property).is(Vacancy::Lazy) && object.is_lazy_or_proxy();
        let object = if is_lazy { lazy::initialize(self, object)? } else { object.clone() };
        write_slot(self, &object, property, Some(property.class), value)
    }

    /// Puts a value or a reference in an object's slot, with the check of its type alone.
    pub fn replace_slot(&mut self, object: &Object, index: usize, value: Value) -> Result<()> {
        let property = object.class().slot_properties()[index];
        let value = if value.is_ref() { value } else { property.coerce(self, value, false)? };
        self.restore_property(object, property, value)
    }

    /// A reference to an object's slot, which its type constrains.
    pub fn reference_to_slot(&mut self, object: &Object, index: usize) -> Result<Ref> {
        let (property, slot) = (object.class().slot_properties()[index], &object.slots()[index]);
        property.prepare_place(self, slot, phpc_abi::ops::Access::Reference).map(|()| property.make_ref(slot))
    }

    /// Puts a value or a reference in a property's slot as `unserialize` does: with a strict check of its type alone.
    pub fn restore_property(&mut self, object: &Object, property: &'static Property, value: Value) -> Result<()> {
        let value = match value {
            Value::Ref(reference) => property.check_reference(self, &reference, true).map(|()| reference.into())?,
            value => property.coerce(self, value, true)?,
        };
        property.attach(&value);
        property.detach(&object.slot_of(property).store(value));
        Ok(())
    }
}
