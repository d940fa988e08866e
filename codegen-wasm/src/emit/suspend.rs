//! Suspending and resuming a generator. Its body has a Wasm GC struct type of its own, which holds the point to resume
//! at and the unboxed values. Counted values stay in the frame's slots, where the cycle collector sees them.

use phpc_abi::layout::frame;
use phpc_frontend::ir::BlockId;
use wasm_encoder::{AbstractHeapType, HeapType, RefType, ValType};

use super::code::{Odds, Purpose};
use super::frame::wasm_types;
use super::source::Address;
use super::{Emitter, FRAME};
use crate::graph::ENTRY;
use crate::graph::structure::reverse_postorder;
use crate::module::FRAMES_TABLE;

/// The parameters of a generator's body, after its frame.
pub const STACK_TOP: u32 = 1;
const HANDLE: u32 = 2;
const POINT_FIELD: u32 = 0;

pub struct Suspension {
    struct_type: u32,
    /// The blocks that it resumes at. The struct has an index into these.
    points: Vec<BlockId>,
    /// The local that each of the struct's other fields saves.
    saved: Vec<u32>,
}

impl Emitter<'_> {
    pub fn emit_generator_body(&mut self) {
        let graph = self.subject.graph();
        let reached = reverse_postorder(&[ENTRY], |block| self.analysis.successors[block.index()].clone());
        let resumes_at = |block: &BlockId| {
            let next = graph.node(*block).exit.successors().pop();
            next.filter(|next| graph.node(*block).suspends && self.analysis.successors[block.index()].contains(next))
        };
        let points: Vec<BlockId> = reached.iter().filter_map(resumes_at).collect();
        let mut fields: Vec<(u32, ValType)> = points.iter().flat_map(|&point| self.unboxed_locals(point)).collect();
        fields.sort_by_key(|(local, _)| *local);
        fields.dedup();
        let struct_type =
            self.module.struct_type([ValType::I32].into_iter().chain(fields.iter().map(|(_, ty)| *ty)).collect());
        let roots: Vec<BlockId> = [ENTRY].into_iter().chain(points.iter().copied()).collect();
        self.suspension = Some(Suspension {
            struct_type,
            points: points.clone(),
            saved: fields.iter().map(|(local, _)| *local).collect(),
        });
        self.emit_graph(&roots, |this| {
            this.start(|this| {
                for (slot, ty) in this.occupied(this.entry_state(ENTRY)) {
                    this.reload(slot, ty);
                }
                this.jump(ENTRY);
            });
            let state = this.saved_state();
            match points.split_last() {
                None => _ = this.code.op().unreachable(),
                Some((&only, [])) => this.resume(only),
                Some((&last, others)) => this.switch(others, last, Self::resume, |this, _| {
                    this.code.op().local_get(state).struct_get(struct_type, POINT_FIELD);
                }),
            }
        });
    }

    fn suspension(&self) -> &Suspension {
        self.suspension.as_ref().expect("only a generator's body suspends")
    }

    fn saved_state(&mut self) -> u32 {
        let heap_type = HeapType::Concrete(self.suspension().struct_type);
        self.locals.get(Purpose::SavedState, ValType::Ref(RefType { nullable: true, heap_type }))
    }

    /// The locals that hold something on entry to a block.
    fn unboxed_locals(&mut self, block: BlockId) -> Vec<(u32, ValType)> {
        let state = self.entry_state(block);
        let mut locals = Vec::new();
        for (slot, ty) in self.occupied(state) {
            locals.extend(self.home(slot, ty).storage.locals().into_iter().zip(wasm_types(ty.repr()).iter().copied()));
        }
        for &temp in state.temps.keys() {
            if self.holds_word(temp) {
                locals.push((self.word_of(temp), ValType::I32));
            }
        }
        locals
    }

    /// For a body in parts, whose struct holds only a ticket: replaces `ticket`, except the first time.
    pub fn restore_ticket(&mut self, ticket: u32) {
        let struct_type = self.module.struct_type(vec![ValType::I32]);
        self.suspension = Some(Suspension { struct_type, points: Vec::new(), saved: Vec::new() });
        let (state, begun) = (self.saved_state(), self.code.block());
        self.start(|this| this.code.branch(begun));
        self.code.op().local_get(state).struct_get(struct_type, POINT_FIELD).local_set(ticket);
        self.code.end();
    }

    pub fn suspend_with_ticket(&mut self, ticket: u32) {
        let (state, struct_type) = (self.saved_state(), self.suspension().struct_type);
        self.code.op().local_get(state).local_get(ticket).struct_set(struct_type, POINT_FIELD);
        self.code.op().i32_const(0).return_();
    }

    /// The first time, makes the struct and leaves by `begin`. Later, finds the struct.
    fn start(&mut self, begin: impl FnOnce(&mut Self)) {
        let info = Address::from(FRAME, frame::INFO);
        let (state, struct_type) = (self.saved_state(), self.suspension().struct_type);
        self.load_word(info);
        self.code.op().i32_const(frame::STARTED as i32).i32_and().i32_eqz();
        self.code.begin_if(Odds::Even);
        self.store_word(info, |this| {
            this.load_word(info);
            this.code.op().i32_const(frame::STARTED as i32).i32_or();
        });
        self.code.op().local_get(HANDLE).table_size(FRAMES_TABLE).i32_ge_u();
        self.code.begin_if(Odds::Unlikely);
        self.code.op().ref_null(HeapType::Abstract { shared: false, ty: AbstractHeapType::Any });
        self.code.op().local_get(HANDLE).i32_const(1).i32_add().table_grow(FRAMES_TABLE).drop();
        self.code.end();
        self.code.op().local_get(HANDLE).struct_new_default(struct_type).local_tee(state).table_set(FRAMES_TABLE);
        begin(self);
        self.code.end();
        self.code.op().local_get(HANDLE).table_get(FRAMES_TABLE).ref_cast_non_null(HeapType::Concrete(struct_type));
        self.code.op().local_set(state);
    }

    /// The fields that are in use at a point, each with its local.
    fn fields(&mut self, point: BlockId) -> Vec<(u32, u32)> {
        let locals = self.unboxed_locals(point);
        let field_of = |local: u32| self.suspension().saved.partition_point(|&saved| saved < local) as u32 + 1;
        locals.into_iter().map(|(local, _)| (field_of(local), local)).collect()
    }

    fn resume(&mut self, point: BlockId) {
        let (state, struct_type) = (self.saved_state(), self.suspension().struct_type);
        for (field, local) in self.fields(point) {
            self.code.op().local_get(state).struct_get(struct_type, field).local_set(local);
        }
        self.jump(point);
    }

    pub fn suspend(&mut self, point: BlockId) {
        if self.part.is_some() {
            return self.leave_part(point, true);
        }
        let (state, struct_type) = (self.saved_state(), self.suspension().struct_type);
        for (field, local) in self.fields(point) {
            self.code.op().local_get(state).local_get(local).struct_set(struct_type, field);
        }
        let number = self.suspension().points.iter().position(|&other| other == point).expect("every point is listed");
        self.code.op().local_get(state).i32_const(number as i32).struct_set(struct_type, POINT_FIELD);
        self.code.op().i32_const(0).return_();
    }
}
