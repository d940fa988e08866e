//! All of an object's properties at once.

use phpc_abi::decl::flag;

use super::lookup::{Found, lookup, shows_dynamic};
use super::{Hook, Property};
use crate::class::Magic;
use crate::object::{Purpose, lazy};
use crate::prelude::*;

/// Splits a key of an array cast into the class (`*` if the property is protected, `None` if public) and the name.
pub fn unmangle(key: &[u8]) -> (Option<&[u8]>, &[u8]) {
    let end_of_class = |rest: &[u8], from: usize| Some(from + rest[from..].iter().position(|&byte| byte == 0)?);
    let parts = key.strip_prefix(b"\0").and_then(|rest| {
        let end = end_of_class(rest, 0).filter(|&end| end > 0)?;
        // An anonymous class has a NUL byte in its own name.
        let name_start = end_of_class(rest, end + 1).unwrap_or(end) + 1;
        Some((Some(&rest[..end]), &rest[name_start..]))
    });
    parts.unwrap_or((None, key))
}

/// The declared properties of an object, virtual ones included, with an ancestor's before its child's.
fn declarations(class: Class) -> Vec<&'static Property> {
    if !class.has_hooks() {
        return class.slot_properties().to_vec();
    }
    let mut all = class.parent().map_or(Vec::new(), declarations);
    for &property in class.properties().iter().filter(|property| property.class == class && !property.is(flag::STATIC))
    {
        match all.iter_mut().find(|earlier| earlier.name == property.name && !earlier.is(flag::PRIVATE)) {
            Some(earlier) => *earlier = property,
            None => all.push(property),
        }
    }
    all
}

/// Those that code in `scope` can read by their names.
pub(crate) fn visible_declarations(class: Class, scope: Option<Class>) -> Vec<&'static Property> {
    let mut all = declarations(class);
    all.retain(|property| {
        property.allows(Hook::Get)
            && matches!(lookup(class, &property.name, scope), Found::Declared(found) if std::ptr::eq(found, *property))
    });
    all
}

/// The value that a listing shows: what the get hook returns, or what the slot holds. It may be `Undef`.
pub(crate) fn listed_value(ctx: &mut Ctx, object: &Object, property: &Property) -> Result<Value> {
    match property.hook(Hook::Get).filter(|_| !property.is_in_hook(ctx, object)) {
        Some(hook) => ctx.call_raw(&Callable::method(hook, object), &[]).map(|value| value.copy_element()),
        None if property.slot.is_none() => Ok(Value::Undef),
        None => Ok(object.slot_of(property).peek().copy_element()),
    }
}

/// The same for an array of all the properties, where one with hooks and no value is null.
fn collected_value(ctx: &mut Ctx, object: &Object, property: &Property) -> Result<Value> {
    let value = listed_value(ctx, object, property)?;
    Ok(if value.is_undef() && property.has_hooks() && property.allows(Hook::Get) { Value::Null } else { value })
}

impl Object {
    /// The slots that have values and the dynamic properties, by mangled name. It runs no hook and no initializer.
    pub fn stored_properties(&self) -> Array {
        let declared = self.class().slot_properties();
        if declared.is_empty() {
            return self.dynamic_properties().unwrap_or_default();
        }
        let mut all = Array::with_hash_capacity(declared.len());
        for (property, slot) in declared.iter().zip(self.slots()).filter(|(_, slot)| !slot.is_vacant()) {
            match &property.key {
                Key::Str(name) => all.add(name, slot.peek().copy_element()),
                number => all.set(number, slot.peek().copy_element()),
            }
        }
        self.add_dynamic(&mut all, &|_| true);
        all
    }

    /// Whether it is plain to see that a cast to an array has no such key.
    pub(crate) fn is_listed_without(&self, name: &Str) -> bool {
        let is_hidden = |property: &Property| property.is(flag::PROTECTED | flag::PRIVATE);
        self.has_only_slots() && name.first() != Some(&0) && self.class().property(name).is_none_or(is_hidden)
    }

    fn add_dynamic(&self, all: &mut Array, is_wanted: &dyn Fn(&Key) -> bool) {
        for (key, value) in self.peek_dynamic().into_iter().flatten().filter(|(key, _)| is_wanted(key)) {
            all.set(&key, value.copy_element());
        }
    }

    /// What `var_dump` shows: by mangled name, each value, or the type of a property that has none.
    pub fn debug_entries(&self, ctx: &mut Ctx) -> Result<Vec<(Key, std::result::Result<Value, Str>)>> {
        if let Some(all) = ctx.custom_properties(self, Purpose::Debug)? {
            return Ok(all.iter().map(|(key, value)| (key, Ok(value.clone()))).collect());
        }
        let declared = self.class().slot_properties().iter().zip(self.slots()).filter_map(|(property, slot)| {
            let entry = if slot.is_vacant() {
                Err(property.ty().map(|_| property.type_text())?)
            } else {
                Ok(slot.peek().copy_element())
            };
            Some((property.key.clone(), entry))
        });
        let dynamic = self.peek_dynamic().into_iter().flatten();
        Ok(declared.chain(dynamic.map(|(key, value)| (Key::Str(key.to_str()), Ok(value.copy_element())))).collect())
    }
}

impl Ctx {
    fn custom_properties(&mut self, object: &Object, purpose: Purpose) -> Result<Option<Array>> {
        if purpose == Purpose::Debug {
            if let Some(method) = object.class().magic(Magic::DebugInfo) {
                return match self.call_on(method, object, &[])? {
                    Value::Array(all) => Ok(Some(all)),
                    Value::Null => {
                        let class = object.class().display_name();
                        self.deprecated(text!(
                            "Returning null from {}::__debugInfo() is deprecated, return an empty array instead",
                            class
                        ))?;
                        Ok(Some(Array::new()))
                    }
                    _ => self.fatal("__debuginfo() must return an array"),
                };
            }
            if let Some(instance) = lazy::instance_of(object) {
                return Ok(Some([(Key::from("instance"), instance.into())].into_iter().collect()));
            }
        }
        object.native().map_or(Ok(None), |native| native.properties(self, object, purpose))
    }

    /// The properties by mangled name. References that are shared stay references.
    pub fn properties(&mut self, object: &Object, purpose: Purpose) -> Result<Array> {
        if let Some(all) = self.custom_properties(object, purpose)? {
            return Ok(all);
        }
        let object = &match purpose {
            Purpose::Debug => object.clone(),
            Purpose::ArrayCast => lazy::real_instance(object),
            Purpose::Serialize if lazy::is_serialized_as_it_is(object) => object.clone(),
            _ => lazy::initialize(self, object)?,
        };
        if !object.class().has_hooks() || matches!(purpose, Purpose::Debug | Purpose::ArrayCast | Purpose::Serialize) {
            return Ok(object.stored_properties());
        }
        let mut all = Array::new();
        for property in declarations(object.class()) {
            let is_hidden = purpose == Purpose::Json && property.is(flag::PROTECTED | flag::PRIVATE);
            let value = if is_hidden { Value::Undef } else { collected_value(self, object, property)? };
            if !value.is_undef() {
                all.set(&property.key, value);
            }
        }
        object.add_dynamic(&mut all, &|_| true);
        Ok(all)
    }

    /// A reference to the property with this mangled name, whatever its visibility and hooks, if it has a value.
    pub fn reference_to_stored_property(&mut self, object: &Object, key: &Key) -> Result<Option<Ref>> {
        let object = &lazy::initialize(self, object)?;
        match object.class().slot_properties().iter().find(|property| property.key == *key) {
            Some(property) if object.slot_of(property).is_vacant() => Ok(None),
            Some(property) if property.is(flag::READONLY) => {
                Err(self.error(text!("Cannot acquire reference to readonly property {}", property.qualified_name())))
            }
            Some(property) => Ok(Some(property.make_ref(object.slot_of(property)))),
            None => match object.change_dynamic(|properties| properties.get_mut(key).map(Value::make_ref)) {
                // A class that lists its elements as properties has them under the same keys.
                None if let Some(native) = object.native() => {
                    let element =
                        native.dim_read(self, object, Some(&key.to_value()), crate::object::DimMode::Write)?;
                    Ok(element.map(|mut element| element.make_ref()))
                }
                found => Ok(found),
            },
        }
    }

    /// What `get_object_vars` returns to code in `scope`.
    pub fn visible_properties(&mut self, object: &Object, scope: Option<Class>) -> Result<Array> {
        let mut all = Array::new();
        if let Some(custom) = self.custom_properties(object, Purpose::Variables)? {
            let visible = visible_declarations(object.class(), scope);
            for (key, value) in &custom {
                match visible.iter().find(|property| property.key == key) {
                    Some(property) => all.set(&Key::from(&property.name), value.clone()),
                    None if matches!(&key, Key::Str(name) if name.starts_with(b"\0")) => {}
                    None => all.set(&key, value.clone()),
                }
            }
            return Ok(all);
        }
        let object = &lazy::initialize(self, object)?;
        if object.class().properties().is_empty() {
            return Ok(object.stored_properties());
        }
        for property in visible_declarations(object.class(), scope) {
            let value = collected_value(self, object, property)?;
            if !value.is_undef() {
                all.set(&Key::from(&property.name), value);
            }
        }
        object.add_dynamic(&mut all, &|key| shows_dynamic(object.class(), key, scope));
        Ok(all)
    }
}
