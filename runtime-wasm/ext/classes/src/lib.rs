//! The functions that ask about classes and objects, and the attributes that PHP itself declares.

#![forbid(unsafe_code)]

mod attributes;
mod declarations;
mod hierarchy;
mod members;
mod objects;

pub use attributes::target;
pub use members::default_properties;
use phpc_core::prelude::*;

/// The class of an object, or the one that a string names.
fn class_meant(ctx: &mut Ctx, subject: &Value) -> Result<Option<Class>> {
    match subject {
        Value::Object(object) => Ok(Some(object.class())),
        Value::Str(name) => ctx.load_class(name),
        _ => Ok(None),
    }
}

/// The same, for a first argument that must mean one.
fn class_required(ctx: &mut Ctx, subject: &Value) -> Result<Class> {
    class_meant(ctx, subject)?.ok_or_else(|| ctx.argument_must_be(1, "an object or a valid class name", subject))
}

fn class_named(ctx: &mut Ctx, name: &Str, autoload: bool) -> Result<Option<Class>> {
    if autoload { ctx.load_class(name) } else { Ok(ctx.find_class(name)) }
}
