//! Branch hints for the runtime's functions. LLVM writes none for Wasm, and leaves the code for errors in the midst of
//! the rest, so that the usual path has to jump over it.

use wasm_encoder::BranchHint;
use wasmparser::{BinaryReader, FunctionBody, Operator};

use crate::error::Result;

/// Parts of the names of functions that are seldom called. So is any function that cannot return without calling one.
const RARE: &[&str] = &[
    "raw_vec",
    "try_init",
    "allocate_fresh",
    "free_large",
    "run_destructors",
    "destructors_fail",
    "throw_object",
    "Ctx$GT$5raise",
    "4text4fill",
    "warn_undefined",
    "BuiltinClass4link",
    "Call$GT$7prepare",
    "4Call4fail",
    "7enqueue",
    "8schedule",
];

#[derive(Default)]
struct Block {
    successors: Vec<u32>,
    callees: Vec<u32>,
    returns: bool,
}

struct Branch {
    offset: u32,
    target: u32,
    next: u32,
}

/// A function's basic blocks. The first is its entry.
#[derive(Default)]
pub struct Flow {
    blocks: Vec<Block>,
    branches: Vec<Branch>,
}

impl Flow {
    fn add(&mut self) -> u32 {
        self.blocks.push(Block::default());
        self.blocks.len() as u32 - 1
    }

    fn edge(&mut self, from: u32, to: u32) {
        self.blocks[from as usize].successors.push(to);
    }

    pub fn of(body: &[u8]) -> Result<Self> {
        let mut flow = Self::default();
        let (mut current, exit) = (flow.add(), flow.add());
        flow.blocks[exit as usize].returns = true;
        // Each with whether it is a loop's.
        let mut labels = vec![(exit, false)];
        let mut operators = FunctionBody::new(BinaryReader::new(body, 0)).get_operators_reader()?;
        while !operators.eof() {
            let (operator, offset) = operators.read_with_offset()?;
            let label = |depth: u32| labels[labels.len() - 1 - depth as usize].0;
            match operator {
                Operator::Call { function_index } => flow.blocks[current as usize].callees.push(function_index),
                Operator::Block { .. } => labels.push((flow.add(), false)),
                Operator::Loop { .. } => {
                    let header = flow.add();
                    flow.edge(std::mem::replace(&mut current, header), header);
                    labels.push((header, true));
                }
                Operator::End => {
                    if let Some((after, false)) = labels.pop() {
                        flow.edge(std::mem::replace(&mut current, after), after);
                    }
                }
                Operator::BrIf { relative_depth } => {
                    let (target, next) = (label(relative_depth), flow.add());
                    flow.blocks[current as usize].successors.extend([target, next]);
                    flow.branches.push(Branch { offset: offset as u32, target, next });
                    current = next;
                }
                Operator::Br { .. }
                | Operator::BrTable { .. }
                | Operator::Return
                | Operator::ReturnCall { .. }
                | Operator::ReturnCallIndirect { .. }
                | Operator::Unreachable => {
                    let targets = match operator {
                        Operator::Br { relative_depth } => vec![label(relative_depth)],
                        Operator::BrTable { targets } => {
                            let depths = targets.targets().chain([Ok(targets.default())]);
                            depths.map(|depth| depth.map(label)).collect::<wasmparser::Result<_>>()?
                        }
                        Operator::ReturnCall { function_index } => {
                            flow.blocks[current as usize].callees.push(function_index);
                            vec![exit]
                        }
                        Operator::Return | Operator::ReturnCallIndirect { .. } => vec![exit],
                        _ => Vec::new(),
                    };
                    flow.blocks[current as usize].successors = targets;
                    current = flow.add();
                }
                // LLVM does not write these, so a function that has one is left without hints.
                Operator::If { .. } => return Ok(Self::default()),
                _ => {}
            }
        }
        Ok(flow)
    }

    /// For each block, whether it is on a way from the entry to a return that calls nothing rare.
    fn usual_blocks(&self, is_rare: &[bool]) -> Vec<bool> {
        let is_open = |block: u32| !self.blocks[block as usize].callees.iter().any(|&callee| is_rare[callee as usize]);
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        let (mut pending, mut returning) = (Vec::from_iter(is_open(0).then_some(0)), Vec::new());
        while let Some(block) = pending.pop() {
            returning.extend(self.blocks[block as usize].returns.then_some(block));
            for &next in self.blocks[block as usize].successors.iter().filter(|&&next| is_open(next)) {
                pending.extend(predecessors[next as usize].is_empty().then_some(next));
                predecessors[next as usize].push(block);
            }
        }
        let mut usual = vec![false; self.blocks.len()];
        while let Some(block) = returning.pop() {
            if !std::mem::replace(&mut usual[block as usize], true) {
                returning.extend(&predecessors[block as usize]);
            }
        }
        usual
    }

    /// Cranelift moves aside the one block that a hint points away from, so rare code is hinted throughout.
    fn hints(&self, usual: &[bool]) -> Vec<BranchHint> {
        let mut is_marked = vec![false; self.blocks.len()];
        let hint = |&Branch { offset, target, next }: &Branch| {
            let marks_target = !usual[target as usize] && (usual[next as usize] || !is_marked[target as usize]);
            is_marked[target as usize] |= marks_target;
            (marks_target || !usual[next as usize])
                .then_some(BranchHint { branch_func_offset: offset, branch_hint_value: (!marks_target).into() })
        };
        self.branches.iter().filter_map(hint).collect()
    }
}

/// The hints of each function, given the name and the flow of each. An import has an empty flow.
pub fn of_all(functions: &[(&str, Flow)]) -> Vec<Vec<BranchHint>> {
    let mut is_rare: Vec<bool> =
        functions.iter().map(|(name, _)| RARE.iter().any(|part| name.contains(part))).collect();
    let mut hints = vec![Vec::new(); functions.len()];
    let mut changed = vec![true; functions.len()];
    while changed.contains(&true) {
        let before = std::mem::replace(&mut changed, vec![false; functions.len()]);
        for (index, (_, flow)) in functions.iter().enumerate() {
            let calls_changed =
                || flow.blocks.iter().flat_map(|block| &block.callees).any(|&callee| before[callee as usize]);
            if !is_rare[index] && calls_changed() {
                let usual = flow.usual_blocks(&is_rare);
                (is_rare[index], changed[index]) = (!usual[0], !usual[0]);
                hints[index] = if usual[0] { flow.hints(&usual) } else { Vec::new() };
            }
        }
    }
    hints
}
