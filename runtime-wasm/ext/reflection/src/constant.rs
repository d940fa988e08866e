//! `ReflectionConstant`.

use phpc_classes::target;
use phpc_core::abi::codec::Lazy;
use phpc_core::abi::decl::{AttributeDecl, ConstExpr, Notes};
use phpc_core::builtin::{self, BuiltinConstant};
use phpc_core::constant::{self, UserConstant};
use phpc_core::prelude::*;

use crate::attribute::Annotated;
use crate::subject::{self, BEHAVIOR};
use crate::{REFLECTOR, describe, extension, refuse, split_name};

#[derive(Clone, Copy)]
pub enum ConstantView {
    User(&'static UserConstant),
    Builtin(&'static BuiltinConstant),
    /// `TRUE`, `FALSE` or `NULL`.
    Keyword(Option<bool>),
}

impl ConstantView {
    fn find(name: &Str) -> Option<Self> {
        let keyword = [None, Some(true), Some(false)]
            .map(Self::Keyword)
            .into_iter()
            .find(|view| view.name().eq_ignore_ascii_case(name));
        constant::user_constant(name).map(Self::User).or(builtin::constant(name).map(Self::Builtin)).or(keyword)
    }

    pub fn name(self) -> Str {
        match self {
            Self::User(constant) => constant.name.clone(),
            Self::Builtin(constant) => constant.name().into(),
            Self::Keyword(value) => value.map_or("NULL", |truth| if truth { "TRUE" } else { "FALSE" }).into(),
        }
    }

    pub fn value(self, ctx: &mut Ctx) -> Result<Value> {
        match self {
            Self::User(constant) => Ok(constant.value.clone()),
            Self::Builtin(constant) => constant.value(ctx),
            Self::Keyword(value) => Ok(value.into()),
        }
    }

    pub fn is_deprecated(self) -> bool {
        matches!(
            self,
            Self::User(UserConstant { is_deprecated: true, .. })
                | Self::Builtin(BuiltinConstant { deprecation: Some(_), .. })
        )
    }

    fn extension_name(self) -> Option<Str> {
        match self {
            Self::User(_) => None,
            Self::Builtin(constant) => Some(constant.extension().into()),
            Self::Keyword(_) => Some("Core".into()),
        }
    }

    fn notes(self) -> Option<Lazy<Notes>> {
        let (since, message) = match self {
            Self::User(constant) => return constant.notes.cloned(),
            Self::Builtin(constant) => constant.deprecation?,
            Self::Keyword(_) => return None,
        };
        let given = [("since", since), ("message", message)].into_iter().filter(|(_, text)| !text.is_empty());
        let arguments = given.map(|(name, text)| (Some(name.into()), ConstExpr::Str(text.into()))).collect();
        let attributes = vec![AttributeDecl { name: "Deprecated".into(), arguments, ..AttributeDecl::default() }];
        Some(Lazy::new(&Notes { attributes, ..Notes::default() }))
    }
}

#[php_class(
    "#[NotSerializable] #[StrictProperties] class ReflectionConstant implements Reflector { public string $name; }",
    native = &BEHAVIOR,
)]
mod reflection_constant {
    #[php_method("__construct(string $name)", looks_up_names)]
    fn construct(ctx: &mut Ctx, this: &Object, name: &Str) -> Result<()> {
        let view = ConstantView::find(&name.strip_prefix(b"\\").unwrap_or(name).into());
        subject::bind(this, view.ok_or_else(|| refuse(ctx, text!("Constant \"{}\" does not exist", name)))?, &[name]);
        Ok(())
    }

    #[php_method("getName(): string")]
    fn get_name(view: ConstantView) -> Str {
        view.name()
    }

    #[php_method("getNamespaceName(): string")]
    fn get_namespace_name(view: ConstantView) -> Str {
        split_name(&view.name()).0
    }

    #[php_method("getShortName(): string")]
    fn get_short_name(view: ConstantView) -> Str {
        split_name(&view.name()).1
    }

    #[php_method("getValue(): mixed")]
    fn get_value(ctx: &mut Ctx, view: ConstantView) -> Result<Value> {
        view.value(ctx)
    }

    #[php_method("isDeprecated(): bool")]
    fn is_deprecated(view: ConstantView) -> bool {
        view.is_deprecated()
    }

    #[php_method("getFileName(): string|false")]
    fn get_file_name(view: ConstantView) -> Option<&'static Str> {
        if let ConstantView::User(constant) = view { constant.unit.map(|unit| &unit.path) } else { None }
    }

    #[php_method("getExtension(): ?ReflectionExtension")]
    fn get_extension(view: ConstantView) -> Option<Object> {
        extension::reflect(&view.extension_name()?)
    }

    #[php_method("getExtensionName(): string|false")]
    fn get_extension_name(view: ConstantView) -> Option<Str> {
        view.extension_name()
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, view: ConstantView) -> Result<Str> {
        describe::constant(ctx, view, "")
    }

    #[php_method("getAttributes(?string $name = null, int $flags = 0): array")]
    fn get_attributes(ctx: &mut Ctx, view: ConstantView, name: Option<&Str>, flags: i64) -> Result<Array> {
        let unit = if let ConstantView::User(constant) = view { constant.unit } else { None };
        Annotated { target: target::CONSTANT, unit, scope: None }.list(ctx, view.notes().as_ref(), name, flags)
    }
}
