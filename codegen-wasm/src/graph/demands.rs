//! What some steps' uses of a value suggest of its type: an index is an integer, what is indexed is an array.

use std::collections::BTreeMap;

use phpc_abi::decl::TypeDecl;
use phpc_abi::ops::{Op, Operator};
use phpc_abi::types::Tags;
use phpc_frontend::ir::{Action, Function, Operand, Temp, Var};

use super::Step;
use crate::infer::intrinsics::Intrinsic;
use crate::infer::operators::operator_of;

#[derive(Clone, Default)]
pub struct Demands {
    /// Has each variable that the steps name.
    pub variables: BTreeMap<Var, Tags>,
    temps: BTreeMap<Temp, Tags>,
}

impl Demands {
    pub fn of<'a>(function: &Function, steps: impl DoubleEndedIterator<Item = &'a Step> + Clone) -> Self {
        let mut demands = Self::default();
        // Twice, since a loop may use a variable above where it sets it.
        for step in steps.clone().rev().chain(steps.rev()) {
            for (index, operand) in step.operands.iter().enumerate() {
                let wanted = demands.by_step(function, step, index);
                let known = match *operand {
                    Operand::Var(var) => demands.variables.entry(var).or_insert(Tags::ANY),
                    Operand::Temp(temp) => demands.temps.entry(temp).or_insert(Tags::ANY),
                    _ => continue,
                };
                *known = if known.intersects(wanted) { known.and(wanted) } else { *known };
            }
        }
        demands
    }

    pub fn on_variable(&self, var: Var) -> Tags {
        self.variables.get(&var).copied().unwrap_or(Tags::ANY)
    }

    /// On what the step makes: its result, or the variable that it sets.
    pub fn on_outcome(&self, step: &Step) -> Tags {
        match (step.op(), step.operands.first()) {
            (Some(Op::Assign | Op::AssignOp | Op::IncDec), Some(&Operand::Var(var))) => self.on_variable(var),
            _ => step.result.and_then(|temp| self.temps.get(&temp).copied()).unwrap_or(Tags::ANY),
        }
    }

    fn by_step(&self, function: &Function, step: &Step, index: usize) -> Tags {
        use Op::*;
        let arithmetic = |operator: Operator| match operator {
            Operator::Concat => Tags::ANY,
            Operator::Add | Operator::Sub | Operator::Mul if self.on_outcome(step).within(Tags::KEY) => Tags::INT,
            Operator::Add | Operator::Sub | Operator::Mul | Operator::Div | Operator::Pow => Tags::NUMBER,
            _ => Tags::INT,
        };
        let op = match &step.action {
            Action::Op(op) => *op,
            Action::CallBuiltin(name) => {
                return Intrinsic::of(name, step.operands.len()).map_or(Tags::ANY, Intrinsic::usual_arguments);
            }
            _ => return Tags::ANY,
        };
        match (op, index) {
            _ if let Some(operator) = operator_of(op) => arithmetic(operator),
            (AssignOp, _) => arithmetic(Operator::from_immediate(step.immediate(2))),
            (DimAssignOp | PropAssignOp, 2) => arithmetic(Operator::from_immediate(step.immediate(3))),
            (Copy, _) | (Assign, 1) => self.on_outcome(step),
            (IncDec | BitNot, _) => Tags::INT,
            (Less | LessOrEqual | Compare, _) => Tags::NUMBER,
            (DimRead | DimIsSet, 0) => Tags::ARRAY | Tags::STR,
            (DimReadQuiet | ListRead | DimPlace | DimAssign | DimAssignOp | DimIncDec, 0) => Tags::ARRAY,
            (DimRead | DimIsSet | DimReadQuiet | DimPlace | DimAssign | DimAssignOp | DimIncDec, 1) => Tags::KEY,
            (PropRead | PropPlace | PropAssign | PropAssignOp | PropIncDec, 0) => Tags::OBJECT,
            (CheckParam, 0) => {
                let declared = function.signature.params[step.immediate(1) as usize].ty.as_ref();
                declared.map_or(Tags::ANY, TypeDecl::possible_tags)
            }
            _ => Tags::ANY,
        }
    }
}
