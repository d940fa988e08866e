//! Handing over a fast path's result, and settling the counts of its operands.

use phpc_abi::types::Tags;
use phpc_frontend::ir::Temp;

use super::Passed;
use crate::emit::Emitter;
use crate::emit::source::{Address, Source};
use crate::graph::Step;
use crate::infer::ty::Ty;

#[derive(Clone, Copy, Default)]
pub enum Destination {
    #[default]
    Unwanted,
    Slot(u32, Ty),
    /// A later step of the group. `merged` is where several paths leave the value.
    Next {
        temp: Temp,
        ty: Ty,
        merged: Option<Source>,
    },
}

impl Destination {
    pub fn slot(self) -> Option<(u32, Ty)> {
        if let Self::Slot(slot, ty) = self { Some((slot, ty)) } else { None }
    }

    pub fn ty(self) -> Ty {
        match self {
            Self::Unwanted => Ty::ANY,
            Self::Slot(_, ty) | Self::Next { ty, .. } => ty,
        }
    }

    pub fn is_passed(self) -> bool {
        matches!(self, Self::Next { .. })
    }
}

impl Emitter<'_> {
    /// Makes a value the step's result, without counting it.
    pub(super) fn give(&mut self, source: Source) {
        let Some(source) = self.attempt.bet.map_or(Some(source), |tags| self.expect(source, tags)) else {
            return self.take_slow();
        };
        match self.attempt.result {
            Destination::Unwanted => {}
            Destination::Slot(slot, ty) => self.put(slot, ty, source),
            Destination::Next { merged: Some(merged), .. } => self.transfer(merged, source),
            Destination::Next { temp, ty, merged: None } => {
                let known = ty.rarely(Tags::UNDEF | Tags::REF).only(source.ty.tags);
                let ty = if known.is_never() { source.ty } else { known };
                self.attempt.passed.push((temp, Passed::Value(Source { ty, ..source })));
            }
        }
    }

    /// Comes before paths that each give a boolean or a number with one of the tags.
    pub(super) fn merge_results(&mut self, tags: Tags) {
        if let Destination::Next { temp, ty, .. } = self.attempt.result {
            let merged = self.scratch(if ty.may_be(tags) { ty.only(tags) } else { Ty::of(tags) });
            self.attempt.passed.push((temp, Passed::Value(merged)));
            self.attempt.result = Destination::Next { temp, ty, merged: Some(merged) };
        }
    }

    /// A slot whose value is to be the step's result. A step that it is passed to will test its tag anyway.
    pub(super) fn readable(&mut self, slot: Source) -> Option<Source> {
        let slot = slot.narrowed(self.attempt.result.ty().tags | Tags::UNDEF | Tags::REF);
        if self.attempt.result.is_passed() { Some(slot) } else { self.expect(slot, Tags::ANY) }
    }

    pub(super) fn give_copy(&mut self, source: Source) {
        match self.attempt.result {
            Destination::Slot(_, ty) if source.ty.only(ty.tags).may_be(Tags::COUNTED) => {
                let source = self.hold(source.narrowed(ty.tags));
                self.give(source);
                self.adjust_count(source, 1);
            }
            _ => self.give(source),
        }
    }

    /// Makes the boolean, integer or float on the stack the step's result.
    pub(super) fn give_top(&mut self, tags: Tags) {
        let kept = self.keep(tags);
        self.give(kept);
    }

    /// Makes the class or place on the stack the step's result.
    pub(super) fn give_word(&mut self, step: &Step) {
        match step.result {
            Some(temp) if self.attempt.result.is_passed() => {
                let local = self.keep_word();
                self.attempt.passed.push((temp, Passed::Word(local)));
            }
            Some(temp) => {
                let local = self.word_of(temp);
                self.code.op().local_set(local);
            }
            None => _ = self.code.op().drop(),
        }
    }

    /// Gives an operand as the step's result.
    pub(super) fn give_operand(&mut self, step: &Step, index: usize, source: Source) {
        match self.attempt.result {
            Destination::Slot(..) if self.owns(step, index) => {
                self.give(source);
                self.account_for(step, index, source);
            }
            Destination::Unwanted => self.finish_with(step, index, source),
            _ => self.give_copy(source),
        }
    }

    /// Drops the count of a slot that passed [`Self::expect_shared`].
    pub(super) fn drop_shared(&mut self, source: Source) {
        self.when(source, Tags::COUNTED, |this, source| {
            this.adjust_count(source, -1);
            this.clear(source.address().expect("an owned value is in a slot"));
        });
    }

    /// The last guard of a step that only looks at an operand, and its release if the step owns it.
    pub(super) fn finish_with(&mut self, step: &Step, index: usize, source: Source) {
        if self.owns(step, index) {
            self.when(source, Tags::COUNTED, |this, source| {
                if this.frees_string(source) {
                    return this.drop_or_free_string(source, |_| {});
                }
                this.expect_shared(source);
                this.drop_shared(source);
            });
        }
    }

    /// Strings are often made for one use, and freeing one can run no destructor.
    fn frees_string(&self, source: Source) -> bool {
        !self.speculating && source.address().is_some() && source.ty.likely(Tags::COUNTED).intersects(Tags::STR)
    }

    /// Releases the counted value in a slot. The last count of anything but a string takes the general forms, as may
    /// `guard`.
    pub(super) fn drop_or_free_string(&mut self, source: Source, guard: impl FnOnce(&mut Self)) {
        let guards = |this: &mut Self| {
            this.expect(source, Tags::STR);
            guard(this);
        };
        self.drop_or_free(source, guards, |this| _ = this.code.op().drop());
    }

    /// Accounts for a copy of an operand that has been stored: it was moved if the step owns it.
    pub(super) fn account_for(&mut self, step: &Step, index: usize, source: Source) {
        match source.address() {
            Some(slot) if self.owns(step, index) && source.ty.may_be(Tags::COUNTED) => self.clear(slot),
            _ => self.adjust_count(source, 1),
        }
    }

    /// An operand that is about to be stored, safe from whatever else is stored first.
    pub(super) fn storable(&mut self, step: &Step, index: usize, source: Source) -> Source {
        let is_borrowed = !self.owns(step, index) && source.ty.may_be(Tags::COUNTED);
        if is_borrowed || self.attempt.passed(step.operands[index]).is_some() { self.hold(source) } else { source }
    }

    pub(super) fn store_operand(&mut self, step: &Step, index: usize, address: Address, source: Source) {
        if self.owns(step, index) {
            self.store(address, source);
            self.account_for(step, index, source);
        } else {
            self.store_copy(address, source);
        }
    }

    /// The last guard of an assignment to a slot, which may have any of `tags`, and the release of its old value.
    /// `new` is [`Self::storable`].
    pub(super) fn release_old(&mut self, old: Source, tags: Tags, new: Source) -> Option<()> {
        if self.subject.is_frameless() {
            return Some(());
        }
        let old = if tags.intersects(Tags::UNDEF) { old } else { self.expect(old, tags | Tags::REF)? };
        self.when(old, Tags::COUNTED, |this, old| {
            let Some(old) = this.expect(old, tags) else { return this.take_slow() };
            if this.frees_string(old) && new.ty.likely(Tags::ANY).intersects(Tags::STR) {
                // A borrowed value may be this very one.
                return this.drop_or_free_string(old, |this| {
                    if new.address().is_none() {
                        this.push_pointer(old);
                        this.push_pointer(new);
                        this.code.op().i32_eq();
                        this.slow_if();
                    }
                });
            }
            let old = Source::local(this.pointer(old), old.ty.tags);
            this.expect_shared(old);
            this.adjust_count(old, -1);
        });
        Some(())
    }

    /// Stores a [`Self::storable`] operand in a slot that holds nothing, and gives it as the step's result too.
    pub(super) fn fill(&mut self, step: &Step, index: usize, slot: Address, value: Source) {
        self.give_copy(value);
        self.store_operand(step, index, slot, value);
    }
}
