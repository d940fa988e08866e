//! Captures, atomic groups, lookarounds, conditions, subroutines and verbs.
//!
//! Inside an atomic group or an assertion the follow set is everything: the first way to match it is final, whatever
//! comes next.

use super::branches::Opening;
use super::{Compiler, LATER, Result};
use crate::ast::{Condition, Conditional, Look, Node, Reference, Verb};
use crate::program::{Inst, Pc, Subroutine};
use crate::set::ByteSet;

/// What verbs act on: the whole pattern, a subroutine or an assertion.
#[derive(Default)]
pub struct Scope {
    /// The group that is being compiled as a subroutine.
    subroutine: Option<u32>,
    /// The instructions that close the open groups.
    open_groups: Vec<Inst>,
    /// The jumps of `(*ACCEPT)`, to be landed at the end of the scope.
    accepts: Vec<Pc>,
    /// The choice that `(*COMMIT)`, `(*PRUNE)` and `(*SKIP)` fall back to, if they do not end the attempt.
    confinement: Option<Pc>,
    /// The choice that `(*THEN)` falls back to.
    alternative: Option<Pc>,
    /// A run here is entered again only after all its exits have failed, and they would fail again.
    pub allows_memos: bool,
}

impl<'a> Compiler<'a> {
    pub(super) fn whole_pattern(&mut self) -> Result {
        let scope = Scope { allows_memos: !self.facts.depends_on_path, ..Scope::default() };
        self.scoped(scope, |compiler| compiler.node(&compiler.facts.pattern.root, ByteSet::ALL))?;
        self.emit(Inst::Match);
        while let Some(&group) = self.called.get(self.regex.subroutines.len()) {
            self.subroutine(group)?;
        }
        Ok(())
    }

    fn scoped(&mut self, scope: Scope, body: impl FnOnce(&mut Self) -> Result) -> Result {
        let outer = std::mem::replace(&mut self.scope, scope);
        body(self)?;
        let inner = std::mem::replace(&mut self.scope, outer);
        self.land_all(inner.accepts);
        Ok(())
    }

    pub(super) fn call(&mut self, reference: Reference) -> Inst {
        let group = self.facts.pattern.references[reference][0];
        let index = self.called.iter().position(|&called| called == group).unwrap_or_else(|| {
            self.called.push(group);
            self.called.len() - 1
        });
        Inst::Call(index as u32)
    }

    fn subroutine(&mut self, group: u32) -> Result {
        let body = self.facts.bodies[group as usize];
        let (entry, first_register) = (self.here(), self.regex.registers);
        let confinement = self.facts.has_control_verbs.then(|| self.choice(Inst::Fail));
        let scope = Scope { subroutine: Some(group), confinement, alternative: confinement, ..Scope::default() };
        self.scoped(scope, |compiler| compiler.node(body, ByteSet::ALL))?;
        self.emit(Inst::Return);
        let mut last_group = group;
        body.walk(&mut |node| {
            if let Node::Capture(inner, _) = node {
                last_group = last_group.max(*inner);
            }
        });
        let registers = [2 * (group + 1)..2 * (last_group + 1), first_register..self.regex.registers];
        self.regex.subroutines.push(Subroutine { entry, registers });
        Ok(())
    }

    /// Emits a choice that runs `on_failure`, and returns where that is.
    fn choice(&mut self, on_failure: Inst) -> Pc {
        self.emit(Inst::Choice);
        self.emit(on_failure)
    }

    pub(super) fn capture(&mut self, group: u32, body: &'a Node, follow: ByteSet) -> Result {
        let (start, close) = if self.facts.has_backreferences {
            let start = self.new_register();
            (start, Inst::Close { group, start })
        } else {
            (2 * group, Inst::Save(2 * group + 1))
        };
        self.emit(Inst::Save(start));
        self.scope.open_groups.push(close);
        self.node(body, follow)?;
        self.scope.open_groups.pop();
        self.emit(close);
        Ok(())
    }

    pub(super) fn without_memos(&mut self, body: impl FnOnce(&mut Self) -> Result) -> Result {
        let outer = std::mem::take(&mut self.scope.allows_memos);
        body(self)?;
        self.scope.allows_memos = outer;
        Ok(())
    }

    pub(super) fn atomic(&mut self, body: impl FnOnce(&mut Self) -> Result) -> Result {
        let choice = self.choice(Inst::Fail);
        self.without_memos(body)?;
        self.emit(Inst::Cut { choice, rewind: false });
        Ok(())
    }

    pub(super) fn alternative(&mut self, body: impl FnOnce(&mut Self) -> Result) -> Result {
        let outer = self.scope.alternative;
        if self.facts.has_then {
            self.scope.alternative = Some(self.choice(Inst::Fail));
        }
        body(self)?;
        self.scope.alternative = outer;
        Ok(())
    }

    pub(super) fn lookaround(&mut self, look: &'a Look) -> Result {
        if let [only] = &look.branches[..]
            && let Some(bytes) = self.facts.single_byte(only)
        {
            let table = self.set_table(bytes);
            self.emit(Inst::Peek { table, behind: look.behind, negated: look.negated });
        } else if look.negated {
            let unmatched = self.test(look, Inst::Jump(LATER), true)?;
            self.emit(Inst::Fail);
            self.land(unmatched);
        } else if look.atomic {
            self.test(look, Inst::Fail, false)?;
        } else {
            let start = self.new_register();
            self.emit(Inst::Save(start));
            let scope = Scope { subroutine: self.scope.subroutine, ..Scope::default() };
            self.scoped(scope, |compiler| compiler.look_branches(look))?;
            self.emit(Inst::Restore(start));
        }
        Ok(())
    }

    /// Emits the body of a lookaround, which goes on from where it began if it matches and runs `unmatched` if not.
    fn test(&mut self, look: &'a Look, unmatched: Inst, confines_verbs: bool) -> Result<Pc> {
        let choice = self.choice(unmatched);
        let Scope { subroutine, confinement, .. } = self.scope;
        let confinement = if confines_verbs { Some(choice) } else { confinement };
        let scope = Scope { subroutine, confinement, alternative: Some(choice), ..Scope::default() };
        self.scoped(scope, |compiler| compiler.look_branches(look))?;
        self.emit(Inst::Cut { choice, rewind: true });
        Ok(choice)
    }

    fn look_branches(&mut self, look: &'a Look) -> Result {
        if !look.behind {
            return self.alternatives(&look.branches, ByteSet::ALL);
        }
        self.choose(&vec![Opening::anything(); look.branches.len()], &mut |compiler, index| {
            let branch = &look.branches[index];
            let (min, max) = compiler.facts.lookbehind_length(look, branch)?;
            let end = (min != max).then(|| compiler.new_register());
            compiler.regex.code.extend(end.map(Inst::Save));
            compiler.regex.code.extend([Inst::Back { min, max }, Inst::BackLess]);
            compiler.node(branch, ByteSet::ALL)?;
            if let Some(end) = end {
                compiler.regex.code.extend([Inst::IfAt(end, compiler.here() + 2), Inst::Fail]);
            }
            Ok(())
        })
    }

    pub(super) fn conditional(&mut self, conditional: &'a Conditional, follow: ByteSet) -> Result {
        let Conditional { condition, yes, no } = conditional;
        let (otherwise, first, second) = match condition {
            Condition::Constant(holds) => return self.node(if *holds { yes } else { no }, follow),
            Condition::InCall(groups) => {
                let is_meant =
                    |group| groups.is_none_or(|groups| self.facts.pattern.references[groups].contains(&group));
                return self.node(if self.scope.subroutine.is_some_and(is_meant) { yes } else { no }, follow);
            }
            Condition::Captured(groups) => {
                (self.emit(Inst::IfCaptured { groups: *groups as u32, otherwise: LATER }), yes, no)
            }
            Condition::Look(look) if look.negated => (self.test(look, Inst::Jump(LATER), true)?, no, yes),
            Condition::Look(look) => (self.test(look, Inst::Jump(LATER), true)?, yes, no),
        };
        self.node(first, follow)?;
        let exit = self.emit(Inst::Jump(LATER));
        self.land(otherwise);
        self.node(second, follow)?;
        self.land(exit);
        Ok(())
    }

    pub(super) fn verb(&mut self, verb: Verb, mark: Option<u32>) {
        self.regex.code.extend(mark.filter(|_| verb != Verb::Skip).map(Inst::Mark));
        let on_backtrack = match (verb, mark) {
            (Verb::Mark, Some(mark)) if self.facts.has_skip_to_mark => Inst::Marked(mark),
            (Verb::Mark, _) => return,
            (Verb::Fail, _) => return self.regex.code.push(Inst::Fail),
            (Verb::Accept, _) => {
                self.regex.code.extend(self.scope.open_groups.iter().rev());
                let jump = self.emit(Inst::Jump(LATER));
                return self.scope.accepts.push(jump);
            }
            (Verb::Then, _) => self.scope.alternative.map_or(Inst::Prune, Inst::Unwind),
            (Verb::Skip, Some(mark)) => Inst::SkipToMark(mark),
            (Verb::Skip, None) => self.scope.confinement.map_or(Inst::Skip, Inst::Unwind),
            (Verb::Prune, _) => self.scope.confinement.map_or(Inst::Prune, Inst::Unwind),
            (Verb::Commit, _) => self.scope.confinement.map_or(Inst::Commit, Inst::Unwind),
        };
        self.choice(on_backtrack);
    }
}
