//! The methods of `Generator`.

use super::Generator;
use crate::class::Behavior;
use crate::prelude::*;

static BEHAVIOR: Behavior = Behavior::NONE
    .not_cloneable()
    .not_instantiable("The \"Generator\" class is reserved for internal use and cannot be manually instantiated");

#[php_class("#[NotSerializable] #[StrictProperties] final class Generator implements Iterator {}", native = &BEHAVIOR)]
mod generator {
    #[php_method("rewind(): void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        Generator::of(this).rewind(ctx)
    }

    #[php_method("valid(): bool")]
    fn valid(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Ok(Generator::of(this).yielder(ctx)?.is_some())
    }

    #[php_method("current(): mixed")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        Generator::of(this).current(ctx)
    }

    #[php_method("key(): mixed")]
    fn key(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        Generator::of(this).key(ctx)
    }

    #[php_method("next(): void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        Generator::of(this).start(ctx)?;
        Generator::of(this).resume(ctx)
    }

    #[php_method("send(mixed $value): mixed")]
    fn send(ctx: &mut Ctx, this: &Object, value: Value) -> Result<Value> {
        Generator::of(this).send(ctx, value)
    }

    #[php_method("throw(Throwable $exception): mixed")]
    fn throw(ctx: &mut Ctx, this: &Object, exception: Object) -> Result<Value> {
        Generator::of(this).throw_into(ctx, exception)?;
        Generator::of(this).current(ctx)
    }

    #[php_method("getReturn(): mixed")]
    fn get_return(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        let generator = Generator::of(this);
        generator.start(ctx)?;
        match generator.result.peek() {
            Value::Undef => Err(ctx.throw(&EXCEPTION, "Cannot get return value of a generator that hasn't returned")),
            result => Ok(result.to_plain()),
        }
    }

    #[php_method("__debugInfo(): array")]
    fn debug_info(this: &Object) -> Array {
        let function = Generator::of(this).function;
        let name = function.scope.map_or(function.name.clone(), |class| text!("{}::{}", class.name(), function.name));
        [(Key::from("function"), name.into())].into_iter().collect()
    }
}
