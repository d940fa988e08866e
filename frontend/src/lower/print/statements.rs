//! Prints statements, each on lines of its own.

use phpc_abi::decl::ConstExpr;

use super::Printer;
use crate::syntax::{Expr, ForStmt, IfStmt, Stmt, StmtKind, SwitchStmt, TryCatchStmt};

impl Printer<'_, '_, '_> {
    pub(super) fn block(&mut self, statements: &[Stmt]) {
        self.braced(|this| statements.iter().for_each(|statement| this.statement(statement)));
    }

    fn body(&mut self, statement: &Stmt) {
        self.block(std::slice::from_ref(statement));
    }

    pub(super) fn line(&mut self, ending: &str, content: impl FnOnce(&mut Self)) {
        self.indent();
        content(self);
        self.put(ending);
    }

    fn simple(&mut self, keyword: &str, operand: Option<&Expr>) {
        self.line(";\n", |this| {
            this.put(keyword);
            operand.into_iter().for_each(|operand| this.prefixed(" ", operand, 0));
        });
    }

    fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Block(block) => block.stmts.iter().for_each(|statement| self.statement(statement)),
            StmtKind::Nop => {}
            StmtKind::Expression(expr) => self.line(";\n", |this| this.expr(expr, 0)),
            StmtKind::Echo(values) => values.iter().for_each(|value| self.simple("echo", Some(value))),
            StmtKind::Global(variables) => variables.iter().for_each(|variable| self.simple("global", Some(variable))),
            StmtKind::Unset(targets) => {
                targets.iter().for_each(|target| self.line(";\n", |this| this.construct("unset", &[target])));
            }
            StmtKind::StaticVar(variables) => variables.iter().for_each(|variable| {
                self.line(";\n", |this| this.initialized("static $", variable.name, variable.default.as_ref()));
            }),
            StmtKind::InlineHtml(html) => self.line(";\n", |this| {
                this.put("echo ");
                this.constant(&ConstExpr::Str(html.as_bytes().into()));
            }),
            StmtKind::Return(value) => self.simple("return", *value),
            StmtKind::Break(depth) => self.simple("break", *depth),
            StmtKind::Continue(depth) => self.simple("continue", *depth),
            StmtKind::Throw(exception) => self.simple("throw", Some(exception)),
            StmtKind::Goto(label) => self.simple(&format!("goto {}", label.or_error()), None),
            StmtKind::Label(label) => self.line(":\n", |this| this.put(label.or_error())),
            _ => self.line("\n", |this| this.compound(statement)),
        }
    }

    fn compound(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::If(branches) => self.branches(branches),
            StmtKind::While(repeat) => {
                self.construct("while ", &[&repeat.condition]);
                self.body(repeat.body);
            }
            StmtKind::DoWhile(repeat) => {
                self.put("do");
                self.body(repeat.body);
                self.construct(" while ", &[&repeat.condition]);
                self.put(";");
            }
            StmtKind::For(repeat) => self.for_loop(repeat),
            StmtKind::Foreach(repeat) => {
                self.prefixed("foreach (", &repeat.expr, 0);
                self.put(" as ");
                self.key(repeat.key.as_ref());
                self.prefixed(if repeat.by_ref { "&" } else { "" }, &repeat.value, 0);
                self.put(")");
                self.body(repeat.body);
            }
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::TryCatch(attempt) => self.attempt(attempt),
            StmtKind::Declare(declare) => {
                self.put("declare(");
                self.list(&declare.directives, ", ", |this, (name, value)| {
                    this.prefixed(&format!("{name} = "), value, 0)
                });
                self.put(if declare.body.is_some() { ")" } else { ");" });
                declare.body.into_iter().for_each(|body| self.body(body));
            }
            _ => {
                self.declaration(statement);
                self.put("\n");
            }
        }
    }

    fn branches(&mut self, branches: &IfStmt) {
        self.construct("if ", &[&branches.condition]);
        self.body(branches.then_branch);
        for branch in branches.elseif_branches.iter() {
            self.construct(" elseif ", &[&branch.condition]);
            self.body(&branch.body);
        }
        let Some(otherwise) = branches.else_branch else { return };
        self.put(" else");
        if let StmtKind::If(nested) = otherwise.kind {
            self.put(" ");
            self.branches(nested);
        } else {
            self.body(otherwise);
        }
    }

    fn for_loop(&mut self, repeat: &ForStmt) {
        self.put("for (");
        self.expressions(&repeat.init);
        for part in [&repeat.condition, &repeat.update] {
            self.put(if part.is_empty() { ";" } else { "; " });
            self.expressions(part);
        }
        self.put(")");
        self.body(repeat.body);
    }

    fn switch(&mut self, switch: &SwitchStmt) {
        self.construct("switch ", &[&switch.expr]);
        self.braced(|this| {
            for case in switch.body.cases.iter() {
                this.line(":\n", |this| match &case.value {
                    Some(value) => this.prefixed("case ", value, 0),
                    None => this.put("default"),
                });
                this.depth += 1;
                case.body.iter().for_each(|statement| this.statement(statement));
                this.depth -= 1;
            }
        });
    }

    fn attempt(&mut self, attempt: &TryCatchStmt) {
        self.put("try");
        self.block(&attempt.body.stmts);
        for clause in attempt.catches.iter() {
            self.put(" catch (");
            self.list(&clause.types, "|", Self::plain_name);
            clause.var.into_iter().for_each(|variable| self.initialized(" $", variable, None));
            self.put(")");
            self.block(&clause.body.stmts);
        }
        if let Some(cleanup) = attempt.finally {
            self.put(" finally");
            self.block(&cleanup.stmts);
        }
    }
}
