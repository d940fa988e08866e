//! Operations that read and declare constants, declare functions and load files.

use phpc_abi::ops::Inclusion;

use crate::call::Cache;
use crate::prelude::*;
use crate::unit::Unit;

pub(super) fn running_unit(ctx: &Ctx) -> &'static Unit {
    ctx.frame().function().body.unit.expect("only compiled code runs operations")
}

pub fn constant(ctx: &mut Ctx, name: Operand, fallback: u32, cache: &Cache) -> Result<Value> {
    // SAFETY: only the lines below fill this cache.
    if let Some(value) = unsafe { cache.load::<Value>(0) } {
        return Ok(value.clone());
    }
    let name = name.read_str(ctx)?;
    let (value, is_cacheable) = crate::constant::require(ctx, &name, fallback != 0)?;
    if is_cacheable {
        cache.store::<Value>(0, Box::leak(Box::new(value.clone())));
    }
    Ok(value)
}

pub fn declare_constant(ctx: &mut Ctx, name: Operand, value: Operand, notes: u32) -> Result<()> {
    let (name, value) = (name.read_str(ctx)?, value.read(ctx)?);
    let notes = notes.checked_sub(1).map(|index| &running_unit(ctx).decl.constant_notes[index as usize]);
    crate::constant::define(ctx, name, value, notes).map(drop)
}

pub fn declare_function(ctx: &mut Ctx, function: u32) {
    running_unit(ctx).declare_function(ctx, function);
}

pub fn include(ctx: &mut Ctx, source: Operand, inclusion: u32) -> Result<Value> {
    let source = source.read_str(ctx)?;
    crate::unit::include::include(ctx, &source, Inclusion::from_immediate(inclusion))
}
