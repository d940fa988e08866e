//! The two ends of a suspension: the functions of [`phpc_abi::module::fiber`].

use phpc_abi::module::{TABLE, fiber};
use walrus::ir::{BinaryOp, UnaryOp};
use walrus::{ExportItem, InstrSeqBuilder, LocalId, Module, RefType, ValType};

use super::chain::Chain;
use crate::error::{Error, Result};

/// Defines those that the module imports.
pub fn define(module: &mut Module, chain: &mut Chain) -> Result<()> {
    replace(module, fiber::SUPPORTED, |body, _| {
        body.i32_const(1);
    })?;
    // The linker writes the stack pointer first.
    let first_global = module.globals.iter().next().map(|global| global.id());
    let table = module.exports.iter().find_map(|export| match export.item {
        ExportItem::Table(table) if export.name == TABLE => Some(table),
        _ => None,
    });
    let (Some(stack_pointer), Some(table)) = (first_global, table) else { return Ok(()) };
    let (site, top) = (chain.site, chain.top);

    let innermost = chain.shape(module, &[ValType::I32]);
    replace(module, fiber::SUSPEND, |body, _| {
        body.global_get(site).if_else(
            None,
            |rewound| _ = rewound.call(innermost.pop).global_set(stack_pointer),
            |running| _ = running.i32_const(1).global_get(stack_pointer).call(innermost.push),
        );
    })?;

    // An empty struct on top keeps the outermost site while the fiber waits.
    let cover = chain.shape(module, &[]);
    let waiting = module.tables.add_local(false, 0, None, RefType::ANYREF);
    module.exports.add(fiber::WAITING, waiting);
    let entry_type = module.types.add(&[], &[]);
    let callers_stack = module.locals.add(ValType::I32);
    replace(module, fiber::RUN, |body, arguments| {
        let (entry, stack, handle) = (arguments[0], arguments[1], arguments[2]);
        body.block(None, |room| {
            let done = room.id();
            room.local_get(handle).table_size(waiting).binop(BinaryOp::I32LtU).br_if(done);
            room.ref_null(RefType::ANYREF).local_get(handle).i32_const(1).binop(BinaryOp::I32Add);
            room.table_grow(waiting).drop();
        });
        body.block(None, |resume| {
            let fresh = resume.id();
            resume.local_get(handle).table_get(waiting).ref_is_null().br_if(fresh);
            resume.local_get(handle).table_get(waiting).global_set(top).call(cover.pop);
            resume.local_get(handle).ref_null(RefType::ANYREF).table_set(waiting);
        });
        body.global_get(stack_pointer).local_set(callers_stack).local_get(stack).global_set(stack_pointer);
        body.local_get(entry).call_indirect(entry_type, table);
        body.local_get(callers_stack).global_set(stack_pointer);
        body.global_get(site).unop(UnaryOp::I32Eqz).if_else(
            ValType::I32,
            |ended| _ = ended.i32_const(0),
            |suspended| {
                suspended.i32_const(0).call(cover.push).local_get(handle).global_get(top).table_set(waiting);
                suspended.ref_null(RefType::ANYREF).global_set(top).i32_const(1);
            },
        );
    })
}

fn replace(module: &mut Module, name: &str, write: impl FnOnce(&mut InstrSeqBuilder, &[LocalId])) -> Result<()> {
    if let Ok(import) = module.imports.get_func(fiber::MODULE, name) {
        let replaced = module.replace_imported_func(import, |(body, arguments)| write(body, arguments));
        replaced.map_err(|error| Error::Malformed(error.to_string()))?;
    }
    Ok(())
}
