//! Nests a control-flow graph into the loops that Wasm needs.
//!
//! Each strongly connected component is a loop. Cutting the edges into its entries and repeating on what is left
//! finds the loops inside it. A loop with several entries, from `goto` or a resumed generator, starts with a
//! dispatch, so irreducible graphs need no copying.

use std::collections::{HashMap, HashSet};

use phpc_frontend::ir::BlockId;

/// Within a list of items, every edge goes forwards, or back to an entry of a loop that encloses it.
#[derive(Debug, PartialEq)]
pub enum Item {
    Block(BlockId),
    Loop { entries: Vec<BlockId>, body: Vec<Item> },
}

impl Item {
    pub fn entries(&self) -> &[BlockId] {
        match self {
            Self::Block(block) => std::slice::from_ref(block),
            Self::Loop { entries, .. } => entries,
        }
    }
}

pub fn reverse_postorder(roots: &[BlockId], successors: impl Fn(BlockId) -> Vec<BlockId>) -> Vec<BlockId> {
    let mut seen = HashSet::new();
    let mut order = Vec::new();
    let mut stack = vec![(None, roots.to_vec())];
    while let Some((block, rest)) = stack.last_mut() {
        match rest.pop() {
            Some(next) if seen.insert(next) => stack.push((Some(next), successors(next))),
            Some(_) => {}
            None => {
                order.extend(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}

pub fn structure(roots: &[BlockId], successors: &dyn Fn(BlockId) -> Vec<BlockId>) -> Vec<Item> {
    let order = reverse_postorder(roots, successors);
    let edges: HashMap<BlockId, Vec<BlockId>> = order.iter().map(|&block| (block, successors(block))).collect();
    let mut predecessors: HashMap<BlockId, Vec<BlockId>> = order.iter().map(|&block| (block, Vec::new())).collect();
    for &block in &order {
        edges[&block].iter().for_each(|next| predecessors.entry(*next).or_default().push(block));
    }
    // Kosaraju: in reverse postorder, what reaches a block and is not placed yet is that block's component.
    let mut placed = HashSet::new();
    let mut items = Vec::new();
    for &first in &order {
        if !placed.insert(first) {
            continue;
        }
        let mut members = vec![first];
        let mut visited = 0;
        while let Some(member) = members.get(visited) {
            let new: Vec<BlockId> = predecessors[member].iter().copied().filter(|&from| placed.insert(from)).collect();
            members.extend(new);
            visited += 1;
        }
        if members.len() == 1 && !edges[&first].contains(&first) {
            items.push(Item::Block(first));
            continue;
        }
        let mut inner: HashSet<BlockId> = members.iter().copied().collect();
        let is_entry =
            |block: &BlockId| roots.contains(block) || predecessors[block].iter().any(|p| !inner.contains(p));
        let entries: Vec<BlockId> = members.into_iter().filter(is_entry).collect();
        for entry in &entries {
            inner.remove(entry);
        }
        let inner_edges = |block| edges[&block].iter().copied().filter(|next| inner.contains(next)).collect();
        items.push(Item::Loop { body: structure(&entries, &inner_edges), entries });
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nest(edges: &[&[u32]]) -> Vec<Item> {
        structure(&[BlockId(0)], &|block| edges[block.index()].iter().copied().map(BlockId).collect())
    }

    fn block(id: u32) -> Item {
        Item::Block(BlockId(id))
    }

    #[test]
    fn nested_loops_have_one_entry_each() {
        let inner = Item::Loop { entries: vec![BlockId(2)], body: vec![block(2)] };
        let outer = Item::Loop { entries: vec![BlockId(1)], body: vec![block(1), inner] };
        assert_eq!(nest(&[&[1], &[2, 3], &[2, 1], &[]]), [block(0), outer, block(3)]);
    }

    #[test]
    fn an_irreducible_loop_has_two_entries() {
        let items = nest(&[&[1, 2], &[2], &[1]]);
        let mut entries = items[1].entries().to_vec();
        entries.sort();
        assert_eq!(entries, [BlockId(1), BlockId(2)]);
    }
}
