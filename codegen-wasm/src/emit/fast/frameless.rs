//! Frameless versions, and calling or inlining them.
//!
//! One borrows every value, and has the memory where its frame would be for the slots that it needs. So recursion uses
//! up the stack's budget as usual. A result that cannot be unboxed is left at the start of that memory.

use phpc_abi::layout::{function, global};
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;
use phpc_frontend::ir::{Action, FunctionId, Operand, Temp, Terminator};
use wasm_encoder::ValType::I32;

use crate::emit::code::{Label, Odds, Purpose, at};
use crate::emit::frame::returned_repr;
use crate::emit::slots::slot_offset;
use crate::emit::source::{Address, Base, Source};
use crate::emit::{Emitter, Exits, FRAME};
use crate::graph::{ENTRY, Node, Step};
use crate::infer::context::{Entry, Version, VersionId};
use crate::infer::ty::{Repr, Ty};

const MAX_INLINED_STEPS: usize = 48;
/// How often a call site sees its callee give up before it stops trying. The first times may be for empty caches.
const MAX_STRIKES: i32 = 8;

/// What a frameless version that calls itself last needs to jump instead.
#[derive(Clone)]
pub struct Restart {
    label: Label,
    parameters: Vec<u32>,
}

impl Emitter<'_> {
    /// Emits the body, with the locals of its unboxed arguments, and gives its result.
    pub fn emit_frameless(&mut self, parameters: Vec<u32>, give_up: Label) -> Source {
        let empty = self.code.empty_here();
        let before = std::mem::replace(&mut self.code, empty);
        self.exits = Some(Exits { failure: give_up, success: self.code.block() });
        self.restart = Some(Restart { label: self.code.begin_loop(), parameters: parameters.clone() });
        if !self.is_inlined && !self.subject.unit_function.is_leaf {
            self.code.op().local_get(FRAME).i32_const(0).i32_load(at(global::STACK_LIMIT)).i32_gt_u();
            self.code.branch_if(give_up, Odds::Unlikely);
        }
        let mut parameters = parameters.into_iter();
        for (slot, ty) in self.occupied(self.entry_state(ENTRY)) {
            for (local, parameter) in self.home(slot, ty).storage.locals().into_iter().zip(&mut parameters) {
                self.code.op().local_get(parameter).local_set(local);
            }
            if ty.is(Tags::UNDEF) && self.subject.is_live(slot as usize, ENTRY) {
                self.clear(Address::of_slot(slot));
            }
        }
        self.emit_graph(&[ENTRY], |_| {});
        self.code.end();
        self.code.end();
        let body = std::mem::replace(&mut self.code, before);
        if self.version.entry == Entry::Shortcut {
            self.load_from_frame();
        } else if let Some(caches) = self.locals.existing(Purpose::Caches, I32) {
            self.load_word(Address { base: Base::Unit, offset: self.module.function_pointer(self.version.function) });
            self.code.op().i32_load(at(function::CACHES)).local_set(caches);
        }
        self.code.append(body);
        self.returned()
    }

    /// The temporary that a block returns straight from a call, if it does.
    pub fn tail_call(&self, node: &Node) -> Option<Temp> {
        let Terminator::Return(returned) = node.exit else { return None };
        let declared = self.subject.function().signature.return_type.as_ref();
        let (call, returned) = match &node.steps[..] {
            [.., call, check]
                if check.op() == Some(Op::CheckReturn) && check.result.map(Operand::Temp) == Some(returned) =>
            {
                (
                    call,
                    declared
                        .filter(|declared| self.version.returns.within(declared.accepted_tags()))
                        .and(Some(check.operands[0]))?,
                )
            }
            [.., call] => (call, returned),
            [] => return None,
        };
        call.result.filter(|&temp| Operand::Temp(temp) == returned && matches!(call.action, Action::CallFunction(_)))
    }

    /// Goes to the end of the block that it leaves open, if it has called a frameless version with success.
    pub(super) fn try_frameless(&mut self, step: &Step, callee: FunctionId) -> bool {
        let (mark, saved) = (self.code.mark(), (self.attempt.slow, self.attempt.guarded, self.attempt.rejoins));
        let done = self.code.block();
        self.attempt.slow = Some(self.code.block());
        let tried = self.call_frameless(step, callee).is_some();
        self.code.branch(done);
        self.code.end();
        (self.attempt.slow, self.attempt.guarded, self.attempt.rejoins) = saved;
        if !tried {
            self.code.rewind(mark);
        }
        tried
    }

    pub(super) fn call_frameless(&mut self, step: &Step, callee: FunctionId) -> Option<()> {
        let context = self.subject.context;
        let id = context.frameless_version(callee, &self.operand_types(step))?;
        let version = context.version(id);
        let Entry::Frameless(parameters) = &version.entry else { return None };
        let parameters: Vec<Ty> = parameters.iter().map(|&tags| Ty::of(tags)).collect();
        let arguments = self.arguments(step, 0, 0, &parameters).filter(|_| version.returns != Tags::NONE)?;
        let owned: Vec<Source> = (arguments.iter().enumerate())
            .filter_map(|(index, &source)| {
                (self.owns(step, index) && source.ty.may_be(Tags::COUNTED)).then_some(source)
            })
            .collect();
        match owned[..] {
            [] => {}
            [only] => self.expect_shared(only),
            // They may hold the last counts of one value.
            _ => return None,
        }
        let unboxed = self.unboxed_arguments(&arguments, &parameters);
        let frame = self.outgoing(0, self.layouts.frame_size(callee));
        for (position, &argument) in arguments.iter().enumerate().filter(|(at, _)| parameters[*at].repr() == Repr::Slot)
        {
            self.store(frame.plus(slot_offset(position as u32)), argument);
        }
        if step.result.is_some()
            && step.result == self.tail
            && version.entry == self.version.entry
            && callee == self.version.function
            && !self.is_inlined
        {
            return self.restart(frame, &unboxed);
        }
        let is_leaf = context.functions[callee.index()].is_leaf;
        let returned = if is_leaf || self.subject.is_frameless() {
            let give_up = self.slow();
            self.enter_frameless(id, &version, frame, unboxed, give_up)
        } else {
            self.counting_strikes(step, |this, give_up| this.enter_frameless(id, &version, frame, unboxed, give_up))
        };
        self.give_copy(returned);
        owned.into_iter().for_each(|source| self.drop_shared(source));
        Some(())
    }

    fn restart(&mut self, frame: Address, unboxed: &[u32]) -> Option<()> {
        let Restart { label, parameters } = self.restart.clone()?;
        for (&argument, parameter) in unboxed.iter().zip(parameters) {
            self.code.op().local_get(argument).local_set(parameter);
        }
        self.push_address(frame);
        self.code.op().local_set(FRAME);
        self.code.branch(label);
        Some(())
    }

    /// Without this, each level of a recursion would try again all that lies below it.
    fn counting_strikes(&mut self, step: &Step, attempt: impl FnOnce(&mut Self, Label) -> Source) -> Source {
        let strikes = self.cache(step);
        self.load_word(strikes);
        self.code.op().i32_const(MAX_STRIKES).i32_ge_u();
        self.slow_if();
        let (done, gave_up) = (self.code.block(), self.code.block());
        let returned = attempt(self, gave_up);
        self.code.branch(done);
        self.code.end();
        self.store_word(strikes, |this| {
            this.load_word(strikes);
            this.code.op().i32_const(1).i32_add();
        });
        self.take_slow();
        self.code.end();
        returned
    }

    fn enter_frameless(
        &mut self,
        id: VersionId,
        version: &Version,
        frame: Address,
        unboxed: Vec<u32>,
        give_up: Label,
    ) -> Source {
        let subject = self.subject.context.subject(version);
        let is_hot = self.subject.is_frameless() || self.loop_depth > 0 && subject.unit_function.is_leaf;
        let in_memory = Source::memory(frame, Ty::of(version.returns));
        if is_hot && !self.is_inlined && subject.graph().step_count() <= MAX_INLINED_STEPS {
            let returned = self.inline(id, version, frame, unboxed, give_up);
            return if returned.address().is_some() { in_memory } else { returned };
        }
        self.push_address(frame);
        unboxed.into_iter().for_each(|local| _ = self.code.op().local_get(local));
        self.code.call(id);
        self.code.branch_if(give_up, Odds::Unlikely);
        if returned_repr(version) == Repr::Slot { in_memory } else { self.keep_returned(version) }
    }

    /// The body runs with the frame's local moved to where its own would be.
    fn inline(
        &mut self,
        id: VersionId,
        version: &Version,
        frame: Address,
        unboxed: Vec<u32>,
        give_up: Label,
    ) -> Source {
        self.code.op().local_get(FRAME);
        let own_frame = self.keep_word();
        self.push_address(frame);
        self.code.op().local_set(FRAME);
        let (done, gave_up) = (self.code.block(), self.code.block());
        let mut inner = Emitter::new(self.subject.context, id, version, self.layouts, self.module);
        (inner.code, inner.locals, inner.is_inlined) = (std::mem::take(&mut self.code), self.locals.lend(), true);
        let returned = inner.emit_frameless(unboxed, gave_up);
        let Emitter { code, locals, .. } = inner;
        self.code = code;
        self.locals.take_back(locals);
        self.code.branch(done);
        for label in [Some(give_up), None] {
            self.code.end();
            self.code.op().local_get(own_frame).local_set(FRAME);
            label.inspect(|&label| self.code.branch(label));
        }
        returned
    }
}
