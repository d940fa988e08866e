//! Concatenation and interpolation.

use phpc_abi::decl::ConstExpr;
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;

use super::Lowerer;
use super::arguments::{Argument, ArgumentValue};
use super::constants::Substitute;
use crate::diagnostics::Severity;
use crate::fold;
use crate::ir::Operand;
use crate::syntax::{BinaryExpr, BinaryOp, Expr, ExprKind, StringPart, bare, unknown_syntax};

/// Longer strings are built in steps, since all of an operation's operands are alive at once.
const MAX_JOIN_OPERANDS: usize = 16;

/// A string under construction.
#[derive(Default)]
struct Rope {
    /// What came before `parts`.
    head: Option<Operand>,
    parts: Vec<Operand>,
    /// Constant text that follows `parts`.
    tail: Vec<u8>,
}

impl Lowerer<'_, '_> {
    pub(super) fn concatenation(&mut self, last: &BinaryExpr) -> Operand {
        let (mut first, mut rest) = (last.left, vec![last.right]);
        while let ExprKind::Binary(binary @ BinaryExpr { op: BinaryOp::Concat, .. }) = &bare(first).kind {
            first = binary.left;
            rest.push(binary.right);
        }
        // The first two operands are both evaluated before either is converted.
        let (left, right) = (self.expr(first), self.expr(rest.pop().unwrap_or(last.right)));
        // PHP converts a constant array before the other operand.
        let [left, right] = [left, right].map(|operand| match self.literal_value(operand) {
            Some(ConstExpr::Array(_)) => self.emit(Op::ToStr, [operand]),
            _ => operand,
        });
        if rest.is_empty() {
            return self.arithmetic(BinaryOp::Concat, left, right);
        }
        let mut rope = Rope::default();
        self.append(&mut rope, left);
        self.append(&mut rope, right);
        for part in rest.iter().rev() {
            let part = self.expr(part);
            self.append(&mut rope, part);
        }
        self.finish_rope(rope)
    }

    pub(super) fn interpolation(&mut self, parts: &[StringPart]) -> Operand {
        if let [first @ StringPart::Literal(_), second] | [first, second @ StringPart::Literal(_)] = parts {
            let (left, right) = (self.string_part(first), self.string_part(second));
            return self.arithmetic(BinaryOp::Concat, left, right);
        }
        let mut rope = Rope::default();
        for part in parts {
            let part = self.string_part(part);
            self.append(&mut rope, part);
        }
        self.finish_rope(rope)
    }

    /// For the arguments of a `sprintf` whose format is constant and has only `%s`, `%d` and `%%`: its texts, and the
    /// conversions between them.
    pub(super) fn simple_format(&self, arguments: &[Argument]) -> Option<(Vec<Vec<u8>>, Vec<u8>)> {
        let (format, values) = arguments.split_first().filter(|_| arguments.iter().all(Argument::is_positional))?;
        let format = format.written().filter(|format| matches!(format.kind, ExprKind::String(_)))?;
        let format = fold::string(&self.fold(format, Substitute::Nothing)?)?;
        let (mut texts, mut conversions, mut bytes) = (vec![Vec::new()], Vec::new(), format.into_iter());
        while let Some(byte) = bytes.next() {
            match if byte == b'%' { bytes.next()? } else { b'%' } {
                b'%' => texts.last_mut()?.push(byte),
                conversion @ (b's' | b'd') => {
                    conversions.push(conversion);
                    texts.push(Vec::new());
                }
                _ => return None,
            }
        }
        (conversions.len() == values.len()).then_some((texts, conversions))
    }

    /// PHP too compiles such a call as an interpolation.
    pub(super) fn simple_sprintf(&mut self, arguments: &[Argument]) -> Option<Operand> {
        let (mut texts, conversions) = self.simple_format(arguments)?;
        let line = self.line;
        // Unlike the arguments of a call, variables are read after all has been evaluated.
        let evaluate = |argument: &Argument| match argument.value {
            ArgumentValue::Written(expr) => self.expr(expr),
            ArgumentValue::Evaluated(operand) => operand,
        };
        let values: Vec<_> = arguments[1..].iter().map(evaluate).collect();
        self.line = line;
        let mut rope = Rope { tail: texts.remove(0), ..Rope::default() };
        for ((value, conversion), text) in values.into_iter().zip(conversions).zip(texts) {
            let part = if conversion == b'd' { self.emit(Op::ToInt, [value]) } else { value };
            self.append(&mut rope, part);
            rope.tail.extend(text);
        }
        Some(self.finish_rope(rope))
    }

    fn string_part(&mut self, part: &StringPart) -> Operand {
        match part {
            StringPart::Literal(text) => self.literal(ConstExpr::Str(self.text.restore(text))),
            StringPart::Expr(expr) => {
                self.check_dollar_brace(expr);
                self.expr(expr)
            }
            _ => unknown_syntax(),
        }
    }

    fn check_dollar_brace(&mut self, part: &Expr) {
        let (before, from) = self.text.as_str().as_bytes().split_at(part.span.start as usize);
        if from.starts_with(b"${") && !before.ends_with(b"{") || before.ends_with(b"${") && !from.starts_with(b"$") {
            let message = if matches!(part.kind, ExprKind::VariableVariable(_)) {
                "Using ${expr} (variable variables) in strings is deprecated, use {${expr}} instead"
            } else {
                "Using ${var} in strings is deprecated, use {$var} instead"
            };
            self.report(Severity::Deprecated, part.span, message);
        }
    }

    fn append(&mut self, rope: &mut Rope, part: Operand) {
        if let Some(text) = self.literal_value(part).and_then(fold::string) {
            return rope.tail.extend(text);
        }
        self.flush_tail(rope);
        let is_joinable = self.tags_of(part).within(Tags::STR | Tags::INT);
        rope.parts.push(if is_joinable { part } else { self.emit(Op::ToPart, [part]) });
        if rope.parts.len() >= MAX_JOIN_OPERANDS {
            rope.head = Some(self.finish_rope(std::mem::take(rope)));
        }
    }

    fn flush_tail(&mut self, rope: &mut Rope) {
        if !rope.tail.is_empty() {
            rope.parts.push(self.literal(ConstExpr::Str(std::mem::take(&mut rope.tail).into())));
        }
    }

    fn finish_rope(&mut self, mut rope: Rope) -> Operand {
        self.flush_tail(&mut rope);
        let joined = match rope.parts[..] {
            [] => return rope.head.unwrap_or_else(|| self.string("")),
            [only] if self.tags_of(only) == Tags::STR => only,
            _ => self.emit(Op::Join, rope.parts),
        };
        rope.head.map_or(joined, |head| self.emit(Op::Concat, [head, joined]))
    }
}
