//! The checks of parameters and return values.
//!
//! A cache keeps a supertype that the declared type admits, which generated code tests for.

use phpc_abi::decl::{TypeDecl, flag, keyword};

use super::{Context, admits, admitting_class, coerce, describe, relative_class, to_text};
use crate::call::Cache;
use crate::class::ClassInfo;
use crate::prelude::*;
use crate::value::{Operand, Place};

const SUPERTYPE: usize = 0;

#[inline(always)]
fn is_cached(cache: &Cache, value: &Value) -> bool {
    let Value::Object(object) = value else { return false };
    // SAFETY: only `remember` writes this word.
    unsafe { cache.load::<ClassInfo>(SUPERTYPE) }.is_some_and(|supertype| object.class().relate_to(supertype))
}

/// Whether the value passes by one of the type's classes.
fn remember(cache: &Cache, ty: &TypeDecl, value: &Value, scope: Option<Class>) -> bool {
    let Value::Object(object) = value else { return false };
    let supertype = admitting_class(ty, object, scope).inspect(|supertype| {
        object.class().relate_to(supertype);
        cache.store(SUPERTYPE, *supertype);
    });
    supertype.is_some()
}

/// Ends the program if the type has a `self` or `parent` that means nothing.
fn require_scope(ctx: &mut Ctx, ty: &TypeDecl, scope: Option<Class>) {
    if let Some(name) = ty.classes.iter().flatten().find(|name| relative_class(name, scope) == Some(None)) {
        let reason = if scope.is_some() { "current class scope has no parent" } else { "no class scope is active" };
        ctx.fatal(text!("Cannot access \"{}\" when {}", name, reason));
    }
}

/// Makes a value fit, or what it refers to unless typed properties depend on that.
fn conform_through(ctx: &mut Ctx, ty: &TypeDecl, value: &mut Value, context: Context, strict: bool) -> Result<bool> {
    if admits(ty, value.peek(), context) {
        return Ok(true);
    }
    if value.peek().as_object().is_some() {
        require_scope(ctx, ty, context.scope);
    }
    let mut plain = value.to_plain();
    if ty.keywords & keyword::CALLABLE != 0 && Callable::resolve(ctx, &plain)?.is_ok() {
        return Ok(true);
    }
    if value.as_reference().is_some_and(Ref::is_typed) || !coerce(ctx, ty, &mut plain, strict)? {
        return Ok(false);
    }
    value.peek_mut().set(plain);
    Ok(true)
}

fn context_of(frame: Frame) -> Context {
    Context { scope: frame.scope(), called: frame.called_class() }
}

/// Checks and coerces an argument of the running function.
pub fn check_argument(ctx: &mut Ctx, function: Func, index: usize, value: &mut Value) -> Result<()> {
    let parameter = &function.signature().params[index.min(function.param_count as usize)];
    let Some(ty) = &parameter.ty else { return Ok(()) };
    let frame = ctx.frame();
    if conform_through(ctx, ty, value, context_of(frame), ctx.caller_is_strict())? {
        return Ok(());
    }
    let name = if parameter.flags & flag::VARIADIC == 0 { text!(" (${})", &parameter.name[..]) } else { Str::new() };
    let mut message = text!(
        "{}(): Argument #{}{} must be of type {}, {} given",
        function
            .scope
            .filter(|class| class.has(flag::ANONYMOUS))
            .map_or_else(|| function.qualified_name(), |class| class.display_name().into()),
        index + 1,
        name,
        to_text(ty, function.scope),
        value.peek().type_name()
    );
    if let Some(caller) = frame.previous()
        && let Some(unit) = caller.function().body.unit
    {
        message.append(text!(", called in {} on line {}", unit.path, caller.line()));
    }
    Err(ctx.type_error(message))
}

pub fn check_param(ctx: &mut Ctx, variable: Place, index: u32, cache: &Cache) -> Result<()> {
    if is_cached(cache, variable.get().peek()) {
        return Ok(());
    }
    let function = ctx.frame().function();
    let Some(ty) = &function.signature().params[index as usize].ty else { return Ok(()) };
    if variable.get().peek().has_tag(ty.accepted_tags()) || remember(cache, ty, variable.get().peek(), function.scope) {
        return Ok(());
    }
    let mut value = variable.get().clone();
    check_argument(ctx, function, index as usize, &mut value)?;
    variable.set(value);
    Ok(())
}

pub fn check_return(ctx: &mut Ctx, value: Option<Operand>, cache: &Cache) -> Result<Value> {
    let frame = ctx.frame();
    let function = frame.function();
    let takes_null = |ty: &TypeDecl| ty.keywords & keyword::NULL != 0;
    let mut value = match value {
        Some(value) if function.is(flag::BY_REF) && value.raw().is_ref() => value.into_raw(),
        // PHP reads an unset variable once to check it, and again to return it.
        Some(value) if value.raw().is_undef() && function.signature().return_type.as_ref().is_some_and(takes_null) => {
            value.place().warn_undefined(ctx)?;
            value.read(ctx)?
        }
        Some(value) => value.read(ctx)?,
        None => return Err(return_mismatch(ctx, None)),
    };
    if is_cached(cache, value.peek()) {
        return Ok(value);
    }
    let Some(ty) = &function.signature().return_type else { return Ok(value) };
    let passes = value.peek().has_tag(ty.accepted_tags())
        || remember(cache, ty, value.peek(), function.scope)
        || conform_through(ctx, ty, &mut value, context_of(frame), function.is(flag::STRICT_TYPES))?;
    if passes { Ok(value) } else { Err(return_mismatch(ctx, Some(value.peek()))) }
}

#[cold]
fn return_mismatch(ctx: &mut Ctx, value: Option<&Value>) -> Thrown {
    let frame = ctx.frame();
    let (name, ty) = (frame.function().qualified_name(), frame.function().signature().return_type.as_ref());
    ctx.type_error(match ty.filter(|ty| ty.keywords & keyword::NEVER == 0) {
        Some(ty) => {
            let given = value.map_or_else(|| "none".into(), Value::type_name);
            text!("{}(): Return value must be of type {}, {} returned", name, describe(ty, context_of(frame)), given)
        }
        None => {
            let kind = if frame.scope().is_some() { "method" } else { "function" };
            text!("{}(): never-returning {} must not implicitly return", name, kind)
        }
    })
}
