//! The inline cache of a site that uses a property, as generated code reads it.

use phpc_abi::decl::flag;
use phpc_abi::layout;
use phpc_abi::types::Tags;

use super::Property;
use crate::call::Cache;
use crate::class::ClassInfo;
use crate::object::Slot;
use crate::prelude::*;

const CLASS: usize = 0;
const LOCATION: usize = layout::property_cache::LOCATION as usize / 4;
const STORABLE: usize = layout::property_cache::STORABLE as usize / 4;
const ADMITTED: usize = layout::property_cache::STORABLE_CLASS as usize / 4;

/// Stands among the storable tags for the right to store at all.
const MAY_STORE: Tags = Tags::UNDEF;

/// Records that the site may use the property's slot as it is.
pub(super) fn fill(cache: &Cache, class: Class, property: &'static Property) {
    let storable = (property.accepted | MAY_STORE).0;
    cache.store(CLASS, class);
    match property.slot {
        Some(index) => cache.0[LOCATION].set(layout::object::PROPERTIES + index * layout::value::SIZE),
        None => cache.store(LOCATION, &property.static_value),
    }
    cache.0[STORABLE].set(
        storable << layout::property_cache::INITIALIZING_SHIFT | if property.is(flag::READONLY) { 0 } else { storable },
    );
    cache.0[ADMITTED].set(0);
}

/// Records that the cached property has taken this value as it is.
#[inline(always)]
pub(super) fn admit(cache: &Cache, property: &Property, value: &Value) {
    if let (Value::Object(object), Some(admitted)) = (value, property.admitted.get()) {
        object.class().relate_to(admitted);
        cache.store(ADMITTED, admitted);
    }
}

/// The cached property in a class, with the index of its slot. What holds for one class holds for any other with that
/// very declaration, so a site that sees many subclasses looks up no name.
#[inline(always)]
pub(crate) fn declaration_in(cache: &Cache, class: Class) -> Option<(usize, &'static Property)> {
    // SAFETY: this word is only ever given a class.
    let seen = unsafe { cache.load::<ClassInfo>(CLASS) }?;
    let index = ((cache.0[LOCATION].get() - layout::object::PROPERTIES) / layout::value::SIZE) as usize;
    let property = *class.slot_properties().get(index)?;
    if seen != class {
        if !std::ptr::eq(*seen.slot_properties().get(index)?, property) {
            return None;
        }
        cache.store(CLASS, class);
    }
    Some((index, property))
}

#[inline(always)]
pub(super) fn slot_in<'a>(cache: &Cache, value: &'a Value) -> Option<(&'a Slot, &'static Property)> {
    let object = value.as_object()?;
    let (index, property) = declaration_in(cache, object.class())?;
    Some((object.raw_slots().get(index)?, property))
}

#[inline(always)]
pub(super) fn static_of(cache: &Cache, class: Class) -> Option<&'static Property> {
    let address = cache.holds(CLASS, class).then(|| cache.0[LOCATION].get() as usize)?;
    // SAFETY: `fill` stored the address of this field, and properties are never freed.
    Some(unsafe { &*((address - std::mem::offset_of!(Property, static_value)) as *const Property) })
}
