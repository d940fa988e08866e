//! Emits a builtin's uniform entry.
//!
//! The entry compares the number of arguments and their tags with what the signature takes as it is. Anything else
//! goes to `Call::prepare`, which all builtins share: it coerces in place or throws. Either way the arguments then
//! convert to Rust's types with no further check.

use phpc_abi::decl::{ConstExpr, flag, keyword};
use phpc_abi::types::Tags;

use crate::Result;
use crate::emit::{self, BUILTIN};
use crate::input::RustFunction;
use crate::signature::{Function, Omitted, Param, UNCHECKED};

/// The variable for a leading parameter that is a view of `$this`.
const VIEW: &str = "__view";

/// The source of `fn __entry`, which calls `target`. `class` is the class of a method, and `guard` a function
/// that may refuse the call before the arguments are checked.
pub fn source(function: &Function, target: &RustFunction, class: Option<&str>, guard: Option<&str>) -> Result<String> {
    let (mut arguments, types) = leading_arguments(function, target, class.is_some())?;
    let mut body = guard.map(|guard| format!("{guard}(__ctx, __call.this())?;")).unwrap_or_default();
    if let Some(reason) = function.prefix.deprecation() {
        let subject = class.map_or("Function ".into(), |class| format!("Method {class}::"));
        body += &format!("__ctx.deprecated({:?})?;", format!("{subject}{}() is deprecated{reason}", function.name));
    }
    body += &format!("if !({}) {{ __call.prepare(__ctx, {})?; }}", is_ready(function), resource_mask(function));
    for (index, param) in function.params.iter().enumerate() {
        body += &binding(index, param, types.map(|types| types[index].as_str()))?;
        arguments.push(format!("__{index}"));
    }
    if arguments.iter().any(|argument| argument == VIEW) {
        body += &format!("let {VIEW} = {BUILTIN}::FromThis::from_this(__ctx, __call.this())?;");
    }
    let none_is_false = function.returns.as_ref().is_some_and(|ty| ty.has(keyword::FALSE));
    Ok(format!(
        "unsafe extern \"C\" fn __entry(__frame: ::phpc_core::Frame, __result: *mut ::phpc_core::Value) -> u32 {{
            #[inline(always)]
            fn __body(__ctx: &mut ::phpc_core::Ctx, __call: &{BUILTIN}::Call) -> ::phpc_core::Result<::phpc_core::Value> {{
                {body}
                {BUILTIN}::Returned::into_result({name}({arguments}), {none_is_false})
            }}
            unsafe {{
                let (mut __ctx, __call) = {BUILTIN}::Call::enter(__frame);
                let __outcome = __body(&mut __ctx, &__call);
                __call.leave(__outcome, __result)
            }}
        }}",
        name = target.name,
        arguments = arguments.join(", "),
    ))
}

/// What to pass for the Rust parameters that come before PHP's, and the rest of the Rust parameters.
fn leading_arguments<'a>(
    function: &Function,
    target: &'a RustFunction,
    is_method: bool,
) -> Result<(Vec<String>, Option<&'a [String]>)> {
    let (ctx, this) = ("__ctx".to_string(), "__call.this()".to_string());
    let Some(params) = &target.params else {
        return Ok((if function.has(flag::STATIC) { vec![ctx] } else { vec![ctx, this] }, None));
    };
    let mismatch = || format!("`{}` does not have one parameter for each of `{}`", target.name, function.name);
    let (leading, rest) = params.split_at(params.len().checked_sub(function.params.len()).ok_or_else(mismatch)?);
    let arguments = leading.iter().map(|ty| match ty {
        _ if ty.ends_with("Ctx") => Ok(ctx.clone()),
        _ if is_method && ty.ends_with("Object") => Ok(this.clone()),
        _ if is_method && ty.ends_with("Class") => Ok("__call.called_class()".into()),
        _ if is_method => Ok(VIEW.into()),
        _ => Err(mismatch()),
    });
    Ok((arguments.collect::<Result<_>>()?, Some(rest)))
}

/// An expression that is true if the arguments need no coercion.
fn is_ready(function: &Function) -> String {
    let required = function.required_count();
    let most =
        if function.has(flag::VARIADIC) { format!("{BUILTIN}::ANY_COUNT") } else { function.params.len().to_string() };
    let mut tests = vec![format!("__call.count_is({required}, {most})")];
    for (index, param) in function.params.iter().enumerate() {
        let skipped = if matches!(param.omitted, Omitted::Default(..)) { Tags::UNDEF } else { Tags::NONE };
        let tags = (ready_tags(param) | skipped).0;
        tests.push(if param.has(flag::VARIADIC) {
            format!("__call.rest_are({index}, {tags})")
        } else if param.has(flag::BY_REF) && !param.has(flag::PREFER_REF) && takes_array(param) {
            format!("__call.is_array_reference({index})")
        } else if index < required {
            format!("__call.is({index}, {tags})")
        } else {
            format!("__call.is_absent_or({index}, {tags})")
        });
    }
    tests.join(" && ")
}

fn takes_array(param: &Param) -> bool {
    param.ty.as_ref().is_some_and(|ty| ty.has(keyword::ARRAY) && !ty.has(keyword::MIXED) && !ty.has(keyword::NULL))
}

fn is_callable(param: &Param) -> bool {
    param.ty.as_ref().is_some_and(|ty| ty.decl.keywords & !keyword::NULL == keyword::CALLABLE)
}

fn ready_tags(param: &Param) -> Tags {
    match &param.ty {
        _ if param.has(UNCHECKED) => Tags::ANY,
        _ if param.has(flag::PREFER_REF) => Tags::ANY_OR_REF,
        _ if param.has(flag::BY_REF) => Tags::REF,
        Some(ty) if ty.resource => ty.decl.accepted_tags() | Tags::RESOURCE,
        // Resolving a callable is what checks it.
        Some(ty) if !is_callable(param) => ty.decl.accepted_tags(),
        _ => Tags::ANY,
    }
}

/// A bit for each parameter that takes only a resource, and 16 places up, one for each of those that takes null too.
fn resource_mask(function: &Function) -> u32 {
    let bits = function.params.iter().enumerate().map(|(index, param)| match &param.ty {
        Some(ty) if ty.resource && ty.decl.keywords & !keyword::NULL == 0 => {
            (1 | u32::from(ty.has(keyword::NULL)) << 16) << index
        }
        _ => 0,
    });
    bits.sum()
}

/// Statements that bind `__{index}` to the argument, as `rust_type` if that is known.
fn binding(index: usize, param: &Param, rust_type: Option<&str>) -> Result<String> {
    let convert = |value: &str| format!("{BUILTIN}::FromArgument::from_argument({value})");
    let nullable = param.ty.as_ref().is_some_and(|ty| ty.has(keyword::NULL) && !ty.has(keyword::MIXED));
    let check = if param.ty.as_ref().is_some_and(|ty| ty.path) {
        format!("__call.check_path(__ctx, {index})?;")
    } else {
        String::new()
    };
    let passed = convert(&format!("__call.argument({index})"));
    let or_else = |passed: &str, default: &str| format!("if __call.has({index}) {{ {passed} }} else {{ {default} }}");
    let wraps = rust_type.map_or(param.omitted == Omitted::Unknown && !nullable, |ty| {
        ty.starts_with(if nullable { "Option<Option<" } else { "Option<" })
    });
    let value = match &param.omitted {
        _ if param.has(flag::VARIADIC) && rust_type.is_some_and(|ty| ty.starts_with("Rest")) => {
            format!("__call.rest_with_names({index})")
        }
        _ if param.has(flag::VARIADIC) => format!("__call.rest(__ctx, {index})?"),
        Omitted::Never if rust_type == Some("&Value") => passed,
        _ if is_callable(param) && nullable && rust_type == Some("&Value") => {
            format!("__call.argument_or_null({index})")
        }
        Omitted::Never if is_callable(param) && !nullable => format!("__call.callable(__ctx, {index})?"),
        _ if is_callable(param) => format!("__call.optional_callable(__ctx, {index}, {nullable})?"),
        Omitted::Never => passed,
        Omitted::Default(ConstExpr::Null, _) => convert(&format!("__call.argument_or_null({index})")),
        _ if wraps => or_else(&format!("Some({passed})"), "None"),
        Omitted::Unknown if nullable => convert(&format!("__call.argument_or_null({index})")),
        Omitted::Unknown => return Err(format!("`${}` has no default, so it must be an `Option`", param.name)),
        Omitted::Default(default, _) => match rust_type {
            Some("i64" | "bool") => or_else(&passed, &rust_expression(default)?),
            Some("&[u8]") => or_else(&passed, &format!("AsRef::<[u8]>::as_ref({})", rust_expression(default)?)),
            _ => {
                let made = format!("__default{index} = {}; &__default{index}", value_expression(default)?);
                let chosen = convert(&or_else(&format!("__call.argument({index})"), &made));
                return Ok(format!("{check} let __default{index}; let __{index} = {chosen};"));
            }
        },
    };
    Ok(format!("{check} let __{index} = {value};"))
}

fn value_expression(value: &ConstExpr) -> Result<String> {
    Ok(match value {
        ConstExpr::Array(elements) if elements.is_empty() => {
            "::phpc_core::Value::Array(::phpc_core::Array::new())".into()
        }
        _ => format!("{BUILTIN}::Returned::into_result({}, false)?", rust_expression(value)?),
    })
}

/// A constant expression in Rust, where PHP's constants are Rust constants of the same names.
pub fn rust_expression(value: &ConstExpr) -> Result<String> {
    let text = String::from_utf8_lossy;
    Ok(match value {
        ConstExpr::Bool(value) => value.to_string(),
        ConstExpr::Int(value) => format!("{value}i64"),
        ConstExpr::Float(bits) => format!("f64::from_bits({bits})"),
        ConstExpr::Str(value) => format!("{:?}", text(value)),
        ConstExpr::Constant(name, _) => text(name).into(),
        ConstExpr::ClassConstant(class, name) if &**class == b"self" => text(name).into(),
        ConstExpr::ClassConstant(class, name) => format!("{}::{}", emit::snake_case(&text(class)), text(name)),
        ConstExpr::BitOr(operands) => operands.iter().map(rust_expression).collect::<Result<Vec<_>>>()?.join(" | "),
        _ => return Err("this default has no Rust form: make the parameter an `Option`".into()),
    })
}
