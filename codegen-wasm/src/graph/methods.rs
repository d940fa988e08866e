//! Calls of a class's own methods. An override must take its arguments as the overridden method does, so these calls
//! need not ask which are references.

use std::collections::{HashMap, HashSet};

use phpc_abi::decl::{ClassDecl, ConstExpr, flag};
use phpc_abi::ops::{ArgumentMode, Op};
use phpc_frontend::ir::{Action, Function, FunctionId, Operand, Unit};

use super::{Graph, Step};

/// The class of a method or hook. A closure can be bound to any other.
pub fn own_class<'a>(unit: &'a Unit, function: &Function) -> Option<&'a ClassDecl> {
    let is_member = function.decl.flags & (flag::CLOSURE | flag::INITIALIZER) == 0;
    function.class.filter(|_| is_member).map(|class| &unit.classes[class as usize])
}

pub fn find_own(graph: &mut Graph, unit: &Unit, function: &Function) {
    // A class may replace a trait's method by any other.
    let Some(class) = own_class(unit, function).filter(|class| class.flags & flag::TRAIT == 0) else { return };
    let method_named = |name: Operand| {
        let Operand::Literal(name) = name else { return None };
        let ConstExpr::Str(name) = unit.literal(name) else { return None };
        let is_it = |&index: &u32| unit.functions[index as usize].decl.name.eq_ignore_ascii_case(name);
        class.methods.iter().copied().find(is_it).filter(|_| !name.starts_with(b"__")).map(FunctionId)
    };
    let mut selves = HashSet::new();
    let mut callees = HashMap::new();
    for step in graph.nodes.iter_mut().flat_map(|node| &mut node.steps) {
        let result = step.result.map(Operand::Temp);
        match step.action {
            Action::Op(Op::SelfClass) => selves.extend(result),
            Action::Op(Op::Method | Op::StaticMethod)
                if step.operands[0] == Operand::This || selves.contains(&step.operands[0]) =>
            {
                step.declaration = method_named(step.operands[1]);
                callees.extend(result.zip(step.declaration));
            }
            Action::Op(Op::PassVariable) | Action::Call(_) if let Some(&method) = callees.get(&step.operands[0]) => {
                pass_values(step, method, &unit.functions[method.index()]);
            }
            _ => {}
        }
    }
}

fn pass_values(step: &mut Step, id: FunctionId, method: &Function) {
    let takes_value =
        |position: usize| method.signature.params.get(position).is_some_and(|param| param.flags & flag::BY_REF == 0);
    match (&mut step.action, &step.operands[..]) {
        (Action::Call(modes), _) => {
            step.declaration = Some(id);
            modes
                .iter_mut()
                .enumerate()
                .filter(|(position, _)| takes_value(*position))
                .for_each(|(_, mode)| *mode = ArgumentMode::Ready);
        }
        (_, &[_, Operand::Immediate(position), Operand::Absent, variable @ Operand::Var(_)])
            if takes_value(position as usize) =>
        {
            *step = Step::new(step.result, Op::Copy, vec![variable], step.line);
        }
        _ => {}
    }
}
