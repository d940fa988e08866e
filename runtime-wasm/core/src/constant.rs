//! Global constants, and the evaluation of constant expressions.

use phpc_abi::codec::Lazy;
use phpc_abi::decl::{AttributeDecl, ConstExpr, Notes};

use crate::builtin;
use crate::prelude::*;
use crate::registry::Registry;
use crate::unit::Unit;

/// A constant that the program has defined.
pub struct UserConstant {
    pub name: Str,
    pub value: Value,
    pub unit: Option<&'static Unit>,
    pub notes: Option<&'static Lazy<Notes>>,
    pub is_deprecated: bool,
}

static DEFINED: Global<Registry<UserConstant>> = Global::new(Registry::new());

const HALT_OFFSET: &str = "__COMPILER_HALT_OFFSET__";

/// A namespace is in any letter case, and the rest of the name as it was written.
fn key(name: &Str) -> Str {
    match name.iter().rposition(|&byte| byte == b'\\') {
        Some(slash) => Str::concat(&[&name[..slash].to_ascii_lowercase(), &name[slash..]]),
        None => name.clone(),
    }
}

fn keyword(name: &[u8]) -> Option<Value> {
    let keywords = [(&b"null"[..], Value::Null), (b"true", Value::Bool(true)), (b"false", Value::Bool(false))];
    keywords.into_iter().find(|(keyword, _)| name.eq_ignore_ascii_case(keyword)).map(|(_, value)| value)
}

fn halt_offset(ctx: &Ctx, name: &Str) -> Option<Value> {
    let unit = ctx.user_frame().filter(|_| *name == HALT_OFFSET)?.function().body.unit?;
    unit.decl.halt_offset.map(Value::from)
}

fn offered(name: &[u8]) -> Option<&'static builtin::BuiltinConstant> {
    builtin::constant(name).filter(|_| !crate::request::lacks(name))
}

pub fn user_constant(name: &Str) -> Option<&'static UserConstant> {
    DEFINED.get(&key(name))
}

/// In the order of their definition.
pub fn user_constants() -> Vec<&'static UserConstant> {
    DEFINED.items()
}

pub fn is_defined(ctx: &Ctx, name: &Str) -> bool {
    user_constant(name).is_some()
        || offered(name).is_some()
        || keyword(name).or_else(|| halt_offset(ctx, name)).is_some()
}

/// Warns and gives false if the name is taken.
pub fn define(ctx: &mut Ctx, name: Str, value: Value, notes: Option<&'static Lazy<Notes>>) -> Result<bool> {
    if name == HALT_OFFSET || is_defined(ctx, &name) {
        ctx.warning(text!("Constant {} already defined, this will be an error in PHP 9", key(&name)))?;
        return Ok(false);
    }
    let attributes = notes.map(|notes| notes.get().attributes).unwrap_or_default();
    let is_deprecated = attributes.iter().any(|attribute| attribute.name.eq_ignore_ascii_case(b"Deprecated"));
    let unit = ctx.user_frame().and_then(|frame| frame.function().body.unit);
    DEFINED.insert(key(&name), Box::leak(Box::new(UserConstant { name, value, unit, notes, is_deprecated })));
    Ok(true)
}

/// The value, after any deprecation, and whether it was found without one.
fn read(ctx: &mut Ctx, name: &Str) -> Result<Option<(Value, bool)>> {
    if let Some(constant) = user_constant(name) {
        if constant.is_deprecated {
            warn_deprecated(ctx, constant)?;
        }
        return Ok(Some((constant.value.clone(), !constant.is_deprecated)));
    }
    let Some(constant) = offered(name) else {
        return Ok(keyword(name).or_else(|| halt_offset(ctx, name)).map(|value| (value, true)));
    };
    if let Some((since, message)) = constant.deprecation {
        let since = if since.is_empty() { Str::new() } else { text!(" since {}", since) };
        let comma = if message.is_empty() { "" } else { ", " };
        ctx.deprecated(text!("Constant {} is deprecated{}{}{}", name, since, comma, message))?;
    }
    Ok(Some((constant.value(ctx)?, constant.deprecation.is_none())))
}

#[cold]
fn warn_deprecated(ctx: &mut Ctx, constant: &'static UserConstant) -> Result<()> {
    // The message may name the constant itself.
    static WARNING: Global<std::cell::RefCell<Vec<Str>>> = Global::new(std::cell::RefCell::new(Vec::new()));
    if WARNING.borrow().contains(&constant.name) {
        return Ok(());
    }
    WARNING.borrow_mut().push(constant.name.clone());
    let outcome = ctx.warn_deprecated(text!("Constant {}", constant.name), constant.notes, constant.unit, None);
    WARNING.borrow_mut().pop();
    outcome
}

pub fn lookup(ctx: &mut Ctx, name: &Str) -> Result<Option<Value>> {
    Ok(read(ctx, name)?.map(|(value, _)| value))
}

/// The last segment of a name, which an unqualified function or constant falls back on.
pub(crate) fn unqualified(name: &[u8]) -> Str {
    name.rsplit(|&byte| byte == b'\\').next().unwrap_or(name).into()
}

/// The value, and whether an inline cache may keep it.
pub(crate) fn require(ctx: &mut Ctx, name: &Str, fallback: bool) -> Result<(Value, bool)> {
    let found = match read(ctx, name)? {
        None if fallback => read(ctx, &unqualified(name))?,
        found => found,
    };
    found.ok_or_else(|| ctx.error(text!("Undefined constant \"{}\"", name)))
}

fn add_element(array: &mut Array, key: Option<Value>, value: Value) {
    match key {
        Some(Value::Int(index)) => array.set(&Key::Int(index), value),
        Some(Value::Str(name)) => array.set(&name.into(), value),
        _ => array.push(value),
    }
}

/// The value of an expression that is made of scalars and arrays alone.
pub fn literal(expression: &ConstExpr) -> Value {
    match expression {
        ConstExpr::Bool(truth) => Value::Bool(*truth),
        ConstExpr::Int(number) => Value::Int(*number),
        ConstExpr::Float(bits) => Value::Float(f64::from_bits(*bits)),
        ConstExpr::Str(text) => Value::Str(Str::intern(text)),
        ConstExpr::Array(elements) => {
            let mut array = Array::with_capacity(elements.len());
            elements.iter().for_each(|(key, value)| add_element(&mut array, key.as_ref().map(literal), literal(value)));
            Value::Array(array)
        }
        _ => Value::Null,
    }
}

pub fn evaluate(
    ctx: &mut Ctx,
    expression: &ConstExpr,
    unit: Option<&'static Unit>,
    scope: Option<Class>,
) -> Result<Value> {
    let _depth = ctx.descend()?;
    Ok(match expression {
        ConstExpr::Array(elements) => {
            let mut array = Array::with_capacity(elements.len());
            for (key, value) in elements {
                add_element(&mut array, key.as_ref().map(literal), evaluate(ctx, value, unit, scope)?);
            }
            Value::Array(array)
        }
        ConstExpr::Constant(name, fallback) => require(ctx, &Str::from(&**name), *fallback)?.0,
        ConstExpr::ClassConstant(class, name) => {
            let found = relative_class(ctx, &Str::from(&**class), scope)?;
            ctx.class_constant(found, class, &Str::from(&**name), scope)?
        }
        ConstExpr::BitOr(operands) => {
            let mut bits = 0;
            for operand in operands {
                bits |= evaluate(ctx, operand, unit, scope)?.as_int().unwrap_or(0);
            }
            Value::Int(bits)
        }
        ConstExpr::Code(index) => unit.expect("code belongs to a unit").run_initializer(ctx, *index, scope)?,
        scalar => literal(scalar),
    })
}

/// The arguments of an attribute, by position and then by name.
pub fn attribute_arguments(
    ctx: &mut Ctx,
    attribute: &AttributeDecl,
    unit: Option<&'static Unit>,
    scope: Option<Class>,
) -> Result<Array> {
    let mut arguments = Array::new();
    for (name, expression) in &attribute.arguments {
        let value = evaluate(ctx, expression, unit, scope)?;
        add_element(&mut arguments, name.as_ref().map(|name| Str::from(name).into()), value);
    }
    Ok(arguments)
}

/// The value of a class's constant or default, whose errors are placed at its declaration.
pub(crate) fn evaluate_member(
    ctx: &mut Ctx,
    expression: &ConstExpr,
    unit: Option<&'static Unit>,
    class: Class,
    line: u32,
) -> Result<Value> {
    // PHP places the absence of a lone global constant where the value was needed.
    let place = unit.filter(|_| !matches!(expression, ConstExpr::Constant(..)));
    ctx.as_written_at(place, line, |ctx| evaluate(ctx, expression, unit, Some(class)))
}

/// A class by name, where `self` and `parent` are relative to `scope`.
pub fn relative_class(ctx: &mut Ctx, name: &Str, scope: Option<Class>) -> Result<Class> {
    let keyword = name.to_lowercase();
    match (&*keyword, scope) {
        (b"self" | b"parent", None) => {
            Err(ctx.error(text!("Cannot access \"{}\" when no class scope is active", keyword)))
        }
        (b"self", Some(scope)) => Ok(scope),
        (b"parent", Some(scope)) => {
            scope.parent().ok_or_else(|| ctx.error("Cannot access \"parent\" when current class scope has no parent"))
        }
        _ => ctx.require_class(name),
    }
}
