//! `ReflectionParameter`.

use phpc_classes::target;
use phpc_core::abi::decl::{ConstExpr, ParamDecl, flag, keyword};
use phpc_core::constant::evaluate;
use phpc_core::prelude::*;

use crate::attribute::Annotated;
use crate::function::FunctionView;
use crate::subject::{self, BEHAVIOR};
use crate::{REFLECTOR, class, describe, load_class, method, refuse, types};

#[derive(Clone)]
pub struct ParameterView {
    pub function: FunctionView,
    position: usize,
}

pub fn reflect(function: FunctionView, position: usize) -> Object {
    let view = ParameterView { function, position };
    let name = Str::from(&view.decl().name);
    subject::create(&REFLECTION_PARAMETER, view, &[&name])
}

impl ParameterView {
    fn decl(&self) -> &'static ParamDecl {
        &self.function.func.signature().params[self.position]
    }

    fn is(&self, flags: u32) -> bool {
        self.decl().flags & flags != 0
    }

    /// Whether the type is this keyword, with or without null.
    fn has_type(&self, wanted: u32) -> bool {
        self.decl().ty.as_ref().is_some_and(|ty| ty.keywords & !keyword::NULL == wanted)
    }

    fn default(&self, ctx: &mut Ctx) -> Result<ConstExpr> {
        let default = self.decl().default.as_ref().map(|default| default.get());
        default.ok_or_else(|| refuse(ctx, "Internal error: Failed to retrieve the default value"))
    }

    fn constant_name(&self, ctx: &mut Ctx) -> Result<Option<Str>> {
        Ok(match self.default(ctx)? {
            ConstExpr::Constant(name, _) => Some(Str::from(&name)),
            ConstExpr::ClassConstant(class, name) => Some(text!("{}::{}", class, name)),
            // A trait does not know its class.
            ConstExpr::Code(_) => {
                let source = self.decl().notes.as_ref().and_then(|notes| notes.get().value_source);
                source.as_ref().map(Str::from).filter(|source| *source == "__CLASS__")
            }
            _ => None,
        })
    }
}

fn function_meant(ctx: &mut Ctx, function: &Value) -> Result<FunctionView> {
    match function {
        Value::Str(name) => FunctionView::named(ctx, name),
        Value::Array(pair) => {
            let (Some(owner), Some(name)) = (pair.get_int(0), pair.get_int(1)) else {
                return Err(refuse(ctx, "Expected array($object, $method) or array($classname, $method)"));
            };
            let owner = match owner.to_plain() {
                object @ Value::Object(_) => object,
                name => crate::class_meant(ctx, &name)?.name().into(),
            };
            name.to_str(ctx).and_then(|name| method::require_of(ctx, &owner, &name))
        }
        Value::Object(object) => FunctionView::of_closure(object)
            .map_or_else(|| method::require_of(ctx, function, &literal!("__invoke")), Ok),
        other => {
            let message =
                text!("must be a string, an array(class, method), or a callable object, {} given", other.type_name());
            Err(ctx.argument_error(&crate::REFLECTION_EXCEPTION, 1, message))
        }
    }
}

#[php_class("#[NotSerializable] class ReflectionParameter implements Reflector { public string $name; }", native = &BEHAVIOR)]
mod reflection_parameter {
    #[php_method("private __clone(): void")]
    use subject::refuse_clone;

    #[php_method("__construct($function, int|string $param)", looks_up_names)]
    fn construct(ctx: &mut Ctx, this: &Object, function: &Value, wanted: &Value) -> Result<()> {
        let function = function_meant(ctx, function)?;
        let params = &function.func.signature().params;
        let (position, how) = match wanted {
            Value::Int(..0) => return Err(ctx.argument_value_error(2, "must be greater than or equal to 0")),
            Value::Int(offset) => (usize::try_from(*offset).ok().filter(|&offset| offset < params.len()), "offset"),
            _ => (params.iter().position(|param| wanted.as_str().is_some_and(|name| **name == *param.name)), "name"),
        };
        let position =
            position.ok_or_else(|| refuse(ctx, text!("The parameter specified by its {} could not be found", how)))?;
        subject::bind(this, ParameterView { function, position }, &[&Str::from(&params[position].name)]);
        Ok(())
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, view: ParameterView) -> Result<Str> {
        describe::parameter(ctx, view.function.func, view.position)
    }

    #[php_method("getName(): tentative string")]
    fn get_name(view: ParameterView) -> Str {
        Str::from(&view.decl().name)
    }

    #[php_method("isPassedByReference(): tentative bool")]
    fn is_passed_by_reference(view: ParameterView) -> bool {
        view.is(flag::BY_REF)
    }

    #[php_method("canBePassedByValue(): tentative bool")]
    fn can_be_passed_by_value(view: ParameterView) -> bool {
        !view.is(flag::BY_REF) || view.is(flag::PREFER_REF)
    }

    #[php_method("getDeclaringFunction(): tentative ReflectionFunctionAbstract")]
    fn get_declaring_function(view: ParameterView) -> Object {
        if view.function.func.scope.is_some() {
            view.function.reflect_as_method()
        } else {
            view.function.reflect_as_function()
        }
    }

    #[php_method("getDeclaringClass(): tentative ?ReflectionClass")]
    fn get_declaring_class(view: ParameterView) -> Option<Object> {
        view.function.func.scope.map(class::reflect)
    }

    #[php_method(
        "#[Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')] getClass(): tentative ?ReflectionClass",
        looks_up_names
    )]
    fn get_class(ctx: &mut Ctx, view: ParameterView) -> Result<Option<Object>> {
        let Some(ty) = &view.decl().ty else { return Ok(None) };
        let Some(name) = ty.classes.iter().flatten().next() else {
            return Ok((ty.keywords & keyword::ITERABLE != 0).then(|| class::reflect(TRAVERSABLE.class())));
        };
        let class = match (&name[..], view.function.func.scope) {
            (b"self" | b"parent", None) => {
                return Err(refuse(
                    ctx,
                    text!("Parameter uses \"{}\" as type but function is not a class member", name),
                ));
            }
            (b"self", Some(scope)) => scope,
            (b"parent", Some(scope)) => scope.parent().ok_or_else(|| {
                refuse(ctx, "Parameter uses \"parent\" as type although class does not have a parent")
            })?,
            _ => load_class(ctx, &name.into(), 0)?,
        };
        Ok(Some(class::reflect(class)))
    }

    #[php_method("hasType(): tentative bool")]
    fn has_type(view: ParameterView) -> bool {
        view.decl().ty.is_some()
    }

    #[php_method("getType(): tentative ?ReflectionType")]
    fn get_type(view: ParameterView) -> Option<Object> {
        view.decl().ty.as_ref().map(types::reflect)
    }

    #[php_method(
        "#[Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')] isArray(): tentative bool"
    )]
    fn is_array(view: ParameterView) -> bool {
        view.has_type(keyword::ARRAY)
    }

    #[php_method(
        "#[Deprecated(since: '8.0', message: 'use ReflectionParameter::getType() instead')] isCallable(): tentative bool"
    )]
    fn is_callable(view: ParameterView) -> bool {
        view.has_type(keyword::CALLABLE)
    }

    #[php_method("allowsNull(): tentative bool")]
    fn allows_null(view: ParameterView) -> bool {
        view.decl().ty.as_ref().is_none_or(|ty| ty.keywords & keyword::NULL != 0)
    }

    #[php_method("getPosition(): tentative int")]
    fn get_position(view: ParameterView) -> usize {
        view.position
    }

    #[php_method("isOptional(): tentative bool")]
    fn is_optional(view: ParameterView) -> bool {
        view.position >= view.function.func.required_count as usize
    }

    #[php_method("isDefaultValueAvailable(): tentative bool")]
    fn is_default_value_available(view: ParameterView) -> bool {
        view.decl().default.is_some()
    }

    #[php_method("getDefaultValue(): tentative mixed", looks_up_names)]
    fn get_default_value(ctx: &mut Ctx, view: ParameterView) -> Result<Value> {
        let (default, func) = (view.default(ctx)?, view.function.func);
        evaluate(ctx, &default, func.body.unit, func.scope)
    }

    #[php_method("isDefaultValueConstant(): tentative bool")]
    fn is_default_value_constant(ctx: &mut Ctx, view: ParameterView) -> Result<bool> {
        Ok(view.constant_name(ctx)?.is_some())
    }

    #[php_method("getDefaultValueConstantName(): tentative ?string")]
    fn get_default_value_constant_name(ctx: &mut Ctx, view: ParameterView) -> Result<Option<Str>> {
        view.constant_name(ctx)
    }

    #[php_method("isVariadic(): tentative bool")]
    fn is_variadic(view: ParameterView) -> bool {
        view.is(flag::VARIADIC)
    }

    #[php_method("isPromoted(): bool")]
    fn is_promoted(view: ParameterView) -> bool {
        view.is(flag::PROMOTED)
    }

    #[php_method("getAttributes(?string $name = null, int $flags = 0): array")]
    fn get_attributes(ctx: &mut Ctx, view: ParameterView, name: Option<&Str>, flags: i64) -> Result<Array> {
        let func = view.function.func;
        Annotated { target: target::PARAMETER, unit: func.body.unit, scope: func.scope }.list(
            ctx,
            view.decl().notes.as_ref(),
            name,
            flags,
        )
    }
}
