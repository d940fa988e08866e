//! Functions, methods and closures.

use std::collections::HashMap;

use phpc_abi::codec::Text;
use phpc_abi::decl::{ConstExpr, TypeDecl, flag, keyword};
use phpc_abi::ops::Op;

use super::Lowerer;
use super::attributes::Target;
use super::builder::Builder;
use super::jumps::Region;
use super::paths::{Link, Path};
use crate::diagnostics::Severity;
use crate::ir::{BlockId, Function, FunctionId, Operand, Terminator, Var};
use crate::syntax::{
    ArrowFunctionExpr, Attribute, BodyFacts, ClosureExpr, ClosureUseVar, Expr, FunctionDecl, Param, Span, Stmt,
    TypeHint, free_variables,
};

/// The state of the function that is being lowered.
#[derive(Default)]
pub struct FunctionScope {
    pub output: Function,
    pub code: Builder,
    pub facts: BodyFacts,
    pub slots: HashMap<String, Var>,
    /// Outermost first.
    pub regions: Vec<Region>,
    pub label_blocks: HashMap<String, BlockId>,
    /// Where a `?->` of the current chain goes on null, once there is one.
    pub short_circuit: Option<BlockId>,
    /// Whether `$this` is certain to exist.
    pub has_this: bool,
    /// Whether the code may be bound to another class than the one that it is written in.
    pub is_rebindable: bool,
    /// Whether the expression that is being lowered is a constant one.
    pub in_constant: bool,
    /// Whether `$http_response_header` has been written, so that reading it is not deprecated.
    pub has_own_response_header: bool,
    /// The value of `__PROPERTY__`.
    pub property: Text,
}

impl FunctionScope {
    pub fn new(name: Text, flags: u32, facts: BodyFacts) -> Self {
        let mut scope = Self { facts, is_rebindable: flags & flag::CLOSURE != 0, ..Self::default() };
        (scope.output.decl.name, scope.output.decl.flags) = (name, flags);
        scope
    }

    /// Makes names and magic constants mean here what they do in `outer`.
    pub fn stand_in_for(&mut self, outer: &Self) {
        self.output.decl.name = outer.output.decl.name.clone();
        self.output.decl.flags |= outer.output.decl.flags & flag::CLOSURE;
        self.output.class = outer.output.class;
        self.is_rebindable = outer.is_rebindable;
        self.property = outer.property.clone();
    }

    pub fn is(&self, flag: u32) -> bool {
        self.output.decl.flags & flag != 0
    }

    pub fn add_variable(&mut self, name: Text) -> Var {
        self.output.signature.variables.push(name);
        Var(self.output.signature.variables.len() as u32 - 1)
    }
}

#[derive(Clone, Copy, Default)]
pub enum FunctionBody<'r, 'a> {
    #[default]
    Abstract,
    Statements(&'r [Stmt<'a>]),
    /// `=> expr`, which is returned.
    Result(&'r Expr<'a>),
    /// A hook's `set => expr`, which is stored in the property.
    Stored(&'r Expr<'a>),
}

impl FunctionBody<'_, '_> {
    pub fn facts(self) -> BodyFacts {
        match self {
            Self::Abstract => BodyFacts::default(),
            Self::Statements(statements) => BodyFacts::of_statements(statements),
            Self::Result(expr) | Self::Stored(expr) => BodyFacts::of_expression(expr),
        }
    }
}

/// What all the kinds of function have in common.
#[derive(Default)]
pub struct FunctionSyntax<'r, 'a> {
    pub name: Text,
    pub flags: u32,
    pub params: &'r [Param<'a>],
    /// The type of the `$value` of a set hook that does not list it.
    pub implicit_value: Option<Option<TypeDecl>>,
    pub captures: &'r [(String, bool)],
    pub return_type: Option<&'r TypeHint<'a>>,
    pub implied_return_type: Option<TypeDecl>,
    pub body: FunctionBody<'r, 'a>,
    pub attributes: &'r [Attribute<'a>],
    /// The end of its name, or of what stands for one.
    pub head_end: u32,
    /// The index of the class, for a method or a hook.
    pub class: Option<u32>,
    /// The property of a hook.
    pub property: Text,
    /// From where PHP counts the function to start, which is after its attributes, to its end.
    pub span: Span,
}

pub fn flag_if(condition: bool, flag: u32) -> u32 {
    if condition { flag } else { 0 }
}

/// A name as messages show it. That of an anonymous class ends at its NUL byte.
pub fn shown(name: &[u8]) -> &[u8] {
    name.split(|&byte| byte == 0).next().unwrap_or(name)
}

impl Lowerer<'_, '_> {
    pub(super) fn reserve_function(&mut self) -> FunctionId {
        self.unit.functions.push(Function::default());
        FunctionId(self.unit.functions.len() as u32 - 1)
    }

    /// Stores the current function and goes back to `outer`.
    pub(super) fn finish_function(&mut self, id: FunctionId, outer: FunctionScope) {
        let FunctionScope { mut output, code, .. } = std::mem::replace(&mut self.function, outer);
        output.decl.flags |= flag_if(self.strict_types, flag::STRICT_TYPES);
        if output.decl.flags & flag::INITIALIZER != 0 {
            output.decl.flags &= !flag::CLOSURE;
        }
        if output.decl.flags & flag::ABSTRACT == 0 {
            let slot = if output.body.is_some() { &mut output.generator_body } else { &mut output.body };
            *slot = Some(code.finish());
        }
        self.unit.functions[id.index()] = output;
    }

    pub(super) fn named_function(&mut self, id: FunctionId, name: &str, function: &FunctionDecl, span: Span) {
        let syntax = FunctionSyntax {
            name: self.bytes(name),
            flags: flag_if(function.by_ref, flag::BY_REF),
            params: &function.params,
            return_type: function.return_type.as_ref(),
            body: FunctionBody::Statements(&function.body.stmts),
            attributes: &function.attributes,
            head_end: function.name.span.end,
            span: Span::new(self.text.keyword_before(span.start, function.name.span), span.end),
            ..FunctionSyntax::default()
        };
        self.lower_function(id, syntax);
    }

    pub(super) fn lower_function(&mut self, id: FunctionId, syntax: FunctionSyntax) {
        let facts = syntax.body.facts();
        let flags = syntax.flags | flag_if(facts.yields, flag::GENERATOR);
        let mut scope = FunctionScope::new(syntax.name.clone(), flags, facts);
        scope.has_this = syntax.class.is_some() && flags & flag::STATIC == 0;
        scope.output.class = syntax.class;
        scope.property = syntax.property.clone();
        let end_line = self.text.line(syntax.span.end.saturating_sub(1));
        scope.output.signature.line = self.text.line(syntax.span.start);
        scope.output.signature.end_line = end_line;
        let (outer, outer_line) = (std::mem::replace(&mut self.function, scope), self.line);

        let target = if syntax.class.is_some() { Target::Method } else { Target::Function };
        let annotations = self.annotations(syntax.attributes, syntax.head_end, target, syntax.span);
        self.function.output.decl.flags |= annotations.flags;
        self.function.output.signature.notes = annotations.into_notes(None);
        self.return_type(&syntax);
        self.at(syntax.span);
        if self.function.is(flag::DEPRECATED) {
            self.emit(Op::WarnDeprecated, []);
        }
        self.parameters(&syntax);
        if self.function.is(flag::GENERATOR) {
            self.at(syntax.span);
            let generator = self.emit(Op::NewGenerator, []);
            self.terminate(Terminator::Return(generator));
            self.function.output.body = Some(std::mem::take(&mut self.function.code).finish());
        }
        for parameter in 0..syntax.params.len() + self.function.output.signature.captures.len() {
            self.function.code.note_set(Var(parameter as u32));
        }
        self.function_body(syntax.body);
        self.line = end_line;
        self.implicit_return();
        self.finish_function(id, outer);
        self.line = outer_line;
    }

    fn return_type(&mut self, syntax: &FunctionSyntax) {
        let declared = syntax.return_type.map(|hint| {
            self.diagnostics.adopt(hint.span, syntax.span);
            self.type_decl(hint, syntax.span)
        });
        let declared = declared.or_else(|| syntax.implied_return_type.clone());
        let is_void = declared.as_ref().is_some_and(|ty| ty.keywords == keyword::VOID);
        if is_void && self.function.is(flag::BY_REF) {
            let message =
                format!("{}(): Returning by reference from a void function is deprecated", self.function_label());
            self.report(Severity::Deprecated, syntax.span, message);
        }
        self.function.output.signature.return_type = declared;
    }

    fn function_body(&mut self, body: FunctionBody) {
        match body {
            FunctionBody::Abstract => {}
            FunctionBody::Statements(statements) => self.statements(statements),
            FunctionBody::Result(expr) => {
                let return_type = &self.function.output.signature.return_type;
                if return_type.as_ref().is_some_and(|ty| ty.keywords == keyword::NEVER) {
                    self.effect(expr);
                } else {
                    self.return_statement(Some(expr), expr.span);
                }
            }
            FunctionBody::Stored(expr) => {
                let value = self.expr(expr);
                let property = self.own_property(self.function.property.clone());
                self.assign(&property, value);
            }
        }
    }

    /// `$this->name`.
    pub(super) fn own_property(&mut self, name: Text) -> Path {
        let mut path = Path::from(self.this());
        path.links.push((Link::Property(self.literal(ConstExpr::Str(name))), self.line));
        path
    }

    /// The current function's name, with its class if it is a method.
    fn qualified_function_name(&self) -> Vec<u8> {
        let name = &self.function.output.decl.name;
        match self.class.as_ref().filter(|_| self.function.output.class.is_some()) {
            Some(class) => [shown(&class.decl.name), b"::", name].concat(),
            None => name.to_vec(),
        }
    }

    pub(super) fn function_label(&self) -> String {
        // PHP's message ends at the NUL byte in the name of an anonymous class.
        match self.class.as_ref().filter(|class| self.function.output.class.is_some() && class.is(flag::ANONYMOUS)) {
            Some(class) => class.label.clone(),
            None => String::from_utf8_lossy(&self.qualified_function_name()).into_owned(),
        }
    }

    pub(super) fn closure(&mut self, closure: &ClosureExpr, span: Span) -> Operand {
        let capture = |used: &ClosureUseVar| (used.name.or_error().to_owned(), used.by_ref);
        let captures: Vec<_> = closure.use_vars.iter().map(capture).collect();
        let syntax = FunctionSyntax {
            flags: flag_if(closure.by_ref, flag::BY_REF) | flag_if(closure.is_static, flag::STATIC),
            params: &closure.params,
            captures: &captures,
            return_type: closure.return_type.as_ref(),
            body: FunctionBody::Statements(&closure.body.stmts),
            attributes: &closure.attributes,
            span,
            ..FunctionSyntax::default()
        };
        let mut operands = vec![self.anonymous_function(syntax)];
        let line = self.line;
        for used in closure.use_vars.iter() {
            self.at(used.span);
            let variable = Operand::Var(self.variable(used.name.or_error()));
            operands.push(self.emit(if used.by_ref { Op::MakeRef } else { Op::Copy }, [variable]));
        }
        self.line = line;
        let closure = self.emit(Op::NewClosure, operands);
        self.line = self.text.line(span.end - 1);
        closure
    }

    pub(super) fn arrow_function(&mut self, function: &ArrowFunctionExpr, span: Span) -> Operand {
        let is_param = |name: &String| function.params.iter().any(|param| param.name.or_error() == name);
        let free = free_variables(function.body).into_iter().filter(|name| !is_param(name));
        let captures: Vec<_> = free.map(|name| (name, false)).collect();
        let syntax = FunctionSyntax {
            flags: flag_if(function.by_ref, flag::BY_REF) | flag_if(function.is_static, flag::STATIC),
            params: &function.params,
            captures: &captures,
            return_type: function.return_type.as_ref(),
            body: FunctionBody::Result(function.body),
            attributes: &function.attributes,
            span,
            ..FunctionSyntax::default()
        };
        let mut operands = vec![self.anonymous_function(syntax)];
        operands.extend(captures.iter().map(|(name, _)| Operand::Var(self.variable(name))));
        self.emit(Op::NewClosure, operands)
    }

    /// Names and lowers a closure, and gives its index.
    fn anonymous_function(&mut self, syntax: FunctionSyntax) -> Operand {
        let text = self.text;
        let span = Span::new(text.after_attributes(syntax.attributes, syntax.span.start), syntax.span.end);
        let head_end = text.token_after(span.start, &["static", "function", "fn", "&"]).start;
        let outer = match self.qualified_function_name() {
            name if name.is_empty() => self.source.path.to_vec(),
            name if self.function.is(flag::CLOSURE) => name,
            name => [&name[..], b"()"].concat(),
        };
        let name = [b"{closure:", &outer[..], format!(":{}}}", text.line(span.start)).as_bytes()].concat().into();
        let id = self.reserve_function();
        self.lower_function(id, FunctionSyntax { name, flags: syntax.flags | flag::CLOSURE, head_end, span, ..syntax });
        Operand::Immediate(id.0)
    }
}
