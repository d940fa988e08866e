//! `MultipleIterator`, which keeps its iterators as `SplObjectStorage` keeps objects.

use phpc_core::operators;
use phpc_core::prelude::*;
use phpc_spl::{INVALID_ARGUMENT_EXCEPTION, RUNTIME_EXCEPTION};

use self::multiple_iterator::{MIT_KEYS_ASSOC, MIT_NEED_ALL};
use crate::object_storage::{self, BEHAVIOR, Storage};

fn call_each(ctx: &mut Ctx, this: &Object, method: &str) -> Result<()> {
    Storage::of(this).entries().iter().try_for_each(|(iterator, _)| ctx.call_method(iterator, method, &[]).map(drop))
}

fn is_valid(ctx: &mut Ctx, iterator: &Object) -> Result<bool> {
    Ok(ctx.call_method(iterator, "valid", &[])?.as_bool() == Some(true))
}

/// What `method` gives for each iterator.
fn gather(ctx: &mut Ctx, this: &Object, method: &str) -> Result<Array> {
    let (storage, mut all) = (Storage::of(this), Array::new());
    if storage.len() == 0 {
        return Err(ctx.throw(&RUNTIME_EXCEPTION, text!("Called {}() on an invalid iterator", method)));
    }
    for (iterator, info) in storage.entries() {
        let value = if is_valid(ctx, &iterator)? {
            ctx.call_method(&iterator, method, &[])?
        } else if storage.flags.get() & MIT_NEED_ALL != 0 {
            return Err(ctx.throw(&RUNTIME_EXCEPTION, text!("Called {}() with non valid sub iterator", method)));
        } else {
            Value::Null
        };
        match info {
            _ if storage.flags.get() & MIT_KEYS_ASSOC == 0 => all.push(value),
            Value::Int(key) => all.insert(key, value),
            Value::Str(key) => all.insert(key, value),
            _ => return Err(ctx.throw(&INVALID_ARGUMENT_EXCEPTION, "Sub-Iterator is associated with NULL")),
        }
    }
    Ok(all)
}

#[php_class(
    "class MultipleIterator implements Iterator {
        const int MIT_NEED_ANY = 0;
        const int MIT_NEED_ALL = 1;
        const int MIT_KEYS_NUMERIC = 0;
        const int MIT_KEYS_ASSOC = 2;
    }",
    native = &BEHAVIOR,
)]
mod multiple_iterator {
    #[php_method("__construct(int $flags = MultipleIterator::MIT_NEED_ALL | MultipleIterator::MIT_KEYS_NUMERIC)")]
    fn construct(this: &Object, flags: i64) {
        set_flags(this, flags);
    }

    #[php_method("getFlags(): tentative int")]
    fn get_flags(this: &Object) -> i64 {
        Storage::of(this).flags.get()
    }

    #[php_method("setFlags(int $flags): tentative void")]
    fn set_flags(this: &Object, flags: i64) {
        Storage::of(this).flags.set(flags);
    }

    #[php_method("attachIterator(Iterator $iterator, string|int|null $info = null): tentative void")]
    fn attach_iterator(ctx: &mut Ctx, this: &Object, iterator: &Object, info: &Value) -> Result<()> {
        for (_, taken) in Storage::of(this).entries() {
            if info.is_set() && operators::identical(ctx, info, &taken)? {
                return Err(ctx.throw(&INVALID_ARGUMENT_EXCEPTION, "Key duplication error"));
            }
        }
        object_storage::attach(ctx, this, iterator, info)
    }

    #[php_method("containsIterator(Iterator $iterator): tentative bool")]
    use super::object_storage::contains;
    #[php_method("detachIterator(Iterator $iterator): tentative void")]
    use super::object_storage::detach;

    #[php_method("countIterators(): tentative int")]
    fn count_iterators(this: &Object) -> usize {
        Storage::of(this).len()
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        call_each(ctx, this, "rewind")
    }

    #[php_method("valid(): tentative bool")]
    fn valid(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        let storage = Storage::of(this);
        let needs_all = storage.flags.get() & MIT_NEED_ALL != 0;
        for (iterator, _) in storage.entries() {
            if is_valid(ctx, &iterator)? != needs_all {
                return Ok(!needs_all);
            }
        }
        Ok(needs_all && storage.len() != 0)
    }

    #[php_method("key(): tentative array")]
    fn key(ctx: &mut Ctx, this: &Object) -> Result<Array> {
        gather(ctx, this, "key")
    }

    #[php_method("current(): tentative array")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Array> {
        gather(ctx, this, "current")
    }

    #[php_method("next(): tentative void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        call_each(ctx, this, "next")
    }

    #[php_method("__debugInfo(): tentative array")]
    use super::object_storage::debug_info;
}
