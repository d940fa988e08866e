//! Has wasmparser check a program module. A module that fails is a fault of ours, never of the program.

use std::fmt;

use wasmparser::{BinaryReaderError, FuncValidatorAllocations, Parser, ValidPayload, Validator};

use crate::{FunctionOrigin, ProgramModule};

#[derive(Debug)]
pub struct InternalError {
    path: String,
    function: Option<FunctionOrigin>,
    cause: String,
}

impl fmt::Display for InternalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "internal compiler error: invalid Wasm for ")?;
        match &self.function {
            Some(FunctionOrigin { name, line }) => write!(f, "{name} in {} on line {line}", self.path)?,
            None => write!(f, "{}", self.path)?,
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for InternalError {}

/// `path` is that of the PHP file, for the message.
pub fn validate(module: &ProgramModule, path: &[u8]) -> Result<(), InternalError> {
    check(&module.wasm).map_err(|(error, body)| InternalError {
        path: String::from_utf8_lossy(path).into_owned(),
        function: body.and_then(|index| module.origins.get(index)).cloned(),
        cause: error.message().to_owned(),
    })
}

/// Validates any module. An error in a function's body comes with the index of that body.
pub fn check(wasm: &[u8]) -> Result<(), (BinaryReaderError, Option<usize>)> {
    let mut validator = Validator::new();
    let mut allocations = FuncValidatorAllocations::default();
    let mut bodies = 0;
    for payload in Parser::new(0).parse_all(wasm) {
        let checked = payload.and_then(|payload| validator.payload(&payload)).map_err(|error| (error, None))?;
        if let ValidPayload::Func(function, body) = checked {
            let mut function = function.into_validator(allocations);
            function.validate(&body).map_err(|error| (error, Some(bodies)))?;
            allocations = function.into_allocations();
            bodies += 1;
        }
    }
    Ok(())
}
