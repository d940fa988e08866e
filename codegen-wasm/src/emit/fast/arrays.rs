//! Elements of packed arrays, and `foreach` over them.

use phpc_abi::layout::{array, iterator, value};
use phpc_abi::ops::Access;
use phpc_abi::types::Tags;
use phpc_frontend::ir::Operand;

use super::arithmetic::Sink;
use crate::emit::Emitter;
use crate::emit::code::at;
use crate::emit::source::{Address, Source};
use crate::graph::Step;
use crate::infer::ty::Ty;

impl Emitter<'_> {
    /// The slot at the index that is on the stack.
    fn element_at(&mut self, array: u32) -> Source {
        self.code.op().i32_const(value::SIZE.ilog2() as i32).i32_shl();
        self.code.op().local_get(array).i32_load(at(array::ELEMENTS)).i32_add();
        Source::memory(Address::from(self.keep_word(), 0), Ty::ALL)
    }

    /// The slot for a key in the packed part of an array. It may be a hole or a reference.
    fn element(&mut self, array: u32, key: Operand) -> Option<Source> {
        let key = self.peek(key);
        let key = self.expect(key, Tags::INT)?;
        let key = self.hold(key);
        self.push_int(key);
        self.code.op().local_get(array).i64_load32_u(at(array::PACKED_LENGTH)).i64_ge_u();
        self.slow_if();
        self.push_int(key);
        self.code.op().i32_wrap_i64();
        Some(self.element_at(array))
    }

    /// The pointer of an array that a place holds and that may be changed.
    fn unshared_array(&mut self, place: Operand) -> Option<u32> {
        let container = self.place(place);
        let array = self.expect(container, Tags::ARRAY)?;
        let array = self.pointer(array);
        self.push_is_unshared(array);
        self.slow_unless();
        Some(array)
    }

    /// An element of the step's first operand, which is released if the step takes it, and so stays alive.
    fn borrowed_element(&mut self, step: &Step, tags: Tags) -> Option<Source> {
        let container = self.peek(step.operands[0]);
        let container = self.expect(container, Tags::ARRAY)?;
        let array = self.pointer(container);
        let element = self.element(array, step.operands[1])?;
        let element = self.expect(element, tags)?;
        self.finish_with(step, 0, container);
        Some(element)
    }

    pub(super) fn dim_read(&mut self, step: &Step) -> Option<()> {
        let element = self.borrowed_element(step, Tags::ANY)?;
        self.give_copy(element);
        Some(())
    }

    pub(super) fn dim_is_set(&mut self, step: &Step) -> Option<()> {
        if step.immediate(2) != 0 || !self.subject.operand(&self.state, step.operands[1]).is(Tags::NUMBER) {
            return None;
        }
        let element = self.borrowed_element(step, Tags::ANY | Tags::UNDEF)?;
        self.push_has_tag(element, Tags::ANY.without(Tags::NULL));
        self.give_top(Tags::BOOL);
        Some(())
    }

    pub(super) fn dim_place(&mut self, step: &Step) -> Option<()> {
        if step.operands[1] == Operand::Absent || step.immediate(2) == Access::Reference as u32 {
            return None;
        }
        let array = self.unshared_array(step.operands[0])?;
        let element = self.element(array, step.operands[1])?;
        let element = self.expect(element, Tags::ARRAY | Tags::OBJECT)?;
        self.push_address(element.address()?);
        self.give_word(step);
        Some(())
    }

    pub(super) fn dim_assign(&mut self, step: &Step) -> Option<()> {
        let array = self.unshared_array(step.operands[0])?;
        // Not read through a reference, which may hold this very array.
        let value = self.source(step.operands[2]);
        let value = self.expect(value, Tags::ANY)?;
        if step.operands[1] != Operand::Absent {
            let old = self.element(array, step.operands[1])?;
            let old = self.expect(old, Tags::ANY)?;
            self.expect_shared(old);
            self.overwrite(step, 2, old, value);
            return Some(());
        }
        let (length, count) = (at(array::PACKED_LENGTH), at(array::COUNT));
        self.code.op().local_get(array).i32_load(length);
        let index = self.keep_word();
        self.code.op().local_get(index).local_get(array).i32_load(at(array::APPEND_LIMIT)).i32_ge_u();
        self.slow_if();
        self.code.op().local_get(array).local_get(index).i32_const(1).i32_add().i32_store(length);
        self.code.op().local_get(array).local_get(array).i32_load(count).i32_const(1).i32_add().i32_store(count);
        self.code.op().local_get(index);
        let fresh = self.element_at(array).narrowed(Tags::UNDEF);
        self.overwrite(step, 2, fresh, value);
        Some(())
    }

    pub(super) fn dim_update(&mut self, step: &Step) -> Option<()> {
        if step.operands[1] == Operand::Absent {
            return None;
        }
        let array = self.unshared_array(step.operands[0])?;
        let old = self.element(array, step.operands[1])?;
        self.update(step, old, Sink::Slot(old.address()?))
    }

    pub(super) fn iter_start(&mut self, step: &Step) -> Option<()> {
        self.move_if(step, Tags::ARRAY)?;
        let (slot, _) = self.attempt.result?;
        self.store_constant(Address::of_slot(slot).plus(iterator::POSITION), 0);
        Some(())
    }

    /// The array that an iterator goes over by value, and the address of its position.
    fn iterated(&mut self, step: &Step) -> Option<(u32, Address)> {
        let iterator = self.source(step.operands[0]);
        let iterator = self.expect(iterator, Tags::ARRAY)?;
        Some((self.pointer(iterator), iterator.address()?.plus(iterator::POSITION)))
    }

    pub(super) fn iter_next(&mut self, step: &Step) -> Option<()> {
        let (array, position) = self.iterated(step)?;
        let length = at(array::PACKED_LENGTH);
        // A packed array with no holes, or an empty hash.
        self.code.op().local_get(array).i32_load(length).local_get(array).i32_load(at(array::COUNT)).i32_ne();
        self.slow_if();
        self.load_word(position);
        let index = self.keep_word();
        self.store_word(position, |this| _ = this.code.op().local_get(index).i32_const(1).i32_add());
        self.code.op().local_get(index).local_get(array).i32_load(length).i32_lt_u();
        self.give_top(Tags::BOOL);
        Some(())
    }

    pub(super) fn iter_current(&mut self, step: &Step, key: bool) -> Option<()> {
        let (array, position) = self.iterated(step)?;
        self.code.op().local_get(array).i32_load(at(array::PACKED_LENGTH));
        self.slow_unless();
        self.load_word(position);
        self.code.op().i32_const(1).i32_sub();
        if key {
            self.code.op().i64_extend_i32_u();
            self.give_top(Tags::INT);
        } else {
            let element = self.element_at(array).narrowed(Tags::ANY_OR_REF);
            let element = self.expect(element, Tags::ANY)?;
            self.give_copy(element);
        }
        Some(())
    }
}
