//! `SplObjectStorage`.

use std::cell::{Cell, RefCell};

use phpc_core::class::Behavior;
use phpc_core::object::{self, DimMode, Native};
use phpc_core::operators;
use phpc_core::prelude::*;
use phpc_spl::{OUT_OF_BOUNDS_EXCEPTION, RUNTIME_EXCEPTION, SEEKABLE_ITERATOR, UNEXPECTED_VALUE_EXCEPTION, overridden};

use crate::position::Position;
use crate::serialization::{self, Reader, Writer};

const COUNT_NORMAL: i64 = 0;
const COUNT_RECURSIVE: i64 = 1;

/// The two arrays have the same keys: an object's id, or what a user's `getHash` says.
#[derive(Default)]
pub struct Storage {
    objects: RefCell<Array>,
    infos: RefCell<Array>,
    position: Position,
    index: Cell<i64>,
    /// Those of a `MultipleIterator`.
    pub flags: Cell<i64>,
}

#[inline]
fn key_of(ctx: &mut Ctx, this: &Object, object: &Object) -> Result<Key> {
    let Some(method) = overridden(this, &literal!("getHash")) else { return Ok(object.id().into()) };
    match ctx.call_on(method, this, &[object.clone().into()])? {
        Value::Str(hash) => Ok(Key::Str(hash)),
        other => Err(ctx.type_error(text!(
            "{}::getHash(): Return value must be of type string, {} returned",
            this.class().name(),
            other.type_name()
        ))),
    }
}

impl Storage {
    #[inline]
    pub fn of(object: &Object) -> &Self {
        phpc_spl::state(object)
    }

    pub fn len(&self) -> usize {
        self.objects.borrow().len()
    }

    pub fn entries(&self) -> Vec<(Object, Value)> {
        let (objects, infos) = (self.objects.borrow(), self.infos.borrow());
        objects.values().filter_map(Value::as_object).cloned().zip(infos.values().cloned()).collect()
    }

    fn rewind(&self) {
        self.position.reset();
        self.index.set(0);
    }

    fn advance(&self) {
        self.position.advance(&self.objects.borrow());
        self.index.update(|index| index + 1);
    }

    fn current_key(&self) -> Option<Key> {
        let objects = self.objects.borrow();
        objects.key_at(self.position.find(&objects)?)
    }

    fn remove(&self, key: &Key) {
        self.objects.borrow_mut().remove(key);
        self.infos.borrow_mut().remove(key);
    }
}

pub fn attach(ctx: &mut Ctx, this: &Object, object: &Object, info: &Value) -> Result<()> {
    let (storage, key) = (Storage::of(this), key_of(ctx, this, object)?);
    let mut objects = storage.objects.borrow_mut();
    let entry = objects.entry(&key);
    if entry.is_null() {
        *entry = object.clone().into();
    }
    storage.infos.borrow_mut().set(&key, info.to_plain());
    Ok(())
}

pub fn detach(ctx: &mut Ctx, this: &Object, object: &Object) -> Result<()> {
    Storage::of(this).remove(&key_of(ctx, this, object)?);
    Storage::of(this).rewind();
    Ok(())
}

fn find(ctx: &mut Ctx, this: &Object, object: &Object) -> Result<Option<Value>> {
    let key = key_of(ctx, this, object)?;
    Ok(Storage::of(this).infos.borrow().get(&key).cloned())
}

pub fn contains(ctx: &mut Ctx, this: &Object, object: &Object) -> Result<bool> {
    Ok(find(ctx, this, object)?.is_some())
}

fn require(ctx: &mut Ctx, this: &Object, object: &Object) -> Result<Value> {
    find(ctx, this, object)?.ok_or_else(|| ctx.throw(&UNEXPECTED_VALUE_EXCEPTION, "Object not found"))
}

pub fn debug_info(_: &mut Ctx, this: &Object) -> Array {
    let pair = |(object, info): (Object, Value)| {
        Value::Array([(Key::from("obj"), object.into()), (Key::from("inf"), info)].into_iter().collect())
    };
    let storage: Array = Storage::of(this).entries().into_iter().map(pair).collect();
    crate::debug_info(this, &SPL_OBJECT_STORAGE, [("storage", storage.into())])
}

/// `ArrayAccess` leaves the offset without a type.
fn object_argument<'a>(ctx: &mut Ctx, offset: &'a Value) -> Result<&'a Object> {
    offset.as_object().ok_or_else(|| ctx.argument_must_be(1, "of type object", offset))
}

/// The offset, if the brackets may bypass the methods of `ArrayAccess`.
fn direct_offset<'a>(this: &Object, offset: Option<&'a Value>) -> Option<&'a Object> {
    let is_plain = || {
        let names = [literal!("getHash"), literal!("offsetGet"), literal!("offsetSet"), literal!("offsetExists")];
        names.iter().all(|name| overridden(this, name).is_none())
    };
    offset?.as_object().filter(|_| this.is_a(&SPL_OBJECT_STORAGE) && (this.class().is_builtin() || is_plain()))
}

impl Native for Storage {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        // No clone shares the arrays, so their elements are the storage's own.
        for array in [&self.objects, &self.infos].iter().flat_map(|array| array.try_borrow()) {
            array.values().for_each(&mut *visit);
        }
    }

    fn clear(&self) {
        self.objects.take();
        self.infos.take();
    }

    fn duplicate(&self, _: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        let copy = |array: &RefCell<Array>| {
            RefCell::new(array.borrow().iter().map(|(key, value)| (key, value.clone())).collect())
        };
        Ok(Some(Box::new(Self {
            objects: copy(&self.objects),
            infos: copy(&self.infos),
            flags: self.flags.clone(),
            ..Self::default()
        })))
    }

    fn compare(&self, ctx: &mut Ctx, left: &Value, right: &Value) -> Result<Option<i32>> {
        let (Value::Object(left), Value::Object(right)) = (left, right) else { return Ok(None) };
        let infos =
            |object: &Object| object.state::<Self>().map(|storage| Value::Array(storage.infos.borrow().clone()));
        let (Some(ours), Some(theirs)) = (infos(left), infos(right)) else { return Ok(None) };
        if operators::compare(ctx, &ours, &theirs)? != 0 {
            Ok(Some(1))
        } else {
            object::compare_properties(ctx, left, right).map(Some)
        }
    }

    fn dim_read(&self, ctx: &mut Ctx, this: &Object, key: Option<&Value>, mode: DimMode) -> Result<Option<Value>> {
        match direct_offset(this, key) {
            None => Ok(None),
            Some(object) if mode == DimMode::Quiet => Ok(Some(find(ctx, this, object)?.unwrap_or_default())),
            Some(object) => require(ctx, this, object).map(Some),
        }
    }

    fn dim_write(&self, ctx: &mut Ctx, this: &Object, key: Option<&Value>, value: &Value) -> Result<Option<()>> {
        direct_offset(this, key).map(|object| attach(ctx, this, object, value)).transpose()
    }

    fn dim_is_set(&self, ctx: &mut Ctx, this: &Object, key: &Value, truthy: bool) -> Result<Option<bool>> {
        let Some(object) = direct_offset(this, Some(key)) else { return Ok(None) };
        Ok(Some(find(ctx, this, object)?.is_some_and(|info| !truthy || info.to_bool())))
    }

    fn dim_unset(&self, _: &mut Ctx, this: &Object, key: &Value) -> Result<Option<()>> {
        let object = direct_offset(this, Some(key)).filter(|_| overridden(this, &literal!("offsetUnset")).is_none());
        Ok(object.map(|object| self.remove(&object.id().into())))
    }
}

pub static BEHAVIOR: Behavior = Behavior::with_state::<Storage>();

#[php_class("class SplObjectStorage implements Countable, SeekableIterator, Serializable, ArrayAccess {}", native = &BEHAVIOR)]
mod spl_object_storage {
    #[php_method(
        "#[Deprecated(since: \"8.5\", message: \"use method SplObjectStorage::offsetSet() instead\")]
        attach(object $object, mixed $info = null): tentative void"
    )]
    use super::attach;
    #[php_method(
        "#[Deprecated(since: \"8.5\", message: \"use method SplObjectStorage::offsetExists() instead\")]
        contains(object $object): tentative bool"
    )]
    use super::contains;
    #[php_method(
        "#[Deprecated(since: \"8.5\", message: \"use method SplObjectStorage::offsetUnset() instead\")]
        detach(object $object): tentative void"
    )]
    use super::detach;

    #[php_method("addAll(SplObjectStorage $storage): tentative int")]
    fn add_all(ctx: &mut Ctx, this: &Object, other: &Object) -> Result<usize> {
        Storage::of(other).entries().iter().try_for_each(|(object, info)| attach(ctx, this, object, info))?;
        Storage::of(this).index.set(0);
        Ok(Storage::of(this).len())
    }

    #[php_method("removeAll(SplObjectStorage $storage): tentative int")]
    fn remove_all(ctx: &mut Ctx, this: &Object, other: &Object) -> Result<usize> {
        Storage::of(other).entries().iter().try_for_each(|(object, _)| detach(ctx, this, object))?;
        Storage::of(this).rewind();
        Ok(Storage::of(this).len())
    }

    #[php_method("removeAllExcept(SplObjectStorage $storage): tentative int")]
    fn remove_all_except(ctx: &mut Ctx, this: &Object, other: &Object) -> Result<usize> {
        for (object, _) in Storage::of(this).entries() {
            if !contains(ctx, other, &object)? {
                detach(ctx, this, &object)?;
            }
        }
        Storage::of(this).rewind();
        Ok(Storage::of(this).len())
    }

    #[php_method("getInfo(): tentative mixed")]
    fn get_info(this: &Object) -> Option<Value> {
        let storage = Storage::of(this);
        storage.infos.borrow().get(&storage.current_key()?).cloned()
    }

    #[php_method("setInfo(mixed $info): tentative void")]
    fn set_info(this: &Object, info: Value) {
        if let Some(key) = Storage::of(this).current_key() {
            Storage::of(this).infos.borrow_mut().set(&key, info);
        }
    }

    #[php_method("count(int $mode = COUNT_NORMAL): tentative int")]
    fn count(ctx: &mut Ctx, this: &Object, mode: i64) -> Result<Value> {
        let objects = Storage::of(this).objects.borrow().clone();
        match mode {
            COUNT_RECURSIVE => phpc_core::dependency!("count").call(ctx, &[objects.into(), mode.into()]),
            _ => Ok(objects.len().into()),
        }
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(this: &Object) {
        Storage::of(this).rewind();
    }

    #[php_method("valid(): tentative bool")]
    fn valid(this: &Object) -> bool {
        Storage::of(this).current_key().is_some()
    }

    #[php_method("key(): tentative int")]
    fn key(this: &Object) -> i64 {
        Storage::of(this).index.get()
    }

    #[php_method("current(): tentative object")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        let storage = Storage::of(this);
        let object = storage.current_key().and_then(|key| storage.objects.borrow().get(&key).cloned());
        object.ok_or_else(|| ctx.throw(&RUNTIME_EXCEPTION, "Called current() on invalid iterator"))
    }

    #[php_method("next(): tentative void")]
    fn next(this: &Object) {
        Storage::of(this).advance();
    }

    #[php_method("seek(int $offset): void")]
    fn seek(ctx: &mut Ctx, this: &Object, offset: i64) -> Result<()> {
        let storage = Storage::of(this);
        if !(0..storage.len() as i64).contains(&offset) {
            return Err(ctx.throw(&OUT_OF_BOUNDS_EXCEPTION, text!("Seek position {} is out of range", offset)));
        }
        if offset < storage.index.get() {
            storage.rewind();
        }
        (storage.index.get()..offset).for_each(|_| storage.advance());
        Ok(())
    }

    #[php_method("unserialize(string $data): tentative void")]
    fn unserialize(ctx: &mut Ctx, this: &Object, data: &Str) -> Result<()> {
        if data.is_empty() {
            return Ok(());
        }
        Reader::run(ctx, data, |ctx, reader| {
            let Some(Value::Int(count @ 0..)) = reader.value_after(ctx, "x:")? else { return Ok(false) };
            for _ in 0..count {
                let object = if reader.sees_any_of(b"OCr") { reader.value_after(ctx, "")? } else { None };
                let info = if reader.eat(",") { reader.value_after(ctx, "")? } else { Some(Value::Null) };
                let (Some(Value::Object(object)), Some(info)) = (object, info) else { return Ok(false) };
                attach(ctx, this, &object, &info)?;
                if !reader.eat(";") {
                    return Ok(false);
                }
            }
            let Some(Value::Array(properties)) = reader.value_after(ctx, "m:")? else { return Ok(false) };
            serialization::restore_properties(ctx, this, &properties).map(|()| true)
        })
    }

    #[php_method("serialize(): tentative string")]
    fn serialize(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        let (entries, mut writer) = (Storage::of(this).entries(), Writer::new());
        writer.value_after(ctx, "x:", &entries.len().into())?;
        for (object, info) in entries {
            writer.value_after(ctx, "", &object.into())?;
            writer.value_after(ctx, ",", &info)?;
            writer.text(";");
        }
        writer.value_after(ctx, "m:", &this.stored_properties().into())?;
        Ok(writer.finish())
    }

    #[php_method("offsetExists($object): tentative bool")]
    fn offset_exists(ctx: &mut Ctx, this: &Object, offset: &Value) -> Result<bool> {
        object_argument(ctx, offset).and_then(|object| contains(ctx, this, object))
    }

    #[php_method("offsetGet($object): tentative mixed")]
    fn offset_get(ctx: &mut Ctx, this: &Object, offset: &Value) -> Result<Value> {
        object_argument(ctx, offset).and_then(|object| require(ctx, this, object))
    }

    #[php_method("offsetSet($object, mixed $info = null): tentative void")]
    fn offset_set(ctx: &mut Ctx, this: &Object, offset: &Value, info: &Value) -> Result<()> {
        object_argument(ctx, offset).and_then(|object| attach(ctx, this, object, info))
    }

    #[php_method("offsetUnset($object): tentative void")]
    fn offset_unset(ctx: &mut Ctx, this: &Object, offset: &Value) -> Result<()> {
        object_argument(ctx, offset).and_then(|object| detach(ctx, this, object))
    }

    #[php_method("getHash(object $object): tentative string")]
    fn get_hash(ctx: &mut Ctx, object: &Value) -> Result<Value> {
        phpc_core::dependency!("spl_object_hash").call(ctx, std::slice::from_ref(object))
    }

    #[php_method("__serialize(): tentative array")]
    fn to_data(this: &Object) -> Array {
        let entries: Array =
            Storage::of(this).entries().into_iter().flat_map(|(object, info)| [object.into(), info]).collect();
        vec![entries.into(), this.stored_properties().into()].into()
    }

    #[php_method("__unserialize(array $data): tentative void")]
    fn from_data(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
        let (Some(Value::Array(entries)), Some(Value::Array(properties))) = (data.get_int(0), data.get_int(1)) else {
            return Err(ctx.throw(&UNEXPECTED_VALUE_EXCEPTION, serialization::ILL_TYPED));
        };
        if entries.len() % 2 != 0 {
            return Err(ctx.throw(&UNEXPECTED_VALUE_EXCEPTION, "Odd number of elements"));
        }
        for (object, info) in entries.values().step_by(2).zip(entries.values().skip(1).step_by(2)) {
            let Value::Object(object) = object.to_plain() else {
                return Err(ctx.throw(&UNEXPECTED_VALUE_EXCEPTION, "Non-object key"));
            };
            attach(ctx, this, &object, info)?;
        }
        serialization::restore_properties(ctx, this, properties)
    }

    #[php_method("__debugInfo(): tentative array")]
    use super::debug_info;
}
