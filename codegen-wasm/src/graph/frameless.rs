//! Functions that only work out a value from their arguments. Such a function can be tried with no frame, no counts
//! and no general forms: if a guard fails anywhere below, nothing has changed, and the caller makes an ordinary call.

use phpc_abi::decl::flag;
use phpc_abi::ops::{Op, Output};
use phpc_frontend::ir::{Action, Block, Body, FunctionId, Instruction, Operand, Unit};

use super::demands::Demands;
use super::groups::only_reads;
use super::structure::{Item, structure};
use super::{ENTRY, Graph, Role, concatenates};

const MAX_INSTRUCTIONS: usize = 120;
const MAX_SHORTCUT_INSTRUCTIONS: usize = 24;

/// For each function of a unit, whether it can be tried that way.
pub struct FramelessFunctions(Vec<bool>);

impl FramelessFunctions {
    pub fn of(unit: &Unit, optimize: bool) -> Self {
        let mut found = Self(vec![false; unit.functions.len()]);
        let mut callers = vec![Vec::new(); unit.functions.len()];
        for &index in unit.decl.hoisted_functions.iter().filter(|_| optimize) {
            let Some(callees) = callees_if_pure(unit, FunctionId(index)) else { continue };
            found.0[index as usize] = true;
            callees.iter().for_each(|callee| callers[callee.index()].push(index as usize));
        }
        let mut impure: Vec<usize> = (0..found.0.len()).filter(|&index| !found.0[index]).collect();
        while let Some(index) = impure.pop() {
            impure.extend(callers[index].iter().filter(|&&caller| std::mem::take(&mut found.0[caller])));
        }
        found
    }

    pub fn contains(&self, function: FunctionId) -> bool {
        self.0[function.index()]
    }
}

/// Whether the action's fast path changes nothing but the function's own variables.
pub fn is_pure(action: &Action, operands: &[Operand]) -> bool {
    match action {
        Action::Op(Op::Assign | Op::AssignOp | Op::IncDec | Op::CheckParam | Op::IsDefined) => {
            matches!(operands[0], Operand::Var(_)) && !concatenates(action, operands)
        }
        Action::CallFunction(_) => true,
        _ => only_reads(action, operands.len()),
    }
}

/// Whether a method or a closure, which no call names, is to try that way first by itself. Getters are such.
pub fn takes_shortcut(unit: &Unit, id: FunctionId) -> bool {
    let function = &unit.functions[id.index()];
    let steps = || function.body.iter().flat_map(Body::instructions);
    // The ordinary call must find the arguments as they were.
    let assigns_parameter = |step: &Instruction| {
        matches!(step.action, Action::Op(Op::Assign | Op::AssignOp | Op::IncDec))
            && matches!(step.operands[0], Operand::Var(var) if var.0 < function.decl.param_count)
    };
    (function.class.is_some() || function.decl.flags & flag::CLOSURE != 0)
        && function.decl.flags & flag::INITIALIZER == 0
        && steps().count() <= MAX_SHORTCUT_INSTRUCTIONS
        && !steps().any(assigns_parameter)
        && callees_if_pure(unit, id).is_some_and(|callees| callees.is_empty())
}

fn callees_if_pure(unit: &Unit, id: FunctionId) -> Option<Vec<FunctionId>> {
    let function = &unit.functions[id.index()];
    let blocks = &function.body.as_ref()?.blocks;
    let is_plain = function.decl.flags & (flag::VARIADIC | flag::GENERATOR | flag::BY_REF) == 0
        && function.decl.ref_mask == 0
        && !function.named_scope
        && blocks.iter().map(|block| block.instructions.len() + 1).sum::<usize>() <= MAX_INSTRUCTIONS
        && blocks.iter().all(|block| block.handler.is_none());
    let returns = |block: &&Block| block.instructions.iter().all(|step| step.action.output() != Output::Never);
    let instructions = || blocks.iter().filter(returns).flat_map(|block| &block.instructions);
    // A loop pays for its function's frame, and has a speculative copy of its own.
    let has_loop = || {
        let items = structure(&[ENTRY], &|block| blocks[block.index()].terminator.successors());
        items.iter().any(|item| matches!(item, Item::Loop { .. }))
    };
    (is_plain && instructions().all(|step| is_pure(&step.action, &step.operands)) && !has_loop()).then(|| {
        let callee = |action: &Action| if let Action::CallFunction(callee) = action { Some(*callee) } else { None };
        instructions().filter_map(|step| callee(&step.action)).collect()
    })
}

impl Graph {
    /// The same body with every block speculative.
    pub fn frameless(&self, demands: &Demands) -> Self {
        let mut graph = self.clone();
        for node in &mut graph.nodes {
            node.role = Role::Speculative { fallback: None };
            node.steps.iter_mut().for_each(|step| step.demand = Some(demands.on_outcome(step)));
        }
        graph
    }
}
