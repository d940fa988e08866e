//! Makes a module's functions resumable, so that fibers work on any engine with Wasm GC.
//!
//! A call that can lead to a suspension is a *site*. To suspend, each function on the stack saves its live locals and
//! the number of its site in a struct, and returns. To resume, the outermost function is called again; each takes its
//! struct off the chain, jumps to its site and repeats the call. One global tells both: it is not zero after a call
//! while the stack unwinds, and on entry while it rewinds.
//!
//! The runtime's functions are rewritten like the program's, and each fiber has its own stacks in linear memory,
//! which stay where they are. So a fiber can suspend from under any builtin.

mod chain;
mod liveness;
mod operands;
mod restructure;
mod sites;
mod switching;
mod tail_calls;

use phpc_abi::module::{FRAMES, MEMORY, RUNTIME, STACK_POINTER, TABLE, fiber};
use walrus::{ExportItem, GlobalKind, ImportKind, Module, ModuleConfig};

use self::chain::Chain;
use crate::error::{Error, Result};
use crate::validate::validate;

/// What a module is, and how it will be instantiated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The linker's output, which runs by itself.
    Linked { open: bool },
    /// The prepared runtime, which takes over the memory and tables of its running twin.
    Runtime,
    /// A program module. If it is `loaded`, it takes over from its twin too, and must leave the memory as it is.
    Unit { loaded: bool },
}

pub fn make_resumable(wasm: &[u8], role: Role) -> Result<Vec<u8>> {
    let wasm = &tail_calls::expand(wasm)?;
    let operands = operands::Operands::read(wasm)?;
    let parsed = ModuleConfig::new().generate_producers_section(false).parse(wasm);
    let mut module = parsed.map_err(|error| Error::Malformed(format!("{error:#}")))?;
    // Their offsets would be stale.
    module.customs.remove_raw("metadata.code.branch_hint");

    let suspending = sites::Suspending::find(&module);
    let functions: Vec<_> = module.funcs.iter_local().map(|(id, _)| id).filter(|id| suspending.has(*id)).collect();
    let mut chain = match role {
        Role::Unit { .. } => Chain::import(&mut module),
        Role::Linked { .. } | Role::Runtime => Chain::define(&mut module),
    };
    for function in functions {
        restructure::make_resumable(&mut module, function, &suspending, &operands, &mut chain)?;
    }
    switching::define(&mut module, &mut chain)?;

    if matches!(role, Role::Linked { open: true } | Role::Runtime) {
        module.exports.add(fiber::SITE, chain.site);
        module.exports.add(fiber::CHAIN, chain.top);
    }
    if role == Role::Runtime {
        import_state(&mut module);
    }
    if matches!(role, Role::Runtime | Role::Unit { loaded: true }) {
        for segment in module.data.iter().map(|segment| segment.id()).collect::<Vec<_>>() {
            module.data.delete(segment);
        }
    }
    let wasm = module.emit_wasm();
    validate(&wasm, &[], 0)?;
    Ok(wasm)
}

/// Makes the runtime import the state that it exports, by the same names.
fn import_state(module: &mut Module) {
    let is_state = |name: &str| [MEMORY, TABLE, FRAMES, STACK_POINTER].contains(&name);
    for export in module.exports.iter().filter(|export| is_state(&export.name)) {
        let mut import = |kind| module.imports.add(RUNTIME, &export.name, kind);
        match export.item {
            ExportItem::Memory(id) => module.memories.get_mut(id).import = Some(import(ImportKind::Memory(id))),
            ExportItem::Table(id) => module.tables.get_mut(id).import = Some(import(ImportKind::Table(id))),
            ExportItem::Global(id) => {
                module.globals.get_mut(id).kind = GlobalKind::Import(import(ImportKind::Global(id)))
            }
            ExportItem::Function(_) | ExportItem::Tag(_) => {}
        }
    }
}
