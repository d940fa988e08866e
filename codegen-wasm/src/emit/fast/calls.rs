//! Calls that write the callee's frame themselves.

use phpc_abi::layout::function::LAST_MASK_BIT;
use phpc_abi::layout::{callee, frame, function};
use phpc_abi::types::Tags;
use phpc_frontend::ir::{Action, FunctionId, Operand};
use wasm_encoder::ValType::I32;

use super::Passed;
use crate::emit::code::{Label, Odds, at};
use crate::emit::frame::returned_repr;
use crate::emit::slots::slot_offset;
use crate::emit::source::{Address, Base, Source};
use crate::emit::{Emitter, FRAME};
use crate::graph::{Step, takes_reference};
use crate::infer::context::{Entry, Version};
use crate::infer::transfer::Effect;
use crate::infer::ty::{Repr, Ty};
use crate::module::FUNCTION_TABLE;

impl Emitter<'_> {
    /// Where the unit's memory has the function that a direct call goes to.
    pub fn known_function(&mut self, action: &Action) -> Option<Address> {
        let offset = match action {
            Action::CallFunction(function) => self.module.function_pointer(*function),
            Action::CallBuiltin(name) => self.module.builtin_pointer(name),
            _ => return None,
        };
        Some(Address { base: Base::Unit, offset })
    }

    /// The operands from `first` on, as a callee with this mask and these types of parameters takes them.
    pub(super) fn arguments(
        &mut self,
        step: &Step,
        first: usize,
        ref_mask: u32,
        parameters: &[Ty],
    ) -> Option<Vec<Source>> {
        let argument = |(position, &operand)| {
            if takes_reference(ref_mask, position) {
                (position < LAST_MASK_BIT).then_some(())?;
                let (source, is_variable) = (self.source(operand), matches!(operand, Operand::Var(_)));
                return if is_variable && step.may_write(first + position) {
                    Some(source)
                } else {
                    self.expect(source, Tags::REF)
                };
            }
            let source = self.peek(operand);
            self.expect(source, parameters.get(position).map_or(Tags::ANY, |ty| ty.tags))
        };
        step.operands[first..].iter().enumerate().map(argument).collect()
    }

    /// Writes the callee's frame but for its function and receiver, and the arguments that go in Wasm parameters.
    fn push_frame(&mut self, step: &Step, arguments: &[Source], parameters: &[Ty]) -> Address {
        let frame = self.outgoing(0, slot_offset(arguments.len().max(parameters.len()) as u32));
        let first = step.operands.len() - arguments.len();
        for (position, &argument) in arguments.iter().enumerate() {
            if parameters.get(position).is_none_or(|ty| ty.repr() == Repr::Slot) {
                self.store_operand(step, first + position, frame.plus(slot_offset(position as u32)), argument);
            }
        }
        (arguments.len()..parameters.len()).for_each(|missing| self.clear(frame.plus(slot_offset(missing as u32))));
        self.store_constant(frame.plus(frame::INFO), arguments.len() as u32);
        self.store_local(frame.plus(frame::PREVIOUS), FRAME);
        self.set_line(step.line);
        frame
    }

    fn push_direct_frame(&mut self, step: &Step, arguments: &[Source], parameters: &[Ty]) -> Option<Address> {
        let (function, frame) = (self.known_function(&step.action)?, self.push_frame(step, arguments, parameters));
        self.store_word(frame.plus(frame::FUNCTION), |this| this.load_word(function));
        self.store_constant(frame.plus(frame::RECEIVER), 0);
        Some(frame)
    }

    /// Calls by `call` an entry that takes a result slot, and takes its result.
    fn enter(&mut self, frame: Address, call: impl FnOnce(&mut Self)) -> Option<()> {
        self.push_entry_arguments(frame)?;
        call(self);
        self.take_result()
    }

    fn push_entry_arguments(&mut self, frame: Address) -> Option<()> {
        let (slot, _) = self.attempt.result.slot()?;
        self.push_address(frame);
        self.push_address(Address::of_slot(slot));
        Some(())
    }

    /// With an entry's status on the stack.
    fn take_result(&mut self) -> Option<()> {
        let (slot, ty) = self.attempt.result.slot()?;
        self.fail_if();
        self.reload(slot, ty);
        Some(())
    }

    pub(super) fn call_callee(&mut self, step: &Step, effect: &Effect) -> Option<()> {
        let (operand @ Operand::Temp(temp), count) = (step.operands[0], step.operands.len() as u32 - 1) else {
            return None;
        };
        let declared = step.declaration.map(|method| &self.subject.context.unit.functions[method.index()].decl);
        let positions = 1u32.checked_shl(count).map_or(u32::MAX, |bit| bit - 1);
        let references = step.ref_mask & positions;
        if references != 0 {
            let function = self.function_of(operand).filter(|_| count < LAST_MASK_BIT as u32)?;
            self.code.op().local_get(function).i32_load(at(function::REF_MASK)).i32_const(positions as i32).i32_and();
            self.code.op().i32_const(references as i32).i32_ne();
            self.slow_if();
        } else if !declared.is_some_and(|decl| decl.ref_mask == 0 && count <= decl.param_count) {
            self.expect_by_value(operand, positions)?;
        }
        let mut arguments = self.arguments(step, 1, references, &[])?;
        effect.writes.iter().for_each(|&(var, _)| self.spill(var.0, self.state.variable(var)));
        if references != 0 {
            // Making a variable a reference changes its slot, which may be passed by value too.
            for (position, argument) in
                arguments.iter_mut().enumerate().filter(|(at, _)| !takes_reference(references, *at))
            {
                *argument = if self.owns(step, position + 1) { *argument } else { self.hold(*argument) };
            }
            for (position, argument) in
                arguments.iter_mut().enumerate().filter(|(at, _)| takes_reference(references, *at))
            {
                if let Operand::Var(var) = step.operands[position + 1] {
                    *argument = self.make_reference(var, step.line);
                }
            }
        }
        let (function, frame) = (self.function_of(operand)?, self.push_frame(step, &arguments, &[]));
        let slot = Address::of_slot(self.slots.of(temp));
        self.store_local(frame.plus(frame::FUNCTION), function);
        if let Some(Passed::Callee(found)) = self.attempt.passed(operand) {
            self.store_receiver(frame.plus(frame::RECEIVER), found);
            if let Some(owner) = found.owner.filter(|_| found.owner != found.receiver) {
                self.store_local(frame.plus(frame::OWNER), owner);
            }
            if found.needs_owner {
                self.store_owner(slot, found);
                self.adjust_count(Source::local(found.owner?, Tags::OBJECT), 1);
                self.attempt.passed.retain(|(other, _)| *other != temp);
            }
        } else {
            for (from, to) in [(callee::OWNER, frame::OWNER), (callee::RECEIVER, frame::RECEIVER)] {
                self.store_word(frame.plus(to), |this| this.load_word(slot.plus(from)));
            }
        }
        let done = self.code.block_giving(I32);
        if !self.call_expected(step, frame, function, done)? {
            self.push_entry_arguments(frame)?;
            let ty = self.module.uniform_entry_type();
            self.code.op().local_get(function).i32_load(at(function::ENTRY)).call_indirect(FUNCTION_TABLE, ty);
        }
        self.code.end();
        self.take_result()
    }

    /// Calls the callee without the table if it is the one that is expected, and takes its status to `done`. Says
    /// whether it can be no other.
    fn call_expected(&mut self, step: &Step, frame: Address, function: u32, done: Label) -> Option<bool> {
        let context = self.subject.context;
        let method = step.declaration.and_then(|method| context.entry_of(method));
        let is_certain = method.and(step.declaration).is_some_and(|method| context.is_sealed_method(method));
        if method.is_none() && step.builtin.is_none() {
            return Some(false);
        }
        let other = self.code.block();
        if !is_certain {
            if method.is_some() {
                // A class has one method by a name.
                self.code.op().local_get(function).i32_load(at(function::SCOPE));
                self.load_word(Address::from(FRAME, frame::FUNCTION));
                self.code.op().i32_load(at(function::SCOPE)).i32_ne();
            } else {
                self.code.op().local_get(function).i32_load(at(function::FRAME_SIZE));
            }
            self.code.branch_if(other, Odds::Unlikely);
        }
        self.push_entry_arguments(frame)?;
        match (method, &step.builtin) {
            (Some(entry), _) => self.code.call(entry),
            (None, name) => {
                let index = self.module.import_builtin(name.as_ref()?);
                self.code.op().call(index);
            }
        }
        self.code.branch(done);
        self.code.end();
        if is_certain {
            self.code.op().unreachable();
        }
        Some(is_certain)
    }

    pub(super) fn call_builtin(&mut self, step: &Step, name: &str) -> Option<()> {
        let (mark, guards) = (self.code.mark(), (self.attempt.guarded, self.attempt.rejoins));
        if self.intrinsic(step, name).is_some() {
            return Some(());
        }
        self.attempt.result.slot().filter(|_| !self.speculating)?;
        self.code.rewind(mark);
        (self.attempt.guarded, self.attempt.rejoins) = guards;
        let arguments = self.arguments(step, 0, self.subject.context.builtin(name).ref_mask, &[])?;
        let frame = self.push_direct_frame(step, &arguments, &[])?;
        let index = self.module.import_builtin(name);
        self.enter(frame, |this| _ = this.code.op().call(index))
    }

    pub(super) fn operand_types(&self, step: &Step) -> Vec<Ty> {
        step.operands.iter().map(|&operand| self.subject.operand(&self.state, operand)).collect()
    }

    /// The locals with those arguments that go in Wasm parameters.
    pub(super) fn unboxed_arguments(&mut self, arguments: &[Source], parameters: &[Ty]) -> Vec<u32> {
        let mut unboxed = Vec::new();
        for (&parameter, &argument) in parameters.iter().zip(arguments).filter(|(ty, _)| ty.repr() != Repr::Slot) {
            let copy = self.scratch(parameter);
            self.transfer(copy, argument);
            unboxed.extend(copy.storage.locals());
        }
        unboxed
    }

    /// Takes a version's unboxed result from the stack.
    pub(super) fn keep_returned(&mut self, version: &Version) -> Source {
        let returned = self.scratch(Ty::of(version.returns));
        returned.storage.locals().into_iter().rev().for_each(|local| _ = self.code.op().local_set(local));
        returned
    }

    pub(super) fn call_function(&mut self, step: &Step, callee: FunctionId) -> Option<()> {
        let tried = self.try_frameless(step, callee);
        self.call_with_frame(step, callee)?;
        if tried {
            self.code.end();
            self.known_line = None;
        }
        Some(())
    }

    fn call_with_frame(&mut self, step: &Step, callee: FunctionId) -> Option<()> {
        let (context, types) = (self.subject.context, self.operand_types(step));
        let id = context.typed_version(callee, &types).or_else(|| context.find(callee, &Entry::Uniform))?;
        let version = context.version(id);
        let parameters: Vec<Ty> = match &version.entry {
            Entry::Typed(parameters) => parameters.iter().map(|&tags| Ty::of(tags)).collect(),
            _ => Vec::new(),
        };
        let arguments = self.arguments(step, 0, context.unit.functions[callee.index()].decl.ref_mask, &parameters)?;
        let unboxed = self.unboxed_arguments(&arguments, &parameters);
        let frame = self.push_direct_frame(step, &arguments, &parameters)?;
        let call = |this: &mut Self| {
            unboxed.into_iter().for_each(|local| _ = this.code.op().local_get(local));
            this.code.call(id);
        };
        if returned_repr(&version) == Repr::Slot {
            return self.enter(frame, call);
        }
        self.push_address(frame);
        call(self);
        self.fail_if();
        let returned = self.keep_returned(&version);
        self.give(returned);
        Some(())
    }
}
