//! The methods and properties of a class or an object.

use phpc_core::abi::decl::flag;
use phpc_core::class::may_call;
use phpc_core::object::{Presence, lazy};
use phpc_core::prelude::*;
use phpc_core::property::Property;

use crate::{class_meant, class_required};

/// The defaults of the static properties or of the others, by name; `Undef` for one that has none.
pub fn default_properties(
    ctx: &mut Ctx,
    class: Class,
    is_static: bool,
    is_wanted: &dyn Fn(&Property) -> bool,
) -> Result<Vec<(Key, Value)>> {
    class.evaluate_members(ctx)?;
    let mut defaults = Vec::new();
    for property in class.properties() {
        if property.is(flag::STATIC) == is_static && !property.is(flag::VIRTUAL) && is_wanted(property) {
            defaults.push((Key::from(&property.name), property.default_value(ctx)?));
        }
    }
    Ok(defaults)
}

#[php_function("get_class_vars(string $class): array", looks_up_names)]
fn get_class_vars(ctx: &mut Ctx, name: &Str) -> Result<Array> {
    let Some(class) = ctx.load_class(name)? else {
        return Err(ctx.argument_type_error(1, text!("must be a valid class name, {} given", name)));
    };
    let scope = ctx.scope();
    let is_visible = |property: &Property| property.is_visible_in(scope);
    let mut defaults = default_properties(ctx, class, false, &is_visible)?;
    defaults.extend(default_properties(ctx, class, true, &is_visible)?);
    Ok(defaults.into_iter().collect())
}

#[php_function("get_object_vars(object $object): array")]
fn get_object_vars(ctx: &mut Ctx, object: &Object) -> Result<Array> {
    ctx.visible_properties(object, ctx.scope())
}

#[php_function("get_mangled_object_vars(object $object): array")]
fn get_mangled_object_vars(object: &Object) -> Array {
    lazy::real_instance(object).stored_properties()
}

#[php_function("get_class_methods(#[Unchecked] object|string $object_or_class): array", looks_up_names)]
fn get_class_methods(ctx: &mut Ctx, subject: &Value) -> Result<Array> {
    let (class, scope) = (class_required(ctx, subject)?, ctx.scope());
    let visible = class.methods().iter().filter(|method| may_call(method.func, scope));
    Ok(visible.map(|method| Value::from(&method.func.name)).collect())
}

fn class_tested(ctx: &mut Ctx, subject: &Value) -> Result<Option<Class>> {
    match subject {
        Value::Object(_) | Value::Str(_) => class_meant(ctx, subject),
        _ => Err(ctx.argument_must_be(1, "of type object|string", subject)),
    }
}

#[php_function("method_exists($object_or_class, string $method): bool", looks_up_names)]
fn method_exists(ctx: &mut Ctx, subject: &Value, name: &Str) -> Result<bool> {
    let Some(class) = class_tested(ctx, subject)? else { return Ok(false) };
    Ok(match class.function(name) {
        Some(method) => subject.as_object().is_some() || !method.is(flag::PRIVATE) || method.scope == Some(class),
        None if *class.name() == "Closure" => name.eq_ignore_ascii_case(b"__invoke"),
        None => subject.as_object().and_then(|object| object.native()?.extra_method(name)).is_some(),
    })
}

#[php_function("property_exists($object_or_class, string $property): bool", looks_up_names)]
fn property_exists(ctx: &mut Ctx, subject: &Value, name: &Str) -> Result<bool> {
    let Some(class) = class_tested(ctx, subject)? else { return Ok(false) };
    if class.property(name).is_some_and(|property| property.is_member_of(class)) {
        return Ok(true);
    }
    subject.as_object().map_or(Ok(false), |object| ctx.has_property(object, name, ctx.scope(), Presence::Exists))
}
