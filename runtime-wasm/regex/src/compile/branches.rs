//! Alternatives.

use super::{Compiler, LATER, Result};
use crate::ast::Node;
use crate::program::{Branch, Fork, Inst};
use crate::set::ByteSet;
use crate::table::Word;

/// What an alternative starts with.
#[derive(Clone, Copy)]
pub struct Opening {
    first: ByteSet,
    head: Word,
}

impl Opening {
    pub fn anything() -> Self {
        Self { first: ByteSet::ALL, head: Word::default() }
    }
}

/// Emits the alternative with this index.
type Emit<'e, 'a> = &'e mut dyn FnMut(&mut Compiler<'a>, usize) -> Result;

impl<'a> Compiler<'a> {
    pub(super) fn openings(&self, branches: &[Node], follow: ByteSet) -> Vec<Opening> {
        let head = |branch| if branches.len() > 2 { Word::of(&self.facts.head(branch)) } else { Word::default() };
        let opening = |branch| Opening { first: self.facts.first(branch).before(follow), head: head(branch) };
        branches.iter().map(opening).collect()
    }

    pub(super) fn alternatives(&mut self, branches: &'a [Node], follow: ByteSet) -> Result {
        self.choose(&self.openings(branches, follow), &mut |compiler, index| compiler.node(&branches[index], follow))
    }

    pub(super) fn choose(&mut self, openings: &[Opening], branch: Emit<'_, 'a>) -> Result {
        match openings {
            [_] => branch(self, 0),
            [one, other] => {
                let split = self.split(one.first, self.here() + 1, other.first, LATER);
                self.alternative(|compiler| branch(compiler, 0))?;
                let exit = self.emit(Inst::Jump(LATER));
                self.land(split);
                self.alternative(|compiler| branch(compiler, 1))?;
                self.land(exit);
                Ok(())
            }
            _ => self.forks(openings, branch),
        }
    }

    /// The last branch of each full fork leads to the next fork.
    fn forks(&mut self, openings: &[Opening], branch: Emit<'_, 'a>) -> Result {
        let (mut exits, mut done) = (Vec::new(), 0);
        for group in openings.chunks(Fork::BRANCHES - 1) {
            let id = self.regex.forks.len();
            self.regex.forks.push(Fork { candidates: Box::new([0; 256]), branches: Vec::new() });
            self.regex.code.extend([Inst::Fork(id as u32), Inst::NextBranch(id as u32)]);
            for &opening in group {
                self.add_branch(id, opening);
                self.alternative(|compiler| branch(compiler, done))?;
                done += 1;
                if done < openings.len() {
                    exits.push(self.emit(Inst::Jump(LATER)));
                }
            }
            if let Some(first) = openings[done..].iter().map(|opening| opening.first).reduce(|all, one| all | one) {
                self.add_branch(id, Opening { first, ..Opening::anything() });
            }
        }
        self.land_all(exits);
        Ok(())
    }

    fn add_branch(&mut self, fork: usize, Opening { first, head }: Opening) {
        let start = self.here();
        let Fork { candidates, branches } = &mut self.regex.forks[fork];
        first.bytes().for_each(|byte| candidates[usize::from(byte)] |= 1 << branches.len());
        branches.push(Branch { head, start });
    }
}
