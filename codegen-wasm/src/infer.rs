//! Type inference: a forward analysis of each body to a fixed point. It only ever removes work, since every step has
//! a general form that takes values of any type.

pub mod context;
mod guesses;
pub mod intrinsics;
mod members;
pub mod operators;
pub mod range;
mod refine;
mod sharing;
mod speculation;
pub mod state;
pub mod transfer;
pub mod ty;

use std::collections::{BTreeMap, BTreeSet};

use phpc_abi::ops::Op;
use phpc_abi::types::Tags;
use phpc_frontend::ir::{self, BlockId, Operand, Terminator};

use crate::graph::{ENTRY, Graph, Role};
use context::{Context, PreparedBody, PreparedFunction};
use state::State;
use ty::Ty;

/// One body of one function.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub context: &'a Context<'a>,
    pub unit_function: &'a PreparedFunction<'a>,
    pub body: &'a PreparedBody,
}

pub struct Analysis {
    /// The state on entry to each block that can be reached.
    pub entries: Vec<Option<State>>,
    /// The edges that can be taken from each block, to its handler too.
    pub successors: Vec<Vec<BlockId>>,
    /// Every tag that each temporary is given.
    pub temp_tags: Vec<Tags>,
    pub returns: Tags,
    /// The state that `NewGenerator` hands to the generator's body.
    pub generator_start: Option<State>,
    /// For each gate, the tags that it requires.
    pub guards: BTreeMap<BlockId, Vec<(Operand, Tags)>>,
}

impl<'a> Subject<'a> {
    pub fn function(&self) -> &'a ir::Function {
        self.unit_function.function
    }

    pub fn graph(&self) -> &'a Graph {
        &self.body.graph
    }

    pub fn optimized(&self) -> bool {
        self.body.live_variables.is_some()
    }

    pub fn is_frameless(&self) -> bool {
        matches!(self.graph().node(ENTRY).role, Role::Speculative { .. })
    }

    pub fn analyze(&self, mut start: State) -> Analysis {
        let graph = self.graph();
        let count = graph.nodes.len();
        if !self.optimized() {
            start.variables.clear();
        }
        let mut analysis = Analysis {
            entries: vec![None; count],
            successors: vec![Vec::new(); count],
            temp_tags: vec![Tags::NONE; graph.outputs.len()],
            returns: Tags::NONE,
            generator_start: None,
            guards: BTreeMap::new(),
        };
        analysis.entries[ENTRY.index()] = Some(start);
        // The gates stay shut at first, until it is known what types the rounds of their loops end with.
        for (block, rounds) in self.settle(&mut analysis, vec![ENTRY]) {
            if let Role::Gate(gate) = &graph.node(block).role {
                analysis.guards.insert(block, self.gate_guards(gate, &rounds));
            }
        }
        let gates = analysis.guards.keys().copied().collect();
        self.settle(&mut analysis, gates);
        analysis
    }

    /// Runs to a fixed point from some blocks. Gives what the last edge back to each gate carried.
    fn settle(&self, analysis: &mut Analysis, from: Vec<BlockId>) -> BTreeMap<BlockId, State> {
        let graph = self.graph();
        let mut ranks = vec![0; graph.nodes.len()];
        graph.order.iter().enumerate().for_each(|(rank, block)| ranks[block.index()] = rank);
        let mut pending: BTreeSet<usize> = from.iter().map(|block| ranks[block.index()]).collect();
        let mut rounds = BTreeMap::new();
        while let Some(rank) = pending.pop_first() {
            let block = graph.order[rank];
            let edges = self.run_block(block, analysis);
            analysis.successors[block.index()] = edges.iter().map(|(target, _)| *target).collect();
            for (target, state) in edges {
                let goes_back = ranks[target.index()] <= rank;
                if goes_back && matches!(graph.node(target).role, Role::Gate(_)) {
                    rounds.insert(target, state.clone());
                }
                let changed = match &mut analysis.entries[target.index()] {
                    Some(entry) => entry.merge(&state, if goes_back { Ty::widen } else { Ty::join }),
                    unreached => unreached.replace(state).is_none(),
                };
                if changed {
                    pending.insert(ranks[target.index()]);
                }
            }
        }
        rounds
    }

    /// The edges out of a block, each with the state that it carries.
    fn run_block(&self, block: BlockId, analysis: &mut Analysis) -> Vec<(BlockId, State)> {
        let node = self.graph().node(block);
        let mut state = analysis.entries[block.index()].clone().expect("only reached blocks are queued");
        state
            .temps
            .iter()
            .for_each(|(temp, ty)| analysis.temp_tags[temp.index()] = analysis.temp_tags[temp.index()] | ty.tags);
        let mut thrown = node.handler.map(|handler| (handler, self.along_edge(&state, handler, &[])));
        let mut edges: Vec<_> = node.fallback().map(|fallback| (fallback, state.clone())).into_iter().collect();
        if let Role::Gate(_) = node.role {
            match analysis.guards.get(&block).and_then(|guards| self.past_guards(&state, guards)) {
                Some(past) => state = past,
                None => return edges,
            }
        }
        let mut tested = Vec::new();
        let mut completes = true;
        for step in &node.steps {
            if step.op() == Some(Op::NewGenerator) {
                analysis.generator_start =
                    Some(State { variables: state.variables.clone(), temps: Default::default() });
            }
            let effect = self.effect(&state, step);
            tested = step.operands.iter().take(2).map(|&operand| self.operand(&state, operand)).collect();
            self.apply(&mut state, step, &effect);
            if let Some(result) = step.result {
                analysis.temp_tags[result.index()] = analysis.temp_tags[result.index()] | effect.result.tags;
            }
            if let Some((handler, thrown)) = &mut thrown {
                for &(var, ty) in &effect.writes {
                    // A step that fails half way may have made an unset variable null, or an empty one an array.
                    let halfway = if step.op() == Some(Op::Assign) { ty } else { ty.with(Tags::NULL | Tags::ARRAY) };
                    let stable = !effect.runs_php || ty == self.operand(thrown, Operand::Var(var));
                    let ty = self.on_entry(if stable { ty } else { halfway }, var.index(), *handler);
                    thrown.set_variable(var, thrown.variable(var).join(ty));
                }
            }
            if effect.result.is_never() {
                completes = false;
                break;
            }
        }
        match &node.exit {
            _ if !completes => {}
            Terminator::Jump(target, arguments) => {
                if node.suspends {
                    self.forget_shared(&mut state);
                }
                edges.push((*target, self.along_edge(&state, *target, arguments)));
            }
            Terminator::Branch { condition, then, otherwise } => {
                let known = self.operand(&state, *condition).known_bool();
                let test = node.steps.last().filter(|step| step.result.map(Operand::Temp) == Some(*condition));
                for (target, outcome) in [(*then, true), (*otherwise, false)] {
                    if known != Some(!outcome) {
                        let mut state = state.clone();
                        test.inspect(|test| self.refine(&mut state, test, &tested, outcome));
                        edges.push((target, self.along_edge(&state, target, &[])));
                    }
                }
            }
            Terminator::Switch { .. } => {
                let targets: BTreeSet<BlockId> = node.exit.successors().into_iter().collect();
                edges.extend(targets.into_iter().map(|target| (target, self.along_edge(&state, target, &[]))));
            }
            Terminator::Return(operand) => analysis.returns = analysis.returns | self.operand(&state, *operand).tags,
            Terminator::Unreachable => {}
        }
        if let Some((_, thrown)) = &mut thrown {
            self.forget_shared(thrown);
        }
        edges.extend(thrown);
        edges
    }

    fn along_edge(&self, state: &State, target: BlockId, arguments: &[Operand]) -> State {
        let graph = self.graph();
        let live = graph.live_temps[target.index()].iter().map(|&temp| (temp, state.temp(temp)));
        let params =
            graph.node(target).params.iter().zip(arguments).map(|(&param, &value)| (param, self.operand(state, value)));
        let variables = state.variables.iter().enumerate().map(|(index, &ty)| self.on_entry(ty, index, target));
        State { variables: variables.collect(), temps: live.chain(params).collect() }
    }

    pub fn is_live(&self, variable: usize, block: BlockId) -> bool {
        self.body.live_variables.as_ref().is_none_or(|live| live[block.index()][variable])
    }

    fn on_entry(&self, ty: Ty, variable: usize, block: BlockId) -> Ty {
        match self.is_live(variable, block) || ty.is(Tags::COUNTED) {
            true => ty,
            false => ty.only(Tags::COUNTED).with(Tags::UNDEF),
        }
    }
}
