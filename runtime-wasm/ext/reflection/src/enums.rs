//! `ReflectionEnum` and the reflectors of its cases.

use phpc_core::abi::decl::flag;
use phpc_core::class::Constant;
use phpc_core::prelude::*;

use crate::class::{self, ClassView, REFLECTION_CLASS};
use crate::class_constant::{self, REFLECTION_CLASS_CONSTANT};
use crate::subject::ClassConstantView;
use crate::{REFLECTION_EXCEPTION, refuse, types};

fn reflect_case(case: &'static Constant) -> Object {
    let is_backed = case.class.decl().backing_type.is_some();
    class_constant::reflect_as(if is_backed { &REFLECTION_ENUM_BACKED_CASE } else { &REFLECTION_ENUM_UNIT_CASE }, case)
}

fn bind_case(ctx: &mut Ctx, this: &Object, owner: &Value, name: &Str) -> Result<&'static Constant> {
    let constant = class_constant::bind(ctx, this, owner, name)?;
    if constant.is(flag::ENUM_CASE) {
        Ok(constant)
    } else {
        Err(refuse(ctx, text!("Constant {} is not a case", constant.qualified_name())))
    }
}

#[php_class("class ReflectionEnum extends ReflectionClass {}")]
mod reflection_enum {
    #[php_method("__construct(object|string $objectOrClass)", looks_up_names)]
    fn construct(ctx: &mut Ctx, this: &Object, subject: &Value) -> Result<()> {
        let class = class::bind(ctx, this, subject)?;
        if !class.is_enum() {
            return Err(ctx.throw_with_code(
                &REFLECTION_EXCEPTION,
                text!("Class \"{}\" is not an enum", class.display_name()),
                -1,
            ));
        }
        Ok(())
    }

    #[php_method("hasCase(string $name): bool")]
    fn has_case(view: ClassView, name: &Str) -> bool {
        view.class.constant(name).is_some_and(|constant| constant.is(flag::ENUM_CASE))
    }

    #[php_method("getCase(string $name): ReflectionEnumUnitCase")]
    fn get_case(ctx: &mut Ctx, view: ClassView, name: &Str) -> Result<Object> {
        match view.class.constant(name) {
            Some(case) if case.is(flag::ENUM_CASE) => Ok(reflect_case(case)),
            Some(_) => Err(refuse(ctx, text!("{}::{} is not a case", view.class.name(), name))),
            None => Err(refuse(ctx, text!("Case {}::{} does not exist", view.class.name(), name))),
        }
    }

    #[php_method("getCases(): array")]
    fn get_cases(view: ClassView) -> Array {
        view.class.cases().map(|case| Value::from(reflect_case(case))).collect()
    }

    #[php_method("isBacked(): bool")]
    fn is_backed(view: ClassView) -> bool {
        view.class.decl().backing_type.is_some()
    }

    #[php_method("getBackingType(): ?ReflectionNamedType")]
    fn get_backing_type(view: ClassView) -> Option<Object> {
        view.class.decl().backing_type.as_ref().map(types::reflect)
    }
}

#[php_class("class ReflectionEnumUnitCase extends ReflectionClassConstant {}")]
mod reflection_enum_unit_case {
    #[php_method("__construct(object|string $class, string $constant)", looks_up_names)]
    fn construct(ctx: &mut Ctx, this: &Object, owner: &Value, name: &Str) -> Result<()> {
        bind_case(ctx, this, owner, name).map(drop)
    }

    #[php_method("getEnum(): ReflectionEnum")]
    fn get_enum(view: ClassConstantView) -> Object {
        class::reflect(view.0.class)
    }

    #[php_method("getValue(): UnitEnum")]
    fn get_value(ctx: &mut Ctx, view: ClassConstantView) -> Result<Value> {
        view.0.value(ctx)
    }
}

#[php_class("class ReflectionEnumBackedCase extends ReflectionEnumUnitCase {}")]
mod reflection_enum_backed_case {
    #[php_method("__construct(object|string $class, string $constant)", looks_up_names)]
    fn construct(ctx: &mut Ctx, this: &Object, owner: &Value, name: &Str) -> Result<()> {
        let case = bind_case(ctx, this, owner, name)?;
        if case.class.decl().backing_type.is_none() {
            return Err(refuse(ctx, text!("Enum case {} is not a backed case", case.qualified_name())));
        }
        Ok(())
    }

    #[php_method("getBackingValue(): int|string")]
    fn get_backing_value(ctx: &mut Ctx, view: ClassConstantView) -> Result<Option<Value>> {
        Ok(view.0.value(ctx)?.as_object().and_then(Object::case_value))
    }
}
