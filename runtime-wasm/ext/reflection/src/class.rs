//! `ReflectionClass` and `ReflectionObject`.

mod instances;
mod members;

use phpc_classes::target;
use phpc_core::abi::decl::flag;
use phpc_core::builtin::FromThis;
use phpc_core::class::{Magic, Origin};
use phpc_core::object::lazy;
use phpc_core::prelude::*;

pub use self::members::missing_property;
use crate::attribute::Annotated;
use crate::subject::{self, BEHAVIOR};
use crate::{
    REFLECTION_EXCEPTION, REFLECTOR, class_constant, describe, enums, extension, method, passes, refuse, split_name,
};

#[derive(Clone)]
pub struct ClassView {
    pub class: Class,
    /// The object that a `ReflectionObject` is about, or null.
    pub object: Value,
}

pub fn reflect(class: Class) -> Object {
    let kind = if class.is_enum() { &enums::REFLECTION_ENUM } else { &REFLECTION_CLASS };
    subject::create(kind, ClassView { class, object: Value::Null }, &[class.name()])
}

/// Binds a reflector to the class that a constructor's argument means.
pub fn bind(ctx: &mut Ctx, this: &Object, subject: &Value) -> Result<Class> {
    let class = match subject {
        Value::Str(name) => crate::load_class(ctx, name, -1)?,
        object => crate::class_meant(ctx, object)?,
    };
    subject::bind(this, ClassView { class, object: Value::Null }, &[class.name()]);
    Ok(class)
}

pub fn extension_name(class: Class) -> Option<Str> {
    if let Origin::Builtin(builtin) = class.origin() { Some(builtin.extension().into()) } else { None }
}

pub fn is_abstract(class: Class) -> bool {
    class.has(flag::ABSTRACT)
        || class.methods().iter().any(|method| method.func.is(flag::ABSTRACT))
        || class.properties().iter().any(|property| property.is(flag::ABSTRACT))
}

/// The class that a `ReflectionClass|string` argument means.
fn argument(ctx: &mut Ctx, value: &Value, kind: &str, code: i64) -> Result<Class> {
    if let Value::Object(reflector) = value {
        return ClassView::from_this(ctx, reflector).map(|view| view.class);
    }
    let name = value.to_str(ctx)?;
    let missing =
        |ctx: &mut Ctx| ctx.throw_with_code(&REFLECTION_EXCEPTION, text!("{} \"{}\" does not exist", kind, name), code);
    ctx.load_class(&name)?.ok_or_else(|| missing(ctx))
}

fn by_name(classes: &[Class]) -> Array {
    classes.iter().map(|class| (Key::from(class.name()), reflect(class).into())).collect()
}

fn names(classes: &[Class]) -> Array {
    classes.iter().map(|class| Value::from(class.name())).collect()
}

#[php_class(
    "#[NotSerializable] class ReflectionClass implements Reflector {
        const int IS_IMPLICIT_ABSTRACT = 16;
        const int IS_EXPLICIT_ABSTRACT = 64;
        const int IS_FINAL = 32;
        const int IS_READONLY = 65536;
        const int SKIP_INITIALIZATION_ON_SERIALIZE = 8;
        const int SKIP_DESTRUCTOR = 16;
        public string $name;
    }",
    native = &BEHAVIOR,
)]
mod reflection_class {
    #[php_method("private __clone(): void")]
    use subject::refuse_clone;

    #[php_method("__construct(object|string $objectOrClass)", looks_up_names)]
    fn construct(ctx: &mut Ctx, this: &Object, subject: &Value) -> Result<()> {
        bind(ctx, this, subject).map(drop)
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, view: ClassView) -> Result<Str> {
        describe::class(ctx, &view, "")
    }

    #[php_method("getName(): tentative string")]
    fn get_name(view: ClassView) -> &'static Str {
        view.class.name()
    }

    #[php_method("isInternal(): tentative bool")]
    fn is_internal(view: ClassView) -> bool {
        view.class.is_builtin()
    }

    #[php_method("isUserDefined(): tentative bool")]
    fn is_user_defined(view: ClassView) -> bool {
        !view.class.is_builtin()
    }

    #[php_method("isAnonymous(): tentative bool")]
    fn is_anonymous(view: ClassView) -> bool {
        view.class.has(flag::ANONYMOUS)
    }

    #[php_method("isInstantiable(): tentative bool")]
    fn is_instantiable(view: ClassView) -> bool {
        view.is_concrete() && view.allows_anyone(Magic::Construct)
    }

    #[php_method("isCloneable(): tentative bool")]
    fn is_cloneable(ctx: &mut Ctx, view: ClassView) -> Result<bool> {
        view.is_cloneable(ctx)
    }

    #[php_method("getFileName(): tentative string|false")]
    fn get_file_name(view: ClassView) -> Option<&'static Str> {
        view.class.unit().map(|unit| &unit.path)
    }

    #[php_method("getStartLine(): tentative int|false")]
    fn get_start_line(view: ClassView) -> Option<u32> {
        view.class.unit().map(|_| view.class.decl().line)
    }

    #[php_method("getEndLine(): tentative int|false")]
    fn get_end_line(view: ClassView) -> Option<u32> {
        view.class.unit().map(|_| view.class.decl().end_line)
    }

    #[php_method("getDocComment(): tentative string|false")]
    fn get_doc_comment(view: ClassView) -> Option<Str> {
        crate::doc_comment(view.class.decl().notes.as_ref())
    }

    #[php_method("getConstructor(): tentative ?ReflectionMethod")]
    fn get_constructor(view: ClassView) -> Option<Object> {
        Some(method::find(view.class, &view.object, &literal!("__construct"))?.reflect_as_method())
    }

    #[php_method("hasMethod(string $name): tentative bool")]
    fn has_method(view: ClassView, name: &Str) -> bool {
        method::find(view.class, &view.object, name).is_some()
    }

    #[php_method("getMethod(string $name): tentative ReflectionMethod")]
    fn get_method(ctx: &mut Ctx, view: ClassView, name: &Str) -> Result<Object> {
        Ok(method::require(ctx, view.class, &view.object, name)?.reflect_as_method())
    }

    #[php_method("getMethods(?int $filter = null): tentative array")]
    fn get_methods(view: ClassView, filter: Option<i64>) -> Array {
        let wanted = view.methods().into_iter().filter(|method| passes(filter, method.func.flags & method::MODIFIERS));
        wanted.map(|method| Value::from(method.reflect_as_method())).collect()
    }

    #[php_method("hasProperty(string $name): tentative bool")]
    fn has_property(ctx: &mut Ctx, view: ClassView, name: &Str) -> Result<bool> {
        view.has_property(ctx, name)
    }

    #[php_method("getProperty(string $name): tentative ReflectionProperty")]
    fn get_property(ctx: &mut Ctx, view: ClassView, name: &Str) -> Result<Object> {
        Ok(view.property(ctx, name)?.reflect())
    }

    #[php_method("getProperties(?int $filter = null): tentative array")]
    fn get_properties(ctx: &mut Ctx, view: ClassView, filter: Option<i64>) -> Result<Array> {
        let wanted = view.properties(ctx)?.into_iter().filter(|property| passes(filter, property.modifiers()));
        Ok(wanted.map(|property| Value::from(property.reflect())).collect())
    }

    #[php_method("hasConstant(string $name): tentative bool")]
    fn has_constant(view: ClassView, name: &Str) -> bool {
        view.class.constant(name).is_some()
    }

    #[php_method("getConstants(?int $filter = null): tentative array")]
    fn get_constants(ctx: &mut Ctx, view: ClassView, filter: Option<i64>) -> Result<Array> {
        let mut values = Array::new();
        for constant in view.class.constants() {
            let value = constant.value(ctx)?;
            if passes(filter, class_constant::modifiers(constant)) {
                values.insert(&constant.name, value);
            }
        }
        Ok(values)
    }

    #[php_method("getReflectionConstants(?int $filter = null): tentative array")]
    fn get_reflection_constants(view: ClassView, filter: Option<i64>) -> Array {
        let wanted =
            view.class.constants().iter().filter(|constant| passes(filter, class_constant::modifiers(constant)));
        wanted.map(|constant| Value::from(class_constant::reflect(constant))).collect()
    }

    #[php_method("getConstant(string $name): tentative mixed")]
    fn get_constant(ctx: &mut Ctx, view: ClassView, name: &Str) -> Result<Value> {
        view.class.constants().iter().try_for_each(|constant| constant.value(ctx).map(drop))?;
        match view.class.constant(name) {
            Some(constant) => constant.value(ctx),
            None => {
                ctx.deprecated("ReflectionClass::getConstant() for a non-existent constant is deprecated, use ReflectionClass::hasConstant() to check if the constant exists")?;
                Ok(false.into())
            }
        }
    }

    #[php_method("getReflectionConstant(string $name): tentative ReflectionClassConstant|false")]
    fn get_reflection_constant(view: ClassView, name: &Str) -> Option<Object> {
        view.class.constant(name).map(class_constant::reflect)
    }

    #[php_method("getInterfaces(): tentative array")]
    fn get_interfaces(view: ClassView) -> Array {
        by_name(view.class.interfaces())
    }

    #[php_method("getInterfaceNames(): tentative array")]
    fn get_interface_names(view: ClassView) -> Array {
        names(view.class.interfaces())
    }

    #[php_method("isInterface(): tentative bool")]
    fn is_interface(view: ClassView) -> bool {
        view.class.is_interface()
    }

    #[php_method("getTraits(): tentative array")]
    fn get_traits(view: ClassView) -> Array {
        by_name(view.class.traits())
    }

    #[php_method("getTraitNames(): tentative array")]
    fn get_trait_names(view: ClassView) -> Array {
        names(view.class.traits())
    }

    #[php_method("getTraitAliases(): tentative array")]
    fn get_trait_aliases(view: ClassView) -> Array {
        view.trait_aliases()
    }

    #[php_method("isTrait(): tentative bool")]
    fn is_trait(view: ClassView) -> bool {
        view.class.is_trait()
    }

    #[php_method("isEnum(): bool")]
    fn is_enum(view: ClassView) -> bool {
        view.class.is_enum()
    }

    #[php_method("isAbstract(): tentative bool")]
    fn is_abstract(view: ClassView) -> bool {
        super::is_abstract(view.class)
    }

    #[php_method("isFinal(): tentative bool")]
    fn is_final(view: ClassView) -> bool {
        view.class.has(flag::FINAL)
    }

    #[php_method("isReadOnly(): bool")]
    fn is_read_only(view: ClassView) -> bool {
        view.class.has(flag::READONLY_CLASS)
    }

    #[php_method("getModifiers(): tentative int")]
    fn get_modifiers(view: ClassView) -> u32 {
        view.class.flags() & (flag::FINAL | flag::ABSTRACT | flag::READONLY_CLASS)
    }

    #[php_method("isInstance(object $object): tentative bool")]
    fn is_instance(view: ClassView, object: &Object) -> bool {
        object.instance_of(view.class)
    }

    #[php_method("newInstance(mixed ...$args): tentative object")]
    fn new_instance(ctx: &mut Ctx, view: ClassView, arguments: Rest) -> Result<Object> {
        view.construct(ctx, arguments.to_array())
    }

    #[php_method("newInstanceWithoutConstructor(): tentative object")]
    fn new_instance_without_constructor(ctx: &mut Ctx, view: ClassView) -> Result<Object> {
        view.instantiate(ctx)
    }

    #[php_method("newInstanceArgs(array $args = []): tentative ?object")]
    fn new_instance_args(ctx: &mut Ctx, view: ClassView, arguments: Array) -> Result<Object> {
        view.construct(ctx, arguments)
    }

    #[php_method("newLazyGhost(callable $initializer, int $options = 0): object")]
    fn new_lazy_ghost(ctx: &mut Ctx, view: ClassView, initializer: &Value, options: i64) -> Result<Object> {
        view.new_lazy(ctx, initializer, options, false)
    }

    #[php_method("newLazyProxy(callable $factory, int $options = 0): object")]
    fn new_lazy_proxy(ctx: &mut Ctx, view: ClassView, factory: &Value, options: i64) -> Result<Object> {
        view.new_lazy(ctx, factory, options, true)
    }

    #[php_method("resetAsLazyGhost(object $object, callable $initializer, int $options = 0): void")]
    fn reset_as_lazy_ghost(
        ctx: &mut Ctx,
        view: ClassView,
        object: &Object,
        initializer: &Value,
        options: i64,
    ) -> Result<()> {
        view.reset_as_lazy(ctx, object, initializer, options, false)
    }

    #[php_method("resetAsLazyProxy(object $object, callable $factory, int $options = 0): void")]
    fn reset_as_lazy_proxy(
        ctx: &mut Ctx,
        view: ClassView,
        object: &Object,
        factory: &Value,
        options: i64,
    ) -> Result<()> {
        view.reset_as_lazy(ctx, object, factory, options, true)
    }

    #[php_method("initializeLazyObject(object $object): object")]
    fn initialize_lazy_object(ctx: &mut Ctx, view: ClassView, object: &Object) -> Result<Object> {
        view.check_instance(ctx, object)?;
        lazy::instance_of(object).map_or_else(|| lazy::initialize(ctx, object), Ok)
    }

    #[php_method("isUninitializedLazyObject(object $object): bool")]
    fn is_uninitialized_lazy_object(ctx: &mut Ctx, view: ClassView, object: &Object) -> Result<bool> {
        view.check_instance(ctx, object).map(|()| object.is_lazy())
    }

    #[php_method("markLazyObjectAsInitialized(object $object): object")]
    fn mark_lazy_object_as_initialized(ctx: &mut Ctx, view: ClassView, object: &Object) -> Result<Object> {
        view.check_instance(ctx, object)?;
        lazy::mark_initialized(object);
        Ok(lazy::instance_of(object).unwrap_or_else(|| object.clone()))
    }

    #[php_method("getLazyInitializer(object $object): ?callable")]
    fn get_lazy_initializer(ctx: &mut Ctx, view: ClassView, object: &Object) -> Result<Option<Value>> {
        view.check_instance(ctx, object).map(|()| lazy::initializer(object))
    }

    #[php_method("getParentClass(): tentative ReflectionClass|false")]
    fn get_parent_class(view: ClassView) -> Option<Object> {
        view.class.parent().map(reflect)
    }

    #[php_method("isSubclassOf(ReflectionClass|string $class): tentative bool")]
    fn is_subclass_of(ctx: &mut Ctx, view: ClassView, other: &Value) -> Result<bool> {
        argument(ctx, other, "Class", -1).map(|other| view.class != other && view.class.is_subclass_of(other))
    }

    #[php_method("getStaticProperties(): tentative array")]
    fn get_static_properties(ctx: &mut Ctx, view: ClassView) -> Result<Array> {
        view.static_values(ctx)
    }

    #[php_method("getStaticPropertyValue(string $name, mixed $default = UNKNOWN): tentative mixed")]
    fn get_static_property_value(ctx: &mut Ctx, view: ClassView, name: &Str, default: Option<Value>) -> Result<Value> {
        view.static_value(ctx, name, default)
    }

    #[php_method("setStaticPropertyValue(string $name, mixed $value): tentative void")]
    fn set_static_property_value(ctx: &mut Ctx, view: ClassView, name: &Str, value: Value) -> Result<()> {
        let missing = |ctx: &mut Ctx| {
            refuse(ctx, text!("Class {} does not have a property named {}", view.class.display_name(), name))
        };
        view.static_property(name).ok_or_else(|| missing(ctx))?.set_static_value(ctx, value)
    }

    #[php_method("getDefaultProperties(): tentative array")]
    fn get_default_properties(ctx: &mut Ctx, view: ClassView) -> Result<Array> {
        view.default_values(ctx)
    }

    #[php_method("isIterable(): tentative bool", alias = "isIterateable")]
    fn is_iterable(view: ClassView) -> bool {
        (view.is_concrete() || view.class.is_enum()) && view.class.is_subclass_of(TRAVERSABLE.class())
    }

    #[php_method("implementsInterface(ReflectionClass|string $interface): tentative bool")]
    fn implements_interface(ctx: &mut Ctx, view: ClassView, interface: &Value) -> Result<bool> {
        let interface = argument(ctx, interface, "Interface", 0)?;
        if !interface.is_interface() {
            return Err(refuse(ctx, text!("{} is not an interface", interface.display_name())));
        }
        Ok(view.class.is_subclass_of(interface))
    }

    #[php_method("getExtension(): tentative ?ReflectionExtension")]
    fn get_extension(view: ClassView) -> Option<Object> {
        extension::reflect(&extension_name(view.class)?)
    }

    #[php_method("getExtensionName(): tentative string|false")]
    fn get_extension_name(view: ClassView) -> Option<Str> {
        extension_name(view.class)
    }

    #[php_method("inNamespace(): tentative bool")]
    fn in_namespace(view: ClassView) -> bool {
        !split_name(view.class.name()).0.is_empty()
    }

    #[php_method("getNamespaceName(): tentative string")]
    fn get_namespace_name(view: ClassView) -> Str {
        split_name(view.class.name()).0
    }

    #[php_method("getShortName(): tentative string")]
    fn get_short_name(view: ClassView) -> Str {
        split_name(view.class.name()).1
    }

    #[php_method("getAttributes(?string $name = null, int $flags = 0): array")]
    fn get_attributes(ctx: &mut Ctx, view: ClassView, name: Option<&Str>, flags: i64) -> Result<Array> {
        let class = view.class;
        Annotated { target: target::CLASS, unit: class.unit(), scope: Some(class) }.list(
            ctx,
            class.decl().notes.as_ref(),
            name,
            flags,
        )
    }
}

#[php_class("class ReflectionObject extends ReflectionClass {}")]
mod reflection_object {
    #[php_method("__construct(object $object)")]
    fn construct(this: &Object, object: Object) {
        let class = object.class();
        subject::bind(this, ClassView { class, object: object.into() }, &[class.name()]);
    }
}
