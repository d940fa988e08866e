//! Emits each group of steps: its fast path, and behind that its general forms.

use phpc_frontend::ir::{BlockId, Operand, Terminator};

use super::Emitter;
use super::fast::Attempt;
use crate::graph::{Group, Step, groups};

impl Emitter<'_> {
    /// Says whether the end of the block can be reached.
    pub fn emit_steps(&mut self, block: BlockId) -> bool {
        let mut rest = &self.subject.graph().node(block).steps[..];
        while let Some(first) = rest.first() {
            let length = self.emit_longest_group(rest, block);
            if length.is_none() && !self.emit_general(first) {
                return false;
            }
            rest = &rest[length.unwrap_or(1)..];
        }
        true
    }

    fn emit_general(&mut self, step: &Step) -> bool {
        let effect = self.subject.effect(&self.state, step);
        self.general(step, &effect);
        self.locals.free_scratch();
        self.subject.apply(&mut self.state, step, &effect);
        !effect.result.is_never()
    }

    fn emit_longest_group(&mut self, steps: &[Step], block: BlockId) -> Option<usize> {
        let mut groups = if self.subject.optimized() { groups(steps) } else { Vec::new() };
        while let Some(group) = groups.pop() {
            let tested = group.steps[group.last].result.map(Operand::Temp).filter(|_| group.steps.len() == steps.len());
            let exit = &self.subject.graph().node(block).exit;
            let decides = matches!(exit, Terminator::Branch { condition, .. } if Some(*condition) == tested);
            match self.emit_group(group, decides.then_some(block)) {
                Ok(()) => return Some(group.steps.len()),
                Err(failed) => groups.retain(|shorter| shorter.last <= failed),
            }
        }
        None
    }

    /// `deciding` is the block that branches on the group's result. Fails with a step that has no fast path.
    fn emit_group(&mut self, group: Group, deciding: Option<BlockId>) -> Result<(), usize> {
        let (mark, line, before) = (self.code.mark(), self.known_line, self.state.clone());
        let (done, slow) = (self.code.block(), self.code.block());
        self.attempt = Attempt::new(slow);
        let outcome = self.fast_paths(group);
        let Attempt { guarded, rejoins, .. } = std::mem::take(&mut self.attempt);
        self.locals.free_scratch();
        if outcome.is_err() || !guarded || !self.repays_guards(&group.steps[group.last]) {
            self.code.rewind(mark);
            (self.known_line, self.state) = (line, before);
            outcome?;
            // No guard is kept, but one may be emitted on the way and dropped again.
            self.attempt = Attempt::new(self.exits().failure);
            let outcome = if guarded { Err(group.last) } else { self.fast_paths(group) };
            self.attempt = Attempt::default();
            self.locals.free_scratch();
            return outcome;
        }
        match deciding {
            // Engines do not thread a jump through the merge with the general forms.
            Some(block) if rejoins => self.emit_exit(block),
            _ => self.code.branch(done),
        }
        self.code.end();
        let fast_line = std::mem::replace(&mut self.known_line, line);
        self.state = before;
        let was_cold = std::mem::replace(&mut self.code.is_cold, true);
        group.steps.iter().for_each(|step| _ = self.emit_general(step));
        self.code.is_cold = was_cold;
        if !rejoins {
            self.code.op().unreachable();
        }
        self.known_line = fast_line.filter(|_| !rejoins || fast_line == self.known_line);
        self.code.end();
        Ok(())
    }

    pub fn fast_paths(&mut self, group: Group) -> Result<(), usize> {
        for (index, step) in group.steps.iter().enumerate() {
            let effect = self.subject.effect(&self.state, step);
            let later = &group.steps[index + 1..];
            let found = match index.cmp(&group.last) {
                _ if effect.result.is_never() => None,
                std::cmp::Ordering::Less => self.passing_fast_path(step, &effect, later),
                std::cmp::Ordering::Equal => self.final_fast_path(step, &effect),
                std::cmp::Ordering::Greater => self.release_after_group(step),
            };
            found.ok_or(index)?;
            self.subject.apply(&mut self.state, step, &effect);
        }
        Ok(())
    }
}
