//! Speculative blocks, and the gates of their loops.

use phpc_abi::layout::{array, global};
use phpc_abi::types::Tags;
use phpc_frontend::ir::{BlockId, Operand};
use wasm_encoder::ValType::{I32, I64};

use super::Emitter;
use super::code::{Label, Odds, Purpose, at};
use super::fast::Attempt;
use crate::graph::{Gate, Group, groups};

/// What a gate has read from the header of an array that its loop leaves as it is.
#[derive(Clone, Copy)]
pub struct OpenArray {
    pub elements: u32,
    /// The packed length, in 64 bits.
    pub readable: u32,
    /// The same, but zero if the array is shared.
    pub writable: u32,
}

impl Emitter<'_> {
    pub fn emit_gate(&mut self, block: BlockId, gate: &Gate) {
        let (before, guards) = (self.state.clone(), self.analysis.guards.get(&block));
        self.open_arrays.clear();
        if let Some((guards, after)) =
            guards.and_then(|guards| Some((guards, self.subject.past_guards(&before, guards)?)))
        {
            let closed = self.code.block();
            for &(operand, tags) in guards {
                let source = match operand {
                    Operand::Var(var) if !self.subject.is_live(var.index(), block) => self.overwritten(var),
                    _ => self.source(operand),
                };
                self.narrow_or_branch(source, tags, closed, Odds::Unlikely);
            }
            self.convert_to(&after);
            self.state = after;
            gate.steady.iter().for_each(|&var| self.open_array(Operand::Var(var), None));
            gate.iterator.inspect(|&iterator| self.open_array(iterator, Some(closed)));
            self.emit_exit(block);
            self.code.end();
        }
        self.state = before;
        self.take_edge(gate.fallback);
    }

    /// Goes to `with_holes`, if there is one, unless the array is a list.
    fn open_array(&mut self, operand: Operand, with_holes: Option<Label>) {
        let source = self.source(operand);
        if !source.ty.is(Tags::ARRAY) {
            return;
        }
        let (pointer, number) = (self.pointer(source), self.open_arrays.len() as u32);
        let open = OpenArray {
            elements: self.locals.get(Purpose::Readable(number), I32),
            readable: self.locals.get(Purpose::Readable(number), I64),
            writable: self.locals.get(Purpose::Writable(number), I64),
        };
        self.code.op().local_get(pointer).i32_load(at(array::ELEMENTS)).local_set(open.elements);
        self.code.op().local_get(pointer).i64_load32_u(at(array::PACKED_LENGTH)).local_tee(open.readable);
        if let Some(label) = with_holes {
            self.code.op().local_get(pointer).i64_load32_u(at(array::COUNT)).i64_ne();
            self.code.branch_if(label, Odds::Unlikely);
        } else {
            self.code.op().i64_const(0);
            self.push_is_unshared(pointer);
            self.code.op().select().local_set(open.writable);
        }
        self.open_arrays.push((operand, open));
    }

    pub fn open(&self, operand: Operand) -> Option<OpenArray> {
        self.open_arrays.iter().find(|(other, _)| *other == operand && self.speculating).map(|(_, open)| *open)
    }

    /// A block of a loop's copy, which is one group. The header leaves when time is up, for the original to notice.
    pub fn emit_speculative_block(&mut self, block: BlockId, fallback: BlockId, is_header: bool) {
        let (node, before) = (self.subject.graph().node(block), self.state.clone());
        let leave = self.code.block();
        if is_header {
            // The store keeps an engine from taking the poll for one that it has made already.
            self.set_line(node.line);
            self.code.op().i32_const(0).i32_load(at(global::INTERRUPT));
            self.code.branch_if(leave, Odds::Unlikely);
        }
        let whole = groups(&node.steps).pop().filter(|group| group.steps.len() == node.steps.len());
        if node.steps.is_empty() || whole.is_some_and(|group| self.emit_speculative_group(group, leave).is_ok()) {
            self.emit_exit(block);
        }
        self.code.end();
        self.state = before;
        self.convert_to(self.entry_state(fallback));
        self.jump(fallback);
    }

    /// A block of a frameless version, which may give up at any step.
    pub fn emit_frameless_block(&mut self, block: BlockId) {
        let node = self.subject.graph().node(block);
        let (mut rest, give_up) = (&node.steps[..], self.exits().failure);
        self.tail = self.tail_call(node);
        while !rest.is_empty() {
            let mut groups = groups(rest).into_iter().rev();
            match groups.find(|&group| self.emit_speculative_group(group, give_up).is_ok()) {
                Some(group) => rest = &rest[group.steps.len()..],
                None => return self.code.branch(give_up),
            }
        }
        self.emit_exit(block);
    }

    fn emit_speculative_group(&mut self, group: Group, leave: Label) -> Result<(), usize> {
        let (mark, line, before) = (self.code.mark(), self.known_line, self.state.clone());
        self.attempt = Attempt::speculative(leave);
        let outcome = self.fast_paths(group);
        self.attempt = Attempt::default();
        self.locals.free_scratch();
        if outcome.is_err() {
            self.code.rewind(mark);
            (self.known_line, self.state) = (line, before);
        }
        outcome
    }
}
