//! Static properties, and the operations on them.

use phpc_abi::decl::flag;
use phpc_abi::ops::{Access, Operator, Step};

use super::{Property, cache, writing};
use crate::call::Cache;
use crate::object::{DimMode, Slot};
use crate::prelude::*;

type Static = (&'static Property, &'static Slot);

/// The inner error says why code in `scope` has no such property.
fn find(ctx: &mut Ctx, class: Class, name: &Str, scope: Option<Class>) -> Result<Result<Static, Str>> {
    let property = class.property(name);
    if let Some(hidden) = property.filter(|property| !property.is_visible_in(scope)) {
        let visibility = crate::class::visibility(hidden.flags);
        return Ok(Err(text!("Cannot access {} property {}::${}", visibility, class.display_name(), name)));
    }
    let Some(found) = property.and_then(|property| Some((property, property.static_slot()?))) else {
        return Ok(Err(text!("Access to undeclared static property {}::${}", class.display_name(), name)));
    };
    class.evaluate_members(ctx)?;
    if class.is_trait() {
        ctx.deprecated(text!(
            "Accessing static trait property {}::${} is deprecated, it should only be accessed on a class using the trait",
            class.name(), name
        ))?;
    }
    Ok(Ok(found))
}

/// The same for a site, which is cached unless it writes where it may not.
fn find_cached(ctx: &mut Ctx, class: Class, name: Operand, writes: bool, cache: &Cache) -> Result<Result<Static, Str>> {
    if let Some(property) = cache::static_of(cache, class) {
        return Ok(Ok((property, &property.static_value)));
    }
    let (is_literal, scope) = (name.is_literal(ctx), ctx.frame().scope());
    let name = name.read_str(ctx)?;
    let found = find(ctx, class, &name, scope)?;
    if let Ok((property, _)) = found
        && is_literal
        && !class.is_trait()
        && (!writes || property.is_writable_in(scope))
    {
        cache::fill(cache, class, property);
    }
    Ok(found)
}

/// The property, for a change. `action` words the error where the running code may only read it.
fn find_writable(
    ctx: &mut Ctx,
    class: Class,
    name: Operand,
    mode: DimMode,
    action: &str,
    cache: &Cache,
) -> Result<Static> {
    let (property, slot) = find_cached(ctx, class, name, true, cache)?.map_err(|reason| ctx.error(reason))?;
    if mode == DimMode::Update && slot.is_vacant() {
        return Err(property.uninitialized(ctx));
    }
    let scope = ctx.frame().scope();
    if property.is_writable_in(scope) { Ok((property, slot)) } else { Err(property.refuse_write(ctx, action, scope)) }
}

pub fn static_prop_read(ctx: &mut Ctx, class: Class, name: Operand, quiet: u32, cache: &Cache) -> Result<Value> {
    match find_cached(ctx, class, name, false, cache)? {
        Ok((_, slot)) if !slot.is_vacant() => Ok(slot.peek().to_plain()),
        _ if quiet != 0 => Ok(Value::Null),
        Ok((property, _)) => Err(property.uninitialized(ctx)),
        Err(reason) => Err(ctx.error(reason)),
    }
}

pub fn static_prop_place(
    ctx: &mut Ctx,
    class: Class,
    name: Operand,
    access: u32,
    cache: &Cache,
    scratch: Place,
) -> Result<Place> {
    let (access, scope) = (Access::from_immediate(access), ctx.frame().scope());
    let (property, slot) = find_cached(ctx, class, name, true, cache)?.map_err(|reason| ctx.error(reason))?;
    if DimMode::from(access) == DimMode::Update && slot.is_vacant() {
        return Err(property.uninitialized(ctx));
    }
    if property.is_writable_in(scope) {
        return property.prepare_place(ctx, slot, access).map(|()| slot.place());
    }
    match slot.peek().to_plain() {
        // What an object holds can be changed without changing the property.
        object @ Value::Object(_) => scratch.set(object),
        Value::Undef if access.is_unset() => scratch.set(Value::Null),
        _ => return Err(property.refuse_write(ctx, "indirectly modify", scope)),
    }
    Ok(scratch)
}

pub fn static_prop_assign(ctx: &mut Ctx, class: Class, name: Operand, value: Operand, cache: &Cache) -> Result<Value> {
    let (property, slot) = find_writable(ctx, class, name, DimMode::Write, "modify", cache)?;
    let value = value.read(ctx)?;
    if property.accepts(&value) && cache::static_of(cache, class).is_some() {
        cache::admit(cache, property, &value);
    }
    writing::store(ctx, property, slot, value)
}

pub fn static_prop_assign_op(
    ctx: &mut Ctx,
    class: Class,
    name: Operand,
    value: Operand,
    operator: u32,
    cache: &Cache,
) -> Result<Value> {
    let (property, slot) = find_writable(ctx, class, name, DimMode::Update, "indirectly modify", cache)?;
    let right = value.read(ctx)?;
    property.update(ctx, slot, &right, Operator::from_immediate(operator))
}

pub fn static_prop_inc_dec(ctx: &mut Ctx, class: Class, name: Operand, step: u32, cache: &Cache) -> Result<Value> {
    let (property, slot) = find_writable(ctx, class, name, DimMode::Update, "indirectly modify", cache)?;
    property.step(ctx, slot, Step::from_immediate(step))
}

pub fn static_prop_bind_ref(
    ctx: &mut Ctx,
    class: Class,
    name: Operand,
    reference: Operand,
    cache: &Cache,
) -> Result<Value> {
    let (property, slot) = find_writable(ctx, class, name, DimMode::Write, "indirectly modify", cache)?;
    match reference.into_raw() {
        Value::Ref(reference) => property.bind(ctx, slot, reference),
        value => {
            crate::dimensions::notice_not_a_variable(ctx).and_then(|()| writing::store(ctx, property, slot, value))
        }
    }
}

pub fn static_prop_unset(ctx: &mut Ctx, class: Class, name: Operand) -> Result<()> {
    let name = name.read_str(ctx)?;
    Err(ctx.error(text!("Attempt to unset static property {}::${}", class.display_name(), name)))
}

impl Property {
    /// The value of a static property, whatever its visibility; `Undef` if it has none.
    pub fn static_value(&self, ctx: &mut Ctx) -> Result<Value> {
        self.class.evaluate_members(ctx)?;
        Ok(self.static_slot().map_or(Value::Undef, |slot| slot.peek().to_plain()))
    }

    /// Assigns to a static property, whatever its visibility.
    pub fn set_static_value(&self, ctx: &mut Ctx, value: Value) -> Result<()> {
        debug_assert!(self.is(flag::STATIC));
        self.class.evaluate_members(ctx)?;
        self.static_slot().map_or(Ok(()), |slot| writing::store(ctx, self, slot, value).map(drop))
    }
}
