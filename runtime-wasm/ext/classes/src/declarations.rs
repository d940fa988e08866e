//! Which classes are declared, and under what names.

use std::cell::OnceCell;

use phpc_core::abi::decl::flag;
use phpc_core::prelude::*;
use phpc_core::{builtin, class};

use crate::class_named;

const RESERVED_NAMES: [&str; 17] = [
    "bool", "false", "float", "int", "null", "parent", "self", "static", "string", "true", "void", "never", "iterable",
    "object", "mixed", "array", "callable",
];

fn is_class(class: Class) -> bool {
    !class.has(flag::INTERFACE | flag::TRAIT)
}

#[php_function("class_exists(string $class, bool $autoload = true): bool", looks_up_names)]
fn class_exists(ctx: &mut Ctx, name: &Str, autoload: bool) -> Result<bool> {
    Ok(class_named(ctx, name, autoload)?.is_some_and(is_class))
}

#[php_function("interface_exists(string $interface, bool $autoload = true): bool", looks_up_names)]
fn interface_exists(ctx: &mut Ctx, name: &Str, autoload: bool) -> Result<bool> {
    Ok(class_named(ctx, name, autoload)?.is_some_and(|class| class.is_interface()))
}

#[php_function("trait_exists(string $trait, bool $autoload = true): bool")]
fn trait_exists(ctx: &mut Ctx, name: &Str, autoload: bool) -> Result<bool> {
    Ok(class_named(ctx, name, autoload)?.is_some_and(|class| class.is_trait()))
}

#[php_function("enum_exists(string $enum, bool $autoload = true): bool", looks_up_names)]
fn enum_exists(ctx: &mut Ctx, name: &Str, autoload: bool) -> Result<bool> {
    Ok(class_named(ctx, name, autoload)?.is_some_and(|class| class.is_enum()))
}

#[php_function("class_alias(string $class, string $alias, bool $autoload = true): bool", looks_up_names)]
fn class_alias(ctx: &mut Ctx, name: &Str, alias: &[u8], autoload: bool) -> Result<bool> {
    let Some(class) = class_named(ctx, name, autoload)? else {
        return ctx.warning(text!("Class \"{}\" not found", name)).map(|()| false);
    };
    let key = Str::from(alias.strip_prefix(b"\\").unwrap_or(alias)).to_lowercase();
    let last_segment = key.rsplit(|&byte| byte == b'\\').next().unwrap_or_default();
    if RESERVED_NAMES.iter().any(|reserved| reserved.as_bytes() == last_segment) {
        ctx.fatal(text!("Cannot use \"{}\" as a class alias as it is reserved", key));
    }
    if key == "_" {
        ctx.deprecated("Using \"_\" as a class alias is deprecated since 8.4")?;
    }
    if ctx.find_class(&key).is_some() {
        return ctx.warning(class::redeclaration(class, alias)).map(|()| false);
    }
    class::add_alias(&key, class);
    Ok(true)
}

/// The builtin ones first, then the program's in the order of their declaration.
fn declared(kind: u32) -> Array {
    let is_wanted = |flags: u32| flags & (flag::INTERFACE | flag::TRAIT) == kind;
    static BUILTINS: Global<OnceCell<Vec<(Str, u32)>>> = Global::new(OnceCell::new());
    let decode =
        || builtin::classes().map(|builtin| builtin.decl().class).map(|decl| (Str::from(&decl.name), decl.flags));
    let builtins = BUILTINS.get_or_init(|| decode().collect()).iter().cloned();
    let own = class::declared_classes().into_iter().map(|(name, class)| (name, class.flags()));
    builtins.chain(own).filter(|(_, flags)| is_wanted(*flags)).map(|(name, _)| Value::Str(name)).collect()
}

#[php_function("get_declared_classes(): array", looks_up_names)]
fn get_declared_classes() -> Array {
    declared(0)
}

#[php_function("get_declared_traits(): array")]
fn get_declared_traits() -> Array {
    declared(flag::TRAIT)
}

#[php_function("get_declared_interfaces(): array", looks_up_names)]
fn get_declared_interfaces() -> Array {
    declared(flag::INTERFACE)
}
