//! Finding the target of a method call, with `__call` and `__callStatic` behind it.

use std::cell::OnceCell;

use phpc_abi::decl::flag;

use crate::class::{self, Magic, MethodLookup};
use crate::closure::Closure;
use crate::prelude::*;

/// The elements of the array that owns a call through `__call`.
const MAGIC_FUNCTION: i64 = 0;
const MAGIC_NAME: i64 = 1;
/// An iterator can be made to wrap itself.
const MAX_DELEGATES: usize = 1 << 16;

/// The function that stands in for a missing method, until the arguments are known.
pub(crate) fn trampoline() -> Func {
    static TRAMPOLINE: Global<OnceCell<Func>> = Global::new(OnceCell::new());
    TRAMPOLINE.get_or_init(|| Function::internal(b"__call", flag::PUBLIC | flag::VARIADIC, Some(enter_trampoline)))
}

fn magic_parts(owner: &Array) -> Option<(Func, &Str)> {
    match (owner.get(&Key::Int(MAGIC_FUNCTION))?, owner.get(&Key::Int(MAGIC_NAME))?) {
        // SAFETY: `Callable::magic` stored the address of a function.
        (Value::Int(address), Value::Str(name)) => Some((unsafe { &*(*address as usize as *const Function) }, name)),
        _ => None,
    }
}

/// Turns the frame into one for the magic method, so that no trace shows the trampoline.
unsafe extern "C" fn enter_trampoline(frame: Frame, result: *mut Value) -> u32 {
    // SAFETY: a trampoline is only ever called with its array as the owner, and with its arguments in the slots. The
    // stack keeps room past any frame for two more.
    unsafe {
        let (function, name) = magic_parts(&*frame.header().owner.as_ptr().cast()).expect("a trampoline's owner");
        let mut arguments: Array = (0..frame.argument_count()).map(|index| frame.slot(index).read()).collect();
        for (key, value) in frame.take_extra().iter().flat_map(Array::iter) {
            arguments.insert(key, value.clone());
        }
        let on_stack = if frame.has(super::frame::ON_HEAP) { frame.top() } else { frame.address() };
        let frame = super::stack::write_header(on_stack, function, 0, frame.receiver(), frame.previous());
        frame.header().info.set(2);
        frame.slot(0).write(Value::Str(name.clone()));
        frame.slot(1).write(Value::Array(arguments));
        (function.entry)(frame, result)
    }
}

impl Callable {
    /// A call of the method `name` through `__call`, or without `this` through `__callStatic`.
    pub fn magic(function: Func, name: &Str, this: Option<&Object>, class: Class) -> Self {
        let address = Value::Int(std::ptr::from_ref(function) as usize as i64);
        let parts = [address, Value::Str(name.clone()), this.cloned().map_or(Value::Null, Value::Object)];
        let receiver = this.map_or(Receiver::class(class), Receiver::object);
        Self::owned_by_array(trampoline(), parts.into_iter().collect(), receiver)
    }

    /// For such a call, the magic method and the name.
    pub fn magic_call(&self) -> Option<(Func, &Str)> {
        if let Value::Array(owner) = self.owner() { magic_parts(owner) } else { None }
    }

    /// What `$object(…)` calls.
    #[inline]
    pub fn invoking(object: &Object) -> Option<Self> {
        if let Some(closure) = Closure::of(object) {
            return Some(closure.callable(object));
        }
        Some(Self::method(object.class().magic(Magic::Invoke)?, object))
    }
}

#[cold]
pub(crate) fn undefined(ctx: &mut Ctx, class: Class, name: &Str) -> Thrown {
    ctx.error(text!("Call to undefined method {}::{}()", class.display_name(), name))
}

/// `kind` is `"method "`, or empty for a constructor.
#[cold]
pub(crate) fn inaccessible(ctx: &mut Ctx, kind: &str, function: Func, name: &Str) -> Thrown {
    let from = class::describe_scope(ctx.scope());
    let class = function.scope.map_or(&[][..], |class| class.display_name());
    ctx.error(text!("Call to {} {}{}::{}() from {}", class::visibility(function.flags), kind, class, name, from))
}

/// What answers for a method that is missing or out of reach.
pub(crate) fn instance_fallback(object: &Object, name: &Str) -> Option<Callable> {
    let class = object.class();
    if let Some(closure) = object.state::<Closure>().filter(|_| name.eq_ignore_ascii_case(b"__invoke")) {
        return Some(closure.invoker(object));
    }
    if let Some(function) = class.magic(Magic::Call) {
        return Some(Callable::magic(function, name, Some(object), class));
    }
    if let Some(function) = object.native()?.extra_method(name) {
        return Some(Callable::method(function, object));
    }
    let delegates = std::iter::successors(object.native()?.delegate(), |object| object.native()?.delegate());
    delegates.take(MAX_DELEGATES).find_map(|delegate| match class::find_method(delegate.class(), name, None) {
        MethodLookup::Found(function) => Some(Callable::method(function, &delegate)),
        _ => Some(Callable::magic(delegate.class().magic(Magic::Call)?, name, Some(&delegate), delegate.class())),
    })
}

/// The same for `class::name()`, where `this` is the caller's.
pub(crate) fn static_fallback(class: Class, name: &Str, this: Option<&Object>, called: Class) -> Option<Callable> {
    match this.filter(|this| class.magic(Magic::Call).is_some() && this.instance_of(class)) {
        Some(this) => instance_fallback(this, name),
        None => Some(Callable::magic(class.magic(Magic::CallStatic)?, name, None, called)),
    }
}

fn refuse(ctx: &mut Ctx, lookup: MethodLookup, class: Class, name: &Str) -> Thrown {
    match lookup {
        MethodLookup::Inaccessible(function) => inaccessible(ctx, "method ", function, name),
        _ => undefined(ctx, class, name),
    }
}

/// `$object->name(…)`.
pub(crate) fn of_object(ctx: &mut Ctx, object: &Object, name: &Str) -> Result<Callable> {
    match class::find_method(object.class(), name, ctx.scope()) {
        MethodLookup::Found(function) => Ok(Callable::method(function, object)),
        lookup => match instance_fallback(object, name) {
            Some(callable) => Ok(callable),
            None => Err(match object.native().and_then(|native| native.why_no_methods(object)) {
                Some(reason) => ctx.error(reason),
                None => refuse(ctx, lookup, object.class(), name),
            }),
        },
    }
}

/// `class::name(…)`. A method that is not static takes `this`, and a static one is called on `called`.
pub(crate) fn of_class(
    ctx: &mut Ctx,
    class: Class,
    name: &Str,
    this: Option<&Object>,
    called: Class,
) -> Result<Callable> {
    let lookup = class::find_static_method(class, name, ctx.scope());
    let callable = match lookup {
        MethodLookup::Found(function) if function.is(flag::ABSTRACT) => {
            return Err(ctx.error(text!("Cannot call abstract method {}()", function.qualified_name())));
        }
        MethodLookup::Found(function) if function.is(flag::STATIC) => Callable::static_method(function, called),
        MethodLookup::Found(function) => match this.filter(|this| this.instance_of(class)) {
            Some(this) => Callable::bound(function, this.clone()),
            None => return Err(not_static(ctx, function.qualified_name())),
        },
        _ => match static_fallback(class, name, ctx.frame().this(), called) {
            Some(callable) if callable.magic_call().is_some_and(|(magic, _)| magic.is(flag::ABSTRACT)) => {
                return Err(ctx.error(text!("Cannot call abstract method {}::{}()", class.display_name(), name)));
            }
            Some(callable) => callable,
            None => return Err(refuse(ctx, lookup, class, name)),
        },
    };
    let (function, name) = callable.magic_call().unwrap_or((callable.target(), &callable.target().name));
    if let Some(scope) = function.scope.filter(|scope| scope.has(flag::TRAIT)) {
        ctx.deprecated(text!(
            "Calling static trait method {}::{} is deprecated, it should only be called on a class using the trait",
            scope.display_name(),
            name
        ))?;
    }
    Ok(callable)
}

pub(crate) fn not_static(ctx: &mut Ctx, qualified_name: Str) -> Thrown {
    ctx.error(text!("Non-static method {}() cannot be called statically", qualified_name))
}
