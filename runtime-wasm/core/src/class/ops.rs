//! The operations that name classes, read their constants, and make and test their objects.

use phpc_abi::decl::flag;

use super::{ClassInfo, declaring, registry};
use crate::call::Cache;
use crate::object;
use crate::prelude::*;

/// The words of the cache of `instanceof`.
const TESTED: usize = 0;
/// One more than the number of classes' names when this one last meant nothing.
const MISSING_AMONG: usize = 1;

pub fn class_named(ctx: &mut Ctx, name: Operand, kind: u32, cache: &Cache) -> Result<Class> {
    // SAFETY: only the lines below fill this cache.
    if let Some(class) = unsafe { cache.load(0) } {
        return Ok(class);
    }
    let is_literal = name.is_literal(ctx);
    let name = name.read_str(ctx)?;
    let class = ctx.require_kind(&name, ["Class", "Interface", "Trait"][kind as usize])?;
    if is_literal {
        cache.store(0, class);
    }
    Ok(class)
}

pub fn scope_name(ctx: &mut Ctx, keyword: Operand, in_constant: u32) -> Result<Value> {
    let keyword = keyword.read_str(ctx)?;
    let frame = ctx.frame();
    let class = match &keyword[..] {
        b"self" => frame.scope(),
        b"parent" => frame.scope().and_then(|scope| scope.parent()),
        _ => frame.called_class(),
    };
    let reason = match frame.scope() {
        Some(_) => "when current class scope has no parent",
        None if in_constant != 0 => "when no class scope is active",
        None => "in the global scope",
    };
    class.map(|class| class.name().into()).ok_or_else(|| ctx.error(text!("Cannot use \"{}\" {}", keyword, reason)))
}

pub fn check_constant_base(ctx: &mut Ctx, base: Operand, is_property: u32) -> Result<()> {
    match base.peek().as_object() {
        Some(_) if is_property == 0 => Err(ctx.error("Cannot use [] on objects in constant expression")),
        Some(object) if !object.is_enum() => {
            Err(ctx.error("Fetching properties on non-enums in constant expressions is not allowed"))
        }
        _ => Ok(()),
    }
}

#[cold]
fn not_a_class_name(ctx: &mut Ctx) -> Thrown {
    ctx.error("Class name must be a valid object or a string")
}

pub fn class_of(ctx: &mut Ctx, value: Operand) -> Result<Class> {
    match value.read(ctx)? {
        Value::Object(object) => Ok(object.class()),
        Value::Str(name) => ctx.require_class(&name),
        _ => Err(not_a_class_name(ctx)),
    }
}

#[cold]
fn outside_class(ctx: &mut Ctx, keyword: &str) -> Thrown {
    ctx.error(text!("Cannot access \"{}\" when no class scope is active", keyword))
}

pub fn self_class(ctx: &mut Ctx) -> Result<Class> {
    ctx.frame().scope().ok_or_else(|| outside_class(ctx, "self"))
}

pub fn parent_class(ctx: &mut Ctx) -> Result<Class> {
    let scope = ctx.frame().scope().ok_or_else(|| outside_class(ctx, "parent"))?;
    scope.parent().ok_or_else(|| ctx.error("Cannot access \"parent\" when current class scope has no parent"))
}

pub fn static_class(ctx: &mut Ctx) -> Result<Class> {
    ctx.frame().called_class().ok_or_else(|| outside_class(ctx, "static"))
}

pub fn class_name(_: &mut Ctx, class: Class) -> Value {
    class.name().into()
}

pub fn object_class_name(ctx: &mut Ctx, object: Operand) -> Result<Value> {
    match object.read(ctx)? {
        Value::Object(object) => Ok(object.class().name().into()),
        other => Err(ctx.type_error(text!("Cannot use \"::class\" on {}", other.type_name()))),
    }
}

pub fn declare_class(ctx: &mut Ctx, index: u32) -> Result<Class> {
    let unit = ctx.frame().function().body.unit.expect("only compiled code runs operations");
    declaring::declare(ctx, unit, index)
}

pub fn class_constant(ctx: &mut Ctx, class: Class, name: Operand, cache: &Cache) -> Result<Value> {
    // SAFETY: only the lines below fill this cache.
    if let Some(value) = unsafe { cache.load::<Value>(1) }.filter(|_| cache.holds(0, class)) {
        return Ok(value.clone());
    }
    let (is_literal, function) = (name.is_literal(ctx), ctx.frame().function());
    let name = match name.read(ctx)? {
        Value::Str(name) if name.eq_ignore_ascii_case(b"class") => return Ok(class.name().into()),
        Value::Str(name) => name,
        other => {
            return Err(ctx.type_error(text!("Cannot use value of type {} as class constant name", other.tag_name())));
        }
    };
    let is_initializer = function.is(flag::INITIALIZER);
    let written = if is_initializer && function.scope == Some(class) { b"self" } else { class.display_name() };
    let constant = ctx.visible_constant(class, written, &name, function.scope)?;
    if !is_initializer && class.decl.backing_type.is_some() && !class.is_builtin() {
        class.evaluate_members(ctx)?;
    }
    let value = constant.fetch(ctx, is_initializer.then_some(written))?;
    if is_literal && !constant.is(flag::DEPRECATED) {
        cache.store(0, class);
        cache.store::<Value>(1, constant.slot.peek());
    }
    Ok(value)
}

pub fn instance_of_named(ctx: &mut Ctx, value: Operand, name: Operand, cache: &Cache) -> Result<bool> {
    let class = value.peek().as_object().map(Object::class);
    // SAFETY: only the lines below fill this word.
    let mut tested = unsafe { cache.load::<ClassInfo>(TESTED) };
    if value.peek().is_undef() {
        value.place().warn_undefined(ctx)?;
    }
    if tested.is_none() && cache.0[MISSING_AMONG].get() != registry::name_count() + 1 {
        let is_literal = name.is_literal(ctx);
        tested = match name.read(ctx)? {
            Value::Str(name) => ctx.find_class(&name),
            Value::Object(object) => Some(object.class()),
            _ => return Err(not_a_class_name(ctx)),
        };
        match tested {
            _ if !is_literal => {}
            Some(tested) => cache.store(TESTED, tested),
            None => cache.0[MISSING_AMONG].set(registry::name_count() + 1),
        }
    }
    Ok(class.zip(tested).is_some_and(|(class, tested)| class.relate_to(tested)))
}

pub fn instance_of(ctx: &mut Ctx, value: Operand, class: Class) -> Result<bool> {
    match value.peek() {
        Value::Object(object) => Ok(object.instance_of(class)),
        _ => value.read(ctx).map(|_| false),
    }
}

#[inline]
pub fn new(ctx: &mut Ctx, class: Class) -> Result<Value> {
    if !class.is_plain()
        && let Some(message) = class.behavior.refusal
    {
        return Err(ctx.error(message));
    }
    ctx.instantiate_unconstructed(class).map(Value::Object)
}

#[inline]
pub fn constructed(_: &mut Ctx, object: Operand) -> Value {
    object.peek().as_object().into_iter().for_each(Object::mark_constructed);
    object.into_raw()
}

pub fn clone(ctx: &mut Ctx, object: Operand, properties: Option<Operand>) -> Result<Value> {
    let refuse = |ctx: &mut Ctx, argument: &str, given: Value| {
        ctx.type_error(text!("clone(): Argument {}, {} given", argument, given.type_name()))
    };
    let object = match object.read(ctx)? {
        Value::Object(object) => object,
        other => return Err(refuse(ctx, "#1 ($object) must be of type object", other)),
    };
    let changes = match properties.map(|properties| properties.read(ctx)).transpose()? {
        None => None,
        Some(Value::Array(changes)) => Some(changes),
        Some(other) => return Err(refuse(ctx, "#2 ($withProperties) must be of type array", other)),
    };
    object::clone_with(ctx, &object, changes.as_ref()).map(Value::Object)
}

pub fn this(ctx: &mut Ctx) -> Result<Value> {
    let this = ctx.frame().this().cloned();
    this.map(Value::Object).ok_or_else(|| ctx.error("Using $this when not in object context"))
}

pub fn has_this(ctx: &mut Ctx) -> bool {
    ctx.frame().this().is_some()
}
