//! Lists of what the runtime has and of what the program has declared.

use phpc_core::call::table;
use phpc_core::prelude::*;
use phpc_core::unit::include;
use phpc_core::{builtin, constant, request};

use crate::platform::PHP_VERSION;

#[php_function("extension_loaded(string $extension): bool", extension = "Core", looks_up_names)]
fn extension_loaded(name: &Str) -> bool {
    builtin::extension(&name.to_lowercase()).is_some()
}

#[php_function("get_loaded_extensions(bool $zend_extensions = false): array", extension = "Core", looks_up_names)]
fn get_loaded_extensions(zend_extensions: bool) -> Array {
    let mut names: Vec<_> =
        builtin::extensions().filter(|_| !zend_extensions).map(|extension| extension.name).collect();
    names.sort_by_key(|&name| name != "Core");
    names.into_iter().map(Value::from).collect()
}

#[php_function("phpversion(?string $extension = null): string|false")]
fn phpversion(extension: Option<&Str>) -> Option<&'static str> {
    extension.is_none_or(extension_loaded).then_some(PHP_VERSION)
}

#[php_function("get_extension_funcs(string $extension): array|false", extension = "Core", looks_up_names)]
fn get_extension_funcs(name: &[u8]) -> Option<Array> {
    let name = if name.eq_ignore_ascii_case(b"zend") { b"core" } else { name };
    let functions = builtin::functions().filter(|function| function.extension().eq_ignore_ascii_case(name));
    Some(functions.map(|function| Value::from(&*function.decl().name)).collect::<Array>())
        .filter(|names| !names.is_empty())
}

#[php_function("get_defined_functions(bool $exclude_disabled = true): array", extension = "Core", looks_up_names)]
fn get_defined_functions(ctx: &mut Ctx, exclude_disabled: Option<bool>) -> Result<Array> {
    if exclude_disabled.is_some() {
        ctx.builtin_deprecated("The $exclude_disabled parameter has no effect since PHP 8.0")?;
    }
    let internal = builtin::functions().map(|function| Str::from(function.decl().name.to_ascii_lowercase()));
    let internal =
        internal.filter(|name| table::find(name).is_some_and(|function| function.is_builtin())).map(Value::from);
    let user = table::declared().into_iter().map(|function| Value::from(function.name.to_lowercase()));
    let mut functions = Array::new();
    functions.insert("internal", internal.collect::<Array>());
    functions.insert("user", user.collect::<Array>());
    Ok(functions)
}

#[php_function("get_defined_constants(bool $categorize = false): array", extension = "Core", looks_up_names)]
fn get_defined_constants(ctx: &mut Ctx, categorize: bool) -> Result<Array> {
    let mut constants = Array::new();
    let mut add = |category: &[u8], name: &[u8], value: Value| {
        if !categorize {
            return constants.insert(name, value);
        }
        match constants.entry(&category.into()) {
            Value::Array(group) => group.insert(name, value),
            absent => *absent = Value::Array([(Key::from(name), value)].into_iter().collect()),
        }
    };
    add(b"Core", b"TRUE", true.into());
    add(b"Core", b"FALSE", false.into());
    add(b"Core", b"NULL", Value::Null);
    for constant in builtin::constants().filter(|constant| !request::lacks(constant.name())) {
        add(constant.extension(), constant.name(), constant.value(ctx)?);
    }
    for constant in constant::user_constants() {
        add(b"user", &constant.name, constant.value.clone());
    }
    Ok(constants)
}

#[php_function("get_included_files(): array", alias = "get_required_files", extension = "Core")]
fn get_included_files() -> Array {
    include::included().keys().map(Value::from).collect()
}

#[php_function("get_resources(?string $type = null): array", extension = "Core", looks_up_names)]
fn get_resources(ctx: &mut Ctx, kind: Option<&Str>) -> Result<Array> {
    const KINDS: [&str; 9] = [
        "Unknown",
        "stream",
        "persistent stream",
        "stream filter",
        "stream-context",
        "stream-factory",
        "userfilter.bucket brigade",
        "userfilter.bucket",
        "process",
    ];
    if kind.is_some_and(|kind| !KINDS.iter().any(|known| kind == known)) {
        return Err(ctx.argument_value_error(1, "must be a valid resource type"));
    }
    // These are made when they are first named.
    for name in ["STDIN", "STDOUT", "STDERR"] {
        constant::lookup(ctx, &name.into())?;
    }
    let mut resources = Resource::all();
    resources.retain(|resource| kind.is_none_or(|kind| *kind == resource.type_name()));
    resources.sort_by_key(Resource::id);
    Ok(resources.into_iter().map(|resource| (Key::Int(resource.id()), resource.into())).collect())
}

#[php_function("get_resource_type(resource $resource): string", extension = "Core")]
fn get_resource_type(resource: &Resource) -> &'static str {
    resource.type_name()
}

#[php_function("get_resource_id(resource $resource): int", extension = "Core")]
fn get_resource_id(resource: &Resource) -> i64 {
    resource.id()
}
