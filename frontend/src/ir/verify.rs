//! Checks the rules that [`crate::ir`] and [`phpc_abi::ops`] state.

use phpc_abi::decl::{ConstExpr, flag};
use phpc_abi::ops::{ArgumentMode, Input, Op, Output};
use phpc_abi::types::Tags;

use super::dominators::Dominators;
use super::{Action, Block, BlockId, Body, Function, Instruction, Operand, Temp, Terminator, Unit};
use crate::fold;

type Check = Result<(), String>;

macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

/// Says which rule is broken first, and where.
pub fn verify(unit: &Unit) -> Result<(), String> {
    ensure!(unit.decl.literals.iter().all(|value| fold::tags(value).is_some()), "a literal needs evaluating");
    for function in &unit.functions {
        verify_function(unit, function).map_err(|problem| format!("in {}: {problem}", unit.name_of(function)))?;
    }
    Ok(())
}

fn verify_function(unit: &Unit, function: &Function) -> Check {
    let is = |flag: u32| function.decl.flags & flag != 0;
    ensure!(function.body.is_none() == is(flag::ABSTRACT), "only an abstract function has no body");
    ensure!(function.generator_body.is_some() == is(flag::GENERATOR), "only a generator has a second body");
    let signature = &function.signature;
    ensure!(signature.params.len() + signature.captures.len() <= signature.variables.len(), "too few variables");
    let bodies = [(&function.body, false), (&function.generator_body, true)];
    for (body, is_resumed) in bodies.into_iter().filter_map(|(body, is_resumed)| Some((body.as_ref()?, is_resumed))) {
        ensure!(!body.blocks.is_empty(), "a body has no entry");
        let targets_exist =
            |block: &Block| block.targets().iter().all(|to| (1..body.blocks.len()).contains(&to.index()));
        ensure!(body.blocks.iter().all(targets_exist), "a jump goes to the entry or to no block");
        let dominators = Dominators::new(&body.blocks);
        let verifier = Verifier { unit, function, body, is_resumed, dominators, definitions: definitions(body)? };
        for (index, block) in body.blocks.iter().enumerate() {
            let id = BlockId(index as u32);
            if verifier.dominators.is_reachable(id) {
                verifier.block(id, block).map_err(|problem| format!("{id}: {problem}"))?;
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Definition {
    block: BlockId,
    /// Zero for a parameter, and one more than its index for an instruction.
    position: usize,
    output: Output,
}

fn definitions(body: &Body) -> Result<Vec<Option<Definition>>, String> {
    let mut definitions = vec![None; body.temp_count as usize];
    for (index, block) in body.blocks.iter().enumerate() {
        let params = block.params.iter().map(|&temp| (temp, 0, Output::Value(Tags::ANY_OR_REF)));
        let results = (block.instructions.iter().zip(1..))
            .filter_map(|(instruction, position)| Some((instruction.result?, position, instruction.action.output())));
        for (temp, position, output) in params.chain(results) {
            ensure!(!matches!(output, Output::Nothing | Output::Never), "{temp} comes of an operation with no result");
            let Some(slot @ None) = definitions.get_mut(temp.index()) else {
                return Err(format!("{temp} is defined twice or is out of range"));
            };
            *slot = Some(Definition { block: BlockId(index as u32), position, output });
        }
    }
    Ok(definitions)
}

struct Verifier<'a> {
    unit: &'a Unit,
    function: &'a Function,
    body: &'a Body,
    is_resumed: bool,
    dominators: Dominators,
    definitions: Vec<Option<Definition>>,
}

impl Verifier<'_> {
    fn is_handler(&self, block: BlockId) -> bool {
        let mut actions = self.body.blocks[block.index()].instructions.iter().map(|instruction| &instruction.action);
        let first = actions.next();
        (if first == Some(&Action::Op(Op::EndSilence)) { actions.next() } else { first })
            == Some(&Action::Op(Op::Catch))
    }

    fn block(&self, id: BlockId, block: &Block) -> Check {
        if let Some(handler) = block.handler {
            ensure!(self.is_handler(handler), "its handler does not start with `catch`");
            ensure!(self.body.blocks[handler.index()].params.is_empty(), "its handler has parameters");
        }
        let mut open_place = None;
        for (index, instruction) in block.instructions.iter().enumerate() {
            let located = |problem| format!("line {}: {:?}: {problem}", instruction.line, instruction.action);
            self.instruction(id, index, instruction).map_err(located)?;
            let taken = instruction.operands.iter().find_map(|&operand| match operand {
                Operand::Temp(temp) => {
                    self.definitions[temp.index()].filter(|it| it.output == Output::Place).map(|_| temp)
                }
                _ => None,
            });
            ensure!(taken == open_place, "line {}: a place is not used at once, or is used twice", instruction.line);
            open_place = instruction.result.filter(|_| instruction.action.output() == Output::Place);
        }
        ensure!(open_place.is_none(), "a place is not used");
        self.terminator(id, block)
    }

    fn instruction(&self, id: BlockId, index: usize, instruction: &Instruction) -> Check {
        let operands = &instruction.operands;
        let action_at = |index: usize| self.body.blocks[id.index()].instructions.get(index).map(|other| &other.action);
        let inputs = match &instruction.action {
            Action::Op(op) => {
                ensure!(*op != Op::Call && *op < Op::Release, "only the code generator uses this");
                ensure!(*op != Op::Catch || index <= 1 && self.is_handler(id), "not at the start of a handler");
                op.info().inputs
            }
            Action::Call(modes) => {
                ensure!(modes.len() + 1 == operands.len(), "each argument has one mode");
                for (mode, operand) in modes.iter().zip(&operands[1..]) {
                    ensure!(*mode != ArgumentMode::Variable || matches!(operand, Operand::Var(_)), "not a variable");
                }
                Op::Call.info().inputs
            }
            Action::CallFunction(function) => {
                let callee = self.unit.functions.get(function.index());
                ensure!(callee.is_some_and(|callee| callee.class.is_none()), "no such function");
                &[Input::List]
            }
            Action::CallBuiltin(_) => &[Input::List],
            Action::Suspend => {
                let follows_yield =
                    matches!(action_at(index.wrapping_sub(1)), Some(Action::Op(Op::Yield | Op::YieldFrom)));
                ensure!(follows_yield && action_at(index + 1) == Some(&Action::Op(Op::Resumed)), "out of place");
                ensure!(self.is_resumed, "not in a generator");
                &[]
            }
        };
        let has_list = inputs.last() == Some(&Input::List);
        let count_fits = if has_list { operands.len() + 1 >= inputs.len() } else { operands.len() == inputs.len() };
        ensure!(count_fits, "{} operands", operands.len());
        for (position, &operand) in operands.iter().enumerate() {
            self.operand(operand, inputs[position.min(inputs.len() - 1)], id, index + 1)?;
        }
        Ok(())
    }

    /// What a temporary holds, if it is available at `position` of `block`.
    fn available(&self, temp: Temp, block: BlockId, position: usize) -> Result<Output, String> {
        let definition =
            self.definitions.get(temp.index()).copied().flatten().ok_or(format!("{temp} is not defined"))?;
        let is_available = if definition.block == block {
            definition.position < position
        } else {
            // An exception may leave a block before any of its instructions has run.
            let handler = self.body.blocks[definition.block.index()].handler.filter(|_| definition.position > 0);
            let is_in_handler = handler.is_some_and(|handler| {
                self.dominators.dominates(definition.block, handler) && self.dominators.dominates(handler, block)
            });
            self.dominators.dominates(definition.block, block) && !is_in_handler
        };
        ensure!(is_available, "the definition of {temp} does not dominate this use");
        Ok(definition.output)
    }

    fn operand(&self, operand: Operand, input: Input, block: BlockId, position: usize) -> Check {
        let takes_value = matches!(input, Input::Value | Input::Optional | Input::List);
        let takes_slot = takes_value || input == Input::Place;
        let fits = match operand {
            Operand::Temp(temp) => match self.available(temp, block, position)? {
                Output::Value(_) | Output::Bool => takes_slot,
                Output::Place => input == Input::Place,
                Output::Class => input == Input::Class,
                Output::Callee => input == Input::Callee,
                Output::Iterator => input == Input::Iterator,
                Output::Nothing | Output::Never => false,
            },
            Operand::Var(var) => takes_slot && var.index() < self.function.signature.variables.len(),
            Operand::Literal(literal) => takes_value && literal.index() < self.unit.decl.literals.len(),
            Operand::This => {
                takes_slot && self.function.class.is_some() && self.function.decl.flags & flag::STATIC == 0
            }
            Operand::Immediate(_) => input == Input::Immediate,
            Operand::Absent => input == Input::Optional,
        };
        ensure!(fits, "{operand:?} cannot be an operand of kind {input:?}");
        Ok(())
    }

    fn terminator(&self, id: BlockId, block: &Block) -> Check {
        let end = block.instructions.len() + 1;
        let operands = block.terminator.operands();
        operands.iter().try_for_each(|&operand| self.operand(operand, Input::Value, id, end))?;
        let passed = if matches!(block.terminator, Terminator::Jump(..)) { operands.len() } else { 0 };
        for target in block.terminator.successors() {
            ensure!(self.body.blocks[target.index()].params.len() == passed, "{target} takes other arguments");
            ensure!(!self.is_handler(target), "{target} is a handler");
        }
        match block.terminator {
            Terminator::Jump(..) => {
                let is_value = |operand: &Operand| matches!(operand, Operand::Temp(_) | Operand::Literal(_));
                ensure!(operands.iter().all(is_value), "a jump passes a variable");
            }
            Terminator::Branch { condition, .. } => {
                let is_test = match condition {
                    Operand::Temp(temp) => self.available(temp, id, end)? == Output::Bool,
                    Operand::Literal(literal) => matches!(self.unit.literal(literal), ConstExpr::Bool(_)),
                    _ => false,
                };
                ensure!(is_test, "a branch is not on a test");
            }
            Terminator::Unreachable => {
                let never_succeeds = |instruction: &Instruction| instruction.action.output() == Output::Never;
                ensure!(block.instructions.iter().any(never_succeeds), "its end can be reached");
            }
            Terminator::Switch { .. } | Terminator::Return(_) => {}
        }
        Ok(())
    }
}
