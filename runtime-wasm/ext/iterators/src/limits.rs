//! The iterators that change where another starts and ends: `LimitIterator`, `InfiniteIterator` and
//! `NoRewindIterator`.

use phpc_core::object::Native;
use phpc_core::prelude::*;
use phpc_spl::{OUT_OF_BOUNDS_EXCEPTION, SEEKABLE_ITERATOR};

use crate::wrapper::{ITERATOR_ITERATOR, Plain, Wrapper};

struct Window {
    offset: i64,
    /// -1 for no limit.
    count: i64,
}

impl Native for Window {}

impl Window {
    fn reaches(&self, position: i64) -> bool {
        self.count == -1 || position.saturating_sub(self.offset) < self.count
    }

    fn seek(&self, ctx: &mut Ctx, wrapper: &Wrapper, position: i64) -> Result<()> {
        wrapper.fetched.take();
        if position < self.offset {
            let message = text!("Cannot seek to {} which is below the offset {}", position, self.offset);
            return Err(ctx.throw(&OUT_OF_BOUNDS_EXCEPTION, message));
        }
        if !self.reaches(position) {
            let message =
                text!("Cannot seek to {} which is behind offset {} plus count {}", position, self.offset, self.count);
            return Err(ctx.throw(&OUT_OF_BOUNDS_EXCEPTION, message));
        }
        match wrapper.delegate().filter(|inner| position != wrapper.position.get() && inner.is_a(&SEEKABLE_ITERATOR)) {
            Some(inner) => {
                ctx.call_method(&inner, "seek", &[position.into()])?;
                wrapper.position.set(position);
            }
            None => {
                if position < wrapper.position.get() {
                    wrapper.rewind(ctx)?;
                }
                while wrapper.position.get() < position && wrapper.is_inner_valid(ctx)? {
                    wrapper.advance(ctx)?;
                }
                if !wrapper.is_inner_valid(ctx)? {
                    return Ok(());
                }
            }
        }
        wrapper.fetch(ctx).map(drop)
    }
}

#[php_class("class LimitIterator extends IteratorIterator {}")]
mod limit_iterator {
    #[php_method("__construct(Iterator $iterator, int $offset = 0, int $limit = -1)")]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object, offset: i64, count: i64) -> Result<()> {
        if offset < 0 {
            return Err(ctx.argument_value_error(2, "must be greater than or equal to 0"));
        }
        if count < -1 {
            return Err(ctx.argument_value_error(3, "must be greater than or equal to -1"));
        }
        Wrapper::construct(ctx, this, &LIMIT_ITERATOR, Some(iterator), Window { offset, count })
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let (wrapper, window) = Wrapper::with_extra::<Window>(ctx, this)?;
        wrapper.rewind(ctx)?;
        window.seek(ctx, wrapper, window.offset)
    }

    #[php_method("valid(): tentative bool")]
    fn valid(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        let (wrapper, window) = Wrapper::with_extra::<Window>(ctx, this)?;
        Ok(window.reaches(wrapper.position.get()) && wrapper.has_fetched())
    }

    #[php_method("next(): tentative void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let (wrapper, window) = Wrapper::with_extra::<Window>(ctx, this)?;
        wrapper.advance(ctx)?;
        if window.reaches(wrapper.position.get()) { wrapper.fetch(ctx).map(drop) } else { Ok(()) }
    }

    #[php_method("seek(int $offset): tentative int")]
    fn seek(ctx: &mut Ctx, this: &Object, offset: i64) -> Result<i64> {
        let (wrapper, window) = Wrapper::with_extra::<Window>(ctx, this)?;
        window.seek(ctx, wrapper, offset).map(|()| wrapper.position.get())
    }

    #[php_method("getPosition(): tentative int")]
    fn get_position(ctx: &mut Ctx, this: &Object) -> Result<i64> {
        Ok(Wrapper::of(ctx, this)?.position.get())
    }
}

#[php_class("class InfiniteIterator extends IteratorIterator {}")]
mod infinite_iterator {
    #[php_method("__construct(Iterator $iterator)")]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object) -> Result<()> {
        Wrapper::construct(ctx, this, &INFINITE_ITERATOR, Some(iterator), Plain)
    }

    #[php_method("next(): tentative void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let wrapper = Wrapper::of(ctx, this)?;
        wrapper.advance(ctx)?;
        if !wrapper.fetch(ctx)? {
            wrapper.rewind(ctx)?;
            wrapper.fetch(ctx)?;
        }
        Ok(())
    }
}

#[php_class("class NoRewindIterator extends IteratorIterator {}")]
mod no_rewind_iterator {
    #[php_method("__construct(Iterator $iterator)")]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object) -> Result<()> {
        Wrapper::construct(ctx, this, &NO_REWIND_ITERATOR, Some(iterator), Plain)
    }

    #[php_method("rewind(): tentative void")]
    fn rewind() {}

    #[php_method("valid(): tentative bool")]
    fn valid(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Wrapper::of(ctx, this)?.is_inner_valid(ctx)
    }

    #[php_method("key(): tentative mixed")]
    fn key(ctx: &mut Ctx, this: &Object) -> Result<Option<Value>> {
        Wrapper::of(ctx, this)?.inner().map(|inner| inner.key(ctx)).transpose()
    }

    #[php_method("current(): tentative mixed")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Option<Value>> {
        Wrapper::of(ctx, this)?.inner().map(|inner| inner.current(ctx)).transpose()
    }

    #[php_method("next(): tentative void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        Wrapper::of(ctx, this)?.advance_inner(ctx)
    }
}
