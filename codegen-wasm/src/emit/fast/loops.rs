//! `foreach` over an array by value.

use phpc_abi::layout::{array, iterator, value};
use phpc_abi::types::Tags;

use crate::emit::Emitter;
use crate::emit::code::at;
use crate::emit::source::{Address, Source};
use crate::graph::Step;
use crate::infer::ty::Ty;

impl Emitter<'_> {
    pub(super) fn iter_start(&mut self, step: &Step) -> Option<()> {
        let (slot, _) = self.attempt.result.slot()?;
        self.move_if(step, Tags::ARRAY)?;
        self.store_constant(Address::of_slot(slot).plus(iterator::POSITION), 0);
        Some(())
    }

    /// The array that an iterator goes over, and the address of its position.
    fn iterated(&mut self, step: &Step) -> Option<(u32, Address)> {
        let iterator = self.source(step.operands[0]);
        let iterator = self.expect(iterator, Tags::ARRAY)?;
        // An engine keeps a load that nothing uses.
        let array = self.open(step.operands[0]).map_or_else(|| self.pointer(iterator), |open| open.elements);
        Some((array, iterator.address()?.plus(iterator::POSITION)))
    }

    pub(super) fn iter_next(&mut self, step: &Step) -> Option<()> {
        let (array, position) = self.iterated(step)?;
        let (length, open) = (at(array::PACKED_LENGTH), self.open(step.operands[0]));
        if open.is_none() {
            // A packed array with no holes, or an empty hash.
            self.code.op().local_get(array).i32_load(length).local_get(array).i32_load(at(array::COUNT)).i32_ne();
            self.slow_if();
        }
        self.load_word(position);
        let index = self.keep_word();
        self.store_word(position, |this| _ = this.code.op().local_get(index).i32_const(1).i32_add());
        match open {
            Some(open) => self.code.op().local_get(index).local_get(open.readable).i32_wrap_i64().i32_lt_u(),
            None => self.code.op().local_get(index).local_get(array).i32_load(length).i32_lt_u(),
        };
        self.give_top(Tags::BOOL);
        Some(())
    }

    fn push_current_index(&mut self, position: Address) {
        self.load_word(position);
        self.code.op().i32_const(1).i32_sub();
    }

    pub(super) fn iter_value(&mut self, step: &Step) -> Option<()> {
        let (array, position) = self.iterated(step)?;
        self.push_current_index(position);
        self.code.constant(value::SIZE.ilog2());
        if let Some(open) = self.open(step.operands[0]) {
            self.code.op().i32_shl().local_get(open.elements).i32_add();
        } else {
            self.code.constant(array::BUCKET_SIZE.ilog2());
            self.code.op().local_get(array).i32_load(at(array::PACKED_LENGTH)).select().i32_shl();
            self.code.op().local_get(array).i32_load(at(array::ELEMENTS)).i32_add();
        }
        let element = Source::memory(Address::from(self.keep_word(), 0), Ty::of(Tags::ANY_OR_REF));
        let element = self.readable(element)?;
        self.give_copy(element);
        Some(())
    }

    pub(super) fn iter_key(&mut self, step: &Step) -> Option<()> {
        let (array, position) = self.iterated(step)?;
        if self.open(step.operands[0]).is_none() {
            self.code.op().local_get(array).i32_load(at(array::PACKED_LENGTH));
            self.slow_unless();
        }
        self.push_current_index(position);
        self.code.op().i64_extend_i32_u();
        self.give_top(Tags::INT);
        Some(())
    }
}
