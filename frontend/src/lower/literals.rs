//! The unit's table of literals.

use std::collections::HashMap;
use std::rc::Rc;

use phpc_abi::decl::ConstExpr;

use super::Lowerer;
use crate::ir::{Literal, Operand, Unit};

#[derive(Default)]
pub struct Literals {
    values: Vec<Rc<ConstExpr>>,
    ids: HashMap<Rc<ConstExpr>, Literal>,
}

impl Literals {
    /// Gives the unit the literals that its code uses. Folding and dead code leave others behind.
    pub fn keep_used(mut self, unit: &mut Unit) {
        self.ids.clear();
        let mut renumbered = vec![None; self.values.len()];
        let bodies = unit.functions.iter_mut().flat_map(|f| f.body.iter_mut().chain(&mut f.generator_body));
        for operand in bodies.flat_map(|body| &mut body.blocks).flat_map(|block| block.operands_mut()) {
            if let Operand::Literal(literal) = operand {
                *literal = *renumbered[literal.index()].get_or_insert_with(|| {
                    let value = std::mem::replace(Rc::make_mut(&mut self.values[literal.index()]), ConstExpr::Null);
                    unit.decl.literals.push(value);
                    Literal(unit.decl.literals.len() as u32 - 1)
                });
            }
        }
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn literal(&mut self, value: ConstExpr) -> Operand {
        let Literals { values, ids } = &mut self.literals;
        Operand::Literal(*ids.entry(Rc::new(value)).or_insert_with_key(|value| {
            values.push(Rc::clone(value));
            Literal(values.len() as u32 - 1)
        }))
    }

    pub(super) fn literal_value(&self, operand: Operand) -> Option<&ConstExpr> {
        match operand {
            Operand::Literal(literal) => Some(&self.literals.values[literal.index()]),
            _ => None,
        }
    }

    pub(super) fn null(&mut self) -> Operand {
        self.literal(ConstExpr::Null)
    }

    pub(super) fn bool(&mut self, value: bool) -> Operand {
        self.literal(ConstExpr::Bool(value))
    }

    pub(super) fn int(&mut self, value: i64) -> Operand {
        self.literal(ConstExpr::Int(value))
    }

    pub(super) fn string(&mut self, parsed: &str) -> Operand {
        self.literal(ConstExpr::Str(self.bytes(parsed)))
    }
}
