//! What must be known of a function's body before it is lowered.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow::{self, Continue};

use php_ast::visitor::{Visitor, walk_expr, walk_stmt};

use super::{Expr, ExprKind, Stmt, StmtKind, bare, is_superglobal, variable_name};

/// Facts of one body, leaving out the functions and classes that it declares.
#[derive(Default)]
pub struct BodyFacts {
    pub yields: bool,
    /// The offset of each `goto` label.
    pub labels: HashMap<String, u32>,
    /// The properties that it names as `$this->name`.
    pub own_properties: HashSet<String>,
}

impl BodyFacts {
    pub fn of_statements(statements: &[Stmt]) -> Self {
        let mut facts = Self::default();
        let _ = statements.iter().try_for_each(|statement| facts.visit_stmt(statement));
        facts
    }

    pub fn of_expression(expr: &Expr) -> Self {
        let mut facts = Self::default();
        let _ = facts.visit_expr(expr);
        facts
    }
}

impl<'a> Visitor<'a, 'a> for BodyFacts {
    type Break = ();

    fn visit_stmt(&mut self, statement: &Stmt<'a>) -> ControlFlow<()> {
        match &statement.kind {
            StmtKind::Label(label) => {
                self.labels.insert(label.or_error().to_owned(), statement.span.start);
            }
            StmtKind::Function(_)
            | StmtKind::Class(_)
            | StmtKind::Interface(_)
            | StmtKind::Trait(_)
            | StmtKind::Enum(_) => {}
            _ => walk_stmt(self, statement)?,
        }
        Continue(())
    }

    fn visit_expr(&mut self, expr: &Expr<'a>) -> ControlFlow<()> {
        match &expr.kind {
            ExprKind::Closure(_) | ExprKind::ArrowFunction(_) | ExprKind::AnonymousClass(_) => return Continue(()),
            ExprKind::Yield(_) => self.yields = true,
            ExprKind::PropertyAccess(access) | ExprKind::NullsafePropertyAccess(access)
                if variable_name(access.object) == Some("this") =>
            {
                let name = match &bare(access.property).kind {
                    ExprKind::Identifier(name) => Some(name.as_str()),
                    ExprKind::String(name) => name.to_str(),
                    _ => None,
                };
                self.own_properties.extend(name.map(str::to_owned));
            }
            _ => {}
        }
        walk_expr(self, expr)
    }
}

/// The variables that an arrow function's body mentions, in order.
pub fn free_variables(body: &Expr) -> Vec<String> {
    let mut finder = FreeVariables::default();
    let _ = finder.visit_expr(body);
    finder.names
}

#[derive(Default)]
struct FreeVariables {
    names: Vec<String>,
    seen: HashSet<String>,
}

impl FreeVariables {
    fn add(&mut self, name: &str) {
        if name != "this" && !is_superglobal(name) && self.seen.insert(name.to_owned()) {
            self.names.push(name.to_owned());
        }
    }
}

impl<'a> Visitor<'a, 'a> for FreeVariables {
    type Break = ();

    fn visit_expr(&mut self, expr: &Expr<'a>) -> ControlFlow<()> {
        match (&expr.kind, variable_name(expr)) {
            (_, Some(name)) => self.add(name),
            (ExprKind::Closure(closure), _) => closure.use_vars.iter().for_each(|used| self.add(used.name.or_error())),
            (ExprKind::ArrowFunction(function), _) => self.visit_expr(function.body)?,
            (ExprKind::AnonymousClass(_), _) => {}
            _ => walk_expr(self, expr)?,
        }
        Continue(())
    }
}
