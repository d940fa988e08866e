//! The output's type section, in which equal types are one.

use std::collections::HashMap;

use wasm_encoder::{AbstractHeapType, FieldType, HeapType, RefType, StorageType, TypeSection, ValType};
use wasmparser::{CompositeInnerType, SubType};

use crate::error::{Result, malformed};

#[derive(PartialEq, Eq, Hash)]
enum Type {
    Function(Vec<ValType>, Vec<ValType>),
    Struct(Vec<FieldType>),
}

#[derive(Default)]
pub struct Types {
    pub section: TypeSection,
    indices: HashMap<Type, u32>,
}

impl Types {
    /// Gives the output's index of a module's type. `earlier` has those of the types before it.
    pub fn intern(&mut self, ty: &SubType, earlier: &[u32]) -> Result<u32> {
        let values =
            |types: &[wasmparser::ValType]| types.iter().map(|&ty| value_type(ty, earlier)).collect::<Result<_>>();
        let field = |field: &wasmparser::FieldType| {
            let element_type = match field.element_type {
                wasmparser::StorageType::I8 => StorageType::I8,
                wasmparser::StorageType::I16 => StorageType::I16,
                wasmparser::StorageType::Val(ty) => StorageType::Val(value_type(ty, earlier)?),
            };
            Ok(FieldType { element_type, mutable: field.mutable })
        };
        let ty = match &ty.composite_type.inner {
            CompositeInnerType::Func(function) => {
                Type::Function(values(function.params())?, values(function.results())?)
            }
            CompositeInnerType::Struct(record) if ty.is_final && ty.supertype_idx.is_none() => {
                Type::Struct(record.fields.iter().map(field).collect::<Result<_>>()?)
            }
            _ => return malformed(format!("the type {ty} is neither a function nor a plain struct")),
        };
        Ok(*self.indices.entry(ty).or_insert_with_key(|ty| {
            match ty {
                Type::Function(params, results) => self.section.ty().function(params.clone(), results.clone()),
                Type::Struct(fields) => self.section.ty().struct_(fields.clone()),
            }
            self.section.len() - 1
        }))
    }
}

/// An index that is out of range stays so, and validation then names the function that has it.
pub fn renumber(indices: &[u32], index: u32) -> u32 {
    indices.get(index as usize).copied().unwrap_or(u32::MAX)
}

pub fn value_type(ty: wasmparser::ValType, indices: &[u32]) -> Result<ValType> {
    Ok(match ty {
        wasmparser::ValType::I32 => ValType::I32,
        wasmparser::ValType::I64 => ValType::I64,
        wasmparser::ValType::F32 => ValType::F32,
        wasmparser::ValType::F64 => ValType::F64,
        wasmparser::ValType::V128 => ValType::V128,
        wasmparser::ValType::Ref(ty) => {
            ValType::Ref(RefType { nullable: ty.is_nullable(), heap_type: heap_type(ty.heap_type(), indices)? })
        }
    })
}

pub fn heap_type(ty: wasmparser::HeapType, indices: &[u32]) -> Result<HeapType> {
    use wasmparser::AbstractHeapType::{Any, Eq, None, Struct};
    use wasmparser::HeapType::{Abstract, Concrete};

    let ty = match ty {
        Concrete(wasmparser::UnpackedIndex::Module(index)) => return Ok(HeapType::Concrete(renumber(indices, index))),
        Abstract { ty: Any, .. } => AbstractHeapType::Any,
        Abstract { ty: Eq, .. } => AbstractHeapType::Eq,
        Abstract { ty: Struct, .. } => AbstractHeapType::Struct,
        Abstract { ty: None, .. } => AbstractHeapType::None,
        _ => return malformed(format!("{ty:?} is not a type of struct")),
    };
    Ok(HeapType::Abstract { shared: false, ty })
}
