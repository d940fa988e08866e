//! Defining and reading constants by name.

use phpc_core::call::resolve::split_member;
use phpc_core::constant;
use phpc_core::prelude::*;

use crate::without_leading_backslash;

/// A copy with no reference in it, at any depth.
fn detached(ctx: &mut Ctx, value: &Value) -> Result<Value> {
    let Value::Array(array) = value.to_plain() else { return Ok(value.to_plain()) };
    if !array.values().any(|element| matches!(element, Value::Array(_) | Value::Ref(_))) {
        return Ok(array.into());
    }
    let _depth = ctx.descend()?;
    let Some(_guard) = array.guard_recursion() else {
        return Err(ctx.argument_value_error(2, "cannot be a recursive array"));
    };
    array.iter().map(|(key, element)| Ok((key, detached(ctx, element)?))).collect::<Result<Array>>().map(Value::Array)
}

#[php_function("define(string $constant_name, mixed $value, bool $case_insensitive = false): bool", extension = "Core")]
fn define(ctx: &mut Ctx, name: Str, value: &Value, case_insensitive: bool) -> Result<bool> {
    if name.windows(2).any(|pair| pair == b"::") {
        return Err(ctx.argument_value_error(1, "cannot be a class constant"));
    }
    if case_insensitive {
        ctx.builtin_warning(
            "Argument #3 ($case_insensitive) is ignored since declaration of case-insensitive constants is no longer supported",
        )?;
    }
    let value = detached(ctx, value)?;
    constant::define(ctx, name, value, None)
}

/// The class that `self`, `parent` or `static` means to the caller.
fn relative_class(ctx: &mut Ctx, name: &Str) -> Result<Option<Class>> {
    match &*name.to_lowercase() {
        b"self" | b"parent" => constant::relative_class(ctx, name, ctx.scope()).map(Some),
        b"static" => ctx
            .called_class()
            .map(Some)
            .ok_or_else(|| ctx.error("Cannot access \"static\" when no class scope is active")),
        _ => Ok(None),
    }
}

#[php_function("defined(string $constant_name): bool", extension = "Core", looks_up_names)]
fn defined(ctx: &mut Ctx, name: &Str) -> Result<bool> {
    let name = without_leading_backslash(name);
    let Some((class, member)) = split_member(&name) else { return Ok(constant::is_defined(ctx, &name)) };
    let class = match relative_class(ctx, &class)? {
        None => ctx.load_class(&class)?,
        relative => relative,
    };
    let found = class.filter(|class| !class.is_trait()).and_then(|class| class.constant(&member));
    Ok(found.is_some_and(|constant| constant.is_visible_in(ctx.scope())))
}

#[php_function("constant(string $name): mixed", looks_up_names)]
fn constant(ctx: &mut Ctx, name: &Str) -> Result<Value> {
    let name = without_leading_backslash(name);
    let Some((class, member)) = split_member(&name) else {
        return constant::lookup(ctx, &name)?.ok_or_else(|| ctx.error(text!("Undefined constant \"{}\"", name)));
    };
    let found = match relative_class(ctx, &class)? {
        Some(found) => found,
        None => ctx.require_class(&class)?,
    };
    ctx.class_constant(found, &class, &member, ctx.scope())
}
