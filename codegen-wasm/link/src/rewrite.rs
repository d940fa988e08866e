//! Rewrites a program module's code for its place in the output.

use wasm_encoder::{BlockType, BranchHint, Function, Instruction};
use wasmparser::{ConstExpr, Operator};

use crate::error::{Result, malformed};
use crate::expression::evaluate;
use crate::types::{heap_type, renumber, value_type};
use crate::unit::{Base, ParsedUnit};

/// The first byte of the instructions of Wasm GC, nearly all of which name a type.
const GC_PREFIX: u8 = 0xfb;

pub struct PlacedUnit<'a> {
    pub unit: &'a ParsedUnit<'a>,
    pub memory_base: u32,
    pub table_base: u32,
    /// The output's index of each of the unit's functions, imports first.
    pub functions: Vec<u32>,
    pub types: Vec<u32>,
}

impl PlacedUnit<'_> {
    pub fn offset(&self, expression: &ConstExpr) -> Result<u32> {
        evaluate(expression, |global| self.base(global))
    }

    fn base(&self, global: u32) -> Option<u32> {
        Some(match self.unit.globals.get(global as usize)? {
            Base::Memory => self.memory_base,
            Base::Table => self.table_base,
        })
    }

    /// The code of the unit's `index`th own function, in which each base, with what is added to it, is a constant.
    pub fn rewrite(&self, index: usize) -> Result<(Function, Vec<BranchHint>)> {
        let body = &self.unit.bodies[index];
        let old_hints = self.unit.hints.get(&((self.unit.imported_functions.len() + index) as u32));
        let mut old_hints = old_hints.into_iter().flatten().peekable();
        let mut hints = Vec::new();

        let mut locals = Vec::new();
        for group in body.get_locals_reader()? {
            let (count, ty) = group?;
            locals.push((count, value_type(ty, &self.types)?));
        }
        let mut function = Function::new(locals);
        let mut operators = body.get_operators_reader()?;
        // Constants that are held back in case they are added to each other.
        let mut constants: Vec<i32> = Vec::new();
        while !operators.eof() {
            let (operator, position) = operators.read_with_offset()?;
            match (operator, constants.as_mut_slice()) {
                (Operator::GlobalGet { global_index }, _) => match self.base(global_index) {
                    Some(base) => constants.push(base as i32),
                    None => return malformed("a program module reads an unknown global"),
                },
                (Operator::I32Const { value }, _) => constants.push(value),
                (Operator::I32Add, [.., left, right]) => {
                    *left = left.wrapping_add(*right);
                    constants.pop();
                }
                (operator, _) => {
                    for constant in constants.drain(..) {
                        function.instruction(&Instruction::I32Const(constant));
                    }
                    let offset = (position - body.range().start) as u32;
                    if let Some(hint) = old_hints.next_if(|hint| hint.func_offset == offset) {
                        let branch_func_offset = function.byte_len() as u32;
                        hints.push(BranchHint { branch_func_offset, branch_hint_value: hint.taken.into() });
                    }
                    let bytes = &self.unit.source.module.wasm[position..operators.original_position()];
                    match self.renumbered(&operator)? {
                        Some(instruction) => function.instruction(&instruction),
                        None if bytes[0] == GC_PREFIX => return malformed(format!("cannot relocate {operator:?}")),
                        None => function.raw(bytes.iter().copied()),
                    };
                }
            }
        }
        Ok((function, hints))
    }

    /// The instruction with the output's indices, if it has any index but of a local or a label.
    fn renumbered(&self, operator: &Operator) -> Result<Option<Instruction<'static>>> {
        let ty = |index| renumber(&self.types, index);
        let table_of = |index| renumber(&self.unit.tables, index);
        let function = |index| renumber(&self.functions, index);
        let heap = |heap| heap_type(heap, &self.types);
        Ok(Some(match *operator {
            Operator::Block { blockty } => Instruction::Block(self.block_type(blockty)?),
            Operator::Loop { blockty } => Instruction::Loop(self.block_type(blockty)?),
            Operator::If { blockty } => Instruction::If(self.block_type(blockty)?),
            Operator::TypedSelect { ty } => Instruction::TypedSelect(value_type(ty, &self.types)?),
            Operator::Call { function_index } => Instruction::Call(function(function_index)),
            Operator::ReturnCall { function_index } => Instruction::ReturnCall(function(function_index)),
            Operator::CallIndirect { type_index, table_index } => {
                Instruction::CallIndirect { type_index: ty(type_index), table_index: table_of(table_index) }
            }
            Operator::ReturnCallIndirect { type_index, table_index } => {
                Instruction::ReturnCallIndirect { type_index: ty(type_index), table_index: table_of(table_index) }
            }
            Operator::TableGet { table } => Instruction::TableGet(table_of(table)),
            Operator::TableSet { table } => Instruction::TableSet(table_of(table)),
            Operator::TableSize { table } => Instruction::TableSize(table_of(table)),
            Operator::TableGrow { table } => Instruction::TableGrow(table_of(table)),
            Operator::RefNull { hty } => Instruction::RefNull(heap(hty)?),
            Operator::RefCastNonNull { hty } => Instruction::RefCastNonNull(heap(hty)?),
            Operator::RefCastNullable { hty } => Instruction::RefCastNullable(heap(hty)?),
            Operator::RefTestNonNull { hty } => Instruction::RefTestNonNull(heap(hty)?),
            Operator::StructNew { struct_type_index } => Instruction::StructNew(ty(struct_type_index)),
            Operator::StructNewDefault { struct_type_index } => Instruction::StructNewDefault(ty(struct_type_index)),
            Operator::StructGet { struct_type_index, field_index } => {
                Instruction::StructGet { struct_type_index: ty(struct_type_index), field_index }
            }
            Operator::StructSet { struct_type_index, field_index } => {
                Instruction::StructSet { struct_type_index: ty(struct_type_index), field_index }
            }
            _ => return Ok(None),
        }))
    }

    fn block_type(&self, ty: wasmparser::BlockType) -> Result<BlockType> {
        Ok(match ty {
            wasmparser::BlockType::Empty => BlockType::Empty,
            wasmparser::BlockType::Type(ty) => BlockType::Result(value_type(ty, &self.types)?),
            wasmparser::BlockType::FuncType(index) => BlockType::FunctionType(renumber(&self.types, index)),
        })
    }
}
