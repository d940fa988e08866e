//! Places the release of each temporary: in the step that last uses it if that step can take it over, and otherwise
//! in a `Discard` after that step or on the edge where it stops being live.

use std::collections::BTreeSet;

use phpc_abi::ops::{Input, Op, Output, Trait};
use phpc_frontend::ir::{BlockId, Operand, Temp, Terminator};

use super::{Graph, Node, Step, liveness};

pub fn place(graph: &mut Graph) {
    liveness::compute(graph);
    for block in graph.order.clone() {
        let live = live_at_exit(graph, block);
        release_in_steps(graph, block, live.clone());
        release_on_edges(graph, block, &live);
    }
    liveness::compute(graph);
}

fn temps(operands: &[Operand]) -> impl Iterator<Item = Temp> {
    operands.iter().filter_map(|operand| match operand {
        Operand::Temp(temp) => Some(*temp),
        _ => None,
    })
}

fn live_at_exit(graph: &Graph, block: BlockId) -> BTreeSet<Temp> {
    let node = graph.node(block);
    let mut live: BTreeSet<Temp> = temps(&node.exit.operands()).collect();
    node.successors().for_each(|next| live.extend(&graph.live_temps[next.index()]));
    live
}

fn discard(graph: &Graph, temp: Temp, line: u32) -> Option<Step> {
    let owns_nothing = matches!(graph.outputs[temp.index()], Output::Bool | Output::Class | Output::Nothing);
    let step = Step { dying: vec![temp], ..Step::new(None, Op::Discard, vec![Operand::Temp(temp)], line) };
    (!owns_nothing).then_some(step)
}

fn release_in_steps(graph: &mut Graph, block: BlockId, mut live: BTreeSet<Temp>) {
    let mut reversed = Vec::new();
    for mut step in std::mem::take(&mut graph.nodes[block.index()].steps).into_iter().rev() {
        let mut afterwards = Vec::new();
        if !step.result.is_some_and(|result| live.remove(&result)) {
            // An operation can be told that its value is not wanted; the others need somewhere to put theirs.
            // So does a pure one, since releasing its value may run a destructor.
            step.result = match step.output() {
                Output::Value(_) if step.op().is_some_and(|op| !op.is(Trait::Pure)) => None,
                Output::Nothing | Output::Never | Output::Bool | Output::Class => None,
                output => Some(graph.new_temp(output)),
            };
            afterwards.extend(step.result);
        }
        let mut last_uses: Vec<(Temp, usize)> = Vec::new();
        for (index, operand) in step.operands.iter().enumerate() {
            if let Operand::Temp(temp) = operand
                && !live.contains(temp)
            {
                last_uses.push((*temp, index));
            }
        }
        let mut released = Vec::new();
        last_uses.sort_unstable();
        for uses in last_uses.chunk_by(|a, b| a.0 == b.0) {
            let (temp, index) = uses[0];
            let taken = match step.input(index) {
                Input::Value | Input::Optional | Input::List | Input::Class => uses.len() == 1,
                // A chain of places shares one scratch slot, which keeps its container alive.
                Input::Place => step.output() == Output::Place,
                Input::Callee | Input::Iterator | Input::Immediate => false,
            };
            if taken { &mut step.dying } else { &mut released }.push(temp);
            live.insert(temp);
        }
        released.append(&mut afterwards);
        reversed.extend(released.iter().rev().filter_map(|&temp| discard(graph, temp, step.line)));
        reversed.push(step);
    }
    let node = graph.node(block);
    let unused = node.params.iter().filter(|param| !live.contains(param));
    reversed.extend(unused.filter_map(|&param| discard(graph, param, node.line)));
    reversed.reverse();
    graph.nodes[block.index()].steps = reversed;
}

fn release_on_edges(graph: &mut Graph, block: BlockId, live: &BTreeSet<Temp>) {
    let mut exit = graph.node(block).exit.clone();
    let mut redirect = |exit: Terminator| detour(graph, block, live, exit);
    let mut edge = |target: &mut BlockId| {
        *target = redirect(Terminator::Jump(*target, Vec::new())).unwrap_or(*target);
    };
    match &mut exit {
        Terminator::Branch { then, otherwise, .. } => [then, otherwise].into_iter().for_each(edge),
        Terminator::Switch { cases, default, .. } => cases.iter_mut().chain([default]).for_each(&mut edge),
        Terminator::Jump(..) | Terminator::Return(_) => {
            if let Some(detour) = redirect(exit.clone()) {
                exit = Terminator::Jump(detour, Vec::new());
            }
        }
        Terminator::Unreachable => {}
    }
    graph.nodes[block.index()].exit = exit;
}

/// A block that releases what `exit` leaves behind and then takes it, if it leaves anything.
fn detour(graph: &mut Graph, from: BlockId, live: &BTreeSet<Temp>, exit: Terminator) -> Option<BlockId> {
    let target = exit.successors().pop();
    let is_live_in = |block: Option<BlockId>, temp: &Temp| {
        block.is_some_and(|block| graph.live_temps[block.index()].binary_search(temp).is_ok())
    };
    let passed: Vec<Temp> = temps(&exit.operands()).chain(temps(&graph.node(from).exit.operands())).collect();
    let left: Vec<Temp> =
        live.iter().filter(|temp| !is_live_in(target, temp) && !passed.contains(temp)).copied().collect();
    let Node { line, handler, .. } = *graph.node(from);
    let steps: Vec<Step> = left.iter().rev().filter_map(|&temp| discard(graph, temp, line)).collect();
    if steps.is_empty() {
        return None;
    }
    let handler = match left.iter().any(|temp| is_live_in(handler, temp)) {
        true => target.and_then(|target| graph.node(target).handler),
        false => handler,
    };
    Some(graph.add_node(Node::new(steps, exit, line, handler)))
}
