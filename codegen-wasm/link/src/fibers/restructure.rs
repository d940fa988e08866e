//! Rewrites one function so that its entry can jump to each of its sites.
//!
//! A branch can only leave blocks, and lands at their ends. So each site gets a block that ends just before the call,
//! and those blocks, with all the others that hold a site, start together at the top of the function, where one
//! `br_table` reaches them all. Starting a block earlier changes nothing as long as the operand stack is empty, so
//! operands that wait are moved to locals. An `if` is turned into blocks first. Nothing can jump into a loop, so a
//! loop's body is a *region* with a `br_table` of its own, and counts as one target in the region around it.

use std::collections::HashMap;

use walrus::ir::{self, BinaryOp, Instr, InstrLocId, InstrSeqId, InstrSeqType, UnaryOp, Value};
use walrus::{FunctionId, LocalFunction, LocalId, Module, ValType};

use super::chain::{Chain, Shape};
use super::liveness::Sites;
use super::operands::{Operands, Waiting};
use super::sites::Suspending;
use crate::error::{Result, malformed};

/// More values than this take several structs, which keeps the number of shapes down.
const VALUES_IN_STRUCT: usize = 12;

type Code = Vec<(Instr, InstrLocId)>;

macro_rules! emit {
    ($code:expr, $($instruction:ident $fields:tt),+) => {
        $code.extend([$((ir::$instruction $fields.into(), InstrLocId::default())),+])
    };
}

/// Where rewinding goes for a run of sites.
struct Target {
    sites: u32,
    /// Restores the locals and supplies the operands; for a loop, nothing.
    preparation: Code,
    label: InstrSeqId,
}

struct Region {
    /// What has been written so far, which the next block to end takes as its contents.
    code: Code,
    targets: Vec<Target>,
}

struct Rewriter<'a> {
    module: &'a mut Module,
    id: FunctionId,
    sites: Sites,
    operands: &'a Operands,
    chain: &'a mut Chain,
    /// A local for each height and type of operand.
    spills: HashMap<(usize, ValType), LocalId>,
    /// Sites count from one, in the order of the code.
    next_site: u32,
    /// Ends where the function returns while it unwinds.
    unwound: InstrSeqId,
}

pub fn make_resumable(
    module: &mut Module,
    id: FunctionId,
    suspending: &Suspending,
    operands: &Operands,
    chain: &mut Chain,
) -> Result<()> {
    let function = module.funcs.get_mut(id).kind.unwrap_local_mut();
    let sites = Sites::of(function, suspending);
    let (entry, ty) = (function.entry_block(), function.ty());
    let unwound = function.builder_mut().dangling_instr_seq(None).id();
    let mut rewriter = Rewriter { module, id, sites, operands, chain, spills: HashMap::new(), next_site: 1, unwound };

    let mut code = rewriter.region(entry)?;
    emit!(code, Return {});
    rewriter.close(&mut code, unwound);
    code.extend(placeholders(rewriter.module.types.results(ty)));
    rewriter.function().block_mut(entry).instrs = code;
    Ok(())
}

impl Rewriter<'_> {
    fn function(&mut self) -> &mut LocalFunction {
        self.module.funcs.get_mut(self.id).kind.unwrap_local_mut()
    }

    fn label(&mut self, results: &[ValType]) -> InstrSeqId {
        let ty = InstrSeqType::new(&mut self.module.types, &[], results);
        self.function().builder_mut().dangling_instr_seq(ty).id()
    }

    /// Ends a block here that starts where `code` does.
    fn close(&mut self, code: &mut Code, label: InstrSeqId) {
        self.function().block_mut(label).instrs = std::mem::take(code);
        emit!(code, Block { seq: label });
    }

    fn region(&mut self, sequence: InstrSeqId) -> Result<Code> {
        let first_site = self.next_site;
        let (rewinding, running) = (self.label(&[]), self.label(&[]));
        let mut region = Region { code: Code::new(), targets: Vec::new() };
        emit!(
            region.code,
            GlobalGet { global: self.chain.site },
            IfElse { consequent: rewinding, alternative: running }
        );
        self.inline(&mut region, sequence)?;

        let mut dispatch = Code::new();
        let cases: Vec<InstrSeqId> = (region.targets.iter())
            .map(|target| if target.preparation.is_empty() { target.label } else { self.label(&[]) })
            .collect();
        let repeated = cases.iter().zip(&region.targets).map(|(&case, target)| vec![case; target.sites as usize]);
        let mut blocks: Vec<InstrSeqId> = repeated.flatten().collect();
        let default = blocks.pop().expect("a region holds a site");
        emit!(dispatch, GlobalGet { global: self.chain.site }, Const { value: Value::I32(first_site as i32) });
        emit!(dispatch, Binop { op: BinaryOp::I32Sub }, BrTable { blocks: blocks.into(), default });
        for (case, target) in cases.into_iter().zip(region.targets).filter(|(case, target)| *case != target.label) {
            self.close(&mut dispatch, case);
            dispatch.extend(target.preparation);
            emit!(dispatch, Br { block: target.label });
        }
        self.function().block_mut(rewinding).instrs = dispatch;
        Ok(region.code)
    }

    /// Moves a sequence's instructions to the end of the region.
    fn inline(&mut self, region: &mut Region, sequence: InstrSeqId) -> Result<()> {
        for (instruction, location) in std::mem::take(&mut self.function().block_mut(sequence).instrs) {
            if let Instr::Call(_) | Instr::CallIndirect(_) = instruction
                && let Some(live) = self.sites.live_after(location)
            {
                self.site(region, instruction, live.to_vec(), self.operands.at(location))?;
            } else if self.sites.any_inside(&instruction) {
                self.construct(region, instruction, self.operands.at(location))?;
            } else {
                region.code.push((instruction, location));
            }
        }
        Ok(())
    }

    fn construct(&mut self, region: &mut Region, instruction: Instr, waiting: &Waiting) -> Result<()> {
        let condition: &[ValType] = if let Instr::IfElse(_) = instruction { &[ValType::I32] } else { &[] };
        self.put_aside(&mut region.code, waiting, condition)?;
        let label = match instruction {
            Instr::Block(ir::Block { seq }) => {
                self.inline(region, seq)?;
                self.close(&mut region.code, seq);
                seq
            }
            Instr::IfElse(ir::IfElse { consequent, alternative }) => {
                let otherwise = self.label(&[]);
                emit!(region.code, Unop { op: UnaryOp::I32Eqz }, BrIf { block: otherwise });
                self.inline(region, consequent)?;
                emit!(region.code, Br { block: consequent });
                self.close(&mut region.code, otherwise);
                self.inline(region, alternative)?;
                self.close(&mut region.code, alternative);
                self.close(&mut region.code, consequent);
                consequent
            }
            Instr::Loop(ir::Loop { seq }) => {
                let (first_site, label) = (self.next_site, self.label(&[]));
                self.close(&mut region.code, label);
                let body = self.region(seq)?;
                self.function().block_mut(seq).instrs = body;
                emit!(region.code, Loop { seq });
                region.targets.push(Target { sites: self.next_site - first_site, preparation: Code::new(), label });
                seq
            }
            _ => unreachable!("nothing else holds a site"),
        };
        let ty = self.function().block(label).ty;
        let results = match ty {
            InstrSeqType::Simple(result) => Vec::from_iter(result),
            InstrSeqType::MultiValue(ty) if self.module.types.params(ty).is_empty() => {
                self.module.types.results(ty).to_vec()
            }
            InstrSeqType::MultiValue(_) => return malformed("a block with parameters cannot be resumed"),
        };
        self.take_back(&mut region.code, waiting, &results)
    }

    fn site(&mut self, region: &mut Region, call: Instr, mut live: Vec<LocalId>, waiting: &Waiting) -> Result<()> {
        let (ty, is_indirect) = match &call {
            Instr::Call(call) => (self.module.funcs.get(call.func).ty(), false),
            Instr::CallIndirect(call) => (call.ty, true),
            _ => unreachable!("only calls are sites"),
        };
        let (params, results) = self.module.types.params_results(ty);
        let (mut operands, results) = (params.to_vec(), results.to_vec());
        // A callee restores its own parameters, so only the choice of callee has to be made again.
        let mut supply: Code = placeholders(&operands).collect();
        operands.extend(is_indirect.then_some(ValType::I32));
        self.put_aside(&mut region.code, waiting, &operands)?;
        if is_indirect {
            let local = self.spill(waiting.types.len(), ValType::I32);
            emit!(region.code, LocalTee { local });
            emit!(supply, LocalGet { local });
            live.push(local);
        }
        live.extend(self.waiting_locals(waiting)?);
        let structs = self.structs(live);

        let label = self.label(&operands);
        self.close(&mut region.code, label);
        let (unwinding, running) = (self.label(&[]), self.label(&[]));
        region.code.push((call, InstrLocId::default()));
        emit!(
            region.code,
            GlobalGet { global: self.chain.site },
            IfElse { consequent: unwinding, alternative: running }
        );

        let (mut save, mut preparation) = (Code::new(), Code::new());
        for (shape, locals) in &structs {
            emit!(save, Const { value: Value::I32(self.next_site as i32) });
            locals.iter().for_each(|&local| emit!(save, LocalGet { local }));
            emit!(save, Call { func: shape.push });
        }
        emit!(save, Br { block: self.unwound });
        self.function().block_mut(unwinding).instrs = save;
        for (shape, locals) in structs.iter().rev() {
            emit!(preparation, Call { func: shape.pop });
            locals.iter().rev().for_each(|&local| emit!(preparation, LocalSet { local }));
        }
        preparation.extend(supply);
        region.targets.push(Target { sites: 1, preparation, label });
        self.next_site += 1;
        self.take_back(&mut region.code, waiting, &results)
    }

    /// Deals the locals out to one struct or more.
    fn structs(&mut self, mut locals: Vec<LocalId>) -> Vec<(Shape, Vec<LocalId>)> {
        locals.sort_by_key(|&local| self.module.locals.get(local).ty());
        let groups = locals.chunks(VALUES_IN_STRUCT).chain(locals.is_empty().then_some(&[][..]));
        groups
            .map(|group| {
                let types: Vec<ValType> = group.iter().map(|&local| self.module.locals.get(local).ty()).collect();
                (self.chain.shape(self.module, &types), group.to_vec())
            })
            .collect()
    }

    fn spill(&mut self, height: usize, ty: ValType) -> LocalId {
        *self.spills.entry((height, ty)).or_insert_with(|| self.module.locals.add(ty))
    }

    fn waiting_locals(&mut self, waiting: &Waiting) -> Result<Vec<LocalId>> {
        let locals = waiting.types.iter().enumerate().map(|(height, ty)| match ty {
            Some(ty) => Ok(self.spill(height, *ty)),
            None => malformed("a reference waits on the stack during a call that can suspend"),
        });
        locals.collect()
    }

    /// Moves the waiting operands from under `above` to their locals. Those of enclosing blocks are there already.
    fn put_aside(&mut self, code: &mut Code, waiting: &Waiting, above: &[ValType]) -> Result<()> {
        self.beneath(code, waiting, above, |code, locals| {
            locals.iter().rev().for_each(|&local| emit!(code, LocalSet { local }));
        })
    }

    fn take_back(&mut self, code: &mut Code, waiting: &Waiting, above: &[ValType]) -> Result<()> {
        self.beneath(code, waiting, above, |code, locals| {
            locals.iter().for_each(|&local| emit!(code, LocalGet { local }))
        })
    }

    fn beneath(
        &mut self,
        code: &mut Code,
        waiting: &Waiting,
        above: &[ValType],
        act: fn(&mut Code, &[LocalId]),
    ) -> Result<()> {
        if waiting.types.len() > waiting.outer {
            let heights = waiting.types.len()..;
            let lifted: Vec<LocalId> = heights.zip(above).map(|(height, &ty)| self.spill(height, ty)).collect();
            lifted.iter().rev().for_each(|&local| emit!(code, LocalSet { local }));
            act(code, &self.waiting_locals(waiting)?[waiting.outer..]);
            lifted.iter().for_each(|&local| emit!(code, LocalGet { local }));
        }
        Ok(())
    }
}

/// Values that nothing reads.
fn placeholders(types: &[ValType]) -> impl Iterator<Item = (Instr, InstrLocId)> {
    let constant = |value| Instr::from(ir::Const { value });
    let instructions = types.iter().map(move |ty| match *ty {
        ValType::I32 => constant(Value::I32(0)),
        ValType::I64 => constant(Value::I64(0)),
        ValType::F32 => constant(Value::F32(0.0)),
        ValType::F64 => constant(Value::F64(0.0)),
        ValType::V128 => constant(Value::V128(0)),
        ValType::Ref(ty) => ir::RefNull { ty }.into(),
    });
    instructions.map(|instruction| (instruction, InstrLocId::default()))
}
