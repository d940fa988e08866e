//! Expressions: the dispatch over their kinds, and the operators.

use phpc_abi::decl::{ConstExpr, flag};
use phpc_abi::ops::{Inclusion, Op, Step};
use phpc_abi::types::Tags;

use super::Lowerer;
use super::arguments::Argument;
use super::classes::ClassRef;
use super::constants::Substitute;
use crate::diagnostics::Severity;
use crate::fold;
use crate::ir::{Action, Operand};
use crate::names::Resolved;
use crate::syntax::{
    BinaryExpr, BinaryOp, CastKind, Expr, ExprKind, IncludeKind, Span, UnaryPostfixOp, UnaryPrefixOp, YieldExpr, bare,
    is_call, is_referenceable, is_variable, variable_name,
};

impl Lowerer<'_, '_> {
    /// The operand for an expression. That of a plain variable is the variable, which has not been read yet.
    pub(super) fn expr(&mut self, expr: &Expr) -> Operand {
        let expr = bare(expr);
        self.at(expr.span);
        if is_variable(expr) || is_call(expr) {
            let null = self.null();
            return self.chain(null, |this| this.chain_link(expr));
        }
        match &expr.kind {
            ExprKind::Identifier(name) => self.string(name),
            ExprKind::InterpolatedString(parts) | ExprKind::Heredoc { parts, .. } => self.interpolation(parts),
            ExprKind::ShellExec(parts) => {
                let message = "The backtick (`) operator is deprecated, use shell_exec() instead";
                self.report(Severity::Deprecated, expr.span, message);
                let command = Argument::evaluated(self.interpolation(parts));
                self.call_function(&Resolved::certain("shell_exec"), vec![command], self.line, true)
            }
            ExprKind::Array(elements) => self.array(expr, elements),
            ExprKind::Assign(assignment) => self.assignment(assignment),
            ExprKind::Binary(binary) => self.binary(expr, binary),
            ExprKind::UnaryPrefix(unary) => self.unary(unary.op, unary.operand),
            ExprKind::UnaryPostfix(unary) => {
                let increments = unary.op == UnaryPostfixOp::PostIncrement;
                self.step(unary.operand, if increments { Step::PostIncrement } else { Step::PostDecrement })
            }
            ExprKind::Ternary(ternary) => self.ternary(ternary),
            ExprKind::NullCoalesce(coalesce) => self.coalesce(coalesce.left, coalesce.right),
            ExprKind::Match(matching) => self.match_expression(matching),
            ExprKind::Cast(kind, operand) => self.cast(*kind, operand, expr.span),
            ExprKind::ErrorSuppress(operand) => self.silence(|this| this.value_now(operand)),
            ExprKind::Isset(variables) if variables.len() == 1 => self.is_set(&variables[0], false),
            ExprKind::Isset(_) => self.condition_value(expr),
            ExprKind::Empty(operand) => {
                let filled = self.is_filled(operand);
                self.emit(Op::Not, [filled])
            }
            ExprKind::Print(operand) => {
                self.apply(Op::Echo, operand);
                self.int(1)
            }
            ExprKind::Throw(exception) => {
                self.apply(Op::Throw, exception);
                self.null()
            }
            ExprKind::Exit(status) => {
                let arguments = status.iter().map(|status| Argument::positional(status)).collect();
                self.call_function(&Resolved::certain("exit"), arguments, self.line, true)
            }
            ExprKind::Include(kind, path) => self.include(inclusion(*kind), path),
            ExprKind::Eval(code) => self.include(Inclusion::Eval, code),
            ExprKind::Clone(object) => {
                let object = self.expr(object);
                self.emit(Op::Clone, [object, Operand::Absent])
            }
            ExprKind::CloneWith(object, properties) => {
                let operands = [self.value_now(object), self.expr(properties)];
                self.emit(Op::Clone, operands)
            }
            ExprKind::New(new) => self.instantiate(new.class, &new.args),
            ExprKind::CallableCreate(callable) => self.first_class_callable(&callable.kind),
            ExprKind::Closure(closure) => self.closure(closure, expr.span),
            ExprKind::ArrowFunction(function) => self.arrow_function(function, expr.span),
            ExprKind::Yield(_) if self.function.in_constant => {
                self.error(expr.span, "Constant expression contains invalid operations")
            }
            ExprKind::Yield(_) if self.function.is(flag::TOP_LEVEL) => {
                self.error(expr.span, "The \"yield\" expression can only be used inside a function")
            }
            ExprKind::Yield(yielding) => self.yield_expression(yielding),
            _ => match self.fold(expr, Substitute::Constants) {
                Some(value) => self.literal(value),
                None => self.fetch_constant(expr),
            },
        }
    }

    /// The value that the expression has here.
    pub(super) fn value_now(&mut self, expr: &Expr) -> Operand {
        let operand = self.expr(expr);
        self.read_now(operand)
    }

    pub(super) fn apply(&mut self, op: Op, operand: &Expr) -> Operand {
        let operand = self.expr(operand);
        self.emit(op, [operand])
    }

    /// Evaluates an expression for its effects.
    pub(super) fn effect(&mut self, expr: &Expr) {
        let expr = bare(expr);
        self.at(expr.span);
        match &expr.kind {
            ExprKind::Assign(assignment) if self.parallel_assignment(assignment) => {}
            ExprKind::Binary(binary) if is_lazy(binary.op) && self.constant_outcome(binary).is_none() => {
                let (right, end) = (self.new_block(), self.new_block());
                let is_and = matches!(binary.op, BinaryOp::BooleanAnd | BinaryOp::LogicalAnd);
                let (then, otherwise) = if is_and { (right, end) } else { (end, right) };
                self.condition(binary.left, then, otherwise);
                self.start(right);
                self.value_now(binary.right);
                self.start(end);
            }
            ExprKind::Variable(_) if variable_name(expr) != Some("this") => {}
            ExprKind::ErrorSuppress(operand) if is_call(bare(operand)) => self.silence(|this| this.effect(operand)),
            _ if is_call(expr) => {
                let null = self.null();
                self.chain(null, |this| this.call_expression(expr, false));
            }
            _ => {
                self.value_now(expr);
            }
        }
    }

    pub(super) fn throw_error(&mut self, message: &str) -> Operand {
        let message = self.string(message);
        self.emit(Op::ThrowError, [message]);
        self.null()
    }

    fn binary(&mut self, whole: &Expr, binary: &BinaryExpr) -> Operand {
        match binary.op {
            BinaryOp::Concat => self.concatenation(binary),
            BinaryOp::Instanceof => self.instance_of(binary.left, binary.right),
            operator if is_lazy(operator) => self.condition_value(whole),
            operator => {
                let (left, right) = self.operands_of(binary);
                self.arithmetic(operator, left, right)
            }
        }
    }

    /// Evaluates both sides, and gives them in the order in which PHP's operator takes them.
    pub(super) fn operands_of(&mut self, binary: &BinaryExpr) -> (Operand, Operand) {
        use BinaryOp::*;
        let (left, right) = (self.expr(binary.left), self.expr(binary.right));
        let is_commutative = matches!(
            binary.op,
            Mul | BitwiseAnd | BitwiseOr | BitwiseXor | Equal | NotEqual | Identical | NotIdentical
        );
        let is_swapped =
            is_commutative && self.operand_rank(binary.left, left) < self.operand_rank(binary.right, right);
        if is_swapped { (right, left) } else { (left, right) }
    }

    /// PHP puts the operand of higher rank first where it can, which shows in messages and the order of destructors.
    fn operand_rank(&self, expr: &Expr, operand: Operand) -> u8 {
        match operand {
            Operand::Var(_) => 3,
            _ if self.literal_value(operand).is_some() => 0,
            _ => 1 + u8::from(self.is_like_call(expr)),
        }
    }

    /// Whether PHP keeps the value in the kind of slot that can hold a reference.
    fn is_like_call(&self, expr: &Expr) -> bool {
        match &bare(expr).kind {
            ExprKind::ErrorSuppress(inner) => self.is_like_call(inner),
            ExprKind::Assign(assignment) => assignment.by_ref,
            ExprKind::New(_) | ExprKind::Include(..) | ExprKind::Eval(_) | ExprKind::ShellExec(_) => true,
            _ => is_call(expr) && !self.is_operation_call(expr),
        }
    }

    /// A binary operator that takes both of its operands as values.
    pub(super) fn arithmetic(&mut self, operator: BinaryOp, left: Operand, right: Operand) -> Operand {
        let constants = self.literal_value(left).zip(self.literal_value(right));
        if let Some(folded) = constants.and_then(|(left, right)| fold::binary(operator, left, right)) {
            return self.literal(folded);
        }
        let op = match operator {
            BinaryOp::Add => Op::Add,
            BinaryOp::Sub => Op::Sub,
            BinaryOp::Mul => Op::Mul,
            BinaryOp::Div => Op::Div,
            BinaryOp::Mod => Op::Mod,
            BinaryOp::Pow => Op::Pow,
            BinaryOp::Concat => Op::Concat,
            BinaryOp::BitwiseAnd => Op::BitAnd,
            BinaryOp::BitwiseOr => Op::BitOr,
            BinaryOp::BitwiseXor => Op::BitXor,
            BinaryOp::ShiftLeft => Op::ShiftLeft,
            BinaryOp::ShiftRight => Op::ShiftRight,
            BinaryOp::Equal | BinaryOp::NotEqual => Op::Equal,
            BinaryOp::Identical | BinaryOp::NotIdentical => Op::Identical,
            BinaryOp::Less | BinaryOp::Greater => Op::Less,
            BinaryOp::LessOrEqual | BinaryOp::GreaterOrEqual => Op::LessOrEqual,
            BinaryOp::Spaceship => Op::Compare,
            BinaryOp::LogicalXor => {
                let operands = [self.emit(Op::Not, [left]), self.emit(Op::ToBool, [right])];
                return self.emit(Op::Identical, operands);
            }
            _ => unreachable!("{operator:?} does not take two values"),
        };
        let is_mirrored = matches!(operator, BinaryOp::Greater | BinaryOp::GreaterOrEqual);
        let result = self.emit(op, if is_mirrored { [right, left] } else { [left, right] });
        let is_negated = matches!(operator, BinaryOp::NotEqual | BinaryOp::NotIdentical);
        if is_negated { self.emit(Op::Not, [result]) } else { result }
    }

    fn unary(&mut self, operator: UnaryPrefixOp, operand: &Expr) -> Operand {
        let value = match operator {
            UnaryPrefixOp::PreIncrement => return self.step(operand, Step::PreIncrement),
            UnaryPrefixOp::PreDecrement => return self.step(operand, Step::PreDecrement),
            _ => self.expr(operand),
        };
        if let Some(folded) = self.literal_value(value).and_then(|value| fold::unary(operator, value)) {
            return self.literal(folded);
        }
        match operator {
            UnaryPrefixOp::BooleanNot => self.emit(Op::Not, [value]),
            UnaryPrefixOp::BitwiseNot => self.emit(Op::BitNot, [value]),
            _ => {
                let sign = self.int(if operator == UnaryPrefixOp::Negate { -1 } else { 1 });
                self.emit(Op::Mul, [value, sign])
            }
        }
    }

    fn cast(&mut self, kind: CastKind, operand: &Expr, span: Span) -> Operand {
        let op = match kind {
            CastKind::Int => Op::ToInt,
            CastKind::Float => Op::ToFloat,
            CastKind::String => Op::ToStr,
            CastKind::Bool => Op::ToBool,
            CastKind::Array => Op::ToArray,
            CastKind::Object => Op::ToObject,
            CastKind::Void if matches!(operand.kind, ExprKind::Variable(_)) => Op::CopyQuiet,
            CastKind::Void => Op::Copy,
            _ => return self.error(span, "The (unset) cast is no longer supported"),
        };
        self.apply(op, operand)
    }

    fn instance_of(&mut self, value: &Expr, class: &Expr) -> Operand {
        let value = self.expr(value);
        if self.literal_value(value).is_some() {
            return self.bool(false);
        }
        let instance_of = |this: &mut Self, class| {
            let class = this.fetch_class(class);
            this.emit(Op::InstanceOf, [value, class])
        };
        if !matches!(bare(class).kind, ExprKind::Name(_) | ExprKind::String(_)) {
            // A name is not autoloaded, and need not exist.
            let class = self.value_now(class);
            let is_name = self.emit(Op::HasTag, [class, Operand::Immediate(Tags::STR.0)]);
            return self.choose(
                is_name,
                |this| this.emit(Op::InstanceOfNamed, [value, class]),
                |this| {
                    let class = ClassRef::Fetched(this.emit(Op::ClassOf, [class]));
                    instance_of(this, class)
                },
            );
        }
        match self.class_ref(class) {
            ClassRef::Named(name) => self.emit(Op::InstanceOfNamed, [value, name]),
            class => instance_of(self, class),
        }
    }

    fn include(&mut self, inclusion: Inclusion, source: &Expr) -> Operand {
        self.function.output.named_scope = true;
        let is_heredoc = matches!(source.kind, ExprKind::Heredoc { .. } | ExprKind::Nowdoc { .. });
        let source = self.expr(source);
        // To PHP, a heredoc is on the line where its text starts.
        self.line += u32::from(is_heredoc && matches!(source, Operand::Literal(_)));
        self.emit(Op::Include, [source, Operand::Immediate(inclusion as u32)])
    }

    fn yield_expression(&mut self, yielding: &YieldExpr) -> Operand {
        let key = yielding.key.map_or(Operand::Absent, |key| self.expr(key));
        let value = match yielding.value {
            Some(value) if self.function.is(flag::BY_REF) => {
                let operand = self.reference_or_value(value);
                let is_reference = is_referenceable(value);
                if is_reference { operand } else { self.emit(Op::ResultToRef, [operand, Operand::Immediate(1)]) }
            }
            Some(value) => self.expr(value),
            None => self.literal(ConstExpr::Null),
        };
        if yielding.is_from {
            self.emit(Op::YieldFrom, [value]);
        } else {
            self.emit(Op::Yield, [key, value]);
        }
        self.emit_action(Action::Suspend, Vec::new());
        self.emit(Op::Resumed, [])
    }
}

fn is_lazy(operator: BinaryOp) -> bool {
    matches!(operator, BinaryOp::BooleanAnd | BinaryOp::LogicalAnd | BinaryOp::BooleanOr | BinaryOp::LogicalOr)
}

fn inclusion(kind: IncludeKind) -> Inclusion {
    match kind {
        IncludeKind::Include => Inclusion::Include,
        IncludeKind::IncludeOnce => Inclusion::IncludeOnce,
        IncludeKind::Require => Inclusion::Require,
        _ => Inclusion::RequireOnce,
    }
}
