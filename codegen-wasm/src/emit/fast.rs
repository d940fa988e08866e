//! Fast paths. Each returns `None` if it has none for the types at hand, and what it emitted is then dropped.

mod arithmetic;
mod arrays;
mod calls;
mod classes;
mod conditions;
mod intrinsics;
mod properties;
mod variables;

use phpc_abi::layout::reference;
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;
use phpc_frontend::ir::{Action, Operand, Var};

use super::Emitter;
use super::code::{Label, Odds};
use super::source::{Address, Source};
use crate::graph::Step;
use crate::infer::operators::operator_of;
use crate::infer::transfer::Effect;
use crate::infer::ty::Ty;

/// The fast path being emitted.
#[derive(Default)]
pub struct Attempt {
    /// The general form and the end of the step.
    labels: Option<(Label, Label)>,
    guarded: bool,
    exits_early: bool,
    /// Whether a guard fails only where the general form is sure to throw.
    guards_throw: bool,
    /// The slot and type of the step's result, if that is wanted.
    result: Option<(u32, Ty)>,
}

impl Emitter<'_> {
    pub fn emit_with_fast_path(&mut self, step: &Step, effect: &Effect) {
        if !self.subject.optimized() || effect.result.is_never() {
            return self.general(step, effect);
        }
        let (mark, line) = (self.code.mark(), self.known_line);
        let (done, slow) = (self.code.block(), self.code.block());
        let result = step.result.map(|temp| (self.slots.of(temp), effect.result));
        self.attempt = Attempt { labels: Some((slow, done)), result, ..Attempt::default() };
        let found = self.fast_path(step, effect).is_some();
        let Attempt { guarded, exits_early, guards_throw, .. } = self.attempt;
        let worthwhile = !guarded || self.is_hot() || matches!(step.action, Action::CallFunction(_));
        if !found || !worthwhile || !guarded && !exits_early {
            self.code.rewind(mark);
            self.known_line = line;
            self.locals.free_scratch();
            match found && worthwhile {
                true => _ = self.fast_path(step, effect),
                false => self.general(step, effect),
            }
            return;
        }
        self.code.branch(done);
        self.code.end();
        if guarded {
            let fast_line = std::mem::replace(&mut self.known_line, line);
            self.general(step, effect);
            if guards_throw {
                self.code.op().unreachable();
            }
            self.known_line = fast_line.filter(|&line| guards_throw || line == step.line);
        }
        self.code.end();
    }

    fn fast_path(&mut self, step: &Step, effect: &Effect) -> Option<()> {
        let op = match &step.action {
            Action::Op(op) => *op,
            Action::Call(modes) => return self.call_callee(step, modes, effect),
            Action::CallFunction(function) => return self.call_function(step, *function),
            Action::CallBuiltin(name) => return self.call_builtin(step, name),
            Action::Suspend => return None,
        };
        if let Some(operator) = operator_of(op) {
            return self.binary(step, operator);
        }
        match op {
            Op::Copy | Op::CopyQuiet => self.copy(step),
            Op::Assign => self.assign(step, effect),
            Op::AssignOp | Op::IncDec => self.update_variable(step, effect),
            Op::MakeRef => self.share_reference(step),
            Op::Stash => self.stash(step, effect),
            Op::Unstash => self.unstash(step),
            Op::Unset => self.unset(step),
            Op::Discard => self.discard(step),
            Op::IterEnd => Some(()),
            Op::CheckParam => self.check_param(step, effect),
            Op::CheckReturn => self.check_return(step),

            Op::BitNot | Op::ToInt | Op::ToFloat => self.convert_number(step, op),
            Op::ToStr => self.move_if(step, Tags::STR),
            Op::ToArray => self.move_if(step, Tags::ARRAY),
            Op::Equal | Op::Less | Op::LessOrEqual | Op::Compare => self.compare(step, op),
            Op::Identical => self.identical(step),
            Op::ToBool | Op::Not => self.truth(step, op == Op::Not),
            Op::IsDefined | Op::IsSet | Op::HasTag => self.test_tag(step, op),

            Op::DimRead | Op::DimReadQuiet | Op::ListRead => self.dim_read(step),
            Op::DimIsSet => self.dim_is_set(step),
            Op::DimPlace => self.dim_place(step),
            Op::DimAssign => self.dim_assign(step),
            Op::DimAssignOp | Op::DimIncDec => self.dim_update(step),
            Op::IterStart => self.iter_start(step),
            Op::IterNext => self.iter_next(step),
            Op::IterValue | Op::IterKey => self.iter_current(step, op == Op::IterKey),

            Op::PropRead | Op::PropReadQuiet | Op::StaticPropRead => self.property_read(step),
            Op::PropPlace | Op::StaticPropPlace => self.property_place(step),
            Op::PropAssign | Op::StaticPropAssign => self.property_assign(step),
            Op::PropAssignOp | Op::PropIncDec | Op::StaticPropAssignOp | Op::StaticPropIncDec => {
                self.property_update(step)
            }

            Op::This => self.copy_this(),
            Op::ClassNamed | Op::SelfClass | Op::StaticClass => self.class(step, op),
            Op::Constant | Op::ClassConstant => self.constant(step),
            Op::InstanceOfNamed => self.instance_of(step),
            Op::FunctionNamed => self.function_named(step),
            Op::Method | Op::Constructor => self.method(step),
            Op::StaticMethod => self.static_method(step),
            Op::TakesReference => self.takes_reference(step),
            Op::PassVariable => self.pass_variable(step, effect),
            _ => None,
        }
    }

    /// The label of the general form. Nothing may have been changed when it is taken.
    fn slow(&mut self) -> Label {
        self.attempt.guarded = true;
        self.attempt.labels.expect("a fast path is being emitted").0
    }

    fn done(&mut self) -> Label {
        self.attempt.exits_early = true;
        self.attempt.labels.expect("a fast path is being emitted").1
    }

    /// Takes the general form if the word on the stack is not zero.
    fn slow_if(&mut self) {
        let slow = self.slow();
        self.code.branch_if(slow, Odds::Unlikely);
    }

    fn slow_unless(&mut self) {
        self.code.op().i32_eqz();
        self.slow_if();
    }

    /// Takes the general form unless the value has one of the tags.
    fn expect(&mut self, source: Source, tags: Tags) -> Option<Source> {
        if !source.ty.may_be(tags) {
            return None;
        }
        if !source.ty.is(tags) {
            self.push_has_tag(source, Tags::ALL.without(tags));
            self.slow_if();
        }
        Some(source.narrowed(tags))
    }

    /// An operand, read through its reference if it is a variable that is apt to be one.
    fn peek(&mut self, operand: Operand) -> Source {
        let source = self.source(operand);
        match operand {
            Operand::Var(var) if self.reads_through(var, source) => self.dereference(source),
            _ => source,
        }
    }

    fn reads_through(&self, var: Var, source: Source) -> bool {
        source.ty.is(Tags::REF) || source.ty.may_be(Tags::REF) && self.often_reference[var.index()]
    }

    fn dereference(&mut self, source: Source) -> Source {
        self.push_pointer(source);
        if source.ty.is(Tags::REF) {
            return Source::memory(Address::from(self.keep_word(), reference::VALUE), Ty::ANY);
        }
        self.code.op().i32_const(reference::VALUE as i32).i32_add();
        self.push_address(source.address().expect("a reference is in a slot"));
        self.push_has_tag(source, Tags::REF);
        self.code.op().select();
        Source::memory(Address::from(self.keep_word(), 0), Ty::ANY.with(source.ty.tags.and(Tags::UNDEF)))
    }

    /// The slot that a place operand stands for.
    fn place(&mut self, operand: Operand) -> Source {
        match operand {
            Operand::Temp(temp) if self.holds_word(temp) => {
                Source::memory(Address::from(self.word_of(temp), 0), Ty::ALL)
            }
            _ => self.peek(operand),
        }
    }

    /// An operand that is neither unset nor a reference.
    fn value(&mut self, operand: Operand) -> Option<Source> {
        let source = self.peek(operand);
        self.expect(source, Tags::ANY)
    }

    /// Takes the general form if dropping this count would free the value.
    fn expect_shared(&mut self, source: Source) {
        self.when(source, Tags::COUNTED, |this, source| {
            let pointer = this.pointer(source);
            this.push_is_unshared(pointer);
            this.slow_if();
        });
    }

    /// Drops the count of a slot that passed [`Self::expect_shared`].
    fn drop_shared(&mut self, source: Source) {
        self.when(source, Tags::COUNTED, |this, source| {
            this.adjust_count(source, -1);
            this.clear(source.address().expect("an owned value is in a slot"));
        });
    }

    /// The last guard of a step that only looks at an operand, and its release if the step takes it.
    fn finish_with(&mut self, step: &Step, index: usize, source: Source) {
        if step.takes(index) {
            self.expect_shared(source);
            self.drop_shared(source);
        }
    }

    /// Accounts for a copy of an operand that has been stored: it was moved if the step takes it.
    fn account_for(&mut self, step: &Step, index: usize, source: Source) {
        match source.address() {
            Some(slot) if step.takes(index) && source.ty.may_be(Tags::COUNTED) => self.clear(slot),
            _ => self.adjust_count(source, 1),
        }
    }

    /// Makes a value the step's result, without counting it.
    fn give(&mut self, source: Source) {
        if let Some((slot, ty)) = self.attempt.result {
            self.put(slot, ty, source);
        }
    }

    fn give_copy(&mut self, source: Source) {
        if self.attempt.result.is_some() {
            self.give(source);
            self.adjust_count(source, 1);
        }
    }

    /// Makes the boolean, integer or float on the stack the step's result.
    fn give_top(&mut self, tags: Tags) {
        let kept = self.keep(tags);
        self.give(kept);
    }

    /// Makes the class or place on the stack the step's result.
    fn give_word(&mut self, step: &Step) {
        match step.result {
            Some(temp) => {
                let local = self.word_of(temp);
                self.code.op().local_set(local)
            }
            None => self.code.op().drop(),
        };
    }

    /// Gives an operand as the step's result.
    fn give_operand(&mut self, step: &Step, index: usize, source: Source) {
        if self.attempt.result.is_some() {
            self.give(source);
            self.account_for(step, index, source);
        } else {
            self.finish_with(step, index, source);
        }
    }

    /// Stores an operand over a value that passed [`Self::expect_shared`], and gives it as the step's result too.
    fn overwrite(&mut self, step: &Step, index: usize, old: Source, value: Source) {
        self.adjust_count(old, -1);
        self.give_copy(value);
        self.store(old.address().expect("what is overwritten is in memory"), value);
        self.account_for(step, index, value);
    }
}
