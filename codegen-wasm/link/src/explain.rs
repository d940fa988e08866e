//! Why a module holds what it holds: the dominator tree of the runtime's part, with sizes. Cutting the edges into a
//! node would save what its line shows.
//!
//! Dominators are found as in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".

use std::cmp::Reverse;
use std::fmt::Write;

use crate::live::Live;
use crate::runtime::{NodeId, Runtime};

/// Nodes that hold fewer bytes are counted but not listed.
const SMALLEST_LISTED: usize = 128;

pub fn explain(runtime: &Runtime, live: &Live) -> String {
    let root = runtime.nodes.len();
    let edges = |node| if node == root { live.roots.clone() } else { live.successors(runtime, node).collect() };
    let order = postorder(root, edges);
    let mut users = vec![Vec::new(); root + 1];
    for &node in order.iter().rev() {
        for next in edges(node) {
            if users[next].last() != Some(&node) {
                users[next].push(node);
            }
        }
    }
    let dominators = dominators(&order, &users);

    let size = |node: NodeId| if node == root || live.is_stub(node) { 0 } else { runtime.nodes[node].bytes.len() };
    let mut sizes: Vec<usize> = (0..=root).map(size).collect();
    let mut children = vec![Vec::new(); root + 1];
    for &node in order.iter().filter(|&&node| node != root) {
        sizes[dominators[node]] += sizes[node];
        children[dominators[node]].push(node);
    }

    let name = |node: NodeId| match runtime.nodes.get(node) {
        Some(node) => format!("{:#}", rustc_demangle::demangle(node.name)),
        None => "(program)".into(),
    };
    let mut text = String::from("   bytes  function or static <- what uses it, if not just the line that holds it\n");
    let mut pending = vec![(root, 0)];
    while let Some((node, depth)) = pending.pop() {
        let _ = write!(text, "{:8}  {:depth$}{}", sizes[node], "", name(node));
        if users[node].len() > 1 {
            let some: Vec<String> = users[node].iter().take(3).map(|&user| name(user)).collect();
            let _ = write!(text, " <- {} ({} in all)", some.join(", "), users[node].len());
        }
        text.push('\n');
        children[node].sort_by_key(|&child| Reverse(sizes[child]));
        let listed = children[node].iter().filter(|&&child| sizes[child] >= SMALLEST_LISTED);
        pending.extend(listed.rev().map(|&child| (child, depth + 1)));
    }
    text
}

fn postorder(root: NodeId, edges: impl Fn(NodeId) -> Vec<NodeId>) -> Vec<NodeId> {
    let mut seen = vec![false; root + 1];
    let mut order = Vec::new();
    let mut path = vec![(root, edges(root))];
    while let Some((node, rest)) = path.last_mut() {
        match rest.pop() {
            Some(next) if !std::mem::replace(&mut seen[next], true) => path.push((next, edges(next))),
            Some(_) => {}
            None => {
                order.push(*node);
                path.pop();
            }
        }
    }
    order
}

/// The immediate dominator of each node in `postorder`, whose last is the root.
fn dominators(postorder: &[NodeId], users: &[Vec<NodeId>]) -> Vec<NodeId> {
    const UNKNOWN: NodeId = NodeId::MAX;
    let root = users.len() - 1;
    let mut ranks = vec![0; users.len()];
    for (rank, &node) in postorder.iter().enumerate() {
        ranks[node] = rank;
    }
    let mut dominators = vec![UNKNOWN; users.len()];
    dominators[root] = root;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &node in postorder.iter().rev().skip(1) {
            let known = users[node].iter().copied().filter(|&user| dominators[user] != UNKNOWN);
            let common = known.reduce(|mut left, mut right| {
                while left != right {
                    let lower = if ranks[left] < ranks[right] { &mut left } else { &mut right };
                    *lower = dominators[*lower];
                }
                left
            });
            let common = common.expect("a node's first user comes before it");
            changed |= std::mem::replace(&mut dominators[node], common) != common;
        }
    }
    dominators
}
