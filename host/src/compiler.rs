//! The way from PHP source to a validated program module.

use anyhow::{Result, anyhow};
use phpc_codegen_wasm::{Options, ProgramModule};
use phpc_frontend::builtins::Builtins;
use phpc_frontend::{Source, ir};

use crate::runtime::{BUILTINS, INTERFACE};

/// All that the result depends on besides the source and the options, for the keys of the cache.
pub fn version() -> Vec<u8> {
    [env!("PHPC_COMPILER_VERSION").as_bytes(), &*INTERFACE].concat()
}

/// A mistake in the source is no error here: it is in the unit's diagnostics.
pub fn lower(source: &Source<'_>) -> Result<ir::Unit> {
    lower_with(source, &BUILTINS)
}

pub fn lower_with(source: &Source<'_>, builtins: &Builtins) -> Result<ir::Unit> {
    let unit = phpc_frontend::compile(source, builtins);
    ir::verify(&unit)
        .map_err(|fault| anyhow!("internal compiler error in {}: {fault}", String::from_utf8_lossy(source.path)))?;
    Ok(unit)
}

pub fn generate(unit: &ir::Unit, options: Options) -> Result<ProgramModule> {
    let module = phpc_codegen_wasm::compile(unit, &BUILTINS, options);
    phpc_codegen_wasm::validate(&module, &unit.decl.path)?;
    Ok(module)
}
