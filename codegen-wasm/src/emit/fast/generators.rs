//! Yielding, and going on after it.

use phpc_abi::decl::flag;
use phpc_abi::layout::{generator, value};
use phpc_abi::types::Tags;
use phpc_frontend::ir::Operand;

use crate::emit::code::at;
use crate::emit::source::{Address, Source};
use crate::emit::{Emitter, FRAME};
use crate::graph::Step;
use crate::infer::ty::Ty;

impl Emitter<'_> {
    fn running_generator(&mut self) -> Address {
        self.code.op().local_get(FRAME).i32_const(generator::BEFORE_FRAME as i32).i32_sub().i32_load(at(0));
        Address::from(self.keep_word(), 0)
    }

    /// Under an integer key.
    pub(super) fn yield_value(&mut self, step: &Step) -> Option<()> {
        (self.subject.function().decl.flags & flag::BY_REF == 0).then_some(())?;
        let state = self.running_generator();
        let [old_key, old_value] =
            [generator::KEY, generator::VALUE].map(|field| Source::memory(state.plus(field), Ty::ALL));
        let largest = Source::memory(state.plus(generator::LARGEST_KEY - value::PAYLOAD), Ty::INT);
        let is_counted = step.operands[0] == Operand::Absent;
        let key = if is_counted {
            self.push_int(largest);
            self.code.op().i64_const(1).i64_add();
            self.keep(Tags::INT)
        } else {
            self.peek(step.operands[0])
        };
        let key = self.expect(key, Tags::INT)?;
        let (key, value) = (self.hold(key), self.value(step.operands[1])?);
        let value = self.storable(step, 1, value);
        self.push_base(state);
        self.code.op().i32_load8_u(at(generator::IS_CLOSING));
        self.slow_if();
        self.expect(old_key, Tags::ALL.without(Tags::COUNTED))?;
        self.release_old(old_value, Tags::ANY | Tags::UNDEF, value)?;
        self.store_operand(step, 1, old_value.address()?, value);
        self.store(old_key.address()?, key);
        self.set_line(step.line);
        self.push_base(state);
        self.push_int(key);
        if !is_counted {
            [largest, key, largest].into_iter().for_each(|number| self.push_int(number));
            self.code.op().i64_gt_s().select();
        }
        self.code.op().i64_store(at(generator::LARGEST_KEY));
        self.push_base(state);
        self.code.op().i32_const(generator::STOPPED_AT_YIELD.into()).i32_store8(at(generator::STOP));
        Some(())
    }

    pub(super) fn resumed(&mut self, step: &Step) -> Option<()> {
        let state = self.running_generator();
        let [thrown, sent] = [generator::THROWN, generator::SENT]
            .map(|field| Source::memory(state.plus(field), Ty::ANY.with(Tags::UNDEF)));
        self.expect(thrown, Tags::UNDEF)?;
        if step.result.is_none() {
            return self.expect(sent, Tags::UNDEF).map(drop);
        }
        self.when(sent, Tags::UNDEF, |this, _| this.give(Source::NULL));
        self.when(sent, Tags::ANY, Self::give);
        self.clear(sent.address()?);
        Some(())
    }
}
