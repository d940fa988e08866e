//! Environment variables.

use std::cell::{RefCell, RefMut};

use phpc_core::prelude::*;
use phpc_core::scope;

static VARIABLES: Global<RefCell<Option<Array>>> = Global::new(RefCell::new(None));

fn split(assignment: &[u8]) -> Option<(Key, Value)> {
    let equals = assignment.iter().position(|&byte| byte == b'=')?;
    Some((assignment[..equals].into(), assignment[equals + 1..].into()))
}

fn variables() -> RefMut<'static, Array> {
    RefMut::map(VARIABLES.borrow_mut(), |variables| variables.get_or_insert_with(scope::initial_environment))
}

/// The variables by name, as `putenv` has left them.
pub fn environment() -> Array {
    variables().clone()
}

#[php_function("getenv(?string $name = null, bool $local_only = false): array|string|false")]
fn getenv(name: Option<&Str>, _local_only: bool) -> Option<Value> {
    name.map_or_else(|| Some(environment().into()), |name| variables().get_symbol(name).cloned())
}

#[php_function("putenv(string $assignment): bool")]
fn putenv(ctx: &mut Ctx, assignment: &[u8]) -> Result<bool> {
    if matches!(assignment, [] | [b'=', ..]) {
        return Err(ctx.argument_value_error(1, "must have a valid syntax"));
    }
    let assignment = until_nul(assignment);
    match split(assignment) {
        Some((name, value)) => variables().set(&name, value),
        None => drop(variables().remove(&assignment.into())),
    }
    Ok(true)
}
