//! Cuts a very long body into parts, each of which becomes a Wasm function. Engines limit the size of a function, and
//! take more than twice the time to compile one that is twice as long.

use phpc_abi::ops::Output;
use phpc_frontend::ir::BlockId;

use super::structure::{Item, structure};
use super::{ENTRY, Graph};

const STEPS_IN_PART: usize = 1_000;

pub struct Parts {
    /// By part: the blocks where it is entered from another part, or resumed.
    pub entries: Vec<Vec<BlockId>>,
    /// By block.
    part_of: Vec<u32>,
}

impl Parts {
    /// `successors` has the edges that can be taken from each block.
    pub fn new(graph: &Graph, successors: &[Vec<BlockId>]) -> Self {
        // With the edges in this order, the blocks come nearly as in the source, so few edges cross between parts.
        let in_order = |block: BlockId| {
            let mut next = successors[block.index()].clone();
            next.sort_unstable();
            next
        };
        let mut filling = Filling { graph, part_of: vec![0; graph.nodes.len()], part: 0, steps: 0 };
        filling.add(&structure(&[ENTRY], &in_order));

        let Filling { part_of, part: last, .. } = filling;
        let mut entries = vec![Vec::new(); last as usize + 1];
        entries[part_of[ENTRY.index()] as usize].push(ENTRY);
        for (from, targets) in successors.iter().enumerate() {
            let crosses = |to: &&BlockId| graph.nodes[from].suspends || part_of[to.index()] != part_of[from];
            targets.iter().filter(crosses).for_each(|&to| entries[part_of[to.index()] as usize].push(to));
        }
        for blocks in &mut entries {
            blocks.sort_unstable();
            blocks.dedup();
        }
        Self { entries, part_of }
    }

    pub fn of(&self, block: BlockId) -> u32 {
        self.part_of[block.index()]
    }
}

struct Filling<'a> {
    graph: &'a Graph,
    part_of: Vec<u32>,
    part: u32,
    steps: usize,
}

impl Filling<'_> {
    fn size(&self, item: &Item) -> usize {
        match item {
            Item::Block(block) => self.graph.node(*block).steps.len() + 1,
            Item::Loop { body, .. } => body.iter().map(|item| self.size(item)).sum(),
        }
    }

    /// A loop that fits in one part is not cut.
    fn add(&mut self, items: &[Item]) {
        for item in items {
            let size = self.size(item);
            if self.steps > 0 && self.steps + size > STEPS_IN_PART {
                (self.part, self.steps) = (self.part + 1, 0);
            }
            match item {
                Item::Block(block) => {
                    self.part_of[block.index()] = self.part;
                    self.steps += size;
                }
                Item::Loop { body, .. } => self.add(body),
            }
        }
    }
}

impl Graph {
    /// Leaves no block much longer than a part. A place stays with the step that uses it.
    pub(super) fn split_long_blocks(&mut self) {
        for index in 0..self.nodes.len() {
            while self.nodes[index].steps.len() > STEPS_IN_PART {
                let steps = &self.nodes[index].steps;
                let head = &steps[..steps.len() - STEPS_IN_PART / 2];
                let Some(last) = head.iter().rposition(|step| step.output() != Output::Place) else { break };
                self.split(index, last + 1);
            }
        }
    }
}
