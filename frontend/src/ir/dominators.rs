//! Dominance, by the algorithm of Cooper, Harvey and Kennedy ("A Simple, Fast Dominance Algorithm").

use std::ops::Range;

use super::{Block, BlockId};

pub struct Dominators {
    /// For each reachable block, the preorder numbers of its subtree of the dominator tree.
    subtrees: Vec<Option<Range<usize>>>,
}

impl Dominators {
    /// An edge to a handler counts as any other.
    pub fn new(blocks: &[Block]) -> Self {
        let order = reverse_postorder(blocks);
        let mut numbers = vec![0; blocks.len()];
        order.iter().enumerate().for_each(|(number, block)| numbers[block.index()] = number);
        let mut predecessors = vec![Vec::new(); order.len()];
        for (number, block) in order.iter().enumerate() {
            blocks[block.index()]
                .targets()
                .iter()
                .for_each(|target| predecessors[numbers[target.index()]].push(number));
        }

        let mut parents: Vec<Option<usize>> = vec![None; order.len()];
        parents[0] = Some(0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for node in 1..order.len() {
                // The latest first, so that a long chain of tests with one target is climbed only once.
                let known = predecessors[node].iter().rev().copied().filter(|&other| parents[other].is_some());
                let parent = known.reduce(|mut left, mut right| {
                    while left != right {
                        let later = if left > right { &mut left } else { &mut right };
                        *later = parents[*later].unwrap_or(0);
                    }
                    left
                });
                changed |= std::mem::replace(&mut parents[node], parent) != parent;
            }
        }

        let parent = |node: usize| parents[node].unwrap_or(0);
        let mut sizes = vec![1; order.len()];
        (1..order.len()).rev().for_each(|node| sizes[parent(node)] += sizes[node]);
        let mut next_free = vec![1; order.len()];
        let mut subtrees = vec![None; blocks.len()];
        subtrees[0] = Some(0..order.len());
        for node in 1..order.len() {
            let start = next_free[parent(node)];
            next_free[parent(node)] += sizes[node];
            next_free[node] = start + 1;
            subtrees[order[node].index()] = Some(start..start + sizes[node]);
        }
        Self { subtrees }
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.subtrees[block.index()].is_some()
    }

    pub fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        match (&self.subtrees[upper.index()], &self.subtrees[lower.index()]) {
            (Some(upper), Some(lower)) => upper.contains(&lower.start),
            _ => false,
        }
    }
}

/// The blocks that the entry reaches.
pub fn reverse_postorder(blocks: &[Block]) -> Vec<BlockId> {
    let (mut order, mut seen) = (Vec::new(), vec![false; blocks.len()]);
    let mut stack = vec![(BlockId(0), blocks[0].targets())];
    seen[0] = true;
    while let Some((block, targets)) = stack.last_mut() {
        match targets.pop() {
            Some(target) if std::mem::replace(&mut seen[target.index()], true) => {}
            Some(target) => stack.push((target, blocks[target.index()].targets())),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
