//! The methods that `ArrayObject` and `ArrayIterator` both have.

use phpc_core::builtin::Dependency;
use phpc_core::object::{DimMode, Native, Purpose};
use phpc_core::prelude::*;
use phpc_spl::{INVALID_ARGUMENT_EXCEPTION, UNEXPECTED_VALUE_EXCEPTION};

use super::backing::{self, Backing, Storage};
use super::elements::{self, base_class};
use super::{PUBLIC_FLAGS, State};
use crate::serialization::{self, Reader, Writer};

/// In serialized flags, says that the elements are the object's own properties.
const STORES_IN_ITSELF: i64 = 1 << 24;

/// Makes `source` the storage. If `flags` are not given, another `ArrayObject` brings its own.
pub fn store(ctx: &mut Ctx, this: &Object, source: &Value, flags: Option<i64>) -> Result<()> {
    let state = State::of(this);
    let mut flags = flags;
    let storage = match source {
        Value::Object(object) => {
            let class = base_class(this).class().name();
            ctx.builtin_deprecated(text!(
                "Using an object as a backing array for {} is deprecated, as it allows violating class constraints and invariants",
                class
            ))?;
            match object.state::<State>() {
                _ if object.is(this) => Storage::Own,
                // Sharing would close a circle.
                Some(_) if backing::chain(object).any(|link| link.is(this)) => {
                    Storage::Array(Backing::of(object).snapshot())
                }
                Some(other) => {
                    flags = flags.or(Some(other.flags.get()));
                    Storage::Shared(object.clone())
                }
                None => {
                    check_backing_object(ctx, this, object)?;
                    Storage::Properties(phpc_core::object::lazy::initialize(ctx, object)?)
                }
            }
        }
        other => Storage::Array(other.as_array().cloned().unwrap_or_default()),
    };
    state.storage.replace(storage);
    state.flags.update(|old| old | flags.unwrap_or(0) & PUBLIC_FLAGS);
    state.revision.update(|revision| revision.wrapping_add(1));
    state.position.reset();
    Ok(())
}

fn check_backing_object(ctx: &mut Ctx, this: &Object, object: &Object) -> Result<()> {
    let own_list = object.native().map_or(Ok(None), |native| native.properties(ctx, object, Purpose::Variables))?;
    let message = if own_list.is_some() {
        text!("Overloaded object of type {} is not compatible with {}", object.class().name(), this.class().name())
    } else if object.is_enum() {
        text!("Enums are not compatible with {}", this.class().name())
    } else {
        return Ok(());
    };
    Err(ctx.throw(&INVALID_ARGUMENT_EXCEPTION, message))
}

pub fn offset_exists(ctx: &mut Ctx, this: &Object, key: &Value) -> Result<bool> {
    Ok(elements::find(ctx, this, key)?.is_some())
}

pub fn offset_get(ctx: &mut Ctx, this: &Object, key: &Value) -> Result<Value> {
    elements::read(ctx, this, Some(key), DimMode::Read)
}

pub fn append(ctx: &mut Ctx, this: &Object, value: &Value) -> Result<()> {
    if Backing::of(this).object().is_some() {
        return Err(ctx.error(text!(
            "Cannot append properties to objects, use {}::offsetSet() instead",
            base_class(this).class().name()
        )));
    }
    State::of(this).dim_write(ctx, this, None, value).map(drop)
}

pub fn get_array_copy(_: &mut Ctx, this: &Object) -> Array {
    Backing::of(this).snapshot()
}

pub fn count(_: &mut Ctx, this: &Object) -> usize {
    Backing::of(this).count()
}

pub fn get_flags(_: &mut Ctx, this: &Object) -> i64 {
    State::of(this).flags.get()
}

pub fn set_flags(_: &mut Ctx, this: &Object, flags: i64) {
    State::of(this).flags.set(flags & PUBLIC_FLAGS);
}

fn sort(ctx: &mut Ctx, this: &Object, function: &Dependency) -> Result<bool> {
    let name = Str::from(function.0);
    if !phpc_core::call::table::find(&name).is_some_and(|found| found.is_builtin()) {
        return Err(ctx.error(text!("Cannot call method {} when function {} is disabled", name, name)));
    }
    let (state, array) = (State::of(this), Ref::new(Backing::of(this).snapshot().into()));
    let arguments: Vec<Value> = [array.clone().into()].into_iter().chain(ctx.frame().arguments()).collect();
    let was_sorting = state.is_sorting.replace(true);
    let outcome = function.call(ctx, &arguments);
    state.is_sorting.set(was_sorting);
    if let Value::Array(sorted) = array.get() {
        Backing::of(this).reorder(sorted);
    }
    outcome.map(|_| true)
}

macro_rules! sorts {
    ($($name:ident $function:literal $(($ty:ty))?;)*) => {$(
        pub fn $name(ctx: &mut Ctx, this: &Object $(, _: $ty)?) -> Result<bool> {
            sort(ctx, this, phpc_core::dependency!($function))
        }
    )*};
}

sorts! {
    asort "asort" (i64);
    ksort "ksort" (i64);
    uasort "uasort" (Callable);
    uksort "uksort" (Callable);
    natsort "natsort";
    natcasesort "natcasesort";
}

/// The flags as they are serialized, and the array or object that holds the elements unless that is this one.
fn flags_and_storage(this: &Object) -> (i64, Option<Value>) {
    let state = State::of(this);
    match &*state.storage.borrow() {
        Storage::Array(array) => (state.flags.get(), Some(array.clone().into())),
        Storage::Shared(object) | Storage::Properties(object) => (state.flags.get(), Some(object.clone().into())),
        Storage::Own => (state.flags.get() | STORES_IN_ITSELF, None),
    }
}

pub fn serialize(ctx: &mut Ctx, this: &Object) -> Result<Str> {
    let (flags, storage) = flags_and_storage(this);
    let mut writer = Writer::new();
    writer.value_after(ctx, "x:", &flags.into())?;
    if let Some(storage) = storage {
        writer.value_after(ctx, "", &storage)?;
        writer.text(";");
    }
    writer.value_after(ctx, "m:", &this.stored_properties().into())?;
    Ok(writer.finish())
}

pub fn unserialize(ctx: &mut Ctx, this: &Object, data: &Str) -> Result<()> {
    if data.is_empty() {
        return Ok(());
    }
    elements::check_not_sorting(ctx, this)?;
    Reader::run(ctx, data, |ctx, reader| {
        let Some(Value::Int(flags)) = reader.value_after(ctx, "x:")? else { return Ok(false) };
        set_flags(ctx, this, flags);
        if flags & STORES_IN_ITSELF != 0 {
            State::of(this).storage.replace(Storage::Own);
        } else {
            if !reader.sees_any_of(b"aOCr") {
                return Ok(false);
            }
            let Some(storage @ (Value::Array(_) | Value::Object(_))) = reader.value_after(ctx, "")? else {
                return Ok(false);
            };
            store(ctx, this, &storage, None)?;
            if !reader.eat(";") {
                return Ok(false);
            }
        }
        let Some(Value::Array(properties)) = reader.value_after(ctx, "m:")? else { return Ok(false) };
        serialization::restore_properties(ctx, this, &properties).map(|()| true)
    })
}

pub fn to_data(_: &mut Ctx, this: &Object) -> Array {
    let (flags, storage) = flags_and_storage(this);
    let class = State::of(this).iterator_class.get().filter(|class| *class != super::ARRAY_ITERATOR.class());
    vec![flags.into(), storage.into(), this.stored_properties().into(), class.map(|class| class.name()).into()].into()
}

pub fn from_data(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
    let [flags, storage, properties, class] = [0, 1, 2, 3].map(|index| data.get_int(index).map(Value::to_plain));
    let (
        Some(Value::Int(flags)),
        Some(storage),
        Some(Value::Array(properties)),
        None | Some(Value::Null | Value::Str(_)),
    ) = (flags, storage, properties, &class)
    else {
        return Err(ctx.throw(&UNEXPECTED_VALUE_EXCEPTION, serialization::ILL_TYPED));
    };
    set_flags(ctx, this, flags);
    match storage {
        _ if flags & STORES_IN_ITSELF != 0 => drop(State::of(this).storage.replace(Storage::Own)),
        Value::Array(_) | Value::Object(_) => store(ctx, this, &storage, None)?,
        _ => return Err(ctx.throw(&INVALID_ARGUMENT_EXCEPTION, "Passed variable is not an array or object")),
    }
    serialization::restore_properties(ctx, this, &properties)?;
    let Some(Value::Str(name)) = class else { return Ok(()) };
    let fault = match ctx.load_class(&name)? {
        None => "no such class exists",
        Some(class) if !class.is_subclass_of(super::ARRAY_ITERATOR.class()) => {
            "this class does not implement the Iterator interface"
        }
        class => {
            State::of(this).iterator_class.set(class);
            return Ok(());
        }
    };
    Err(ctx.throw(
        &INVALID_ARGUMENT_EXCEPTION,
        text!("Cannot deserialize ArrayObject with iterator class '{}'; {}", name, fault),
    ))
}

pub fn debug_info(_: &mut Ctx, this: &Object) -> Array {
    match flags_and_storage(this) {
        (_, Some(storage)) => crate::debug_info(this, base_class(this), [("storage", storage)]),
        (_, None) => this.stored_properties(),
    }
}
