//! Works out how a search can pass over the positions where no match starts.

use super::Compiler;
use crate::ast::{Assertion, Node, UNBOUNDED};
use crate::program::{Landmark, Start};
use crate::set::ByteSet;
use memchr::memmem::Finder;

impl Compiler<'_> {
    pub(super) fn start(&mut self, root: &Node) -> Start {
        if starts_with(root, &[Assertion::SubjectStart, Assertion::SearchStart]) {
            return Start::Anchored;
        }
        let head = self.facts.head(root);
        let prefix: Vec<u8> = head.iter().map_while(ByteSet::only_member).collect();
        if prefix.len() > 2 {
            return Start::Prefix(Box::new(Finder::new(&prefix).into_owned()));
        }
        if starts_with(root, &[Assertion::SubjectStart, Assertion::LineStart]) {
            return Start::Line;
        }
        let first = self.facts.first(root).before(ByteSet::ALL) & self.character_starts();
        self.regex.landmark = self.landmark(root, first);
        if first == ByteSet::ALL { Start::Anywhere } else { Start::Set(self.set_table(first)) }
    }

    /// The rarest character that every match has, if it is rarer than those that a match can start with.
    fn landmark(&mut self, root: &Node, first: ByteSet) -> Option<Landmark> {
        if self.facts.has_control_verbs {
            return None;
        }
        let mut items = Vec::new();
        flatten(root, &mut items);
        let (mut rarest, mut best) = (first.bytes().map(frequency).sum::<u32>(), None);
        let (mut before, mut nearest, mut farthest) = (ByteSet::EMPTY, 0u32, 0u32);
        for item in items {
            if let Node::Char(c @ ..128) = *item
                && frequency(c as u8) < rarest
            {
                (rarest, best) = (frequency(c as u8), Some((c as u8, before, nearest, farthest)));
            }
            before = before | self.consumed(item);
            let (min, max) = self.facts.length(item);
            let width = if self.regex.utf && before & !ByteSet::ASCII != ByteSet::EMPTY { 4 } else { 1 };
            if self.facts.has_backreferences {
                farthest = UNBOUNDED;
            } else {
                (nearest, farthest) = (nearest.saturating_add(min), farthest.saturating_add(max.saturating_mul(width)));
            }
        }
        let (byte, before, nearest, farthest) = best?;
        Some(Landmark { table: self.table(before, ByteSet::EMPTY, ByteSet::of(byte)), nearest, farthest })
    }

    /// The bytes that a node may consume, and perhaps more.
    fn consumed(&self, node: &Node) -> ByteSet {
        let mut bytes = ByteSet::EMPTY;
        node.walk(&mut |node| {
            let more = match node {
                Node::Char(_) | Node::Set(_) => self.facts.first(node).before(ByteSet::EMPTY),
                Node::AnyByte | Node::Grapheme | Node::Backreference { .. } | Node::Call(_) => ByteSet::ALL,
                _ => ByteSet::EMPTY,
            };
            bytes = bytes | more;
        });
        if self.regex.utf && bytes & !ByteSet::ASCII != ByteSet::EMPTY { bytes | !ByteSet::ASCII } else { bytes }
    }
}

/// Roughly how many of a thousand bytes of text or code are this one.
fn frequency(byte: u8) -> u32 {
    match byte {
        b' ' => 150,
        b'a'..=b'z' => 25,
        b'0'..=b'9' | b'\n' | b'.' | b',' | b'"' | b'/' | b'-' => 10,
        b'A'..=b'Z' | b'(' | b')' | b'<' | b'>' | b'=' | b'_' | b':' => 5,
        _ if byte.is_ascii_graphic() => 2,
        _ => 1,
    }
}

/// Appends the nodes that every match of this one passes in turn.
fn flatten<'a>(node: &'a Node, items: &mut Vec<&'a Node>) {
    match node {
        Node::Sequence(nodes) => nodes.iter().for_each(|node| flatten(node, items)),
        Node::Capture(_, body) | Node::Atomic(body) => flatten(body, items),
        _ => items.push(node),
    }
}

/// Whether every match of the node starts with one of the assertions.
fn starts_with(node: &Node, anchors: &[Assertion]) -> bool {
    match node {
        Node::Assert(assertion) => anchors.contains(assertion),
        Node::Sequence(items) => items.first().is_some_and(|item| starts_with(item, anchors)),
        Node::Alternatives(branches) => branches.iter().all(|branch| starts_with(branch, anchors)),
        Node::Capture(_, body) | Node::Atomic(body) => starts_with(body, anchors),
        Node::Repeat(repeat) => repeat.min > 0 && starts_with(&repeat.body, anchors),
        _ => false,
    }
}

/// The last ASCII character that every match contains.
pub fn required_byte(node: &Node) -> Option<u8> {
    match node {
        Node::Char(c @ ..128) => Some(*c as u8),
        Node::Sequence(items) => items.iter().rev().find_map(required_byte),
        Node::Alternatives(branches) => branches.iter().map(required_byte).reduce(|a, b| a.filter(|_| a == b))?,
        Node::Capture(_, body) | Node::Atomic(body) => required_byte(body),
        Node::Repeat(repeat) if repeat.min > 0 => required_byte(&repeat.body),
        _ => None,
    }
}

/// The unbounded repeat that the pattern opens with, after any simple assertions.
pub fn leading_repeat(node: &Node) -> Option<&Node> {
    match node {
        Node::Repeat(repeat) if repeat.max == UNBOUNDED => Some(node),
        Node::Sequence(items) => leading_repeat(items.iter().find(|item| !matches!(item, Node::Assert(_)))?),
        Node::Capture(_, body) => leading_repeat(body),
        _ => None,
    }
}
