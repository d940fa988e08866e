//! Guesses at a callee that is known only at run time, and so at which arguments are passed by reference.

use std::collections::HashMap;

use phpc_abi::decl::ConstExpr;
use phpc_abi::layout::function::LAST_MASK_BIT;
use phpc_abi::ops::Op;
use phpc_frontend::builtins::Builtins;
use phpc_frontend::ir::{Action, Function, Operand, Unit};

use super::{Graph, Step};

/// From [`LAST_MASK_BIT`] on, this only says that it may.
pub fn takes_reference(ref_mask: u32, position: usize) -> bool {
    ref_mask >> position.min(LAST_MASK_BIT) & 1 != 0
}

/// A name in a namespace most often means the builtin, and a method of the class itself is seldom overridden otherwise.
pub fn guess_callees(graph: &mut Graph, unit: &Unit, builtins: &Builtins) {
    let mut guesses = HashMap::new();
    for step in graph.nodes.iter_mut().flat_map(|node| &mut node.steps) {
        let guess = match (&step.action, &step.operands[..]) {
            (Action::Op(Op::FunctionNamed), [Operand::Literal(name), fallback])
                if let ConstExpr::Str(name) = unit.literal(*name) =>
            {
                let global = name.rsplit(|&byte| byte == b'\\').next().unwrap_or_default();
                let name = String::from_utf8(global.into()).ok().filter(|_| *fallback != Operand::Immediate(0));
                builtins.function(global).map(|builtin| (builtin.ref_mask, name))
            }
            (Action::Op(Op::Method | Op::StaticMethod), _) => {
                step.declaration.map(|method| (unit.functions[method.index()].decl.ref_mask, None))
            }
            (Action::Op(Op::PassVariable) | Action::Call(_), [callee, ..]) => {
                (step.ref_mask, step.builtin) = guesses.get(callee).cloned().unwrap_or_default();
                None
            }
            _ => None,
        };
        guesses.extend(step.result.map(Operand::Temp).zip(guess));
    }
}

/// For each variable, whether the function is apt to have a reference in it.
pub fn often_reference<'a>(function: &Function, steps: impl Iterator<Item = &'a Step>) -> Vec<bool> {
    let (decl, signature) = (&function.decl, &function.signature);
    let parameters =
        (0..signature.params.len()).map(|at| at < decl.param_count as usize && takes_reference(decl.ref_mask, at));
    let mut often: Vec<bool> = parameters.chain(signature.captures.iter().map(|(_, by_ref)| *by_ref)).collect();
    often.resize(signature.variables.len(), false);
    for step in steps {
        for (index, operand) in step.operands.iter().enumerate() {
            let Operand::Var(var) = operand else { continue };
            often[var.index()] |= match step.action {
                Action::Op(Op::BindRef | Op::MakeRef) => index == 0,
                Action::Op(Op::PassVariable) => takes_reference(step.ref_mask, step.immediate(1) as usize),
                Action::Call(_) => takes_reference(step.ref_mask, index - 1),
                _ => false,
            };
        }
    }
    often
}
