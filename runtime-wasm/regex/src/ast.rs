//! The parsed form of a pattern. Options such as case and `.` matching a newline are already applied.

use crate::set::CharSet;

pub const UNBOUNDED: u32 = u32::MAX;

/// An index into [`Pattern::references`].
pub type Reference = usize;

pub enum Node {
    Char(u32),
    Set(Box<CharSet>),
    /// `\C`
    AnyByte,
    /// `\X`
    Grapheme,
    Assert(Assertion),
    /// `\K`
    ResetStart,
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Capture(u32, Box<Node>),
    Atomic(Box<Node>),
    Repeat(Box<Repeat>),
    Look(Box<Look>),
    Backreference {
        groups: Reference,
        caseless: bool,
    },
    Call(Reference),
    Conditional(Box<Conditional>),
    /// A verb, with the index of its name in [`Pattern::marks`].
    Verb(Verb, Option<u32>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Assertion {
    SubjectStart,
    SubjectEnd,
    SubjectEndOrFinalNewline,
    LineStart,
    LineEnd,
    SearchStart,
    WordBoundary { negated: bool, unicode: bool },
}

pub struct Repeat {
    pub body: Node,
    pub min: u32,
    pub max: u32,
    pub greed: Greed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Greed {
    Greedy,
    Lazy,
    Possessive,
}

pub struct Look {
    /// Kept apart because each branch of a lookbehind has a length of its own.
    pub branches: Vec<Node>,
    pub behind: bool,
    pub negated: bool,
    pub atomic: bool,
    pub offset: usize,
}

pub struct Conditional {
    pub condition: Condition,
    pub yes: Node,
    pub no: Node,
}

pub enum Condition {
    Constant(bool),
    Captured(Reference),
    /// Inside a call of one of these groups, or of any.
    InCall(Option<Reference>),
    Look(Box<Look>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Accept,
    Fail,
    Mark,
    Commit,
    Prune,
    Skip,
    Then,
}

pub struct Pattern {
    pub root: Node,
    /// The highest group number.
    pub groups: u32,
    pub names: Vec<(Vec<u8>, u32)>,
    /// The groups that each reference stands for: several if a name is shared.
    pub references: Vec<Vec<u32>>,
    pub marks: Vec<Vec<u8>>,
    pub utf: bool,
    /// Whether case is Unicode's, not only ASCII's.
    pub unicode_case: bool,
    pub settings: Settings,
}

/// What leading items such as `(*NOTEMPTY)` ask of each search.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub not_empty: bool,
    pub not_empty_at_start: bool,
    pub backtrack_limit: Option<u32>,
}

impl Node {
    pub const EMPTY: Self = Self::Sequence(Vec::new());

    pub fn set(set: CharSet) -> Self {
        Self::Set(Box::new(set))
    }

    pub fn either(mut branches: Vec<Self>) -> Self {
        if branches.len() == 1 { branches.remove(0) } else { Self::Alternatives(branches) }
    }

    pub fn look(behind: bool, negated: bool, branches: Vec<Self>) -> Self {
        Self::Look(Box::new(Look { branches, behind, negated, atomic: true, offset: 0 }))
    }

    /// Calls `visit` on this node and on everything in it, in the order of the pattern.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Sequence(nodes) | Self::Alternatives(nodes) => nodes.iter().for_each(|node| node.walk(visit)),
            Self::Capture(_, body) | Self::Atomic(body) => body.walk(visit),
            Self::Repeat(repeat) => repeat.body.walk(visit),
            Self::Look(look) => look.branches.iter().for_each(|node| node.walk(visit)),
            Self::Conditional(conditional) => {
                if let Condition::Look(look) = &conditional.condition {
                    look.branches.iter().for_each(|node| node.walk(visit));
                }
                conditional.yes.walk(visit);
                conditional.no.walk(visit);
            }
            _ => {}
        }
    }
}
