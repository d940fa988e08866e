//! `ReflectionExtension` and `ReflectionZendExtension`.

use phpc_core::builtin::{self, BuiltinConstant};
use phpc_core::ini::{self, Setting};
use phpc_core::prelude::*;

use crate::function::FunctionView;
use crate::subject::{self, BEHAVIOR, ExtensionView};
use crate::{REFLECTOR, class, describe, refuse};

/// What PHP's extensions declare that they need.
const DEPENDENCIES: [(&str, &str, &str); 4] = [
    ("mbstring", "pcre", "Required"),
    ("SPL", "json", "Required"),
    ("standard", "uri", "Required"),
    ("standard", "session", "Optional"),
];

pub fn reflect(name: &Str) -> Option<Object> {
    let extension = builtin::extension(&name.to_lowercase())?;
    Some(subject::create(&REFLECTION_EXTENSION, ExtensionView(extension), &[&extension.name.into()]))
}

/// Each extension has the version of PHP.
pub fn version(ctx: &mut Ctx) -> Result<Str> {
    phpc_core::constant::lookup(ctx, &literal!("PHP_VERSION"))?.unwrap_or_default().into_str(ctx)
}

impl ExtensionView {
    fn is(self, name: &[u8]) -> bool {
        self.0.name.as_bytes().eq_ignore_ascii_case(name)
    }

    pub fn functions(self) -> impl Iterator<Item = FunctionView> {
        builtin::functions()
            .filter(move |function| self.is(&function.extension()))
            .map(|function| FunctionView::of(function.function()))
    }

    pub fn classes(self) -> impl Iterator<Item = Class> {
        builtin::classes().filter(move |class| self.is(class.extension())).map(BuiltinClass::class)
    }

    pub fn constants(self) -> impl Iterator<Item = &'static BuiltinConstant> {
        builtin::constants().filter(move |constant| self.is(constant.extension()))
    }

    pub fn settings(self) -> impl Iterator<Item = &'static Setting> {
        ini::settings().filter(move |setting| self.is(setting.extension.as_bytes()))
    }
}

#[php_class("#[NotSerializable] class ReflectionExtension implements Reflector { public string $name; }", native = &BEHAVIOR)]
mod reflection_extension {
    #[php_method("private __clone(): void")]
    use subject::refuse_clone;

    #[php_method("__construct(string $name)", looks_up_names)]
    fn construct(ctx: &mut Ctx, this: &Object, name: &Str) -> Result<()> {
        let extension = builtin::extension(&name.to_lowercase());
        let extension = extension.ok_or_else(|| refuse(ctx, text!("Extension \"{}\" does not exist", name)))?;
        subject::bind(this, ExtensionView(extension), &[&extension.name.into()]);
        Ok(())
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, view: ExtensionView) -> Result<Str> {
        describe::extension(ctx, view)
    }

    #[php_method("getName(): tentative string")]
    fn get_name(view: ExtensionView) -> &'static str {
        view.0.name
    }

    #[php_method("getVersion(): tentative ?string")]
    fn get_version(ctx: &mut Ctx, _view: ExtensionView) -> Result<Str> {
        version(ctx)
    }

    #[php_method("getFunctions(): tentative array")]
    fn get_functions(view: ExtensionView) -> Array {
        view.functions()
            .map(|function| (Key::from(&function.func.name), function.reflect_as_function().into()))
            .collect()
    }

    #[php_method("getConstants(): tentative array")]
    fn get_constants(ctx: &mut Ctx, view: ExtensionView) -> Result<Array> {
        view.constants().map(|constant| Ok((Key::from(constant.name()), constant.value(ctx)?))).collect()
    }

    #[php_method("getINIEntries(): tentative array")]
    fn get_ini_entries(view: ExtensionView) -> Array {
        view.settings().map(|setting| (Key::from(setting.name), setting.get().into())).collect()
    }

    #[php_method("getClasses(): tentative array")]
    fn get_classes(view: ExtensionView) -> Array {
        view.classes().map(|class| (Key::from(class.name()), class::reflect(class).into())).collect()
    }

    #[php_method("getClassNames(): tentative array")]
    fn get_class_names(view: ExtensionView) -> Array {
        view.classes().map(|class| Value::from(class.name())).collect()
    }

    #[php_method("getDependencies(): tentative array")]
    fn get_dependencies(view: ExtensionView) -> Array {
        let own = DEPENDENCIES.into_iter().filter(|(extension, ..)| view.is(extension.as_bytes()));
        own.map(|(_, name, kind)| (Key::from(name), kind.into())).collect()
    }

    #[php_method("info(): tentative void")]
    fn info(ctx: &mut Ctx, view: ExtensionView) -> Result<()> {
        phpc_system::describe_extension(ctx, view.0.name)
    }

    #[php_method("isPersistent(): tentative bool")]
    fn is_persistent(_view: ExtensionView) -> bool {
        true
    }

    #[php_method("isTemporary(): tentative bool")]
    fn is_temporary(_view: ExtensionView) -> bool {
        false
    }
}

/// No Zend extension is ever loaded, so no such reflector has a subject.
fn without_subject(ctx: &mut Ctx, _: &Object) -> Thrown {
    subject::unbound(ctx)
}

#[php_class("#[NotSerializable] class ReflectionZendExtension implements Reflector { public string $name; }", native = &BEHAVIOR)]
mod reflection_zend_extension {
    #[php_method("private __clone(): void")]
    use subject::refuse_clone;

    #[php_method("__construct(string $name)")]
    fn construct(ctx: &mut Ctx, name: &Str) -> Thrown {
        refuse(ctx, text!("Zend Extension \"{}\" does not exist", name))
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, this: &Object) -> Thrown {
        without_subject(ctx, this)
    }

    #[php_method(
        "getName(): tentative string",
        alias = "getVersion",
        alias = "getAuthor",
        alias = "getURL",
        alias = "getCopyright"
    )]
    use super::without_subject;
}
