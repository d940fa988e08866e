//! Newline conventions. The matcher knows only LF; the others are spelled out with lookarounds.

use crate::ast::{Assertion, Node};
use crate::set::CharSet;

pub const VERTICAL_SPACE: &[(u32, u32)] = &[(0x0a, 0x0d), (0x85, 0x85), (0x2028, 0x2029)];

#[derive(Clone, Copy, PartialEq)]
pub enum Newline {
    Lf,
    Cr,
    Nul,
    CrLf,
    AnyCrLf,
    Any,
}

fn cr_lf() -> Node {
    Node::Sequence(vec![Node::Char(0x0d), Node::Char(0x0a)])
}

impl Newline {
    /// The characters that are a newline on their own.
    fn characters(self) -> &'static [(u32, u32)] {
        match self {
            Self::Lf => &[(0x0a, 0x0a)],
            Self::Cr => &[(0x0d, 0x0d)],
            Self::Nul => &[(0, 0)],
            Self::CrLf => &[],
            Self::AnyCrLf => &[(0x0a, 0x0a), (0x0d, 0x0d)],
            Self::Any => VERTICAL_SPACE,
        }
    }

    pub fn ends_with(self, c: u32) -> bool {
        self == Self::CrLf && c == 0x0a || self.characters().iter().any(|&(first, last)| (first..=last).contains(&c))
    }

    fn forms(self) -> Vec<Node> {
        let pair = matches!(self, Self::CrLf | Self::AnyCrLf | Self::Any).then(cr_lf);
        pair.into_iter().chain([Node::set(CharSet::of(self.characters()).finish(false))]).collect()
    }

    /// One whole newline.
    pub fn sequence(self) -> Node {
        Node::Atomic(Box::new(Node::either(self.forms())))
    }

    pub fn other_character(self) -> Node {
        let other = Node::set(CharSet::of(self.characters()).finish(true));
        if self == Self::CrLf { Node::Sequence(vec![Node::look(false, true, vec![cr_lf()]), other]) } else { other }
    }

    pub fn line_start(self) -> Node {
        if self == Self::Lf {
            return Node::Assert(Assertion::LineStart);
        }
        let mut excluded = vec![Node::Assert(Assertion::SubjectEnd)];
        if matches!(self, Self::AnyCrLf | Self::Any) {
            excluded.push(Node::Sequence(vec![Node::look(true, false, vec![Node::Char(0x0d)]), Node::Char(0x0a)]));
        }
        let inner = Node::Sequence(vec![Node::look(true, false, self.forms()), Node::look(false, true, excluded)]);
        Node::look(false, false, vec![Node::Assert(Assertion::SubjectStart), inner])
    }

    pub fn line_end(self) -> Node {
        if self == Self::Lf {
            return Node::Assert(Assertion::LineEnd);
        }
        Node::look(false, false, vec![Node::Assert(Assertion::SubjectEnd), self.sequence()])
    }

    pub fn last_line_end(self) -> Node {
        if self == Self::Lf {
            return Node::Assert(Assertion::SubjectEndOrFinalNewline);
        }
        let end = || Node::Assert(Assertion::SubjectEnd);
        Node::look(false, false, vec![end(), Node::Sequence(vec![self.sequence(), end()])])
    }
}
