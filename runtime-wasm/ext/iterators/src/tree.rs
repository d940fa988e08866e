//! `RecursiveTreeIterator`, which draws the lines of a tree before each element.

use phpc_core::prelude::*;

use self::recursive_tree_iterator::{
    PREFIX_END_HAS_NEXT, PREFIX_END_LAST, PREFIX_LEFT, PREFIX_MID_HAS_NEXT, PREFIX_MID_LAST, PREFIX_RIGHT,
};
use crate::caching::{RECURSIVE_CACHING_ITERATOR, caching_iterator};
use crate::inner;
use crate::recursion::{RECURSIVE_ITERATOR_ITERATOR, Recursion, recursive_iterator_iterator};

pub struct Drawing {
    /// By the `PREFIX_` constants.
    prefixes: [Str; 6],
    postfix: Str,
}

impl Default for Drawing {
    fn default() -> Self {
        Self { prefixes: ["", "| ", "  ", "|-", "\\-", ""].map(Str::from), postfix: Str::new() }
    }
}

fn prefix(ctx: &mut Ctx, recursion: &Recursion) -> Result<Str> {
    recursion.top(ctx)?;
    let part = |part: i64| recursion.drawing.borrow().prefixes[part as usize].clone();
    let mut prefix = part(PREFIX_LEFT);
    for depth in 0..=recursion.depth() {
        let Some(inner) = recursion.level(depth) else { break };
        prefix.append(part(match (depth == recursion.depth(), inner.call(ctx, "hasNext")?.as_bool() == Some(true)) {
            (false, true) => PREFIX_MID_HAS_NEXT,
            (false, false) => PREFIX_MID_LAST,
            (true, true) => PREFIX_END_HAS_NEXT,
            (true, false) => PREFIX_END_LAST,
        }));
    }
    prefix.append(part(PREFIX_RIGHT));
    Ok(prefix)
}

fn entry(ctx: &mut Ctx, recursion: &Recursion) -> Result<Str> {
    match recursion.top(ctx)?.current(ctx)? {
        Value::Array(_) => Ok(literal!("Array")),
        value => value.to_str(ctx),
    }
}

fn decorate(ctx: &mut Ctx, recursion: &Recursion, text: Str) -> Result<Value> {
    let prefix = prefix(ctx, recursion)?;
    Ok(Str::concat(&[&prefix, &text, &recursion.drawing.borrow().postfix]).into())
}

#[php_class(
    "class RecursiveTreeIterator extends RecursiveIteratorIterator {
        const int BYPASS_CURRENT = 4;
        const int BYPASS_KEY = 8;
        const int PREFIX_LEFT = 0;
        const int PREFIX_MID_HAS_NEXT = 1;
        const int PREFIX_MID_LAST = 2;
        const int PREFIX_END_HAS_NEXT = 3;
        const int PREFIX_END_LAST = 4;
        const int PREFIX_RIGHT = 5;
    }"
)]
mod recursive_tree_iterator {
    #[php_method(
        "__construct(RecursiveIterator|IteratorAggregate $iterator, int $flags = RecursiveTreeIterator::BYPASS_KEY,
            int $cachingIteratorFlags = CachingIterator::CATCH_GET_CHILD, int $mode = RecursiveTreeIterator::SELF_FIRST)"
    )]
    fn construct(
        ctx: &mut Ctx,
        this: &Object,
        iterator: &Object,
        flags: i64,
        caching: i64,
        mode: Option<i64>,
    ) -> Result<()> {
        let iterator = inner::unwrap_aggregate(ctx, iterator, iterator.class())?;
        let iterator = ctx.new_object(RECURSIVE_CACHING_ITERATOR.class(), &[iterator.into(), caching.into()])?;
        Recursion::of(this).construct(ctx, &iterator, mode.unwrap_or(recursive_iterator_iterator::SELF_FIRST), flags)
    }

    #[php_method("key(): tentative mixed")]
    fn key(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        let recursion = Recursion::of(this);
        let key = recursion.top(ctx)?.key(ctx)?;
        if recursion.flags.get() & BYPASS_KEY != 0 {
            Ok(key)
        } else {
            key.to_str(ctx).and_then(|key| decorate(ctx, recursion, key))
        }
    }

    #[php_method("current(): tentative mixed")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        let recursion = Recursion::of(this);
        if recursion.flags.get() & BYPASS_CURRENT != 0 {
            return recursion.top(ctx)?.current(ctx);
        }
        entry(ctx, recursion).and_then(|entry| decorate(ctx, recursion, entry))
    }

    #[php_method("getPrefix(): tentative string")]
    fn get_prefix(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        prefix(ctx, Recursion::of(this))
    }

    #[php_method("setPostfix(string $postfix): tentative void")]
    fn set_postfix(this: &Object, postfix: Str) {
        Recursion::of(this).drawing.borrow_mut().postfix = postfix;
    }

    #[php_method("setPrefixPart(int $part, string $value): tentative void")]
    fn set_prefix_part(ctx: &mut Ctx, this: &Object, part: i64, value: Str) -> Result<()> {
        if !(PREFIX_LEFT..=PREFIX_RIGHT).contains(&part) {
            return Err(ctx.argument_value_error(1, "must be a RecursiveTreeIterator::PREFIX_* constant"));
        }
        Recursion::of(this).drawing.borrow_mut().prefixes[part as usize] = value;
        Ok(())
    }

    #[php_method("getEntry(): tentative string")]
    fn get_entry(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        entry(ctx, Recursion::of(this))
    }

    #[php_method("getPostfix(): tentative string")]
    fn get_postfix(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        Recursion::of(this).top(ctx)?;
        Ok(Recursion::of(this).drawing.borrow().postfix.clone())
    }
}
