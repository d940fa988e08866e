//! The links of the path to an argument, which are fetched to be changed only if the callee takes a reference.

use crate::call::Cache;
use crate::dimensions::read::dim_read;
use crate::dimensions::write::dim_place;
use crate::prelude::*;
use crate::property::ops::{prop_place, prop_read};

pub fn dim_argument(
    ctx: &mut Ctx,
    container: Place,
    key: Operand,
    access: u32,
    callee: &Callable,
    position: u32,
    scratch: Place,
) -> Result<Place> {
    if callee.target().takes_reference(position as usize) {
        return dim_place(ctx, container, Some(key), access, scratch);
    }
    scratch.set(dim_read(ctx, container.as_operand(), key)?);
    Ok(scratch)
}

#[expect(clippy::too_many_arguments, reason = "the table of operations gives them")]
pub fn prop_argument(
    ctx: &mut Ctx,
    object: Place,
    name: Operand,
    access: u32,
    callee: &Callable,
    position: u32,
    cache: &Cache,
    scratch: Place,
) -> Result<Place> {
    if callee.target().takes_reference(position as usize) {
        return prop_place(ctx, object, name, access, &Cache::default(), scratch);
    }
    scratch.set(prop_read(ctx, object.as_operand(), name, cache)?);
    Ok(scratch)
}
