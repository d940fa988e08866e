//! `FilterIterator`, and its descendants that ask a callback or look for children.

use std::cell::RefCell;

use phpc_core::object::Native;
use phpc_core::prelude::*;
use phpc_spl::RECURSIVE_ITERATOR;

use crate::wrapper::{self, ITERATOR_ITERATOR, Plain, Wrapper};

/// Moves on to the first element that is accepted.
fn fetch_accepted(ctx: &mut Ctx, this: &Object, wrapper: &Wrapper) -> Result<()> {
    let accept = this.class().function(literal!("accept")).expect("FilterIterator declares it");
    while wrapper.fetch(ctx)? && !ctx.call_on(accept, this, &[])?.to_bool() {
        wrapper.inner().map_or(Ok(()), |inner| inner.next(ctx))?;
    }
    Ok(())
}

#[php_class("abstract class FilterIterator extends IteratorIterator { function accept(): tentative bool; }")]
mod filter_iterator {
    #[php_method("__construct(Iterator $iterator)")]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object) -> Result<()> {
        Wrapper::construct(ctx, this, &FILTER_ITERATOR, Some(iterator), Plain)
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let wrapper = Wrapper::of(ctx, this)?;
        wrapper.rewind(ctx)?;
        fetch_accepted(ctx, this, wrapper)
    }

    #[php_method("next(): tentative void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let wrapper = Wrapper::of(ctx, this)?;
        wrapper.advance(ctx)?;
        fetch_accepted(ctx, this, wrapper)
    }
}

#[php_class("abstract class RecursiveFilterIterator extends FilterIterator implements RecursiveIterator {}")]
mod recursive_filter_iterator {
    #[php_method("__construct(RecursiveIterator $iterator)")]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object) -> Result<()> {
        Wrapper::construct(ctx, this, &RECURSIVE_FILTER_ITERATOR, Some(iterator), Plain)
    }

    #[php_method("hasChildren(): tentative bool")]
    use super::wrapper::has_children;

    #[php_method("getChildren(): tentative ?RecursiveFilterIterator")]
    fn get_children(ctx: &mut Ctx, this: &Object) -> Result<Object> {
        Wrapper::of(ctx, this)?.wrap_children(ctx, this, &[])
    }
}

#[php_class("class ParentIterator extends RecursiveFilterIterator {}")]
mod parent_iterator {
    #[php_method("__construct(RecursiveIterator $iterator)")]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object) -> Result<()> {
        Wrapper::construct(ctx, this, &PARENT_ITERATOR, Some(iterator), Plain)
    }

    #[php_method("accept(): tentative bool")]
    use super::wrapper::has_children;
}

struct Callback(RefCell<Option<Callable>>);

impl Callback {
    fn of<'a>(ctx: &mut Ctx, this: &'a Object) -> Result<(&'a Wrapper, Callable)> {
        let (wrapper, callback) = Wrapper::with_extra::<Self>(ctx, this)?;
        let callable = callback.0.borrow().clone();
        Ok((wrapper, callable.ok_or_else(|| crate::not_constructed(ctx))?))
    }
}

impl Native for Callback {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.0.borrow().iter().for_each(|callable| visit(callable.owner()));
    }

    fn clear(&self) {
        self.0.take();
    }
}

#[php_class("class CallbackFilterIterator extends FilterIterator {}")]
mod callback_filter_iterator {
    #[php_method("__construct(Iterator $iterator, callable $callback)")]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object, callback: Callable) -> Result<()> {
        Wrapper::construct(ctx, this, &CALLBACK_FILTER_ITERATOR, Some(iterator), Callback(Some(callback).into()))
    }

    #[php_method("accept(): tentative bool")]
    fn accept(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        let (wrapper, callable) = Callback::of(ctx, this)?;
        let Some((key, value)) = wrapper.element() else { return Ok(false.into()) };
        ctx.call(&callable, &[value, key, wrapper.delegate().into()])
    }
}

#[php_class("class RecursiveCallbackFilterIterator extends CallbackFilterIterator implements RecursiveIterator {}")]
mod recursive_callback_filter_iterator {
    #[php_method("__construct(RecursiveIterator $iterator, callable $callback)")]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object, callback: Callable) -> Result<()> {
        Wrapper::construct(
            ctx,
            this,
            &RECURSIVE_CALLBACK_FILTER_ITERATOR,
            Some(iterator),
            Callback(Some(callback).into()),
        )
    }

    #[php_method("hasChildren(): tentative bool")]
    use super::wrapper::has_children;

    #[php_method("getChildren(): tentative RecursiveCallbackFilterIterator")]
    fn get_children(ctx: &mut Ctx, this: &Object) -> Result<Object> {
        let (wrapper, callable) = Callback::of(ctx, this)?;
        let callback =
            callable.closure().cloned().unwrap_or_else(|| phpc_core::closure::Closure::from_callable(&callable));
        wrapper.wrap_children(ctx, this, &[callback.into()])
    }
}
