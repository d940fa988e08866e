//! Resolving callees through their caches, and asking how they take their arguments.

use phpc_abi::decl::{ConstExpr, flag};
use phpc_abi::layout::function::LAST_MASK_BIT;
use phpc_abi::layout::{callee, frame, function, object, value};
use phpc_abi::ops::Op;
use phpc_abi::primitives::Primitive;
use phpc_abi::types::{Tag, Tags};
use phpc_frontend::ir::Operand;

use super::Passed;
use super::results::Destination;
use super::variables::target;
use crate::emit::Emitter;
use crate::emit::code::{Odds, at};
use crate::emit::source::{Address, Source};
use crate::graph::Step;
use crate::infer::transfer::Effect;

/// The words of a method's cache after the first class.
const CACHED_FUNCTION: u32 = 4;
const SECOND_CLASS: u32 = 8;
const SECOND_FUNCTION: u32 = 12;

/// A callee in locals.
#[derive(Clone, Copy)]
pub struct Callee {
    pub function: u32,
    pub receiver: Option<u32>,
    /// The object that keeps the target alive.
    pub owner: Option<u32>,
    /// Whether nothing else is sure to keep the owner alive during the call.
    pub needs_owner: bool,
}

impl Emitter<'_> {
    fn give_callee(&mut self, found: Callee) -> Option<()> {
        if let Destination::Next { temp, .. } = self.attempt.result {
            self.attempt.passed.push((temp, Passed::Callee(found)));
            return Some(());
        }
        let slot = Address::of_slot(self.attempt.result.slot()?.0);
        self.store_owner(slot, found);
        self.store_local(slot.plus(callee::FUNCTION), found.function);
        self.store_receiver(slot.plus(callee::RECEIVER), found);
        Some(())
    }

    pub(super) fn store_receiver(&mut self, address: Address, found: Callee) {
        match found.receiver {
            Some(receiver) => self.store_local(address, receiver),
            None => self.store_constant(address, 0),
        }
    }

    /// Without counting it.
    pub(super) fn store_owner(&mut self, slot: Address, found: Callee) {
        self.store_constant(slot.plus(value::TAG), if found.needs_owner { Tag::Object } else { Tag::Null } as u32);
        found.owner.inspect(|&owner| self.store_local(slot.plus(callee::OWNER), owner));
    }

    /// A local with the function of a callee operand.
    pub(super) fn function_of(&mut self, operand: Operand) -> Option<u32> {
        if let Some(Passed::Callee(found)) = self.attempt.passed(operand) {
            return Some(found.function);
        }
        let slot = self.source(operand).address()?;
        self.load_word(slot.plus(callee::FUNCTION));
        Some(self.keep_word())
    }

    pub(super) fn function_named(&mut self, step: &Step) -> Option<()> {
        let Operand::Literal(_) = step.operands[0] else { return None };
        let cache = self.cache(step);
        let function = self.expect_filled(cache);
        self.give_callee(Callee { function, receiver: None, owner: None, needs_owner: false })
    }

    pub(super) fn method(&mut self, step: &Step) -> Option<()> {
        let (None | Some(Operand::Literal(_))) = step.operands.get(1) else { return None };
        let receiver = self.peek(step.operands[0]);
        let receiver = self.expect(receiver, Tags::OBJECT)?;
        let (pointer, cache) = (self.pointer(receiver), self.cache(step));
        let function = match step.declaration {
            Some(method) if self.subject.context.is_sealed_method(method) => {
                self.expect_filled(cache.plus(CACHED_FUNCTION))
            }
            _ => self.cached_method(pointer, cache),
        };
        self.give_owned_callee(
            step,
            receiver,
            Callee { function, receiver: Some(pointer), owner: Some(pointer), needs_owner: true },
        )
    }

    pub(super) fn closure(&mut self, step: &Step) -> Option<()> {
        let closure = self.peek(step.operands[0]);
        let closure = self.expect(closure, Tags::OBJECT)?;
        let owner = self.pointer(closure);
        self.code.op().local_get(owner);
        self.call_primitive(Primitive::ClosureTarget);
        let target = self.keep_word();
        self.code.op().local_get(target);
        self.slow_unless();
        let [function, receiver] = [callee::FUNCTION, callee::RECEIVER].map(|field| {
            self.load_word(Address::from(target, field));
            self.keep_word()
        });
        self.give_owned_callee(
            step,
            closure,
            Callee { function, receiver: Some(receiver), owner: Some(owner), needs_owner: true },
        )
    }

    /// For a callee whose owner is the step's first operand.
    fn give_owned_callee(&mut self, step: &Step, owner: Source, found: Callee) -> Option<()> {
        let (unread, is_passed) = (self.source(step.operands[0]), self.attempt.result.is_passed());
        let outlives_call = match step.operands[0] {
            Operand::This => true,
            // No step of the group assigns to it, and the callee cannot.
            Operand::Var(var) => {
                is_passed && !self.reads_through(var, unread) && !self.subject.unit_function.shared.contains(&var)
            }
            _ => step.op() == Some(Op::Constructor) && !step.takes(0),
        };
        self.give_callee(Callee { needs_owner: !outlives_call, ..found })?;
        if !outlives_call && !is_passed {
            self.account_for(step, 0, owner);
        }
        Some(())
    }

    fn cached_method(&mut self, object: u32, cache: Address) -> u32 {
        self.code.op().local_get(object).i32_load(at(object::CLASS));
        let class = self.keep_word();
        self.load_word(cache.plus(CACHED_FUNCTION));
        let function = self.keep_word();
        self.load_word(cache);
        self.code.op().local_get(class).i32_ne();
        self.code.begin_if(Odds::Unlikely);
        let found = self.code.block();
        let was_cold = std::mem::replace(&mut self.code.is_cold, true);
        self.load_word(cache.plus(SECOND_FUNCTION));
        self.code.op().local_set(function);
        self.load_word(cache.plus(SECOND_CLASS));
        self.code.op().local_get(class).i32_eq();
        self.code.branch_if(found, Odds::Even);
        self.push_address(cache);
        self.code.op().local_get(class);
        self.call_primitive(Primitive::RecallMethod);
        self.code.op().local_tee(function);
        self.slow_unless();
        self.code.is_cold = was_cold;
        self.code.end();
        self.code.end();
        function
    }

    pub(super) fn static_method(&mut self, step: &Step) -> Option<()> {
        let Operand::Literal(_) = step.operands[1] else { return None };
        self.push_class(step.operands[0])?;
        if self.likely_takes_this(step) {
            let cache = self.cache(step);
            self.load_word(cache.plus(SECOND_CLASS));
            self.code.op().i32_ne();
            self.slow_if();
            self.load_word(cache.plus(SECOND_FUNCTION));
            let (function, receiver) = (self.keep_word(), Some(self.this()));
            return self.give_callee(Callee { function, receiver, owner: None, needs_owner: false });
        }
        let cache = self.expect_cached_class(step);
        if step.immediate(2) == 0 {
            self.push_class(step.operands[0])?
        } else {
            self.push_called_class()?
        }
        self.code.op().i32_const(frame::STATIC_RECEIVER as i32).i32_add();
        let receiver = Some(self.keep_word());
        self.load_word(cache.plus(CACHED_FUNCTION));
        let function = self.keep_word();
        self.give_callee(Callee { function, receiver, owner: None, needs_owner: false })
    }

    /// For `self::f()` and `parent::f()`. A method of the parent is most often the one that this one overrides.
    fn likely_takes_this(&self, step: &Step) -> bool {
        let unit = self.subject.context.unit;
        let is_instance_method = match (step.declaration, step.operands[1]) {
            (Some(method), _) => unit.functions[method.index()].decl.flags & flag::STATIC == 0,
            (None, Operand::Literal(name)) => {
                matches!(unit.literal(name), ConstExpr::Str(name) if *name == self.subject.function().decl.name)
            }
            _ => false,
        };
        is_instance_method && step.immediate(2) != 0 && self.is_method() && !self.is_static()
    }

    /// Takes the general forms if the callee takes any of these arguments by reference.
    pub(super) fn expect_by_value(&mut self, callee: Operand, positions: u32) -> Option<()> {
        let known = self.attempt.by_value.filter(|(other, _)| *other == callee).map_or(0, |(_, known)| known);
        if positions & !known != 0 {
            let function = self.function_of(callee)?;
            self.code.op().local_get(function).i32_load(at(function::REF_MASK)).i32_const(positions as i32).i32_and();
            self.slow_if();
            self.attempt.by_value = Some((callee, known | positions));
        }
        Some(())
    }

    /// For a link of the path to an argument. Its place is borrowed, so it must not outlive the group.
    pub(super) fn expect_path_by_value(&mut self, step: &Step) -> Option<()> {
        self.attempt.result.is_passed().then_some(())?;
        self.expect_by_value(step.operands[3], position_bit(step.immediate(4)))
    }

    pub(super) fn takes_reference(&mut self, step: &Step) -> Option<()> {
        let mask_decides = step.operands[2] == Operand::Absent && step.immediate(1) < LAST_MASK_BIT as u32;
        let function = self.function_of(step.operands[0]).filter(|_| mask_decides)?;
        self.code.op().local_get(function).i32_load(at(function::REF_MASK));
        self.code.op().i32_const(position_bit(step.immediate(1)) as i32).i32_and().i32_const(0).i32_ne();
        self.give_top(Tags::BOOL);
        Some(())
    }

    pub(super) fn pass_variable(&mut self, step: &Step, effect: &Effect) -> Option<()> {
        (step.operands[2] == Operand::Absent && step.ref_mask & position_bit(step.immediate(1)) == 0).then_some(())?;
        self.expect_by_value(step.operands[0], position_bit(step.immediate(1)))?;
        let place = self.place(step.operands[3]);
        let value = self.expect(place, Tags::ANY)?;
        target(effect).inspect(|&(var, _)| self.spill(var.0, self.state.variable(var)));
        self.give_copy(value);
        Some(())
    }

    pub(super) fn check_discard(&mut self, step: &Step) -> Option<()> {
        let function = self.function_of(step.operands[0])?;
        // The stand-in for a method that `__call` answers is variadic, and does not have its flags.
        self.code.op().local_get(function).i32_load(at(function::FLAGS));
        self.code.op().i32_const((flag::NO_DISCARD | flag::VARIADIC) as i32).i32_and();
        self.slow_if();
        Some(())
    }
}

fn position_bit(position: u32) -> u32 {
    1 << position.min(LAST_MASK_BIT as u32)
}
