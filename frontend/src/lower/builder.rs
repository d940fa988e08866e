//! Appends instructions and blocks to the body that is being lowered.

use phpc_abi::ops::{Op, Output, Step};
use phpc_abi::types::Tags;

use super::Lowerer;
use crate::fold;
use crate::ir::{Action, Block, BlockId, Body, Instruction, Operand, Temp, Terminator, Var, reverse_postorder};

pub struct Builder {
    blocks: Vec<Block>,
    /// The blocks in the order in which they were started, which is the source's.
    order: Vec<BlockId>,
    /// Absent after a terminator; what is emitted then goes in a block that nothing reaches.
    current: Option<BlockId>,
    /// The handler of the blocks that are started from now on.
    pub handler: Option<BlockId>,
    temps: Vec<Output>,
    /// The variables that may be unset here, and where each block starts, going by the code so far.
    unset: Variables,
    unset_at_start: Vec<Variables>,
    /// Those given to `unset()` so far, which a loop may carry to any block that has begun.
    ever_unset: Variables,
}

/// A bit for each of the first variables. Later ones are taken to be set.
type Variables = u128;

fn bit(variable: Var) -> Variables {
    (1 as Variables).checked_shl(variable.0).unwrap_or(0)
}

impl Default for Builder {
    fn default() -> Self {
        let mut builder = Self {
            blocks: vec![],
            order: vec![],
            current: None,
            handler: None,
            temps: vec![],
            unset: 0,
            unset_at_start: vec![],
            ever_unset: 0,
        };
        builder.current();
        builder.unset = Variables::MAX;
        builder
    }
}

impl Builder {
    fn new_block(&mut self) -> BlockId {
        let terminator = Terminator::Unreachable;
        self.blocks.push(Block { params: vec![], instructions: vec![], terminator, line: 0, handler: None });
        self.unset_at_start.push(0);
        BlockId(self.blocks.len() as u32 - 1)
    }

    fn new_temp(&mut self, output: Output) -> Temp {
        self.temps.push(output);
        Temp(self.temps.len() as u32 - 1)
    }

    fn start(&mut self, block: BlockId) {
        self.blocks[block.index()].handler = self.handler;
        self.order.push(block);
        self.current = Some(block);
        self.unset = self.unset_at_start[block.index()];
        self.flow_to(self.handler);
    }

    fn flow_to(&mut self, targets: impl IntoIterator<Item = BlockId>) {
        targets.into_iter().for_each(|target| self.unset_at_start[target.index()] |= self.unset);
    }

    /// Only a guess, which decides no more than when the variable's warning comes.
    pub fn may_be_unset(&self, variable: Var) -> bool {
        (self.unset | self.ever_unset) & bit(variable) != 0
    }

    pub fn note_set(&mut self, variable: Var) {
        self.unset &= !bit(variable);
    }

    fn note_change(&mut self, op: Op, variable: Var) {
        match op {
            Op::Unset => {
                self.ever_unset |= bit(variable);
            }
            Op::Assign | Op::AssignOp | Op::IncDec | Op::MakeRef | Op::BindRef | Op::DimAssign => {
                self.note_set(variable)
            }
            _ => {}
        }
    }

    fn current(&mut self) -> &mut Block {
        let id = self.current.unwrap_or_else(|| {
            let block = self.new_block();
            self.start(block);
            block
        });
        &mut self.blocks[id.index()]
    }

    /// The body, without the blocks that nothing reaches and the results that nothing uses.
    pub fn finish(self) -> Body {
        let mut reachable = vec![false; self.blocks.len()];
        reverse_postorder(&self.blocks).iter().for_each(|block| reachable[block.index()] = true);
        let mut renumbered = vec![BlockId(0); self.blocks.len()];
        let mut unordered: Vec<_> = self.blocks.into_iter().map(Some).collect();
        let mut blocks = Vec::new();
        for id in self.order.into_iter().filter(|id| reachable[id.index()]) {
            renumbered[id.index()] = BlockId(blocks.len() as u32);
            blocks.extend(unordered[id.index()].take());
        }
        let mut used = vec![false; self.temps.len()];
        for block in &mut blocks {
            block.targets_mut().for_each(|target| *target = renumbered[target.index()]);
            let operands = block.instructions.iter().flat_map(|instruction| instruction.operands.iter().copied());
            for operand in operands.chain(block.terminator.operands()) {
                if let Operand::Temp(temp) = operand {
                    used[temp.index()] = true;
                }
            }
        }
        for instruction in blocks.iter_mut().flat_map(|block| &mut block.instructions) {
            if instruction.result.take_if(|temp| !used[temp.index()]).is_some() {
                forget_old_value(instruction);
            }
        }
        Body { blocks, temp_count: self.temps.len() as u32 }
    }
}

/// Turns `$i++` whose result is not used into `++$i`, which need not keep the old value.
fn forget_old_value(instruction: &mut Instruction) {
    if let Action::Op(Op::IncDec | Op::DimIncDec | Op::PropIncDec | Op::StaticPropIncDec) = instruction.action
        && let Some(Operand::Immediate(step)) = instruction.operands.last_mut()
    {
        *step = match Step::from_immediate(*step) {
            Step::PreIncrement | Step::PostIncrement => Step::PreIncrement,
            Step::PreDecrement | Step::PostDecrement => Step::PreDecrement,
        } as u32;
    }
}

/// A block where the values of several branches meet.
#[derive(Clone, Copy)]
pub struct Merge {
    pub block: BlockId,
    pub value: Temp,
}

pub fn flag_operand(flag: bool) -> Operand {
    Operand::Immediate(flag.into())
}

impl Lowerer<'_, '_> {
    /// Returns the result, or `Absent` if the operation has none.
    pub(super) fn emit(&mut self, op: Op, operands: impl Into<Vec<Operand>>) -> Operand {
        self.emit_action(Action::Op(op), operands.into())
    }

    pub(super) fn emit_action(&mut self, action: Action, operands: Vec<Operand>) -> Operand {
        let code = &mut self.function.code;
        let result = match action.output() {
            Output::Nothing | Output::Never => None,
            output => Some(code.new_temp(output)),
        };
        code.current();
        if let (Action::Op(op), Some(Operand::Var(variable))) = (&action, operands.first()) {
            code.note_change(*op, *variable);
        }
        code.current().instructions.push(Instruction { result, action, operands, line: self.line });
        result.map_or(Operand::Absent, Operand::Temp)
    }

    pub(super) fn new_block(&mut self) -> BlockId {
        self.function.code.new_block()
    }

    /// Goes on in `block`, falling into it from the current block if that has not ended.
    pub(super) fn start(&mut self, block: BlockId) {
        self.jump(block);
        self.function.code.start(block);
    }

    pub(super) fn is_open(&self) -> bool {
        self.function.code.current.is_some()
    }

    pub(super) fn terminate(&mut self, terminator: Terminator) {
        let code = &mut self.function.code;
        if let Some(current) = code.current.take() {
            code.flow_to(terminator.successors());
            let block = &mut code.blocks[current.index()];
            (block.terminator, block.line) = (terminator, self.line);
        }
    }

    pub(super) fn jump(&mut self, target: BlockId) {
        self.terminate(Terminator::Jump(target, Vec::new()));
    }

    /// Branches on whether `condition` is truthy.
    pub(super) fn branch(&mut self, condition: Operand, then: BlockId, otherwise: BlockId) {
        if let Some(truth) = self.literal_value(condition).and_then(fold::truth) {
            return self.jump(if truth { then } else { otherwise });
        }
        let is_test = matches!(condition, Operand::Temp(t) if self.function.code.temps[t.index()] == Output::Bool);
        let condition = if is_test { condition } else { self.emit(Op::ToBool, [condition]) };
        self.terminate(Terminator::Branch { condition, then, otherwise });
    }

    /// Goes on where `condition` is truthy, and returns the block for where it is not.
    pub(super) fn when(&mut self, condition: Operand) -> BlockId {
        let (then, otherwise) = (self.new_block(), self.new_block());
        self.branch(condition, then, otherwise);
        self.start(then);
        otherwise
    }

    pub(super) fn new_merge(&mut self) -> Merge {
        let code = &mut self.function.code;
        let merge = Merge { block: code.new_block(), value: code.new_temp(Output::Value(Tags::ANY_OR_REF)) };
        code.blocks[merge.block.index()].params.push(merge.value);
        merge
    }

    pub(super) fn jump_with(&mut self, merge: Merge, value: Operand) {
        let value = self.read_now(value);
        self.terminate(Terminator::Jump(merge.block, vec![value]));
    }

    /// Ends the last branch with `value` and goes on after all of them.
    pub(super) fn finish_merge(&mut self, merge: Merge, value: Operand) -> Operand {
        self.jump_with(merge, value);
        self.start(merge.block);
        Operand::Temp(merge.value)
    }

    /// The value of one branch or the other.
    pub(super) fn choose(
        &mut self,
        condition: Operand,
        then: impl FnOnce(&mut Self) -> Operand,
        otherwise: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let merge = self.new_merge();
        let other_branch = self.when(condition);
        let value = then(self);
        self.jump_with(merge, value);
        self.start(other_branch);
        let value = otherwise(self);
        self.finish_merge(merge, value)
    }

    /// Reads a variable here, and not in the operation that takes it.
    pub(super) fn read_now(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Var(_) | Operand::This => self.emit(Op::Copy, [operand]),
            _ => operand,
        }
    }

    /// The operand in a form that may stand for a place.
    pub(super) fn addressable(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Literal(_) => self.emit(Op::Copy, [operand]),
            _ => operand,
        }
    }

    /// The tags that an operand can have, as far as its own instruction tells.
    pub(super) fn tags_of(&self, operand: Operand) -> Tags {
        match operand {
            Operand::Temp(temp) => match self.function.code.temps[temp.index()] {
                Output::Value(tags) => tags,
                Output::Bool => Tags::BOOL,
                _ => Tags::ALL,
            },
            Operand::This => Tags::OBJECT,
            _ => self.literal_value(operand).and_then(fold::tags).unwrap_or(Tags::ALL),
        }
    }
}
