//! Operations of a generator's body.

use phpc_abi::decl::flag;

use crate::generator::Generator;
use crate::prelude::*;

pub fn new_generator(ctx: &mut Ctx) -> Value {
    Generator::create(ctx.frame()).into()
}

#[inline]
pub fn yield_value(ctx: &mut Ctx, key: Option<Operand>, value: Operand) -> Result<()> {
    let keeps_reference = value.raw().is_ref() && ctx.frame().function().is(flag::BY_REF);
    let value = if keeps_reference { value.into_raw() } else { value.read(ctx)? };
    let key = key.map(|key| key.read(ctx)).transpose()?;
    Generator::running(ctx).yield_value(ctx, key, value)
}

pub fn yield_from(ctx: &mut Ctx, source: Operand) -> Result<()> {
    let source = source.read(ctx)?;
    Generator::running(ctx).yield_from(ctx, source)
}

#[inline]
pub fn resumed(ctx: &mut Ctx) -> Result<Value> {
    Generator::running(ctx).take_sent(ctx)
}

pub fn generator_return(ctx: &mut Ctx, value: Operand) -> Result<()> {
    let value = value.read(ctx)?;
    Generator::running(ctx).set_result(value);
    Ok(())
}
