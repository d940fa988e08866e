//! `foreach` over an object: by its own means, by the methods of `Iterator`, or over its properties.

use super::{ObjectIterator, Properties, Taking};
use crate::class::Magic;
use crate::prelude::*;

pub fn iterate(ctx: &mut Ctx, object: &Object, by_ref: bool) -> Result<Box<dyn ObjectIterator>> {
    if let Some(iterator) = object.native().map_or(Ok(None), |native| native.iterate(ctx, object, by_ref))? {
        return Ok(iterator);
    }
    if object.is_a(&ITERATOR) {
        if by_ref {
            return Err(ctx.error("An iterator cannot be used with foreach by reference"));
        }
        return Ok(iterate_methods(object));
    }
    let Some(get_iterator) = object.class().magic(Magic::GetIterator).filter(|_| object.is_a(&ITERATOR_AGGREGATE))
    else {
        return Ok(Box::new(Properties::of(ctx, object, if by_ref { Taking::References } else { Taking::Values })?));
    };
    match ctx.call_on(get_iterator, object, &[])? {
        Value::Object(inner) if inner.is_a(&TRAVERSABLE) && !inner.is(object) => {
            let _depth = ctx.descend()?;
            iterate(ctx, &inner, by_ref)
        }
        _ => {
            let class = object.class().display_name();
            Err(ctx.throw(
                &EXCEPTION,
                text!(
                    "Objects returned by {}::getIterator() must be traversable or implement interface Iterator",
                    class
                ),
            ))
        }
    }
}

impl Object {
    /// Whether `...` and `yield from` take it. In PHP a class with hooks has an iterator, although it is not `Traversable`.
    pub(crate) fn can_be_unpacked(&self) -> bool {
        self.is_a(&TRAVERSABLE) || self.class().has_hooks()
    }
}

/// A loop that calls the methods of an `Iterator`.
pub fn iterate_methods(object: &Object) -> Box<dyn ObjectIterator> {
    Box::new(Methods(object.clone().into()))
}

struct Methods(Value);

impl Methods {
    #[inline]
    fn call(&self, ctx: &mut Ctx, method: Magic) -> Result<Value> {
        let target = self.0.as_object().and_then(|object| Some((object, object.class().magic(method)?)));
        target.map_or(Ok(Value::Null), |(object, method)| ctx.call_on(method, object, &[]))
    }
}

impl ObjectIterator for Methods {
    fn rewind(&mut self, ctx: &mut Ctx) -> Result<()> {
        self.call(ctx, Magic::Rewind).map(drop)
    }

    fn valid(&mut self, ctx: &mut Ctx) -> Result<bool> {
        self.call(ctx, Magic::Valid).map(|valid| valid.to_bool())
    }

    fn current(&mut self, ctx: &mut Ctx) -> Result<Value> {
        self.call(ctx, Magic::Current)
    }

    fn key(&mut self, ctx: &mut Ctx) -> Result<Value> {
        self.call(ctx, Magic::Key)
    }

    fn next(&mut self, ctx: &mut Ctx) -> Result<()> {
        self.call(ctx, Magic::Next).map(drop)
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.0);
    }
}
