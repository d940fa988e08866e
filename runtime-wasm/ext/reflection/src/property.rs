//! `ReflectionProperty`.

use phpc_classes::target;
use phpc_core::abi::decl::{TypeDecl, flag, keyword};
use phpc_core::builtin::FromThis;
use phpc_core::constant::evaluate;
use phpc_core::object::{Presence, lazy};
use phpc_core::prelude::*;
use phpc_core::property::{Hook, Property, SET_VISIBILITY};

use crate::attribute::Annotated;
use crate::class::{self, ClassView};
use crate::function::FunctionView;
use crate::subject::{self, BEHAVIOR};
use crate::{REFLECTOR, describe, method, refuse, types};

php_classes! {
    "enum PropertyHookType: string { case Get = 'get'; case Set = 'set'; }",
}

#[derive(Clone)]
pub struct PropertyView {
    /// The class that declares it, whose rights Reflection has.
    class: Class,
    pub name: Str,
    /// Absent for a dynamic property.
    pub declared: Option<&'static Property>,
}

impl PropertyView {
    pub fn declared(property: &'static Property) -> Self {
        Self { class: property.class, name: property.name.clone(), declared: Some(property) }
    }

    pub fn dynamic(class: Class, name: Str) -> Self {
        Self { class, name, declared: None }
    }

    fn bind(self, reflector: &Object) {
        let names = [&self.name.clone(), self.class.name()];
        subject::bind(reflector, self, &names);
    }

    pub fn reflect(self) -> Object {
        let reflector = subject::blank(&REFLECTION_PROPERTY);
        self.bind(&reflector);
        reflector
    }

    pub fn modifiers(&self) -> u32 {
        let shown = method::MODIFIERS | SET_VISIBILITY | flag::READONLY | flag::VIRTUAL;
        self.declared.map_or(flag::PUBLIC, |property| property.flags & shown)
    }

    fn is(&self, flags: u32) -> bool {
        self.modifiers() & flags != 0
    }

    fn as_static(&self) -> Option<&'static Property> {
        self.declared.filter(|property| property.is(flag::STATIC))
    }

    fn hook(&self, kind: &Object) -> Option<Func> {
        self.declared?.hook(if kind.case_name() == "Get" { Hook::Get } else { Hook::Set })
    }

    fn instance<'a>(&self, ctx: &mut Ctx, object: Option<&'a Object>) -> Result<&'a Object> {
        match object {
            None => Err(ctx.argument_type_error(1, "must be provided for instance properties")),
            Some(object) if object.instance_of(self.class) => Ok(object),
            Some(_) => Err(refuse(ctx, "Given object is not an instance of the class this property was declared in")),
        }
    }

    /// The declaration that the object's class has for the property. `setRawValue` takes objects of any class.
    fn effective(&self, object: &Object) -> Option<&'static Property> {
        let own = self.declared.filter(|property| property.is(flag::PRIVATE) && object.instance_of(self.class));
        own.or_else(|| object.class().property(&self.name))
    }

    /// That declaration, if it has the hook, so that its slot must be reached directly.
    fn hooked(&self, ctx: &mut Ctx, object: &Object, kind: Hook) -> Result<Option<&'static Property>> {
        let property = self.effective(object);
        if property.is_some_and(|property| property.is(flag::STATIC)) {
            return Err(refuse(ctx, text!("May not use {} on static properties", ctx.frame().function().name)));
        }
        match property.filter(|property| property.hook(kind).is_some()) {
            Some(property) if property.is(flag::VIRTUAL) => {
                let verb = if kind == Hook::Get { "read from" } else { "write to" };
                Err(ctx.error(text!(
                    "Must not {} virtual property {}::${}",
                    verb,
                    object.class().display_name(),
                    self.name
                )))
            }
            hooked => Ok(hooked),
        }
    }

    fn write_raw(&self, ctx: &mut Ctx, object: &Object, value: Value) -> Result<()> {
        match self.hooked(ctx, object, Hook::Set)? {
            Some(property) => ctx.write_backing_value(object, property, value).map(drop),
            None => ctx.write_property(object, &self.name, value, Some(self.class)),
        }
    }

    fn check_instance(&self, ctx: &mut Ctx, object: &Object) -> Result<()> {
        ClassView { class: self.class, object: Value::Null }.check_instance(ctx, object)
    }

    /// The declaration, if the object's property is of a kind that can be lazy.
    fn lazy_capable(&self, ctx: &mut Ctx, object: &Object) -> Result<&'static Property> {
        self.check_instance(ctx, object)?;
        let subject = |kind: &str| text!("{} property {}::${}", kind, self.class.display_name(), self.name);
        let refused = match self.declared.and_then(|_| self.effective(object)) {
            None => subject("dynamic"),
            Some(property) if property.is(flag::STATIC) => subject("static"),
            Some(property) if property.is(flag::VIRTUAL) => subject("virtual"),
            Some(_) if object.native().is_some() => text!("internal class {}", object.class().display_name()),
            Some(property) => return Ok(property),
        };
        Err(refuse(ctx, text!("Can not use {} on {}", ctx.frame().function().name, refused)))
    }

    pub fn has_default(&self) -> bool {
        self.declared.is_some_and(|property| {
            property.decl.default.is_some() || property.ty().is_none() && !property.is(flag::VIRTUAL)
        })
    }
}

/// `setValue` takes two arguments, or just the value of a static property.
fn count_arguments(ctx: &mut Ctx, this: &Object) -> Result<()> {
    let (given, is_static) = (ctx.argument_count(), PropertyView::from_this(ctx, this)?.as_static().is_some());
    if given == 2 || given == 1 && is_static {
        return Ok(());
    }
    let message = text!("ReflectionProperty::setValue() expects exactly 2 arguments, {} given", given);
    Err(ctx.throw(&ARGUMENT_COUNT_ERROR, message))
}

#[php_class(
    "#[NotSerializable] class ReflectionProperty implements Reflector {
        const int IS_STATIC = 16;
        const int IS_READONLY = 128;
        const int IS_PUBLIC = 1;
        const int IS_PROTECTED = 2;
        const int IS_PRIVATE = 4;
        const int IS_ABSTRACT = 64;
        const int IS_PROTECTED_SET = 2048;
        const int IS_PRIVATE_SET = 4096;
        const int IS_VIRTUAL = 512;
        const int IS_FINAL = 32;
        public string $name;
        public string $class;
    }",
    native = &BEHAVIOR,
)]
mod reflection_property {
    #[php_method("private __clone(): void")]
    use subject::refuse_clone;

    #[php_method("__construct(object|string $class, string $property)", looks_up_names)]
    fn construct(ctx: &mut Ctx, this: &Object, owner: &Value, name: &Str) -> Result<()> {
        let owner = ClassView { class: crate::class_meant(ctx, owner)?, object: owner.clone() };
        owner.find_property(ctx, name)?.ok_or_else(|| class::missing_property(ctx, owner.class, name))?.bind(this);
        Ok(())
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, view: PropertyView) -> Result<Str> {
        describe::property(ctx, &view, "")
    }

    #[php_method("getName(): tentative string")]
    fn get_name(view: PropertyView) -> Str {
        view.name
    }

    #[php_method("getMangledName(): string")]
    fn get_mangled_name(view: PropertyView) -> Str {
        view.declared.map_or(view.name, |property| property.key.to_str())
    }

    #[php_method("getValue(?object $object = null): tentative mixed")]
    fn get_value(ctx: &mut Ctx, view: PropertyView, object: Option<&Object>) -> Result<Value> {
        let Some(property) = view.as_static() else {
            let object = view.instance(ctx, object)?;
            return ctx.read_property(object, &view.name, Some(view.class));
        };
        let value = property.static_value(ctx)?;
        if value.is_undef() { Err(property.uninitialized(ctx)) } else { Ok(value) }
    }

    #[php_method("setValue(mixed $objectOrValue, mixed $value = UNKNOWN): tentative void", guard = count_arguments)]
    fn set_value(ctx: &mut Ctx, view: PropertyView, first: Value, value: Option<Value>) -> Result<()> {
        let (property, misuse, value) = match (view.as_static(), first, value) {
            (None, Value::Object(object), Some(value)) => {
                return ctx.write_property(&object, &view.name, value, Some(view.class));
            }
            (None, other, _) => return Err(ctx.argument_must_be(1, "of type object", &other)),
            (Some(property), Value::Null | Value::Object(_), Some(value)) => {
                return property.set_static_value(ctx, value);
            }
            (Some(property), _, Some(value)) => (property, "a 1st argument which is not null or an object", value),
            (Some(property), value, None) => (property, "a single argument", value),
        };
        ctx.deprecated(text!("Calling ReflectionProperty::setValue() with {} is deprecated", misuse))?;
        property.set_static_value(ctx, value)
    }

    #[php_method("getRawValue(object $object): mixed")]
    fn get_raw_value(ctx: &mut Ctx, view: PropertyView, object: &Object) -> Result<Value> {
        view.instance(ctx, Some(object))?;
        match view.hooked(ctx, object, Hook::Get)? {
            Some(property) => ctx.read_backing_value(object, property),
            None => ctx.read_property(object, &view.name, Some(view.class)),
        }
    }

    #[php_method("setRawValue(object $object, mixed $value): void")]
    fn set_raw_value(ctx: &mut Ctx, view: PropertyView, object: &Object, value: Value) -> Result<()> {
        view.write_raw(ctx, object, value)
    }

    #[php_method("setRawValueWithoutLazyInitialization(object $object, mixed $value): void")]
    fn set_raw_value_without_lazy_initialization(
        ctx: &mut Ctx,
        view: PropertyView,
        object: &Object,
        value: &Value,
    ) -> Result<()> {
        let property = view.lazy_capable(ctx, object)?;
        lazy::exempt(object, property, Some(&mut |object| view.write_raw(ctx, object, value.clone())))
    }

    #[php_method("skipLazyInitialization(object $object): void")]
    fn skip_lazy_initialization(ctx: &mut Ctx, view: PropertyView, object: &Object) -> Result<()> {
        lazy::exempt(object, view.lazy_capable(ctx, object)?, None)
    }

    #[php_method("isLazy(object $object): bool")]
    fn is_lazy(ctx: &mut Ctx, view: PropertyView, object: &Object) -> Result<bool> {
        view.check_instance(ctx, object)?;
        Ok(view.declared.is_some_and(|property| property.slot.is_some() && lazy::is_lazy_property(object, property)))
    }

    #[php_method("isInitialized(?object $object = null): tentative bool")]
    fn is_initialized(ctx: &mut Ctx, view: PropertyView, object: Option<&Object>) -> Result<bool> {
        if let Some(property) = view.as_static() {
            return Ok(!property.static_value(ctx)?.is_undef());
        }
        let object = view.instance(ctx, object)?;
        ctx.has_property(object, &view.name, Some(view.class), Presence::Exists)
    }

    #[php_method("isPublic(): tentative bool")]
    fn is_public(view: PropertyView) -> bool {
        view.is(flag::PUBLIC)
    }

    #[php_method("isPrivate(): tentative bool")]
    fn is_private(view: PropertyView) -> bool {
        view.is(flag::PRIVATE)
    }

    #[php_method("isProtected(): tentative bool")]
    fn is_protected(view: PropertyView) -> bool {
        view.is(flag::PROTECTED)
    }

    #[php_method("isPrivateSet(): bool")]
    fn is_private_set(view: PropertyView) -> bool {
        view.is(flag::PRIVATE_SET)
    }

    #[php_method("isProtectedSet(): bool")]
    fn is_protected_set(view: PropertyView) -> bool {
        view.is(flag::PROTECTED_SET)
    }

    #[php_method("isStatic(): tentative bool")]
    fn is_static(view: PropertyView) -> bool {
        view.is(flag::STATIC)
    }

    #[php_method("isReadOnly(): bool")]
    fn is_read_only(view: PropertyView) -> bool {
        view.is(flag::READONLY)
    }

    #[php_method("isDefault(): tentative bool")]
    fn is_default(view: PropertyView) -> bool {
        view.declared.is_some()
    }

    #[php_method("isDynamic(): bool")]
    fn is_dynamic(view: PropertyView) -> bool {
        view.declared.is_none()
    }

    #[php_method("isAbstract(): bool")]
    fn is_abstract(view: PropertyView) -> bool {
        view.is(flag::ABSTRACT)
    }

    #[php_method("isVirtual(): bool")]
    fn is_virtual(view: PropertyView) -> bool {
        view.is(flag::VIRTUAL)
    }

    #[php_method("isPromoted(): bool")]
    fn is_promoted(view: PropertyView) -> bool {
        view.declared.is_some_and(|property| property.is(flag::PROMOTED))
    }

    #[php_method("getModifiers(): tentative int")]
    fn get_modifiers(view: PropertyView) -> u32 {
        view.modifiers()
    }

    #[php_method("getDeclaringClass(): tentative ReflectionClass")]
    fn get_declaring_class(view: PropertyView) -> Object {
        class::reflect(view.class)
    }

    #[php_method("getDocComment(): tentative string|false")]
    fn get_doc_comment(view: PropertyView) -> Option<Str> {
        crate::doc_comment(view.declared?.decl.notes.as_ref())
    }

    #[php_method(
        "#[Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.1')] setAccessible(bool $accessible): tentative void"
    )]
    fn set_accessible(_accessible: bool) {}

    #[php_method("getType(): tentative ?ReflectionType")]
    fn get_type(view: PropertyView) -> Option<Object> {
        view.declared?.ty().map(types::reflect)
    }

    #[php_method("getSettableType(): ?ReflectionType")]
    fn get_settable_type(view: PropertyView) -> Option<Object> {
        let property = view.declared?;
        match property.hook(Hook::Set) {
            Some(set) => set.signature().params.first()?.ty.as_ref().map(types::reflect),
            None if property.is(flag::VIRTUAL) && property.has_hooks() => {
                Some(types::reflect(&TypeDecl { keywords: keyword::NEVER, classes: Vec::new() }))
            }
            None => property.ty().map(types::reflect),
        }
    }

    #[php_method("hasType(): tentative bool")]
    fn has_type(view: PropertyView) -> bool {
        view.declared.is_some_and(|property| property.ty().is_some())
    }

    #[php_method("hasDefaultValue(): bool")]
    fn has_default_value(view: PropertyView) -> bool {
        view.has_default()
    }

    #[php_method("getDefaultValue(): tentative mixed")]
    fn get_default_value(ctx: &mut Ctx, view: PropertyView) -> Result<Value> {
        if !view.has_default() {
            ctx.deprecated("ReflectionProperty::getDefaultValue() for a property without a default value is deprecated, use ReflectionProperty::hasDefaultValue() to check if the default value exists")?;
        }
        let default = view.declared.and_then(|property| Some((property.decl.default.as_ref()?, property.unit)));
        default.map_or(Ok(Value::Null), |(default, unit)| evaluate(ctx, default, unit, Some(view.class)))
    }

    #[php_method("getAttributes(?string $name = null, int $flags = 0): array")]
    fn get_attributes(ctx: &mut Ctx, view: PropertyView, name: Option<&Str>, flags: i64) -> Result<Array> {
        let Some(property) = view.declared else { return Ok(Array::new()) };
        Annotated { target: target::PROPERTY, unit: property.unit, scope: Some(view.class) }.list(
            ctx,
            property.decl.notes.as_ref(),
            name,
            flags,
        )
    }

    #[php_method("hasHooks(): bool")]
    fn has_hooks(view: PropertyView) -> bool {
        view.declared.is_some_and(Property::has_hooks)
    }

    #[php_method("getHooks(): array")]
    fn get_hooks(view: PropertyView) -> Array {
        let hooks = ["get", "set"].into_iter().zip(view.declared.map_or([None; 2], |property| property.hooks));
        hooks
            .filter_map(|(kind, hook)| Some((Key::from(kind), FunctionView::of(hook?).reflect_as_method().into())))
            .collect()
    }

    #[php_method("hasHook(PropertyHookType $type): bool")]
    fn has_hook(view: PropertyView, kind: &Object) -> bool {
        view.hook(kind).is_some()
    }

    #[php_method("getHook(PropertyHookType $type): ?ReflectionMethod")]
    fn get_hook(view: PropertyView, kind: &Object) -> Option<Object> {
        view.hook(kind).map(|hook| FunctionView::of(hook).reflect_as_method())
    }

    #[php_method("isFinal(): bool")]
    fn is_final(view: PropertyView) -> bool {
        view.is(flag::FINAL)
    }
}
