//! Emits a very long body as one function for each of its [`Parts`], and a loop that calls them in turn.
//!
//! Such a body keeps its variables in the frame. A part takes the first two parameters of the whole and a *ticket*,
//! which names a part and one of its entries. It leaves its temporaries in their slots, and returns the next ticket.

use std::rc::Rc;

use phpc_abi::layout::value;
use phpc_frontend::ir::BlockId;
use wasm_encoder::ValType::I32;

use super::code::{Code, Locals, Odds, Purpose, WasmFunction};
use super::source::Address;
use super::{Emitter, Exits, FRAME};
use crate::graph::{ENTRY, Parts};
use crate::infer::context::{Entry, VersionId};

/// The result slot, or a generator's top of the stack.
const SECOND: u32 = 1;
const TICKET: u32 = 2;
pub const PARAMETER_COUNT: u32 = 3;

/// A ticket has its part above these bits and its entry in them.
const ENTRY_BITS: u32 = 12;
/// Marks a ticket that is for when the generator is next resumed.
const SUSPENDED: u32 = 1 << 31;

#[derive(Clone)]
pub struct Part {
    parts: Rc<Parts>,
    number: u32,
}

impl Part {
    pub fn has(&self, block: BlockId) -> bool {
        self.parts.of(block) == self.number
    }
}

fn ticket(parts: &Parts, block: BlockId) -> u32 {
    let part = parts.of(block);
    let entry = parts.entries[part as usize].binary_search(&block).expect("every block that is left for is an entry");
    part << ENTRY_BITS | entry as u32
}

/// The tickets for success and for failure, which name the two parts past the last.
fn final_tickets(parts: &Parts) -> [u32; 2] {
    [0, 1].map(|past| (parts.entries.len() as u32 + past) << ENTRY_BITS)
}

impl Emitter<'_> {
    /// Gives the function of each part.
    pub fn emit_in_parts(&mut self, version: VersionId) -> Vec<Code> {
        let parts = Rc::new(Parts::new(self.subject.graph(), &self.analysis.successors));
        let whole = (std::mem::take(&mut self.code), self.exits);
        let numbers = 0..parts.entries.len() as u32;
        let functions = numbers.map(|number| self.emit_part(Part { parts: parts.clone(), number })).collect();
        (self.code, self.exits, self.part) = (whole.0, whole.1, None);
        self.call_parts(version, &parts);
        functions
    }

    fn emit_part(&mut self, part: Part) -> Code {
        let locals = std::mem::replace(&mut self.locals, Locals::new(PARAMETER_COUNT));
        self.part = Some(part.clone());
        self.exits = Some(Exits { failure: self.code.block(), success: self.code.block() });
        let entries = &part.parts.entries[part.number as usize];
        self.emit_graph(entries, |this| {
            let (&last, others) = entries.split_last().expect("every part can be reached");
            this.switch(others, last, Self::enter_part, |this, _| {
                this.code.op().local_get(TICKET).i32_const((1 << ENTRY_BITS) - 1).i32_and();
            });
        });
        for ticket in final_tickets(&part.parts) {
            self.code.end();
            self.code.op().i32_const(ticket as i32).return_();
        }
        self.code.op().end();

        let body = std::mem::take(&mut self.code);
        self.load_from_frame();
        let mut function = std::mem::replace(&mut self.locals, locals).declarations();
        function.append(std::mem::take(&mut self.code));
        function.append(body);
        function
    }

    /// The locals of the temporaries that are classes, each with where it is kept between parts.
    fn words_at(&mut self, block: BlockId) -> Vec<(u32, Address)> {
        let temps: Vec<_> = self.entry_state(block).temps.keys().filter(|&&temp| self.holds_word(temp)).collect();
        let with_address = |&temp| (self.word_of(temp), Address::of_slot(self.slots.of(temp)).plus(value::PAYLOAD));
        temps.into_iter().map(with_address).collect()
    }

    /// A handler loads its own values, which are always in their slots.
    fn enter_part(&mut self, block: BlockId) {
        if !self.handlers.contains(&block) {
            for (slot, ty) in self.occupied(self.entry_state(block)) {
                self.reload(slot, ty);
            }
            for (local, address) in self.words_at(block) {
                self.load_word(address);
                self.code.op().local_set(local);
            }
        }
        self.jump(block);
    }

    /// Returns from the part, to go on at `block`: at once, or else when the generator is resumed.
    pub fn leave_part(&mut self, block: BlockId, suspends: bool) {
        if !self.handlers.contains(&block) {
            for (slot, ty) in self.occupied(self.entry_state(block)) {
                self.spill(slot, ty);
            }
            for (local, address) in self.words_at(block) {
                self.store_local(address, local);
            }
        }
        let part = self.part.as_ref().expect("only a part is left");
        self.code.constant(ticket(&part.parts, block) | if suspends { SUSPENDED } else { 0 });
        self.code.op().return_();
    }

    fn call_parts(&mut self, version: VersionId, parts: &Parts) {
        let (next, is_generator) = (self.locals.get(Purpose::Selector, I32), self.version.entry == Entry::Resume);
        self.code.constant(ticket(parts, ENTRY));
        self.code.op().local_set(next);
        if is_generator {
            self.restore_ticket(next);
        }
        let again = self.code.begin_loop();
        self.poll_time_limit();
        let called = self.code.block();
        let mut labels: Vec<_> = parts.entries.iter().map(|_| self.code.block()).collect();
        labels.reverse();
        labels.push(self.exits().success);
        self.code.op().local_get(next).i32_const(ENTRY_BITS as i32).i32_shr_u();
        self.code.branch_table(&labels, self.exits().failure);
        for number in 0..parts.entries.len() as u32 {
            self.code.end();
            self.code.op().local_get(FRAME).local_get(SECOND).local_get(next);
            self.code.call(WasmFunction { version, part: Some(number) });
            self.code.op().local_set(next);
            self.code.branch(called);
        }
        self.code.end();
        if is_generator {
            self.code.op().local_get(next).i32_const(SUSPENDED as i32).i32_and();
            self.code.begin_if(Odds::Even);
            self.code.op().local_get(next).i32_const(!SUSPENDED as i32).i32_and().local_set(next);
            self.suspend_with_ticket(next);
            self.code.end();
        }
        self.code.branch(again);
        self.code.end();
        self.code.op().unreachable();
    }
}
