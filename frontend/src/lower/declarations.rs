//! The statements that declare something, and what PHP declares before a file runs.

use phpc_abi::decl::ConstExpr;
use phpc_abi::ops::Op;

use super::Lowerer;
use super::attributes::Target;
use super::calls::Prototype;
use super::constants::Substitute;
use super::parameters::passing_flags;
use crate::diagnostics::{Severity, Stage};
use crate::dialect::Charset;
use crate::fold;
use crate::ir::{FunctionId, Operand};
use crate::names::{Symbol, last_segment};
use crate::syntax::{
    ConstItem, DeclareStmt, FunctionDecl, Ident, NamespaceBody, NamespaceDecl, Span, Stmt, StmtKind, UseDecl, UseKind,
    is_literal,
};

pub struct HoistedFunction {
    pub id: FunctionId,
    pub prototype: Prototype,
}

/// PHP takes any literal as an integer.
fn tick_interval(literal: &ConstExpr) -> u32 {
    match literal {
        ConstExpr::Int(number) => u32::try_from(*number).unwrap_or(0),
        ConstExpr::Float(bits) => f64::from_bits(*bits) as u32,
        ConstExpr::Str(text) => String::from_utf8_lossy(text).trim().parse::<f64>().map_or(0, |number| number as u32),
        _ => 0,
    }
}

impl Lowerer<'_, '_> {
    /// Numbers the unconditional functions, so that calls before them can be direct, and finds `__halt_compiler`.
    pub(super) fn find_hoisted(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match &statement.kind {
                StmtKind::Block(block) => self.find_hoisted(&block.stmts),
                StmtKind::Namespace(namespace) => {
                    self.names.enter_namespace(namespace.name.as_ref());
                    if let NamespaceBody::Braced(block) = namespace.body {
                        self.find_hoisted(&block.stmts);
                    }
                }
                StmtKind::Function(function) => {
                    let key = self.names.qualify(function.name.or_error()).to_ascii_lowercase();
                    if !self.hoisted.contains_key(&key) {
                        let params = function.params.iter().map(|p| (self.bytes(p.name.or_error()), passing_flags(p)));
                        let prototype = Prototype {
                            params: params.collect(),
                            may_forbid_discard: !function.attributes.is_empty(),
                            offset: statement.span.start,
                        };
                        let id = self.reserve_function();
                        self.hoisted.insert(key, HoistedFunction { id, prototype });
                    }
                }
                StmtKind::HaltCompiler(data) => {
                    let offset = self.text.original_offset((self.text.as_str().len() - data.len()) as u32);
                    self.unit.decl.halt_offset = Some(offset as u32);
                }
                _ => {}
            }
        }
    }

    /// Statements that run unconditionally when the file does.
    pub(super) fn top_statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            match &statement.kind {
                StmtKind::Block(block) => self.top_statements(&block.stmts),
                StmtKind::Function(_)
                | StmtKind::Class(_)
                | StmtKind::Interface(_)
                | StmtKind::Trait(_)
                | StmtKind::Enum(_) => self.declaration(statement, true),
                _ => self.statement(statement),
            }
        }
    }

    pub(super) fn declaration(&mut self, statement: &Stmt, is_hoisted: bool) {
        match &statement.kind {
            StmtKind::Namespace(namespace) => self.namespace(namespace),
            StmtKind::Use(imports) => self.imports(imports),
            StmtKind::Declare(declare) => self.declare(declare, statement.span),
            StmtKind::Const(constants) => constants.iter().for_each(|constant| self.constant_statement(constant)),
            StmtKind::Function(function) => self.function_statement(function, statement.span, is_hoisted),
            _ => {
                let index = self.class_statement(statement);
                if is_hoisted {
                    self.unit.decl.hoisted_classes.push(index);
                }
                self.declare_class(index);
            }
        }
    }

    /// The full name of something that is being declared.
    pub(super) fn declared_name(&mut self, symbol: Symbol, short_name: Ident) -> String {
        let (name, is_taken) = self.names.declare(symbol, short_name.or_error());
        if is_taken {
            let message = match symbol {
                Symbol::Class => format!("Cannot redeclare class {name} (previously declared as local import)"),
                Symbol::Function => format!("Cannot redeclare function {name}() (previously declared as local import)"),
                Symbol::Constant => format!("Cannot declare const {name} because the name is already in use"),
            };
            self.error(short_name.span, message);
        }
        name
    }

    fn function_statement(&mut self, function: &FunctionDecl, span: Span, is_hoisted: bool) {
        let name = self.declared_name(Symbol::Function, function.name);
        if name.eq_ignore_ascii_case("__autoload") {
            self.error(function.name.span, "__autoload() is no longer supported, use spl_autoload_register() instead");
        }
        let reserved =
            self.hoisted.get(&name.to_ascii_lowercase()).filter(|hoisted| hoisted.prototype.offset == span.start);
        let id = reserved.map(|hoisted| hoisted.id).unwrap_or_else(|| self.reserve_function());
        let class = self.class.take();
        self.named_function(id, &name, function, span);
        self.class = class;
        if is_hoisted {
            self.unit.decl.hoisted_functions.push(id.0);
        } else {
            self.at(function.name.span);
            self.emit(Op::DeclareFunction, [Operand::Immediate(id.0)]);
        }
    }

    fn namespace(&mut self, namespace: &NamespaceDecl) {
        self.names.enter_namespace(namespace.name.as_ref());
        if let Some(name) = namespace.name.as_ref().filter(|_| self.names.namespace.eq_ignore_ascii_case("namespace")) {
            self.error(name.span(), format!("Cannot use '{}' as namespace name", self.names.namespace));
        }
        if let NamespaceBody::Braced(block) = namespace.body {
            self.top_statements(&block.stmts);
            self.names.enter_namespace(None);
        }
    }

    fn imports(&mut self, imports: &UseDecl) {
        for import in imports.uses.iter() {
            let first = imports.uses[0].span;
            let (symbol, kind) = match import.kind.unwrap_or(imports.kind) {
                UseKind::Function => (Symbol::Function, " function"),
                UseKind::Const => (Symbol::Constant, " const"),
                _ => (Symbol::Class, ""),
            };
            let name = import.name.join_parts();
            let alias = import.alias.map_or(last_segment(&name), |alias| alias.or_error());
            if import.alias.is_none() && alias == name && self.names.namespace.is_empty() {
                let message = format!("The use statement with non-compound name '{name}' has no effect");
                self.report(Severity::Warning, first, message);
            }
            if !self.names.import(symbol, &name, alias) {
                self.error(first, format!("Cannot use{kind} {name} as {alias} because the name is already in use"));
            }
        }
    }

    fn declare(&mut self, declare: &DeclareStmt, span: Span) {
        let outer_ticks = self.ticks;
        for (directive, value) in declare.directives.iter() {
            let literal = self.fold(value, Substitute::Nothing).filter(|_| is_literal(value));
            match directive.to_ascii_lowercase().as_str() {
                "encoding" => self.declare_encoding(literal, span),
                _ if literal.is_none() => {
                    self.report(Severity::Fatal, span, format!("declare({directive}) value must be a literal"))
                }
                "strict_types" => self.strict_types |= literal == Some(ConstExpr::Int(1)),
                "ticks" => self.ticks = literal.as_ref().map_or(0, tick_interval),
                _ => self.report(Severity::CompileWarning, span, format!("Unsupported declare '{directive}'")),
            }
        }
        if let Some(body) = declare.body {
            self.statement(body);
            self.ticks = outer_ticks;
        }
    }

    /// The charset itself has taken effect already.
    fn declare_encoding(&mut self, literal: Option<ConstExpr>, span: Span) {
        let Some(literal) = literal else { return self.report(Severity::Thrown, span, "Encoding must be a literal") };
        let name = match literal {
            ConstExpr::Float(bits) => fold::float_text(f64::from_bits(bits)).into(),
            _ => fold::string(&literal).unwrap_or_default(),
        };
        let message = match Charset::named(&name) {
            _ if !self.source.dialect.multibyte => {
                "declare(encoding=...) ignored because Zend multibyte feature is turned off by settings".to_owned()
            }
            None => format!("Unsupported encoding [{}]", String::from_utf8_lossy(&name)),
            Some(_) => return,
        };
        self.diagnostics.report(Stage::Parsing, Severity::CompileWarning, span, message);
    }

    fn constant_statement(&mut self, constant: &ConstItem) {
        let short_name = constant.name.or_error();
        if ["true", "false", "null"].iter().any(|special| special.eq_ignore_ascii_case(short_name)) {
            self.error(constant.name.span, format!("Cannot redeclare constant '{short_name}'"));
        }
        let name = self.declared_name(Symbol::Constant, constant.name);
        let operands = [self.string(&name), self.constant_value(&constant.value)];
        let annotations =
            self.annotations(&constant.attributes, constant.value.span.end, Target::Constant, constant.name.span);
        let notes = annotations.into_notes(None).map_or(0, |notes| {
            self.unit.decl.constant_notes.push(notes);
            self.unit.decl.constant_notes.len() as u32
        });
        self.at(constant.name.span);
        self.emit(Op::DeclareConstant, [operands[0], operands[1], Operand::Immediate(notes)]);
    }
}
