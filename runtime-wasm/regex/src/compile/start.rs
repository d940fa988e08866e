//! Works out how a search can pass over the positions where no match starts.

use super::Compiler;
use super::facts::Facts;
use crate::ast::{Assertion, Node, UNBOUNDED, Verb};
use crate::program::Landmark;
use crate::set::ByteSet;
use crate::sieve::PLACES;
use crate::unicode;

/// How many nodes the survey of the first bytes may visit. Nested repeats would make it exponential.
const MAX_VISITS: u32 = 5000;

pub fn is_anchored(root: &Node) -> bool {
    starts_with(root, &[Assertion::SubjectStart, Assertion::SearchStart])
}

/// What the byte before a match can be, and each of its first bytes.
pub fn allowed_bytes(facts: &Facts) -> [ByteSet; PLACES] {
    let root = &facts.pattern.root;
    let mut survey = Survey { facts, allowed: [ByteSet::EMPTY; PLACES], visits: 0 };
    let ends = survey.pass(root, 1 << 1);
    survey.give_up(ends);
    let mut allowed = survey.allowed;
    allowed[1] = facts.first(root).before(ByteSet::ALL) & facts.character_starts();
    let boundaries = [false, true].map(|unicode| Assertion::WordBoundary { negated: false, unicode });
    allowed[0] = if starts_with(root, &[Assertion::SubjectStart, Assertion::LineStart]) {
        ByteSet::of(b'\n')
    } else if starts_with(root, &boundaries)
        && allowed[1] & !ByteSet::WORD == ByteSet::EMPTY
        && facts.always_advances(root)
    {
        !ByteSet::WORD
    } else {
        ByteSet::ALL
    };
    allowed
}

/// A bit for each place that a path through the pattern can have reached.
type Places = u8;

/// Collects the bytes that any path can have at each place.
struct Survey<'a> {
    facts: &'a Facts<'a>,
    allowed: [ByteSet; PLACES],
    visits: u32,
}

impl Survey<'_> {
    fn take(&mut self, bytes: ByteSet, places: Places) -> Places {
        for (_, allowed) in self.allowed.iter_mut().enumerate().filter(|(place, _)| places >> place & 1 != 0) {
            *allowed = *allowed | bytes;
        }
        places << 1
    }

    /// Anything can come from these places on.
    fn give_up(&mut self, places: Places) -> Places {
        self.allowed[places.trailing_zeros() as usize..].fill(ByteSet::ALL);
        0
    }

    /// The places after a node, given those before it.
    fn pass(&mut self, node: &Node, mut places: Places) -> Places {
        self.visits += u32::from(places != 0);
        match node {
            _ if places == 0 || self.visits > MAX_VISITS => self.give_up(places),
            Node::Char(c) => {
                unicode::encode(*c, self.facts.pattern.utf, |byte| places = self.take(ByteSet::of(byte), places));
                places
            }
            Node::Set(_) | Node::Assert(Assertion::LineEnd | Assertion::SubjectEndOrFinalNewline) => {
                let after = self.take(self.facts.first(node).before(ByteSet::EMPTY), places);
                if self.facts.single_byte(node).is_some() { after } else { self.give_up(after) }
            }
            Node::Assert(_) | Node::ResetStart | Node::Verb(Verb::Mark, _) => places,
            Node::Look(_) if !self.facts.has_control_verbs => places,
            Node::Sequence(items) => items.iter().fold(places, |places, item| self.pass(item, places)),
            Node::Alternatives(branches) => branches.iter().fold(0, |ends, branch| ends | self.pass(branch, places)),
            Node::Capture(_, body) | Node::Atomic(body) => self.pass(body, places),
            Node::Repeat(repeat) => {
                let mut ends = 0;
                for count in 0..repeat.max.min(PLACES as u32) {
                    ends |= if count >= repeat.min { places } else { 0 };
                    places = self.pass(&repeat.body, places);
                }
                ends | places
            }
            _ => self.give_up(places),
        }
    }
}

impl Compiler<'_> {
    /// The rarest character that every match has, if it is rarer than anything that the sieve looks for.
    pub(super) fn landmark(&mut self, allowed: &[ByteSet]) -> Option<Landmark> {
        if self.regex.anchored || self.facts.has_control_verbs {
            return None;
        }
        let mut items = Vec::new();
        flatten(&self.facts.pattern.root, &mut items);
        let (mut rarest, mut best) = (allowed.iter().map(ByteSet::frequency).min()?, None);
        let (mut before, mut nearest, mut farthest) = (ByteSet::EMPTY, 0u32, 0u32);
        for item in items {
            if let Node::Char(c @ ..128) = *item
                && ByteSet::of(c as u8).frequency() < rarest
            {
                (rarest, best) = (ByteSet::of(c as u8).frequency(), Some((c as u8, before, nearest, farthest)));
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
