//! Checks what the linker wrote, and blames a failure on a function's source.

use std::fmt;

use phpc_codegen_wasm::FunctionOrigin;
use wasm_encoder::{NameMap, NameSection};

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

/// `origins` has an entry for each function, of which this many are imports.
pub fn validate(wasm: &[u8], origins: &[Origin], imports: usize) -> Result<()> {
    phpc_codegen_wasm::check(wasm).map_err(|(error, body)| Error::Invalid {
        cause: error.message().into(),
        culprit: body.and_then(|body| origins.get(imports + body)).map(Origin::to_string),
    })
}
