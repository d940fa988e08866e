//! The attributes that PHP itself declares. The compiler acts on them; these classes are for Reflection.

use phpc_core::prelude::*;

/// The flags of `#[Attribute]`.
pub mod target {
    pub use super::attribute::{
        IS_REPEATABLE, TARGET_ALL as ALL, TARGET_CLASS as CLASS, TARGET_CLASS_CONSTANT as CLASS_CONSTANT,
        TARGET_CONSTANT as CONSTANT, TARGET_FUNCTION as FUNCTION, TARGET_METHOD as METHOD,
        TARGET_PARAMETER as PARAMETER, TARGET_PROPERTY as PROPERTY,
    };
}

fn initialize(ctx: &mut Ctx, this: &Object, values: &[Value]) -> Result<()> {
    let mut properties = this.class().slot_properties().iter().zip(values);
    properties.try_for_each(|(property, value)| ctx.write_backing_value(this, property, value.clone()).map(drop))
}

#[php_class(
    "#[Attribute(1)] final class Attribute {
        const int TARGET_CLASS = 1;
        const int TARGET_FUNCTION = 2;
        const int TARGET_METHOD = 4;
        const int TARGET_PROPERTY = 8;
        const int TARGET_CLASS_CONSTANT = 16;
        const int TARGET_PARAMETER = 32;
        const int TARGET_CONSTANT = 64;
        const int TARGET_ALL = 127;
        const int IS_REPEATABLE = 128;
        public int $flags;
    }"
)]
mod attribute {
    #[php_method("__construct(int $flags = Attribute::TARGET_ALL)")]
    fn construct(ctx: &mut Ctx, this: &Object, flags: Value) -> Result<()> {
        initialize(ctx, this, &[flags])
    }
}

#[php_class(
    "#[Attribute(87)] #[StrictProperties] final class Deprecated {
        public readonly ?string $message;
        public readonly ?string $since;
    }"
)]
mod deprecated {
    #[php_method("__construct(?string $message = null, ?string $since = null)")]
    fn construct(ctx: &mut Ctx, this: &Object, message: Value, since: Value) -> Result<()> {
        initialize(ctx, this, &[message, since])
    }
}

#[php_class("#[Attribute(6)] #[StrictProperties] final class NoDiscard { public readonly ?string $message; }")]
mod no_discard {
    #[php_method("__construct(?string $message = null)")]
    fn construct(ctx: &mut Ctx, this: &Object, message: Value) -> Result<()> {
        initialize(ctx, this, &[message])
    }
}

php_classes! {
    "#[Attribute(127)] #[StrictProperties] final class DelayedTargetValidation {}",
}

/// Attributes that take no arguments.
macro_rules! markers {
    ($($module:ident $stub:literal,)*) => {$(
        #[php_class($stub)]
        mod $module {
            #[php_method("__construct()")]
            fn construct() {}
        }
    )*};
}

markers! {
    return_type_will_change "#[Attribute(4)] final class ReturnTypeWillChange {}",
    allow_dynamic_properties "#[Attribute(1)] final class AllowDynamicProperties {}",
    sensitive_parameter "#[Attribute(32)] #[StrictProperties] final class SensitiveParameter {}",
    overriding "#[Attribute(12)] #[StrictProperties] final class Override {}",
}
