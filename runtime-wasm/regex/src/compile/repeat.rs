//! Quantifiers.

use super::facts::Length;
use super::{Compiler, LATER, Result};
use crate::ast::{Greed, Node, Repeat, UNBOUNDED};
use crate::program::{Inst, MEMOS, Pc, Run, Scan};
use crate::set::{ByteSet, CharSet};

impl<'a> Compiler<'a> {
    pub(super) fn repeat(&mut self, repeat: &'a Repeat, follow: ByteSet, leading: bool) -> Result {
        let &Repeat { min, max, greed, .. } = repeat;
        match &repeat.body {
            _ if max == 0 => Ok(()),
            Node::Char(c) => self.run(&CharSet::of(&[(*c, *c)]), (min, max), greed, follow, leading),
            Node::Set(set) => self.run(set, (min, max), greed, follow, leading),
            _ if greed == Greed::Possessive => self.atomic(|compiler| compiler.unroll(repeat, ByteSet::ALL)),
            _ => self.unroll(repeat, follow),
        }
    }

    fn run(&mut self, set: &CharSet, (min, max): Length, greed: Greed, follow: ByteSet, leading: bool) -> Result {
        // Where characters need not be counted, a set with all of the longer ones can be matched byte by byte.
        let members = match self.regex.utf {
            true if set.has_all_beyond_ascii() && min <= 1 && max == UNBOUNDED => Some(set.low),
            true if !set.is_ascii() => None,
            _ => Some(set.low),
        };
        let scan = match members {
            None => Scan::Characters(self.class(set)?),
            Some(ByteSet::ALL) => Scan::Everything,
            Some(_) => Scan::Bytes,
        };
        let (members, follow) = (members.unwrap_or(set.low & ByteSet::ASCII), follow & self.facts.character_starts());
        let has_one_end = min == max || set.first_bytes(self.regex.utf) & follow == ByteSet::EMPTY;
        let stops = if greed == Greed::Lazy && !has_one_end { !members | follow } else { !members };
        let table = self.table(members, follow, stops);
        let has_many_ends = !has_one_end && greed != Greed::Possessive && max == UNBOUNDED;
        let memo = (has_many_ends && self.scope.allows_memos && usize::from(self.memos) < MEMOS).then_some(self.memos);
        self.memos += u8::from(memo.is_some());
        let run = Run { table, min: min as u16, max, scan, leading, memo };
        match greed {
            Greed::Greedy if !has_one_end => self.regex.code.extend([Inst::Greedy(run), Inst::GiveBack(table)]),
            Greed::Lazy if !has_one_end => self.regex.code.extend([Inst::Lazy(run), Inst::TakeMore(run)]),
            _ => self.regex.code.push(Inst::Possessive { run, steps: 1 }),
        }
        Ok(())
    }

    /// Emits the choice between another iteration at `body` and the exit, which is to be landed.
    fn iterate_or_exit(&mut self, greed: Greed, body: Pc, first: ByteSet, follow: ByteSet) -> Pc {
        match greed {
            Greed::Lazy => self.split(follow, LATER, first, body),
            _ => self.split(first, body, follow, LATER),
        }
    }

    /// Emits the body of an endless loop. In one such as `(?:[^"\\]|\\.)*"`, a character that only one branch can take and
    /// that cannot end the loop is taken together with all of its kind that follow.
    fn loop_body(&mut self, body: &'a Node, first: ByteSet, follow: ByteSet) -> Result {
        let Node::Alternatives(branches) = body else { return self.node(body, first | follow) };
        let first_of = |branch| self.facts.first(branch).before(ByteSet::ALL);
        let (mut seen, mut contested) = (follow, ByteSet::EMPTY);
        for bytes in branches.iter().map(first_of) {
            (contested, seen) = (contested | seen & bytes, seen | bytes);
        }
        let (utf, follow) = (self.regex.utf, first | follow);
        self.choose(&self.openings(branches, follow), &mut |compiler, index| match &branches[index] {
            Node::Set(set) if set.first_bytes(utf) & contested == ByteSet::EMPTY => {
                compiler.run(set, (1, UNBOUNDED), Greed::Possessive, follow, false)
            }
            branch => compiler.node(branch, follow),
        })
    }

    fn unroll(&mut self, repeat: &'a Repeat, follow: ByteSet) -> Result {
        let Repeat { ref body, min, max, greed } = *repeat;
        let first = self.facts.first(body).before(follow);
        let after = |iteration: u32| if iteration == max { follow } else { first | follow };
        let copies = if max == UNBOUNDED { min.saturating_sub(1) } else { max };
        let mut exits = Vec::new();
        for iteration in 1..=copies {
            if iteration > min {
                exits.push(self.iterate_or_exit(greed, self.here() + 1, first, follow));
            }
            self.node(body, after(iteration))?;
        }
        if max == UNBOUNDED {
            if min == 0 {
                exits.push(self.iterate_or_exit(greed, self.here() + 1, first, follow));
            }
            let top = self.here();
            // An iteration that matches nothing ends the loop.
            let entered_at = (!self.facts.always_advances(body)).then(|| self.new_register());
            self.regex.code.extend(entered_at.map(Inst::Save));
            self.without_memos(|compiler| compiler.loop_body(body, first, follow))?;
            exits.extend(entered_at.map(|register| self.emit(Inst::IfAt(register, LATER))));
            exits.push(self.iterate_or_exit(greed, top, first, follow));
        }
        self.land_all(exits);
        Ok(())
    }
}
