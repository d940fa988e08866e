//! What stands in for an object whose class is unknown or not allowed.

use phpc_core::class::Behavior;
use phpc_core::object::{DimMode, Native, Presence};
use phpc_core::prelude::*;

pub const NAME_PROPERTY: &str = "__PHP_Incomplete_Class_Name";

static BEHAVIOR: Behavior = Behavior::with_state::<Incomplete>();

#[php_class("#[AllowDynamicProperties] final class __PHP_Incomplete_Class {}", native = &BEHAVIOR, extension = "standard")]
mod incomplete_class {}

#[derive(Default)]
struct Incomplete;

/// The class that the object stands in for.
pub fn original_name(object: &Object) -> Option<Str> {
    object.state::<Incomplete>()?;
    object.dynamic_properties()?.get_bytes(NAME_PROPERTY)?.as_str().cloned()
}

fn complaint(object: &Object, action: &str) -> Str {
    text!(
        "The script tried to {} on an incomplete object. Please ensure that the class definition \"{}\" of the object \
         you are trying to operate on was loaded _before_ unserialize() gets called or provide an autoloader to load \
         the class definition",
        action,
        original_name(object).unwrap_or_else(|| "unknown".into())
    )
}

fn warn(ctx: &mut Ctx, object: &Object) -> Result<()> {
    let function = ctx.frame().function();
    let name =
        if function.is(phpc_core::abi::decl::flag::TOP_LEVEL) { "main".into() } else { function.qualified_name() };
    ctx.warning(text!("{}(): {}", name, complaint(object, "access a property")))
}

impl Native for Incomplete {
    fn duplicate(&self, _: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        Ok(Some(Box::new(Self)))
    }

    fn read_property(&self, ctx: &mut Ctx, object: &Object, _: &Str, mode: DimMode) -> Result<Option<Value>> {
        if mode.modifies() {
            return Err(ctx.error(complaint(object, "modify a property")));
        }
        warn(ctx, object).map(|()| Some(Value::Null))
    }

    fn write_property(&self, ctx: &mut Ctx, object: &Object, _: &Str, _: &Value) -> Result<Option<()>> {
        Err(ctx.error(complaint(object, "modify a property")))
    }

    fn has_property(&self, ctx: &mut Ctx, object: &Object, _: &Str, _: Presence) -> Result<Option<bool>> {
        warn(ctx, object).map(|()| Some(false))
    }

    fn why_no_methods(&self, object: &Object) -> Option<Str> {
        Some(complaint(object, "call a method"))
    }

    fn unset_property(&self, ctx: &mut Ctx, object: &Object, _: &Str) -> Result<Option<()>> {
        Err(ctx.error(complaint(object, "delete property")))
    }
}
