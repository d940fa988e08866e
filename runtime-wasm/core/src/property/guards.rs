//! A magic method is not called for a property that it is already handling on that object, or on the real
//! instance that the object stands for.

use std::cell::RefCell;

use crate::class::Magic;
use crate::object::lazy;
use crate::prelude::*;

static RUNNING: Global<RefCell<Vec<(u32, Str, Magic)>>> = Global::new(RefCell::new(Vec::new()));

fn position(object: &Object, name: &Str, magic: Magic) -> Option<usize> {
    RUNNING.borrow().iter().rposition(|running| running.0 == object.id() && running.2 == magic && running.1 == *name)
}

/// The magic method, if the class has it and it may be called for this property.
#[inline]
pub(super) fn available(object: &Object, name: &Str, magic: Magic) -> Option<Func> {
    let is_free = |object: &Object| position(object, name, magic).is_none();
    object
        .class()
        .magic(magic)
        .filter(|_| is_free(object) && lazy::instance_of(object).is_none_or(|real| is_free(&real)))
}

/// Runs `action` as that magic method's handling of the property.
pub(super) fn guarded<T>(object: &Object, name: &Str, magic: Magic, action: impl FnOnce() -> T) -> T {
    RUNNING.borrow_mut().push((object.id(), name.clone(), magic));
    let outcome = action();
    // Fibers can end their calls in any order.
    if let Some(position) = position(object, name, magic) {
        RUNNING.borrow_mut().remove(position);
    }
    outcome
}

/// Calls the magic method with the name and perhaps a value, if it is available. A returned reference is kept.
pub(super) fn call(
    ctx: &mut Ctx,
    object: &Object,
    name: &Str,
    magic: Magic,
    value: Option<&Value>,
) -> Result<Option<Value>> {
    let Some(method) = available(object, name, magic) else { return Ok(None) };
    let arguments = [name.into(), value.cloned().unwrap_or_default()];
    let arguments = &arguments[..1 + usize::from(value.is_some())];
    guarded(object, name, magic, || ctx.call_raw(&Callable::method(method, object), arguments)).map(Some)
}
