//! `foreach` over an array or a generator, by value.

use phpc_abi::layout::{array, bucket, iterator, value};
use phpc_abi::primitives::Primitive;
use phpc_abi::types::{Tag, Tags};
use wasm_encoder::ValType::I32;

use crate::emit::Emitter;
use crate::emit::code::{Odds, at};
use crate::emit::source::{Address, Source, Storage};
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
        let (length, open) = (at(array::COUNT), self.open(step.operands[0]));
        if open.is_none() {
            // It has no holes.
            self.code.op().local_get(array).i32_load(at(array::PACKED_LENGTH));
            self.code
                .op()
                .local_get(array)
                .i32_load(at(array::USED))
                .i32_add()
                .local_get(array)
                .i32_load(length)
                .i32_ne();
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

    /// For a loop that may be over a generator, in a unit that has some.
    fn yielded(&mut self, step: &Step, wants_key: bool, of_array: fn(&mut Self, &Step) -> Option<()>) -> Option<()> {
        let iterator = self.source(step.operands[0]);
        if iterator.ty.is(Tags::ARRAY) || !self.subject.context.guesses.generators || self.speculating {
            return of_array(self, step);
        }
        // The two paths cannot pass one value on.
        self.attempt.result.slot()?;
        let (done, array) = (self.code.block(), self.code.block());
        self.narrow_or_branch(iterator, Tags::ALL.without(Tags::ARRAY), array, Odds::Even);
        let slot = if wants_key {
            self.push_address(iterator.address()?);
            self.call_primitive(Primitive::YieldedKey);
            self.keep_word()
        } else {
            self.expect_filled(iterator.address()?.plus(iterator::YIELDED))
        };
        let slot = Source::memory(Address::from(slot, 0), Ty::ALL);
        let value = self.expect(slot, Tags::ANY)?;
        self.give_copy(value);
        self.code.branch(done);
        self.code.end();
        of_array(self, step)?;
        self.code.end();
        Some(())
    }

    pub(super) fn iter_value(&mut self, step: &Step) -> Option<()> {
        self.yielded(step, false, Self::current_element)
    }

    pub(super) fn iter_key(&mut self, step: &Step) -> Option<()> {
        self.yielded(step, true, Self::current_key)
    }

    fn current_element(&mut self, step: &Step) -> Option<()> {
        let (array, position) = self.iterated(step)?;
        self.push_current_index(position);
        self.code.constant(value::SIZE.ilog2());
        if let Some(open) = self.open(step.operands[0]) {
            self.code.op().i32_shl().local_get(open.elements).i32_add();
        } else {
            self.code.constant(bucket::SIZE.ilog2());
            self.code.op().local_get(array).i32_load(at(array::PACKED_LENGTH)).select().i32_shl();
            self.code.op().local_get(array).i32_load(at(array::ELEMENTS)).i32_add();
        }
        let element = Source::memory(Address::from(self.keep_word(), 0), Ty::of(Tags::ANY_OR_REF));
        let element = self.readable(element)?;
        self.give_copy(element);
        Some(())
    }

    fn current_key(&mut self, step: &Step) -> Option<()> {
        let (array, position) = self.iterated(step)?;
        self.push_current_index(position);
        let index = self.keep_word();
        self.code.op().local_get(index).i64_extend_i32_u();
        let number = self.keep(Tags::INT);
        if self.open(step.operands[0]).is_some() {
            self.give(number);
            return Some(());
        }
        let (tag, payload) = (self.locals.scratch(I32), number.storage.locals()[0]);
        self.code.op().i32_const(Tag::Int as i32).local_set(tag);
        self.code.op().local_get(array).i32_load(at(array::USED));
        self.code.begin_if(Odds::Even);
        self.code.op().local_get(index).i32_const(bucket::SIZE.ilog2() as i32).i32_shl();
        self.code.op().local_get(array).i32_load(at(array::ELEMENTS)).i32_add();
        let bucket = self.keep_word();
        self.code.op().local_get(bucket).i32_load(at(bucket::NAME)).local_tee(index).i64_extend_i32_u();
        self.code.op().local_get(bucket).i64_load(at(bucket::NUMBER)).local_get(index).select().local_set(payload);
        self.code.op().i32_const(Tag::Str as i32).local_get(tag).local_get(index).select().local_set(tag);
        self.code.end();
        self.give_copy(Source { storage: Storage::Loaded { tag, payload }, ty: Ty::of(Tags::KEY) });
        Some(())
    }
}
