//! Making objects of a reflected class, lazy ones included.

use phpc_core::abi::decl::flag;
use phpc_core::class::Magic;
use phpc_core::object::lazy::{self, Laziness};
use phpc_core::prelude::*;

use super::ClassView;
use super::reflection_class::{SKIP_DESTRUCTOR, SKIP_INITIALIZATION_ON_SERIALIZE};
use crate::{REFLECTION_EXCEPTION, refuse};

/// `callback` is the argument with this number, and the options follow it.
fn laziness(ctx: &mut Ctx, number: usize, callback: &Value, options: i64, is_proxy: bool) -> Result<Laziness> {
    let callable = Callable::resolve(ctx, callback)?
        .map_err(|reason| ctx.argument_type_error(number, text!("must be a valid callback, {}", reason)))?;
    if options & !(SKIP_DESTRUCTOR | SKIP_INITIALIZATION_ON_SERIALIZE) != 0 {
        return Err(ctx.argument_error(&REFLECTION_EXCEPTION, number + 1, "contains invalid flags"));
    }
    let is_serialized_as_it_is = options & SKIP_INITIALIZATION_ON_SERIALIZE != 0;
    Ok(Laziness { value: callback.clone(), callable, is_proxy, is_serialized_as_it_is })
}

impl ClassView {
    pub(super) fn is_concrete(&self) -> bool {
        !self.class.has(flag::INTERFACE | flag::TRAIT | flag::ENUM | flag::ABSTRACT)
    }

    /// Whether the method is public, or absent.
    pub(super) fn allows_anyone(&self, method: Magic) -> bool {
        self.class.magic(method).is_none_or(|method| !method.is(flag::PRIVATE | flag::PROTECTED))
    }

    pub(super) fn is_cloneable(&self, ctx: &mut Ctx) -> Result<bool> {
        if !self.is_concrete() || !self.allows_anyone(Magic::Clone) || !self.class.behavior().is_cloneable() {
            return Ok(false);
        }
        if !self.class.behavior().is_native() {
            return Ok(true);
        }
        // Only a state can tell whether it has copies.
        let sample = ctx.instantiate_unconstructed(self.class)?;
        let copy = sample.native().map(|native| native.duplicate(ctx, &sample));
        Ok(!matches!(copy, Some(Ok(None))) && (!ctx.has_exception() || ctx.catch().is_some()))
    }

    pub(super) fn instantiate(&self, ctx: &mut Ctx) -> Result<Object> {
        let (class, behavior) = (self.class, self.class.behavior());
        if class.is_builtin()
            && class.has(flag::FINAL)
            && (behavior.is_native()
                || behavior.refusal().is_some()
                || class.has(flag::NOT_SERIALIZABLE) && !class.is_enum())
        {
            let reason =
                "is an internal class marked as final that cannot be instantiated without invoking its constructor";
            return Err(refuse(ctx, text!("Class {} {}", class.name(), reason)));
        }
        ctx.instantiate(class)
    }

    pub(super) fn construct(&self, ctx: &mut Ctx, arguments: Array) -> Result<Object> {
        if let Some(message) = self.class.behavior().refusal() {
            return Err(ctx.error(message));
        }
        let (object, name) = (ctx.instantiate_unconstructed(self.class)?, self.class.display_name());
        match self.class.magic(Magic::Construct) {
            _ if !self.allows_anyone(Magic::Construct) => {
                return Err(refuse(ctx, text!("Access to non-public constructor of class {}", name)));
            }
            Some(constructor) => drop(ctx.call_with_array(&Callable::method(constructor, &object), arguments)?),
            None if arguments.is_empty() => {}
            None => {
                return Err(refuse(
                    ctx,
                    text!("Class {} does not have a constructor, so you cannot pass any constructor arguments", name),
                ));
            }
        }
        object.mark_constructed();
        Ok(object)
    }

    /// Fails unless the first argument is an instance.
    pub fn check_instance(&self, ctx: &mut Ctx, object: &Object) -> Result<()> {
        if object.instance_of(self.class) {
            return Ok(());
        }
        Err(ctx.argument_must_be(1, text!("of type {}", self.class.display_name()), &object.clone().into()))
    }

    pub(super) fn new_lazy(&self, ctx: &mut Ctx, callback: &Value, options: i64, is_proxy: bool) -> Result<Object> {
        let laziness = laziness(ctx, 1, callback, options, is_proxy)?;
        if options & SKIP_DESTRUCTOR != 0 {
            return Err(ctx.argument_error(
                &REFLECTION_EXCEPTION,
                2,
                "does not accept ReflectionClass::SKIP_DESTRUCTOR",
            ));
        }
        lazy::create(ctx, self.class, laziness)
    }

    pub(super) fn reset_as_lazy(
        &self,
        ctx: &mut Ctx,
        object: &Object,
        callback: &Value,
        options: i64,
        is_proxy: bool,
    ) -> Result<()> {
        self.check_instance(ctx, object)?;
        let laziness = laziness(ctx, 2, callback, options, is_proxy)?;
        if object.is_lazy() {
            return Err(refuse(ctx, "Object is already lazy"));
        }
        lazy::reset(ctx, self.class, object, laziness, options & SKIP_DESTRUCTOR == 0)
    }
}
