//! The functions that run through an iterator, and `spl_classes`.

use phpc_core::object::{self, ObjectIterator};
use phpc_core::prelude::*;
use phpc_core::{builtin, dimensions};

/// Calls `visit` at each position while it gives true, without reading the key or the value.
fn walk(
    ctx: &mut Ctx,
    source: &Object,
    visit: &mut dyn FnMut(&mut Ctx, &mut dyn ObjectIterator) -> Result<bool>,
) -> Result<()> {
    let mut iterator = object::iterate(ctx, source, false)?;
    iterator.rewind(ctx)?;
    while iterator.valid(ctx)? && visit(ctx, &mut *iterator)? {
        iterator.next(ctx)?;
    }
    Ok(())
}

#[php_function("iterator_apply(Traversable $iterator, callable $callback, ?array $args = null): int")]
fn iterator_apply(ctx: &mut Ctx, iterator: &Object, callback: Callable, args: Option<&Array>) -> Result<i64> {
    let arguments = args.cloned().unwrap_or_default();
    let mut count = 0;
    walk(ctx, iterator, &mut |ctx, _| {
        count += 1;
        Ok(ctx.call_with_array(&callback, arguments.clone())?.into_plain().to_bool())
    })?;
    Ok(count)
}

#[php_function("iterator_count(Traversable|array $iterator): int")]
fn iterator_count(ctx: &mut Ctx, iterator: &Value) -> Result<i64> {
    let mut count = iterator.as_array().map_or(0, |array| array.len() as i64);
    if let Value::Object(object) = iterator {
        walk(ctx, object, &mut |_, _| {
            count += 1;
            Ok(true)
        })?;
    }
    Ok(count)
}

#[php_function("iterator_to_array(Traversable|array $iterator, bool $preserve_keys = true): array")]
fn iterator_to_array(ctx: &mut Ctx, iterator: &Value, preserve_keys: bool) -> Result<Array> {
    let mut all = Array::new();
    match iterator {
        Value::Array(array) if preserve_keys => all = array.clone(),
        Value::Array(array) => all = array.values().map(Value::copy_element).collect(),
        Value::Object(object) => walk(ctx, object, &mut |ctx, iterator| {
            let value = iterator.current(ctx)?.into_plain();
            if preserve_keys {
                let key = iterator.key(ctx)?;
                all.set(&dimensions::key_of(ctx, &key)?, value);
            } else {
                all.push(value);
            }
            Ok(true)
        })?,
        _ => {}
    }
    Ok(all)
}

#[php_function("spl_classes(): array", looks_up_names)]
fn spl_classes() -> Array {
    let classes = builtin::classes().filter(|class| class.extension() == b"SPL");
    classes.map(|class| class.class().name()).map(|name| (Key::from(name), name.into())).collect()
}
