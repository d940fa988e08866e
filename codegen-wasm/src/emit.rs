//! Emits one version of a function as a Wasm function.
//!
//! Each step has a general form, which calls the runtime. In front of a group of steps may stand a fast path, whose
//! guards all come before its effects and branch to the general forms. Both leave every value where the
//! inferred types say it is.

pub mod code;
mod control;
mod fast;
pub mod frame;
pub mod general;
mod group;
mod moves;
pub mod parts;
mod shortcut;
pub mod slots;
mod source;
mod speculation;
mod suspend;

use std::collections::BTreeSet;

use phpc_abi::decl::flag;
use phpc_abi::types::Tags;
use phpc_frontend::ir::{BlockId, Operand, Temp};

use crate::graph::ENTRY;
use crate::infer::context::{Context, Entry, Version, VersionId};
use crate::infer::state::State;
use crate::infer::{Analysis, Subject};
use crate::module::ModuleBuilder;
use code::{Code, Label, Locals};
use control::Target;
use fast::frameless::Restart;
use parts::Part;
use slots::{Layouts, Slots};
use source::Address;
use speculation::OpenArray;
use suspend::{STACK_TOP, Suspension};

/// Every function's first parameter.
const FRAME: u32 = 0;

#[derive(Clone, Copy)]
struct Exits {
    success: Label,
    failure: Label,
}

struct Emitter<'a> {
    subject: Subject<'a>,
    version: &'a Version,
    analysis: &'a Analysis,
    layouts: &'a Layouts,
    slots: &'a Slots,
    module: &'a mut ModuleBuilder,
    frame_size: u32,
    /// By slot: whether it is kept up to date while its value is unboxed, because something else may look at it.
    written_through: Vec<bool>,
    handlers: BTreeSet<BlockId>,

    code: Code,
    locals: Locals,
    exits: Option<Exits>,
    targets: Vec<Option<Target>>,
    suspension: Option<Suspension>,
    /// Of a very long body, the part being emitted.
    part: Option<Part>,
    attempt: fast::Attempt,

    /// Whether the block is speculative.
    speculating: bool,
    /// What the last gate opened.
    open_arrays: Vec<(Operand, OpenArray)>,
    /// The header of the last speculative loop.
    polls_in: Option<BlockId>,
    is_inlined: bool,
    restart: Option<Restart>,
    /// The result of the call that a frameless block ends with.
    tail: Option<Temp>,

    /// The types before the step being emitted.
    state: State,
    handler: Option<BlockId>,
    /// What the frame's line is known to be.
    known_line: Option<u32>,
    loop_depth: u32,

    /// How many bytes past its frame the function writes.
    outgoing_size: u32,
    uses_this_slot: bool,
    /// The tags of each variable over all returns, if there is one.
    types_at_exit: Option<Vec<Tags>>,
}

/// Gives the function, and those of its parts if it has any.
pub fn emit<'a>(
    context: &'a Context<'a>,
    id: VersionId,
    layouts: &'a Layouts,
    module: &'a mut ModuleBuilder,
) -> (Code, Vec<Code>) {
    let version = context.version(id);
    let mut emitter = Emitter::new(context, id, &version, layouts, module);
    let mut parts = Vec::new();
    if version.entry == Entry::Shortcut {
        emitter.shortcut();
    } else if emitter.subject.is_frameless() {
        emitter.frameless_function();
    } else {
        parts = emitter.body(id);
        let body = std::mem::take(&mut emitter.code);
        emitter.prologue();
        emitter.code.append(body);
    }
    let mut function = emitter.locals.declarations();
    function.append(emitter.code);
    (function, parts)
}

impl<'a> Emitter<'a> {
    fn new(
        context: &'a Context<'a>,
        id: VersionId,
        version: &'a Version,
        layouts: &'a Layouts,
        module: &'a mut ModuleBuilder,
    ) -> Self {
        let (subject, slots) = (context.subject(version), layouts.slots(id));
        let handlers: BTreeSet<BlockId> = subject.graph().handlers().collect();
        Self {
            subject,
            version,
            analysis: version.analysis.as_deref().expect("every version is analysed"),
            layouts,
            slots,
            module,
            frame_size: layouts.frame_size(version.function),
            written_through: written_through(&subject, slots, &handlers),
            handlers,
            code: Code::default(),
            locals: Locals::new(frame::signature(version).0.len() as u32),
            exits: None,
            targets: vec![None; subject.graph().nodes.len()],
            suspension: None,
            part: None,
            attempt: fast::Attempt::default(),
            speculating: false,
            open_arrays: Vec::new(),
            polls_in: None,
            is_inlined: false,
            restart: None,
            tail: None,
            state: State::default(),
            handler: None,
            known_line: None,
            loop_depth: 0,
            outgoing_size: 0,
            uses_this_slot: false,
            types_at_exit: None,
        }
    }

    fn frameless_function(&mut self) {
        let gave_up = self.code.block();
        self.emit_frameless((FRAME + 1..frame::signature(self.version).0.len() as u32).collect(), gave_up);
        self.return_status(true);
        self.code.end();
        self.return_status(false);
        self.code.op().end();
    }

    fn body(&mut self, id: VersionId) -> Vec<Code> {
        self.exits = Some(Exits { failure: self.code.block(), success: self.code.block() });
        let mut parts = Vec::new();
        if !self.subject.optimized() && self.subject.graph().is_long() {
            parts = self.emit_in_parts(id);
        } else if self.version.entry == Entry::Resume {
            self.emit_generator_body();
        } else {
            self.emit_graph(&[ENTRY], |_| {});
        }
        self.code.end();
        self.epilogue();
        self.code.end();
        self.unwind();
        self.code.op().end();
        parts
    }

    fn exits(&self) -> Exits {
        self.exits.expect("the body is inside its exits")
    }

    /// Whether the code may run often enough to repay the size of guarded fast paths.
    fn is_hot(&self) -> bool {
        let runs_once = self.subject.function().decl.flags & (flag::TOP_LEVEL | flag::INITIALIZER) != 0;
        !self.code.is_cold && (self.loop_depth > 0 || !runs_once)
    }

    /// `size` bytes at `offset` past the frame.
    fn outgoing(&mut self, offset: u32, size: u32) -> Address {
        self.outgoing_size = self.outgoing_size.max(offset + size);
        match self.version.entry {
            Entry::Resume => Address::from(STACK_TOP, offset),
            _ => Address::from(FRAME, self.frame_size + offset),
        }
    }
}

/// Traces show parameters, other code reaches shared variables, and handlers are entered from anywhere.
fn written_through(subject: &Subject, slots: &Slots, handlers: &BTreeSet<BlockId>) -> Vec<bool> {
    let mut through = vec![false; slots.count() as usize];
    through[..subject.function().decl.param_count as usize].fill(!subject.is_frameless());
    subject.unit_function.shared.iter().for_each(|var| through[var.index()] = true);
    for &handler in handlers {
        (0..slots.variable_count as usize).for_each(|variable| through[variable] |= subject.is_live(variable, handler));
        subject.graph().live_temps[handler.index()].iter().for_each(|&temp| through[slots.of(temp) as usize] = true);
    }
    through
}
