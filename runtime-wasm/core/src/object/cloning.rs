//! `clone`, during which each readonly property of the copy may be set once more.

use std::cell::RefCell;

use phpc_abi::decl::flag;

use super::{Slot, lazy};
use crate::class::{self, Magic};
use crate::prelude::*;
use crate::property::Property;

/// The readonly properties that may be set again, each as its object's id and its slot.
static REOPENED: Global<RefCell<Vec<(u32, Option<u32>)>>> = Global::new(RefCell::new(Vec::new()));

pub(crate) fn may_reinitialize(object: &Object, property: &Property) -> bool {
    REOPENED.borrow().contains(&(object.id(), property.slot))
}

pub(crate) fn spend_reinitialization(object: &Object, property: &Property) {
    REOPENED.borrow_mut().retain(|entry| *entry != (object.id(), property.slot));
}

fn with_readonly_reopened(object: &Object, action: impl FnOnce() -> Result<()>) -> Result<()> {
    let is_set = |(property, slot): &(&&Property, &Slot)| property.is(flag::READONLY) && !slot.is_vacant();
    let readonly = object.class().slot_properties().iter().zip(object.slots()).filter(is_set);
    REOPENED.borrow_mut().extend(readonly.map(|(property, _)| (object.id(), property.slot)));
    let outcome = action();
    REOPENED.borrow_mut().retain(|entry| entry.0 != object.id());
    outcome
}

/// A copy on which `__clone` has run, whatever its visibility.
pub fn duplicate(ctx: &mut Ctx, object: &Object) -> Result<Object> {
    let class = object.class();
    let native = match object.native() {
        Some(native) => Some(native.duplicate(ctx, object)?.ok_or_else(|| uncloneable(ctx, class))?),
        None => None,
    };
    let copy = Object::allocate_like(class, native, 0, object.slots());
    for (index, slot) in copy.raw_slots().iter().enumerate().filter(|(_, slot)| slot.peek().is_ref()) {
        slot.store(Value::Null).release();
        slot.store(object.raw_slots()[index].peek().copy_element());
        class.slot_properties()[index].attach(slot.peek());
    }
    copy.replace_dynamic(object.dynamic_properties());
    copy.mark_constructed();
    if let Some(method) = class.magic(Magic::Clone) {
        with_readonly_reopened(&copy, || ctx.call_on(method, &copy, &[]).map(drop))?;
    }
    Ok(copy)
}

#[cold]
fn uncloneable(ctx: &mut Ctx, class: Class) -> Thrown {
    ctx.error(text!("Trying to clone an uncloneable object of class {}", class.display_name()))
}

/// `clone($object, $changes)`, from the running code.
pub fn clone_with(ctx: &mut Ctx, object: &Object, changes: Option<&Array>) -> Result<Object> {
    let (class, scope) = (object.class(), ctx.scope());
    if class.is_enum() || !class.behavior().is_cloneable() {
        return Err(uncloneable(ctx, class));
    }
    if let Some(method) = class.magic(Magic::Clone).filter(|method| !class::may_call(method, scope)) {
        let (visibility, owner) = (class::visibility(method.flags), method.scope.unwrap_or(class).display_name());
        return Err(ctx.error(text!(
            "Call to {} method {}::__clone() from {}",
            visibility,
            owner,
            class::describe_scope(scope)
        )));
    }
    let copy = if object.is_lazy_or_proxy() { lazy::hooks().duplicate(ctx, object)? } else { duplicate(ctx, object)? };
    if let Some(changes) = changes.filter(|changes| !changes.is_empty()) {
        with_readonly_reopened(&lazy::real_instance(&copy), || {
            changes.iter().try_for_each(|(name, value)| match value.copy_element() {
                Value::Ref(_) => Err(ctx.error("Cannot assign by reference when cloning with updated properties")),
                value => ctx.write_property(&copy, &name.to_str(), value, scope),
            })
        })?;
    }
    Ok(copy)
}
