//! `switch` and `match`.

use std::collections::HashSet;

use phpc_abi::decl::ConstExpr;
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;

use super::Lowerer;
use super::conditions::is_boolean;
use super::constants::Substitute;
use crate::diagnostics::Severity;
use crate::ir::{BlockId, Operand, Terminator};
use crate::syntax::{BinaryOp, Expr, ExprKind, MatchExpr, Span, SwitchStmt};

/// With fewer cases, comparing them in turn is less code than a table.
const MIN_TABLE_CASES: usize = 6;

/// Cases that are all integers, or all strings that equal no other string.
struct CaseTable {
    tag: Tags,
    /// An array from each value to its index in `targets`.
    indices: Operand,
    targets: Vec<BlockId>,
}

/// Whether a string is certainly not numeric.
fn is_word(text: &[u8]) -> bool {
    let is_numeric_byte = |byte: &u8| byte.is_ascii_digit() || b" \t\n\r\x0b\x0c+-.eE".contains(byte);
    !text.iter().any(u8::is_ascii_digit) || !text.iter().all(is_numeric_byte)
}

impl Lowerer<'_, '_> {
    /// Whether a subject may come to be all that holds an object, which is then destructed after the last arm.
    fn may_be_sole_owner(&self, subject: Operand) -> bool {
        matches!(subject, Operand::Temp(_)) && self.tags_of(subject).intersects(Tags::OBJECT | Tags::ARRAY)
    }

    pub(super) fn switch(&mut self, switch: &SwitchStmt, span: Span) {
        let subject = self.expr(&switch.expr);
        let exit = self.new_block();
        let clauses = &switch.body.cases;
        let blocks: Vec<_> = clauses.iter().map(|_| self.new_block()).collect();
        let labelled = clauses.iter().zip(&blocks);
        let cases: Vec<_> = labelled.clone().filter_map(|(case, &block)| Some((case.value.as_ref()?, block))).collect();
        let default = labelled.clone().find(|(case, _)| case.value.is_none()).map_or(exit, |(_, &block)| block);
        match self.case_table(&cases) {
            Some(table) => {
                let has_tag = self.emit(Op::HasTag, [subject, Operand::Immediate(table.tag.0)]);
                let index = self.choose(
                    has_tag,
                    |this| this.emit(Op::CaseIndex, [subject, table.indices]),
                    |this| this.search_loosely(subject, table.indices),
                );
                self.dispatch(index, table.targets, default);
            }
            None => self.compare_in_turn(subject, &cases, BinaryOp::Equal, default),
        }
        let is_sole_owner = self.may_be_sole_owner(subject);
        let held = is_sole_owner.then_some((Op::Discard, subject));
        self.in_loop(span, exit, None, held, |this| {
            for (case, &block) in labelled {
                this.check_case_colon(case.value.as_ref().map(|value| value.span), case.span);
                this.start(block);
                this.statements(&case.body);
            }
        });
        self.start(exit);
        if is_sole_owner {
            self.emit(Op::Discard, [subject]);
        }
    }

    fn check_case_colon(&mut self, value: Option<Span>, case: Span) {
        let label = value.unwrap_or_else(|| self.text.token_after(case.start, &[]));
        if self.text.slice(self.text.token_after(label.end, &[])) != ":" {
            let message = "Case statements followed by a semicolon (;) are deprecated, use a colon (:) instead";
            self.report(Severity::Deprecated, label, message);
        }
    }

    pub(super) fn match_expression(&mut self, matching: &MatchExpr) -> Operand {
        let mut subject = self.expr(matching.subject);
        let held = self.may_be_sole_owner(subject).then_some(subject);
        let (merge, unmatched) = (self.new_merge(), self.new_block());
        let arms: Vec<_> = matching.arms.iter().map(|arm| (arm, self.new_block())).collect();
        let cases: Vec<_> = (arms.iter())
            .flat_map(|&(arm, block)| arm.conditions.iter().flat_map(|list| list.iter()).map(move |case| (case, block)))
            .collect();
        let default = arms.iter().find(|(arm, _)| arm.conditions.is_none()).map(|&(_, block)| block);
        // PHP looks up such cases in a table, and so warns only once of an unset variable.
        let is_key = |&(case, _): &(&Expr, _)| {
            matches!(self.fold(case, Substitute::Constants), Some(ConstExpr::Int(_) | ConstExpr::Str(_)))
        };
        let table_line = (cases.len() != 1 && cases.iter().all(is_key)).then_some(self.line);
        if table_line.is_some() {
            subject = self.read_now(subject);
        }
        match self.case_table(&cases) {
            Some(table) => {
                let index = self.emit(Op::CaseIndex, [subject, table.indices]);
                self.dispatch(index, table.targets, default.unwrap_or(unmatched));
            }
            None => self.compare_in_turn(subject, &cases, BinaryOp::Identical, default.unwrap_or(unmatched)),
        }
        let line = table_line.unwrap_or(self.line);
        for (arm, block) in arms {
            self.start(block);
            let value = self.expr(&arm.body);
            self.jump_with(merge, value);
        }
        self.start(unmatched);
        self.line = line;
        let subject = if matches!(subject, Operand::Var(_)) { self.emit(Op::CopyQuiet, [subject]) } else { subject };
        self.emit(Op::MatchFailed, [subject]);
        let null = self.null();
        let result = self.finish_merge(merge, null);
        if let Some(subject) = held {
            self.emit(Op::Discard, [subject]);
        }
        result
    }

    fn compare_in_turn(&mut self, subject: Operand, cases: &[(&Expr, BlockId)], test: BinaryOp, default: BlockId) {
        let is_true = self.literal_value(subject) == Some(&ConstExpr::Bool(true));
        for &(case, target) in cases {
            let next = self.new_block();
            if is_true && (test == BinaryOp::Equal || is_boolean(case)) {
                self.condition(case, target, next);
            } else {
                let (line, value) = (self.line, self.expr(case));
                // What PHP folds has no line of its own.
                let is_as_written = matches!(case.kind, ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::String(_));
                if self.literal_value(value).is_some() && !is_as_written {
                    self.line = line;
                }
                let matches = self.arithmetic(test, subject, value);
                self.branch(matches, target, next);
            }
            self.start(next);
        }
        self.jump(default);
    }

    fn case_table(&mut self, cases: &[(&Expr, BlockId)]) -> Option<CaseTable> {
        if cases.len() < MIN_TABLE_CASES {
            return None;
        }
        let (mut tag, mut entries, mut targets, mut seen) = (Tags::NONE, Vec::new(), Vec::new(), HashSet::new());
        for &(case, target) in cases {
            let value = self.fold(case, Substitute::Constants)?;
            tag = match &value {
                ConstExpr::Int(_) if tag != Tags::STR => Tags::INT,
                ConstExpr::Str(text) if tag != Tags::INT && is_word(text) => Tags::STR,
                _ => return None,
            };
            if seen.insert(value.clone()) {
                entries.push((Some(value), ConstExpr::Int(targets.len() as i64)));
                targets.push(target);
            }
        }
        Some(CaseTable { tag, indices: self.literal(ConstExpr::Array(entries)), targets })
    }

    /// The index of the first case that `==` a subject of another type, or -1. A loop, so that it is little code.
    fn search_loosely(&mut self, subject: Operand, indices: Operand) -> Operand {
        let (header, found, merge) = (self.new_block(), self.new_block(), self.new_merge());
        let iterator = self.emit(Op::IterStart, [indices]);
        self.start(header);
        let has_next = self.emit(Op::IterNext, [iterator]);
        let exhausted = self.when(has_next);
        let index = self.emit(Op::IterValue, [iterator, Operand::Immediate(0)]);
        let case = self.emit(Op::IterKey, [iterator]);
        let matches = self.emit(Op::Equal, [subject, case]);
        self.branch(matches, found, header);
        self.start(found);
        let index = self.emit(Op::ToInt, [index]);
        self.jump_with(merge, index);
        self.start(exhausted);
        let none = self.int(-1);
        self.finish_merge(merge, none)
    }

    fn dispatch(&mut self, index: Operand, cases: Vec<BlockId>, default: BlockId) {
        let Operand::Temp(index) = index else { unreachable!("an index is the result of an operation") };
        self.terminate(Terminator::Switch { index, cases, default });
    }
}
