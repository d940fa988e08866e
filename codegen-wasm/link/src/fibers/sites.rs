//! Which calls can lead to a suspension.

use std::collections::{HashMap, HashSet};

use phpc_abi::module::{OP_PREFIX, RUNTIME, fiber};
use phpc_abi::ops::{Op, Trait};
use phpc_abi::primitives::Primitive;
use walrus::ir::{Instr, InstrLocId, InstrSeqId};
use walrus::{FunctionId, ImportKind, LocalFunction, Module, TypeId};

macro_rules! list_ops {
    ($($(#[$doc:meta])* $op:ident $name:ident $inputs:tt -> $output:ident $(($tags:ident))? [$($op_trait:ident)*];)*) => {
        const OPS: &[Op] = &[$(Op::$op),*];
    };
}
phpc_abi::with_ops!(list_ops);

pub struct Suspending {
    functions: HashSet<FunctionId>,
    /// Whatever runs PHP reports whether it threw, by its result or through a pointer beside its `Ctx`. Indirect calls
    /// with neither are mostly Rust's destructors, which would otherwise make a site of every drop.
    quiet_types: HashSet<TypeId>,
}

impl Suspending {
    pub fn find(module: &Module) -> Self {
        let quiet_types = (module.types.iter())
            .filter(|ty| ty.is_function() && ty.params().len() <= 1 && ty.results().is_empty())
            .map(|ty| ty.id())
            .collect();
        let mut found = Self { functions: HashSet::new(), quiet_types };

        let pure = OPS.iter().filter(|op| op.is(Trait::Pure)).map(|op| op.info().name);
        let pure: HashSet<&str> = pure.chain(Primitive::ALL.iter().map(|primitive| primitive.name())).collect();
        let mut pending: Vec<FunctionId> = (module.imports.iter())
            .filter(|import| match import.module.as_str() {
                fiber::MODULE => import.name == fiber::SUSPEND,
                RUNTIME => !import.name.strip_prefix(OP_PREFIX).is_some_and(|name| pure.contains(name)),
                _ => false,
            })
            .filter_map(|import| if let ImportKind::Function(id) = import.kind { Some(id) } else { None })
            .collect();
        let mut callers: HashMap<FunctionId, Vec<FunctionId>> = HashMap::new();
        for (id, function) in module.funcs.iter_local() {
            for_each_returning(function, |instruction| match instruction {
                Instr::Call(call) => callers.entry(call.func).or_default().push(id),
                other if found.is_site(other) => pending.push(id),
                _ => {}
            });
        }
        while let Some(function) = pending.pop() {
            if found.functions.insert(function) {
                pending.extend(callers.get(&function).into_iter().flatten());
            }
        }
        found
    }

    pub fn has(&self, function: FunctionId) -> bool {
        self.functions.contains(&function)
    }

    pub fn is_site_at(&self, instructions: &[(Instr, InstrLocId)], index: usize) -> bool {
        self.is_site(&instructions[index].0) && returns(instructions, index)
    }

    fn is_site(&self, instruction: &Instr) -> bool {
        match instruction {
            Instr::Call(call) => self.has(call.func),
            Instr::CallIndirect(call) => !self.quiet_types.contains(&call.ty),
            _ => false,
        }
    }
}

/// A call that never returns is a panic or a fatal error, which leaves every fiber for good.
fn returns(instructions: &[(Instr, InstrLocId)], index: usize) -> bool {
    !matches!(instructions.get(index + 1), Some((Instr::Unreachable(_), _)))
}

fn for_each_returning(function: &LocalFunction, mut visit: impl FnMut(&Instr)) {
    let mut pending = vec![function.entry_block()];
    while let Some(sequence) = pending.pop() {
        let instructions = &function.block(sequence).instrs;
        for (index, (instruction, _)) in instructions.iter().enumerate() {
            pending.extend(nested(instruction));
            if returns(instructions, index) {
                visit(instruction);
            }
        }
    }
}

/// The sequences directly inside an instruction.
pub fn nested(instruction: &Instr) -> impl Iterator<Item = InstrSeqId> + use<> {
    let sequences = match instruction {
        Instr::Block(block) => [Some(block.seq), None],
        Instr::Loop(body) => [Some(body.seq), None],
        Instr::IfElse(arms) => [Some(arms.consequent), Some(arms.alternative)],
        _ => [None, None],
    };
    sequences.into_iter().flatten()
}
