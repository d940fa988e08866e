//! Parameters: their declarations, and the prologue that receives them.

use phpc_abi::codec::Lazy;
use phpc_abi::decl::{ConstExpr, ParamDecl, flag, keyword};
use phpc_abi::layout::function::LAST_MASK_BIT;
use phpc_abi::ops::Op;

use super::Lowerer;
use super::attributes::Target;
use super::constants::Substitute;
use super::functions::{FunctionSyntax, flag_if};
use super::paths::RESPONSE_HEADER;
use super::types::{coerce_default, describe};
use crate::diagnostics::Severity;
use crate::ir::{Operand, Var};
use crate::syntax::{Expr, Param, Span, TypeHintKind};

pub fn passing_flags(param: &Param) -> u32 {
    flag_if(param.by_ref, flag::BY_REF) | flag_if(param.variadic, flag::VARIADIC)
}

/// Where PHP takes a parameter to be.
fn position(param: &Param) -> Span {
    param.type_hint.as_ref().map_or(param.name.span, |hint| hint.span)
}

fn is_promoted(param: &Param) -> bool {
    !param.modifiers.is_empty() || !param.hooks.is_empty()
}

impl Lowerer<'_, '_> {
    pub(super) fn parameters(&mut self, syntax: &FunctionSyntax) {
        let implicit_name = syntax.implicit_value.as_ref().map(|_| "value");
        for name in syntax.params.iter().map(|param| param.name.or_error()).chain(implicit_name) {
            self.variable(name);
        }
        for (name, by_ref) in syntax.captures {
            self.variable(name);
            let capture = (self.bytes(name), *by_ref);
            self.function.output.signature.captures.push(capture);
        }

        if let Some(ty) = syntax.implicit_value.clone() {
            self.receive(ParamDecl { name: "value".into(), ty, ..ParamDecl::default() }, None);
        }
        let last_required = syntax.params.iter().rposition(|param| param.default.is_none() && !param.variadic);
        for (index, param) in syntax.params.iter().enumerate() {
            let later_required = last_required.filter(|&last| last > index).map(|last| &syntax.params[last]);
            let decl = self.parameter(param, later_required);
            let default = param.default.as_ref().filter(|_| decl.default.is_some());
            self.at(position(param));
            self.receive(decl, default);
        }
        if !syntax.captures.is_empty() {
            self.emit(Op::BindCaptured, []);
        }
        for (index, param) in syntax.params.iter().enumerate().filter(|(_, param)| is_promoted(param)) {
            let variable = Operand::Var(Var(index as u32));
            let property = self.own_property(self.bytes(param.name.or_error()));
            if param.by_ref {
                let reference = self.emit(Op::MakeRef, [variable]);
                self.bind(&property, reference);
            } else {
                self.assign(&property, variable);
            }
        }
    }

    fn parameter(&mut self, param: &Param, later_required: Option<&Param>) -> ParamDecl {
        let (name, span) = (param.name.or_error(), position(param));
        self.function.has_own_response_header |= name == RESPONSE_HEADER;
        let mut ty = param.type_hint.as_ref().map(|hint| self.type_decl(hint, span));
        let mut default = param.default.as_ref().map(|default| self.constant_expression(default, Substitute::Nothing));
        let null_default = default == Some(ConstExpr::Null) && !is_promoted(param);
        let mut is_implicitly_nullable = false;
        if let Some(ty) = ty.as_mut().filter(|ty| null_default && ty.keywords & keyword::NULL == 0) {
            ty.keywords |= keyword::NULL;
            is_implicitly_nullable = true;
        }
        if let (Some(ty), Some(value)) = (&ty, &mut default)
            && let Err(given) = coerce_default(value, ty)
        {
            let ty = describe(ty);
            self.error(span, format!("Cannot use {given} as default value for parameter ${name} of type {ty}"));
        }
        if let (Some(required), Some(_)) = (later_required, &default) {
            // `T $x = null` was once the only way to accept null, so it is no mistake.
            let is_old_nullable = default == Some(ConstExpr::Null)
                && param.type_hint.as_ref().is_some_and(|hint| !matches!(hint.kind, TypeHintKind::Nullable(_)))
                && is_implicitly_nullable;
            if !is_old_nullable {
                let message = format!(
                    "{}(): Optional parameter ${name} declared before required parameter ${} is implicitly treated as a \
                     required parameter",
                    self.function_label(),
                    required.name.or_error()
                );
                self.report(Severity::Deprecated, span, message);
            }
            default = None;
        }
        if is_implicitly_nullable {
            let message = format!(
                "{}(): Implicitly marking parameter ${name} as nullable is deprecated, the explicit nullable type must \
                 be used instead",
                self.function_label()
            );
            self.report(Severity::Deprecated, span, message);
        }
        let annotations =
            self.annotations(&param.attributes, param.name.span.end, Target::Parameter(is_promoted(param)), span);
        if is_promoted(param) {
            self.promoted_property(param, ty.clone());
        }
        let source =
            param.default.as_ref().zip(default.as_ref()).and_then(|(expr, value)| self.value_source(expr, value));
        ParamDecl {
            name: self.bytes(name),
            flags: passing_flags(param) | flag_if(is_promoted(param), flag::PROMOTED) | annotations.flags,
            ty,
            default: default.as_ref().map(Lazy::new),
            notes: annotations.into_notes(source),
        }
    }

    /// Adds the next parameter to the signature, and the code that gives it its value.
    fn receive(&mut self, param: ParamDecl, default: Option<&Expr>) {
        let index = self.function.output.signature.params.len();
        let (variable, position) = (Operand::Var(Var(index as u32)), Operand::Immediate(index as u32));
        let (is_variadic, line) = (param.flags & flag::VARIADIC != 0, self.line);
        let decl = &mut self.function.output.decl;
        if param.flags & flag::BY_REF != 0 {
            decl.ref_mask |= (if is_variadic { u32::MAX } else { 1 }) << index.min(LAST_MASK_BIT);
        }
        if is_variadic {
            decl.flags |= flag::VARIADIC;
            let rest = self.emit(Op::CollectVariadic, []);
            self.emit(Op::Assign, [variable, rest]);
        } else {
            decl.param_count += 1;
            if default.is_none() {
                decl.required_count = decl.param_count;
            }
            let (missing, received) = (self.new_block(), self.new_block());
            let is_passed = self.emit(Op::IsDefined, [variable]);
            self.branch(is_passed, received, missing);
            self.start(missing);
            match default {
                Some(default) => {
                    let value = self.constant_value(default);
                    self.line = line;
                    self.emit(Op::Assign, [variable, value]);
                }
                None => {
                    self.emit(Op::MissingArgument, [position]);
                    self.end_unreachable();
                }
            }
            self.start(received);
            if param.ty.as_ref().is_some_and(|ty| ty.keywords != keyword::MIXED) {
                self.emit(Op::CheckParam, [variable, position]);
            }
        }
        self.function.output.signature.params.push(param);
    }
}
