//! Checks what the linker wrote, and blames a failure on a function's source.

use std::fmt;

use phpc_codegen_wasm::FunctionOrigin;
use wasm_encoder::{NameMap, NameSection};
use wasmparser::{FuncValidatorAllocations, Parser, ValidPayload, Validator};

use crate::error::{Error, Result};

/// Where one of the output's functions came from.
pub enum Origin<'a> {
    /// With its symbol.
    Runtime(&'a str),
    /// With the path of its file.
    Php(&'a [u8], Option<&'a FunctionOrigin>),
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Runtime(symbol) => write!(f, "{:#}", rustc_demangle::demangle(symbol)),
            Self::Php(path, Some(FunctionOrigin { name, line })) => {
                write!(f, "{name} ({}:{line})", String::from_utf8_lossy(path))
            }
            Self::Php(path, None) => write!(f, "{}", String::from_utf8_lossy(path)),
        }
    }
}

pub fn name_section(origins: &[Origin]) -> NameSection {
    let mut functions = NameMap::new();
    for (index, origin) in origins.iter().enumerate() {
        functions.append(index as u32, &origin.to_string());
    }
    let mut section = NameSection::new();
    section.functions(&functions);
    section
}

pub fn validate(wasm: &[u8], origins: &[Origin]) -> Result<()> {
    let invalid = |error: wasmparser::BinaryReaderError, culprit: Option<&Origin>| Error::Invalid {
        cause: error.message().into(),
        culprit: culprit.map(Origin::to_string),
    };
    let mut validator = Validator::new();
    let mut allocations = FuncValidatorAllocations::default();
    for payload in Parser::new(0).parse_all(wasm) {
        let checked = payload.and_then(|payload| validator.payload(&payload)).map_err(|error| invalid(error, None))?;
        if let ValidPayload::Func(function, body) = checked {
            let origin = origins.get(function.index as usize);
            let mut function = function.into_validator(allocations);
            function.validate(&body).map_err(|error| invalid(error, origin))?;
            allocations = function.into_allocations();
        }
    }
    Ok(())
}
