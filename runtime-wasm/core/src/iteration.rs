//! `foreach`. A loop over an array by value is that array and a position; any other is a hidden resource.

mod by_reference;

use std::mem::{ManuallyDrop, offset_of};

use phpc_abi::layout;

use self::by_reference::ByReference;
use crate::generator::{GENERATOR, Generator};
use crate::object::{self, ObjectIterator};
use crate::prelude::*;
use crate::value::ResourceData;

/// The slot of a loop: a value, with a position where a value has padding.
#[repr(C, align(8))]
pub struct Iter {
    tag: u32,
    /// One more than the position of the current element; for other loops, [`BEGUN`] and the address of the
    /// generator, if the loop is over one and by value.
    position: usize,
    payload: usize,
    yielded: *const Value,
}

const _: () = assert!(offset_of!(Iter, position) == layout::iterator::POSITION as usize);
const _: () = assert!(offset_of!(Iter, yielded) == layout::iterator::YIELDED as usize);

const BEGUN: usize = 1;

impl Iter {
    /// Whoever receives the result releases it as a value.
    #[inline]
    fn new(value: Value) -> Self {
        let value = ManuallyDrop::new(value);
        let payload = value.counter().map_or(0, |count| count.as_ptr() as usize);
        Self { tag: value.tag() as u32, position: 0, payload, yielded: std::ptr::null() }
    }

    #[inline(always)]
    fn value(&self) -> &Value {
        // SAFETY: the layouts agree, and the tag and payload came from a value.
        unsafe { &*(&raw const *self).cast() }
    }

    /// For a loop that is not over an array.
    #[inline(always)]
    pub(crate) fn generator(&self) -> Option<&Generator> {
        // SAFETY: the loop's resource keeps the generator alive.
        unsafe { ((self.position & !BEGUN) as *const Generator).as_ref() }
    }

    /// Gives the default for a loop of no rounds.
    #[inline(always)]
    fn with_iterator<T: Default>(&self, action: impl FnOnce(&mut dyn ObjectIterator) -> Result<T>) -> Result<T> {
        // SAFETY: this file makes each resource that a loop has.
        match self.value().as_resource().and_then(|resource| unsafe { resource.known_data::<Loop>() }) {
            Some(mut state) => action(&mut *state.0),
            None => Ok(T::default()),
        }
    }
}

struct Loop(Box<dyn ObjectIterator>, #[expect(dead_code, reason = "it is only held")] Option<object::ReservedId>);

impl ResourceData for Loop {
    fn type_name(&self) -> &'static str {
        "foreach"
    }

    fn visit_values(&self, visit: &mut dyn FnMut(&Value)) {
        self.0.visit(visit);
    }
}

#[cold]
fn warn_not_iterable(ctx: &mut Ctx, source: &Value) -> Result<()> {
    ctx.warning(text!("foreach() argument must be of type array|object, {} given", source.type_name()))
}

#[inline(never)]
fn start_on_other(ctx: &mut Ctx, source: Value, by_ref: bool) -> Result<Iter> {
    let Value::Object(object) = source else { return warn_not_iterable(ctx, &source).map(|()| Iter::new(Value::Null)) };
    let mut iterator = object::iterate(ctx, &object, by_ref)?;
    let id = object.is_a(&TRAVERSABLE).then(object::ReservedId::take);
    let generator = (!by_ref && object.is_a(&GENERATOR)).then(|| std::ptr::from_ref(Generator::of(&object)) as usize);
    drop(object);
    if object::destructors_due() {
        object::run_destructors(ctx)?;
    }
    iterator.rewind(ctx)?;
    Ok(Iter { position: generator.unwrap_or(0), ..Iter::new(Resource::with_id(0, Loop(iterator, id)).into()) })
}

pub fn iter_start(ctx: &mut Ctx, source: Operand) -> Result<Iter> {
    match source.read(ctx)? {
        array @ Value::Array(_) => Ok(Iter::new(array)),
        other => start_on_other(ctx, other, false),
    }
}

pub fn iter_start_by_ref(ctx: &mut Ctx, source: Operand) -> Result<Iter> {
    let variable = source.into_raw();
    match variable.peek() {
        Value::Array(_) => {}
        Value::Object(object) if !object.is_a(&TRAVERSABLE) => {}
        _ => return start_on_other(ctx, variable.into_plain(), true),
    }
    let state = ByReference::start(ctx, variable)?;
    Ok(Iter::new(Resource::with_id(0, Loop(Box::new(state), None)).into()))
}

#[inline(always)]
pub fn iter_next(ctx: &mut Ctx, iter: &mut Iter) -> Result<bool> {
    if let Value::Array(array) = iter.value() {
        return Ok(array.seek(iter.position).map(|position| iter.position = position + 1).is_some());
    }
    let has_begun = iter.position & BEGUN != 0;
    iter.position |= BEGUN;
    if let Some(generator) = iter.generator() {
        let value = generator.advance(ctx, has_begun)?.map(std::ptr::from_ref);
        // A destructor, which runs before the value is read, could move the generator on.
        iter.yielded = value.filter(|_| !object::destructors_due()).unwrap_or_default();
        return Ok(value.is_some());
    }
    iter.with_iterator(|iterator| {
        if has_begun {
            iterator.next(ctx)?;
        }
        iterator.valid(ctx)
    })
}

pub fn iter_value(ctx: &mut Ctx, iter: &mut Iter, is_for_pattern: u32) -> Result<Value> {
    match iter.value() {
        Value::Array(array) => {
            let element = array.table().value_at(iter.position - 1).get();
            Ok(if is_for_pattern == 0 { element.to_plain() } else { element.copy_element() })
        }
        _ if let Some(generator) = iter.generator() => generator.current(ctx),
        _ => iter.with_iterator(|iterator| iterator.current(ctx)),
    }
}

pub fn iter_key(ctx: &mut Ctx, iter: &mut Iter) -> Result<Value> {
    match iter.value() {
        Value::Array(array) => Ok(array.table().key_at(iter.position - 1).into()),
        _ if let Some(generator) = iter.generator() => generator.key(ctx),
        _ => iter.with_iterator(|iterator| iterator.key(ctx)).map(Value::into_plain),
    }
}

pub fn iter_end(_: &mut Ctx, _: &mut Iter) {}

impl Ctx {
    /// Loops over an array or an object as `foreach` does, with each key and plain value, while `visit` gives true.
    pub fn iterate(
        &mut self,
        source: &Value,
        mut visit: impl FnMut(&mut Ctx, Value, Value) -> Result<bool>,
    ) -> Result<()> {
        self.iterate_dynamic(source.to_plain(), &mut visit)
    }

    fn iterate_dynamic(
        &mut self,
        source: Value,
        visit: &mut dyn FnMut(&mut Ctx, Value, Value) -> Result<bool>,
    ) -> Result<()> {
        match &source {
            Value::Array(array) => {
                for (key, value) in array {
                    if !visit(self, key.into(), value.to_plain())? {
                        break;
                    }
                }
            }
            Value::Object(object) => {
                let mut iterator = object::iterate(self, object, false)?;
                iterator.rewind(self)?;
                while iterator.valid(self)? {
                    let (value, key) = (iterator.current(self)?, iterator.key(self)?);
                    if !visit(self, key.into_plain(), value.into_plain())? {
                        break;
                    }
                    iterator.next(self)?;
                }
            }
            other => warn_not_iterable(self, other)?,
        }
        Ok(())
    }
}
