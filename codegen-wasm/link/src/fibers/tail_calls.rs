//! Turns each tail call into a call and a return, since a site needs a caller to come back to.

use wasm_encoder::{CodeSection, InstructionSink, Module, RawSection};
use wasmparser::{BinaryReader, CodeSectionReader, FunctionBody, Operator, Parser, Payload};

use crate::error::Result;

pub fn expand(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        let Some((id, range)) = payload.as_section() else { continue };
        if let Payload::CodeSectionStart { .. } = payload {
            let mut code = CodeSection::new();
            for body in CodeSectionReader::new(BinaryReader::new(&wasm[range.clone()], range.start))? {
                code.raw(&expand_body(wasm, &body?)?);
            }
            module.section(&code);
        } else {
            module.section(&RawSection { id, data: &wasm[range] });
        }
    }
    Ok(module.finish())
}

fn expand_body(wasm: &[u8], body: &FunctionBody) -> Result<Vec<u8>> {
    let (mut bytes, mut copied, mut operators) = (Vec::new(), body.range().start, body.get_operators_reader()?);
    while !operators.eof() {
        let (operator, position) = operators.read_with_offset()?;
        let mut call = Vec::new();
        let mut sink = InstructionSink::new(&mut call);
        match operator {
            Operator::ReturnCall { function_index } => sink.call(function_index),
            Operator::ReturnCallIndirect { type_index, table_index } => sink.call_indirect(table_index, type_index),
            _ => continue,
        }
        .return_();
        bytes.extend(wasm[copied..position].iter().chain(&call));
        copied = operators.original_position();
    }
    bytes.extend(&wasm[copied..body.range().end]);
    Ok(bytes)
}
