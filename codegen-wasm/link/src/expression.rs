//! The constant expressions that place segments.

use wasmparser::{ConstExpr, Operator};

use crate::error::{Result, malformed};

/// Evaluates a sum of constants and globals.
pub fn evaluate(expression: &ConstExpr, global: impl Fn(u32) -> Option<u32>) -> Result<u32> {
    let mut sum = 0u32;
    for operator in expression.get_operators_reader() {
        let term = match operator? {
            Operator::I32Const { value } => Some(value as u32),
            Operator::GlobalGet { global_index } => global(global_index),
            Operator::I32Add | Operator::End => Some(0),
            _ => None,
        };
        let Some(term) = term else { return malformed("an offset is not a sum of constants and bases") };
        sum = sum.wrapping_add(term);
    }
    Ok(sum)
}
