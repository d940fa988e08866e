//! Operations that resolve a callee, pass it arguments and call it.

use std::cell::OnceCell;

use phpc_abi::decl::flag;
use phpc_abi::operator_like::is_operator_like;
use phpc_abi::ops::ArgumentMode;

use super::loading::running_unit;
use crate::call::arguments::{self, Gathered};
use crate::call::{Cache, invoke, method as methods, method_cache, named_position, resolve, stack, table};
use crate::class::{self, MethodLookup};
use crate::closure::Closure;
use crate::prelude::*;

pub fn function_named(ctx: &mut Ctx, name: Operand, fallback: u32, cache: &Cache) -> Result<Callable> {
    // SAFETY: only the lines below fill this cache.
    if let Some(function) = unsafe { cache.load(0) } {
        return Ok(Callable::function(function));
    }
    let name = name.read_str(ctx)?;
    let global = || {
        let function = table::find(&crate::constant::unqualified(&name)).filter(|_| fallback != 0)?;
        // These two behave otherwise when PHP cannot tell while compiling that they are the ones meant.
        Some(if function.name.starts_with(b"call_user_func") { resolve::for_dynamic_call(function) } else { function })
    };
    let Some(function) = table::find(&name).or_else(global) else {
        return Err(ctx.error(text!("Call to undefined function {}()", name)));
    };
    cache.store(0, function);
    Ok(Callable::function(function))
}

#[inline]
pub fn callee_of(ctx: &mut Ctx, callable: Operand) -> Result<Callable> {
    if let Some(callable) = callable.peek().as_object().and_then(Callable::invoking) {
        return Ok(callable);
    }
    let callable = callable.read(ctx)?;
    resolve::for_call(ctx, &callable)
}

fn method_name(ctx: &mut Ctx, name: Operand) -> Result<Str> {
    if let Value::Str(name) = name.read(ctx)? { Ok(name) } else { Err(ctx.error("Method name must be a string")) }
}

#[inline]
pub fn method(ctx: &mut Ctx, object: Operand, name: Operand, cache: &Cache) -> Result<Callable> {
    if let Some(function) = object.peek().as_object().and_then(|object| method_cache::find(cache, object.class()))
        && let Value::Object(object) = object.peek()
    {
        return Ok(Callable::bound(function, object.clone()));
    }
    find_method(ctx, object, name, cache)
}

#[inline(never)]
fn find_method(ctx: &mut Ctx, object: Operand, name: Operand, cache: &Cache) -> Result<Callable> {
    let is_cacheable = name.is_literal(ctx);
    if let (false, Value::Object(object), Value::Str(name)) = (is_cacheable, object.peek(), name.peek())
        && let MethodLookup::Found(function) = class::find_method(object.class(), name, ctx.frame().scope())
    {
        return Ok(Callable::method(function, object));
    }
    let name = method_name(ctx, name)?;
    let object = match object.read(ctx)? {
        Value::Object(object) => object,
        other => return Err(ctx.error(text!("Call to a member function {}() on {}", name, other.type_name()))),
    };
    let callable = methods::of_object(ctx, &object, &name)?;
    let is_plain = callable.this().is_some_and(|this| this.is(&object))
        && callable.magic_call().is_none()
        && object.state::<Closure>().is_none();
    if is_cacheable && is_plain {
        method_cache::remember(cache, object.class(), callable.target());
    }
    Ok(callable)
}

/// The last two words of the cache are a class and its method that is not static.
#[inline]
pub fn static_method(ctx: &mut Ctx, class: Class, name: Operand, forward: u32, cache: &Cache) -> Result<Callable> {
    let frame = ctx.frame();
    let called = if forward != 0 { frame.called_class().unwrap_or(class) } else { class };
    // SAFETY: only the lines below fill this cache.
    match (unsafe { (cache.load(1), cache.load(3)) }, frame.this()) {
        ((Some(function), _), _) if cache.holds(0, class) => return Ok(Callable::static_method(function, called)),
        ((_, Some(function)), Some(this)) if cache.holds(2, class) && (forward != 0 || this.instance_of(class)) => {
            return Ok(Callable::bound(function, this.clone()));
        }
        _ => {}
    }
    let is_literal = name.is_literal(ctx);
    let name = method_name(ctx, name)?;
    if is_literal && name.eq_ignore_ascii_case(b"__construct") {
        check_parent_constructor(ctx, class)?;
    }
    let callable = methods::of_class(ctx, class, &name, frame.this(), called)?;
    if is_literal && callable.magic_call().is_none() && !class.is_trait() {
        let entry = if callable.this().is_some() { 2 } else { 0 };
        cache.store(entry, class);
        cache.store(entry + 1, callable.target());
    }
    Ok(callable)
}

fn check_parent_constructor(ctx: &mut Ctx, class: Class) -> Result<()> {
    let Some(constructor) = class.magic(class::Magic::Construct) else {
        return Err(ctx.error("Cannot call constructor"));
    };
    if constructor.is(flag::PRIVATE) && ctx.frame().this().is_some_and(|this| Some(this.class()) != constructor.scope) {
        return Err(ctx.error(text!("Cannot call private {}::__construct()", class.display_name())));
    }
    Ok(())
}

unsafe extern "C" fn ignore_arguments(frame: Frame, result: *mut Value) -> u32 {
    // SAFETY: this is a builtin's entry.
    unsafe { crate::builtin::Call::enter(frame).1.leave(Ok(Value::Null), result) }
}

pub fn constructor(ctx: &mut Ctx, object: Operand, cache: &Cache) -> Result<Callable> {
    static ABSENT: Global<OnceCell<Func>> = Global::new(OnceCell::new());
    let Value::Object(object) = object.read_quiet() else { unreachable!() };
    if let Some(function) = method_cache::find(cache, object.class()) {
        return Ok(Callable::bound(function, object));
    }
    let function = match class::find_constructor(object.class(), ctx.scope()) {
        MethodLookup::Found(function) => function,
        MethodLookup::Inaccessible(function) => return Err(methods::inaccessible(ctx, "", function, &function.name)),
        MethodLookup::Missing => ABSENT.get_or_init(|| Function::internal(b"__construct", 0, Some(ignore_arguments))),
    };
    method_cache::remember(cache, object.class(), function);
    Ok(Callable::bound(function, object))
}

pub fn takes_reference(_: &mut Ctx, callee: &Callable, position: u32, name: Option<Operand>) -> bool {
    let function = callee.target();
    let position = match name.as_ref().and_then(|name| name.peek().as_str()) {
        _ if function.ref_mask == 0 => None,
        Some(name) => named_position(function, name),
        None => Some(position as usize),
    };
    position.is_some_and(|position| function.takes_reference(position))
}

pub fn pass_variable(
    ctx: &mut Ctx,
    callee: &Callable,
    position: u32,
    name: Option<Operand>,
    variable: Place,
) -> Result<Value> {
    if takes_reference(ctx, callee, position, name) {
        Ok(variable.get_mut().make_ref().into())
    } else {
        variable.read(ctx)
    }
}

pub fn call(ctx: &mut Ctx, callee: &Callable, arguments: Operands) -> Result<Value> {
    let function = callee.target();
    let is_quiet = |(position, operand): (usize, &Operand)| match function.takes_reference(position) {
        true => operand.raw().is_ref() || operand.mode() == ArgumentMode::Variable,
        false => !operand.raw().is_undef(),
    };
    if arguments.len() > stack::WORDS_IN_GAP || !arguments.iter().enumerate().all(is_quiet) {
        return call_with_checks(ctx, callee, arguments);
    }
    let frame = invoke::push(ctx, function, callee.owner_word(), callee.receiver(), arguments.len())?;
    for (position, operand) in arguments.enumerate() {
        let argument = match function.takes_reference(position) {
            true => Value::Ref(operand.place().get_mut().make_ref()),
            false => operand.read_quiet(),
        };
        // SAFETY: `push` made room for the arguments, past the end of the list.
        unsafe { frame.slot(position).write(argument) };
    }
    invoke::run(frame)
}

#[inline(never)]
fn call_with_checks(ctx: &mut Ctx, callee: &Callable, arguments: Operands) -> Result<Value> {
    // Reading an argument can run an error handler, whose frames would overwrite the list.
    let operands: Vec<Operand> = arguments.collect();
    let (function, mut passed, mut was_unset) = (callee.target(), Vec::with_capacity(operands.len()), false);
    for (position, operand) in operands.into_iter().enumerate() {
        let mode = operand.mode();
        was_unset |= operand.raw().is_undef() && !function.takes_reference(position);
        passed.push(arguments::pass_operand(ctx, function, position, operand, mode)?);
    }
    // PHP makes up the entry in a trace for such a call from its variables, and has none if one is unset.
    let is_untraced = was_unset
        && function.is_builtin()
        && function.scope.is_none()
        && !function.is_called_dynamically()
        && str::from_utf8(&function.name).is_ok_and(|name| is_operator_like(name, passed.len()));
    let marks = if is_untraced { crate::call::frame::UNTRACED } else { 0 };
    invoke::call_prepared(ctx, function, callee.owner_word(), callee.receiver(), passed, None, marks)
}

fn gathered(callee: &Callable, arguments: Operand) -> Gathered {
    let Value::Array(arguments) = arguments.read_quiet() else { unreachable!() };
    Gathered { function: callee.target(), arguments }
}

pub fn add_argument(
    ctx: &mut Ctx,
    callee: &Callable,
    arguments: Operand,
    name: Option<Operand>,
    value: Operand,
    mode: u32,
) -> Result<Value> {
    let mut gathered = gathered(callee, arguments);
    let name = name.map(|name| name.read_str(ctx)).transpose()?;
    let position = gathered.position(ctx, name.as_ref())?;
    let value = arguments::pass_operand(ctx, callee.target(), position, value, ArgumentMode::from_immediate(mode))?;
    gathered.add(name, value);
    Ok(gathered.arguments.into())
}

pub fn spread_arguments(ctx: &mut Ctx, callee: &Callable, arguments: Operand, source: Place) -> Result<Value> {
    let mut gathered = gathered(callee, arguments);
    if let Value::Array(array) = source.through_ref().get_mut() {
        gathered.spread_array(ctx, array)?;
        return Ok(gathered.arguments.into());
    }
    match source.read(ctx)? {
        Value::Object(object) if object.can_be_unpacked() => gathered.spread_traversable(ctx, &object)?,
        other => {
            return Err(
                ctx.type_error(text!("Only arrays and Traversables can be unpacked, {} given", other.type_name()))
            );
        }
    }
    Ok(gathered.arguments.into())
}

pub fn call_with_array(ctx: &mut Ctx, callee: &Callable, arguments: Operand) -> Result<Value> {
    ctx.call_with_keys(callee, gathered(callee, arguments).arguments, true)
}

#[inline]
pub fn check_discard(ctx: &mut Ctx, callee: &Callable) -> Result<()> {
    let function = callee.magic_call().map_or(callee.target(), |(function, _)| function);
    if function.is(flag::NO_DISCARD) { warn_discarded(ctx, callee, function) } else { Ok(()) }
}

#[cold]
fn warn_discarded(ctx: &mut Ctx, callee: &Callable, function: Func) -> Result<()> {
    let (notes, unit) = (function.signature().notes.as_ref(), function.body.unit);
    // `#[SeesDiscard]` sets the flag, and leaves no attribute.
    if function.is_builtin() && notes.is_none() {
        ctx.note_discarded_call();
        return Ok(());
    }
    let [message] = ctx.attribute_strings(b"NoDiscard", [b"message"], notes, unit, function.scope)?;
    let name = callee.magic_call().map_or(&function.name, |(_, name)| name);
    let subject =
        function.scope.map_or(text!("function {}", name), |class| text!("method {}::{}", class.display_name(), name));
    ctx.raise(
        if function.is_builtin() { level::WARNING } else { level::USER_WARNING },
        text!(
            "The return value of {}() should either be used or intentionally ignored by casting it as (void){}",
            subject,
            message.map(|message| text!(", {}", message)).unwrap_or_default()
        ),
    )
}

pub fn callee_to_closure(ctx: &mut Ctx, callee: &Callable, in_constant: u32) -> Result<Value> {
    if in_constant != 0 && callee.magic_call().is_some() {
        return Err(ctx.error(
            "Creating a callable for the magic __callStatic() method is not supported in constant expressions",
        ));
    }
    Ok(Closure::from_callable(callee).into())
}

pub fn new_closure(ctx: &mut Ctx, function: u32, captured: Operands, cache: &Cache) -> Value {
    let frame = ctx.frame();
    // SAFETY: only the next line fills this cache, which is of one function instance and so of one scope.
    let function = unsafe { cache.load(0) }.unwrap_or_else(|| {
        let function = running_unit(ctx).body(function).shared_instance(frame.scope());
        cache.store(0, function);
        function
    });
    let capture = |(operand, &(_, by_ref)): (Operand, &(_, bool))| {
        if by_ref { operand.place().get_mut().make_ref().into() } else { operand.into_raw().into_plain() }
    };
    let captured = match captured.len() {
        0 => Box::default(),
        _ => captured.zip(&function.signature().captures).map(capture).collect(),
    };
    let target = match (frame.this(), frame.called_class()) {
        (Some(this), _) if !function.is(flag::STATIC) => Callable::bound(function, this.clone()),
        (_, Some(class)) => Callable::static_method(function, class),
        (_, None) => Callable::function(function),
    };
    Closure::create(target, captured, Vec::new()).into()
}
