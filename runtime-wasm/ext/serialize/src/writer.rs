//! Values to text.

use std::cell::{Cell, RefCell};

use phpc_core::class::Magic;
use phpc_core::convert::float;
use phpc_core::object::Purpose;
use phpc_core::prelude::*;
use phpc_core::value::text::Digits;

use crate::session::{Offer, Session};
use crate::{check_serializable, incomplete};

static OFFER: Offer<RefCell<Numbering>> = Global::new(Cell::new(None));

#[derive(Default)]
struct Numbering {
    count: i64,
    /// The number of each object and reference, by its identity. It is null for an object that was written as null.
    numbers: Array,
    /// The same values, so that no other can take their identities.
    kept: Vec<Value>,
}

fn identity_of(object: &Object) -> Key {
    Key::Int(-i64::from(object.id()))
}

/// Writes one or more values that share their numbering.
pub struct Writer {
    pub out: Str,
    session: Session<RefCell<Numbering>>,
}

impl Default for Writer {
    fn default() -> Self {
        Self::new()
    }
}

impl Writer {
    pub fn new() -> Self {
        Self { out: Str::with_capacity(112), session: Session::join(&OFFER) }
    }

    pub fn finish(mut self) -> Str {
        self.out.shrink_to_fit();
        self.out
    }

    /// Numbers the value, or writes the number that it has already and gives true.
    fn write_if_seen(&mut self, value: &Value) -> bool {
        let numbering = &mut *self.session.state.borrow_mut();
        numbering.count += 1;
        let reference = value.as_reference().filter(|reference| reference.is_shared());
        let (identity, kept) = match (&*value.plain(), reference) {
            (Value::Object(object), _) => (identity_of(object), object.clone().into()),
            (_, Some(reference)) => (reference.address().into(), value.clone()),
            _ => return false,
        };
        match numbering.numbers.get(&identity).map(Value::as_int) {
            Some(Some(number)) => {
                numbering.count -= i64::from(reference.is_some());
                self.out.append(text!("{}:{};", if reference.is_some() { 'R' } else { 'r' }, number));
            }
            Some(None) => self.out.append("N;"),
            None => {
                numbering.numbers.set(&identity, numbering.count.into());
                numbering.kept.push(kept);
                return false;
            }
        }
        true
    }

    pub fn value(&mut self, ctx: &mut Ctx, value: &Value) -> Result<()> {
        if self.write_if_seen(value) {
            return Ok(());
        }
        match &*value.plain() {
            Value::Bool(flag) => self.number(b'b', i64::from(*flag), b";"),
            Value::Int(number) => self.number(b'i', *number, b";"),
            Value::Float(number) => {
                self.out.push_bytes(b"d:");
                float::append(&mut self.out, *number, float::SERIALIZE_PRECISION.int());
                self.out.push(b';');
            }
            Value::Str(string) => self.quoted(b's', string, b';'),
            Value::Array(array) => {
                self.out.push_bytes(b"a:");
                self.elements(ctx, array, false)?;
            }
            Value::Object(object) => self.object(ctx, object)?,
            Value::Resource(_) => self.number(b'i', 0, b";"),
            _ => self.out.push_bytes(b"N;"),
        }
        Ok(())
    }

    fn number(&mut self, letter: u8, number: i64, end: &[u8]) {
        self.out.push_parts([&[letter, b':'], Digits::new(number).as_bytes(), end]);
    }

    fn quoted(&mut self, letter: u8, text: &[u8], end: u8) {
        self.number(letter, text.len() as i64, b":\"");
        self.out.push_parts([text, &[b'"', end]]);
    }

    fn elements(&mut self, ctx: &mut Ctx, elements: &Array, are_properties: bool) -> Result<()> {
        let _depth = ctx.descend()?;
        self.out.append(elements.len());
        self.out.push_bytes(b":{");
        for (key, value) in elements {
            match key {
                Key::Int(index) if !are_properties => self.number(b'i', index, b";"),
                _ => self.quoted(b's', &key.to_str(), b';'),
            }
            self.value(ctx, if is_own_array(value, elements) { &Value::Null } else { value })?;
        }
        self.out.push(b'}');
        Ok(())
    }

    fn object(&mut self, ctx: &mut Ctx, object: &Object) -> Result<()> {
        let class = object.class();
        if class.is_enum() {
            self.quoted(b'E', &text!("{}:{}", class.name(), object.case_name()), b';');
            return Ok(());
        }
        check_serializable(ctx, class, "Serialization")?;
        if let Some(method) = class.magic(Magic::Serialize) {
            let Value::Array(data) = ctx.call_on(method, object, &[])? else {
                return Err(ctx.type_error(text!("{}::__serialize() must return an array", class.name())));
            };
            self.quoted(b'O', class.name(), b':');
            return self.elements(ctx, &data, false);
        }
        if object.is_a(&SERIALIZABLE) {
            return self.custom(ctx, object);
        }
        let mut properties = match class.function(literal!("__sleep")) {
            None => ctx.properties(object, Purpose::Serialize)?,
            Some(method) => match ctx.call_on(method, object, &[])? {
                Value::Array(names) => chosen_properties(ctx, object, &names)?,
                _ => return warn_about_sleep(ctx, class).map(|()| self.out.append("N;")),
            },
        };
        let original = incomplete::original_name(object);
        if original.is_some() {
            properties.remove(&incomplete::NAME_PROPERTY.into());
        }
        self.quoted(b'O', original.as_ref().unwrap_or(class.name()), b':');
        self.elements(ctx, &properties, true)
    }

    fn custom(&mut self, ctx: &mut Ctx, object: &Object) -> Result<()> {
        let name = object.class().name();
        match self.session.share(|| ctx.call_method(object, "serialize", &[]))? {
            Value::Str(data) => {
                self.quoted(b'C', name, b':');
                self.out.append(text!("{}:{{}}", data.len(), data));
            }
            Value::Null => {
                self.session.state.borrow_mut().numbers.set(&identity_of(object), Value::Null);
                self.out.append("N;");
            }
            _ => return Err(ctx.throw(&EXCEPTION, text!("{}::serialize() must return a string or NULL", name))),
        }
        Ok(())
    }
}

fn warn_about_sleep(ctx: &mut Ctx, class: Class) -> Result<()> {
    ctx.builtin_warning(text!(
        "{}::__sleep() should return an array only containing the names of instance-variables to serialize",
        class.name()
    ))
}

/// The properties that `__sleep` names.
fn chosen_properties(ctx: &mut Ctx, object: &Object, names: &Array) -> Result<Array> {
    let (class, all) = (object.class(), ctx.properties(object, Purpose::Serialize)?);
    let is_typed = |key: &Key| class.slot_properties().iter().any(|slot| slot.key == *key && slot.ty().is_some());
    let mut chosen = Array::new();
    for name in names.values() {
        if name.plain().as_str().is_none() {
            warn_about_sleep(ctx, class)?;
        }
        let name = name.to_str(ctx)?;
        let spellings = [name.clone(), text!("\0{}\0{}", class.name(), name), text!("\0*\0{}", name)].map(Key::from);
        match spellings.iter().find(|key| all.contains_key(key) || is_typed(key)) {
            Some(key) if chosen.contains_key(key) => {
                ctx.builtin_warning(text!("\"{}\" is returned from __sleep() multiple times", name))?;
            }
            Some(key) => all.get(key).into_iter().for_each(|value| chosen.set(key, value.copy_element())),
            None => {
                ctx.builtin_warning(text!(
                    "\"{}\" returned as member variable from __sleep() but does not exist",
                    name
                ))?;
            }
        }
    }
    Ok(chosen)
}

/// Whether an element is the array that holds it, with no shared reference that could be written in its place.
fn is_own_array(element: &Value, array: &Array) -> bool {
    let lone = element.as_reference().filter(|reference| !reference.is_shared());
    lone.is_some_and(|reference| reference.get().as_array().is_some_and(|inner| inner.ptr_eq(array)))
}
