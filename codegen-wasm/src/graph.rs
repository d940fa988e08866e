//! A function body made ready for inference and emission: every release of a temporary is a step, each step knows
//! which temporaries it uses for the last time, and suspensions end their blocks.

mod demands;
mod frameless;
mod groups;
mod liveness;
mod loops;
mod methods;
mod parts;
mod references;
mod releases;
pub mod structure;

use phpc_abi::decl::flag;
use phpc_abi::ops::{ArgumentMode, Input, Op, Operator, Output, Trait};
use phpc_abi::types::Tags;
use phpc_frontend::builtins::Builtins;
use phpc_frontend::ir::{self, Action, BlockId, FunctionId, Operand, Temp, Terminator};

pub use demands::Demands;
pub use frameless::{FramelessFunctions, is_pure, takes_shortcut};
pub use groups::{Group, groups, is_numeric};
pub use liveness::live_variables;
pub use loops::{Gate, speculate};
pub use methods::own_class;
pub use parts::Parts;
pub use references::{often_reference, takes_reference};

pub const ENTRY: BlockId = BlockId(0);
const MAX_STEPS_IN_ONE_FUNCTION: usize = 6_000;

#[derive(Clone)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// What each temporary holds.
    pub outputs: Vec<Output>,
    /// The reachable blocks, in reverse postorder.
    pub order: Vec<BlockId>,
    /// For each block, the temporaries that are live on entry, sorted, not counting its parameters.
    pub live_temps: Vec<Vec<Temp>>,
}

#[derive(Clone)]
pub struct Node {
    pub role: Role,
    pub params: Vec<Temp>,
    pub steps: Vec<Step>,
    pub exit: Terminator,
    /// Whether the exit, a jump, is taken only when the generator is next resumed.
    pub suspends: bool,
    /// Whether every way on from it ends in an exception.
    pub is_doomed: bool,
    pub line: u32,
    pub handler: Option<BlockId>,
}

#[derive(Clone)]
pub enum Role {
    Plain,
    /// It has only fast paths. If a guard fails, the original block runs in its place, or a frameless version gives up.
    Speculative {
        fallback: Option<BlockId>,
    },
    Gate(Box<Gate>),
}

#[derive(Clone)]
pub struct Step {
    pub result: Option<Temp>,
    pub action: Action,
    pub operands: Vec<Operand>,
    pub line: u32,
    /// The temporaries that this step takes over.
    pub dying: Vec<Temp>,
    /// The index of its inline cache, if it has one.
    pub cache: u32,
    /// For a call of the class's own method and the step that resolves it: the method that the callee is or overrides.
    pub declaration: Option<FunctionId>,
    /// For a call and a step that passes it a variable: what the callee's mask of references is expected to be.
    pub ref_mask: u32,
    /// For a call of a name in a namespace: the builtin that it means unless the namespace has such a function.
    pub builtin: Option<String>,
    /// In a speculative block, the tags that later steps can use of what this one makes.
    pub demand: Option<Tags>,
}

/// Whether it is a `.=`.
fn concatenates(action: &Action, operands: &[Operand]) -> bool {
    matches!(action, Action::Op(Op::AssignOp | Op::DimAssignOp | Op::PropAssignOp | Op::StaticPropAssignOp))
        && operands.last() == Some(&Operand::Immediate(Operator::Concat as u32))
}

impl Step {
    fn new(result: Option<Temp>, op: Op, operands: Vec<Operand>, line: u32) -> Self {
        Self {
            result,
            action: Action::Op(op),
            operands,
            line,
            dying: Vec::new(),
            cache: 0,
            declaration: None,
            ref_mask: 0,
            builtin: None,
            demand: None,
        }
    }

    pub fn op(&self) -> Option<Op> {
        match self.action {
            Action::Op(op) => Some(op),
            _ => None,
        }
    }

    pub fn output(&self) -> Output {
        self.op().unwrap_or(Op::Call).info().output
    }

    /// How the operand at `index` is passed.
    pub fn input(&self, index: usize) -> Input {
        match &self.action {
            Action::Op(op) => op.info().inputs.get(index).copied().unwrap_or(Input::List),
            Action::Call(_) if index == 0 => Input::Callee,
            _ => Input::List,
        }
    }

    /// Whether the step may change the variable that is its operand at `index`.
    pub fn may_write(&self, index: usize) -> bool {
        match &self.action {
            Action::Call(modes) => index > 0 && modes[index - 1] == ArgumentMode::Variable,
            Action::Op(Op::AddArgument) => index == 3 && self.immediate(4) == ArgumentMode::Variable as u32,
            _ => self.input(index) == Input::Place,
        }
    }

    pub fn immediate(&self, index: usize) -> u32 {
        match self.operands[index] {
            Operand::Immediate(number) => number,
            other => panic!("{other:?} where an immediate operand belongs"),
        }
    }

    /// Whether the operand at `index` is the last use of a temporary.
    pub fn takes(&self, index: usize) -> bool {
        let operand = self.operands[index];
        matches!(operand, Operand::Temp(temp) if self.dying.contains(&temp))
    }
}

impl Node {
    fn new(steps: Vec<Step>, exit: Terminator, line: u32, handler: Option<BlockId>) -> Self {
        Self { role: Role::Plain, params: Vec::new(), steps, exit, suspends: false, is_doomed: false, line, handler }
    }

    pub fn fallback(&self) -> Option<BlockId> {
        match &self.role {
            Role::Plain => None,
            Role::Speculative { fallback } => *fallback,
            Role::Gate(gate) => Some(gate.fallback),
        }
    }

    fn successors(&self) -> impl Iterator<Item = BlockId> + use<> {
        self.exit.successors().into_iter().chain(self.handler).chain(self.fallback())
    }
}

impl Graph {
    /// `caches` counts the function's inline caches, over both of a generator's bodies.
    pub fn new(
        unit: &ir::Unit,
        builtins: &Builtins,
        function: &ir::Function,
        body: &ir::Body,
        caches: &mut u32,
    ) -> Self {
        let outputs = vec![Output::Value(Tags::ANY_OR_REF); body.temp_count as usize];
        let mut graph = Self { nodes: Vec::new(), outputs, order: Vec::new(), live_temps: Vec::new() };
        for block in &body.blocks {
            let steps = block.instructions.iter().map(|instruction| Step {
                action: instruction.action.clone(),
                ..Step::new(instruction.result, Op::Call, instruction.operands.clone(), instruction.line)
            });
            let node = Node::new(steps.collect(), block.terminator.clone(), block.line, block.handler);
            graph.nodes.push(Node { params: block.params.clone(), ..node });
        }
        methods::find_own(&mut graph, unit, function);
        references::guess_callees(&mut graph, unit, builtins);
        graph.record_outputs();
        if function.generator_body.is_some() {
            graph.split_at_suspensions();
            graph.count_this();
        }
        if graph.is_long() {
            graph.split_long_blocks();
        }
        graph.return_temporaries(function.decl.flags & flag::BY_REF != 0 && function.generator_body.is_none());
        releases::place(&mut graph);
        graph.mark_doomed();
        for step in graph.nodes.iter_mut().flat_map(|node| &mut node.steps) {
            if step.op().is_some_and(|op| op.is(Trait::Cached)) || matches!(step.action, Action::CallFunction(_)) {
                step.cache = *caches;
                *caches += 1;
            }
        }
        graph
    }

    pub fn node(&self, block: BlockId) -> &Node {
        &self.nodes[block.index()]
    }

    pub fn step_count(&self) -> usize {
        self.nodes.iter().map(|node| node.steps.len() + 1).sum()
    }

    /// Whether it is to keep its general form and be cut into [`Parts`], so that it compiles in proportion to its size.
    pub fn is_long(&self) -> bool {
        self.step_count() > MAX_STEPS_IN_ONE_FUNCTION
    }

    pub fn handlers(&self) -> impl Iterator<Item = BlockId> {
        self.order.iter().filter_map(|&block| self.node(block).handler)
    }

    fn new_temp(&mut self, output: Output) -> Temp {
        self.outputs.push(output);
        Temp(self.outputs.len() as u32 - 1)
    }

    fn add_node(&mut self, node: Node) -> BlockId {
        self.nodes.push(node);
        BlockId(self.nodes.len() as u32 - 1)
    }

    fn record_outputs(&mut self) {
        for step in self.nodes.iter().flat_map(|node| &node.steps) {
            if let Some(result) = step.result {
                self.outputs[result.index()] = step.output();
            }
        }
    }

    fn mark_doomed(&mut self) {
        for block in self.order.clone().into_iter().rev() {
            let (node, next) = (self.node(block), self.node(block).exit.successors());
            self.nodes[block.index()].is_doomed = node.steps.iter().any(|step| step.output() == Output::Never)
                || !next.is_empty() && next.iter().all(|&next| self.node(next).is_doomed);
        }
    }

    /// Moves a block's steps from `at` on, and its exit, to a new block that follows it.
    fn split(&mut self, index: usize, at: usize) -> BlockId {
        let rest = BlockId(self.nodes.len() as u32);
        let node = &mut self.nodes[index];
        let exit = std::mem::replace(&mut node.exit, Terminator::Jump(rest, Vec::new()));
        let suspends = std::mem::take(&mut node.suspends);
        let tail = Node { suspends, ..Node::new(node.steps.split_off(at), exit, node.line, node.handler) };
        self.add_node(tail)
    }

    fn split_at_suspensions(&mut self) {
        for index in 0..self.nodes.len() {
            while let Some(at) = self.nodes[index].steps.iter().rposition(|step| step.action == Action::Suspend) {
                self.split(index, at + 1);
                self.nodes[index].steps.pop();
                self.nodes[index].suspends = true;
            }
        }
    }

    /// The runtime releases every slot of a generator's frame, so `$this` cannot lie in one uncounted.
    fn count_this(&mut self) {
        for index in 0..self.nodes.len() {
            for mut step in std::mem::take(&mut self.nodes[index].steps) {
                for operand in step.operands.iter_mut().filter(|operand| **operand == Operand::This) {
                    let this = self.new_temp(Op::This.info().output);
                    self.nodes[index].steps.push(Step::new(Some(this), Op::This, Vec::new(), step.line));
                    *operand = Operand::Temp(this);
                }
                self.nodes[index].steps.push(step);
            }
        }
    }

    /// Leaves `Return` with a literal, or a temporary that can go to the caller as it is.
    fn return_temporaries(&mut self, by_ref: bool) {
        for index in 0..self.nodes.len() {
            let Terminator::Return(operand) = self.nodes[index].exit else { continue };
            let (op, operands) = match operand {
                Operand::This => (Op::This, Vec::new()),
                Operand::Var(_) => (if by_ref { Op::MakeRef } else { Op::Copy }, vec![operand]),
                Operand::Temp(temp) if !by_ref && self.may_be_reference(temp) => (Op::Copy, vec![operand]),
                _ => continue,
            };
            let result = self.new_temp(op.info().output);
            let node = &mut self.nodes[index];
            node.steps.push(Step::new(Some(result), op, operands, node.line));
            node.exit = Terminator::Return(Operand::Temp(result));
        }
    }

    fn may_be_reference(&self, temp: Temp) -> bool {
        matches!(self.outputs[temp.index()], Output::Value(tags) if tags.intersects(Tags::REF))
    }
}
