//! `ReflectionMethod`.

use phpc_core::abi::codec::Lazy;
use phpc_core::abi::decl::{FunctionDecl, ParamDecl, Signature, flag};
use phpc_core::builtin::FromThis;
use phpc_core::closure::{CLOSURE, Closure};
use phpc_core::prelude::*;

use crate::function::{FunctionView, REFLECTION_FUNCTION_ABSTRACT, stand_in};
use crate::{class, describe, refuse, subject};

pub const MODIFIERS: u32 = flag::PUBLIC | flag::PROTECTED | flag::PRIVATE | flag::STATIC | flag::ABSTRACT | flag::FINAL;

/// A closure's `__invoke`, which has the closure's parameters. Without a closure it has none.
pub fn invoker(closure: &Value) -> FunctionView {
    let original = closure.as_object().and_then(FunctionView::of_closure).map(|view| view.func);
    let declare = || {
        let Some(func) = original else { return FunctionDecl { flags: flag::PUBLIC, ..FunctionDecl::default() } };
        let Signature { params, return_type, notes, .. } = func.signature().clone();
        let params =
            params.into_iter().map(|parameter| ParamDecl { default: None, notes: None, ..parameter }).collect();
        FunctionDecl {
            flags: func.flags & (flag::BY_REF | flag::VARIADIC | flag::DEPRECATED) | flag::PUBLIC,
            param_count: func.param_count,
            required_count: func.required_count,
            signature: Lazy::new(&Signature { params, return_type, notes, ..Signature::default() }),
            ..FunctionDecl::default()
        }
    };
    let class = Some(CLOSURE.class());
    FunctionView { func: stand_in(original, class, &literal!("__invoke"), declare), class, closure: closure.clone() }
}

/// The class's method. `object` is its instance, or null.
pub fn find(class: Class, object: &Value, name: &Str) -> Option<FunctionView> {
    if class == CLOSURE.class() && name.eq_ignore_ascii_case(b"__invoke") {
        return Some(invoker(object));
    }
    Some(FunctionView { class: Some(class), ..FunctionView::of(class.function(name)?) })
}

pub fn require(ctx: &mut Ctx, class: Class, object: &Value, name: &Str) -> Result<FunctionView> {
    find(class, object, name).ok_or_else(|| missing(ctx, class, name))
}

fn missing(ctx: &mut Ctx, class: Class, name: &Str) -> Thrown {
    refuse(ctx, text!("Method {}::{}() does not exist", class.display_name(), name))
}

/// The same for a constructor's arguments, where only a closure itself has an `__invoke`.
pub fn require_of(ctx: &mut Ctx, owner: &Value, name: &Str) -> Result<FunctionView> {
    let class = crate::class_meant(ctx, owner)?;
    let found = find(class, owner, name).filter(|view| view.closure.as_str().is_none());
    found.ok_or_else(|| missing(ctx, class, name))
}

fn require_qualified(ctx: &mut Ctx, name: &Str) -> Result<FunctionView> {
    let Some(colons) = name.windows(2).position(|pair| pair == b"::") else {
        return Err(ctx.argument_error(&crate::REFLECTION_EXCEPTION, 1, "must be a valid method name"));
    };
    require_of(ctx, &name[..colons].into(), &name[colons + 2..].into())
}

impl FunctionView {
    fn owner(&self) -> Class {
        self.func.scope.or(self.class).unwrap_or_else(|| CLOSURE.class())
    }

    fn bind_method(self, reflector: &Object) {
        let names = [&self.func.name, self.owner().name()];
        subject::bind(reflector, self, &names);
    }

    pub fn reflect_as_method(self) -> Object {
        let reflector = subject::blank(&REFLECTION_METHOD);
        self.bind_method(&reflector);
        reflector
    }

    /// The topmost method that it overrides or implements in the class through which it was reached.
    pub fn prototype(&self) -> Option<Func> {
        let method =
            self.class.and_then(|class| class.method(&self.func.name)).filter(|method| method.func == self.func);
        method.map_or(self.func.prototype.get(), |method| method.prototype)
    }

    /// What calling the method on `object` calls.
    fn target(&self, ctx: &mut Ctx, object: Option<&Object>) -> Result<Callable> {
        let (func, owner) = (self.func, self.owner());
        match object {
            _ if func.is(flag::STATIC) => Ok(Callable::static_method(func, self.class.unwrap_or(owner))),
            None => Err(refuse(
                ctx,
                text!("Trying to invoke non static method {}() without an object", func.qualified_name()),
            )),
            Some(object) if func.is(flag::CLOSURE) || owner == CLOSURE.class() && func.name == "__invoke" => {
                let closure = object
                    .state::<Closure>()
                    .map(|_| object)
                    .or(self.closure.as_object().filter(|_| func.is(flag::CLOSURE)));
                closure.and_then(Callable::invoking).ok_or_else(|| stranger(ctx))
            }
            Some(object) if object.instance_of(owner) => Ok(Callable::method(func, object)),
            Some(_) => Err(stranger(ctx)),
        }
    }

    fn invoke(&self, ctx: &mut Ctx, object: Option<&Object>, arguments: Array) -> Result<Value> {
        let target = self.target(ctx, object)?;
        ctx.call_with_array(&target, arguments).map(Value::into_plain)
    }
}

fn refuse_abstract(ctx: &mut Ctx, this: &Object) -> Result<()> {
    let func = FunctionView::from_this(ctx, this)?.func;
    if func.is(flag::ABSTRACT) {
        return Err(refuse(ctx, text!("Trying to invoke abstract method {}()", func.qualified_name())));
    }
    Ok(())
}

fn stranger(ctx: &mut Ctx) -> Thrown {
    refuse(ctx, "Given object is not an instance of the class this method was declared in")
}

#[php_class(
    "class ReflectionMethod extends ReflectionFunctionAbstract {
        const int IS_STATIC = 16;
        const int IS_PUBLIC = 1;
        const int IS_PROTECTED = 2;
        const int IS_PRIVATE = 4;
        const int IS_ABSTRACT = 64;
        const int IS_FINAL = 32;
        public string $class;
    }"
)]
mod reflection_method {
    #[php_method("__construct(object|string $objectOrMethod, ?string $method = null)", looks_up_names)]
    fn construct(ctx: &mut Ctx, this: &Object, owner: &Value, name: Option<&Str>) -> Result<()> {
        if ctx.argument_count() == 1 {
            ctx.deprecated("Calling ReflectionMethod::__construct() with 1 argument is deprecated, use ReflectionMethod::createFromMethodName() instead")?;
        }
        let view = match (owner, name) {
            (_, Some(name)) => require_of(ctx, owner, name)?,
            (Value::Str(qualified), None) => require_qualified(ctx, qualified)?,
            _ => {
                return Err(
                    ctx.argument_value_error(2, "cannot be null when argument #1 ($objectOrMethod) is an object")
                );
            }
        };
        view.bind_method(this);
        Ok(())
    }

    #[php_method("static createFromMethodName(string $method): static", looks_up_names)]
    fn create_from_method_name(ctx: &mut Ctx, class: Class, name: &Str) -> Result<Object> {
        let view = require_qualified(ctx, name)?;
        ctx.instantiate(class).inspect(|reflector| view.bind_method(reflector))
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, view: FunctionView) -> Result<Str> {
        describe::function(ctx, &view, "")
    }

    #[php_method("isPublic(): tentative bool")]
    fn is_public(view: FunctionView) -> bool {
        !view.func.is(flag::PRIVATE | flag::PROTECTED)
    }

    #[php_method("isPrivate(): tentative bool")]
    fn is_private(view: FunctionView) -> bool {
        view.func.is(flag::PRIVATE)
    }

    #[php_method("isProtected(): tentative bool")]
    fn is_protected(view: FunctionView) -> bool {
        view.func.is(flag::PROTECTED)
    }

    #[php_method("isAbstract(): tentative bool")]
    fn is_abstract(view: FunctionView) -> bool {
        view.func.is(flag::ABSTRACT)
    }

    #[php_method("isFinal(): tentative bool")]
    fn is_final(view: FunctionView) -> bool {
        view.func.is(flag::FINAL)
    }

    #[php_method("isConstructor(): tentative bool")]
    fn is_constructor(view: FunctionView) -> bool {
        view.func.name.eq_ignore_ascii_case(b"__construct")
    }

    #[php_method("isDestructor(): tentative bool")]
    fn is_destructor(view: FunctionView) -> bool {
        view.func.name.eq_ignore_ascii_case(b"__destruct")
    }

    #[php_method("getClosure(?object $object = null): tentative Closure")]
    fn get_closure(ctx: &mut Ctx, view: FunctionView, object: Option<&Object>) -> Result<Object> {
        if object.is_none() && !view.func.is(flag::STATIC) {
            return Err(ctx.argument_value_error(1, "cannot be null for non-static methods"));
        }
        let view = FunctionView { class: view.func.scope, ..view };
        view.target(ctx, object).map(|target| Closure::from_callable(&target))
    }

    #[php_method("getModifiers(): tentative int")]
    fn get_modifiers(view: FunctionView) -> u32 {
        view.func.flags & MODIFIERS
    }

    #[php_method("invoke(?object $object, mixed ...$args): tentative mixed", guard = refuse_abstract)]
    fn invoke(ctx: &mut Ctx, view: FunctionView, object: Option<&Object>, arguments: Rest) -> Result<Value> {
        view.invoke(ctx, object, arguments.to_array())
    }

    #[php_method("invokeArgs(?object $object, array $args): tentative mixed", guard = refuse_abstract)]
    fn invoke_args(ctx: &mut Ctx, view: FunctionView, object: Option<&Object>, arguments: Array) -> Result<Value> {
        view.invoke(ctx, object, arguments)
    }

    #[php_method("getDeclaringClass(): tentative ReflectionClass")]
    fn get_declaring_class(view: FunctionView) -> Object {
        class::reflect(view.owner())
    }

    #[php_method("getPrototype(): tentative ReflectionMethod")]
    fn get_prototype(ctx: &mut Ctx, view: FunctionView) -> Result<Object> {
        let prototype = view.prototype().ok_or_else(|| {
            let class = view.class.unwrap_or(view.owner()).display_name();
            refuse(ctx, text!("Method {}::{} does not have a prototype", class, view.func.name))
        })?;
        Ok(FunctionView::of(prototype).reflect_as_method())
    }

    #[php_method("hasPrototype(): bool")]
    fn has_prototype(view: FunctionView) -> bool {
        view.prototype().is_some()
    }

    #[php_method(
        "#[Deprecated(since: '8.5', message: 'as it has no effect since PHP 8.1')] setAccessible(bool $accessible): tentative void"
    )]
    fn set_accessible(_accessible: bool) {}
}
