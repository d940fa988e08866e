//! The general form of a step: a call to the runtime, with every operand in a slot.

use phpc_abi::layout::{CACHE_SIZE, callee, operand};
use phpc_abi::ops::{ArgumentMode, Input, NARROW_WORDS, Op, Output, THROWN_BOOL, Trait};
use phpc_abi::primitives::Primitive;
use phpc_abi::types::{Tag, Tags};
use phpc_frontend::ir::{Action, Operand, Temp, Var};
use wasm_encoder::ValType::I32;

use super::code::Purpose;
use super::source::Address;
use super::{Emitter, FRAME};
use crate::graph::Step;
use crate::infer::transfer::Effect;

const WORD: u32 = 4;

impl Emitter<'_> {
    pub fn general(&mut self, step: &Step, effect: &Effect) {
        let op = step.op().unwrap_or(Op::Call);
        if op == Op::Discard && step.takes(0) {
            let source = self.source(step.operands[0]);
            if source.ty.may_be(Tags::COUNTED) {
                self.release(source, step.line);
            }
            return;
        }
        let info = op.info();
        if op == Op::NewGenerator {
            (0..self.slots.variable_count).for_each(|slot| self.materialize(Operand::Var(Var(slot))));
        }
        step.operands.iter().for_each(|&operand| self.materialize(operand));
        let direct = self.materialize_known_callee(&step.action);
        let list_start =
            if direct.is_some() { Some(0) } else { info.inputs.iter().position(|input| *input == Input::List) };
        if let Some(start) = list_start {
            for index in start..step.operands.len() {
                let entry = self.outgoing((index - start) as u32 * WORD, WORD);
                self.store_word(entry, |this| this.push_operand(step, index));
            }
        }
        // Even a pure operation can run out of memory.
        self.set_line(step.line);

        let mut words = 0;
        let mut pass = |this: &mut Self, push: &dyn Fn(&mut Self)| {
            push(this);
            words += 1;
            if words > NARROW_WORDS {
                this.code.op().i64_extend_i32_u();
            }
        };
        pass(self, &|this| _ = this.code.op().local_get(FRAME));
        direct.inspect(|&callee| pass(self, &|this| this.push_address(callee)));
        (0..list_start.unwrap_or(step.operands.len()))
            .for_each(|index| pass(self, &|this| this.push_operand(step, index)));
        if let Some(start) = list_start {
            let list = self.outgoing(0, 0);
            pass(self, &|this| this.push_address(list));
            pass(self, &|this| this.code.constant((step.operands.len() - start) as u32));
        }
        if op.is(Trait::Cached) {
            let cache = self.cache(step);
            pass(self, &|this| this.push_address(cache));
        }
        if has_result_slot(info.output) {
            pass(self, &|this| match step.result {
                Some(temp) => this.push_address(Address::of_slot(this.slots.of(temp))),
                None => this.code.constant(0),
            });
        }
        self.call_op(op);
        self.receive(op, step.result, effect);
        for &(var, ty) in &effect.writes {
            self.reload(var.0, ty);
        }
    }

    pub fn call_op(&mut self, op: Op) {
        let index = self.module.import_op(op);
        self.code.op().call(index);
    }

    pub fn call_primitive(&mut self, primitive: Primitive) {
        let index = self.module.import_primitive(primitive);
        self.code.op().call(index);
    }

    /// Calls an operation on constants and addresses, leaving its status.
    pub fn call_op_with(&mut self, op: Op, numbers: &[u32], address: Option<Address>) {
        self.code.op().local_get(FRAME);
        numbers.iter().for_each(|&number| self.code.constant(number));
        address.inspect(|&address| self.push_address(address));
        self.call_op(op);
    }

    pub fn cache(&mut self, step: &Step) -> Address {
        Address::from(self.locals.get(Purpose::Caches, I32), step.cache * CACHE_SIZE)
    }

    /// The local of a temporary that is a class or a place.
    pub fn word_of(&mut self, temp: Temp) -> u32 {
        self.attempt.passed_word(temp).unwrap_or_else(|| self.locals.get(Purpose::Slot(self.slots.of(temp)), I32))
    }

    pub fn holds_word(&self, temp: Temp) -> bool {
        matches!(self.subject.graph().outputs[temp.index()], Output::Class | Output::Place)
    }

    fn materialize(&mut self, operand: Operand) {
        let ty = self.subject.operand(&self.state, operand);
        match operand {
            Operand::Temp(temp) => self.spill(self.slots.of(temp), ty),
            Operand::Var(var) => self.spill(var.0, ty),
            Operand::This => self.uses_this_slot = true,
            _ => {}
        }
    }

    fn materialize_known_callee(&mut self, action: &Action) -> Option<Address> {
        let function = self.known_function(action)?;
        let slot = Address::of_slot(self.slots.callee());
        self.store_constant(slot, Tag::Null as u32);
        self.store_word(slot.plus(callee::FUNCTION), |this| this.load_word(function));
        self.store_constant(slot.plus(callee::RECEIVER), 0);
        Some(slot)
    }

    fn push_operand(&mut self, step: &Step, index: usize) {
        let operand = step.operands[index];
        let slot = match operand {
            Operand::Immediate(number) => return self.code.constant(number),
            Operand::Absent => return self.code.constant(0),
            Operand::Temp(temp) if self.holds_word(temp) => {
                let local = self.word_of(temp);
                self.code.op().local_get(local);
                return;
            }
            Operand::Temp(temp) => Address::of_slot(self.slots.of(temp)),
            Operand::Var(var) => Address::of_slot(var.0),
            Operand::This => Address::of_slot(self.slots.this()),
            Operand::Literal(literal) => Address::of_literal(literal),
        };
        let counted = self.subject.operand(&self.state, operand).may_be(Tags::COUNTED);
        let owned = counted && step.takes(index) && step.input(index) != Input::Place;
        let mode = match &step.action {
            Action::Call(modes) if index > 0 => modes[index - 1],
            _ => ArgumentMode::Ready,
        };
        self.push_address(slot.plus(if owned { operand::OWNED } else { 0 } | (mode as u32) << operand::MODE_SHIFT));
    }

    /// Takes the word that an operation returned.
    fn receive(&mut self, op: Op, result: Option<Temp>, effect: &Effect) {
        let output = op.info().output;
        let word = match (output, result) {
            (Output::Bool | Output::Class | Output::Place, Some(temp)) => Some(self.word_of(temp)),
            _ => None,
        };
        word.inspect(|&word| _ = self.code.op().local_tee(word));
        match output {
            _ if op.is(Trait::Pure) => _ = self.code.op().drop(),
            Output::Never => {
                self.code.op().drop();
                self.fail();
            }
            Output::Bool => {
                self.code.op().i32_const(THROWN_BOOL as i32).i32_eq();
                self.fail_if();
            }
            Output::Class | Output::Place => {
                self.code.op().i32_eqz();
                self.fail_if();
            }
            _ => self.fail_if(),
        }
        match (output, result) {
            _ if effect.result.is_never() => {}
            (Output::Value(_), Some(temp)) => self.reload(self.slots.of(temp), effect.result),
            (Output::Bool, Some(temp)) => {
                let home = self.home(self.slots.of(temp), effect.result);
                self.put(self.slots.of(temp), effect.result, home);
            }
            _ => {}
        }
    }
}

pub fn has_result_slot(output: Output) -> bool {
    matches!(output, Output::Value(_) | Output::Callee | Output::Iterator | Output::Place)
}
