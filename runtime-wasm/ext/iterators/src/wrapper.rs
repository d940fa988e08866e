//! `IteratorIterator`, whose state all its descendants share: the inner iterator, and the element last fetched.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use phpc_core::class::Behavior;
use phpc_core::object::Native;
use phpc_core::prelude::*;
use phpc_spl::{BAD_METHOD_CALL_EXCEPTION, LOGIC_EXCEPTION, OUTER_ITERATOR};

use crate::inner::{self, Inner};

#[derive(Default)]
pub struct Wrapper {
    pub inner: RefCell<Option<Rc<Inner>>>,
    /// The key and the value.
    pub fetched: RefCell<Option<(Value, Value)>>,
    pub position: Cell<i64>,
    /// What the constructor of a descendant adds. It is absent until a constructor has run.
    extra: OnceCell<Box<dyn Native>>,
}

/// The extra state of the classes that need none.
pub struct Plain;

impl Native for Plain {}

impl Wrapper {
    #[inline]
    pub fn of<'a>(ctx: &mut Ctx, object: &'a Object) -> Result<&'a Self> {
        Self::with::<Plain>(object).map(|(wrapper, _)| wrapper).ok_or_else(|| crate::not_constructed(ctx))
    }

    /// The state with its extra part, which a subclass lacks if it called the constructor of a further ancestor.
    #[inline]
    pub fn with_extra<'a, T: Native>(ctx: &mut Ctx, object: &'a Object) -> Result<(&'a Self, &'a T)> {
        Self::with::<T>(object)
            .and_then(|(wrapper, extra)| Some((wrapper, extra?)))
            .ok_or_else(|| crate::not_constructed(ctx))
    }

    #[inline]
    fn with<T: Native>(object: &Object) -> Option<(&Self, Option<&T>)> {
        let wrapper: &Self = phpc_spl::state(object);
        Some((wrapper, (&**wrapper.extra.get()? as &dyn std::any::Any).downcast_ref()))
    }

    /// `class` is the one whose constructor runs.
    pub fn construct(
        ctx: &mut Ctx,
        this: &Object,
        class: &'static BuiltinClass,
        inner: Option<&Object>,
        extra: impl Native,
    ) -> Result<()> {
        let wrapper: &Self = phpc_spl::state(this);
        let inner = inner.map(|inner| Inner::new(ctx, inner)).transpose()?;
        if wrapper.extra.set(Box::new(extra)).is_err() {
            return Err(ctx.throw(
                &BAD_METHOD_CALL_EXCEPTION,
                text!("{}::getIterator() must be called exactly once per instance", class.class().name()),
            ));
        }
        wrapper.inner.replace(inner);
        Ok(())
    }

    #[inline]
    pub fn inner(&self) -> Option<Rc<Inner>> {
        self.inner.borrow().clone()
    }

    pub fn call_inner(&self, ctx: &mut Ctx, method: &str) -> Result<Value> {
        self.inner().map_or(Ok(Value::Null), |inner| inner.call(ctx, method))
    }

    pub fn has_fetched(&self) -> bool {
        self.fetched.borrow().is_some()
    }

    pub fn element(&self) -> Option<(Value, Value)> {
        self.fetched.borrow().clone()
    }

    pub fn rewind(&self, ctx: &mut Ctx) -> Result<()> {
        self.fetched.take();
        self.position.set(0);
        self.inner().map_or(Ok(()), |inner| inner.rewind(ctx))
    }

    pub fn is_inner_valid(&self, ctx: &mut Ctx) -> Result<bool> {
        self.inner().map_or(Ok(false), |inner| inner.valid(ctx))
    }

    /// Reads the inner iterator's element, if it has one.
    pub fn fetch(&self, ctx: &mut Ctx) -> Result<bool> {
        self.fetched.take();
        Ok(self.is_inner_valid(ctx)? && self.fetch_valid(ctx)?)
    }

    /// Reads the element of an inner iterator that is known to have one.
    pub fn fetch_valid(&self, ctx: &mut Ctx) -> Result<bool> {
        let Some(inner) = self.inner() else { return Ok(false) };
        inner.forget_current();
        let value = inner.current(ctx)?;
        let key = inner.key(ctx)?;
        self.fetched.replace(Some((key, value)));
        Ok(true)
    }

    /// Moves the inner iterator on, and keeps what was fetched.
    pub fn advance_inner(&self, ctx: &mut Ctx) -> Result<()> {
        self.inner().map_or(Ok(()), |inner| inner.next(ctx))?;
        self.position.update(|position| position + 1);
        Ok(())
    }

    pub fn advance(&self, ctx: &mut Ctx) -> Result<()> {
        self.fetched.take();
        self.advance_inner(ctx)
    }

    /// An object of the same class over the inner iterator's children, constructed with these further arguments.
    pub fn wrap_children(&self, ctx: &mut Ctx, this: &Object, arguments: &[Value]) -> Result<Object> {
        let children = self.call_inner(ctx, "getChildren")?;
        ctx.new_object(this.class(), &[&[children], arguments].concat())
    }
}

impl Native for Wrapper {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.inner.borrow().iter().for_each(|inner| inner.visit(visit));
        self.fetched.borrow().iter().flat_map(|(key, value)| [key, value]).for_each(&mut *visit);
        self.extra.get().iter().for_each(|extra| extra.visit(visit));
    }

    fn clear(&self) {
        self.inner.take();
        self.fetched.take();
        self.extra.get().iter().for_each(|extra| extra.clear());
    }

    fn delegate(&self) -> Option<Object> {
        self.inner().map(|inner| inner.object.clone())
    }
}

pub fn has_children(ctx: &mut Ctx, this: &Object) -> Result<Value> {
    Wrapper::of(ctx, this)?.call_inner(ctx, "hasChildren")
}

static BEHAVIOR: Behavior = Behavior::with_state::<Wrapper>();

#[php_class("class IteratorIterator implements OuterIterator {}", native = &BEHAVIOR)]
mod iterator_iterator {
    #[php_method("__construct(Traversable $iterator, ?string $class = null)")]
    fn construct(ctx: &mut Ctx, this: &Object, iterator: &Object, name: Option<&Str>) -> Result<()> {
        let class = match name.filter(|_| !iterator.is_a(&ITERATOR)) {
            None => iterator.class(),
            Some(name) => {
                let base = ctx
                    .load_class(name)?
                    .filter(|base| iterator.instance_of(base) && base.is_subclass_of(TRAVERSABLE.class()));
                let message = "Class to downcast to not found or not base class or does not implement Traversable";
                base.ok_or_else(|| ctx.throw(&LOGIC_EXCEPTION, message))?
            }
        };
        let iterator = inner::unwrap_aggregate(ctx, iterator, class)?;
        Wrapper::construct(ctx, this, &ITERATOR_ITERATOR, Some(&iterator), Plain)
    }

    #[php_method("getInnerIterator(): tentative ?Iterator")]
    fn get_inner_iterator(ctx: &mut Ctx, this: &Object) -> Result<Option<Object>> {
        Ok(Wrapper::of(ctx, this)?.delegate())
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let wrapper = Wrapper::of(ctx, this)?;
        wrapper.rewind(ctx)?;
        wrapper.fetch(ctx).map(drop)
    }

    #[php_method("valid(): tentative bool")]
    fn valid(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Ok(Wrapper::of(ctx, this)?.has_fetched())
    }

    #[php_method("key(): tentative mixed")]
    fn key(ctx: &mut Ctx, this: &Object) -> Result<Option<Value>> {
        Ok(Wrapper::of(ctx, this)?.fetched.borrow().as_ref().map(|(key, _)| key.clone()))
    }

    #[php_method("current(): tentative mixed")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Option<Value>> {
        Ok(Wrapper::of(ctx, this)?.fetched.borrow().as_ref().map(|(_, value)| value.clone()))
    }

    #[php_method("next(): tentative void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        let wrapper = Wrapper::of(ctx, this)?;
        wrapper.advance(ctx)?;
        wrapper.fetch(ctx).map(drop)
    }
}
