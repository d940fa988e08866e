//! Linking a newly compiled file into the live program, as [`phpc_abi::module`] describes it.

use anyhow::{Context, Result};
use phpc_abi::module::{MEMORY_BASE, TABLE_BASE};
use phpc_abi::service::Request;
use wasmtime::{Caller, Extern, Global, GlobalType, Instance, Mutability, Ref, Val, ValType};

use super::Arguments;
use crate::process::{Runtime, Source, State};

/// Gives the bytes of memory that the unit needs.
pub(super) fn compile(request: Request, arguments: &Arguments<'_>, state: &mut State) -> Result<i64> {
    let source = if request == Request::CompileEntry {
        Source::Entry
    } else {
        let (code, path) = (arguments.bytes(0)?, arguments.bytes(1)?);
        if arguments.flag(2) { Source::Eval { code, path } } else { Source::File { code, path } }
    };
    let unit = state.process.compiler.compile(source)?;
    Ok(state.services.pending.insert(unit).memory_size.into())
}

/// Gives the unit's table base.
pub(super) fn link(caller: &mut Caller<'_, State>, runtime: Runtime, memory_base: u32) -> Result<i64> {
    let unit = caller.data_mut().services.pending.take().context("the module asked to link before it compiled")?;
    let table_base = runtime.table.grow(&mut *caller, unit.table_size.into(), Ref::Func(None))? as u32;
    let mut import = |name: &str| -> Result<Extern> {
        let base = match name {
            MEMORY_BASE => memory_base,
            TABLE_BASE => table_base,
            _ => {
                let export = runtime.instance.get_export(&mut *caller, name);
                return export.with_context(|| format!("internal compiler error: the runtime exports no `{name}`"));
            }
        };
        Ok(Global::new(&mut *caller, GlobalType::new(ValType::I32, Mutability::Const), Val::I32(base as i32))?.into())
    };
    let imports = unit.module.0.imports().map(|wanted| import(wanted.name())).collect::<Result<Vec<_>>>()?;
    Instance::new(caller, &unit.module.0, &imports)
        .map_err(anyhow::Error::from)
        .context("internal compiler error: a compiled file does not fit the runtime")?;
    Ok(table_base.into())
}
