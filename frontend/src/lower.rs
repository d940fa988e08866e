//! Lowers the syntax tree to the IR in one pass, in the order in which PHP compiles it, and makes on the way the
//! compile-time checks that the parser does not.

mod arguments;
mod arrays;
mod assignments;
mod attributes;
mod builder;
mod calls;
mod classes;
mod conditions;
mod constants;
mod declarations;
mod exceptions;
mod expressions;
mod functions;
mod jumps;
mod literals;
mod parameters;
mod paths;
mod print;
mod properties;
mod statements;
mod strings;
mod switches;
mod types;

use std::collections::HashMap;

use phpc_abi::codec::Text;
use phpc_abi::decl::{ConstExpr, flag};

use self::classes::ClassScope;
use self::declarations::HoistedFunction;
use self::functions::FunctionScope;
use self::literals::Literals;
use crate::builtins::Builtins;
use crate::diagnostics::{Diagnostics, Severity, Stage};
use crate::ir::{Operand, Terminator, Unit};
use crate::names::Names;
use crate::syntax::{BodyFacts, DocComments, Program, SourceText, Span};
use crate::{Source, SourceKind};

struct Lowerer<'a, 'd> {
    source: &'a Source<'a>,
    text: &'a SourceText,
    builtins: &'a Builtins,
    diagnostics: &'a mut Diagnostics<'d>,
    unit: Unit,
    literals: Literals,
    names: Names,
    comments: DocComments<'a>,
    /// By lower-case name.
    hoisted: HashMap<String, HoistedFunction>,
    strict_types: bool,
    /// The value of `declare(ticks)`, or zero.
    ticks: u32,
    class: Option<ClassScope>,
    function: FunctionScope,
    /// The line of the next instruction. As in PHP, it is that of the last expression begun, unless it is set back.
    line: u32,
}

pub fn lower(
    program: &Program,
    source: &Source,
    text: &SourceText,
    builtins: &Builtins,
    diagnostics: &mut Diagnostics,
) -> Unit {
    let mut lowerer = Lowerer {
        source,
        text,
        builtins,
        diagnostics,
        unit: Unit::default(),
        literals: Literals::default(),
        names: Names::default(),
        comments: DocComments::new(text.as_str()),
        hoisted: HashMap::new(),
        strict_types: false,
        ticks: 0,
        class: None,
        function: FunctionScope::new(Text::default(), flag::TOP_LEVEL, BodyFacts::of_statements(&program.stmts)),
        line: 1,
    };
    lowerer.top_level(program);
    lowerer.literals.keep_used(&mut lowerer.unit);
    lowerer.unit
}

impl Lowerer<'_, '_> {
    fn top_level(&mut self, program: &Program) {
        let id = self.reserve_function();
        self.find_hoisted(&program.stmts);
        self.names = Names::default();
        self.top_statements(&program.stmts);
        self.line = self.text.line(self.text.as_str().len() as u32);
        let result = if self.source.kind == SourceKind::File { self.int(1) } else { self.null() };
        self.terminate(Terminator::Return(result));
        self.function.output.signature.line = 1;
        self.function.output.signature.end_line = self.line;
        self.finish_function(id, FunctionScope::default());
    }

    fn at(&mut self, span: Span) {
        self.line = self.text.line(span.start);
    }

    /// Lowers something at `line`, and goes on at the current one.
    fn on_line<T>(&mut self, line: u32, lower: impl FnOnce(&mut Self) -> T) -> T {
        let current = std::mem::replace(&mut self.line, line);
        let result = lower(self);
        self.line = current;
        result
    }

    /// The source's bytes for a piece of the parsed text.
    fn bytes(&self, parsed: &str) -> Text {
        self.text.restore(parsed.as_bytes())
    }

    fn report(&mut self, severity: Severity, span: Span, message: impl Into<String>) {
        self.diagnostics.report(Stage::Lowering, severity, span, message);
    }

    /// Returns a value to go on with.
    fn error(&mut self, span: Span, message: impl Into<String>) -> Operand {
        self.report(Severity::Fatal, span, message);
        self.literal(ConstExpr::Null)
    }
}
