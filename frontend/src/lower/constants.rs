//! Constants, magic constants and constant expressions.

use phpc_abi::codec::Text;
use phpc_abi::decl::{ConstExpr, flag};
use phpc_abi::ops::Op;

use super::Lowerer;
use super::builder::flag_operand;
use super::functions::FunctionScope;
use super::types::value_name;
use crate::fold;
use crate::ir::{Operand, Terminator};
use crate::names::{ClassKeyword, Resolved, Symbol};
use crate::syntax::{
    ArrayElement, ArrayElementKind, BodyFacts, Expr, ExprKind, MagicConstKind, Span, StringPart, bare, unknown_syntax,
};

/// Which names folding replaces by their values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Substitute {
    /// The builtin constants and those of the class that is being declared.
    Constants,
    /// None, so that Reflection can name the constant of a parameter's default.
    Nothing,
}

impl Lowerer<'_, '_> {
    /// The value of an expression, if it is known now.
    pub(super) fn fold(&self, expr: &Expr, substitute: Substitute) -> Option<ConstExpr> {
        let operand = |expr| self.fold(expr, substitute);
        Some(match &bare(expr).kind {
            ExprKind::Null => ConstExpr::Null,
            ExprKind::Bool(value) => ConstExpr::Bool(*value),
            ExprKind::Int(value) => ConstExpr::Int(*value),
            ExprKind::Float(value) => {
                fold::float(fold::huge_integer(self.text.slice(bare(expr).span)).unwrap_or(*value))
            }
            ExprKind::String(text) => ConstExpr::Str(self.text.restore(text)),
            ExprKind::Nowdoc { value, .. } => ConstExpr::Str(self.bytes(value)),
            ExprKind::Heredoc { parts, .. } | ExprKind::InterpolatedString(parts) => match &parts[..] {
                [] => ConstExpr::Str(Text::default()),
                [StringPart::Literal(text)] => ConstExpr::Str(self.text.restore(text)),
                _ => return None,
            },
            ExprKind::MagicConst(kind) => self.magic_constant(*kind, bare(expr).span.start)?,
            ExprKind::Name(name) => self.known_constant(&self.names.resolve(Symbol::Constant, name), substitute)?,
            ExprKind::ClassConstAccess(access) => {
                self.known_class_constant(access.class, access.member.name_str()?, substitute)?
            }
            ExprKind::UnaryPrefix(unary) => fold::unary(unary.op, &operand(unary.operand)?)?,
            ExprKind::Binary(binary) => {
                let right = operand(binary.right)?;
                fold::binary(binary.op, &operand(binary.left)?, &right)?
            }
            ExprKind::Ternary(ternary) => match fold::truth(&operand(ternary.condition)?)? {
                true => operand(ternary.then_expr.unwrap_or(ternary.condition))?,
                false => operand(ternary.else_expr)?,
            },
            ExprKind::Array(elements) => {
                self.constant_array(elements, substitute, |value| self.fold(value, substitute))?
            }
            _ => return None,
        })
    }

    /// An array whose keys are known now, and whose values are what `value_of` makes of them.
    fn constant_array(
        &self,
        elements: &[ArrayElement],
        substitute: Substitute,
        value_of: impl Fn(&Expr) -> Option<ConstExpr>,
    ) -> Option<ConstExpr> {
        let mut entries = Vec::new();
        for element in elements {
            match &element.kind {
                ArrayElementKind::Value(value) => {
                    let key = match &element.key {
                        Some(key) => Some(fold::key(self.fold(key, substitute)?)?),
                        None => None,
                    };
                    entries.push((key, value_of(value)?));
                }
                ArrayElementKind::Spread(source) => match self.fold(source, substitute)? {
                    ConstExpr::Array(spread) if spread.iter().all(|(key, _)| key.is_none()) => entries.extend(spread),
                    _ => return None,
                },
                ArrayElementKind::ByRef(_) => return None,
                _ => unknown_syntax(),
            }
        }
        let near_the_end =
            |key: &Option<_>| matches!(key, Some(ConstExpr::Int(key)) if *key > i64::MAX - entries.len() as i64);
        let may_overflow =
            entries.iter().any(|(key, _)| near_the_end(key)) && entries.iter().any(|(key, _)| key.is_none());
        (!may_overflow).then_some(ConstExpr::Array(entries))
    }

    fn known_constant(&self, name: &Resolved, substitute: Substitute) -> Option<ConstExpr> {
        match name.global_candidate().to_ascii_lowercase().as_str() {
            "true" => Some(ConstExpr::Bool(true)),
            "false" => Some(ConstExpr::Bool(false)),
            "null" => Some(ConstExpr::Null),
            _ if name.global_candidate() == "__COMPILER_HALT_OFFSET__" => {
                self.unit.decl.halt_offset.map(|offset| ConstExpr::Int(offset.into()))
            }
            _ if substitute == Substitute::Constants => self.builtins.constant(name.name.as_bytes()).cloned(),
            _ => None,
        }
    }

    fn known_class_constant(&self, class: &Expr, member: &str, substitute: Substitute) -> Option<ConstExpr> {
        let ExprKind::Name(class) = &class.kind else { return None };
        let name = match ClassKeyword::of(class) {
            Some(keyword) => self.class_meant_by(keyword)?,
            None => self.bytes(&self.names.class(class)),
        };
        if member.eq_ignore_ascii_case("class") {
            return Some(ConstExpr::Str(name));
        }
        let own = self.class.as_ref().filter(|own| own.decl.name.eq_ignore_ascii_case(&name))?;
        // A closure may be bound to a scope from which the constant is not visible.
        let may_substitute = substitute == Substitute::Constants && self.is_scope_known();
        own.known_constants.get(member).filter(|_| may_substitute).cloned()
    }

    fn magic_constant(&self, kind: MagicConstKind, offset: u32) -> Option<ConstExpr> {
        let class = self.class.as_ref().map(|class| &class.decl);
        let in_trait = class.is_some_and(|class| class.flags & flag::TRAIT != 0);
        let class_name = || class.map(|class| class.name.clone()).unwrap_or_default();
        let function = &self.function.output.decl.name;
        Some(ConstExpr::Str(match kind {
            MagicConstKind::Line => return Some(ConstExpr::Int(self.text.line(offset).into())),
            MagicConstKind::File => self.source.path.into(),
            MagicConstKind::Dir => match self.source.path.iter().rposition(|&byte| byte == b'/') {
                Some(end) => self.source.path[..end.max(1)].into(),
                None => return None,
            },
            MagicConstKind::Namespace => self.bytes(&self.names.namespace),
            MagicConstKind::Class if in_trait || class.is_some_and(|class| class.flags & flag::ANONYMOUS != 0) => {
                return None;
            }
            MagicConstKind::Class => class_name(),
            MagicConstKind::Trait if in_trait => class_name(),
            MagicConstKind::Trait => Text::default(),
            MagicConstKind::Function => function.clone(),
            MagicConstKind::Method if self.function.output.class.is_some() => {
                [&*class_name(), b"::", function].concat().into()
            }
            MagicConstKind::Method => function.clone(),
            _ => self.function.property.clone(),
        }))
    }

    /// A constant, a class constant or a magic constant that [`Self::fold`] does not know.
    pub(super) fn fetch_constant(&mut self, expr: &Expr) -> Operand {
        match &expr.kind {
            ExprKind::Name(name) => {
                let Resolved { name, fallback } = self.names.resolve(Symbol::Constant, name);
                let name = self.string(&name);
                self.emit(Op::Constant, [name, flag_operand(fallback)])
            }
            ExprKind::ClassConstAccess(access) if is_class_name_fetch(access.member) => {
                let ExprKind::Name(name) = &access.class.kind else {
                    return match self.fold(access.class, Substitute::Nothing) {
                        Some(ConstExpr::Str(name)) => {
                            self.literal(ConstExpr::Str(name.strip_prefix(b"\\").unwrap_or(&name).into()))
                        }
                        _ if self.function.in_constant => {
                            self.error(expr.span, "(expression)::class cannot be used in constant expressions")
                        }
                        Some(value) => {
                            self.error(expr.span, format!("Cannot use \"::class\" on {}", value_name(&value)))
                        }
                        None => self.apply(Op::ObjectClassName, access.class),
                    };
                };
                if !self.is_scope_known() {
                    let keyword = self.string(&name.join_parts().to_ascii_lowercase());
                    return self.emit(Op::ScopeName, [keyword, flag_operand(self.function.in_constant)]);
                }
                let class = self.unchained_class(access.class);
                self.emit(Op::ClassName, [class])
            }
            ExprKind::ClassConstAccess(access) => self.class_constant(access.class, access.member),
            ExprKind::ClassConstAccessDynamic { class, member } => self.class_constant(class, member),
            ExprKind::MagicConst(MagicConstKind::Class) => {
                let class = self.emit(Op::SelfClass, []);
                self.emit(Op::ClassName, [class])
            }
            // Code that comes from no file is in the working directory.
            ExprKind::MagicConst(_) => self.call_function(&Resolved::certain("getcwd"), Vec::new(), self.line, true),
            _ => self.error(expr.span, "Cannot use empty array elements in arrays"),
        }
    }

    fn class_constant(&mut self, class: &Expr, name: &Expr) -> Operand {
        let operands = [self.unchained_class(class), self.expr(name)];
        self.emit(Op::ClassConstant, operands)
    }

    /// The code of a constant expression.
    pub(super) fn constant_value(&mut self, expr: &Expr) -> Operand {
        self.check_constant_expression(expr);
        let outer = std::mem::replace(&mut self.function.in_constant, true);
        let value = self.expr(expr);
        self.function.in_constant = outer;
        value
    }

    /// A constant expression of a declaration: data if it has one of the common shapes, and otherwise code.
    pub(super) fn constant_expression(&mut self, expr: &Expr, substitute: Substitute) -> ConstExpr {
        self.check_constant_expression(expr);
        if let Some(data) = self.constant_data(expr, substitute) {
            return data;
        }
        let id = self.reserve_function();
        let mut scope = FunctionScope::new(Text::default(), flag::INITIALIZER, BodyFacts::default());
        scope.stand_in_for(&self.function);
        let line = self.text.line(expr.span.start);
        (scope.output.signature.line, scope.output.signature.end_line) = (line, line);
        let (outer, outer_line) = (std::mem::replace(&mut self.function, scope), self.line);
        let value = self.constant_value(expr);
        self.terminate(Terminator::Return(value));
        self.function.output.class = None;
        self.finish_function(id, outer);
        self.line = outer_line;
        ConstExpr::Code(id.0)
    }

    /// PHP reports what a constant expression may not hold at the start of its declaration.
    fn check_constant_expression(&mut self, expr: &Expr) {
        if !matches!(expr.kind, ExprKind::Closure(_)) {
            self.diagnostics.adopt(expr.span, Span::new(expr.span.start, expr.span.start));
        }
    }

    fn constant_data(&self, expr: &Expr, substitute: Substitute) -> Option<ConstExpr> {
        if let ExprKind::Array(elements) = &bare(expr).kind {
            return self.constant_array(elements, substitute, |value| self.constant_data(value, substitute));
        }
        self.fold(expr, substitute).or_else(|| match &bare(expr).kind {
            ExprKind::Name(name) => {
                let Resolved { name, fallback } = self.names.resolve(Symbol::Constant, name);
                Some(ConstExpr::Constant(self.bytes(&name), fallback))
            }
            ExprKind::ClassConstAccess(access) if !is_class_name_fetch(access.member) => {
                let ExprKind::Name(class) = &access.class.kind else { return None };
                let member = self.bytes(access.member.name_str()?);
                Some(ConstExpr::ClassConstant(self.bytes(&self.names.class(class)), member))
            }
            _ => None,
        })
    }
}

fn is_class_name_fetch(member: &Expr) -> bool {
    member.name_str().is_some_and(|name| name.eq_ignore_ascii_case("class"))
}
