//! Prints expressions. Each is given how tightly its surroundings bind, and takes parentheses if it binds less.

use super::Printer;
use crate::names::{ClassKeyword, Symbol};
use crate::syntax::{
    Arg, ArrayElement, AssignExpr, AssignOp, BinaryOp, CallableCreateKind, CastKind, Expr, ExprKind, IncludeKind,
    MatchExpr, UnaryPostfixOp, UnaryPrefixOp, YieldExpr, bare, is_literal, variable_name,
};

const LIST_ITEM: u16 = 20;
const UNARY: u16 = 240;
const SUBSCRIPT: u16 = 260;

/// An operator's spelling and strength, and what it adds to that for its left and its right operand.
type Infix = (&'static str, u16, (u16, u16));

const LEFT: (u16, u16) = (0, 1);
const RIGHT: (u16, u16) = (1, 0);
const UNCHAINED: (u16, u16) = (1, 1);

fn infix(operator: BinaryOp) -> Infix {
    use BinaryOp::*;
    match operator {
        LogicalXor => ("xor", 40, LEFT),
        BooleanOr | LogicalOr => ("||", 120, LEFT),
        BooleanAnd | LogicalAnd => ("&&", 130, LEFT),
        BitwiseOr => ("|", 140, LEFT),
        BitwiseXor => ("^", 150, LEFT),
        BitwiseAnd => ("&", 160, LEFT),
        Equal => ("==", 170, UNCHAINED),
        NotEqual => ("!=", 170, UNCHAINED),
        Identical => ("===", 170, UNCHAINED),
        NotIdentical => ("!==", 170, UNCHAINED),
        Less => ("<", 180, UNCHAINED),
        LessOrEqual => ("<=", 180, UNCHAINED),
        Greater => (">", 180, UNCHAINED),
        GreaterOrEqual => (">=", 180, UNCHAINED),
        Spaceship => ("<=>", 180, UNCHAINED),
        Pipe => ("|>", 183, LEFT),
        Concat => (".", 185, LEFT),
        ShiftLeft => ("<<", 190, LEFT),
        ShiftRight => (">>", 190, LEFT),
        Add => ("+", 200, LEFT),
        Sub => ("-", 200, LEFT),
        Mul => ("*", 210, LEFT),
        Div => ("/", 210, LEFT),
        Mod => ("%", 210, LEFT),
        _ => ("**", 250, RIGHT),
    }
}

fn assignment_spelling(assignment: &AssignExpr) -> &'static str {
    match assignment.op {
        _ if assignment.by_ref => "=&",
        AssignOp::Plus => "+=",
        AssignOp::Minus => "-=",
        AssignOp::Mul => "*=",
        AssignOp::Div => "/=",
        AssignOp::Mod => "%=",
        AssignOp::Pow => "**=",
        AssignOp::Concat => ".=",
        AssignOp::BitwiseAnd => "&=",
        AssignOp::BitwiseOr => "|=",
        AssignOp::BitwiseXor => "^=",
        AssignOp::ShiftLeft => "<<=",
        AssignOp::ShiftRight => ">>=",
        AssignOp::Coalesce => "??=",
        _ => "=",
    }
}

fn prefix_spelling(operator: UnaryPrefixOp) -> &'static str {
    match operator {
        UnaryPrefixOp::Negate => "-",
        UnaryPrefixOp::Plus => "+",
        UnaryPrefixOp::BooleanNot => "!",
        UnaryPrefixOp::BitwiseNot => "~",
        UnaryPrefixOp::PreIncrement => "++",
        _ => "--",
    }
}

fn cast_spelling(kind: CastKind) -> &'static str {
    match kind {
        CastKind::Int => "(int)",
        CastKind::Float => "(float)",
        CastKind::String => "(string)",
        CastKind::Bool => "(bool)",
        CastKind::Array => "(array)",
        CastKind::Object => "(object)",
        CastKind::Void => "(void)",
        _ => "(unset)",
    }
}

fn inclusion_spelling(kind: IncludeKind) -> &'static str {
    match kind {
        IncludeKind::Include => "include",
        IncludeKind::IncludeOnce => "include_once",
        IncludeKind::Require => "require",
        _ => "require_once",
    }
}

impl Printer<'_, '_, '_> {
    pub(super) fn expr(&mut self, whole: &Expr, outer: u16) {
        let expr = bare(whole);
        if let Some(value) = (self.is_compiled || is_literal(expr)).then(|| self.folded(expr)).flatten() {
            return self.constant(&value);
        }
        match &expr.kind {
            ExprKind::Name(name) if self.is_compiled => {
                self.put(&self.lowerer.names.resolve(Symbol::Constant, name).name)
            }
            ExprKind::MagicConst(_) => self.put(&self.lowerer.text.slice(expr.span).to_ascii_uppercase()),
            ExprKind::InterpolatedString(parts) | ExprKind::Heredoc { parts, .. } => self.interpolated(parts, b'"'),
            ExprKind::ShellExec(parts) => self.interpolated(parts, b'`'),
            ExprKind::Array(elements) => self.array(elements),
            ExprKind::Assign(it) => self.infix(it.target, (assignment_spelling(it), 90, RIGHT), it.value, outer),
            ExprKind::Binary(it) if it.op == BinaryOp::Instanceof => {
                self.expr(it.left, 0);
                self.put(" instanceof ");
                self.class(it.right);
            }
            ExprKind::Binary(it) => self.infix(it.left, infix(it.op), it.right, outer),
            ExprKind::NullCoalesce(it) => self.infix(it.left, ("??", 110, RIGHT), it.right, outer),
            ExprKind::Ternary(it) => self.grouped(outer > 100, |this| {
                this.expr(it.condition, 100);
                it.then_expr.into_iter().for_each(|then| this.prefixed(" ? ", then, 101));
                this.prefixed(if it.then_expr.is_some() { " : " } else { " ?: " }, it.else_expr, 101);
            }),
            ExprKind::UnaryPrefix(it) => self.prefix(prefix_spelling(it.op), UNARY, it.operand, outer),
            ExprKind::UnaryPostfix(it) => self.grouped(outer > UNARY, |this| {
                this.expr(it.operand, SUBSCRIPT);
                this.put(if it.op == UnaryPostfixOp::PostIncrement { "++" } else { "--" });
            }),
            ExprKind::Cast(kind, operand) => self.prefix(cast_spelling(*kind), UNARY, operand, outer),
            ExprKind::ErrorSuppress(operand) => self.prefix("@", UNARY, operand, outer),
            ExprKind::Print(operand) => self.prefix("print ", 60, operand, outer),
            ExprKind::Throw(operand) => self.prefixed("throw ", operand, outer),
            ExprKind::Yield(it) => self.yielding(it, outer),
            ExprKind::Isset(variables) => self.grouped(variables.len() > 1 && outer > 130, |this| {
                this.list(variables, " && ", |this, variable| this.construct("isset", &[variable]));
            }),
            ExprKind::Empty(operand) => self.construct("empty", &[operand]),
            ExprKind::Include(kind, path) => self.construct(inclusion_spelling(*kind), &[path]),
            ExprKind::Eval(code) => self.construct("eval", &[code]),
            ExprKind::Exit(status) => self.construct("\\exit", status.as_slice()),
            ExprKind::Clone(object) => self.construct("\\clone", &[object]),
            ExprKind::CloneWith(object, properties) => self.construct("\\clone", &[object, properties]),
            ExprKind::Match(it) => self.matching(it),
            ExprKind::Closure(closure) => self.closure(closure),
            ExprKind::ArrowFunction(function) => {
                self.grouped(matches!(whole.kind, ExprKind::Parenthesized(_)), |this| this.arrow_function(function));
            }
            ExprKind::New(new) => {
                self.put("new ");
                if let ExprKind::AnonymousClass(class) = &new.class.kind {
                    return self.anonymous_class(class, &new.args);
                }
                self.class(new.class);
                self.arguments(&new.args);
            }
            _ => self.access(expr),
        }
    }

    /// Variables, members and calls.
    fn access(&mut self, expr: &Expr) {
        let arrow = match expr.kind {
            ExprKind::NullsafePropertyAccess(_) | ExprKind::NullsafeMethodCall(_) => "?->",
            _ => "->",
        };
        match &expr.kind {
            ExprKind::Variable(name) => self.put(&format!("${}", name.as_str())),
            ExprKind::VariableVariable(name) => {
                self.put("$");
                self.member(name);
            }
            ExprKind::ArrayAccess(it) => {
                self.expr(it.array, SUBSCRIPT);
                self.put("[");
                it.index.into_iter().for_each(|key| self.expr(key, 0));
                self.put("]");
            }
            ExprKind::PropertyAccess(it) | ExprKind::NullsafePropertyAccess(it) => {
                self.member_of(it.object, arrow, it.property)
            }
            ExprKind::StaticPropertyAccess(it) => self.member_of(it.class, "::$", it.member),
            // A name that compiling leaves as it is gets no backslash here.
            ExprKind::ClassConstAccess(it) if self.is_global_as_written(it.class) => self.written(expr.span),
            ExprKind::ClassConstAccess(it) => self.member_of(it.class, "::", it.member),
            ExprKind::ClassConstAccessDynamic { class, member }
            | ExprKind::StaticPropertyAccessDynamic { class, member } => {
                self.member_of(class, "::", member);
            }
            ExprKind::FunctionCall(call) => {
                self.function(call.name);
                self.arguments(&call.args);
            }
            ExprKind::MethodCall(call) | ExprKind::NullsafeMethodCall(call) => {
                self.member_of(call.object, arrow, call.method);
                self.arguments(&call.args);
            }
            ExprKind::StaticMethodCall(call) => {
                self.member_of(call.class, "::", call.method);
                self.arguments(&call.args);
            }
            ExprKind::StaticMethodCallDynamic(call) => {
                self.member_of(call.class, "::", call.method);
                self.arguments(&call.args);
            }
            ExprKind::CallableCreate(callable) => {
                match callable.kind {
                    CallableCreateKind::Function(function) => self.function(function),
                    CallableCreateKind::Method { object, method } => self.member_of(object, "->", method),
                    CallableCreateKind::StaticMethod { class, method } => self.member_of(class, "::", method),
                    _ => {}
                }
                self.put("(...)");
            }
            ExprKind::Omit => {}
            _ => self.written(expr.span),
        }
    }

    fn grouped(&mut self, is_grouped: bool, inside: impl FnOnce(&mut Self)) {
        self.put_if(is_grouped, "(");
        inside(self);
        self.put_if(is_grouped, ")");
    }

    pub(super) fn prefixed(&mut self, text: &str, expr: &Expr, strength: u16) {
        self.put(text);
        self.expr(expr, strength);
    }

    pub(super) fn expressions(&mut self, exprs: &[Expr]) {
        self.list(exprs, ", ", |this, expr| this.expr(expr, LIST_ITEM));
    }

    fn prefix(&mut self, spelling: &str, strength: u16, operand: &Expr, outer: u16) {
        self.grouped(outer > strength, |this| this.prefixed(spelling, operand, strength + 1));
    }

    fn infix(&mut self, left: &Expr, (spelling, strength, extra): Infix, right: &Expr, outer: u16) {
        self.grouped(outer > strength, |this| {
            this.expr(left, strength + extra.0);
            this.prefixed(&format!(" {spelling} "), right, strength + extra.1);
        });
    }

    /// A keyword that is written like a call.
    pub(super) fn construct(&mut self, keyword: &str, operands: &[&Expr]) {
        self.put(keyword);
        self.grouped(true, |this| this.list(operands, ", ", |this, operand| this.expr(operand, 0)));
    }

    fn yielding(&mut self, yielding: &YieldExpr, outer: u16) {
        if let (true, Some(source)) = (yielding.is_from, yielding.value) {
            return self.prefix("yield from ", 85, source, outer);
        }
        self.grouped(outer > 70, |this| {
            this.put("yield ");
            this.key(yielding.key);
            yielding.value.into_iter().for_each(|value| this.expr(value, 70));
        });
    }

    pub(super) fn key(&mut self, key: Option<&Expr>) {
        if let Some(key) = key {
            self.expr(key, 80);
            self.put(" => ");
        }
    }

    fn array(&mut self, elements: &[ArrayElement]) {
        self.put("[");
        self.list(elements, ", ", |this, element| {
            this.key(element.key.as_ref());
            this.put_if(element.is_spread(), "...");
            this.put_if(element.is_by_ref(), "&");
            this.expr(element.value(), 80);
        });
        self.put("]");
    }

    pub(super) fn arguments(&mut self, arguments: &[Arg]) {
        self.put("(");
        self.list(arguments, ", ", |this, argument| {
            if let Some(name) = &argument.name {
                this.name(name);
                this.put(": ");
            }
            this.put_if(argument.is_spread(), "...");
            argument.value().into_iter().for_each(|value| this.expr(value, LIST_ITEM));
        });
        self.put(")");
    }

    fn matching(&mut self, matching: &MatchExpr) {
        self.construct("match ", &[matching.subject]);
        self.braced(|this| {
            for arm in matching.arms.iter() {
                this.indent();
                match &arm.conditions {
                    Some(conditions) => this.expressions(conditions),
                    None => this.put("default"),
                }
                this.prefixed(" => ", &arm.body, 0);
                this.put(",\n");
            }
        });
    }

    fn function(&mut self, function: &Expr) {
        match &bare(function).kind {
            ExprKind::Name(name) if self.is_compiled => {
                self.put_if(self.lowerer.text.slice(name.span()).starts_with('\\'), "\\");
                self.put(&self.lowerer.names.resolve(Symbol::Function, name).name)
            }
            ExprKind::Name(name) => match self.lowerer.text.slice(name.span()).to_ascii_lowercase().as_str() {
                "exit" | "die" => self.put("\\exit"),
                keyword @ ("clone" | "readonly") => self.put(&format!("\\{keyword}")),
                _ => self.name(name),
            },
            ExprKind::Closure(closure) => self.grouped(true, |this| this.closure(closure)),
            _ => self.class(function),
        }
    }

    fn is_global_as_written(&self, class: &Expr) -> bool {
        let is_same = |name| self.lowerer.names.class(name) == self.lowerer.text.slice(class.span);
        self.is_compiled && matches!(&class.kind, ExprKind::Name(name) if is_same(name))
    }

    fn class(&mut self, class: &Expr) {
        match &bare(class).kind {
            ExprKind::String(name) => self.put(&format!("\\{}", name.to_string_lossy())),
            ExprKind::Name(name) if ClassKeyword::of(name) == Some(ClassKeyword::Static) => self.put("static"),
            ExprKind::Name(name) if self.is_compiled => {
                self.put_if(ClassKeyword::of(name).is_none(), "\\");
                self.put(&self.lowerer.names.class(name));
            }
            _ => self.expr(class, 0),
        }
    }

    fn member_of(&mut self, owner: &Expr, separator: &str, member: &Expr) {
        if separator.starts_with("::") {
            self.class(owner)
        } else {
            self.expr(owner, 0)
        }
        self.put(separator);
        self.member(member);
    }

    /// The name of a member or of a variable, in braces unless it is a word or a variable.
    fn member(&mut self, name: &Expr) {
        let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | 0x7F..);
        match &bare(name).kind {
            ExprKind::Identifier(word) => self.put(word),
            ExprKind::String(text) => {
                let is_word =
                    text.iter().all(is_word_byte) && text.first().is_some_and(|first| !first.is_ascii_digit());
                self.put_if(!is_word, "{");
                self.output.extend(text.iter());
                self.put_if(!is_word, "}");
            }
            kind if matches!(kind, ExprKind::VariableVariable(_)) || variable_name(name).is_some() => {
                self.expr(name, 0)
            }
            _ => {
                self.prefixed("{", name, 0);
                self.put("}");
            }
        }
    }
}
