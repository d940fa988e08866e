//! Copying, assigning and checking variables.

use phpc_abi::decl::{TypeDecl, flag, keyword};
use phpc_abi::layout::reference;
use phpc_abi::ops::Op;
use phpc_abi::primitives::Primitive;
use phpc_abi::types::Tags;
use phpc_frontend::ir::{Operand, Var};

use super::arithmetic::Sink;
use crate::emit::Emitter;
use crate::emit::code::{Odds, at};
use crate::emit::source::{Address, Source};
use crate::graph::Step;
use crate::infer::transfer::Effect;
use crate::infer::ty::{Repr, Ty};

/// The variable that is the step's first operand, with its type afterwards.
pub fn target(effect: &Effect) -> Option<(Var, Ty)> {
    effect.writes.first().copied()
}

impl Emitter<'_> {
    /// For a step that gives its operand unchanged if that has one of the tags.
    pub(super) fn move_if(&mut self, step: &Step, tags: Tags) -> Option<()> {
        let source = self.peek(step.operands[0]);
        let value = self.expect(source, tags).filter(|_| source.ty.likely(Tags::ANY).intersects(tags))?;
        self.give_operand(step, 0, value);
        Some(())
    }

    /// The slot behind a variable that is apt to be a reference, provided that no declared type constrains it.
    fn unconstrained(&mut self, variable: Source) -> Source {
        self.when(variable, Tags::REF, |this, reference| {
            this.push_pointer(reference);
            this.code.op().i32_load(at(reference::TYPE_SOURCES));
            this.slow_if();
        });
        self.dereference(variable)
    }

    /// A variable that will not be read. Where it is taken to be unset, its slot may still have a scalar.
    pub fn overwritten(&mut self, var: Var) -> Source {
        let old = self.source(Operand::Var(var));
        let stale = if old.ty.may_be(Tags::UNDEF) { Tags::ALL.without(Tags::COUNTED) } else { Tags::NONE };
        Source { ty: old.ty.rarely(stale), ..old }
    }

    pub(super) fn assign(&mut self, step: &Step, effect: &Effect) -> Option<()> {
        let (var, ty) = target(effect)?;
        let value = self.peek(step.operands[1]);
        let value = self.expect(value, effect.bet.unwrap_or(Tags::ANY))?;
        let value = self.storable(step, 1, value);
        let old = self.overwritten(var);
        if self.reads_through(var, old) {
            let old = self.unconstrained(old);
            self.release_old(old, Tags::ANY | Tags::UNDEF, value)?;
            self.fill(step, 1, old.address()?, value);
            return Some(());
        }
        self.release_old(old, Tags::ANY | Tags::UNDEF, value)?;
        if old.ty.may_be(Tags::COUNTED) && ty.repr() != Repr::Slot {
            self.clear(Address::of_slot(var.0));
        }
        self.give_copy(value);
        self.put(var.0, ty, value);
        self.account_for(step, 1, value);
        Some(())
    }

    pub(super) fn update_variable(&mut self, step: &Step, effect: &Effect) -> Option<()> {
        let (var, ty) = target(effect)?;
        let old = self.source(Operand::Var(var));
        if self.reads_through(var, old) {
            let old = self.unconstrained(old);
            return self.update(step, old, Sink::Slot(old.address()?));
        }
        self.update(step, old, Sink::Variable(var, ty))
    }

    /// The reference in a variable whose slot is up to date, made if there is none.
    pub(super) fn make_reference(&mut self, var: Var, line: u32) -> Source {
        let variable = self.source(Operand::Var(var));
        if !variable.ty.is(Tags::REF) {
            self.set_line(line);
            self.push_address(Address::of_slot(var.0));
            self.call_primitive(Primitive::Reference);
            return Source::local(self.keep_word(), Tags::REF);
        }
        variable
    }

    pub(super) fn share_reference(&mut self, step: &Step) -> Option<()> {
        let Operand::Var(var) = step.operands[0] else { return None };
        self.spill(var.0, self.state.variable(var));
        let reference = self.make_reference(var, step.line);
        self.give_copy(reference);
        Some(())
    }

    pub(super) fn bind_reference(&mut self, step: &Step, effect: &Effect) -> Option<()> {
        let (var, _) = target(effect).filter(|_| step.result.is_none())?;
        let (old, reference) = (self.overwritten(var), self.source(step.operands[1]));
        let reference = self.expect(reference, Tags::REF)?;
        self.expect(old, Tags::ALL.without(Tags::COUNTED))?;
        self.store_operand(step, 1, Address::of_slot(var.0), reference);
        Some(())
    }

    pub(super) fn static_reference(&mut self, step: &Step) -> Option<()> {
        matches!(step.operands[1], Operand::Literal(_) | Operand::Absent).then_some(())?;
        let cache = self.cache(step);
        let reference = self.expect_filled(cache);
        self.give_copy(Source::local(reference, Tags::REF));
        Some(())
    }

    pub(super) fn stash(&mut self, step: &Step, effect: &Effect) -> Option<()> {
        let (var, ty) = target(effect)?;
        let (old, value) = (self.overwritten(var), self.source(step.operands[1]));
        self.expect(old, Tags::ALL.without(Tags::COUNTED))?;
        let value = self.expect(value, Tags::ANY)?;
        self.put(var.0, ty, value);
        self.account_for(step, 1, value);
        Some(())
    }

    pub(super) fn unstash(&mut self, step: &Step) -> Option<()> {
        let Operand::Var(var) = step.operands[0] else { return None };
        let old = self.source(step.operands[0]);
        self.attempt.result.slot()?;
        self.when(old, Tags::UNDEF, |this, _| this.give(Source::NULL));
        self.when(old, Tags::ANY_OR_REF, Self::give);
        self.clear(Address::of_slot(var.0));
        Some(())
    }

    pub(super) fn unset(&mut self, step: &Step) -> Option<()> {
        let Operand::Var(var) = step.operands[0] else { return None };
        let old = self.overwritten(var);
        self.expect_shared(old);
        self.adjust_count(old, -1);
        self.clear(Address::of_slot(var.0));
        Some(())
    }

    pub(super) fn discard(&mut self, step: &Step) -> Option<()> {
        let Operand::Temp(_) = step.operands[0] else { return None };
        if !self.owns(step, 0) {
            return Some(());
        }
        let (source, line) = (self.source(step.operands[0]), self.known_line);
        if self.speculating {
            self.finish_with(step, 0, source);
            return Some(());
        }
        // Not the general form, which would read the slot as a value: it may be a callee, an iterator or unset.
        self.when(source, Tags::COUNTED, |this, source| {
            let released = this.is_hot().then(|| this.code.block());
            if let Some(released) = released {
                let pointer = this.pointer(source);
                this.push_is_unshared(pointer);
                this.code.op().i32_eqz();
                this.code.begin_if(Odds::Even);
                this.adjust_count(Source::local(pointer, source.ty.tags), -1);
                this.clear(source.address().expect("an owned value is in a slot"));
                this.code.branch(released);
                this.code.end();
            }
            this.release(source, step.line);
            released.inspect(|_| this.code.end());
        });
        self.known_line = line.filter(|&line| line == step.line || !source.ty.may_be(Tags::COUNTED));
        Some(())
    }

    pub fn release(&mut self, source: Source, line: u32) {
        self.set_line(line);
        self.call_op_with(Op::Release, &[], source.address());
        self.fail_if();
    }

    /// Takes the general form unless the value passes as it is, by its tag or by the class in the step's cache.
    fn expect_declared(&mut self, step: &Step, source: Source, declared: &TypeDecl) -> Option<Source> {
        let accepted = declared.accepted_tags();
        let by_class = declared.possible_tags().without(accepted).and(Tags::OBJECT);
        let source = self.expect(source, accepted | by_class)?;
        self.when(source, by_class, |this, object| {
            let class = this.class_of(object);
            if declared.keywords & keyword::STATIC != 0
                && declared.classes.is_empty()
                && this.push_called_class().is_some()
            {
                this.code.op().local_get(class).i32_ne();
                return this.slow_if();
            }
            let cache = this.cache(step);
            this.push_relation(class, cache);
            this.slow_if();
        });
        Some(source)
    }

    pub(super) fn check_param(&mut self, step: &Step, effect: &Effect) -> Option<()> {
        let (var, ty) = target(effect)?;
        let declared = self.subject.function().signature.params[step.immediate(1) as usize].ty.as_ref()?;
        let (variable, value) = (self.source(step.operands[0]), self.peek(step.operands[0]));
        let passed = self.expect_declared(step, value, declared)?;
        if !self.reads_through(var, variable) {
            let home = self.home(var.0, ty);
            self.transfer(home, passed);
        }
        Some(())
    }

    pub(super) fn check_return(&mut self, step: &Step) -> Option<()> {
        let function = self.subject.function();
        let declared = function.signature.return_type.as_ref().filter(|_| function.decl.flags & flag::BY_REF == 0)?;
        let source = self.peek(step.operands[0]);
        let passed = self.expect_declared(step, source, declared)?;
        self.give_operand(step, 0, passed);
        Some(())
    }
}
