//! The declarations of `ArrayObject`, `ArrayIterator` and `RecursiveArrayIterator`.

use phpc_core::class::Behavior;
use phpc_core::prelude::*;
use phpc_spl::{OUT_OF_BOUNDS_EXCEPTION, RECURSIVE_ITERATOR, SEEKABLE_ITERATOR};

use super::backing::{Backing, Storage};
use super::{State, elements, iteration, methods};

const SORT_REGULAR: i64 = 0;

static BEHAVIOR: Behavior = Behavior::with_state::<State>();

/// Puts the methods that the two classes share after the first of a class's own, as PHP lists them.
macro_rules! array_class {
    ($declaration:literal, $visibility:vis $module:ident { $($first:tt)* } { $($rest:tt)* }) => {
        #[php_class($declaration, native = &BEHAVIOR)]
        $visibility mod $module {
            $($first)*
            #[php_method("offsetExists(mixed $key): tentative bool")]
            use super::methods::offset_exists;
            #[php_method("offsetGet(mixed $key): tentative mixed")]
            use super::methods::offset_get;
            #[php_method("offsetSet(mixed $key, mixed $value): tentative void")]
            use super::elements::write;
            #[php_method("offsetUnset(mixed $key): tentative void")]
            use super::elements::unset;
            #[php_method("append(mixed $value): tentative void")]
            use super::methods::append;
            #[php_method("getArrayCopy(): tentative array")]
            use super::methods::get_array_copy;
            #[php_method("count(): tentative int")]
            use super::methods::count;
            #[php_method("getFlags(): tentative int")]
            use super::methods::get_flags;
            #[php_method("setFlags(int $flags): tentative void")]
            use super::methods::set_flags;
            #[php_method("asort(int $flags = SORT_REGULAR): tentative true")]
            use super::methods::asort;
            #[php_method("ksort(int $flags = SORT_REGULAR): tentative true")]
            use super::methods::ksort;
            #[php_method("uasort(callable $callback): tentative true")]
            use super::methods::uasort;
            #[php_method("uksort(callable $callback): tentative true")]
            use super::methods::uksort;
            #[php_method("natsort(): tentative true")]
            use super::methods::natsort;
            #[php_method("natcasesort(): tentative true")]
            use super::methods::natcasesort;
            #[php_method("unserialize(string $data): tentative void")]
            use super::methods::unserialize;
            #[php_method("serialize(): tentative string")]
            use super::methods::serialize;
            #[php_method("__serialize(): tentative array")]
            use super::methods::to_data;
            #[php_method("__unserialize(array $data): tentative void")]
            use super::methods::from_data;
            $($rest)*
            #[php_method("__debugInfo(): tentative array")]
            use super::methods::debug_info;
        }
    };
}

fn choose_iterator_class(ctx: &mut Ctx, this: &Object, name: &Str, argument: usize) -> Result<()> {
    let class = ctx.load_class(name)?.filter(|class| class.is_subclass_of(ARRAY_ITERATOR.class()));
    if class.is_none() {
        return Err(
            ctx.argument_type_error(argument, text!("must be a class name derived from ArrayIterator, {} given", name))
        );
    }
    State::of(this).iterator_class.set(class);
    Ok(())
}

fn iterator_class(this: &Object) -> Class {
    State::of(this).iterator_class.get().unwrap_or(ARRAY_ITERATOR.class())
}

array_class! {
    "class ArrayObject implements IteratorAggregate, ArrayAccess, Serializable, Countable {
        const int STD_PROP_LIST = 1;
        const int ARRAY_AS_PROPS = 2;
    }",
    pub array_object {
        #[php_method("__construct(object|array $array = [], int $flags = 0, string $iteratorClass = ArrayIterator::class)")]
        fn construct(ctx: &mut Ctx, this: &Object, array: Option<&Value>, flags: Option<i64>, class: Option<&Str>) -> Result<()> {
            class.map_or(Ok(()), |class| choose_iterator_class(ctx, this, class, 3))?;
            if ctx.argument_count() == 0 {
                return Ok(());
            }
            methods::store(ctx, this, array.unwrap_or(&Value::Null), flags)
        }
    } {
        #[php_method("getIterator(): tentative Iterator")]
        fn get_iterator(ctx: &mut Ctx, this: &Object) -> Result<Object> {
            let iterator = ctx.instantiate(iterator_class(this))?;
            let (ours, theirs) = (State::of(this), State::of(&iterator));
            theirs.storage.replace(Storage::Shared(this.clone()));
            theirs.flags.set(ours.flags.get());
            theirs.iterator_class.set(ours.iterator_class.get());
            Ok(iterator)
        }

        #[php_method("exchangeArray(object|array $array): tentative array")]
        fn exchange_array(ctx: &mut Ctx, this: &Object, array: &Value) -> Result<Array> {
            elements::check_not_sorting(ctx, this)?;
            let old = Backing::of(this).snapshot();
            methods::store(ctx, this, array, None).map(|()| old)
        }

        #[php_method("setIteratorClass(string $iteratorClass): tentative void")]
        fn set_iterator_class(ctx: &mut Ctx, this: &Object, class: &Str) -> Result<()> {
            choose_iterator_class(ctx, this, class, 1)
        }

        #[php_method("getIteratorClass(): tentative string")]
        fn get_iterator_class(this: &Object) -> Str {
            iterator_class(this).name().clone()
        }
    }
}

array_class! {
    "class ArrayIterator implements SeekableIterator, ArrayAccess, Serializable, Countable {
        const int STD_PROP_LIST = 1;
        const int ARRAY_AS_PROPS = 2;
    }",
    array_iterator {
        #[php_method("__construct(object|array $array = [], int $flags = 0)")]
        fn construct(ctx: &mut Ctx, this: &Object, array: Option<&Value>, flags: Option<i64>) -> Result<()> {
            if ctx.argument_count() == 0 {
                return Ok(());
            }
            methods::store(ctx, this, array.unwrap_or(&Value::Null), flags)
        }
    } {
        #[php_method("rewind(): tentative void")]
        fn rewind(this: &Object) {
            iteration::rewind(this);
        }

        #[php_method("current(): tentative mixed")]
        fn current(this: &Object) -> Option<Value> {
            iteration::current(this)
        }

        #[php_method("key(): tentative string|int|null")]
        fn key(this: &Object) -> Value {
            iteration::key(this)
        }

        #[php_method("next(): tentative void")]
        fn next(this: &Object) {
            iteration::advance(this);
        }

        #[php_method("valid(): tentative bool")]
        fn valid(this: &Object) -> bool {
            iteration::is_valid(this)
        }

        #[php_method("seek(int $offset): tentative void")]
        fn seek(ctx: &mut Ctx, this: &Object, offset: i64) -> Result<()> {
            if offset >= 0 {
                iteration::rewind(this);
                (0..offset).take_while(|_| iteration::is_valid(this)).for_each(|_| iteration::advance(this));
                if iteration::is_valid(this) {
                    return Ok(());
                }
            }
            Err(ctx.throw(&OUT_OF_BOUNDS_EXCEPTION, text!("Seek position {} is out of range", offset)))
        }
    }
}

#[php_class(
    "class RecursiveArrayIterator extends ArrayIterator implements RecursiveIterator { const int CHILD_ARRAYS_ONLY = 4; }"
)]
mod recursive_array_iterator {
    #[php_method("hasChildren(): tentative bool")]
    fn has_children(this: &Object) -> bool {
        match iteration::current(this) {
            Some(Value::Array(_)) => true,
            Some(Value::Object(_)) => State::of(this).flags.get() & CHILD_ARRAYS_ONLY == 0,
            _ => false,
        }
    }

    #[php_method("getChildren(): tentative ?RecursiveArrayIterator")]
    fn get_children(ctx: &mut Ctx, this: &Object) -> Result<Option<Object>> {
        let flags = State::of(this).flags.get();
        match iteration::current(this) {
            None => Ok(None),
            Some(Value::Object(_)) if flags & CHILD_ARRAYS_ONLY != 0 => Ok(None),
            Some(Value::Object(object)) if object.instance_of(this.class()) => Ok(Some(object)),
            Some(children) => ctx.new_object(this.class(), &[children, flags.into()]).map(Some),
        }
    }
}
