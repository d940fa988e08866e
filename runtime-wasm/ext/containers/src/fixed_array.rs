//! `SplFixedArray`.

use std::cell::RefCell;

use phpc_core::class::Behavior;
use phpc_core::object::{DimMode, Native, ObjectIterator, Purpose};
use phpc_core::prelude::*;
use phpc_core::{dimensions, memory};
use phpc_json::JSON_SERIALIZABLE;
use phpc_spl::{INVALID_ARGUMENT_EXCEPTION, OUT_OF_BOUNDS_EXCEPTION, overridden};

use crate::serialization;

#[derive(Clone, Default)]
struct FixedArray(RefCell<Vec<Value>>);

#[inline]
fn offset_of(ctx: &mut Ctx, key: Option<&Value>) -> Result<i64> {
    #[inline(never)]
    fn convert(ctx: &mut Ctx, key: Option<&Value>) -> Result<i64> {
        let Some(key) = key.map(Value::to_plain) else {
            return Err(ctx.error("[] operator not supported for SplFixedArray"));
        };
        if !matches!(key, Value::Undef | Value::Null | Value::Array(_) | Value::Object(_))
            && let Key::Int(offset) = dimensions::key_of(ctx, &key)?
        {
            return Ok(offset);
        }
        Err(ctx.type_error(text!("Cannot access offset of type {} on SplFixedArray", key.debug_type())))
    }
    if let Some(Value::Int(offset)) = key { Ok(*offset) } else { convert(ctx, key) }
}

/// Keeps a property with a numeric name apart from the elements.
fn as_name(key: Key) -> Key {
    Key::Str(key.to_str())
}

impl FixedArray {
    #[inline]
    fn of(object: &Object) -> &Self {
        phpc_spl::state(object)
    }

    fn len(&self) -> usize {
        self.0.borrow().len()
    }

    #[inline]
    fn index(&self, ctx: &mut Ctx, key: Option<&Value>) -> Result<usize> {
        let index = usize::try_from(offset_of(ctx, key)?).ok().filter(|&index| index < self.len());
        index.ok_or_else(|| ctx.throw(&OUT_OF_BOUNDS_EXCEPTION, "Index invalid or out of range"))
    }

    #[inline]
    fn get(&self, ctx: &mut Ctx, key: Option<&Value>) -> Result<Value> {
        let index = self.index(ctx, key)?;
        Ok(self.0.borrow()[index].clone())
    }

    #[inline]
    fn set(&self, ctx: &mut Ctx, key: Option<&Value>, value: &Value) -> Result<()> {
        let index = self.index(ctx, key)?;
        self.0.borrow_mut()[index].set(value.to_plain());
        Ok(())
    }

    fn has(&self, ctx: &mut Ctx, key: &Value, truthy: bool) -> Result<bool> {
        let index = usize::try_from(offset_of(ctx, Some(key))?).unwrap_or(usize::MAX);
        Ok(self.0.borrow().get(index).is_some_and(|value| if truthy { value.to_bool() } else { value.is_set() }))
    }

    fn resize(&self, ctx: &mut Ctx, size: i64) -> Result<()> {
        let size =
            u64::try_from(size).map_err(|_| ctx.argument_value_error(1, "must be greater than or equal to 0"))?;
        let added = size.saturating_sub(self.len() as u64);
        if added.checked_mul(size_of::<Value>() as u64).is_none() {
            ctx.fatal(text!("Possible integer overflow in memory allocation ({} * {} + 0)", size, size_of::<Value>()));
        }
        memory::require(added * size_of::<Value>() as u64);
        let mut elements = self.0.borrow_mut();
        elements.reserve_exact(added as usize);
        elements.resize(size as usize, Value::Null);
        elements.shrink_to_fit();
        Ok(())
    }

    fn to_array(&self) -> Array {
        self.0.borrow().iter().cloned().collect()
    }

    fn with_properties(&self, object: &Object, rekey: fn(Key) -> Key) -> Array {
        let mut all = self.to_array();
        object.stored_properties().iter().for_each(|(key, value)| all.set(&rekey(key), value.clone()));
        all
    }
}

impl Native for FixedArray {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.0.try_borrow().iter().flat_map(|elements| elements.iter()).for_each(visit);
    }

    fn clear(&self) {
        self.0.take();
    }

    fn duplicate(&self, _: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        Ok(Some(Box::new(self.clone())))
    }

    fn dim_read(&self, ctx: &mut Ctx, object: &Object, key: Option<&Value>, mode: DimMode) -> Result<Option<Value>> {
        if mode == DimMode::Quiet && self.dim_is_set(ctx, object, key.unwrap_or(&Value::Null), false)? == Some(false) {
            return Ok(Some(Value::Null));
        }
        match overridden(object, &literal!("offsetGet")) {
            Some(getter) => ctx.call_function(getter, Some(object), None, &[key.cloned().unwrap_or_default()]),
            None => self.get(ctx, key),
        }
        .map(Some)
    }

    fn dim_write(&self, ctx: &mut Ctx, object: &Object, key: Option<&Value>, value: &Value) -> Result<Option<()>> {
        overridden(object, &literal!("offsetSet")).is_none().then(|| self.set(ctx, key, value)).transpose()
    }

    fn dim_is_set(&self, ctx: &mut Ctx, object: &Object, key: &Value, truthy: bool) -> Result<Option<bool>> {
        match overridden(object, &literal!("offsetExists")) {
            Some(test) => Ok(Some(ctx.call_on(test, object, std::slice::from_ref(key))?.to_bool())),
            None => self.has(ctx, key, truthy).map(Some),
        }
    }

    fn properties(&self, _: &mut Ctx, object: &Object, purpose: Purpose) -> Result<Option<Array>> {
        Ok(match purpose {
            Purpose::Variables => None,
            Purpose::ArrayCast => Some(self.with_properties(object, |key| key)),
            _ => Some(self.with_properties(object, as_name)),
        })
    }

    fn iterate(&self, ctx: &mut Ctx, object: &Object, by_ref: bool) -> Result<Option<Box<dyn ObjectIterator>>> {
        match overridden(object, &literal!("getIterator")) {
            Some(_) => Ok(None),
            None if by_ref => Err(crate::refuse_by_reference(ctx)),
            None => Ok(Some(Box::new(Loop { object: object.clone(), index: 0 }))),
        }
    }
}

struct Loop {
    object: Object,
    index: usize,
}

impl ObjectIterator for Loop {
    fn rewind(&mut self, _: &mut Ctx) -> Result<()> {
        self.index = 0;
        Ok(())
    }

    fn valid(&mut self, _: &mut Ctx) -> Result<bool> {
        Ok(self.index < FixedArray::of(&self.object).len())
    }

    fn current(&mut self, ctx: &mut Ctx) -> Result<Value> {
        FixedArray::of(&self.object).get(ctx, Some(&self.index.into()))
    }

    fn key(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(self.index.into())
    }

    fn next(&mut self, _: &mut Ctx) -> Result<()> {
        self.index += 1;
        Ok(())
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.object.show_to(visit);
    }
}

static BEHAVIOR: Behavior = Behavior::with_state::<FixedArray>();

#[php_class("class SplFixedArray implements IteratorAggregate, ArrayAccess, Countable, JsonSerializable {}", native = &BEHAVIOR)]
mod spl_fixed_array {
    #[php_method("__construct(int $size = 0)")]
    fn construct(ctx: &mut Ctx, this: &Object, size: i64) -> Result<()> {
        let array = FixedArray::of(this);
        if array.len() == 0 || size < 0 { array.resize(ctx, size) } else { Ok(()) }
    }

    #[php_method(
        "#[Deprecated(
            since: \"8.4\",
            message: \"this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()\"
        )] __wakeup(): tentative void"
    )]
    fn wake_up(this: &Object) {
        let array = FixedArray::of(this);
        if array.len() == 0 {
            array.0.replace(this.replace_dynamic(None).unwrap_or_default().values().map(Value::to_plain).collect());
        }
    }

    #[php_method("__serialize(): array")]
    fn to_data(this: &Object) -> Array {
        FixedArray::of(this).with_properties(this, as_name)
    }

    #[php_method("__unserialize(array $data): void")]
    fn from_data(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
        let (array, mut properties) = (FixedArray::of(this), Array::new());
        if array.len() != 0 {
            return Ok(());
        }
        for (key, value) in data {
            match key {
                Key::Int(_) => array.0.borrow_mut().push(value.to_plain()),
                Key::Str(_) => properties.set(&key, value.clone()),
            }
        }
        serialization::restore_properties(ctx, this, &properties)
    }

    #[php_method("count(): tentative int")]
    fn count(this: &Object) -> usize {
        FixedArray::of(this).len()
    }

    #[php_method("toArray(): tentative array")]
    fn to_array(this: &Object) -> Array {
        FixedArray::of(this).to_array()
    }

    #[php_method("static fromArray(array $array, bool $preserveKeys = true): tentative SplFixedArray")]
    fn from_array(ctx: &mut Ctx, source: &Array, preserve_keys: bool) -> Result<Object> {
        let array = FixedArray::default();
        if preserve_keys {
            let mut size = 0;
            for key in source.keys() {
                let Key::Int(index @ 0..) = key else {
                    return Err(ctx.throw(&INVALID_ARGUMENT_EXCEPTION, "array must contain only positive integer keys"));
                };
                let end = index
                    .checked_add(1)
                    .ok_or_else(|| ctx.throw(&INVALID_ARGUMENT_EXCEPTION, "integer overflow detected"))?;
                size = size.max(end);
            }
            array.resize(ctx, size)?;
            source.iter().try_for_each(|(key, value)| array.set(ctx, Some(&key.into()), value))?;
        } else {
            array.0.replace(source.values().map(Value::to_plain).collect());
        }
        Ok(Object::with_state(SPL_FIXED_ARRAY.class(), array))
    }

    #[php_method("getSize(): tentative int")]
    fn get_size(this: &Object) -> usize {
        count(this)
    }

    #[php_method("setSize(int $size): tentative true")]
    fn set_size(ctx: &mut Ctx, this: &Object, size: i64) -> Result<bool> {
        FixedArray::of(this).resize(ctx, size).map(|()| true)
    }

    #[php_method("offsetExists($index): tentative bool")]
    fn offset_exists(ctx: &mut Ctx, this: &Object, index: &Value) -> Result<bool> {
        FixedArray::of(this).has(ctx, index, false)
    }

    #[php_method("offsetGet($index): tentative mixed")]
    fn offset_get(ctx: &mut Ctx, this: &Object, index: &Value) -> Result<Value> {
        FixedArray::of(this).get(ctx, Some(index))
    }

    #[php_method("offsetSet($index, mixed $value): tentative void")]
    fn offset_set(ctx: &mut Ctx, this: &Object, index: &Value, value: &Value) -> Result<()> {
        FixedArray::of(this).set(ctx, Some(index), value)
    }

    #[php_method("offsetUnset($index): tentative void")]
    fn offset_unset(ctx: &mut Ctx, this: &Object, index: &Value) -> Result<()> {
        FixedArray::of(this).set(ctx, Some(index), &Value::Null)
    }

    #[php_method("getIterator(): Iterator")]
    fn get_iterator(this: &Object) -> Object {
        phpc_core::class::classes::internal_iterator(Box::new(Loop { object: this.clone(), index: 0 }))
    }

    #[php_method("jsonSerialize(): array")]
    fn json_serialize(this: &Object) -> Array {
        to_array(this)
    }
}
