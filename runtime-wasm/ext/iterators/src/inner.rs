//! An iterator that another one drives.

use std::cell::RefCell;
use std::rc::Rc;

use phpc_core::object::{self, ObjectIterator, ReservedId};
use phpc_core::prelude::*;
use phpc_spl::{LOGIC_EXCEPTION, overridden};

pub struct Inner {
    iterator: RefCell<Box<dyn ObjectIterator>>,
    /// What a user's `current` gave. As in PHP, it is not asked again until the iterator moves.
    current: RefCell<Option<Value>>,
    _id: ReservedId,
    /// Last, so that ids are freed in PHP's order.
    pub object: Object,
}

/// What an `IteratorAggregate` gives to iterate over. Any other object is that itself.
pub fn unwrap_aggregate(ctx: &mut Ctx, object: &Object, class: Class) -> Result<Object> {
    let Some(method) = class.function("getIterator").filter(|_| class.is_subclass_of(ITERATOR_AGGREGATE.class()))
    else {
        return Ok(object.clone());
    };
    match ctx.call_on(method, object, &[])? {
        Value::Object(iterator) if iterator.is_a(&TRAVERSABLE) => Ok(iterator),
        _ => Err(ctx.throw(
            &LOGIC_EXCEPTION,
            text!("{}::getIterator() must return an object that implements Traversable", class.name()),
        )),
    }
}

impl Inner {
    pub fn new(ctx: &mut Ctx, object: &Object) -> Result<Rc<Self>> {
        let iterator = object::iterate(ctx, object, false)?.into();
        Ok(Rc::new(Self { object: object.clone(), iterator, current: None.into(), _id: ReservedId::take() }))
    }

    /// PHP code that a step runs may call the outer iterator again, which then gets a loop of its own.
    #[inline]
    fn step<T>(&self, ctx: &mut Ctx, step: impl FnOnce(&mut dyn ObjectIterator, &mut Ctx) -> Result<T>) -> Result<T> {
        match self.iterator.try_borrow_mut() {
            Ok(mut iterator) => step(&mut **iterator, ctx),
            Err(_) => step(&mut *object::iterate(ctx, &self.object, false)?, ctx),
        }
    }

    pub fn rewind(&self, ctx: &mut Ctx) -> Result<()> {
        self.forget_current();
        self.step(ctx, |iterator, ctx| iterator.rewind(ctx))
    }

    pub fn valid(&self, ctx: &mut Ctx) -> Result<bool> {
        self.step(ctx, |iterator, ctx| iterator.valid(ctx))
    }

    pub fn current(&self, ctx: &mut Ctx) -> Result<Value> {
        if let Some(value) = &*self.current.borrow() {
            return Ok(value.clone());
        }
        let value = self.step(ctx, |iterator, ctx| iterator.current(ctx))?.into_plain();
        self.current.replace(overridden(&self.object, &literal!("current")).map(|_| value.clone()));
        Ok(value)
    }

    pub fn forget_current(&self) {
        self.current.take();
    }

    pub fn key(&self, ctx: &mut Ctx) -> Result<Value> {
        self.step(ctx, |iterator, ctx| iterator.key(ctx)).map(Value::into_plain)
    }

    pub fn next(&self, ctx: &mut Ctx) -> Result<()> {
        self.forget_current();
        self.step(ctx, |iterator, ctx| iterator.next(ctx))
    }

    pub fn call(&self, ctx: &mut Ctx, method: &str) -> Result<Value> {
        ctx.call_method(&self.object, method, &[])
    }

    pub fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.object.show_to(visit);
        self.current.borrow().iter().for_each(&mut *visit);
        self.iterator.try_borrow().iter().for_each(|iterator| iterator.visit(visit));
    }
}
