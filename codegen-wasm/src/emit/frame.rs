//! Entering and leaving a function.

use phpc_abi::decl::flag;
use phpc_abi::layout::{frame, function, global, value};
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;
use phpc_frontend::ir::Operand;
use wasm_encoder::ValType::{self, F64, I32, I64};

use super::code::{Odds, Purpose, at};
use super::slots::slot_offset;
use super::source::{Address, Source};
use super::{Emitter, FRAME};
use crate::graph::ENTRY;
use crate::infer::context::{Entry, Version};
use crate::infer::ty::{Repr, Ty};

/// The parameter that has the address of the result slot.
pub const RESULT: u32 = 1;
/// With more slots than this, a loop clears them.
const MAX_UNROLLED_CLEARS: u32 = 24;
/// With more counted variables than this, the runtime releases them.
const MAX_INLINE_RELEASES: usize = 32;
/// With more optional parameters than this, the runtime marks the missing ones.
const MAX_INLINE_OPTIONALS: u32 = 3;

pub fn wasm_types(repr: Repr) -> &'static [ValType] {
    match repr {
        Repr::Bool => &[I32],
        Repr::Int => &[I64],
        Repr::Float => &[F64],
        Repr::Number => &[I32, I64, F64],
        Repr::Slot => &[],
    }
}

/// How a version returns its value: in Wasm results before the status, or else through the result slot.
pub fn returned_repr(version: &Version) -> Repr {
    if matches!(version.entry, Entry::Typed(_) | Entry::Frameless(_)) {
        Ty::of(version.returns).repr()
    } else {
        Repr::Slot
    }
}

/// A typed version takes its frame, a result slot if it needs one, and its unboxed arguments.
pub fn signature(version: &Version) -> (Vec<ValType>, Vec<ValType>) {
    let returned = returned_repr(version);
    let mut parameters = vec![I32];
    parameters.extend((returned == Repr::Slot && !matches!(version.entry, Entry::Frameless(_))).then_some(I32));
    match &version.entry {
        Entry::Uniform | Entry::Shortcut => {}
        Entry::Resume => parameters.push(I32),
        Entry::Typed(arguments) | Entry::Frameless(arguments) => {
            parameters.extend(arguments.iter().flat_map(|&tags| wasm_types(Ty::of(tags).repr())))
        }
    }
    (parameters, [wasm_types(returned), &[I32]].concat())
}

impl Emitter<'_> {
    fn is_top_level(&self) -> bool {
        self.subject.function().decl.flags & flag::TOP_LEVEL != 0
    }

    /// Emitted after the body, which decides what it must set up.
    pub fn prologue(&mut self) {
        let decl = &self.subject.function().decl;
        let start = self.entry_state(ENTRY);
        self.known_line = None;
        if let Entry::Typed(arguments) = &self.version.entry {
            let mut parameter = if returned_repr(self.version) == Repr::Slot { RESULT + 1 } else { RESULT };
            for (slot, &ty) in start.variables.iter().enumerate().take(arguments.len()) {
                let home = self.home(slot as u32, ty);
                for local in home.storage.locals() {
                    self.code.op().local_get(parameter).local_set(local);
                    parameter += 1;
                }
                self.store(Address::of_slot(slot as u32), home);
            }
        }
        if self.version.entry != Entry::Resume {
            self.check_stack();
            if self.version.entry == Entry::Uniform && !self.is_top_level() {
                self.adjust_arguments();
            }
            let first = if self.is_top_level() { self.slots.variable_count } else { decl.param_count };
            let whole = (self.frame_size - frame::SLOTS) / value::SIZE;
            self.clear_slots(first, if decl.flags & flag::GENERATOR != 0 { whole } else { self.slots.counted_end });
        }
        self.load_from_frame();
    }

    /// Fills the locals that the body has turned out to want.
    pub fn load_from_frame(&mut self) {
        if let Some(caches) = self.locals.existing(Purpose::Caches, I32) {
            self.load_word(Address::from(FRAME, frame::FUNCTION));
            self.code.op().i32_load(at(function::CACHES)).local_set(caches);
        }
        if self.uses_this_slot || self.locals.existing(Purpose::This, I32).is_some() {
            let this = self.this();
            self.load_word(Address::from(FRAME, frame::RECEIVER));
            self.code.op().local_set(this);
            if self.uses_this_slot {
                self.store(Address::of_slot(self.slots.this()), Source::local(this, Tags::OBJECT));
            }
        }
    }

    fn check_stack(&mut self) {
        self.push_address(Address::from(FRAME, self.frame_size + self.outgoing_size));
        self.code.op().i32_const(0).i32_load(at(global::STACK_LIMIT)).i32_gt_u();
        self.code.begin_if(Odds::Unlikely);
        self.store_constant(Address::from(FRAME, frame::LINE), self.subject.function().signature.line);
        self.call_op_with(Op::StackExhausted, &[], None);
        self.code.op().drop();
        self.return_status(false);
        self.code.end();
    }

    fn adjust_arguments(&mut self) {
        let decl = &self.subject.function().decl;
        let optional = decl.param_count.saturating_sub(decl.required_count);
        let inline = if optional <= MAX_INLINE_OPTIONALS { optional } else { 0 };
        let least = decl.param_count - inline;
        self.load_word(Address::from(FRAME, frame::INFO));
        self.code.op().i32_const(frame::ARGUMENT_COUNT_MASK as i32).i32_and();
        let count = self.keep_word();
        self.code.op().local_get(count).i32_const(least as i32).i32_sub().i32_const(inline as i32).i32_gt_u();
        self.code.begin_if(Odds::Unlikely);
        self.call_op_with(Op::AdjustArguments, &[], None);
        self.code.op().drop();
        self.code.end();
        for slot in least..decl.param_count {
            self.code.op().local_get(count).i32_const(slot as i32).i32_le_u();
            self.code.begin_if(Odds::Even);
            self.clear(Address::of_slot(slot));
            self.code.end();
        }
    }

    fn clear_slots(&mut self, first: u32, end: u32) {
        if end - first <= MAX_UNROLLED_CLEARS {
            return (first..end).for_each(|slot| self.clear(Address::of_slot(slot)));
        }
        self.push_address(Address::of_slot(first));
        let cursor = self.keep_word();
        let again = self.code.begin_loop();
        self.clear(Address::from(cursor, 0));
        self.push_address(Address::from(cursor, value::SIZE));
        self.code.op().local_tee(cursor);
        self.push_address(Address::from(FRAME, slot_offset(end)));
        self.code.op().i32_lt_u();
        self.code.branch_if(again, Odds::Even);
        self.code.end();
    }

    /// Where the value goes that the function returns.
    pub fn returned(&mut self) -> Source {
        let storage = self.unboxed(Purpose::Returned, returned_repr(self.version));
        match storage {
            Some(storage) => Source { storage, ty: Ty::of(self.version.returns) },
            None if self.version.entry == Entry::Shortcut => {
                Source::memory(Address::from(RESULT, 0), Ty::of(self.version.returns))
            }
            None => Source::memory(Address::from(if self.subject.is_frameless() { FRAME } else { RESULT }, 0), Ty::ALL),
        }
    }

    pub fn emit_return(&mut self, operand: Operand, line: u32) {
        if self.version.entry != Entry::Resume {
            let (source, returned) = (self.source(operand), self.returned());
            let source = if self.subject.is_frameless() { self.hold(source) } else { source };
            self.transfer(returned, source);
            match (operand, source.address()) {
                _ if self.version.entry == Entry::Shortcut => self.count(source, 1),
                (Operand::Temp(_), Some(slot)) if source.ty.may_be(Tags::COUNTED) => self.clear(slot),
                _ => self.adjust_count(source, 1),
            }
        }
        let state = &self.state;
        let at_exit = self.types_at_exit.get_or_insert_with(|| state.variables.iter().map(|ty| ty.tags).collect());
        at_exit.iter_mut().zip(&state.variables).for_each(|(tags, ty)| *tags = *tags | ty.tags);
        if self.is_top_level() {
            self.set_line(line);
        }
        self.code.branch(self.exits().success);
    }

    pub fn return_status(&mut self, success: bool) {
        for local in self.returned().storage.locals() {
            self.code.op().local_get(local);
        }
        self.code.op().i32_const((!success).into()).return_();
    }

    /// Releases the variables and returns.
    pub fn epilogue(&mut self) {
        let Some(at_exit) = self.types_at_exit.take() else { return };
        if self.is_top_level() {
            return self.return_status(true);
        }
        let counted: Vec<(usize, Tags)> =
            at_exit.into_iter().enumerate().filter(|(_, tags)| tags.intersects(Tags::COUNTED)).collect();
        let typed = matches!(self.version.entry, Entry::Typed(_));
        if typed && counted.is_empty() {
            return self.return_status(true);
        }
        if self.subject.optimized() && counted.len() <= MAX_INLINE_RELEASES {
            let general = self.code.block();
            if !typed {
                self.load_word(Address::from(FRAME, frame::INFO));
                self.code.op().i32_const((frame::HAS_EXTRA | frame::HAS_SCOPE) as i32).i32_and();
                self.code.branch_if(general, Odds::Unlikely);
            }
            let is_due = self.locals.get(Purpose::DestructorsDue, I32);
            for (slot, tags) in counted {
                // The slot of a variable that is unboxed at some return has a stale scalar.
                let tags = if tags.within(Tags::COUNTED) { tags } else { tags | Tags::ALL.without(Tags::COUNTED) };
                let variable = Source::memory(Address::of_slot(slot as u32), Ty::of(tags));
                self.when(variable, Tags::COUNTED, |this, variable| {
                    this.drop_or_free(variable, |_| {}, |this| _ = this.code.op().local_set(is_due));
                });
                self.locals.free_scratch();
            }
            self.code.op().local_get(is_due);
            self.code.branch_if(general, Odds::Unlikely);
            self.return_status(true);
            self.code.end();
        }
        let returned = self.returned();
        returned.storage.locals().into_iter().for_each(|local| _ = self.code.op().local_get(local));
        match returned.address().filter(|_| self.version.entry != Entry::Resume) {
            Some(result) => self.call_op_with(Op::Leave, &[self.slots.variable_count], Some(result)),
            None => self.call_op_with(Op::Leave, &[self.slots.variable_count, 0], None),
        }
        self.code.op().return_();
    }

    /// Releases everything and returns a failure.
    pub fn unwind(&mut self) {
        if self.slots.counted_end > self.slots.variable_count {
            self.call_op_with(Op::Unwind, &[self.slots.variable_count, self.slots.counted_end], None);
            self.code.op().drop();
        }
        if !self.is_top_level() {
            self.call_op_with(Op::Leave, &[self.slots.variable_count, 0], None);
            self.code.op().drop();
        }
        self.return_status(false);
    }
}
