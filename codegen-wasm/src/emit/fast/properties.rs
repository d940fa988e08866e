//! Declared properties, static or not, through their inline caches.

use phpc_abi::layout::object;
use phpc_abi::ops::{Access, Input};
use phpc_abi::types::Tags;
use phpc_frontend::ir::Operand;

use super::arithmetic::Sink;
use crate::emit::Emitter;
use crate::emit::code::at;
use crate::emit::source::{Address, Source};
use crate::graph::Step;
use crate::infer::ty::Ty;

/// The words of a property's cache.
const LOCATION: u32 = 4;
const STORABLE_TAGS: u32 = 8;

impl Emitter<'_> {
    /// Takes the general form unless the class on the stack is the one in the step's cache.
    pub(super) fn expect_cached_class(&mut self, step: &Step) -> Address {
        let cache = self.cache(step);
        self.load_word(cache);
        self.code.op().i32_ne();
        self.slow_if();
        cache
    }

    pub(super) fn push_class(&mut self, operand: Operand) -> Option<()> {
        let Operand::Temp(class) = operand else { return None };
        let local = self.word_of(class);
        self.code.op().local_get(local);
        Some(())
    }

    /// The property's slot, which may be unset or a reference, and its object if it has one.
    fn property(&mut self, step: &Step) -> Option<(Source, Option<Source>)> {
        let Operand::Literal(_) = step.operands[1] else { return None };
        let owner = if step.input(0) == Input::Class {
            self.push_class(step.operands[0])?;
            let cache = self.expect_cached_class(step);
            self.load_word(cache.plus(LOCATION));
            None
        } else {
            let owner = self.place(step.operands[0]);
            let owner = self.expect(owner, Tags::OBJECT)?;
            let pointer = self.pointer(owner);
            self.code.op().local_get(pointer).i32_load(at(object::CLASS));
            let cache = self.expect_cached_class(step);
            self.load_word(cache.plus(LOCATION));
            self.code.op().local_get(pointer).i32_add();
            Some(owner)
        };
        Some((Source::memory(Address::from(self.keep_word(), 0), Ty::ALL), owner))
    }

    /// Takes the general form unless the property may be given a value with this one's tag.
    fn expect_storable(&mut self, step: &Step, value: Source) {
        let cache = self.cache(step);
        self.load_word(cache.plus(STORABLE_TAGS));
        self.push_tag(value);
        self.code.op().i32_shr_u().i32_const(1).i32_and();
        self.slow_unless();
    }

    pub(super) fn property_read(&mut self, step: &Step) -> Option<()> {
        let (property, owner) = self.property(step)?;
        let value = self.expect(property, Tags::ANY)?;
        owner.inspect(|&owner| self.finish_with(step, 0, owner));
        self.give_copy(value);
        Some(())
    }

    pub(super) fn property_place(&mut self, step: &Step) -> Option<()> {
        if step.immediate(2) == Access::Reference as u32 {
            return None;
        }
        let (property, _) = self.property(step)?;
        let container = self.expect(property, Tags::ARRAY | Tags::OBJECT)?;
        self.push_address(container.address()?);
        self.give_word(step);
        Some(())
    }

    pub(super) fn property_assign(&mut self, step: &Step) -> Option<()> {
        let value = self.value(step.operands[2])?;
        let (property, _) = self.property(step)?;
        self.expect_storable(step, value);
        let old = self.expect(property, Tags::ANY)?;
        self.expect_shared(old);
        self.overwrite(step, 2, old, value);
        Some(())
    }

    pub(super) fn property_update(&mut self, step: &Step) -> Option<()> {
        let (property, _) = self.property(step)?;
        self.update(step, property, Sink::TypedSlot(property.address()?))
    }
}
