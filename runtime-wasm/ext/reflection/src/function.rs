//! `ReflectionFunctionAbstract` and `ReflectionFunction`.

use std::cell::RefCell;

use phpc_classes::target;
use phpc_core::abi::codec::Lazy;
use phpc_core::abi::decl::{FunctionDecl, ParamDecl, Signature, TypeDecl, flag, keyword};
use phpc_core::call::table;
use phpc_core::class::Origin;
use phpc_core::closure::{self, Closure};
use phpc_core::prelude::*;

use crate::attribute::Annotated;
use crate::subject::{self, BEHAVIOR};
use crate::{REFLECTOR, class, describe, extension, parameter, refuse, split_name, types};

#[derive(Clone)]
pub struct FunctionView {
    pub func: Func,
    /// The class through which a method was reached.
    pub class: Option<Class>,
    /// The closure that it came from, or null.
    pub closure: Value,
}

/// A function that only describes: a closure's `__invoke`, or a method that `__call` answers for.
pub fn stand_in(
    original: Option<Func>,
    scope: Option<Class>,
    name: &Str,
    declare: impl FnOnce() -> FunctionDecl,
) -> Func {
    static MADE: Global<RefCell<Vec<(Option<Func>, Func)>>> = Global::new(RefCell::new(Vec::new()));
    let known = MADE.borrow().iter().find(|(of, made)| *of == original && made.name == *name).map(|(_, made)| *made);
    known.unwrap_or_else(|| {
        let made = Function::builtin(FunctionDecl { name: name.as_bytes().into(), ..declare() }, None, scope);
        MADE.borrow_mut().push((original, made));
        made
    })
}

impl FunctionView {
    pub fn of(func: Func) -> Self {
        Self { func, class: func.scope, closure: Value::Null }
    }

    pub fn named(ctx: &mut Ctx, name: &Str) -> Result<Self> {
        let found = table::find(&name.strip_prefix(b"\\").unwrap_or(name).into());
        found.map(Self::of).ok_or_else(|| refuse(ctx, text!("Function {}() does not exist", name)))
    }

    pub fn of_closure(object: &Object) -> Option<Self> {
        let closure = object.state::<Closure>()?;
        let func = closure.function();
        let declare = || {
            let ty = Some(TypeDecl { keywords: keyword::MIXED, classes: Vec::new() });
            let params =
                vec![ParamDecl { name: "arguments".into(), flags: flag::VARIADIC, ty, ..ParamDecl::default() }];
            let signature =
                Lazy::new(&Signature { params, notes: func.signature().notes.clone(), ..Signature::default() });
            FunctionDecl {
                flags: func.flags & (flag::STATIC | flag::DEPRECATED) | flag::VARIADIC,
                signature,
                ..FunctionDecl::default()
            }
        };
        let func = closure.magic_name().map_or(func, |name| stand_in(Some(func), func.scope, &name, declare));
        Some(Self { func, class: None, closure: object.clone().into() })
    }

    /// The closure, unless this is only its `__invoke`.
    pub fn closure(&self) -> Option<&Closure> {
        self.closure.as_object().filter(|_| self.class.is_none())?.state()
    }

    pub fn is_method(&self) -> bool {
        self.func.scope.is_some() && !self.func.is(flag::CLOSURE)
    }

    pub fn reflect_as_function(self) -> Object {
        let name = &self.func.name;
        subject::create(&REFLECTION_FUNCTION, self, &[name])
    }

    /// The return type, if it is tentative or not as asked.
    pub fn return_type(&self, tentative: bool) -> Option<&'static TypeDecl> {
        let is_tentative = self.func.is_builtin() && self.func.is(flag::TENTATIVE_RETURN);
        self.func.signature().return_type.as_ref().filter(|_| is_tentative == tentative)
    }

    pub fn extension_name(&self) -> Option<Str> {
        match self.func.scope.map(|class| class.origin()) {
            _ if !self.func.is_builtin() => None,
            Some(Origin::Builtin(class)) => self.func.scope?.method(&self.func.name).map(|_| class.extension().into()),
            Some(Origin::User(_)) => None,
            None => Some(Str::from(&phpc_core::builtin::function(&self.func.name.to_lowercase())?.extension())),
        }
    }

    fn name_parts(&self) -> (Str, Str) {
        if self.func.is(flag::CLOSURE) { (Str::new(), self.func.name.clone()) } else { split_name(&self.func.name) }
    }

    fn callable(&self) -> Callable {
        let function = phpc_core::call::resolve::for_dynamic_call(self.func);
        self.closure.as_object().and_then(Callable::invoking).unwrap_or_else(|| Callable::function(function))
    }
}

#[php_class(
    "#[NotSerializable] abstract class ReflectionFunctionAbstract implements Reflector { public string $name; }",
    native = &BEHAVIOR,
)]
mod reflection_function_abstract {
    #[php_method("private __clone(): void")]
    use subject::refuse_clone;

    #[php_method("inNamespace(): tentative bool")]
    fn in_namespace(view: FunctionView) -> bool {
        !view.name_parts().0.is_empty()
    }

    #[php_method("isClosure(): tentative bool")]
    fn is_closure(view: FunctionView) -> bool {
        view.func.is(flag::CLOSURE) || view.closure().is_some()
    }

    #[php_method("isDeprecated(): tentative bool")]
    fn is_deprecated(view: FunctionView) -> bool {
        view.func.is(flag::DEPRECATED)
    }

    #[php_method("isInternal(): tentative bool")]
    fn is_internal(view: FunctionView) -> bool {
        view.func.is_builtin()
    }

    #[php_method("isUserDefined(): tentative bool")]
    fn is_user_defined(view: FunctionView) -> bool {
        !view.func.is_builtin()
    }

    #[php_method("isGenerator(): tentative bool")]
    fn is_generator(view: FunctionView) -> bool {
        view.func.is(flag::GENERATOR)
    }

    #[php_method("isVariadic(): tentative bool")]
    fn is_variadic(view: FunctionView) -> bool {
        view.func.is(flag::VARIADIC)
    }

    #[php_method("isStatic(): tentative bool")]
    fn is_static(view: FunctionView) -> bool {
        view.func.is(flag::STATIC)
    }

    #[php_method("getClosureThis(): tentative ?object")]
    fn get_closure_this(view: FunctionView) -> Option<Object> {
        view.closure()?.this()
    }

    #[php_method("getClosureScopeClass(): tentative ?ReflectionClass")]
    fn get_closure_scope_class(view: FunctionView) -> Option<Object> {
        view.closure()?.function().scope.map(class::reflect)
    }

    #[php_method("getClosureCalledClass(): tentative ?ReflectionClass")]
    fn get_closure_called_class(view: FunctionView) -> Option<Object> {
        view.closure()?.called_class().or(view.func.scope).map(class::reflect)
    }

    #[php_method("getClosureUsedVariables(): array")]
    fn get_closure_used_variables(view: FunctionView) -> Array {
        view.closure().map(Closure::used_variables).unwrap_or_default()
    }

    #[php_method("getDocComment(): tentative string|false")]
    fn get_doc_comment(view: FunctionView) -> Option<Str> {
        crate::doc_comment(view.func.signature().notes.as_ref())
    }

    #[php_method("getEndLine(): tentative int|false")]
    fn get_end_line(view: FunctionView) -> Option<u32> {
        view.func.body.unit.map(|_| view.func.signature().end_line)
    }

    #[php_method("getExtension(): tentative ?ReflectionExtension")]
    fn get_extension(view: FunctionView) -> Option<Object> {
        extension::reflect(&view.extension_name()?)
    }

    #[php_method("getExtensionName(): tentative string|false")]
    fn get_extension_name(view: FunctionView) -> Option<Str> {
        view.extension_name()
    }

    #[php_method("getFileName(): tentative string|false")]
    fn get_file_name(view: FunctionView) -> Option<&'static Str> {
        view.func.body.unit.map(|unit| &unit.path)
    }

    #[php_method("getName(): tentative string")]
    fn get_name(view: FunctionView) -> &'static Str {
        &view.func.name
    }

    #[php_method("getNamespaceName(): tentative string")]
    fn get_namespace_name(view: FunctionView) -> Str {
        view.name_parts().0
    }

    #[php_method("getNumberOfParameters(): tentative int")]
    fn get_number_of_parameters(view: FunctionView) -> usize {
        view.func.signature().params.len()
    }

    #[php_method("getNumberOfRequiredParameters(): tentative int")]
    fn get_number_of_required_parameters(view: FunctionView) -> u32 {
        view.func.required_count
    }

    #[php_method("getParameters(): tentative array")]
    fn get_parameters(view: FunctionView) -> Array {
        (0..view.func.signature().params.len())
            .map(|position| Value::from(parameter::reflect(view.clone(), position)))
            .collect()
    }

    #[php_method("getShortName(): tentative string")]
    fn get_short_name(view: FunctionView) -> Str {
        view.name_parts().1
    }

    #[php_method("getStartLine(): tentative int|false")]
    fn get_start_line(view: FunctionView) -> Option<u32> {
        view.func.body.unit.map(|_| view.func.signature().line)
    }

    #[php_method("getStaticVariables(): tentative array")]
    fn get_static_variables(ctx: &mut Ctx, view: FunctionView) -> Result<Array> {
        if let Some(closure) = view.closure() {
            return closure.static_variables(ctx);
        }
        let values = view.func.statics.borrow().iter().map(|variable| variable.as_ref().map(Ref::get)).collect();
        closure::static_variables(ctx, view.func, values)
    }

    #[php_method("returnsReference(): tentative bool")]
    fn returns_reference(view: FunctionView) -> bool {
        view.func.is(flag::BY_REF)
    }

    #[php_method("hasReturnType(): tentative bool")]
    fn has_return_type(view: FunctionView) -> bool {
        view.return_type(false).is_some()
    }

    #[php_method("getReturnType(): tentative ?ReflectionType")]
    fn get_return_type(view: FunctionView) -> Option<Object> {
        view.return_type(false).map(types::reflect)
    }

    #[php_method("hasTentativeReturnType(): bool")]
    fn has_tentative_return_type(view: FunctionView) -> bool {
        view.return_type(true).is_some()
    }

    #[php_method("getTentativeReturnType(): ?ReflectionType")]
    fn get_tentative_return_type(view: FunctionView) -> Option<Object> {
        view.return_type(true).map(types::reflect)
    }

    #[php_method("getAttributes(?string $name = null, int $flags = 0): array")]
    fn get_attributes(ctx: &mut Ctx, view: FunctionView, name: Option<&Str>, flags: i64) -> Result<Array> {
        let (func, target) = (view.func, if view.is_method() { target::METHOD } else { target::FUNCTION });
        Annotated { target, unit: func.body.unit, scope: func.scope }.list(
            ctx,
            func.signature().notes.as_ref(),
            name,
            flags,
        )
    }
}

#[php_class("class ReflectionFunction extends ReflectionFunctionAbstract { const int IS_DEPRECATED = 2048; }")]
mod reflection_function {
    #[php_method("__construct(Closure|string $function)", looks_up_names)]
    fn construct(ctx: &mut Ctx, this: &Object, function: &Value) -> Result<()> {
        let view = match function.as_object().and_then(FunctionView::of_closure) {
            Some(view) => view,
            None => function.to_str(ctx).and_then(|name| FunctionView::named(ctx, &name))?,
        };
        let name = &view.func.name;
        subject::bind(this, view, &[name]);
        Ok(())
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, view: FunctionView) -> Result<Str> {
        describe::function(ctx, &view, "")
    }

    #[php_method("isAnonymous(): bool")]
    fn is_anonymous(view: FunctionView) -> bool {
        view.func.is(flag::CLOSURE)
    }

    #[php_method(
        "#[Deprecated(since: '8.0', message: 'as ReflectionFunction can no longer be constructed for disabled functions')] isDisabled(): tentative bool"
    )]
    fn is_disabled() -> bool {
        false
    }

    #[php_method("invoke(mixed ...$args): tentative mixed")]
    fn invoke(ctx: &mut Ctx, view: FunctionView, arguments: Rest) -> Result<Value> {
        ctx.call_with_rest(&view.callable(), arguments)
    }

    #[php_method("invokeArgs(array $args): tentative mixed")]
    fn invoke_args(ctx: &mut Ctx, view: FunctionView, arguments: Array) -> Result<Value> {
        ctx.call_with_array(&view.callable(), arguments).map(Value::into_plain)
    }

    #[php_method("getClosure(): tentative Closure")]
    fn get_closure(view: FunctionView) -> Object {
        view.closure.as_object().cloned().unwrap_or_else(|| Closure::from_callable(&view.callable()))
    }
}
