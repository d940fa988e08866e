//! Reading, testing and finding the place of a property, in the general case.

use phpc_abi::decl::flag;

use super::lookup::{Found, deny, lookup, lookup_aloud};
use super::{Hook, Property, SET_VISIBILITY, guards};
use crate::class::Magic;
use crate::object::{DimMode, Native, Presence, Slot, Vacancy, lazy};
use crate::prelude::*;

/// Where a property can be changed in place. The object is a lazy proxy's real instance, if it was reached through one.
pub(super) enum Home {
    Slot(Object, &'static Property),
    Dynamic(Object),
    /// It must be read and written as a whole.
    Nowhere,
}

impl Object {
    /// The slot of a property that the object's class has, and that is neither static nor virtual.
    #[inline(always)]
    pub(crate) fn slot_of(&self, property: &Property) -> &Slot {
        &self.slots()[property.slot.unwrap_or(u32::MAX) as usize]
    }

    pub(super) fn dynamic_value(&self, name: &Str) -> Option<&Value> {
        self.peek_dynamic()?.get_symbol(name)
    }
}

#[cold]
fn warn_undefined(ctx: &mut Ctx, class: Class, name: &Str) -> Result<()> {
    ctx.warning(text!("Undefined property: {}::${}", class.display_name(), until_nul(name)))
}

/// Whether a missing property is sought in a lazy object's real state. One that was skipped or unset is not.
pub(super) fn awaits_initialization(object: &Object, found: Found) -> bool {
    object.is_lazy_or_proxy()
        && !matches!(found, Found::Declared(property) if !object.slot_of(property).is(Vacancy::Lazy))
}

/// Whether magic methods are passed over for the property, since it has never had a value.
pub(super) fn is_fresh(object: &Object, found: Found) -> bool {
    matches!(found, Found::Declared(property) if {
        let slot = object.slot_of(property);
        slot.is_vacant() && !slot.is(Vacancy::Unset)
    })
}

/// The state that is asked first for a property which has no slot, or whose slot has been unset.
#[inline]
pub(super) fn native_for(object: &Object, found: Found) -> Option<&dyn Native> {
    object.native().filter(|_| match found {
        Found::Declared(property) => !property.has_hooks() && object.slot_of(property).is(Vacancy::Unset),
        Found::Dynamic | Found::Static => true,
        Found::Denied(_) => false,
    })
}

/// Goes on with a lazy object's real instance, where a magic method that is running for the proxy is running too.
pub(super) fn in_instance<T>(
    ctx: &mut Ctx,
    object: &Object,
    (name, magic): (&Str, Magic),
    action: impl FnOnce(&mut Ctx, &Object) -> Result<T>,
) -> Result<T> {
    // An assignment does not keep its object alive in PHP, and has one handle here.
    let was_held = magic == Magic::Set && object.refcount() > 1;
    let instance = lazy::initialize(ctx, object);
    let own_handles = 1 + u32::from(instance.as_ref().is_ok_and(|instance| instance.is(object)));
    if was_held && object.refcount() == own_handles {
        return Err(ctx.error("Lazy object was released during initialization"));
    }
    let instance = instance?;
    if object.class().magic(magic).is_some() && guards::available(object, name, magic).is_none() {
        guards::guarded(&instance, name, magic, || action(ctx, &instance))
    } else {
        action(ctx, &instance)
    }
}

/// For a mode that modifies the property, this is only for one that has no [`Home`]; the result may be a reference.
pub(super) fn read(ctx: &mut Ctx, object: &Object, name: &Str, scope: Option<Class>, mode: DimMode) -> Result<Value> {
    let class = object.class();
    let found = match mode {
        DimMode::Read => lookup_aloud(ctx, class, name, scope, Magic::Get)?,
        _ => lookup(class, name, scope),
    };
    if let Some(native) = native_for(object, found)
        && let Some(value) = native.read_property(ctx, object, name, mode)?
    {
        return vouch_for(ctx, found, value, mode);
    }
    match found {
        Found::Declared(property) => {
            if let Some(value) = read_declared(ctx, object, property, scope, mode)? {
                return Ok(value);
            }
        }
        Found::Dynamic | Found::Static => {
            if let Some(value) = object.dynamic_value(name) {
                return Ok(value.clone());
            }
        }
        Found::Denied(_) => {}
    }
    if !is_fresh(object, found)
        && let Some(value) = read_by_magic(ctx, object, name, found, mode)?
    {
        return Ok(value);
    }
    match found {
        Found::Denied(property)
            if mode != DimMode::Quiet || class.magic(Magic::Get).is_some() && class.magic(Magic::IsSet).is_none() =>
        {
            Err(deny(ctx, class, property))
        }
        _ if awaits_initialization(object, found) => {
            let value =
                in_instance(ctx, object, (name, Magic::Get), |ctx, instance| read(ctx, instance, name, scope, mode))?;
            vouch_for(ctx, found, value, mode)
        }
        _ if mode == DimMode::Quiet => Ok(Value::Null),
        Found::Declared(property) if property.ty().is_some() => Err(property.uninitialized(ctx)),
        _ => warn_undefined(ctx, class, name).map(|()| Value::Null),
    }
}

/// Compiled code relies on a property's type, so this checks a value that was made without regard to it: by a builtin
/// class's state, by a hook inherited from a wider declaration, or by the `__get` of a lazy proxy's real instance.
fn vouch_for(ctx: &mut Ctx, found: Found, value: Value, mode: DimMode) -> Result<Value> {
    match found {
        Found::Declared(property) if mode == DimMode::Read && !property.accepts(value.peek()) => {
            property.coerce(ctx, value.into_plain(), true)
        }
        _ => Ok(value),
    }
}

fn read_declared(
    ctx: &mut Ctx,
    object: &Object,
    property: &'static Property,
    scope: Option<Class>,
    mode: DimMode,
) -> Result<Option<Value>> {
    if property.has_hooks() {
        if let Some(hook) = property.hook_to_call(ctx, object, Hook::Get)? {
            let value = ctx.call_raw(&Callable::method(hook, object), &[])?;
            let value = vouch_for(ctx, Found::Declared(property), value, mode)?;
            return property.check_indirect(ctx, object, value, mode).map(Some);
        }
        if !property.is_in_hook(ctx, object) {
            let value = Some(object.slot_of(property).peek().to_plain()).filter(|value| !value.is_undef());
            return value.map(|value| property.check_indirect(ctx, object, value, mode)).transpose();
        }
    }
    let slot = object.slot_of(property);
    if !mode.modifies() || !property.is(flag::READONLY) && property.is_writable_in(scope) || slot.is(Vacancy::Lazy) {
        return Ok((!slot.is_vacant()).then(|| slot.peek().clone()));
    }
    match slot.peek().peek() {
        // What an object holds can be changed without changing the property.
        value @ Value::Object(_) => Ok(Some(value.clone())),
        Value::Undef if mode == DimMode::Unset => Ok(Some(Value::Null)),
        _ if property.is(flag::READONLY) => Err(property.refuse_readonly(ctx, "indirectly modify")),
        _ => Err(property.refuse_write(ctx, "indirectly modify", scope)),
    }
}

fn read_by_magic(ctx: &mut Ctx, object: &Object, name: &Str, found: Found, mode: DimMode) -> Result<Option<Value>> {
    if mode == DimMode::Quiet
        && let Some(is_set) = guards::call(ctx, object, name, Magic::IsSet, None)?
        && !is_set.cast_to_bool(ctx)?
    {
        return Ok(Some(Value::Null));
    }
    let Some(mut value) = guards::call(ctx, object, name, Magic::Get, None)? else { return Ok(None) };
    if mode.modifies() && !matches!(value, Value::Object(_) | Value::Ref(_)) {
        let class = object.class().display_name();
        ctx.notice(text!("Indirect modification of overloaded property {}::${} has no effect", class, name))?;
    }
    if let Found::Declared(property) = found {
        let strict = object.class().magic(Magic::Get).is_some_and(|get| get.is(flag::STRICT_TYPES));
        if let Some(reference) = value.as_reference().filter(|reference| reference.is_typed()) {
            property.check_reference(ctx, reference, strict)?;
        } else {
            let mut plain = value.to_plain();
            if !property.conform(ctx, &mut plain, strict)? {
                return Err(ctx.type_error(text!(
                    "Value of type {} returned from {}::__get() must be compatible with unset property {} of type {}",
                    plain.type_name(),
                    property.class.display_name(),
                    property.qualified_name(),
                    property.type_text()
                )));
            }
            value.peek_mut().set(plain);
        }
    }
    Ok(Some(value))
}

/// Finds the property in order to change it, and creates it if it is missing. A typed one may be left vacant.
pub(super) fn locate(ctx: &mut Ctx, object: &Object, name: &Str, scope: Option<Class>, mode: DimMode) -> Result<Home> {
    let class = object.class();
    let found = lookup_aloud(ctx, class, name, scope, Magic::Get)?;
    let is_magic = || guards::available(object, name, Magic::Get).is_some();
    let is_missing = match found {
        Found::Declared(property)
            if property.has_hooks() && (property.is(flag::VIRTUAL) || !property.is_in_hook(ctx, object)) =>
        {
            return Ok(Home::Nowhere);
        }
        Found::Declared(property) => object.slot_of(property).is_vacant(),
        Found::Denied(property) if class.magic(Magic::Get).is_none() => return Err(deny(ctx, class, property)),
        Found::Denied(_) => return Ok(Home::Nowhere),
        Found::Dynamic | Found::Static if is_native_property(ctx, object, name)? => return Ok(Home::Nowhere),
        Found::Dynamic | Found::Static => object.dynamic_value(name).is_none(),
    };
    if is_missing && !is_fresh(object, found) && is_magic() {
        return Ok(Home::Nowhere);
    }
    if is_missing && awaits_initialization(object, found) {
        return in_instance(ctx, object, (name, Magic::Get), |ctx, instance| locate(ctx, instance, name, scope, mode));
    }
    let Found::Declared(property) = found else {
        if is_missing {
            super::writing::allow_dynamic(ctx, object, name)?;
            if mode == DimMode::Update {
                warn_undefined(ctx, class, name)?;
            }
        }
        return Ok(Home::Dynamic(object.clone()));
    };
    if is_missing && mode == DimMode::Update {
        if property.ty().is_some() {
            return Err(property.uninitialized(ctx));
        }
        warn_undefined(ctx, class, name)?;
    }
    if property.is(flag::READONLY) || property.is(SET_VISIBILITY) && !property.is_writable_in(scope) {
        return Ok(Home::Nowhere);
    }
    if property.ty().is_none() && object.slot_of(property).is_vacant() {
        object.slot_of(property).store(Value::Null);
    }
    Ok(Home::Slot(object.clone(), property))
}

fn is_native_property(ctx: &mut Ctx, object: &Object, name: &Str) -> Result<bool> {
    object.native().map_or(Ok(false), |native| Ok(native.has_property(ctx, object, name, Presence::Exists)?.is_some()))
}

pub(super) fn has(
    ctx: &mut Ctx,
    object: &Object,
    name: &Str,
    scope: Option<Class>,
    presence: Presence,
) -> Result<bool> {
    let found = lookup(object.class(), name, scope);
    if let Some(native) = native_for(object, found)
        && let Some(answer) = native.has_property(ctx, object, name, presence)?
    {
        return Ok(answer);
    }
    match found {
        Found::Declared(property) => {
            if property.has_hooks() && presence == Presence::Exists && property.is(flag::VIRTUAL) {
                return Ok(true);
            }
            if property.has_hooks()
                && presence != Presence::Exists
                && let Some(hook) = property.hook_to_call(ctx, object, Hook::Get)?
            {
                let value = ctx.call_on(hook, object, &[])?;
                return presence.test(ctx, &value);
            }
            if !object.slot_of(property).is_vacant() {
                return presence.test(ctx, object.slot_of(property).peek());
            }
        }
        Found::Dynamic | Found::Static => {
            if let Some(value) = object.dynamic_value(name) {
                return presence.test(ctx, value);
            }
        }
        Found::Denied(_) => {}
    }
    if presence != Presence::Exists
        && !is_fresh(object, found)
        && let Some(is_set) = guards::call(ctx, object, name, Magic::IsSet, None)?
    {
        let is_set = is_set.cast_to_bool(ctx)?;
        if presence == Presence::NotNull || !is_set {
            return Ok(is_set);
        }
        let value = guards::guarded(object, name, Magic::IsSet, || guards::call(ctx, object, name, Magic::Get, None))?;
        return value.map_or(Ok(false), |value| value.cast_to_bool(ctx));
    }
    if awaits_initialization(object, found) {
        return in_instance(ctx, object, (name, Magic::IsSet), |ctx, instance| {
            has(ctx, instance, name, scope, presence)
        });
    }
    Ok(false)
}

impl Ctx {
    /// `$object->$name`, from code in `scope`.
    pub fn read_property(&mut self, object: &Object, name: &Str, scope: Option<Class>) -> Result<Value> {
        read(self, object, name, scope, DimMode::Read).map(Value::into_plain)
    }

    pub fn has_property(
        &mut self,
        object: &Object,
        name: &Str,
        scope: Option<Class>,
        presence: Presence,
    ) -> Result<bool> {
        has(self, object, name, scope, presence)
    }

    /// What a property's slot holds, with no hook called. The property is not virtual.
    pub fn read_backing_value(&mut self, object: &Object, property: &Property) -> Result<Value> {
        let is_lazy = object.slot_of(property).is(Vacancy::Lazy) && object.is_lazy_or_proxy();
        let object = if is_lazy { lazy::initialize(self, object)? } else { object.clone() };
        match object.slot_of(property).peek() {
            Value::Undef if property.ty().is_some() => Err(property.uninitialized(self)),
            Value::Undef => warn_undefined(self, object.class(), &property.name).map(|()| Value::Null),
            value => Ok(value.to_plain()),
        }
    }
}
