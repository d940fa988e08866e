//! Which temporaries and variables may still be read.

use phpc_abi::ops::Op;
use phpc_frontend::ir::{BlockId, Operand, Temp};

use super::structure::reverse_postorder;
use super::{ENTRY, Graph};

/// Fills in the graph's order and live temporaries, by walking back from each use to its definition.
pub fn compute(graph: &mut Graph) {
    let count = graph.nodes.len();
    graph.order = reverse_postorder(&[ENTRY], |block| graph.node(block).successors().collect());
    let mut predecessors = vec![Vec::new(); count];
    let mut definitions = vec![None; graph.outputs.len()];
    let mut uses: Vec<(Temp, BlockId)> = Vec::new();
    for &block in &graph.order {
        let node = graph.node(block);
        node.successors().for_each(|next| predecessors[next.index()].push(block));
        for temp in node.params.iter().copied().chain(node.steps.iter().filter_map(|step| step.result)) {
            definitions[temp.index()] = Some(block);
        }
        for operand in node.steps.iter().flat_map(|step| step.operands.iter().copied()).chain(node.exit.operands()) {
            if let Operand::Temp(temp) = operand {
                uses.push((temp, block));
            }
        }
    }
    // Taking temporaries in order keeps each block's list sorted, with the one in hand at its end.
    uses.sort_unstable();
    let mut live: Vec<Vec<Temp>> = vec![Vec::new(); count];
    for (temp, block) in uses {
        let mut pending = vec![block];
        while let Some(block) = pending.pop() {
            if definitions[temp.index()] != Some(block) && live[block.index()].last() != Some(&temp) {
                live[block.index()].push(temp);
                pending.extend(&predecessors[block.index()]);
            }
        }
    }
    graph.live_temps = live;
}

/// For each block, whether each variable may be read before it is next overwritten.
pub fn live_variables(graph: &Graph, count: usize) -> Vec<Vec<bool>> {
    let mut live_in = vec![vec![false; count]; graph.nodes.len()];
    let union = |into: &mut [bool], from: &[bool]| into.iter_mut().zip(from).for_each(|(into, from)| *into |= from);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in graph.order.iter().rev() {
            let node = graph.node(block);
            let mut live = vec![false; count];
            node.exit.successors().iter().for_each(|next| union(&mut live, &live_in[next.index()]));
            for step in node.steps.iter().rev() {
                let overwrites = matches!(step.op(), Some(Op::Assign | Op::Unset | Op::Stash | Op::BindRef));
                for (index, operand) in step.operands.iter().enumerate() {
                    if let Operand::Var(var) = operand {
                        live[var.index()] = !(overwrites && index == 0);
                    }
                }
                if step.op() == Some(Op::NewGenerator) {
                    live.fill(true);
                }
            }
            if let Some(handler) = node.handler {
                union(&mut live, &live_in[handler.index()]);
            }
            changed |= live != live_in[block.index()];
            live_in[block.index()] = live;
        }
    }
    live_in
}
