//! A class's name and its supertypes.

use phpc_core::prelude::*;

use crate::{class_meant, class_named, class_required};

#[php_function("get_class(object $object = UNKNOWN): string")]
fn get_class(ctx: &mut Ctx, object: Option<&Object>) -> Result<Str> {
    if let Some(object) = object {
        return Ok(object.class().name().clone());
    }
    let scope =
        ctx.scope().ok_or_else(|| ctx.error("get_class() without arguments must be called from within a class"))?;
    ctx.deprecated("Calling get_class() without arguments is deprecated")?;
    Ok(scope.name().clone())
}

#[php_function("get_called_class(): string")]
fn get_called_class(ctx: &mut Ctx) -> Result<Str> {
    let class = ctx.called_class().ok_or_else(|| ctx.error("get_called_class() must be called from within a class"))?;
    Ok(class.name().clone())
}

#[php_function("get_parent_class(#[Unchecked] object|string $object_or_class = UNKNOWN): string|false", looks_up_names)]
fn get_parent_class(ctx: &mut Ctx, subject: Option<&Value>) -> Result<Option<Str>> {
    let class = match subject {
        Some(subject) => Some(class_required(ctx, subject)?),
        None => ctx.deprecated("Calling get_parent_class() without arguments is deprecated").map(|()| ctx.scope())?,
    };
    Ok(class.and_then(|class| class.parent()).map(|parent| parent.name().clone()))
}

/// The subject's class and the named one, if the first is the second or a subtype of it.
fn related(ctx: &mut Ctx, subject: &Value, name: &Str, allow_string: bool) -> Result<Option<(Class, Class)>> {
    let class = if allow_string { class_meant(ctx, subject)? } else { subject.as_object().map(Object::class) };
    Ok(class.zip(ctx.find_class(name)).filter(|(class, supertype)| class.is_subclass_of(supertype)))
}

#[php_function(
    "is_subclass_of(mixed $object_or_class, string $class, bool $allow_string = true): bool",
    looks_up_names
)]
fn is_subclass_of(ctx: &mut Ctx, subject: &Value, name: &Str, allow_string: bool) -> Result<bool> {
    Ok(related(ctx, subject, name, allow_string)?.is_some_and(|(class, supertype)| class != supertype))
}

#[php_function("is_a(mixed $object_or_class, string $class, bool $allow_string = false): bool", looks_up_names)]
fn is_a(ctx: &mut Ctx, subject: &Value, name: &Str, allow_string: bool) -> Result<bool> {
    Ok(related(ctx, subject, name, allow_string)?.is_some())
}

/// The names of some of a class's supertypes, each under itself.
fn list(ctx: &mut Ctx, subject: &Value, autoload: bool, supertypes: fn(Class) -> Vec<Class>) -> Result<Option<Array>> {
    let class = match subject {
        Value::Object(object) => object.class(),
        Value::Str(name) => match class_named(ctx, name, autoload)? {
            Some(class) => class,
            None => {
                let tried = if autoload { " and could not be loaded" } else { "" };
                return ctx.builtin_warning(text!("Class {} does not exist{}", name, tried)).map(|()| None);
            }
        },
        _ => return Err(ctx.argument_must_be(1, "of type object|string", subject)),
    };
    Ok(Some(supertypes(class).into_iter().map(|class| (Key::from(class.name()), class.name().into())).collect()))
}

#[php_function(
    "class_implements($object_or_class, bool $autoload = true): array|false",
    extension = "SPL",
    looks_up_names
)]
fn class_implements(ctx: &mut Ctx, subject: &Value, autoload: bool) -> Result<Option<Array>> {
    list(ctx, subject, autoload, |class| class.interfaces().to_vec())
}

#[php_function(
    "class_parents($object_or_class, bool $autoload = true): array|false",
    extension = "SPL",
    looks_up_names
)]
fn class_parents(ctx: &mut Ctx, subject: &Value, autoload: bool) -> Result<Option<Array>> {
    list(ctx, subject, autoload, |class| std::iter::successors(class.parent(), |class| class.parent()).collect())
}

#[php_function("class_uses($object_or_class, bool $autoload = true): array|false", extension = "SPL", looks_up_names)]
fn class_uses(ctx: &mut Ctx, subject: &Value, autoload: bool) -> Result<Option<Array>> {
    list(ctx, subject, autoload, |class| class.traits().to_vec())
}
