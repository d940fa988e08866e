//! Reflection: PHP's view of the declarations that the runtime has linked.

#![forbid(unsafe_code)]

mod attribute;
mod class;
mod class_constant;
mod constant;
mod describe;
mod enums;
mod extension;
mod fiber;
mod function;
mod generator;
mod method;
mod parameter;
mod property;
mod reference;
mod subject;
mod types;

use phpc_core::abi::codec::Lazy;
use phpc_core::abi::decl::{Notes, flag};
use phpc_core::prelude::*;

php_extension!("Reflection");

php_classes! {
    "class ReflectionException extends Exception {}",
    "interface Reflector extends Stringable {}",
}

#[php_class("class Reflection {}")]
mod reflection {
    #[php_method("static getModifierNames(int $modifiers): tentative array")]
    fn get_modifier_names(modifiers: i64) -> Array {
        const VISIBILITY: u32 = flag::PUBLIC | flag::PROTECTED | flag::PRIVATE;
        const SET_VISIBILITY: u32 = flag::PUBLIC_SET | flag::PROTECTED_SET | flag::PRIVATE_SET;
        let has = |bits: u32| modifiers as u32 & bits != 0;
        let only = |group: u32, bit: u32| modifiers as u32 & group == bit;
        let names = [
            (has(flag::ABSTRACT), "abstract"),
            (has(flag::FINAL), "final"),
            (has(flag::VIRTUAL), "virtual"),
            (only(VISIBILITY, flag::PUBLIC), "public"),
            (only(VISIBILITY, flag::PRIVATE), "private"),
            (only(VISIBILITY, flag::PROTECTED), "protected"),
            (only(SET_VISIBILITY, flag::PROTECTED_SET), "protected(set)"),
            (only(SET_VISIBILITY, flag::PRIVATE_SET), "private(set)"),
            (has(flag::STATIC), "static"),
            (has(flag::READONLY | flag::READONLY_CLASS), "readonly"),
        ];
        names.into_iter().filter(|(applies, _)| *applies).map(|(_, name)| Value::from(name)).collect()
    }
}

#[cold]
fn refuse(ctx: &mut Ctx, message: impl Into<Str>) -> Thrown {
    ctx.throw(&REFLECTION_EXCEPTION, message)
}

fn load_class(ctx: &mut Ctx, name: &Str, code: i64) -> Result<Class> {
    let missing =
        |ctx: &mut Ctx| ctx.throw_with_code(&REFLECTION_EXCEPTION, text!("Class \"{}\" does not exist", name), code);
    ctx.load_class(name)?.ok_or_else(|| missing(ctx))
}

/// The class of an object, or the one that the value names.
fn class_meant(ctx: &mut Ctx, subject: &Value) -> Result<Class> {
    match subject {
        Value::Object(object) => Ok(object.class()),
        name => name.to_str(ctx).and_then(|name| load_class(ctx, &name, 0)),
    }
}

/// The namespace, which may be empty, and the last segment.
fn split_name(name: &[u8]) -> (Str, Str) {
    match name.iter().rposition(|&byte| byte == b'\\') {
        Some(slash) => (name[..slash].into(), name[slash + 1..].into()),
        None => (Str::new(), name.into()),
    }
}

fn doc_comment(notes: Option<&Lazy<Notes>>) -> Option<Str> {
    notes?.get().doc_comment.as_ref().map(Str::from)
}

/// Whether a member with these modifiers passes the `$filter` of a listing.
fn passes(filter: Option<i64>, modifiers: u32) -> bool {
    filter.is_none_or(|filter| filter & i64::from(modifiers) != 0)
}
