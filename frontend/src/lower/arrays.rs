//! Array literals.

use phpc_abi::decl::ConstExpr;
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;

use super::Lowerer;
use super::builder::flag_operand;
use super::constants::Substitute;
use crate::ir::Operand;
use crate::syntax::{ArrayElement, ArrayElementKind, Expr, ExprKind};

/// Longer lists are built an element at a time, since all of an operation's operands are alive at once.
const MAX_LIST_OPERANDS: usize = 32;

impl Lowerer<'_, '_> {
    pub(super) fn array(&mut self, whole: &Expr, elements: &[ArrayElement]) -> Operand {
        if let Some(constant) = self.fold(whole, Substitute::Constants) {
            return self.literal(constant);
        }
        let is_constant = |expr: &Expr| self.fold(expr, Substitute::Constants).is_some();
        let has_array_key =
            |element: &ArrayElement| matches!(&element.key, Some(Expr { kind: ExprKind::Array(_), .. }));
        if elements.iter().any(has_array_key)
            && elements.iter().all(|element| element.key.iter().chain([element.value()]).all(is_constant))
        {
            return self.error(whole.span, "Illegal offset type");
        }
        let is_plain = |element: &ArrayElement| element.key.is_none() && !element.is_spread() && !element.is_by_ref();
        let is_short = elements.len() <= MAX_LIST_OPERANDS;
        let names = if is_short { self.distinct_names(elements) } else { None };
        if is_short && (names.is_some() || elements.iter().all(is_plain)) {
            let values: Vec<_> = elements.iter().map(ArrayElement::value).collect();
            let early = self.read_early(&values);
            let operands: Vec<_> = (values.iter().zip(early))
                .map(|(value, early)| if early { self.value_now(value) } else { self.expr(value) })
                .collect();
            let Some(names) = names else { return self.emit(Op::NewList, operands) };
            let keys =
                self.literal(ConstExpr::Array(names.into_iter().map(|name| (Some(name), ConstExpr::Null)).collect()));
            return self.emit(Op::NewMap, [vec![keys], operands].concat());
        }
        let mut array = self.emit(Op::NewArray, [Operand::Immediate(elements.len() as u32)]);
        for element in elements {
            let key = element.key.as_ref().map_or(Operand::Absent, |key| self.expr(key));
            let value = match &element.kind {
                ArrayElementKind::ByRef(variable) => self.reference_or_value(variable),
                _ => self.expr(element.value()),
            };
            array = if element.is_spread() {
                if self.function.in_constant {
                    self.require_constant_array(value);
                }
                self.emit(Op::ArraySpread, [array, value])
            } else {
                self.emit(Op::ArrayInsert, [array, key, value, flag_operand(element.is_by_ref())])
            };
        }
        array
    }

    /// The keys, if they are all different constant strings that start with no digit or sign.
    fn distinct_names(&mut self, elements: &[ArrayElement]) -> Option<Vec<ConstExpr>> {
        let mut names = Vec::new();
        for element in elements {
            let name = self.fold(element.key.as_ref().filter(|_| !element.is_by_ref())?, Substitute::Constants)?;
            let is_name = matches!(&name, ConstExpr::Str(text) if !matches!(text.first(), Some(b'-' | b'0'..=b'9')));
            (is_name && !names.contains(&name)).then(|| names.push(name))?;
        }
        Some(names)
    }

    fn require_constant_array(&mut self, value: Operand) {
        let (other, next) = (self.new_block(), self.new_block());
        let is_array = self.emit(Op::HasTag, [value, Operand::Immediate(Tags::ARRAY.0)]);
        self.branch(is_array, next, other);
        self.start(other);
        self.throw_error("Only arrays can be unpacked in constant expression");
        self.start(next);
    }
}
