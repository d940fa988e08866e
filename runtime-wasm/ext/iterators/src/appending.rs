//! `AppendIterator`, which keeps its iterators in an `ArrayIterator` that the program can see.

use std::rc::Rc;

use phpc_containers::ARRAY_ITERATOR;
use phpc_core::object::Native;
use phpc_core::prelude::*;

use crate::inner::Inner;
use crate::wrapper::{ITERATOR_ITERATOR, Wrapper};

struct Sequence(Rc<Inner>);

impl Native for Sequence {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.0.visit(visit);
    }
}

impl Sequence {
    /// Makes the list's current iterator the inner one, unless the list has ended.
    fn open_current(&self, ctx: &mut Ctx, wrapper: &Wrapper) -> Result<bool> {
        wrapper.fetched.take();
        wrapper.inner.take();
        let Value::Object(iterator) = self.0.current(ctx)? else { return Ok(false) };
        wrapper.inner.replace(Some(Inner::new(ctx, &iterator)?));
        wrapper.rewind(ctx).map(|()| true)
    }

    /// Fetches from the first iterator that has an element left.
    fn fetch(&self, ctx: &mut Ctx, wrapper: &Wrapper) -> Result<()> {
        while !wrapper.is_inner_valid(ctx)? {
            self.0.next(ctx)?;
            if !self.open_current(ctx, wrapper)? {
                return Ok(());
            }
        }
        wrapper.fetch_valid(ctx).map(drop)
    }
}

#[php_class("class AppendIterator extends IteratorIterator {}")]
mod append_iterator {
    #[php_method("__construct()")]
    fn construct(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let list = ctx.instantiate(ARRAY_ITERATOR.class())?;
        let sequence = Sequence(Inner::new(ctx, &list)?);
        Wrapper::construct(ctx, this, &APPEND_ITERATOR, None, sequence)
    }

    #[php_method("append(Iterator $iterator): tentative void")]
    fn append(ctx: &mut Ctx, this: &Object, iterator: &Object) -> Result<()> {
        let (wrapper, sequence) = Wrapper::with_extra::<Sequence>(ctx, this)?;
        let list = &sequence.0;
        let is_on_spent = list.valid(ctx)? && !wrapper.is_inner_valid(ctx)?;
        ctx.call_method(&list.object, "append", &[iterator.clone().into()])?;
        if is_on_spent {
            list.next(ctx)?;
        }
        if !wrapper.is_inner_valid(ctx)? {
            if !list.valid(ctx)? {
                list.rewind(ctx)?;
            }
            sequence.open_current(ctx, wrapper)?;
            sequence.fetch(ctx, wrapper)?;
        }
        Ok(())
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let (wrapper, sequence) = Wrapper::with_extra::<Sequence>(ctx, this)?;
        sequence.0.rewind(ctx)?;
        if sequence.open_current(ctx, wrapper)? { sequence.fetch(ctx, wrapper) } else { Ok(()) }
    }

    #[php_method("valid(): tentative bool")]
    fn valid(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Ok(Wrapper::of(ctx, this)?.has_fetched())
    }

    #[php_method("current(): tentative mixed")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Option<Value>> {
        let wrapper = Wrapper::of(ctx, this)?;
        wrapper.fetch(ctx)?;
        Ok(wrapper.element().map(|(_, value)| value))
    }

    #[php_method("next(): tentative void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let (wrapper, sequence) = Wrapper::with_extra::<Sequence>(ctx, this)?;
        if wrapper.is_inner_valid(ctx)? {
            wrapper.advance(ctx)?;
        }
        sequence.fetch(ctx, wrapper)
    }

    #[php_method("getIteratorIndex(): tentative ?int")]
    fn get_iterator_index(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        Wrapper::with_extra::<Sequence>(ctx, this)?.1.0.key(ctx)
    }

    #[php_method("getArrayIterator(): tentative ArrayIterator")]
    fn get_array_iterator(ctx: &mut Ctx, this: &Object) -> Result<Object> {
        Ok(Wrapper::with_extra::<Sequence>(ctx, this)?.1.0.object.clone())
    }
}
