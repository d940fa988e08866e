//! Turns `abc|abd|x` into `ab(?:c|d)|x`, so that a router's or a lexer's long list is not tried branch by branch.
//!
//! Only neighbours are joined, and only over single characters, so the order in which matches are found stays the same.

use crate::ast::{Node, Verb};

/// Bounds how much deeper the tree gets.
const MAX_LEVELS: u32 = 6;

pub fn factor(root: &mut Node) {
    let mut has_then = false;
    root.walk(&mut |node| has_then |= matches!(node, Node::Verb(Verb::Then, _)));
    // That verb goes to the next branch of the list that it is in.
    if !has_then {
        factor_within(root, MAX_LEVELS);
    }
}

/// Assertions and conditionals are left as they are.
fn factor_within(node: &mut Node, levels: u32) {
    match node {
        Node::Sequence(items) => items.iter_mut().for_each(|item| factor_within(item, levels)),
        Node::Capture(_, body) | Node::Atomic(body) => factor_within(body, levels),
        Node::Repeat(repeat) => factor_within(&mut repeat.body, levels),
        Node::Alternatives(branches) if levels > 0 => {
            let mut joined = Vec::new();
            let mut rest = std::mem::take(branches).into_iter();
            while let [first, others @ ..] = rest.as_slice() {
                let lengths = others.iter().map(|other| common_length(first, other)).take_while(|&length| length > 0);
                let (count, length) =
                    lengths.fold((1, usize::MAX), |(count, least), length| (count + 1, least.min(length)));
                let mut group: Vec<Node> = rest.by_ref().take(count).collect();
                let mut branch = if count == 1 { group.remove(0) } else { join(group, length) };
                factor_within(&mut branch, levels - u32::from(count > 1));
                joined.push(branch);
            }
            *node = Node::either(joined);
        }
        _ => {}
    }
}

fn items(branch: &Node) -> &[Node] {
    if let Node::Sequence(items) = branch { items } else { std::slice::from_ref(branch) }
}

fn common_length(one: &Node, other: &Node) -> usize {
    let is_same = |pair: &(&Node, &Node)| matches!(pair, (Node::Char(one), Node::Char(other)) if one == other);
    items(one).iter().zip(items(other)).take_while(is_same).count()
}

/// The branches have their first `length` items in common.
fn join(branches: Vec<Node>, length: usize) -> Node {
    let mut prefix = Vec::new();
    let tails = branches.into_iter().map(|branch| {
        prefix = if let Node::Sequence(items) = branch { items } else { vec![branch] };
        Node::Sequence(prefix.split_off(length))
    });
    let tails = Node::Alternatives(tails.collect());
    prefix.push(tails);
    Node::Sequence(prefix)
}
