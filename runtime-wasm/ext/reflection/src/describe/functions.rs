//! Functions, methods and their parameters.

use phpc_core::abi::decl::{ConstExpr, flag};
use phpc_core::class::visibility;
use phpc_core::prelude::*;
use phpc_core::types::to_text;

use super::{comment, values, word};
use crate::function::FunctionView;

pub fn parameter(ctx: &mut Ctx, func: Func, position: usize) -> Result<Str> {
    let decl = &func.signature().params[position];
    let is_optional = position >= func.required_count as usize;
    let mark = |bit: u32, mark| if decl.flags & bit != 0 { mark } else { "" };
    let source = values::source(decl.notes.as_ref());
    let default = match (decl.default.as_ref().map(|default| default.get()), source) {
        _ if !is_optional || decl.flags & flag::VARIADIC != 0 => Str::new(),
        (None, _) => " = <default>".into(),
        (_, Some(source)) if func.is_builtin() => text!(" = {}", source),
        (Some(ConstExpr::Null), _) if func.is_builtin() => " = null".into(),
        (Some(default), source) => text!(" = {}", values::expression(ctx, &default, source)?),
    };
    Ok(text!(
        "Parameter #{} [ <{}> {}{}{}${}{} ]",
        position,
        if is_optional { "optional" } else { "required" },
        decl.ty.as_ref().map(|ty| text!("{} ", to_text(ty, None))).unwrap_or_default(),
        mark(flag::BY_REF, "&"),
        mark(flag::VARIADIC, "..."),
        decl.name,
        default
    ))
}

/// What stands between the angle brackets.
fn provenance(view: &FunctionView) -> Str {
    let func = view.func;
    let mut out = Str::from(if func.is_builtin() { "internal" } else { "user" });
    out.append(if func.is(flag::DEPRECATED) { ", deprecated" } else { "" });
    view.extension_name().into_iter().for_each(|name| out.append(text!(":{}", name)));
    if let (Some(class), Some(scope)) = (view.class, func.scope) {
        let replaced = scope
            .parent()
            .and_then(|parent| parent.function(&func.name))
            .filter(|replaced| !replaced.is(flag::PRIVATE));
        if class != scope {
            out.append(text!(", inherits {}", scope.display_name()));
        } else if let Some(owner) = replaced.and_then(|replaced| replaced.scope) {
            out.append(text!(", overwrites {}", owner.display_name()));
        }
    }
    if let Some(owner) = view.prototype().and_then(|prototype| prototype.scope) {
        out.append(text!(", prototype {}", owner.display_name()));
    }
    out.append(if func.scope.is_some() && func.name.eq_ignore_ascii_case(b"__construct") { ", ctor" } else { "" });
    out
}

pub fn function(ctx: &mut Ctx, view: &FunctionView, indent: &str) -> Result<Str> {
    let (func, signature) = (view.func, view.func.signature());
    let is_closure = func.is(flag::CLOSURE) || view.closure().is_some();
    let kind = if func.scope.is_some() { "Method" } else { "Function" };
    let mut out = comment(signature.notes.as_ref(), indent);
    out.append(text!("{}{} [ <{}> ", indent, if is_closure { "Closure" } else { kind }, provenance(view)));
    for (bit, modifier) in [(flag::ABSTRACT, "abstract"), (flag::FINAL, "final"), (flag::STATIC, "static")] {
        out.append(word(func.is(bit), modifier));
    }
    out.append(if func.scope.is_some() { text!("{} method ", visibility(func.flags)) } else { "function ".into() });
    out.append(text!("{}{} ] {\n", if func.is(flag::BY_REF) { "&" } else { "" }, func.name));
    if let Some(unit) = func.body.unit {
        out.append(text!("{}  @@ {} {} - {}\n", indent, unit.path, signature.line, signature.end_line));
    }
    let bound: Vec<_> =
        signature.captures.iter().map(|(name, _)| name).chain(signature.statics.iter().map(|(name, _)| name)).collect();
    if is_closure && !bound.is_empty() {
        out.append(text!("\n{}  - Bound Variables [{}] {\n", indent, bound.len()));
        bound
            .iter()
            .enumerate()
            .for_each(|(position, name)| out.append(text!("{}      Variable #{} [ ${} ]\n", indent, position, name)));
        out.append(text!("{}  }\n", indent));
    }
    let is_invoker = view.class.is_some() && !view.closure.is_null() && func.name == "__invoke";
    if func.is_builtin() && !is_invoker || !signature.params.is_empty() || signature.return_type.is_some() {
        out.append(text!("\n{}  - Parameters [{}] {\n", indent, signature.params.len()));
        for position in 0..signature.params.len() {
            out.append(text!("{}    {}\n", indent, parameter(ctx, func, position)?));
        }
        out.append(text!("{}  }\n", indent));
    }
    if let Some(ty) = &signature.return_type {
        let title = if view.return_type(true).is_some() { "Tentative return" } else { "Return" };
        out.append(text!("  {}- {} [ {} ]\n", indent, title, to_text(ty, None)));
    }
    out.append(text!("{}}\n", indent));
    Ok(out)
}
