//! Prints syntax as PHP does in the message of `assert()` and in Reflection. Both are for people to read, and PHP
//! leaves out some modifiers and parentheses; so does this.

mod declarations;
mod expressions;
mod statements;
mod strings;

use phpc_abi::codec::Text;
use phpc_abi::decl::ConstExpr;

use super::Lowerer;
use super::constants::Substitute;
use crate::fold;
use crate::syntax::{Expr, Name, Span};

struct Printer<'p, 'a, 'd> {
    lowerer: &'p Lowerer<'a, 'd>,
    /// Whether names are resolved and constant parts are folded, as they are in a compiled constant expression.
    is_compiled: bool,
    output: Vec<u8>,
    depth: usize,
}

impl Lowerer<'_, '_> {
    fn printed(&self, expr: &Expr, is_compiled: bool) -> Text {
        let mut printer = Printer { lowerer: self, is_compiled, output: Vec::new(), depth: 0 };
        printer.expr(expr, 0);
        self.text.restore(&printer.output)
    }

    pub(super) fn print(&self, expr: &Expr) -> Text {
        self.printed(expr, false)
    }

    /// What Reflection shows for a value that is not a literal.
    pub(super) fn value_source(&self, expr: &Expr, value: &ConstExpr) -> Option<Text> {
        fold::tags(value).is_none().then(|| self.printed(expr, true))
    }
}

impl Printer<'_, '_, '_> {
    fn put(&mut self, text: &str) {
        self.output.extend_from_slice(text.as_bytes());
    }

    fn put_if(&mut self, condition: bool, text: &str) {
        self.put(if condition { text } else { "" });
    }

    fn written(&mut self, span: Span) {
        self.put(self.lowerer.text.slice(span));
    }

    fn indent(&mut self) {
        self.put(&"    ".repeat(self.depth));
    }

    fn list<T>(&mut self, items: &[T], separator: &str, mut each: impl FnMut(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            self.put_if(index > 0, separator);
            each(self, item);
        }
    }

    /// ` {`, whole lines one level deeper, and `}`.
    fn braced(&mut self, lines: impl FnOnce(&mut Self)) {
        self.put(" {\n");
        self.depth += 1;
        lines(self);
        self.depth -= 1;
        self.indent();
        self.put("}");
    }

    fn name(&mut self, name: &Name) {
        self.written(name.span());
    }

    /// Without the `\` or `namespace\` that it starts with.
    fn plain_name(&mut self, name: &Name) {
        self.put(&name.join_parts());
    }

    fn folded(&self, expr: &Expr) -> Option<ConstExpr> {
        self.lowerer.fold(expr, Substitute::Nothing)
    }
}
