//! Conditions, which branch without making a value, and the operators that evaluate only one of their sides.

use phpc_abi::ops::Op;

use super::Lowerer;
use super::constants::Substitute;
use crate::fold;
use crate::ir::{BlockId, Operand};
use crate::syntax::{BinaryExpr, BinaryOp, Expr, ExprKind, TernaryExpr, UnaryPrefixOp, bare, is_variable};

/// Whether an expression is a boolean whatever its operands are.
pub fn is_boolean(expr: &Expr) -> bool {
    use BinaryOp::*;
    match &bare(expr).kind {
        ExprKind::Binary(binary) => {
            matches!(binary.op, BooleanAnd | BooleanOr | LogicalAnd | LogicalOr | LogicalXor | Instanceof)
                || matches!(binary.op, Equal | NotEqual | Identical | NotIdentical)
                || matches!(binary.op, Less | LessOrEqual | Greater | GreaterOrEqual)
        }
        ExprKind::UnaryPrefix(unary) => unary.op == UnaryPrefixOp::BooleanNot,
        ExprKind::Isset(_) | ExprKind::Empty(_) | ExprKind::Bool(_) => true,
        _ => false,
    }
}

impl Lowerer<'_, '_> {
    /// Ends the current block by going to `then` if `expr` is truthy.
    pub(super) fn condition(&mut self, expr: &Expr, then: BlockId, otherwise: BlockId) {
        let expr = bare(expr);
        self.at(expr.span);
        match &expr.kind {
            ExprKind::UnaryPrefix(not) if not.op == UnaryPrefixOp::BooleanNot => {
                self.condition(not.operand, otherwise, then);
            }
            // PHP does not compile, and so does not check, what a constant cuts off.
            ExprKind::Binary(lazy) if self.constant_outcome(lazy).is_some() => {
                self.jump(if self.constant_outcome(lazy) == Some(true) { then } else { otherwise });
            }
            ExprKind::Binary(and) if matches!(and.op, BinaryOp::BooleanAnd | BinaryOp::LogicalAnd) => {
                let right = self.new_block();
                self.condition(and.left, right, otherwise);
                self.start(right);
                self.condition(and.right, then, otherwise);
            }
            ExprKind::Binary(or) if matches!(or.op, BinaryOp::BooleanOr | BinaryOp::LogicalOr) => {
                let right = self.new_block();
                self.condition(or.left, then, right);
                self.start(right);
                self.condition(or.right, then, otherwise);
            }
            ExprKind::Binary(differ) if matches!(differ.op, BinaryOp::NotEqual | BinaryOp::NotIdentical) => {
                let (left, right) = self.operands_of(differ);
                let opposite = if differ.op == BinaryOp::NotEqual { BinaryOp::Equal } else { BinaryOp::Identical };
                let same = self.arithmetic(opposite, left, right);
                self.branch(same, otherwise, then);
            }
            ExprKind::Empty(operand) => {
                let filled = self.is_filled(operand);
                self.branch(filled, otherwise, then);
            }
            ExprKind::Isset(variables) => {
                for variable in variables.iter() {
                    let (is_set, next) = (self.is_set(variable, false), self.new_block());
                    self.branch(is_set, next, otherwise);
                    self.start(next);
                }
                self.jump(then);
            }
            _ => {
                let value = self.expr(expr);
                self.branch(value, then, otherwise);
            }
        }
    }

    /// The value of `&&` or `||`, if its left side is a literal that decides it.
    pub(super) fn constant_outcome(&self, binary: &BinaryExpr) -> Option<bool> {
        let deciding = match binary.op {
            _ if matches!(bare(binary.left).kind, ExprKind::Binary(_)) => return None,
            BinaryOp::BooleanAnd | BinaryOp::LogicalAnd => false,
            BinaryOp::BooleanOr | BinaryOp::LogicalOr => true,
            _ => return None,
        };
        fold::truth(&self.fold(binary.left, Substitute::Nothing)?).filter(|&truth| truth == deciding)
    }

    /// Goes on where `expr` is truthy, and returns the block for where it is not.
    pub(super) fn when_true(&mut self, expr: &Expr) -> BlockId {
        let (then, otherwise) = (self.new_block(), self.new_block());
        self.condition(expr, then, otherwise);
        self.start(then);
        otherwise
    }

    /// The value of an expression that [`Self::condition`] takes apart.
    pub(super) fn condition_value(&mut self, expr: &Expr) -> Operand {
        let (yes, no, merge) = (self.bool(true), self.bool(false), self.new_merge());
        let otherwise = self.when_true(expr);
        self.jump_with(merge, yes);
        self.start(otherwise);
        self.finish_merge(merge, no)
    }

    /// A value that is truthy unless `empty(expr)`.
    pub(super) fn is_filled(&mut self, expr: &Expr) -> Operand {
        if is_variable(expr) { self.is_set(expr, true) } else { self.expr(expr) }
    }

    pub(super) fn ternary(&mut self, ternary: &TernaryExpr) -> Operand {
        self.check_nesting(ternary);
        let Some(then) = ternary.then_expr else {
            let value = self.value_now(ternary.condition);
            return self.choose(value, |_| value, |this| this.expr(ternary.else_expr));
        };
        let merge = self.new_merge();
        let otherwise = self.when_true(ternary.condition);
        let value = self.expr(then);
        self.jump_with(merge, value);
        self.start(otherwise);
        let value = self.expr(ternary.else_expr);
        self.finish_merge(merge, value)
    }

    fn check_nesting(&mut self, outer: &TernaryExpr) {
        let ExprKind::Ternary(inner) = &outer.condition.kind else { return };
        let [first, last_operand, second] = match (inner.then_expr, outer.then_expr) {
            (Some(_), Some(_)) => ["a ? b :", "c", "? d : e"],
            (Some(_), None) => ["a ? b :", "c", "?: d"],
            (None, Some(_)) => ["a ?:", "b", "? c : d"],
            (None, None) => return,
        };
        let message = format!(
            "Unparenthesized `{first} {last_operand} {second}` is not supported. Use either \
             `({first} {last_operand}) {second}` or `{first} ({last_operand} {second})`"
        );
        self.error(outer.condition.span, message);
    }

    pub(super) fn coalesce(&mut self, left: &Expr, right: &Expr) -> Operand {
        let value = self.read_quietly(left);
        let is_set = self.emit(Op::IsSet, [value]);
        self.choose(is_set, |_| value, |this| this.expr(right))
    }
}
