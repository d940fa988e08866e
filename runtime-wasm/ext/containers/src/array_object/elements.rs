//! Reading and writing elements, past any methods that a user's class has replaced.

use phpc_core::dimensions;
use phpc_core::object::DimMode;
use phpc_core::prelude::*;

use super::State;
use super::backing::Backing;
use super::classes::ARRAY_OBJECT;

/// The builtin class that the object's class is or extends.
pub fn base_class(object: &Object) -> &'static BuiltinClass {
    if object.is_a(&ARRAY_OBJECT) { &ARRAY_OBJECT } else { &super::ARRAY_ITERATOR }
}

/// `refusal` words the error for a value that is no key, given its type.
#[inline]
fn key_of(ctx: &mut Ctx, value: &Value, refusal: impl FnOnce(Str) -> Str) -> Result<Key> {
    match &*value.plain() {
        value @ (Value::Array(_) | Value::Object(_)) => Err(ctx.type_error(refusal(value.debug_type()))),
        value => dimensions::key_of(ctx, value),
    }
}

#[inline]
fn key_to(ctx: &mut Ctx, verb: &str, object: &Object, value: &Value) -> Result<Key> {
    key_of(ctx, value, |ty| text!("Cannot {} offset of type {} on {}", verb, ty, object.class().name()))
}

#[inline]
fn key_to_test(ctx: &mut Ctx, value: &Value) -> Result<Key> {
    key_of(ctx, value, |ty| text!("Cannot access offset of type {} in isset or empty", ty))
}

pub fn check_not_sorting(ctx: &mut Ctx, object: &Object) -> Result<()> {
    match State::of(object).is_sorting.get() {
        true => Err(ctx.error("Modification of ArrayObject during sorting is prohibited")),
        false => Ok(()),
    }
}

pub fn read(ctx: &mut Ctx, object: &Object, key: Option<&Value>, mode: DimMode) -> Result<Value> {
    let Some(key) = key else { return Ok(Value::Null) };
    if mode.modifies() {
        check_not_sorting(ctx, object)?;
    }
    let key = match mode {
        DimMode::Quiet => key_to_test(ctx, key)?,
        DimMode::Unset => key_to(ctx, "unset", object, key)?,
        _ => key_to(ctx, "access", object, key)?,
    };
    let backing = Backing::of(object);
    let found = backing.get(&key);
    if found.is_none() && matches!(mode, DimMode::Read | DimMode::Update) {
        dimensions::warn_undefined_key(ctx, &key)?;
    }
    Ok(match mode {
        DimMode::Read | DimMode::Quiet => found.unwrap_or_default(),
        DimMode::Unset if found.is_none() => Ref::new(Value::Null).into(),
        _ => {
            drop(found);
            backing.reference(ctx, &key)?.into()
        }
    })
}

/// A null key appends.
pub fn write(ctx: &mut Ctx, object: &Object, key: &Value, value: &Value) -> Result<()> {
    check_not_sorting(ctx, object)?;
    if key.is_set() {
        let key = key_to(ctx, "access", object, key)?;
        Backing::of(object).set(ctx, &key, value.to_plain())?;
    } else {
        Backing::of(object).change(|array| array.try_push(value.to_plain()));
    }
    Ok(())
}

pub fn bind(ctx: &mut Ctx, object: &Object, key: &Value, reference: &Value) -> Result<()> {
    check_not_sorting(ctx, object)?;
    let key = key_to(ctx, "access", object, key)?;
    Backing::of(object).set(ctx, &key, reference.clone())
}

pub fn find(ctx: &mut Ctx, object: &Object, key: &Value) -> Result<Option<Value>> {
    let key = key_to_test(ctx, key)?;
    Ok(Backing::of(object).get(&key))
}

pub fn unset(ctx: &mut Ctx, object: &Object, key: &Value) -> Result<()> {
    check_not_sorting(ctx, object)?;
    let key = key_to(ctx, "unset", object, key)?;
    Backing::of(object).remove(&key);
    Ok(())
}
