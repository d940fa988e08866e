//! Resolving callees through their caches, and calls that write the callee's frame themselves.

use phpc_abi::layout::{callee, frame, function, object, value};
use phpc_abi::ops::ArgumentMode;
use phpc_abi::types::{Tag, Tags};
use phpc_frontend::ir::{Action, FunctionId, Operand};

use super::variables::target;
use crate::emit::code::at;
use crate::emit::frame::returned_repr;
use crate::emit::slots::slot_offset;
use crate::emit::source::{Address, Base, Source};
use crate::emit::{Emitter, FRAME};
use crate::graph::Step;
use crate::infer::context::{Entry, takes_reference};
use crate::infer::transfer::Effect;
use crate::infer::ty::{Repr, Ty};
use crate::module::FUNCTION_TABLE;

/// The words of a method's cache after the first class.
const CACHED_FUNCTION: u32 = 4;
const EARLIER_CLASS: u32 = 8;
const EARLIER_FUNCTION: u32 = 12;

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

    fn give_callee(&mut self, function: u32, tag: Tag, push_receiver: impl FnOnce(&mut Self)) -> Option<Address> {
        let slot = Address::of_slot(self.attempt.result?.0);
        self.store_constant(slot.plus(value::TAG), tag as u32);
        self.store_local(slot.plus(callee::FUNCTION), function);
        self.store_word(slot.plus(callee::RECEIVER), push_receiver);
        Some(slot)
    }

    pub(super) fn function_named(&mut self, step: &Step) -> Option<()> {
        let Operand::Literal(_) = step.operands[0] else { return None };
        let cache = self.cache(step);
        let function = self.expect_filled(cache);
        self.give_callee(function, Tag::Null, |this| this.code.constant(0)).map(drop)
    }

    pub(super) fn method(&mut self, step: &Step) -> Option<()> {
        let (None | Some(Operand::Literal(_))) = step.operands.get(1) else { return None };
        let receiver = self.peek(step.operands[0]);
        let receiver = self.expect(receiver, Tags::OBJECT)?;
        let (pointer, cache) = (self.pointer(receiver), self.cache(step));
        self.code.op().local_get(pointer).i32_load(at(object::CLASS));
        let class = self.keep_word();
        self.load_word(cache);
        self.code.op().local_get(class).i32_eq();
        self.code.begin_if_giving(wasm_encoder::ValType::I32);
        self.load_word(cache.plus(CACHED_FUNCTION));
        self.code.op().else_();
        self.load_word(cache.plus(EARLIER_CLASS));
        self.code.op().local_get(class).i32_ne();
        self.slow_if();
        self.load_word(cache.plus(EARLIER_FUNCTION));
        self.code.end();
        let function = self.keep_word();
        // `$this` outlives the call, so the callee slot need not own it.
        let tag = if step.operands[0] == Operand::This { Tag::Null } else { Tag::Object };
        let slot = self.give_callee(function, tag, |this| _ = this.code.op().local_get(pointer))?;
        if tag == Tag::Object {
            self.store_local(slot.plus(callee::OWNER), pointer);
            self.account_for(step, 0, receiver);
        }
        Some(())
    }

    pub(super) fn static_method(&mut self, step: &Step) -> Option<()> {
        let Operand::Literal(_) = step.operands[1] else { return None };
        self.push_class(step.operands[0])?;
        let cache = self.expect_cached_class(step);
        if step.immediate(2) == 0 {
            self.push_class(step.operands[0])?
        } else {
            self.push_called_class()?
        }
        let called = self.keep_word();
        self.load_word(cache.plus(CACHED_FUNCTION));
        let function = self.keep_word();
        self.give_callee(function, Tag::Null, |this| this.push_address(Address::from(called, frame::STATIC_RECEIVER)))
            .map(drop)
    }

    /// Pushes whether the step's callee takes its positional argument by reference.
    fn push_takes_reference(&mut self, step: &Step) -> Option<()> {
        let slot = self.source(step.operands[0]).address().filter(|_| step.operands[2] == Operand::Absent)?;
        self.load_word(slot.plus(callee::FUNCTION));
        self.code
            .op()
            .i32_load(at(function::REF_MASK))
            .i32_const(step.immediate(1).min(31) as i32)
            .i32_shr_u()
            .i32_const(1)
            .i32_and();
        Some(())
    }

    pub(super) fn takes_reference(&mut self, step: &Step) -> Option<()> {
        self.push_takes_reference(step)?;
        self.give_top(Tags::BOOL);
        Some(())
    }

    pub(super) fn pass_variable(&mut self, step: &Step, effect: &Effect) -> Option<()> {
        let (var, _) = target(effect)?;
        self.push_takes_reference(step)?;
        self.slow_if();
        let value = self.value(step.operands[3])?;
        self.spill(var.0, self.state.variable(var));
        self.give_copy(value);
        Some(())
    }

    /// The operands from `first` on as a callee with this mask takes them.
    fn arguments(&mut self, step: &Step, first: usize, ref_mask: u32) -> Option<Vec<Source>> {
        let argument = |(position, &operand)| match takes_reference(ref_mask, position) {
            true => Some(self.source(operand)).filter(|source| source.ty.is(Tags::REF)),
            false => self.value(operand),
        };
        step.operands[first..].iter().enumerate().map(argument).collect()
    }

    /// Writes the callee's frame but for its receiver, leaving out the arguments that go in Wasm parameters.
    fn push_frame(&mut self, step: &Step, arguments: &[Source], function: Address, unboxed: &[Repr]) -> Address {
        let frame = self.outgoing(0, slot_offset(arguments.len().max(unboxed.len()) as u32));
        let first = step.operands.len() - arguments.len();
        for (position, &argument) in arguments.iter().enumerate() {
            if unboxed.get(position).is_none_or(|repr| *repr == Repr::Slot) {
                self.store(frame.plus(slot_offset(position as u32)), argument);
                self.account_for(step, first + position, argument);
            }
        }
        (arguments.len()..unboxed.len()).for_each(|missing| self.clear(frame.plus(slot_offset(missing as u32))));
        self.store_constant(frame.plus(frame::INFO), arguments.len() as u32);
        self.store_word(frame.plus(frame::FUNCTION), |this| this.load_word(function));
        self.store_local(frame.plus(frame::PREVIOUS), FRAME);
        self.set_line(step.line);
        frame
    }

    /// Calls a uniform entry by `call`, and takes its result.
    fn enter(&mut self, frame: Address, call: impl FnOnce(&mut Self)) -> Option<()> {
        let (slot, ty) = self.attempt.result?;
        self.push_address(frame);
        self.push_address(Address::of_slot(slot));
        call(self);
        self.fail_if();
        self.reload(slot, ty);
        Some(())
    }

    pub(super) fn call_callee(&mut self, step: &Step, modes: &[ArgumentMode], effect: &Effect) -> Option<()> {
        let slot = self.source(step.operands[0]).address()?;
        let function = slot.plus(callee::FUNCTION);
        if !modes.is_empty() {
            self.load_word(function);
            self.code.op().i32_load(at(function::REF_MASK));
            self.slow_if();
        }
        let arguments = self.arguments(step, 1, 0)?;
        effect.writes.iter().for_each(|&(var, _)| self.spill(var.0, self.state.variable(var)));
        let frame = self.push_frame(step, &arguments, function, &[]);
        for (from, to) in [(callee::OWNER, frame::OWNER), (callee::RECEIVER, frame::RECEIVER)] {
            self.store_word(frame.plus(to), |this| this.load_word(slot.plus(from)));
        }
        self.enter(frame, |this| {
            let ty = this.module.uniform_entry_type();
            this.load_word(function);
            this.code.op().i32_load(at(function::ENTRY)).call_indirect(FUNCTION_TABLE, ty);
        })
    }

    pub(super) fn call_builtin(&mut self, step: &Step, name: &str) -> Option<()> {
        let (mark, guarded) = (self.code.mark(), self.attempt.guarded);
        if self.intrinsic(step, name).is_some() {
            return Some(());
        }
        self.code.rewind(mark);
        self.attempt.guarded = guarded;
        let arguments = self.arguments(step, 0, self.subject.context.builtin(name).ref_mask)?;
        let function = self.known_function(&step.action)?;
        let frame = self.push_frame(step, &arguments, function, &[]);
        self.store_constant(frame.plus(frame::RECEIVER), 0);
        let index = self.module.import_builtin(name);
        self.enter(frame, |this| _ = this.code.op().call(index))
    }

    pub(super) fn call_function(&mut self, step: &Step, callee: FunctionId) -> Option<()> {
        let context = self.subject.context;
        let types: Vec<Ty> = step.operands.iter().map(|&operand| self.subject.operand(&self.state, operand)).collect();
        let id = context.typed_version(callee, &types).or_else(|| context.find(callee, &Entry::Uniform))?;
        let version = context.version(id);
        let parameters: Vec<Ty> = match &version.entry {
            Entry::Typed(parameters) => parameters.iter().map(|&tags| Ty::of(tags)).collect(),
            _ => Vec::new(),
        };
        let arguments = self.arguments(step, 0, context.unit.functions[callee.index()].decl.ref_mask)?;
        let function = self.known_function(&step.action)?;
        let frame =
            self.push_frame(step, &arguments, function, &parameters.iter().map(|ty| ty.repr()).collect::<Vec<_>>());
        self.store_constant(frame.plus(frame::RECEIVER), 0);
        let call = |this: &mut Self| {
            parameters
                .iter()
                .zip(&arguments)
                .for_each(|(&parameter, &argument)| this.push_unboxed(parameter.repr(), argument));
            this.code.call(id);
        };
        if returned_repr(&version) == Repr::Slot {
            return self.enter(frame, call);
        }
        self.push_address(frame);
        call(self);
        self.fail_if();
        let (slot, ty) = self.attempt.result?;
        let returned = self.home(slot, ty);
        returned.storage.locals().into_iter().rev().for_each(|local| _ = self.code.op().local_set(local));
        self.give(returned);
        Some(())
    }

    fn push_unboxed(&mut self, repr: Repr, source: Source) {
        match repr {
            Repr::Slot => {}
            Repr::Bool => self.push_bool(source),
            Repr::Int => self.push_int(source),
            Repr::Float => self.push_float(source),
            Repr::Number => {
                self.push_tag(source);
                self.push_int(source);
                self.push_float(source);
            }
        }
    }
}
