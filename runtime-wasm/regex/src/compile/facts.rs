//! What can be known of a pattern before it runs: first bytes and lengths.

use crate::CompileError;
use crate::ast::{Assertion, Condition, Look, Node, Pattern, Reference, UNBOUNDED, Verb};
use crate::set::ByteSet;
use crate::table::Word;
use crate::unicode;
use std::cell::Cell;

/// How many references deep an analysis follows, which bounds its recursion.
const MAX_REFERENCE_DEPTH: u32 = 4;

/// The bytes that can come next where a node matches. The end of the subject is always taken to be possible.
#[derive(Clone, Copy)]
pub struct First {
    bytes: ByteSet,
    /// The node can leave the next byte to what follows it.
    transparent: bool,
}

impl First {
    const TRANSPARENT: Self = Self { bytes: ByteSet::EMPTY, transparent: true };
    const UNKNOWN: Self = Self::of(ByteSet::ALL);

    const fn of(bytes: ByteSet) -> Self {
        Self { bytes, transparent: false }
    }

    fn or(self, other: Self) -> Self {
        Self { bytes: self.bytes | other.bytes, transparent: self.transparent || other.transparent }
    }

    pub fn before(self, follow: ByteSet) -> ByteSet {
        if self.transparent { self.bytes | follow } else { self.bytes }
    }
}

/// The fewest and most characters that a node matches.
pub type Length = (u32, u32);

pub struct Facts<'a> {
    pub pattern: &'a Pattern,
    /// The body of the first group of each number.
    pub bodies: Vec<&'a Node>,
    pub has_backreferences: bool,
    /// Whether a verb can cut the search short, so that failing sooner could change the result.
    pub has_control_verbs: bool,
    /// Whether anything but the position can decide if the rest of the pattern matches.
    pub depends_on_path: bool,
    pub has_accept: bool,
    pub has_then: bool,
    pub has_skip_to_mark: bool,
    reference_depth: Cell<u32>,
    group_firsts: Vec<Cell<Option<First>>>,
    group_lengths: Vec<Cell<Option<Length>>>,
}

impl<'a> Facts<'a> {
    pub fn new(pattern: &'a Pattern) -> Self {
        let groups = pattern.groups as usize + 1;
        let referable = if pattern.references.is_empty() { 0 } else { groups };
        let mut facts = Self {
            pattern,
            bodies: vec![&pattern.root],
            has_backreferences: false,
            has_control_verbs: false,
            depends_on_path: false,
            has_accept: false,
            has_then: false,
            has_skip_to_mark: false,
            reference_depth: Cell::new(0),
            group_firsts: vec![Cell::new(None); referable],
            group_lengths: vec![Cell::new(None); referable],
        };
        pattern.root.walk(&mut |node| match node {
            Node::Capture(number, body) if *number as usize == facts.bodies.len() => facts.bodies.push(body),
            Node::Backreference { .. } => facts.has_backreferences = true,
            Node::Conditional(_) | Node::ResetStart => facts.depends_on_path = true,
            Node::Verb(Verb::Mark | Verb::Fail, _) => {}
            Node::Verb(verb, mark) => {
                facts.has_control_verbs = true;
                facts.has_accept |= *verb == Verb::Accept;
                facts.has_then |= *verb == Verb::Then;
                facts.has_skip_to_mark |= *verb == Verb::Skip && mark.is_some();
            }
            _ => {}
        });
        facts.depends_on_path |= facts.has_backreferences || facts.has_control_verbs;
        facts
    }

    /// Analyses the group behind a reference once. Where that would not end, or would go deep, the answer is `unknown`.
    fn of_group<T: Copy>(
        &self,
        to: Reference,
        cache: &[Cell<Option<T>>],
        unknown: T,
        fact: fn(&Self, &Node) -> T,
    ) -> T {
        let (&[group], depth @ ..MAX_REFERENCE_DEPTH) = (&self.pattern.references[to][..], self.reference_depth.get())
        else {
            return unknown;
        };
        let slot = &cache[group as usize];
        slot.get().unwrap_or_else(|| {
            slot.set(Some(unknown));
            self.reference_depth.set(depth + 1);
            let found = fact(self, self.bodies[group as usize]);
            self.reference_depth.set(depth);
            slot.set(Some(found));
            found
        })
    }

    pub fn first(&self, node: &Node) -> First {
        let utf = self.pattern.utf;
        match node {
            Node::Char(c) => First::of(ByteSet::of(if utf && *c > 127 { unicode::lead_byte(*c) } else { *c as u8 })),
            Node::Set(set) => First::of(set.first_bytes(utf)),
            Node::Assert(Assertion::SubjectEnd) => First::of(ByteSet::EMPTY),
            Node::Assert(Assertion::LineEnd | Assertion::SubjectEndOrFinalNewline) => First::of(ByteSet::of(b'\n')),
            Node::Assert(_) | Node::ResetStart | Node::Verb(Verb::Mark, _) => First::TRANSPARENT,
            Node::Sequence(items) => {
                let mut first = First::TRANSPARENT;
                for item in items {
                    first = First::of(first.bytes).or(self.first(item));
                    if !first.transparent {
                        break;
                    }
                }
                first
            }
            Node::Alternatives(branches) => self.first_of_any(branches),
            Node::Capture(_, body) | Node::Atomic(body) => self.first(body),
            Node::Repeat(repeat) if repeat.min == 0 => self.first(&repeat.body).or(First::TRANSPARENT),
            Node::Repeat(repeat) => self.first(&repeat.body),
            Node::Look(_) if self.has_control_verbs => First::UNKNOWN,
            Node::Look(look) if look.behind || look.negated => First::TRANSPARENT,
            Node::Look(look) => {
                Some(self.first_of_any(&look.branches)).filter(|first| !first.transparent).unwrap_or(First::TRANSPARENT)
            }
            Node::Conditional(conditional) => match conditional.condition {
                Condition::Constant(false) => self.first(&conditional.no),
                Condition::Look(_) if self.has_control_verbs => First::UNKNOWN,
                _ => self.first(&conditional.yes).or(self.first(&conditional.no)),
            },
            Node::Call(group) => self.of_group(*group, &self.group_firsts, First::UNKNOWN, Self::first),
            Node::AnyByte | Node::Grapheme | Node::Backreference { .. } | Node::Verb(..) => First::UNKNOWN,
        }
    }

    fn first_of_any(&self, branches: &[Node]) -> First {
        branches.iter().fold(First::of(ByteSet::EMPTY), |first, branch| first.or(self.first(branch)))
    }

    pub fn character_starts(&self) -> ByteSet {
        if self.pattern.utf { ByteSet::UTF8_STARTS } else { ByteSet::ALL }
    }

    /// The bytes that a node matches, if it always matches exactly one.
    pub fn single_byte(&self, node: &Node) -> Option<ByteSet> {
        match node {
            Node::Char(c) if *c < 128 || !self.pattern.utf => Some(ByteSet::of(*c as u8)),
            Node::Set(set) if !self.pattern.utf || set.is_ascii() => Some(set.low),
            Node::AnyByte => Some(ByteSet::ALL),
            _ => None,
        }
    }

    /// What each of the first bytes of a match can be, as far as their places are fixed.
    pub fn head(&self, node: &Node) -> Vec<ByteSet> {
        let mut head = Vec::new();
        self.extend_head(node, &mut head);
        head
    }

    /// Tells whether it has appended all of the node.
    pub fn extend_head(&self, node: &Node, head: &mut Vec<ByteSet>) -> bool {
        match node {
            Node::Char(c) => {
                unicode::encode(*c, self.pattern.utf, |byte| head.push(ByteSet::of(byte)));
                true
            }
            Node::Assert(_) => true,
            Node::Sequence(items) => items.iter().all(|item| head.len() < Word::BYTES && self.extend_head(item, head)),
            Node::Capture(_, body) | Node::Atomic(body) => self.extend_head(body, head),
            Node::Repeat(repeat) if repeat.min > 0 => self.extend_head(&repeat.body, head) && repeat.max == 1,
            _ => self.single_byte(node).map(|bytes| head.push(bytes)).is_some(),
        }
    }

    pub fn length(&self, node: &Node) -> Length {
        const UNKNOWN: Length = (0, UNBOUNDED);
        let either = |a: Length, b: Length| (a.0.min(b.0), a.1.max(b.1));
        match node {
            Node::Char(_) | Node::Set(_) => (1, 1),
            Node::AnyByte | Node::Grapheme => (1, UNBOUNDED),
            Node::Assert(_) | Node::ResetStart | Node::Look(_) | Node::Verb(..) => (0, 0),
            Node::Sequence(items) => (items.iter().map(|item| self.length(item)))
                .fold((0, 0), |sum: Length, item| (sum.0.saturating_add(item.0), sum.1.saturating_add(item.1))),
            Node::Alternatives(branches) => branches.iter().map(|b| self.length(b)).fold((UNBOUNDED, 0), either),
            Node::Capture(_, body) | Node::Atomic(body) => self.length(body),
            Node::Repeat(repeat) => {
                let (min, max) = self.length(&repeat.body);
                let max = if repeat.max == UNBOUNDED { UNBOUNDED } else { max.saturating_mul(repeat.max) };
                (min.saturating_mul(repeat.min), max)
            }
            Node::Conditional(conditional) => match conditional.condition {
                Condition::Constant(false) => self.length(&conditional.no),
                _ => either(self.length(&conditional.yes), self.length(&conditional.no)),
            },
            Node::Call(group) => self.of_group(*group, &self.group_lengths, UNKNOWN, Self::length),
            Node::Backreference { groups, .. } => self.of_group(*groups, &self.group_lengths, UNKNOWN, Self::length),
        }
    }

    /// Whether a node is sure to consume something. Groups may share a number, so a back-reference is never sure to.
    pub fn always_advances(&self, node: &Node) -> bool {
        !self.has_accept && !self.has_backreferences && self.length(node).0 > 0
    }

    pub fn lookbehind_length(&self, look: &Look, branch: &Node) -> Result<Length, CompileError> {
        let message = match self.length(branch) {
            (_, UNBOUNDED) => "length of lookbehind assertion is not limited",
            (_, 65536..) => "lookbehind assertion is too long",
            (min, max @ 256..) if min != max => "branch too long in variable-length lookbehind assertion",
            length => return Ok(length),
        };
        Err(CompileError { message, offset: look.offset })
    }
}
