//! Objects, as they are read.

use phpc_core::abi::decl::flag;
use phpc_core::class::Magic;
use phpc_core::prelude::*;
use phpc_core::property::{Property, unmangle};

use crate::check_serializable;
use crate::incomplete::{NAME_PROPERTY, PHP_INCOMPLETE_CLASS};
use crate::options::is_class_name;
use crate::reader::{Reader, Stop, integer, warn};

ini_settings! {
    static CALLBACK = "unserialize_callback_func", None;
}

/// A call of `__unserialize` or `__wakeup`, which waits until all the text has been read.
pub(crate) struct Awakening {
    object: Object,
    method: Func,
    data: Option<Value>,
}

/// Makes the calls, unless something has been thrown. An object that is not awakened is not destructed either.
pub(crate) fn awaken<T>(ctx: &mut Ctx, awakenings: Vec<Awakening>, mut outcome: Result<T>) -> Result<T> {
    for Awakening { object, method, data } in awakenings {
        outcome = outcome.and_then(|value| ctx.call_on(method, &object, data.as_slice()).map(|_| value));
        if outcome.is_err() {
            object.skip_destructor();
        }
    }
    outcome
}

/// Warns without the builtin's name, and stops.
fn warn_plainly(ctx: &mut Ctx, message: impl Into<Str>) -> Stop {
    ctx.warning(message).map_or(Stop::Thrown, |()| Stop::Malformed)
}

impl Reader<'_> {
    pub(crate) fn object(&mut self, ctx: &mut Ctx, number: &Key) -> Result<Object, Stop> {
        let (start, is_custom) = (self.offset, self.rest().starts_with(b"C"));
        let name = Str::from(self.quoted(b':')?);
        if matches!(*name, [0 | b'\\', ..]) {
            return Err(self.fail_at(start + 2));
        }
        if !is_class_name(&name) {
            return Err(self.fail_at(start));
        }
        let known = self.find_class(ctx, &name)?;
        let class = known.unwrap_or_else(|| PHP_INCOMPLETE_CLASS.class());
        check_serializable(ctx, class, "Unserialization")?;
        if self.rest().is_empty() && !is_custom {
            self.offset -= 2;
            return Err(warn_plainly(ctx, "Bad unserialize data"));
        }
        let size = self.object_size(ctx, is_custom)?;
        let has_own_format = class.is_subclass_of(SERIALIZABLE.class());
        if is_custom && !has_own_format {
            ctx.warning(text!("Class {} has no unserializer", class.name()))?;
        } else if !is_custom && has_own_format && class.magic(Magic::Unserialize).is_none() {
            return Err(warn_plainly(ctx, text!("Erroneous data format for unserializing '{}'", class.name())));
        }
        let object = ctx.instantiate(class)?;
        let object = self.note(ctx, number, object)?;
        if known.is_none() {
            object.set_dynamic(NAME_PROPERTY, name.into());
        }
        if !is_custom {
            return self.members(ctx, &object, size).map(|()| object);
        }
        if has_own_format {
            let data = Value::from(&self.rest()[..size]);
            self.session.share(|| ctx.call_method(&object, "unserialize", &[data]))?;
        }
        self.offset += size + 1;
        Ok(object)
    }

    /// Reads `size:{`, where the size counts properties, or the bytes of a custom format.
    fn object_size(&mut self, ctx: &mut Ctx, is_custom: bool) -> Result<usize, Stop> {
        let available = self.rest().len() + 2;
        let sign_length = usize::from(matches!(self.rest(), [b'+' | b'-', ..]));
        let (size, length) = integer(self.rest(), true, b"").unwrap_or((Ok(0), sign_length));
        let size = size.or_else(|clamped| ctx.builtin_warning("Numerical result out of range").map(|()| clamped))?;
        self.offset += length;
        if !is_custom && !(0..=available as i64).contains(&size) {
            return Err(Stop::Malformed);
        }
        self.expect(b":{")?;
        let present = self.rest().len();
        if is_custom && !(0..present as i64).contains(&size) {
            let message = text!("Insufficient data for unserializing - {} required, {} present", size, present);
            return Err(warn_plainly(ctx, message));
        }
        if is_custom && self.rest()[size as usize] != b'}' {
            return Err(self.fail_at(self.offset + size as usize));
        }
        Ok(size as usize)
    }

    fn find_class(&self, ctx: &mut Ctx, name: &Str) -> Result<Option<Class>> {
        let allowed = self.session.state.allowed_classes.borrow().clone();
        if allowed.is_some_and(|allowed| !allowed.contains(&name.to_lowercase())) {
            return Ok(None);
        }
        let class = ctx.load_class(name)?;
        if class.is_some() || CALLBACK.text().is_empty() {
            return Ok(class);
        }
        let callback = CALLBACK.text();
        match Callable::resolve(ctx, &callback.clone().into())? {
            Ok(callable) => ctx.call(&callable, &[name.into()])?,
            Err(reason) => return Err(ctx.error(text!("Invalid callback {}, {}", callback, reason))),
        };
        let class = ctx.load_class(name)?;
        if class.is_none() {
            ctx.builtin_warning(text!("Function {}() hasn't defined the class it was called for", callback))?;
        }
        Ok(class)
    }

    fn members(&mut self, ctx: &mut Ctx, object: &Object, count: usize) -> Result<(), Stop> {
        let class = object.class();
        let (method, data) = match class.magic(Magic::Unserialize) {
            Some(method) => (Some(method), self.array_elements(ctx, count).map(|data| Some(data.into()))),
            None => {
                let outcome =
                    self.elements(ctx, count, &mut |ctx, reader, key| reader.property(ctx, object, key.to_str()));
                (class.function(literal!("__wakeup")), outcome.map(|()| None))
            }
        };
        let Some(method) = method else { return data.map(drop) };
        let data = data.inspect_err(|_| object.skip_destructor())?;
        self.session.state.awakenings.borrow_mut().push(Awakening { object: object.clone(), method, data });
        Ok(())
    }

    fn property(&mut self, ctx: &mut Ctx, object: &Object, key: Str) -> Result<(), Stop> {
        let class = object.class();
        if let Some(property) = declared_property(ctx, class, &key)? {
            if property.slot.is_none() {
                let message = text!("Cannot unserialize value for virtual property {}", property.qualified_name());
                return Err(warn(ctx, message));
            }
            let value = self.numbered_value(ctx)?;
            return Ok(ctx.restore_property(object, property, value)?);
        }
        let exists = || object.dynamic_properties().is_some_and(|all| all.get_symbol(&key).is_some());
        if !class.has(flag::ALLOW_DYNAMIC_PROPERTIES) && !exists() {
            let name = text!("{}::${}", class.name(), unmangle(&key).1);
            if class.has(flag::NO_DYNAMIC_PROPERTIES | flag::READONLY_CLASS) {
                return Err(ctx.error(text!("Cannot create dynamic property {}", name)).into());
            }
            ctx.deprecated(text!("Creation of dynamic property {} is deprecated", name))?;
        }
        self.numbered_value(ctx).map(|value| object.set_dynamic(key, value))
    }

    pub(crate) fn enum_case(&mut self, ctx: &mut Ctx) -> Result<Object, Stop> {
        let start = self.offset;
        let text = self.quoted(b';')?;
        let end = std::mem::replace(&mut self.offset, start);
        let Some(colon) = memchr::memchr(b':', text) else {
            return Err(warn(ctx, text!("Invalid enum name '{}' (missing colon)", text)));
        };
        let (name, case) = (Str::from(&text[..colon]), Str::from(&text[colon + 1..]));
        if !is_class_name(&name) {
            return Err(Stop::Malformed);
        }
        let class = ctx.load_class(&name)?.ok_or_else(|| warn(ctx, text!("Class '{}' not found", name)))?;
        if !class.is_enum() {
            return Err(warn(ctx, text!("Class '{}' is not an enum", name)));
        }
        self.offset = end;
        let constant =
            class.constant(&case).ok_or_else(|| warn(ctx, text!("Undefined constant {}::{}", name, case)))?;
        match constant.is(flag::ENUM_CASE).then(|| constant.value(ctx)).transpose()? {
            Some(Value::Object(case)) => Ok(case),
            _ => Err(warn(ctx, text!("{}::{} is not an enum case", name, case))),
        }
    }
}

/// The property that a mangled name stands for, even if its visibility has changed since it was written.
fn declared_property(ctx: &mut Ctx, class: Class, key: &Str) -> Result<Option<&'static Property>, Stop> {
    if class.properties().is_empty() {
        return Ok(None);
    }
    let property = match unmangle(key) {
        (None, [0, rest @ ..]) => {
            let problem = if matches!(rest, [] | [_] | [0, ..]) { "Illegal" } else { "Corrupt" };
            ctx.notice(text!("{} member variable name", problem))?;
            return Err(Stop::Malformed);
        }
        (None, _) => class.property(key),
        (Some(owner), name) => {
            let mut slots = class.slot_properties().iter().copied();
            let is_own = owner == b"*" || owner.eq_ignore_ascii_case(class.name());
            let exact = slots.find(|property| matches!(&property.key, Key::Str(mangled) if mangled == key));
            exact.or_else(|| class.property(&name.into()).filter(|_| is_own))
        }
    };
    Ok(property.filter(|property| !property.is(flag::STATIC)))
}
