//! Linking a newly compiled file into the live program, as [`phpc_abi::module`] describes it.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;

use anyhow::{Context, Result, ensure};
use phpc_abi::module::{FRAMES, MEMORY, MEMORY_BASE, RUNTIME, STACK_POINTER, TABLE, TABLE_BASE};
use phpc_abi::service::Request;
use wasmtime::{Caller, Extern, Global, GlobalType, Instance, Linker, Mutability, Ref, Val, ValType};

use super::Arguments;
use crate::process::{Runtime, Source, State, Unit};
use crate::{Module, wasi};

#[derive(Clone, Copy)]
struct Bases {
    memory: u32,
    table: u32,
}

#[derive(Default)]
pub(crate) struct Units {
    /// Compiled, and waiting for the runtime to make room for it.
    pub pending: Option<Unit>,
    placed: Vec<Bases>,
    /// How many have been linked.
    pub count: usize,
    /// What units have imported so far. Most want the same, and wasmtime's own look-up is several times dearer.
    imported: HashMap<Box<str>, Extern>,
    /// The instance that has the runtime's resumable functions, if the program supports fibers.
    pub resumable: Option<Instance>,
}

/// Gives the bytes of memory that the unit needs.
pub(super) fn compile(request: Request, arguments: &Arguments<'_>, state: &mut State) -> Result<i64> {
    let script = state.exchange.as_ref().and_then(|exchange| exchange.script.as_ref());
    let script = script.filter(|_| request == Request::CompileEntry).map(|path| -> Result<_> {
        let code = state.process.rights.read(path);
        Ok((code.with_context(|| format!("cannot read {}", path.display()))?, path.as_os_str().as_bytes()))
    });
    let script = script.transpose()?;
    let source = if let Some((code, path)) = &script {
        Source::File { code, path }
    } else if request == Request::CompileEntry {
        Source::Entry
    } else {
        let (code, path) = (arguments.bytes(0)?, arguments.bytes(1)?);
        if arguments.flag(2) { Source::Eval { code, path } } else { Source::File { code, path } }
    };
    if let (Source::File { code, path }, Some(prepared)) = (source, &mut state.prepared) {
        prepared.note_file(path, code);
    }
    let unit = state.process.compiler.compile(source, state.services.units.resumable.is_some())?;
    let code = unit.module.0.image_range();
    let size = code.end.addr() - code.start.addr() + unit.data.len();
    ensure!(
        state.services.code_share.get_or_insert_with(|| state.share.another()).take(size),
        "no memory for the code"
    );
    Ok(state.services.units.pending.insert(unit).memory_size.into())
}

/// Gives the unit's table base.
pub(super) fn link(caller: &mut Caller<'_, State>, runtime: Runtime, memory: u32) -> Result<i64> {
    let unit =
        caller.data_mut().services.units.pending.take().context("the module asked to link before it compiled")?;
    runtime.memory.write(&mut *caller, memory as usize, &unit.data)?;
    let table = runtime.table.grow(&mut *caller, unit.table_size.into(), Ref::Func(None))? as u32;
    let (units, bases) = (&mut caller.data_mut().services.units, Bases { memory, table });
    units.placed.push(bases);
    units.count += 1;
    let exporter = units.resumable.unwrap_or(runtime.instance);
    instantiate(caller, exporter, &unit.module, bases)?;
    Ok(table.into())
}

/// Instantiates the twin of each module, over the same memory and tables. Frames that are running stay as they are.
pub(super) fn make_resumable(caller: &mut Caller<'_, State>, runtime: Runtime) -> Result<bool> {
    // An earlier request has done it.
    if caller.data().services.units.resumable.is_some() {
        return Ok(true);
    }
    let Some((twin, units)) = caller.data_mut().process.compiler.make_resumable()? else { return Ok(false) };
    let mut linker = Linker::new(caller.engine());
    wasi::add_to_linker(&mut linker)?;
    for name in [MEMORY, TABLE, FRAMES, STACK_POINTER] {
        let state = export(caller, runtime.instance, name)?;
        linker.define(&*caller, RUNTIME, name, state)?;
    }
    let twin = linker.instantiate(&mut *caller, &twin.0)?;
    caller.data_mut().services.units.resumable = Some(twin);
    caller.data_mut().services.units.imported.clear();
    for (unit, bases) in units.iter().zip(std::mem::take(&mut caller.data_mut().services.units.placed)) {
        instantiate(caller, twin, unit, bases)?;
    }
    Ok(true)
}

fn export(caller: &mut Caller<'_, State>, runtime: Instance, name: &str) -> Result<Extern> {
    runtime
        .get_export(caller, name)
        .with_context(|| format!("internal compiler error: the runtime exports no `{name}`"))
}

fn remembered_export(caller: &mut Caller<'_, State>, runtime: Instance, name: &str) -> Result<Extern> {
    if let Some(known) = caller.data().services.units.imported.get(name) {
        return Ok(known.clone());
    }
    export(caller, runtime, name)
        .inspect(|found| _ = caller.data_mut().services.units.imported.insert(name.into(), found.clone()))
}

fn instantiate(caller: &mut Caller<'_, State>, runtime: Instance, module: &Module, bases: Bases) -> Result<()> {
    let mut import = |name: &str| -> Result<Extern> {
        let base = match name {
            MEMORY_BASE => bases.memory,
            TABLE_BASE => bases.table,
            _ => return remembered_export(caller, runtime, name),
        };
        Ok(Global::new(&mut *caller, GlobalType::new(ValType::I32, Mutability::Const), Val::I32(base as i32))?.into())
    };
    let imports = module.0.imports().map(|wanted| import(wanted.name())).collect::<Result<Vec<_>>>()?;
    Instance::new(caller, &module.0, &imports)
        .map(drop)
        .map_err(anyhow::Error::from)
        .context("internal compiler error: a compiled file does not fit the runtime")
}
