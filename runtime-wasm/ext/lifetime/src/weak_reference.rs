//! `WeakReference`.

use std::cell::Cell;
use std::rc::Rc;

use phpc_core::class::Behavior;
use phpc_core::object::{self, Native, Purpose};
use phpc_core::prelude::*;

use crate::watch::watchers_of;

/// The ids of the object, or zero once it is gone, and of its `WeakReference`.
#[derive(Default)]
pub struct Target {
    object: Cell<u32>,
    reference: Cell<u32>,
}

impl Target {
    pub fn clear(&self) {
        self.object.set(0);
    }
}

#[derive(Default)]
struct State(Rc<Target>);

impl State {
    fn get(&self) -> Option<Object> {
        object::by_id(self.0.object.get())
    }
}

impl Native for State {
    fn properties(&self, _: &mut Ctx, _: &Object, purpose: Purpose) -> Result<Option<Array>> {
        Ok((purpose == Purpose::Debug).then(|| Array::from_iter([(Key::from("object"), self.get().into())])))
    }
}

static BEHAVIOR: Behavior = Behavior::with_state::<State>();

#[php_class("#[NotSerializable] #[StrictProperties] final class WeakReference {}", native = &BEHAVIOR)]
mod methods {
    #[php_method("__construct()")]
    fn construct(ctx: &mut Ctx) -> Thrown {
        ctx.error("Direct instantiation of WeakReference is not allowed, use WeakReference::create instead")
    }

    #[php_method("static create(object $object): WeakReference")]
    fn create(object: &Object) -> Object {
        let known = watchers_of(object, |watchers| watchers.reference.upgrade());
        known.and_then(|target| object::by_id(target.reference.get())).unwrap_or_else(|| {
            let target = Rc::new(Target { object: object.id().into(), reference: 0.into() });
            let reference = Object::with_state(WEAK_REFERENCE.class(), State(target.clone()));
            target.reference.set(reference.id());
            watchers_of(object, |watchers| watchers.reference = Rc::downgrade(&target));
            reference
        })
    }

    #[php_method("get(): ?object")]
    fn get(this: &Object) -> Option<Object> {
        this.state::<State>()?.get()
    }
}
