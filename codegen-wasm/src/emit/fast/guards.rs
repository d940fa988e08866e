//! Getting at operands, and leaving for the general forms when they are not as a fast path needs them.

use phpc_abi::layout::reference;
use phpc_abi::types::Tags;
use phpc_frontend::ir::{Operand, Var};

use crate::emit::Emitter;
use crate::emit::code::{Label, Odds};
use crate::emit::source::{Address, Source};
use crate::graph::Step;
use crate::infer::ty::Ty;

impl Emitter<'_> {
    /// The label of the general forms. Nothing may have been changed when it is taken.
    pub(super) fn slow(&mut self) -> Label {
        self.attempt.rejoins = true;
        self.throwing()
    }

    /// The same, for where they are sure to throw.
    fn throwing(&mut self) -> Label {
        self.attempt.guarded = true;
        self.attempt.slow.expect("a fast path with guards has its label")
    }

    /// Takes the general forms if the word on the stack is not zero.
    pub(super) fn slow_if(&mut self) {
        let slow = self.slow();
        self.code.branch_if(slow, Odds::Unlikely);
    }

    pub(super) fn slow_unless(&mut self) {
        self.code.op().i32_eqz();
        self.slow_if();
    }

    pub(super) fn take_slow(&mut self) {
        let slow = self.slow();
        self.code.branch(slow);
    }

    pub(super) fn throw_if(&mut self) {
        let slow = self.throwing();
        self.code.branch_if(slow, Odds::Unlikely);
    }

    /// Takes the general forms unless the value has one of the tags.
    pub(super) fn expect(&mut self, source: Source, tags: Tags) -> Option<Source> {
        if !source.ty.may_be(tags) {
            return None;
        }
        if !source.ty.is(tags) {
            self.push_has_tag(source, Tags::ALL.without(tags));
            self.slow_if();
        }
        Some(source.narrowed(tags))
    }

    /// Takes the general forms if dropping this count would free the value.
    pub(super) fn expect_shared(&mut self, source: Source) {
        self.when(source, Tags::COUNTED, |this, source| {
            let pointer = this.pointer(source);
            this.push_is_unshared(pointer);
            this.slow_if();
        });
    }

    /// Whether the step must release its operand, or move it.
    pub(super) fn owns(&self, step: &Step, index: usize) -> bool {
        step.takes(index) && !self.subject.is_frameless() && self.attempt.passed(step.operands[index]).is_none()
    }

    /// An operand, read through its reference if it is a variable that is apt to be one.
    pub(super) fn peek(&mut self, operand: Operand) -> Source {
        let source = self.source(operand);
        match operand {
            Operand::Var(var) if self.reads_through(var, source) => self.dereference(source),
            _ => source,
        }
    }

    pub(super) fn reads_through(&self, var: Var, source: Source) -> bool {
        source.ty.is(Tags::REF)
            || source.ty.may_be(Tags::REF) && self.subject.unit_function.often_reference[var.index()]
    }

    pub(super) fn dereference(&mut self, source: Source) -> Source {
        self.push_pointer(source);
        if source.ty.is(Tags::REF) {
            return Source::memory(Address::from(self.keep_word(), reference::VALUE), Ty::ANY);
        }
        self.code.op().i32_const(reference::VALUE as i32).i32_add();
        self.push_address(source.address().expect("a reference is in a slot"));
        self.push_has_tag(source, Tags::REF);
        self.code.op().select();
        Source::memory(Address::from(self.keep_word(), 0), Ty::ANY.rarely(source.ty.tags.and(Tags::UNDEF)))
    }

    /// The slot that a place operand stands for.
    pub(super) fn place(&mut self, operand: Operand) -> Source {
        match operand {
            Operand::Temp(temp) if self.holds_word(temp) => {
                Source::memory(Address::from(self.word_of(temp), 0), Ty::ALL)
            }
            _ => self.peek(operand),
        }
    }

    /// An operand that is neither unset nor a reference.
    pub(super) fn value(&mut self, operand: Operand) -> Option<Source> {
        let source = self.peek(operand);
        self.expect(source, Tags::ANY)
    }
}
