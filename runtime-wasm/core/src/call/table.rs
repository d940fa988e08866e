//! The table of functions.

use std::cell::RefCell;

use crate::prelude::*;
use crate::registry::Registry;

static DECLARED: Global<Registry<Function>> = Global::new(Registry::new());
static DISABLED: Global<RefCell<Vec<Str>>> = Global::new(RefCell::new(Vec::new()));

/// Hides the builtin with this name.
pub fn disable(name: Str) {
    DISABLED.borrow_mut().push(name);
}

/// By a name in any case, with no leading backslash.
pub fn find(name: &Str) -> Option<Func> {
    let key = name.to_lowercase();
    let is_offered = || !DISABLED.borrow().contains(&key) && !crate::request::lacks(&key);
    DECLARED.get(&key).or_else(|| Some(crate::builtin::function(&key).filter(|_| is_offered())?.function()))
}

/// The user's functions, in the order of their declaration.
pub fn declared() -> Vec<Func> {
    DECLARED.items()
}

#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
pub(crate) fn declare(ctx: &mut Ctx, function: Func) {
    if let Some(earlier) = find(&function.name) {
        refuse_redeclaration(ctx, function, earlier);
    }
    DECLARED.insert(function.name.to_lowercase(), function);
}

#[cold]
fn refuse_redeclaration(ctx: &mut Ctx, function: Func, earlier: Func) -> ! {
    let place = match earlier.body.unit {
        Some(unit) => text!(" (previously declared in {}:{})", unit.path, earlier.signature().line),
        None => text!(""),
    };
    let message = text!("Cannot redeclare function {}(){}", function.name, place);
    let path = function.body.unit.map(|unit| unit.path.clone()).unwrap_or_default();
    ctx.fatal_at(level::COMPILE_ERROR, message, path, function.signature().line)
}
