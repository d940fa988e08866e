//! `ReflectionClassConstant`.

use phpc_classes::target;
use phpc_core::abi::decl::flag;
use phpc_core::class::Constant;
use phpc_core::prelude::*;

use crate::attribute::Annotated;
use crate::subject::{self, BEHAVIOR, ClassConstantView};
use crate::{REFLECTOR, class, describe, refuse, types};

pub fn modifiers(constant: &Constant) -> u32 {
    constant.decl.flags & (flag::PUBLIC | flag::PROTECTED | flag::PRIVATE | flag::FINAL)
}

pub fn reflect_as(kind: &'static BuiltinClass, constant: &'static Constant) -> Object {
    subject::create(kind, ClassConstantView(constant), &[&constant.name, constant.class.name()])
}

pub fn reflect(constant: &'static Constant) -> Object {
    reflect_as(&REFLECTION_CLASS_CONSTANT, constant)
}

/// Binds a reflector to the constant that a constructor's arguments mean.
pub fn bind(ctx: &mut Ctx, this: &Object, owner: &Value, name: &Str) -> Result<&'static Constant> {
    let class = crate::class_meant(ctx, owner)?;
    let constant = class
        .constant(name)
        .ok_or_else(|| refuse(ctx, text!("Constant {}::{} does not exist", class.display_name(), name)))?;
    subject::bind(this, ClassConstantView(constant), &[name, constant.class.name()]);
    Ok(constant)
}

#[php_class(
    "#[NotSerializable] class ReflectionClassConstant implements Reflector {
        const int IS_PUBLIC = 1;
        const int IS_PROTECTED = 2;
        const int IS_PRIVATE = 4;
        const int IS_FINAL = 32;
        public string $name;
        public string $class;
    }",
    native = &BEHAVIOR,
)]
mod reflection_class_constant {
    #[php_method("private __clone(): void")]
    use subject::refuse_clone;

    #[php_method("__construct(object|string $class, string $constant)", looks_up_names)]
    fn construct(ctx: &mut Ctx, this: &Object, owner: &Value, name: &Str) -> Result<()> {
        bind(ctx, this, owner, name).map(drop)
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, this: &Object, view: ClassConstantView) -> Result<Str> {
        get_name(ctx, this)?;
        describe::class_constant(ctx, view.0, "")
    }

    #[php_method("getName(): tentative string")]
    fn get_name(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        ctx.read_backing_value(this, REFLECTION_CLASS_CONSTANT.class().slot_properties()[0])
    }

    #[php_method("getValue(): tentative mixed")]
    fn get_value(ctx: &mut Ctx, view: ClassConstantView) -> Result<Value> {
        view.0.value(ctx)
    }

    #[php_method("isPublic(): tentative bool")]
    fn is_public(view: ClassConstantView) -> bool {
        view.0.is(flag::PUBLIC)
    }

    #[php_method("isPrivate(): tentative bool")]
    fn is_private(view: ClassConstantView) -> bool {
        view.0.is(flag::PRIVATE)
    }

    #[php_method("isProtected(): tentative bool")]
    fn is_protected(view: ClassConstantView) -> bool {
        view.0.is(flag::PROTECTED)
    }

    #[php_method("isFinal(): bool")]
    fn is_final(view: ClassConstantView) -> bool {
        view.0.is(flag::FINAL)
    }

    #[php_method("getModifiers(): tentative int")]
    fn get_modifiers(view: ClassConstantView) -> u32 {
        modifiers(view.0)
    }

    #[php_method("getDeclaringClass(): tentative ReflectionClass")]
    fn get_declaring_class(view: ClassConstantView) -> Object {
        class::reflect(view.0.class)
    }

    #[php_method("getDocComment(): tentative string|false")]
    fn get_doc_comment(view: ClassConstantView) -> Option<Str> {
        crate::doc_comment(view.0.decl.notes.as_ref())
    }

    #[php_method("getAttributes(?string $name = null, int $flags = 0): array")]
    fn get_attributes(ctx: &mut Ctx, view: ClassConstantView, name: Option<&Str>, flags: i64) -> Result<Array> {
        let Constant { unit, class, decl, .. } = *view.0;
        Annotated { target: target::CLASS_CONSTANT, unit, scope: Some(class) }.list(
            ctx,
            decl.notes.as_ref(),
            name,
            flags,
        )
    }

    #[php_method("isEnumCase(): bool")]
    fn is_enum_case(view: ClassConstantView) -> bool {
        view.0.is(flag::ENUM_CASE)
    }

    #[php_method("isDeprecated(): bool")]
    fn is_deprecated(view: ClassConstantView) -> bool {
        view.0.is(flag::DEPRECATED)
    }

    #[php_method("hasType(): bool")]
    fn has_type(view: ClassConstantView) -> bool {
        view.0.decl.ty.is_some()
    }

    #[php_method("getType(): ?ReflectionType")]
    fn get_type(view: ClassConstantView) -> Option<Object> {
        view.0.decl.ty.as_ref().map(types::reflect)
    }
}
