//! Gives each temporary a slot of the frame. The frame has the variables, then the temporaries that may be counted,
//! then those that never are, which need no clearing, then two slots for `$this` and a callee.

use std::collections::HashMap;

use phpc_abi::layout::{frame, value};
use phpc_abi::ops::{Input, Output};
use phpc_abi::types::Tags;
use phpc_frontend::ir::{FunctionId, Operand, Temp};

use crate::graph::Step;
use crate::infer::context::{Context, VersionId};
use crate::infer::{Analysis, Subject};

/// The frames of a unit's functions.
pub struct Layouts {
    slots: HashMap<VersionId, Slots>,
    frame_sizes: Vec<u32>,
}

impl Layouts {
    pub fn new<'a>(context: &'a Context<'a>) -> Self {
        let mut slots = HashMap::new();
        let mut frame_size = |index: u32| {
            let counts = context.versions_of(FunctionId(index)).into_iter().map(|id| {
                let version = context.version(id);
                let analysis = version.analysis.as_deref().expect("every version is analysed");
                slots.entry(id).or_insert(Slots::new(&context.subject(&version), analysis)).count()
            });
            slot_offset(counts.max().unwrap_or(0))
        };
        let frame_sizes = (0..context.functions.len() as u32).map(&mut frame_size).collect();
        Self { slots, frame_sizes }
    }

    pub fn slots(&self, version: VersionId) -> &Slots {
        &self.slots[&version]
    }

    /// The same in every version, since the runtime finds the top of the stack by it.
    pub fn frame_size(&self, function: FunctionId) -> u32 {
        self.frame_sizes[function.index()]
    }
}

pub struct Slots {
    pub variable_count: u32,
    /// One past the last slot that may hold something counted.
    pub counted_end: u32,
    temps: Vec<Option<Register>>,
    scalar_count: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Register {
    counted: bool,
    number: u32,
}

pub fn slot_offset(slot: u32) -> u32 {
    frame::SLOTS + slot * value::SIZE
}

impl Slots {
    fn new(subject: &Subject, analysis: &Analysis) -> Self {
        let graph = subject.graph();
        let variable_count = subject.function().signature.variables.len() as u32;
        let mut counted: Vec<bool> = analysis.temp_tags.iter().map(|tags| tags.intersects(Tags::COUNTED)).collect();
        for step in graph.nodes.iter().flat_map(|node| &node.steps) {
            place_operands(step).for_each(|temp| counted[temp.index()] = true);
        }
        let mut temps: Vec<Option<Register>> = vec![None; counted.len()];
        // The parameters of a block that has several get slots of their own, so that filling one spoils no other.
        let mut reserved = [0; 2];
        for node in graph.nodes.iter().filter(|node| node.params.len() > 1) {
            for param in &node.params {
                let counted = counted[param.index()];
                temps[param.index()] = Some(Register { counted, number: reserved[usize::from(counted)] });
                reserved[usize::from(counted)] += 1;
            }
        }
        for &block in &graph.order {
            let node = graph.node(block);
            let mut live: Vec<Register> =
                graph.live_temps[block.index()].iter().filter_map(|temp| temps[temp.index()]).collect();
            // A new temporary goes above the older ones, so that unwinding releases them in the order they were made.
            let choose = |temp: Temp, live: &[Register], avoided: &[Register]| {
                let counted = counted[temp.index()];
                let above = live.iter().filter(|other| other.counted == counted).map(|other| other.number + 1).max();
                let first = above.unwrap_or(0).max(reserved[usize::from(counted)]);
                (first..).map(|number| Register { counted, number }).find(|register| !avoided.contains(register))
            };
            for param in &node.params {
                temps[param.index()] = temps[param.index()].or_else(|| choose(*param, &live, &[]));
                live.extend(temps[param.index()]);
            }
            for step in &node.steps {
                let dying: Vec<Register> = step.dying.iter().filter_map(|temp| temps[temp.index()]).collect();
                live.retain(|register| !dying.contains(register));
                let Some(result) = step.result else { continue };
                let container = place_operands(step).find(|temp| step.dying.contains(temp));
                temps[result.index()] = match container {
                    Some(container) if step.output() == Output::Place => temps[container.index()],
                    _ => choose(result, &live, &dying),
                };
                live.extend(temps[result.index()]);
            }
            // Booleans and classes own nothing and are never discarded, so they end with their block.
        }
        let count = |counted: bool| {
            temps.iter().flatten().filter(|r| r.counted == counted).map(|r| r.number + 1).max().unwrap_or(0)
        };
        Self { variable_count, counted_end: variable_count + count(true), scalar_count: count(false), temps }
    }

    pub fn of(&self, temp: Temp) -> u32 {
        let register = self.temps[temp.index()].expect("every temporary of a reachable block has a slot");
        register.number + if register.counted { self.variable_count } else { self.counted_end }
    }

    pub fn this(&self) -> u32 {
        self.counted_end + self.scalar_count
    }

    pub fn callee(&self) -> u32 {
        self.this() + 1
    }

    pub fn count(&self) -> u32 {
        self.callee() + 1
    }
}

fn place_operands(step: &Step) -> impl Iterator<Item = Temp> {
    step.operands.iter().enumerate().filter_map(|(index, operand)| match operand {
        Operand::Temp(temp) if step.input(index) == Input::Place => Some(*temp),
        _ => None,
    })
}
