//! Declared properties, static or not, through their inline caches.

use phpc_abi::decl::{PropertyDecl, flag};
use phpc_abi::layout::{class, object, property_cache, value};
use phpc_abi::ops::{Access, Input, Op};
use phpc_abi::primitives::Primitive;
use phpc_abi::types::Tags;
use phpc_frontend::ir::Operand;
use wasm_encoder::ValType::I32;

use super::arithmetic::Sink;
use crate::emit::Emitter;
use crate::emit::code::{Odds, at};
use crate::emit::source::{Address, Source};
use crate::graph::Step;
use crate::infer::context::Context;
use crate::infer::ty::Ty;

const VALUE: usize = 2;

impl Emitter<'_> {
    /// Takes the general forms unless the class on the stack is the one in the step's cache.
    pub(super) fn expect_cached_class(&mut self, step: &Step) -> Address {
        let cache = self.cache(step);
        self.load_word(cache);
        self.code.op().i32_ne();
        self.slow_if();
        cache
    }

    /// The same, but a class that inherits the cached property will do.
    fn expect_adopted_class(&mut self, step: &Step) -> Address {
        let (class, cache) = (self.keep_word(), self.cache(step));
        self.load_word(cache);
        self.code.op().local_get(class).i32_ne();
        self.code.begin_if(Odds::Unlikely);
        self.push_address(cache);
        self.code.op().local_get(class);
        self.call_primitive(Primitive::AdoptClass);
        self.slow_unless();
        self.code.end();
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
        let mut ty = Ty::ALL;
        let owner = if step.input(0) == Input::Class {
            self.push_class(step.operands[0])?;
            let cache = self.expect_cached_class(step);
            self.load_word(cache.plus(property_cache::LOCATION));
            None
        } else {
            let owner = self.place(step.operands[0]);
            let owner = self.expect(owner, Tags::OBJECT)?;
            let pointer = self.pointer(owner);
            ty = self.subject.property_type(step).rarely(Tags::UNDEF | Tags::REF);
            if let Some(declaration) = self.subject.own_property(step) {
                self.push_own_offset(step, declaration, pointer)?;
            } else {
                self.code.op().local_get(pointer).i32_load(at(object::CLASS));
                let cache =
                    if self.speculating { self.expect_cached_class(step) } else { self.expect_adopted_class(step) };
                self.load_word(cache.plus(property_cache::LOCATION));
            }
            self.code.op().local_get(pointer).i32_add();
            Some(owner)
        };
        Some((Source::memory(Address::from(self.keep_word(), 0), ty), owner))
    }

    /// The offset is the same in every subclass, unless one gives the property a hook.
    fn push_own_offset(&mut self, step: &Step, declaration: &PropertyDecl, this: u32) -> Option<()> {
        let is_sealed = Context::is_sealed(self.subject.own_class()?, declaration.flags);
        // What may be stored is known only once the cache is filled.
        let needs_no_cache = match step.op()? {
            Op::PropRead | Op::PropReadQuiet | Op::PropIsSet | Op::PropArgument => true,
            Op::PropPlace => declaration.flags & flag::READONLY == 0,
            _ => false,
        };
        if let Some(index) = self.subject.fixed_slot(declaration).filter(|_| needs_no_cache) {
            if !is_sealed {
                self.code.op().local_get(this).i32_load(at(object::CLASS)).i32_load(at(class::PLAIN_MASK));
                self.slow_unless();
            }
            self.code.constant(object::PROPERTIES + index * value::SIZE);
            return Some(());
        }
        let cache = self.cache(step);
        self.load_word(cache.plus(property_cache::LOCATION));
        if !is_sealed {
            self.code.op().local_get(this).i32_load(at(object::CLASS)).i32_load(at(class::PLAIN_MASK)).i32_and();
        }
        let offset = self.locals.scratch(I32);
        self.code.op().local_tee(offset);
        self.slow_unless();
        self.code.op().local_get(offset);
        Some(())
    }

    pub(super) fn property_read(&mut self, step: &Step) -> Option<()> {
        let (property, owner) = self.property(step)?;
        let value = self.readable(property)?;
        owner.inspect(|&owner| self.finish_with(step, 0, owner));
        self.give_copy(value);
        Some(())
    }

    pub(super) fn property_is_set(&mut self, step: &Step) -> Option<()> {
        let (property, owner) = self.property(step)?;
        let outcome = self.is_filled(property, Tags::ANY, step.immediate(2) != 0)?;
        self.finish_with(step, 0, owner?);
        self.give(outcome);
        Some(())
    }

    pub(super) fn property_place(&mut self, step: &Step) -> Option<()> {
        if step.immediate(2) == Access::Reference as u32 {
            return None;
        }
        let (property, _) = self.property(step)?;
        self.give_container(step, property)
    }

    pub(super) fn property_argument(&mut self, step: &Step) -> Option<()> {
        self.expect_path_by_value(step)?;
        let (property, _) = self.property(step)?;
        self.give_container(step, property)
    }

    pub(super) fn property_assign(&mut self, step: &Step) -> Option<()> {
        let value = self.value(step.operands[VALUE])?;
        let value = self.storable(step, VALUE, value);
        let (property, _) = self.property(step)?;
        let declaration = self.subject.own_property(step).filter(|_| step.op() == Some(Op::PropAssign));
        let constructs =
            step.operands[0] == Operand::This && self.subject.function().decl.name.eq_ignore_ascii_case(b"__construct");
        let starts_empty = declaration.map(|declaration| declaration.ty.is_some() && declaration.default.is_none());
        match starts_empty {
            Some(true) if constructs => self.expect_initializable(step, property, value),
            None if constructs => {
                self.push_has_tag(property, Tags::UNDEF);
                self.code.begin_if(Odds::Even);
                self.expect_initializable(step, property.narrowed(Tags::UNDEF), value);
                self.code.op().else_();
                self.expect_storable(step, value, 0);
                self.release_old(property.narrowed(Tags::ANY_OR_REF), Tags::ANY, value)?;
                self.code.end();
            }
            _ => {
                self.expect_storable(step, value, 0);
                self.release_old(property, Tags::ANY, value)?;
            }
        }
        self.fill(step, VALUE, property.address()?, value);
        Some(())
    }

    fn expect_initializable(&mut self, step: &Step, property: Source, value: Source) {
        self.expect(property, Tags::UNDEF);
        self.load_word(property.address().expect("a property is in a slot").plus(value::PAYLOAD));
        self.code.op().i32_const(object::UNINITIALIZED as i32).i32_ne();
        self.slow_if();
        self.expect_storable(step, value, property_cache::INITIALIZING_SHIFT);
    }

    /// Takes the general forms unless the property may be given the value as it is.
    fn expect_storable(&mut self, step: &Step, value: Source, shift: u32) {
        let cache = self.cache(step);
        let is_typed = self.subject.own_property(step).map(|declaration| declaration.ty.as_ref());
        let is_checked = is_typed.is_some_and(|ty| ty.is_none_or(|ty| value.ty.is(ty.accepted_tags())))
            || self.is_checked_parameter(step);
        let permits = |this: &mut Self, push_bit: &dyn Fn(&mut Self)| {
            this.load_word(cache.plus(property_cache::STORABLE));
            push_bit(this);
            this.code.op().i32_shr_u().i32_const(1 << shift).i32_and();
        };
        if is_checked {
            permits(self, &|this| this.code.constant(0));
            return self.slow_unless();
        }
        permits(self, &|this| this.push_tag(value));
        if !value.ty.may_be(Tags::OBJECT) {
            return self.slow_unless();
        }
        self.code.op().i32_eqz();
        self.code.begin_if(Odds::Even);
        permits(self, &|this| this.code.constant(0));
        self.slow_unless();
        self.expect(value, Tags::OBJECT);
        let class = self.class_of(value);
        self.push_relation(class, cache.plus(property_cache::STORABLE_CLASS));
        self.slow_if();
        self.code.end();
    }

    /// Whether the value is a parameter of the property's own type, which nothing has changed since it was checked.
    fn is_checked_parameter(&self, step: &Step) -> bool {
        let (Some(property), Operand::Var(var)) = (self.subject.own_property(step), step.operands[VALUE]) else {
            return false;
        };
        let function = self.subject.function();
        let is_alike = function
            .signature
            .params
            .get(var.index())
            .is_some_and(|param| param.ty == property.ty && param.flags & flag::VARIADIC == 0);
        let checks = |step: &&Step| step.op() == Some(Op::CheckParam) && step.operands[0] == Operand::Var(var);
        // The entry's blocks come first, and a default value is assigned before the check.
        let mut after_check =
            self.subject.graph().nodes.iter().flat_map(|node| &node.steps).skip_while(|step| !checks(step)).skip(1);
        let changes = |step: &Step| {
            (0..step.operands.len()).any(|index| step.operands[index] == Operand::Var(var) && step.may_write(index))
        };
        let is_private =
            !function.named_scope && function.generator_body.is_none() && !self.state.variable(var).may_be(Tags::REF);
        is_alike && is_private && !after_check.any(changes)
    }

    pub(super) fn property_update(&mut self, step: &Step) -> Option<()> {
        let (property, _) = self.property(step)?;
        self.update(step, property, Sink::TypedSlot(property.address()?))
    }
}
