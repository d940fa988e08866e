//! `CachingIterator` and `RecursiveCachingIterator`, which keep their inner iterator one element ahead.

use std::cell::{Cell, RefCell};

use phpc_core::dimensions;
use phpc_core::object::Native;
use phpc_core::prelude::*;
use phpc_spl::{BAD_METHOD_CALL_EXCEPTION, INVALID_ARGUMENT_EXCEPTION, RECURSIVE_ITERATOR};

use self::caching_iterator::{
    CALL_TOSTRING, CATCH_GET_CHILD, FULL_CACHE, TOSTRING_USE_CURRENT, TOSTRING_USE_INNER, TOSTRING_USE_KEY,
};
use crate::wrapper::{ITERATOR_ITERATOR, Wrapper};

const PUBLIC_FLAGS: i64 = 0xffff;
/// PHP keeps this among the flags, and lets it show.
const VALID: i64 = 0x10000;
const STRING_FLAGS: i64 = CALL_TOSTRING | TOSTRING_USE_KEY | TOSTRING_USE_CURRENT | TOSTRING_USE_INNER;

#[derive(Default)]
struct Cache {
    flags: Cell<i64>,
    is_recursive: bool,
    text: RefCell<Str>,
    children: RefCell<Value>,
    elements: RefCell<Array>,
}

impl Native for Cache {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.children.borrow());
        self.elements.borrow().show_to(visit);
    }

    fn clear(&self) {
        self.children.take();
        self.elements.take();
    }
}

fn check_flags(ctx: &mut Ctx, flags: i64, argument: usize) -> Result<i64> {
    if (flags & STRING_FLAGS).count_ones() > 1 {
        let message = "must contain only one of CachingIterator::CALL_TOSTRING, CachingIterator::TOSTRING_USE_KEY, \
            CachingIterator::TOSTRING_USE_CURRENT, or CachingIterator::TOSTRING_USE_INNER";
        return Err(ctx.argument_value_error(argument, message));
    }
    Ok(flags & PUBLIC_FLAGS)
}

impl Cache {
    fn of<'a>(ctx: &mut Ctx, this: &'a Object) -> Result<&'a Self> {
        Ok(Wrapper::with_extra::<Self>(ctx, this)?.1)
    }

    fn has(&self, flags: i64) -> bool {
        self.flags.get() & flags != 0
    }

    fn elements<'a>(ctx: &mut Ctx, this: &'a Object) -> Result<&'a RefCell<Array>> {
        let cache = Self::of(ctx, this)?;
        if !cache.has(FULL_CACHE) {
            let message = text!("{} does not use a full cache (see CachingIterator::__construct)", this.class().name());
            return Err(ctx.throw(&BAD_METHOD_CALL_EXCEPTION, message));
        }
        Ok(&cache.elements)
    }

    fn advance(&self, ctx: &mut Ctx, wrapper: &Wrapper) -> Result<()> {
        self.text.take();
        self.children.take();
        wrapper.fetch(ctx)?;
        let Some((key, value)) = wrapper.element() else { return Ok(()) };
        if self.has(FULL_CACHE) {
            let key = dimensions::key_of(ctx, &key)?;
            self.elements.borrow_mut().set(&key, value.clone());
        }
        if self.is_recursive {
            let children = self.wrap_children(ctx, wrapper);
            self.children.replace(crate::forgiving(ctx, self.has(CATCH_GET_CHILD), children)?.flatten().into());
        }
        if self.has(TOSTRING_USE_INNER) {
            self.text.replace(Value::from(wrapper.delegate()).to_str(ctx)?);
        } else if self.has(CALL_TOSTRING) {
            self.text.replace(value.to_str(ctx)?);
        }
        wrapper.advance_inner(ctx)
    }

    fn wrap_children(&self, ctx: &mut Ctx, wrapper: &Wrapper) -> Result<Option<Object>> {
        if !wrapper.call_inner(ctx, "hasChildren")?.to_bool() {
            return Ok(None);
        }
        let children = wrapper.call_inner(ctx, "getChildren")?;
        ctx.new_object(RECURSIVE_CACHING_ITERATOR.class(), &[children, self.flags.get().into()]).map(Some)
    }
}

#[php_class(
    "class CachingIterator extends IteratorIterator implements ArrayAccess, Countable, Stringable {
        const int CALL_TOSTRING = 1;
        const int CATCH_GET_CHILD = 16;
        const int TOSTRING_USE_KEY = 2;
        const int TOSTRING_USE_CURRENT = 4;
        const int TOSTRING_USE_INNER = 8;
        const int FULL_CACHE = 256;
    }"
)]
pub mod caching_iterator {
    #[php_method("__construct(Iterator $iterator, int $flags = CachingIterator::CALL_TOSTRING)")]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object, flags: i64) -> Result<()> {
        let cache = Cache { flags: check_flags(ctx, flags, 2)?.into(), ..Cache::default() };
        Wrapper::construct(ctx, this, &CACHING_ITERATOR, Some(iterator), cache)
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let (wrapper, cache) = Wrapper::with_extra::<Cache>(ctx, this)?;
        wrapper.rewind(ctx)?;
        cache.elements.take();
        cache.advance(ctx, wrapper)
    }

    #[php_method("valid(): tentative bool")]
    fn valid(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Ok(Wrapper::of(ctx, this)?.has_fetched())
    }

    #[php_method("next(): tentative void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let (wrapper, cache) = Wrapper::with_extra::<Cache>(ctx, this)?;
        cache.advance(ctx, wrapper)
    }

    #[php_method("hasNext(): tentative bool")]
    fn has_next(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Wrapper::of(ctx, this)?.is_inner_valid(ctx)
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        let (wrapper, cache) = Wrapper::with_extra::<Cache>(ctx, this)?;
        let (key, value) = wrapper.element().unwrap_or_default();
        match cache.flags.get() & STRING_FLAGS {
            0 => {
                let message =
                    text!("{} does not fetch string value (see CachingIterator::__construct)", this.class().name());
                Err(ctx.throw(&BAD_METHOD_CALL_EXCEPTION, message))
            }
            TOSTRING_USE_KEY => key.to_str(ctx),
            TOSTRING_USE_CURRENT => value.to_str(ctx),
            _ => Ok(cache.text.borrow().clone()),
        }
    }

    #[php_method("getFlags(): tentative int")]
    fn get_flags(ctx: &mut Ctx, this: &Object) -> Result<i64> {
        let (wrapper, cache) = Wrapper::with_extra::<Cache>(ctx, this)?;
        Ok(cache.flags.get() | if wrapper.has_fetched() { VALID } else { 0 })
    }

    #[php_method("setFlags(int $flags): tentative void")]
    fn set_flags(ctx: &mut Ctx, this: &Object, flags: i64) -> Result<()> {
        let cache = Cache::of(ctx, this)?;
        let flags = check_flags(ctx, flags, 1)?;
        for (flag, name) in [(CALL_TOSTRING, "CALL_TO_STRING"), (TOSTRING_USE_INNER, "TOSTRING_USE_INNER")] {
            if cache.has(flag) && flags & flag == 0 {
                return Err(ctx.throw(&INVALID_ARGUMENT_EXCEPTION, text!("Unsetting flag {} is not possible", name)));
            }
        }
        if flags & FULL_CACHE != 0 && !cache.has(FULL_CACHE) {
            cache.elements.take();
        }
        cache.flags.set(flags);
        Ok(())
    }

    #[php_method("getCache(): tentative array")]
    fn get_cache(ctx: &mut Ctx, this: &Object) -> Result<Array> {
        Ok(Cache::elements(ctx, this)?.borrow().clone())
    }

    #[php_method("offsetGet($key): tentative mixed")]
    fn offset_get(ctx: &mut Ctx, this: &Object, key: &Value) -> Result<Value> {
        let key = ctx.string_argument(1, key)?;
        let value = Cache::elements(ctx, this)?.borrow().get_symbol(&key).cloned();
        value.map_or_else(|| dimensions::warn_undefined_key(ctx, &Key::Str(key)).map(Value::from), Ok)
    }

    #[php_method("offsetSet($key, mixed $value): tentative void")]
    fn offset_set(ctx: &mut Ctx, this: &Object, key: &Value, value: Value) -> Result<()> {
        let key = ctx.string_argument(1, key)?;
        Cache::elements(ctx, this)?.borrow_mut().insert(key, value);
        Ok(())
    }

    #[php_method("offsetUnset($key): tentative void")]
    fn offset_unset(ctx: &mut Ctx, this: &Object, key: &Value) -> Result<()> {
        let key = ctx.string_argument(1, key)?;
        Cache::elements(ctx, this)?.borrow_mut().remove(&key.into());
        Ok(())
    }

    #[php_method("offsetExists($key): tentative bool")]
    fn offset_exists(ctx: &mut Ctx, this: &Object, key: &Value) -> Result<bool> {
        let key = ctx.string_argument(1, key)?;
        Ok(Cache::elements(ctx, this)?.borrow().get_symbol(&key).is_some_and(Value::is_set))
    }

    #[php_method("count(): tentative int")]
    fn count(ctx: &mut Ctx, this: &Object) -> Result<usize> {
        Ok(Cache::elements(ctx, this)?.borrow().len())
    }
}

#[php_class("class RecursiveCachingIterator extends CachingIterator implements RecursiveIterator {}")]
mod recursive_caching_iterator {
    #[php_method("__construct(Iterator $iterator, int $flags = RecursiveCachingIterator::CALL_TOSTRING)")]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object, flags: Option<i64>) -> Result<()> {
        if !iterator.is_a(&RECURSIVE_ITERATOR) {
            return Err(ctx.argument_must_be(1, "of type RecursiveIterator", &iterator.clone().into()));
        }
        let flags = check_flags(ctx, flags.unwrap_or(CALL_TOSTRING), 2)?;
        let cache = Cache { flags: flags.into(), is_recursive: true, ..Cache::default() };
        Wrapper::construct(ctx, this, &RECURSIVE_CACHING_ITERATOR, Some(iterator), cache)
    }

    #[php_method("hasChildren(): tentative bool")]
    fn has_children(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Ok(Cache::of(ctx, this)?.children.borrow().is_set())
    }

    #[php_method("getChildren(): tentative ?RecursiveCachingIterator")]
    fn get_children(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        Ok(Cache::of(ctx, this)?.children.borrow().clone())
    }
}
