//! Elements of arrays and bytes of strings.

use phpc_abi::layout::{array, global, string, value};
use phpc_abi::ops::{Access, Op};
use phpc_abi::primitives::Primitive;
use phpc_abi::types::Tags;
use phpc_frontend::ir::Operand;
use wasm_encoder::ValType::I32;

use super::Passed;
use super::arithmetic::Sink;
use crate::emit::Emitter;
use crate::emit::code::{Odds, at};
use crate::emit::source::{Address, Base, Source};
use crate::emit::speculation::OpenArray;
use crate::graph::Step;
use crate::infer::ty::Ty;

const KEY: usize = 1;

impl Emitter<'_> {
    /// Turns the index on the stack into the address of that slot of a packed array.
    pub(super) fn push_element_address(&mut self, array: u32) {
        self.code.op().i32_const(value::SIZE.ilog2() as i32).i32_shl();
        self.code.op().local_get(array).i32_load(at(array::ELEMENTS)).i32_add();
    }

    /// The step's key. One that the step owns is released by [`Self::finish_with_key`].
    fn key(&mut self, step: &Step) -> Option<Source> {
        let key = Some(self.peek(step.operands[KEY])).filter(|key| key.ty.may_be(Tags::KEY))?;
        if self.owns(step, KEY) && self.speculating {
            // A string that was just made is seldom shared, and would have to be freed.
            (key.ty.likely(Tags::KEY) != Tags::STR).then_some(())?;
            self.expect_shared(key);
        }
        Some(key)
    }

    fn finish_with_key(&mut self, step: &Step, index: usize, key: Source) {
        if self.owns(step, index) && self.speculating {
            self.drop_shared(key.narrowed(Tags::KEY));
        } else if self.owns(step, index) {
            self.when(key.narrowed(Tags::KEY), Tags::STR, |this, key| this.drop_or_free_string(key, |_| {}));
        }
    }

    /// The slot for an index below a length, in a packed array. It may be a hole.
    fn packed_element(
        &mut self,
        key: Source,
        push_length: impl FnOnce(&mut Self),
        push_elements: impl FnOnce(&mut Self),
    ) -> Option<Source> {
        let index = self.expect(key, Tags::INT)?;
        let index = self.hold(index);
        self.push_int(index);
        push_length(self);
        self.code.op().i64_ge_u();
        self.slow_if();
        self.push_int(index);
        self.code.op().i32_wrap_i64().i32_const(value::SIZE.ilog2() as i32).i32_shl();
        push_elements(self);
        self.code.op().i32_add();
        Some(Source::memory(Address::from(self.keep_word(), 0), Ty::ALL))
    }

    /// The same in the step's first operand, if a gate has opened it.
    fn open_element(&mut self, step: &Step, key: Source, length: fn(OpenArray) -> u32) -> Option<Source> {
        let open = self.open(step.operands[0]).filter(|_| key.ty.likely(Tags::KEY) != Tags::STR)?;
        let get = |local: u32| move |this: &mut Self| _ = this.code.op().local_get(local);
        self.packed_element(key, get(length(open)), get(open.elements))
    }

    /// The slot for the step's key, in an array that may be changed.
    fn own_element(&mut self, step: &Step, key: Source, lookup: Primitive) -> Option<Source> {
        self.open_element(step, key, |open| open.writable).or_else(|| {
            let array = self.unshared_array(step)?;
            Some(self.element(array, key, lookup))
        })
    }

    /// The slot for a key, as the primitive gives it. In a packed array it may be a hole.
    fn element(&mut self, array: u32, key: Source, lookup: Primitive) -> Source {
        let likely = key.ty.likely(Tags::KEY);
        if self.speculating && !self.subject.is_frameless() && likely != Tags::STR {
            let length = |this: &mut Self| _ = this.code.op().local_get(array).i64_load32_u(at(array::PACKED_LENGTH));
            if let Some(slot) =
                self.packed_element(key, length, |this| this.load_word(Address::from(array, array::ELEMENTS)))
            {
                return slot;
            }
        }
        let slot = self.locals.scratch(I32);
        let found = (likely == Tags::INT || likely.intersects(Tags::INT) && self.loop_depth > 0).then(|| {
            let (found, other) = (self.code.block(), self.code.block());
            let odds = if likely == Tags::INT { Odds::Unlikely } else { Odds::Even };
            let index = self.narrow_or_branch(key, Tags::INT, other, odds);
            let index = self.hold(index);
            self.push_int(index);
            self.code.op().local_get(array).i64_load32_u(at(array::PACKED_LENGTH)).i64_ge_u();
            self.code.branch_if(other, odds);
            self.push_int(index);
            self.code.op().i32_wrap_i64();
            self.push_element_address(array);
            self.code.op().local_set(slot);
            if lookup == Primitive::Entry {
                self.load_word(Address::from(slot, value::TAG));
                self.code.op().i32_eqz();
                self.code.branch_if(other, odds);
            }
            self.code.branch(found);
            self.code.end();
        });
        self.code.op().local_get(array);
        if key.ty.is(Tags::STR) && lookup == Primitive::Find {
            self.push_pointer(key);
            let is_name = self.literal_text(key).is_some_and(|text| !matches!(text.first(), Some(b'-' | b'0'..=b'9')));
            self.call_primitive(if is_name { Primitive::FindName } else { Primitive::FindStr });
        } else {
            self.push_tag(key);
            self.push_payload(key);
            self.call_primitive(lookup);
        }
        self.code.op().local_set(slot);
        found.inspect(|()| self.code.end());
        Source::memory(Address::from(slot, 0), Ty::ALL)
    }

    /// The pointer of an array that the step's first operand holds and that may be changed.
    fn unshared_array(&mut self, step: &Step) -> Option<u32> {
        let place = step.operands[0];
        // A temporary value would be changed in place of a copy.
        if matches!(self.attempt.passed(place), Some(Passed::Value(_))) {
            return None;
        }
        let container = self.place(place);
        let array = self.expect(container, Tags::ARRAY)?;
        self.push_pointer(array);
        let array = self.keep_word();
        self.push_is_unshared(array);
        let Some(slot) = container.address().filter(|_| !self.speculating) else {
            self.slow_unless();
            return Some(array);
        };
        // No program can tell that this has been done, so guards may follow it.
        self.code.op().i32_eqz();
        self.code.begin_if(Odds::Unlikely);
        self.set_line_here(step.line);
        self.push_address(slot);
        self.call_primitive(Primitive::Separate);
        self.code.op().local_set(array);
        self.code.end();
        Some(array)
    }

    /// Looks at the element of the step's first operand by `check`, then releases what the step owns.
    fn borrowed_element(
        &mut self,
        step: &Step,
        check: impl FnOnce(&mut Self, Source) -> Option<Source>,
    ) -> Option<Source> {
        let container = self.place(step.operands[0]);
        if self.may_index_string(step, container) {
            let key = self.key(step)?;
            let element = self.element_or_byte(container, key);
            return check(self, element).inspect(|_| self.finish_with_key(step, KEY, key));
        }
        let container = self.expect(container, Tags::ARRAY)?;
        let key = self.key(step)?;
        let element = self.open_element(step, key, |open| open.readable).unwrap_or_else(|| {
            let array = self.pointer(container);
            self.element(array, key, Primitive::Find)
        });
        let checked = check(self, element)?;
        self.finish_with(step, 0, container);
        self.finish_with_key(step, KEY, key);
        Some(checked)
    }

    fn may_index_string(&mut self, step: &Step, container: Source) -> bool {
        container.ty.likely(Tags::STR | Tags::ARRAY).intersects(Tags::STR)
            && self.source(step.operands[KEY]).ty.value().likely(Tags::KEY).intersects(Tags::INT)
            && step.op() != Some(Op::ListRead)
            && !self.owns(step, 0)
            && !self.speculating
    }

    fn element_or_byte(&mut self, container: Source, key: Source) -> Source {
        let (found, other) = (self.code.block(), self.code.block());
        let element = if container.ty.may_be(Tags::ARRAY) {
            let array = self.narrow_or_branch(container, Tags::ARRAY, other, Odds::Unlikely);
            let array = self.pointer(array);
            let element = self.element(array, key, Primitive::Find);
            self.code.branch(found);
            element
        } else {
            Source::memory(Address::from(self.locals.scratch(I32), 0), Ty::ALL)
        };
        self.code.end();
        self.push_tag(container);
        self.push_pointer(container);
        self.push_tag(key);
        self.push_payload(key);
        self.call_primitive(Primitive::Byte);
        let Some(Address { base: Base::Local(slot), .. }) = element.address() else { unreachable!("a local has it") };
        self.code.op().local_set(slot);
        self.code.end();
        element
    }

    fn is_likely_string(&mut self, operand: Operand) -> bool {
        self.source(operand).ty.likely(Tags::STR | Tags::ARRAY) == Tags::STR
    }

    pub(super) fn dim_read(&mut self, step: &Step) -> Option<()> {
        let element = match step.op() {
            Some(Op::DimRead) if self.is_likely_string(step.operands[0]) => self.byte_of_string(step)?,
            _ => self.borrowed_element(step, Self::readable)?,
        };
        self.give_copy(element);
        Some(())
    }

    /// The step's string, and its offset, which is within it.
    fn string_offset(&mut self, step: &Step) -> Option<(Source, u32, Source)> {
        let (text, offset) = (self.peek(step.operands[0]), self.peek(step.operands[KEY]));
        let (text, offset) = (self.expect(text, Tags::STR)?, self.expect(offset, Tags::INT)?);
        let (pointer, offset) = (self.pointer(text), self.hold(offset));
        self.push_int(offset);
        self.code.op().local_get(pointer).i64_load32_u(at(string::LENGTH)).i64_ge_u();
        self.slow_if();
        Some((text, pointer, offset))
    }

    fn byte_of_string(&mut self, step: &Step) -> Option<Source> {
        let (text, pointer, offset) = self.string_offset(step)?;
        self.push_int(offset);
        self.code.op().i32_wrap_i64().local_get(pointer).i32_add().i32_load8_u(at(string::BYTES));
        self.code.op().i32_const(2).i32_shl();
        let entry = Address::from(self.keep_word(), global::BYTE_STRINGS);
        let byte = Source::local(self.expect_filled(entry), Tags::STR);
        self.finish_with(step, 0, text);
        Some(byte)
    }

    pub(super) fn dim_read_quiet(&mut self, step: &Step) -> Option<()> {
        let element = self.borrowed_element(step, |this, element| {
            let element = this.hold(element);
            let element = this.expect(element, Tags::ANY | Tags::UNDEF)?;
            // A missing element becomes null, which is the next tag.
            let tag = element.storage.locals()[0];
            this.code.op().local_get(tag).local_get(tag).i32_eqz().i32_add().local_set(tag);
            Some(Source { ty: Ty::ANY, ..element })
        })?;
        self.give_copy(element);
        Some(())
    }

    pub(super) fn dim_is_set(&mut self, step: &Step) -> Option<()> {
        let truthy = step.immediate(2) != 0;
        let outcome = if !truthy && self.is_likely_string(step.operands[0]) {
            let (text, ..) = self.string_offset(step)?;
            self.finish_with(step, 0, text);
            Source::constant(Ty::bool(Some(true)), 1)
        } else {
            self.borrowed_element(step, |this, element| this.is_filled(element, Tags::ANY | Tags::UNDEF, truthy))?
        };
        self.give(outcome);
        Some(())
    }

    /// A call of `array_key_exists`.
    pub(super) fn key_exists(&mut self, step: &Step) -> Option<()> {
        let (&[key, container], false) = (&step.operands[..], self.speculating) else { return None };
        let (key, container) = (self.peek(key), self.peek(container));
        let (key, container) = (self.expect(key, Tags::KEY)?, self.expect(container, Tags::ARRAY)?);
        let array = self.pointer(container);
        let element = self.element(array, key, Primitive::Find);
        self.push_tag(element);
        self.code.op().i32_const(0).i32_ne();
        let exists = self.keep(Tags::BOOL);
        self.finish_with(step, 1, container);
        self.finish_with_key(step, 0, key);
        self.give(exists);
        Some(())
    }

    pub(super) fn dim_place(&mut self, step: &Step) -> Option<()> {
        if step.operands[KEY] == Operand::Absent || step.immediate(2) == Access::Reference as u32 {
            return None;
        }
        let key = self.key(step)?;
        let element = self.own_element(step, key, Primitive::Find)?;
        self.give_container(step, element)?;
        self.finish_with_key(step, KEY, key);
        Some(())
    }

    /// Gives a slot as a place, if it has something with parts. A step that it is passed to tests that itself.
    pub(super) fn give_container(&mut self, step: &Step, slot: Source) -> Option<()> {
        if !self.attempt.result.is_passed() {
            self.expect(slot, Tags::ARRAY | Tags::OBJECT)?;
        }
        self.push_address(slot.address()?);
        self.give_word(step);
        Some(())
    }

    pub(super) fn dim_argument(&mut self, step: &Step) -> Option<()> {
        self.expect_path_by_value(step)?;
        let element = self.borrowed_element(step, |_, element| Some(element))?;
        self.give_container(step, element)
    }

    pub(super) fn dim_assign(&mut self, step: &Step) -> Option<()> {
        // A borrowed array may be this very one, or hold it, and so may what a reference holds.
        let tags =
            if self.attempt.passed(step.operands[2]).is_some() { Tags::ANY.without(Tags::ARRAY) } else { Tags::ANY };
        let value = self.source(step.operands[2]);
        let value = self.expect(value, tags)?;
        let value = self.storable(step, 2, value);
        let slot = if step.operands[KEY] == Operand::Absent {
            let array = self.unshared_array(step)?;
            self.appended_slot(array, step.line)
        } else if self.speculating {
            let key = self.key(step)?;
            let old = self.own_element(step, key, Primitive::Find)?;
            self.expect(old, Tags::ANY.without(Tags::COUNTED))?;
            self.finish_with_key(step, KEY, key);
            old.address()?
        } else {
            let key = self.key(step)?;
            // Adding an element is an effect, but the guard after it fails only on one that was there.
            self.set_line(step.line);
            let old = self.own_element(step, key, Primitive::Entry)?.narrowed(Tags::ANY_OR_REF);
            self.release_old(old, Tags::ANY, value)?;
            self.finish_with_key(step, KEY, key);
            old.address()?
        };
        self.fill(step, 2, slot, value);
        Some(())
    }

    fn appended_slot(&mut self, array: u32, line: u32) -> Address {
        let slot = self.locals.scratch(I32);
        let found = self.code.block();
        if self.loop_depth > 0 {
            let full = if self.speculating { None } else { Some(self.code.block()) };
            let (length, count) = (at(array::PACKED_LENGTH), at(array::COUNT));
            self.code.op().local_get(array).i32_load(length);
            let index = self.keep_word();
            self.code.op().local_get(index).local_get(array).i32_load(at(array::APPEND_LIMIT)).i32_ge_u();
            match full {
                Some(full) => self.code.branch_if(full, Odds::Unlikely),
                None => self.slow_if(),
            }
            self.code.op().local_get(array).local_get(index).i32_const(1).i32_add().i32_store(length);
            self.code.op().local_get(array).local_get(array).i32_load(count).i32_const(1).i32_add().i32_store(count);
            self.code.op().local_get(index);
            self.push_element_address(array);
            self.code.op().local_set(slot);
            if full.is_some() {
                self.code.branch(found);
                self.code.end();
            }
        }
        if self.loop_depth == 0 || !self.speculating {
            self.set_line_here(line);
            self.code.op().local_get(array);
            self.call_primitive(Primitive::Append);
            self.code.op().local_set(slot);
            self.expect(Source::memory(Address::from(slot, 0), Ty::of(Tags::NULL | Tags::REF)), Tags::NULL);
        }
        self.code.end();
        Address::from(slot, 0)
    }

    pub(super) fn dim_update(&mut self, step: &Step) -> Option<()> {
        if step.operands[KEY] == Operand::Absent {
            return None;
        }
        let key = self.key(step)?;
        let old = self.own_element(step, key, Primitive::Find)?;
        self.update(step, old, Sink::Slot(old.address()?))?;
        self.finish_with_key(step, KEY, key);
        Some(())
    }
}
