//! Blocks, loops and the edges between them.

use std::collections::BTreeSet;

use phpc_abi::layout::global;
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;
use phpc_frontend::ir::{BlockId, Operand, Terminator};
use wasm_encoder::ValType::I32;

use super::Emitter;
use super::code::{Label, Odds, Purpose, at};
use super::source::Address;
use crate::graph::Role;
use crate::graph::structure::{Item, structure};
use crate::infer::state::State;
use crate::infer::ty::Ty;

/// How to get to a block from the code being emitted.
#[derive(Clone, Copy)]
pub struct Target {
    label: Label,
    /// Which entry it is of a loop that has several.
    selector: Option<u32>,
}

impl<'a> Emitter<'a> {
    /// Emits the blocks that can be reached from `roots`, after `start`, which jumps to one of them.
    pub fn emit_graph(&mut self, roots: &[BlockId], start: impl FnOnce(&mut Self)) {
        let items = structure(roots, &|block| {
            let node = self.subject.graph().node(block);
            let edges = self.analysis.successors[block.index()].iter().copied();
            edges.filter(|&next| self.is_here(next) && (!node.suspends || node.handler == Some(next))).collect()
        });
        self.open_items(&items, &[]);
        start(self);
        self.emit_items(&items);
    }

    /// Whether the block is in the Wasm function being emitted.
    fn is_here(&self, block: BlockId) -> bool {
        self.part.as_ref().is_none_or(|part| part.has(block))
    }

    fn target(&self, block: BlockId) -> Option<Target> {
        self.targets[block.index()].filter(|_| self.is_here(block))
    }

    /// Opens a block for each item, which ends where the item starts. Jumps to `restarts` go through their loop.
    fn open_items(&mut self, items: &[Item], restarts: &[BlockId]) -> Vec<Label> {
        let mut labels: Vec<Label> = items.iter().map(|_| self.code.block()).collect();
        labels.reverse();
        for (item, &label) in items.iter().zip(&labels) {
            if !restarts.contains(&item.entries()[0]) {
                self.aim(item.entries(), label);
            }
        }
        labels
    }

    fn aim(&mut self, entries: &[BlockId], label: Label) {
        for (index, entry) in entries.iter().enumerate() {
            self.targets[entry.index()] = Some(Target { label, selector: (entries.len() > 1).then_some(index as u32) });
        }
    }

    fn emit_items(&mut self, items: &[Item]) {
        for item in items {
            self.code.end();
            match item {
                Item::Block(block) => self.emit_block(*block),
                Item::Loop { entries, body } => self.emit_loop(entries, body),
            }
        }
    }

    fn emit_loop(&mut self, entries: &[BlockId], body: &[Item]) {
        let label = self.code.begin_loop();
        self.aim(entries, label);
        match self.subject.graph().node(entries[0]).role {
            Role::Speculative { .. } if entries.len() == 1 => self.polls_in = Some(entries[0]),
            _ => self.poll_at_header(entries[0]),
        }
        let labels = self.open_items(body, entries);
        if entries.len() > 1 {
            let label_of =
                |entry: &BlockId| body.iter().position(|item| item.entries() == [*entry]).map(|at| labels[at]);
            let cases: Vec<Label> = entries.iter().filter_map(label_of).collect();
            let selector = self.locals.get(Purpose::Selector, I32);
            self.code.op().local_get(selector);
            self.code.branch_table(&cases[..cases.len() - 1], cases[cases.len() - 1]);
        }
        self.loop_depth += 1;
        self.emit_items(body);
        self.loop_depth -= 1;
        self.code.end();
        self.code.op().unreachable();
    }

    /// Storing the line first also keeps an engine from taking the poll for one that it has made already.
    fn poll_at_header(&mut self, header: BlockId) {
        let node = self.subject.graph().node(header);
        self.known_line = None;
        self.set_line(node.steps.first().map_or(node.line, |step| step.line));
        self.poll_time_limit();
    }

    pub fn poll_time_limit(&mut self) {
        self.code.op().i32_const(0).i32_load(at(global::INTERRUPT));
        self.code.begin_if(Odds::Unlikely);
        self.call_op_with(Op::TimeExpired, &[], None);
        self.code.op().unreachable();
        self.code.end();
    }

    pub fn entry_state(&self, block: BlockId) -> &'a State {
        self.analysis.entries[block.index()].as_ref().expect("only reached blocks are emitted")
    }

    fn emit_block(&mut self, block: BlockId) {
        let node = self.subject.graph().node(block);
        self.state = self.entry_state(block).clone();
        self.handler = node.handler;
        self.code.is_cold = node.is_doomed;
        self.known_line = None;
        if self.handlers.contains(&block) {
            self.enter_handler();
        }
        self.speculating = matches!(node.role, Role::Speculative { .. });
        match &node.role {
            Role::Gate(gate) => self.emit_gate(block, gate),
            Role::Speculative { fallback: Some(fallback) } => {
                self.emit_speculative_block(block, *fallback, self.polls_in == Some(block))
            }
            Role::Speculative { fallback: None } => self.emit_frameless_block(block),
            Role::Plain if self.emit_steps(block) => self.emit_exit(block),
            Role::Plain => _ = self.code.op().unreachable(),
        }
        self.code.is_cold = false;
        self.locals.free_scratch();
    }

    /// Whatever a handler needs is in its slot, and the other temporaries are released.
    fn enter_handler(&mut self) {
        let live: BTreeSet<u32> = self.state.temps.keys().map(|&temp| self.slots.of(temp)).collect();
        let dead: Vec<u32> =
            (self.slots.variable_count..self.slots.counted_end).filter(|slot| !live.contains(slot)).collect();
        for run in dead.chunk_by(|a, b| a + 1 == *b) {
            self.call_op_with(Op::Unwind, &[run[0], run[run.len() - 1] + 1], None);
            self.code.op().drop();
        }
        for (slot, ty) in self.occupied(&self.state) {
            self.reload(slot, ty);
        }
    }

    /// The slots of a state, with their types.
    pub fn occupied(&self, state: &State) -> Vec<(u32, Ty)> {
        let variables = state.variables.iter().enumerate().map(|(slot, &ty)| (slot as u32, ty));
        variables.chain(state.temps.iter().map(|(&temp, &ty)| (self.slots.of(temp), ty))).collect()
    }

    pub fn emit_exit(&mut self, block: BlockId) {
        let node = self.subject.graph().node(block);
        let reaches = |target: &BlockId| self.analysis.successors[block.index()].contains(target);
        match &node.exit {
            Terminator::Jump(target, arguments) => {
                self.convert_for(*target, arguments);
                if node.suspends { self.suspend(*target) } else { self.jump(*target) }
            }
            Terminator::Branch { then, otherwise, .. } if !reaches(then) || !reaches(otherwise) => {
                self.take_edge(if reaches(then) { *then } else { *otherwise });
            }
            Terminator::Branch { condition, then, otherwise } => {
                let condition = self.source(*condition);
                self.push_bool(condition);
                let [then_fails, otherwise_fails] =
                    [then, otherwise].map(|&next| self.subject.graph().node(next).is_doomed);
                let (first, second) = if otherwise_fails { (otherwise, then) } else { (then, otherwise) };
                if otherwise_fails {
                    self.code.op().i32_eqz();
                }
                self.take_edge_if(*first, if then_fails != otherwise_fails { Odds::Unlikely } else { Odds::Even });
                self.take_edge(*second);
            }
            Terminator::Switch { index, cases, default } => {
                let index = self.source(Operand::Temp(*index));
                if !index.ty.may_be(Tags::INT) {
                    return self.take_edge(*default);
                }
                self.switch(cases, *default, Self::take_edge, |this, default| {
                    let index = this.narrow_or_branch(index, Tags::INT, default, Odds::Even);
                    this.push_int(index);
                    this.code.op().i32_wrap_i64();
                });
            }
            Terminator::Return(operand) => self.emit_return(*operand, node.line),
            Terminator::Unreachable => _ = self.code.op().unreachable(),
        }
    }

    /// Branches on the word that `push_index` leaves, and goes on to each block by `go`.
    pub fn switch(
        &mut self,
        cases: &[BlockId],
        default: BlockId,
        go: fn(&mut Self, BlockId),
        push_index: impl FnOnce(&mut Self, Label),
    ) {
        let distinct: Vec<BlockId> =
            cases.iter().copied().chain([default]).collect::<BTreeSet<_>>().into_iter().collect();
        let labels: Vec<Label> = distinct.iter().map(|_| self.code.block()).collect();
        let label_of = |block: &BlockId| labels[distinct.partition_point(|other| other < block)];
        push_index(self, label_of(&default));
        self.code.branch_table(&cases.iter().map(label_of).collect::<Vec<_>>(), label_of(&default));
        for &block in distinct.iter().rev() {
            self.code.end();
            go(self, block);
        }
    }

    pub fn take_edge(&mut self, target: BlockId) {
        self.convert_for(target, &[]);
        self.jump(target);
    }

    /// Takes an edge if the word on the stack is not zero.
    fn take_edge_if(&mut self, target: BlockId, odds: Odds) {
        let mark = self.code.mark();
        self.convert_for(target, &[]);
        if let Some(Target { label, selector: None }) = self.target(target).filter(|_| self.code.mark() == mark) {
            return self.code.branch_if(label, odds);
        }
        self.code.rewind(mark);
        self.code.begin_if(odds);
        self.take_edge(target);
        self.code.end();
    }

    /// Moves each value to where the target expects it.
    fn convert_for(&mut self, target: BlockId, arguments: &[Operand]) {
        let expected = self.entry_state(target);
        for (index, &ty) in expected.variables.iter().enumerate() {
            if self.subject.is_live(index, target) {
                self.convert(index as u32, self.state.variables[index], ty);
            }
        }
        let live = &self.subject.graph().live_temps[target.index()];
        for &temp in live {
            self.convert(self.slots.of(temp), self.state.temp(temp), expected.temp(temp));
        }
        for (index, (&param, &argument)) in self.subject.graph().node(target).params.iter().zip(arguments).enumerate() {
            let (slot, source) = (self.slots.of(param), self.source(argument));
            self.put(slot, expected.temp(param), source);
            match argument {
                Operand::Temp(temp) if !live.contains(&temp) && !arguments[index + 1..].contains(&argument) => {
                    if source.ty.may_be(Tags::COUNTED) && self.slots.of(temp) != slot {
                        self.clear(Address::of_slot(self.slots.of(temp)));
                    }
                }
                _ => self.adjust_count(source, 1),
            }
        }
    }

    /// The same for another view of the point that has been reached.
    pub fn convert_to(&mut self, expected: &State) {
        for ((slot, from), (_, to)) in self.occupied(&self.state).into_iter().zip(self.occupied(expected)) {
            if !from.is(Tags::UNDEF) && !to.is(Tags::UNDEF) {
                self.convert(slot, from, to);
            }
        }
    }

    fn convert(&mut self, slot: u32, from: Ty, to: Ty) {
        let (source, target) = (self.home(slot, from), self.home(slot, to));
        match target.address() {
            Some(_) => self.spill(slot, from),
            None => self.transfer(target, source),
        }
    }

    pub fn jump(&mut self, block: BlockId) {
        if !self.is_here(block) {
            return self.leave_part(block, false);
        }
        let target = self.targets[block.index()].unwrap_or_else(|| panic!("{block} is out of reach"));
        if let Some(number) = target.selector {
            let selector = self.locals.get(Purpose::Selector, I32);
            self.code.op().i32_const(number as i32).local_set(selector);
        }
        self.code.branch(target.label);
    }

    /// Goes to the handler, or out of the function, with an exception pending.
    pub fn fail(&mut self) {
        match self.handler {
            Some(handler) => self.jump(handler),
            None => self.code.branch(self.exits().failure),
        }
    }

    /// Fails if the word on the stack is not zero.
    pub fn fail_if(&mut self) {
        match self.handler.map(|handler| self.target(handler)) {
            None => self.code.branch_if(self.exits().failure, Odds::Unlikely),
            Some(Some(Target { label, selector: None })) => self.code.branch_if(label, Odds::Unlikely),
            Some(_) => {
                self.code.begin_if(Odds::Unlikely);
                self.fail();
                self.code.end();
            }
        }
    }
}
