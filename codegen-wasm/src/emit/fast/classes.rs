//! Classes, constants and `$this`.

use phpc_abi::decl::flag;
use phpc_abi::layout::{class, frame, function, object};
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;
use phpc_frontend::ir::Operand;

use crate::emit::code::at;
use crate::emit::source::{Address, Source};
use crate::emit::{Emitter, FRAME};
use crate::graph::Step;
use crate::infer::ty::Ty;

const WORD: u32 = 4;

impl Emitter<'_> {
    /// A method or hook always has a scope and a receiver. A closure has what it was bound to.
    pub(super) fn is_method(&self) -> bool {
        self.subject.own_class().is_some()
    }

    pub(super) fn is_static(&self) -> bool {
        self.subject.function().decl.flags & flag::STATIC != 0
    }

    pub(super) fn copy_this(&mut self) -> Option<()> {
        let this = self.this();
        if !self.is_method() || self.is_static() {
            self.code
                .op()
                .local_get(this)
                .i32_eqz()
                .local_get(this)
                .i32_const(frame::STATIC_RECEIVER as i32)
                .i32_and()
                .i32_or();
            self.slow_if();
        }
        self.give_copy(Source::local(this, Tags::OBJECT));
        Some(())
    }

    pub(super) fn push_called_class(&mut self) -> Option<()> {
        if !self.is_method() {
            return None;
        }
        let receiver = self.this();
        if self.is_static() {
            self.code.op().local_get(receiver).i32_const(frame::STATIC_RECEIVER as i32).i32_and();
            self.slow_unless();
            self.code.op().local_get(receiver).i32_const(frame::STATIC_RECEIVER as i32).i32_sub();
        } else {
            self.code.op().local_get(receiver).i32_load(at(object::CLASS));
        }
        Some(())
    }

    /// A local with a word of the step's cache, which is not zero.
    pub(super) fn expect_filled(&mut self, word: Address) -> u32 {
        self.load_word(word);
        let local = self.keep_word();
        self.code.op().local_get(local);
        self.slow_unless();
        local
    }

    pub(super) fn class(&mut self, step: &Step, op: Op) -> Option<()> {
        match op {
            Op::ClassNamed if matches!(step.operands[0], Operand::Literal(_)) => {
                let cache = self.cache(step);
                let class = self.expect_filled(cache);
                self.code.op().local_get(class);
            }
            Op::SelfClass | Op::ParentClass if self.is_method() => {
                self.load_word(Address::from(FRAME, frame::FUNCTION));
                self.code.op().i32_load(at(function::SCOPE));
                if op == Op::ParentClass {
                    let scope = self.keep_word();
                    let parent = self.expect_filled(Address::from(scope, class::PARENT));
                    self.code.op().local_get(parent);
                }
            }
            Op::StaticClass => self.push_called_class()?,
            _ => return None,
        }
        self.give_word(step);
        Some(())
    }

    pub(super) fn constant(&mut self, step: &Step) -> Option<()> {
        let slot = match step.operands[..] {
            [Operand::Literal(_), Operand::Immediate(_)] => {
                let cache = self.cache(step);
                self.expect_filled(cache)
            }
            [class, Operand::Literal(_)] => {
                self.push_class(class)?;
                let cache = self.expect_cached_class(step);
                self.load_word(cache.plus(WORD));
                self.keep_word()
            }
            _ => return None,
        };
        self.give_copy(Source::memory(Address::from(slot, 0), Ty::ANY));
        Some(())
    }

    pub(super) fn constructed(&mut self, step: &Step) -> Option<()> {
        let source = self.source(step.operands[0]);
        let object = self.expect(source, Tags::OBJECT)?;
        self.push_pointer(object);
        self.code.op().i32_load(at(object::CLASS)).i32_load8_u(at(class::DESTRUCTIBLE));
        self.slow_if();
        self.give_operand(step, 0, object);
        Some(())
    }

    /// A local with an object's class.
    pub(super) fn class_of(&mut self, object: Source) -> u32 {
        self.push_pointer(object);
        self.code.op().i32_load(at(object::CLASS));
        self.keep_word()
    }

    /// Pushes zero if the class is known to be a subclass of the one in a word of a cache, one if it is known not to be,
    /// and otherwise more. That takes no branch, however many classes a site sees.
    pub(super) fn push_relation(&mut self, class: u32, cached: Address) {
        self.load_word(cached);
        let other = self.keep_word();
        self.code.op().local_get(other).i32_const((class::RELATION_SHIFT - WORD.ilog2()) as i32).i32_shr_u();
        self.code.op().i32_const(((class::RELATION_COUNT - 1) * WORD) as i32).i32_and().local_get(class).i32_add();
        self.code.op().i32_load(at(class::RELATIONS)).local_get(other).i32_xor();
    }

    pub(super) fn instance_of(&mut self, step: &Step) -> Option<()> {
        let Operand::Literal(_) = step.operands[1] else { return None };
        let value = self.value(step.operands[0])?;
        self.code.constant(0);
        let outcome = self.keep_word();
        self.when(value, Tags::OBJECT, |this, object| {
            let (class, cache) = (this.class_of(object), this.cache(step));
            this.push_relation(class, cache);
            this.code.op().local_tee(outcome).i32_const(1).i32_gt_u();
            this.slow_if();
            this.code.op().local_get(outcome).i32_eqz().local_set(outcome);
        });
        self.finish_with(step, 0, value);
        self.give(Source::local(outcome, Tags::BOOL));
        Some(())
    }
}
