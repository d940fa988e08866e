//! Statements: the dispatch over their kinds, `if` and the loops.

use phpc_abi::decl::ConstExpr;
use phpc_abi::ops::{Op, Scope};
use phpc_abi::types::Tags;

use super::Lowerer;
use super::assignments::binds_references;
use super::constants::Substitute;
use super::paths::{Path, Root};
use crate::fold;
use crate::ir::{BlockId, Operand, Terminator};
use crate::syntax::{
    Expr, ExprKind, ForStmt, ForeachStmt, IfStmt, Span, StaticVar, Stmt, StmtKind, bare, variable_name,
};

impl Lowerer<'_, '_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, statement: &Stmt) {
        let span = statement.span;
        self.at(span);
        match &statement.kind {
            StmtKind::Block(block) => return self.statements(&block.stmts),
            StmtKind::Label(label) => return self.label(label.or_error()),
            StmtKind::Nop | StmtKind::HaltCompiler(_) | StmtKind::Error => return,
            StmtKind::Expression(expr) => self.effect(expr),
            StmtKind::Echo(values) => values.iter().for_each(|value| {
                self.apply(if matches!(value.kind, ExprKind::String(_)) { Op::EchoText } else { Op::Echo }, value);
            }),
            StmtKind::InlineHtml("") => return,
            StmtKind::InlineHtml(html) => {
                let html = self.string(html);
                self.emit(Op::EchoText, [html]);
            }
            StmtKind::If(branches) => self.if_statement(branches),
            StmtKind::While(repeat) => self.top_tested_loop(Some(&repeat.condition), &[], repeat.body, &[], span),
            StmtKind::For(repeat) => self.for_loop(repeat, span),
            StmtKind::DoWhile(repeat) => self.do_while(repeat.body, &repeat.condition, span),
            StmtKind::Foreach(repeat) => self.foreach(repeat, span),
            StmtKind::Switch(switch) => self.switch(switch, span),
            StmtKind::Break(depth) => self.leave_loop(*depth, false, span),
            StmtKind::Continue(depth) => self.leave_loop(*depth, true, span),
            StmtKind::Goto(label) => self.goto(label.or_error()),
            StmtKind::Return(value) => self.return_statement(*value, span),
            StmtKind::Throw(exception) => {
                self.apply(Op::Throw, exception);
                self.end_unreachable();
            }
            StmtKind::TryCatch(attempt) => self.try_statement(attempt, span),
            StmtKind::Unset(targets) => targets.iter().for_each(|target| self.unset(target)),
            StmtKind::Global(variables) => variables.iter().for_each(|variable| self.global(variable)),
            StmtKind::StaticVar(variables) => variables.iter().for_each(|variable| self.static_variable(variable)),
            _ => self.declaration(statement, false),
        }
        self.tick();
    }

    pub(super) fn tick(&mut self) {
        if self.ticks > 0 {
            self.emit(Op::Tick, [Operand::Immediate(self.ticks)]);
        }
    }

    fn if_statement(&mut self, branches: &IfStmt) {
        let end = self.new_block();
        let others = branches.elseif_branches.iter().map(|branch| (&branch.condition, &branch.body));
        for (condition, body) in [(&branches.condition, branches.then_branch)].into_iter().chain(others) {
            let otherwise = self.when_true(condition);
            self.statement(body);
            self.jump(end);
            self.start(otherwise);
        }
        if let Some(body) = branches.else_branch {
            self.statement(body);
        }
        self.start(end);
    }

    /// A loop keeps its exit edge even if it is never taken; see [`crate::ir`].
    fn loop_test(&mut self, condition: Option<&Expr>, again: BlockId, exit: BlockId) {
        let is_endless = |condition: &&Expr| {
            self.fold(condition, Substitute::Constants).as_ref().and_then(fold::truth) == Some(true)
        };
        match condition.filter(|condition| !is_endless(condition)) {
            Some(condition) => self.condition(condition, again, exit),
            None => {
                let condition = self.bool(true);
                self.terminate(Terminator::Branch { condition, then: again, otherwise: exit });
            }
        }
    }

    fn for_loop(&mut self, repeat: &ForStmt, span: Span) {
        repeat.init.iter().for_each(|expr| self.effect(expr));
        let before_test = repeat.condition.split_last().map_or(&[][..], |(_, before)| before);
        self.top_tested_loop(repeat.condition.last(), before_test, repeat.body, &repeat.update, span);
    }

    fn top_tested_loop(&mut self, test: Option<&Expr>, before_test: &[Expr], body: &Stmt, step: &[Expr], span: Span) {
        let (header, round, exit) = (self.new_block(), self.new_block(), self.new_block());
        let next = if step.is_empty() { header } else { self.new_block() };
        self.start(header);
        before_test.iter().for_each(|expr| self.effect(expr));
        self.loop_test(test, round, exit);
        self.start(round);
        self.in_loop(span, exit, Some(next), None, |this| this.statement(body));
        if !step.is_empty() {
            self.start(next);
            step.iter().for_each(|expr| self.effect(expr));
        }
        self.jump(header);
        self.start(exit);
    }

    fn do_while(&mut self, body: &Stmt, condition: &Expr, span: Span) {
        let (round, test, exit) = (self.new_block(), self.new_block(), self.new_block());
        self.start(round);
        self.in_loop(span, exit, Some(test), None, |this| this.statement(body));
        self.start(test);
        self.loop_test(Some(condition), round, exit);
        self.start(exit);
    }

    /// Unlike other uses by reference, a loop warns of an unset variable, and binds only one that it can go through.
    fn source_by_reference(&mut self, source: &Expr) -> Operand {
        let by_reference = |this: &mut Self| {
            let source = this.reference_or_value(source);
            this.addressable(source)
        };
        match self.plain_variable(source) {
            Some(variable) => {
                let is_defined = self.emit(Op::IsDefined, [variable]);
                let bind_if_iterable = |this: &mut Self| {
                    let tags = Operand::Immediate((Tags::ARRAY | Tags::OBJECT).0);
                    let is_iterable = this.emit(Op::HasTag, [variable, tags]);
                    this.choose(is_iterable, by_reference, |_| variable)
                };
                self.choose(is_defined, bind_if_iterable, |_| variable)
            }
            None => by_reference(self),
        }
    }

    fn foreach(&mut self, repeat: &ForeachStmt, span: Span) {
        let iterator = if repeat.by_ref || binds_references(&repeat.value) {
            let source = self.source_by_reference(&repeat.expr);
            self.emit(Op::IterStartByRef, [source])
        } else {
            self.apply(Op::IterStart, &repeat.expr)
        };
        let header = self.new_block();
        self.start(header);
        let has_next = self.emit(Op::IterNext, [iterator]);
        let exit = self.when(has_next);
        let is_pattern = matches!(bare(&repeat.value).kind, ExprKind::Array(_));
        let value = self.emit(Op::IterValue, [iterator, Operand::Immediate(is_pattern.into())]);
        let key = repeat.key.as_ref().map(|target| (target, self.emit(Op::IterKey, [iterator])));
        self.store(&repeat.value, value, repeat.by_ref);
        if let Some((target, key)) = key {
            self.store(target, key, false);
        }
        self.in_loop(span, exit, Some(header), Some((Op::IterEnd, iterator)), |this| this.statement(repeat.body));
        self.at(span);
        self.jump(header);
        self.start(exit);
        self.emit(Op::IterEnd, [iterator]);
    }

    fn global(&mut self, variable: &Expr) {
        let (name, local) = match (variable_name(variable), &variable.kind) {
            (Some(name), _) => (self.string(name), self.variable_path(name)),
            (None, ExprKind::VariableVariable(name)) => {
                self.function.output.named_scope = true;
                let name = self.value_now(name);
                let name = self.emit(Op::ToStr, [name]);
                (name, Root::Named(name, Scope::Local).into())
            }
            _ => return,
        };
        let reference = match self.literal_value(name) {
            Some(_) => self.emit(Op::GlobalRef, [name]),
            None => self.make_reference(&Root::Named(name, Scope::Global).into()),
        };
        self.bind(&local, reference);
    }

    fn static_variable(&mut self, variable: &StaticVar) {
        let name = variable.name.or_error();
        let constant = match &variable.default {
            Some(initial) => self.fold(initial, Substitute::Constants),
            None => Some(ConstExpr::Null),
        };
        let entry = (self.bytes(name), constant.clone());
        let statics = &mut self.function.output.signature.statics;
        let index = Operand::Immediate(statics.len() as u32);
        statics.push(entry);
        let reference = match (&variable.default, constant) {
            (Some(initial), None) => {
                let is_initialized = self.emit(Op::StaticIsInitialized, [index]);
                self.choose(
                    is_initialized,
                    |this| this.emit(Op::StaticRef, [index, Operand::Absent]),
                    |this| {
                        let initial = this.expr(initial);
                        this.emit(Op::StaticRef, [index, initial])
                    },
                )
            }
            (_, constant) => {
                let initial = self.literal(constant.unwrap_or(ConstExpr::Null));
                self.emit(Op::StaticRef, [index, initial])
            }
        };
        let local = Path::from(Operand::Var(self.variable(name)));
        self.bind(&local, reference);
    }
}
