//! The SPL's iterators that work on other iterators.

#![forbid(unsafe_code)]

mod appending;
mod caching;
mod filters;
mod inner;
mod limits;
mod recursion;
mod regex;
mod tree;
mod wrapper;

use phpc_core::prelude::*;
use phpc_spl::BAD_METHOD_CALL_EXCEPTION;

#[cold]
fn not_constructed(ctx: &mut Ctx) -> Thrown {
    ctx.error("The object is in an invalid state as the parent constructor was not called")
}

/// Drops a pending exception if the flags of an iterator ask for that. `exit` is never dropped.
fn forgiving<T>(ctx: &mut Ctx, forgives: bool, outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(_) if forgives && ctx.catch().is_some() => Ok(None),
        other => other.map(Some),
    }
}

#[php_class("class EmptyIterator implements Iterator {}")]
mod empty_iterator {
    #[php_method("current(): tentative never")]
    fn current(ctx: &mut Ctx) -> Thrown {
        ctx.throw(&BAD_METHOD_CALL_EXCEPTION, "Accessing the value of an EmptyIterator")
    }

    #[php_method("next(): tentative void")]
    fn next() {}

    #[php_method("key(): tentative never")]
    fn key(ctx: &mut Ctx) -> Thrown {
        ctx.throw(&BAD_METHOD_CALL_EXCEPTION, "Accessing the key of an EmptyIterator")
    }

    #[php_method("valid(): tentative false")]
    fn valid() -> bool {
        false
    }

    #[php_method("rewind(): tentative void")]
    fn rewind() {}
}
