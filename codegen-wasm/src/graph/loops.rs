//! Gives small innermost loops a *speculative* copy, which has fast paths and nothing else.
//!
//! Where a guard fails, the copy leaves for the same place in the original, which finishes that round and then tries
//! the copy's *gate* again. Since no general form ever rejoins the copy, its types stay narrow, its values stay in
//! registers, and what the gate has found out about an array stays true.

use std::collections::{BTreeMap, BTreeSet};

use phpc_abi::ops::{Op, Output};
use phpc_frontend::ir::{Action, BlockId, Function, Operand, Terminator, Var};

use super::demands::Demands;
use super::frameless::FramelessFunctions;
use super::groups::{groups, is_numeric, only_reads};
use super::structure::{Item, reverse_postorder, structure};
use super::{ENTRY, Graph, Node, Role, Step, concatenates, liveness};

const MAX_STEPS: usize = 200;

/// The block that every round of the original loop starts with. It jumps to the copy if its guards hold.
#[derive(Clone)]
pub struct Gate {
    /// The original loop's header.
    pub fallback: BlockId,
    pub demands: Demands,
    /// The variables whose arrays the copy neither replaces, grows nor shares.
    pub steady: BTreeSet<Var>,
    /// The iterator of a `foreach`.
    pub iterator: Option<Operand>,
}

pub fn speculate(graph: &mut Graph, function: &Function, frameless: &FramelessFunctions) {
    let mut loops = Vec::new();
    innermost(&structure(&[ENTRY], &|block| graph.node(block).successors().collect()), &mut loops);
    loops.retain(|blocks| is_worth_copying(graph, blocks, frameless));
    if loops.is_empty() {
        return;
    }
    for blocks in &mut loops {
        *blocks = blocks.iter().flat_map(|&block| split_into_groups(graph, block)).collect();
    }
    liveness::compute(graph);
    let originals = graph.nodes.len();
    let gates: BTreeMap<BlockId, BlockId> =
        loops.iter().map(|blocks| (blocks[0], copy(graph, function, blocks, frameless))).collect();
    for (index, node) in graph.nodes.iter_mut().enumerate() {
        // The rounds of a copy go straight to its own header, so only its exits are among these.
        if index < originals || matches!(node.role, Role::Speculative { .. }) {
            retarget(&mut node.exit, &gates);
        }
    }
    graph.order = reverse_postorder(&[ENTRY], |block| graph.node(block).successors().collect());
}

/// Collects the blocks of each loop that has one entry and holds no other, header first.
fn innermost(items: &[Item], loops: &mut Vec<Vec<BlockId>>) {
    for item in items {
        let Item::Loop { entries, body } = item else { continue };
        if entries.len() == 1 && body.iter().all(|item| matches!(item, Item::Block(_))) {
            loops.push(body.iter().map(|item| item.entries()[0]).collect());
        } else {
            innermost(body, loops);
        }
    }
}

fn has_fast_path(step: &Step, frameless: &FramelessFunctions) -> bool {
    use Op::*;
    let changes = |op: Op| {
        matches!(op, Assign | AssignOp | IncDec | IterNext | IterValue | IterKey)
            || matches!(op, DimPlace | DimAssign | DimAssignOp | DimIncDec)
            || matches!(op, PropPlace | PropAssign | PropAssignOp | PropIncDec)
            || matches!(op, StaticPropPlace | StaticPropAssign | StaticPropAssignOp | StaticPropIncDec)
    };
    match &step.action {
        Action::CallFunction(function) => frameless.contains(*function),
        action @ Action::Op(op) if changes(*op) => !concatenates(action, &step.operands),
        action => only_reads(action, step.operands.len()),
    }
}

/// Whether a whole round can stay in the copy, and most of the loop is there.
fn is_worth_copying(graph: &Graph, blocks: &[BlockId], frameless: &FramelessFunctions) -> bool {
    let header = blocks[0];
    let size = |block: &BlockId| graph.node(*block).steps.len();
    let is_plain = |block: &BlockId| graph.node(*block).handler.is_none() && !graph.node(*block).suspends;
    let whole: usize = blocks.iter().map(size).sum();
    if whole > MAX_STEPS || !graph.node(header).params.is_empty() || !blocks.iter().all(is_plain) {
        return false;
    }
    let is_fast = |block: &BlockId| graph.node(*block).steps.iter().all(|step| has_fast_path(step, frameless));
    let next = |block: BlockId| graph.node(block).successors().filter(|next| blocks.contains(next) && is_fast(next));
    let reached = reverse_postorder(&[header], |block| next(block).collect());
    let computes = |step: &Step| step.op().is_some_and(|op| is_numeric(op) || op == Op::AssignOp);
    is_fast(&header)
        && reached.iter().any(|&block| next(block).any(|next| next == header))
        && reached.iter().any(|&block| graph.node(block).steps.iter().any(computes))
        && 2 * reached.iter().map(size).sum::<usize>() >= whole
}

/// Makes each group a block, so that the copy can leave for any of them.
fn split_into_groups(graph: &mut Graph, first: BlockId) -> Vec<BlockId> {
    let mut blocks = vec![first];
    loop {
        let block = blocks[blocks.len() - 1];
        let node = graph.node(block);
        let mut length = groups(&node.steps).last().map_or(0, |group| group.steps.len());
        // A place stays with the step that uses it.
        while length < node.steps.len() && node.steps[length - 1].output() == Output::Place {
            length += 1;
        }
        if length == node.steps.len() {
            return blocks;
        }
        blocks.push(graph.split(block.index(), length));
    }
}

/// Adds the copy and gives its gate. The two loops share their temporaries.
fn copy(graph: &mut Graph, function: &Function, blocks: &[BlockId], frameless: &FramelessFunctions) -> BlockId {
    let is_fast = |block: &BlockId| graph.node(*block).steps.iter().all(|step| has_fast_path(step, frameless));
    let (header, copied) = (blocks[0], blocks.iter().copied().filter(is_fast).collect::<Vec<_>>());
    let steps = || copied.iter().flat_map(|&block| &graph.node(block).steps);
    let gate = Gate {
        fallback: header,
        demands: Demands::of(function, steps()),
        steady: steady_arrays(steps()),
        iterator: steps().find(|step| step.op() == Some(Op::IterNext)).map(|step| step.operands[0]),
    };
    let copies: BTreeMap<BlockId, BlockId> =
        copied.iter().copied().zip((graph.nodes.len() as u32..).map(BlockId)).collect();
    for &block in &copied {
        let mut node = Node { role: Role::Speculative { fallback: Some(block) }, ..graph.node(block).clone() };
        node.steps.iter_mut().for_each(|step| step.demand = Some(gate.demands.on_outcome(step)));
        retarget(&mut node.exit, &copies);
        graph.live_temps.push(graph.live_temps[block.index()].clone());
        graph.add_node(node);
    }
    graph.live_temps.push(graph.live_temps[header.index()].clone());
    let line = graph.node(header).steps.first().map_or(graph.node(header).line, |step| step.line);
    let node = Node::new(Vec::new(), Terminator::Jump(copies[&header], Vec::new()), line, None);
    graph.add_node(Node { role: Role::Gate(gate.into()), ..node })
}

fn steady_arrays<'a>(steps: impl Iterator<Item = &'a Step>) -> BTreeSet<Var> {
    let (mut steady, mut unsteady) = (BTreeSet::new(), BTreeSet::new());
    for step in steps {
        for (index, operand) in step.operands.iter().enumerate() {
            let Operand::Var(var) = *operand else { continue };
            match (step.op(), index) {
                (Some(Op::DimRead | Op::DimReadQuiet | Op::DimIsSet | Op::ListRead), 0) => _ = steady.insert(var),
                (Some(Op::DimPlace | Op::DimAssign | Op::DimAssignOp | Op::DimIncDec), 0)
                    if step.operands[1] != Operand::Absent =>
                {
                    steady.insert(var);
                }
                // No intrinsic keeps an array.
                (None, _) if matches!(step.action, Action::CallBuiltin(_)) => {}
                _ => _ = unsteady.insert(var),
            }
        }
    }
    &steady - &unsteady
}

fn retarget(exit: &mut Terminator, targets: &BTreeMap<BlockId, BlockId>) {
    for block in exit.successors_mut() {
        *block = targets.get(block).copied().unwrap_or(*block);
    }
}
