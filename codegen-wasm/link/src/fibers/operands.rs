//! What waits on the operand stack during a call or a block. walrus does not track it, and a validator does.

use std::collections::HashMap;

use walrus::ValType;
use walrus::ir::InstrLocId;
use wasmparser::{FuncValidator, FuncValidatorAllocations, FunctionBody, Operator, ValidPayload, ValidatorResources};

use crate::error::Result;

/// The operands below an instruction's own.
#[derive(Default)]
pub struct Waiting {
    /// From the bottom of the function's stack. A reference is `None`.
    pub types: Vec<Option<ValType>>,
    /// How many of them belong to enclosing blocks.
    pub outer: usize,
}

/// By the instruction's position in the module, where anything waits.
pub struct Operands(HashMap<u32, Waiting>);

impl Operands {
    pub fn read(wasm: &[u8]) -> Result<Self> {
        let mut operands = Self(HashMap::new());
        let mut validator = wasmparser::Validator::new();
        let mut allocations = FuncValidatorAllocations::default();
        for payload in wasmparser::Parser::new(0).parse_all(wasm) {
            if let ValidPayload::Func(function, body) = validator.payload(&payload?)? {
                let mut function = function.into_validator(allocations);
                operands.read_function(&mut function, &body)?;
                allocations = function.into_allocations();
            }
        }
        Ok(operands)
    }

    pub fn at(&self, location: InstrLocId) -> &Waiting {
        static NOTHING: Waiting = Waiting { types: Vec::new(), outer: 0 };
        self.0.get(&location.data()).unwrap_or(&NOTHING)
    }

    fn read_function(&mut self, validator: &mut FuncValidator<ValidatorResources>, body: &FunctionBody) -> Result<()> {
        validator.read_locals(&mut body.get_binary_reader())?;
        let mut operators = body.get_operators_reader()?;
        while !operators.eof() {
            let (operator, position) = operators.read_with_offset()?;
            use Operator::{Block, Call, CallIndirect, If, Loop};
            if let Block { .. } | Loop { .. } | If { .. } | Call { .. } | CallIndirect { .. } = operator {
                let height = validator.operand_stack_height() as usize;
                let taken = operator.operator_arity(validator).map_or(0, |(taken, _)| taken as usize);
                if height > taken {
                    let types =
                        (taken..height).rev().map(|depth| number_type(validator.get_operand_type(depth)?.as_ref()?));
                    let outer = validator.get_control_frame(0).map_or(0, |frame| frame.height);
                    self.0.insert(position as u32, Waiting { types: types.collect(), outer });
                }
            }
            validator.op(position, &operator)?;
        }
        Ok(())
    }
}

fn number_type(ty: &wasmparser::ValType) -> Option<ValType> {
    match ty {
        wasmparser::ValType::I32 => Some(ValType::I32),
        wasmparser::ValType::I64 => Some(ValType::I64),
        wasmparser::ValType::F32 => Some(ValType::F32),
        wasmparser::ValType::F64 => Some(ValType::F64),
        wasmparser::ValType::V128 => Some(ValType::V128),
        wasmparser::ValType::Ref(_) => None,
    }
}
