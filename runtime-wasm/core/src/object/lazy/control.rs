//! Making objects lazy, and initialising them.
//!
//! The slots that await the initializer are [`Vacancy::Lazy`], so every fast path leaves them to the runtime. All of
//! an initialised proxy's slots stay so, which sends each use of one to the real instance.

use std::cell::RefCell;
use std::collections::BTreeMap;

use phpc_abi::decl::flag;

use super::{HOOKS, Hooks, real_instance};
use crate::class::Magic;
use crate::object::{Slot, Vacancy, cloning, state};
use crate::prelude::*;
use crate::property::Property;

/// How an object is to be lazy.
#[derive(Clone)]
pub struct Laziness {
    /// The initializer or the factory, as it was written.
    pub value: Value,
    pub callable: Callable,
    pub is_proxy: bool,
    pub is_serialized_as_it_is: bool,
}

#[derive(Clone)]
enum Record {
    Pending(Laziness),
    Forwarding(Value),
}

/// By object id. A record stays while its initializer runs, though the object is not marked as lazy then.
static RECORDS: Global<RefCell<BTreeMap<u32, Record>>> = Global::new(RefCell::new(BTreeMap::new()));

fn record(object: &Object) -> Option<Record> {
    RECORDS.borrow().get(&object.id()).cloned()
}

fn set_record(object: &Object, record: Record) {
    object.set_state(state::LAZY | state::PROXY, false);
    object.set_state(state::LAZY, matches!(record, Record::Pending(_)));
    object.set_state(state::PROXY, !matches!(record, Record::Pending(Laziness { is_proxy: false, .. })));
    HOOKS.set(Some(&Control));
    let replaced = RECORDS.borrow_mut().insert(object.id(), record);
    drop(replaced);
}

fn vacate(object: &Object, index: usize) {
    object.class().slot_properties()[index].detach(&object.slots()[index].vacate(Vacancy::Lazy));
}

fn has_lazy_slot(object: &Object) -> bool {
    object.slots().iter().any(|slot| slot.is(Vacancy::Lazy))
}

fn restore_defaults(object: &Object) {
    for (slot, default) in
        object.slots().iter().zip(object.class().defaults()).filter(|(slot, _)| slot.is(Vacancy::Lazy))
    {
        slot.copy_from(default);
    }
}

/// The builtin class that keeps the class's objects from being lazy, if there is one.
pub fn obstacle(class: Class) -> Option<Class> {
    std::iter::successors(Some(class), |class| class.parent())
        .find(|class| class.is_builtin() && *class != STD_CLASS.class())
}

fn check_class(ctx: &mut Ctx, class: Class) -> Result<()> {
    let reason = match obstacle(class) {
        None => return Ok(()),
        Some(builtin) if builtin == class => "is internal".into(),
        Some(builtin) => text!("inherits internal class {}", builtin.name()),
    };
    Err(ctx.error(text!("Cannot make instance of internal class lazy: {} {}", class.display_name(), reason)))
}

/// An object with nothing to wait for is an ordinary one at once.
fn begin(object: &Object, laziness: Laziness) {
    object.mark_constructed();
    if has_lazy_slot(object) {
        set_record(object, Record::Pending(laziness));
    }
}

pub fn create(ctx: &mut Ctx, class: Class, laziness: Laziness) -> Result<Object> {
    check_class(ctx, class)?;
    let object = ctx.instantiate_unconstructed(class)?;
    (0..class.slot_count()).for_each(|index| vacate(&object, index));
    begin(&object, laziness);
    Ok(object)
}

/// Makes lazy the properties that `class`, of which the object is an instance, knows of.
pub fn reset(ctx: &mut Ctx, class: Class, object: &Object, laziness: Laziness, destructs: bool) -> Result<()> {
    check_class(ctx, class)?;
    check_class(ctx, object.class())?;
    if real_instance(object).has_state(state::ITERATED) {
        return Err(ctx.error("Can not reset an object during property iteration"));
    }
    if object.is_proxy() {
        Control.forget(object);
        crate::object::run_destructors(ctx)?;
    } else if record(object).is_some() {
        return Err(ctx.error("Can not reset an object while it is being initialized"));
    } else if destructs {
        crate::object::destruct(ctx, object)?;
    }
    object.replace_dynamic(None);
    for (index, property) in object.class().slot_properties().iter().enumerate().take(class.slot_count()) {
        let is_sealed = property.is(flag::READONLY) && (property.is(flag::FINAL) || object.class().has(flag::FINAL));
        if !is_sealed || object.slots()[index].is_vacant() || cloning::may_reinitialize(object, property) {
            vacate(object, index);
        }
    }
    begin(object, laziness);
    Ok(())
}

/// The initializer or the factory, if it has not run.
pub fn initializer(object: &Object) -> Option<Value> {
    match record(object)? {
        Record::Pending(laziness) if object.is_lazy() => Some(laziness.value),
        _ => None,
    }
}

/// Makes a lazy object an ordinary one, with the defaults for what it lacks.
pub fn mark_initialized(object: &Object) {
    if object.is_lazy() {
        restore_defaults(object);
        Control.forget(object);
    }
}

pub fn is_lazy_property(object: &Object, property: &Property) -> bool {
    real_instance(object).slot_of(property).is(Vacancy::Lazy)
}

/// Takes the property, which has a slot, out of a lazy object's care. `fill` may give it a value, and if that fails the
/// property stays lazy; otherwise it has its default.
pub fn exempt(object: &Object, property: &Property, fill: Option<&mut dyn FnMut(&Object) -> Result<()>>) -> Result<()> {
    let object = &real_instance(object);
    let Some(index) = property.slot.map(|index| index as usize).filter(|&index| index < object.slots().len()) else {
        return Ok(());
    };
    let slot = &object.slots()[index];
    let was_lazy = slot.is(Vacancy::Lazy);
    match fill {
        _ if !was_lazy => {}
        Some(_) => drop(slot.vacate(Vacancy::Uninitialized)),
        None => drop(slot.copy_from(&object.class().defaults()[index])),
    }
    let outcome = fill.map_or(Ok(()), |fill| fill(object));
    if was_lazy && object.is_lazy() && outcome.is_err() && slot.is_vacant() {
        slot.vacate(Vacancy::Lazy);
    }
    if object.is_lazy() && !has_lazy_slot(object) {
        Control.forget(object);
    }
    outcome
}

/// A ghost's properties before its initializer ran. Their types go on constraining the references among them.
struct Snapshot(Class, Box<[Slot]>, Option<Array>);

impl Snapshot {
    fn of(object: &Object) -> Self {
        let slots: Box<[Slot]> = object.slots().iter().map(|_| Slot::new(Value::Null)).collect();
        for ((copy, slot), property) in slots.iter().zip(object.slots()).zip(object.class().slot_properties()) {
            copy.copy_from(slot);
            property.attach(copy.peek());
        }
        Self(object.class(), slots, object.dynamic_properties())
    }

    fn restore(mut self, object: &Object) {
        for ((slot, saved), property) in object.slots().iter().zip(&self.1).zip(self.0.slot_properties()) {
            property.attach(saved.peek());
            property.detach(&slot.copy_from(saved));
        }
        object.replace_dynamic(self.2.take());
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        self.1.iter().zip(self.0.slot_properties()).for_each(|(saved, property)| property.detach(saved.peek()));
    }
}

/// The real instance, if the initializer is a proxy's factory.
fn run_initializer(ctx: &mut Ctx, object: &Object, laziness: &Laziness) -> Result<Option<Object>> {
    if !laziness.is_proxy {
        restore_defaults(object);
    }
    let class = object.class();
    match ctx.call(&laziness.callable, &[object.clone().into()])? {
        Value::Null if !laziness.is_proxy => Ok(None),
        _ if !laziness.is_proxy => Err(ctx.type_error("Lazy object initializer must return NULL or no value")),
        Value::Object(instance) if !can_stand_for(class, instance.class()) => Err(ctx.type_error(text!(
            "The real instance class {} is not compatible with the proxy class {}. The proxy must be a instance of the same class as the real instance, or a sub-class with no additional properties, and no overrides of the __destructor or __clone methods.",
            instance.class().display_name(), class.display_name()
        ))),
        Value::Object(instance) if instance.is(object) || instance.is_lazy_or_proxy() => {
            Err(ctx.error("Lazy proxy factory must return a non-lazy object"))
        }
        Value::Object(instance) => Ok(Some(instance)),
        other => Err(ctx.type_error(text!(
            "Lazy proxy factory must return an instance of a class compatible with {}, {} returned",
            class.display_name(), other.type_name()
        ))),
    }
}

fn can_stand_for(proxy: Class, real: Class) -> bool {
    proxy.is_subclass_of(real)
        && proxy.slot_count() == real.slot_count()
        && [Magic::Destruct, Magic::Clone].into_iter().all(|method| proxy.magic(method) == real.magic(method))
}

fn forward(proxy: &Object, instance: Object) {
    set_record(proxy, Record::Forwarding(instance.into()));
    proxy.replace_dynamic(None);
    (0..proxy.slots().len()).for_each(|index| vacate(proxy, index));
}

struct Control;

impl Hooks for Control {
    fn initialize(&self, ctx: &mut Ctx, object: &Object) -> Result<Object> {
        let object = real_instance(object);
        let Some(Record::Pending(laziness)) = record(&object).filter(|_| object.is_lazy()) else { return Ok(object) };
        let snapshot = (!laziness.is_proxy).then(|| Snapshot::of(&object));
        object.set_state(state::LAZY | state::PROXY, false);
        let outcome = run_initializer(ctx, &object, &laziness);
        match &outcome {
            Ok(Some(instance)) => forward(&object, instance.clone()),
            Ok(None) => self.forget(&object),
            Err(Thrown) => {
                snapshot.into_iter().for_each(|snapshot| snapshot.restore(&object));
                set_record(&object, Record::Pending(laziness));
            }
        }
        Ok(outcome?.unwrap_or(object))
    }

    fn instance(&self, object: &Object) -> Option<Object> {
        if let Some(Record::Forwarding(Value::Object(instance))) = record(object) { Some(instance) } else { None }
    }

    fn is_serialized_as_it_is(&self, object: &Object) -> bool {
        matches!(record(object), Some(Record::Pending(laziness)) if laziness.is_serialized_as_it_is)
    }

    fn duplicate(&self, ctx: &mut Ctx, object: &Object) -> Result<Object> {
        let instance = self.initialize(ctx, object)?;
        if !object.is_proxy() {
            return cloning::duplicate(ctx, object);
        }
        let proxy = Object::new_plain(object.class());
        forward(&proxy, cloning::duplicate(ctx, &instance)?);
        Ok(proxy)
    }

    fn visit(&self, object: &Object, visit: &mut dyn FnMut(&Value)) {
        match RECORDS.borrow().get(&object.id()) {
            Some(Record::Pending(laziness)) => [&laziness.value, laziness.callable.owner()].into_iter().for_each(visit),
            Some(Record::Forwarding(instance)) => visit(instance),
            None => {}
        }
    }

    fn forget(&self, object: &Object) {
        object.set_state(state::LAZY | state::PROXY, false);
        let removed = RECORDS.borrow_mut().remove(&object.id());
        drop(removed);
    }
}
