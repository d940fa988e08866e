//! Whether a method can stand in for another, and how messages show the two.

use phpc_abi::decl::{ConstExpr, ParamDecl, flag, keyword};

use super::variance::{Variance, Verdict};
use crate::prelude::*;
use crate::types;

/// A method, with the class that `self` means in its types.
#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub func: Func,
    pub scope: Class,
}

pub(super) struct Compatibility {
    pub verdict: Verdict,
    /// Whether all that is wrong is a return type that is not enforced yet.
    pub is_tentative: bool,
}

fn parameter_at(func: Func, position: usize) -> Option<&'static ParamDecl> {
    let params = &func.signature().params;
    params.get(position).or(params.last().filter(|_| func.is(flag::VARIADIC)))
}

pub(super) fn compare(variance: &mut Variance, child: Declared, parent: Declared) -> Compatibility {
    let parameters = compare_parameters(variance, child, parent);
    let is_tentative = parent.func.is_builtin() && parent.func.is(flag::TENTATIVE_RETURN);
    let result = match (&child.func.signature().return_type, &parent.func.signature().return_type) {
        _ if parameters == Verdict::No => Verdict::Yes,
        (_, None) => Verdict::Yes,
        (None, Some(_)) => Verdict::No,
        (Some(narrow), Some(wide)) => variance.is_subtype((narrow, child.scope), (wide, parent.scope)),
    };
    if is_tentative && result == Verdict::No && parameters == Verdict::Unknown {
        return Compatibility { verdict: Verdict::Unknown, is_tentative: false };
    }
    Compatibility { verdict: parameters.min(result), is_tentative: is_tentative && result == Verdict::No }
}

fn compare_parameters(variance: &mut Variance, child: Declared, parent: Declared) -> Verdict {
    let lost = parent.func.flags & !child.func.flags;
    if child.func.required_count > parent.func.required_count || lost & (flag::BY_REF | flag::VARIADIC) != 0 {
        return Verdict::No;
    }
    let mut verdict = Verdict::Yes;
    for position in 0..child.func.signature().params.len().max(parent.func.signature().params.len()) {
        let Some(promised) = parameter_at(parent.func, position) else { continue };
        let Some(offered) = parameter_at(child.func, position) else { return Verdict::No };
        verdict = verdict.min(match (&promised.ty, &offered.ty) {
            _ if (promised.flags ^ offered.flags) & flag::BY_REF != 0 => Verdict::No,
            (_, None) => Verdict::Yes,
            (None, Some(wide)) => (wide.keywords == keyword::MIXED).into(),
            (Some(narrow), Some(wide)) => variance.is_subtype((narrow, parent.scope), (wide, child.scope)),
        });
    }
    verdict
}

/// As in `& A::f(int $x = 1, ...$rest): void`.
pub(super) fn describe(Declared { func, scope }: Declared) -> Str {
    let owner = func.scope.unwrap_or(scope).display_name();
    let mut text = text!("{}{}::{}(", if func.is(flag::BY_REF) { "& " } else { "" }, owner, func.name);
    for (position, parameter) in func.signature().params.iter().enumerate() {
        let when = |bit: u32, mark| if parameter.flags & bit != 0 { mark } else { "" };
        if position > 0 {
            text.append(", ");
        }
        if let Some(ty) = &parameter.ty {
            text.append(text!("{} ", types::to_text(ty, Some(scope))));
        }
        text.append(text!("{}{}${}", when(flag::BY_REF, "&"), when(flag::VARIADIC, "..."), &parameter.name[..]));
        if position >= func.required_count as usize && parameter.flags & flag::VARIADIC == 0 {
            text.append(text!(" = {}", describe_default(parameter, func.is_builtin())));
        }
    }
    text.push(b')');
    if let Some(ty) = &func.signature().return_type {
        text.append(text!(": {}", types::to_text(ty, Some(scope))));
    }
    text
}

fn describe_default(parameter: &ParamDecl, is_builtin: bool) -> Str {
    const SHOWN_BYTES: usize = 10;
    if is_builtin && let Some(source) = parameter.notes.as_ref().and_then(|notes| notes.get().value_source) {
        return Str::from(&source[..]);
    }
    let Some(default) = &parameter.default else { return "<default>".into() };
    match default.get() {
        ConstExpr::Null => "null".into(),
        ConstExpr::Bool(value) => if value { "true" } else { "false" }.into(),
        ConstExpr::Int(value) => Str::from_int(value),
        ConstExpr::Float(bits) => crate::convert::float::to_str(f64::from_bits(bits)),
        ConstExpr::Str(value) if is_builtin => text!("\"{}\"", &value[..]),
        ConstExpr::Str(value) if value.len() > SHOWN_BYTES => text!("'{}...'", &value[..SHOWN_BYTES]),
        ConstExpr::Str(value) => text!("'{}'", &value[..]),
        ConstExpr::Array(elements) => if elements.is_empty() { "[]" } else { "[...]" }.into(),
        ConstExpr::Constant(name, _) => Str::from(&name[..]),
        ConstExpr::ClassConstant(class, name) => text!("{}::{}", &class[..], &name[..]),
        ConstExpr::BitOr(_) | ConstExpr::Code(_) => "<expression>".into(),
    }
}
