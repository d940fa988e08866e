//! The syntax tree. This module alone knows which parser makes it.

mod comments;
mod errors;
mod respelling;
mod scan;
mod text;

pub use comments::DocComments;
pub use php_ast::{
    ArrayElementKind, AssignOp, BinaryOp, CallableCreateKind, CastKind, ClassMemberKind, EnumMemberKind, ExprKind,
    IncludeKind, MagicConstKind, Modifiers, NameKind, NamespaceBody, PropertyHookBody, PropertyHookKind, Span,
    StmtKind, StringPart, TraitAdaptationKind, TypeHintKind, UnaryPostfixOp, UnaryPrefixOp, UseKind, Visibility,
};
pub use php_ast::{ClosureUseVar, Ident};
pub use php_rs_parser::bumpalo::Bump as Arena;
use php_rs_parser::{ParseOptions, PhpVersion};
pub use scan::{BodyFacts, free_variables};
pub use text::SourceText;

use crate::diagnostics::Diagnostics;

/// The tree borrows from its arena and from the source, which live equally long here.
macro_rules! nodes {
    ($($node:ident)*) => { $(pub type $node<'a> = php_ast::$node<'a, 'a>;)* };
}

nodes! {
    Arg ArrayElement ArrowFunctionExpr AssignExpr Attribute BinaryExpr CatchClause ClassConstDecl ClassDecl ClassMember
    ClosureExpr ConstItem DeclareStmt EnumCase EnumDecl Expr ForStmt ForeachStmt FunctionDecl IfStmt MatchExpr
    MethodDecl Name NamespaceDecl Param Program PropertyDecl PropertyHook StaticVar Stmt SwitchStmt TernaryExpr
    TraitUseDecl TryCatchStmt TypeHint UseDecl YieldExpr
}

/// Gives no tree if the source has a syntax error.
pub fn parse<'a>(arena: &'a Arena, text: &'a SourceText, diagnostics: &mut Diagnostics) -> Option<Program<'a>> {
    let options = ParseOptions::default().version(PhpVersion::Php85).source_map(false);
    let parsed = php_rs_parser::parse_arena_with(arena, text.as_str(), &options);
    errors::report(&parsed.errors, text, diagnostics).then_some(parsed.program)
}

/// The expression inside any parentheses.
pub fn bare<'r, 'a>(mut expr: &'r Expr<'a>) -> &'r Expr<'a> {
    while let ExprKind::Parenthesized(inner) = expr.kind {
        expr = inner;
    }
    expr
}

/// The name of a variable that is written out, as `$name` or `${'name'}`.
pub fn variable_name<'r>(expr: &'r Expr) -> Option<&'r str> {
    match &bare(expr).kind {
        ExprKind::Variable(name) => Some(name),
        ExprKind::VariableVariable(name) => match &bare(name).kind {
            ExprKind::String(name) => name.to_str(),
            _ => None,
        },
        _ => None,
    }
}

/// Whether PHP's parser knows the expression's value, which is a number or a string.
pub fn is_literal(expr: &Expr) -> bool {
    match &bare(expr).kind {
        ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::String(_) | ExprKind::Nowdoc { .. } => true,
        ExprKind::Heredoc { parts, .. } => parts.iter().all(|part| matches!(part, StringPart::Literal(_))),
        ExprKind::Binary(binary) => {
            binary.op == BinaryOp::Concat && is_literal(binary.right) && is_literal(binary.left)
        }
        _ => false,
    }
}

pub fn is_superglobal(name: &str) -> bool {
    matches!(name, "GLOBALS" | "_GET" | "_POST" | "_COOKIE" | "_SERVER" | "_ENV" | "_REQUEST" | "_FILES" | "_SESSION")
}

/// Whether the expression names storage: a variable, an element or a property.
pub fn is_variable(expr: &Expr) -> bool {
    matches!(
        bare(expr).kind,
        ExprKind::Variable(_)
            | ExprKind::VariableVariable(_)
            | ExprKind::ArrayAccess(_)
            | ExprKind::PropertyAccess(_)
            | ExprKind::NullsafePropertyAccess(_)
            | ExprKind::StaticPropertyAccess(_)
            | ExprKind::StaticPropertyAccessDynamic { .. }
    )
}

pub fn is_call(expr: &Expr) -> bool {
    match &bare(expr).kind {
        ExprKind::FunctionCall(_)
        | ExprKind::MethodCall(_)
        | ExprKind::NullsafeMethodCall(_)
        | ExprKind::StaticMethodCall(_)
        | ExprKind::StaticMethodCallDynamic(_) => true,
        ExprKind::Binary(binary) => binary.op == BinaryOp::Pipe,
        _ => false,
    }
}

/// What an element, a property or a method is taken from.
pub fn chain_base<'r, 'a>(expr: &'r Expr<'a>) -> Option<&'r Expr<'a>> {
    Some(match &bare(expr).kind {
        ExprKind::ArrayAccess(access) => access.array,
        ExprKind::PropertyAccess(access) | ExprKind::NullsafePropertyAccess(access) => access.object,
        ExprKind::StaticPropertyAccess(access) => access.class,
        ExprKind::StaticPropertyAccessDynamic { class, .. } => class,
        ExprKind::MethodCall(call) | ExprKind::NullsafeMethodCall(call) => call.object,
        ExprKind::StaticMethodCall(call) => call.class,
        ExprKind::StaticMethodCallDynamic(call) => call.class,
        _ => return None,
    })
}

/// Whether a `?->` can cut the expression short.
pub fn is_short_circuited(expr: &Expr) -> bool {
    std::iter::successors(Some(expr), |link| chain_base(link))
        .any(|link| matches!(bare(link).kind, ExprKind::NullsafePropertyAccess(_) | ExprKind::NullsafeMethodCall(_)))
}

/// Whether a reference can be made to the expression.
pub fn is_referenceable(expr: &Expr) -> bool {
    is_variable(expr) && !is_short_circuited(expr) && variable_name(expr) != Some("GLOBALS")
}

/// The parser's enums are open, but its version is pinned and every variant of that version is handled.
pub fn unknown_syntax() -> ! {
    unreachable!("a kind of syntax that the pinned parser does not make")
}
