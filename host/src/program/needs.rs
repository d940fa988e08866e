//! Which builtins a program can name.

use std::collections::BTreeSet;

use phpc_frontend::reach::Reach;
use phpc_link::{Needs, Wanted};

use super::Program;

pub fn of(program: &Program) -> Needs {
    let reaches = || program.scripts.iter().map(|script| &script.facts.reach);
    if program.includes_others || reaches().any(|reach| reach.eval) {
        return Needs::everything();
    }
    let any_named = |names: fn(&Reach) -> &BTreeSet<Vec<u8>>, prefix: &[u8]| {
        reaches().flat_map(names).any(|name| name.starts_with(prefix))
    };
    // Reflection takes names in constructors and methods, where the frontend cannot tell what is called.
    let reflects = any_named(|reach| &reach.classes, b"reflection");
    let wanted = |is_unknown: fn(&Reach) -> bool, names: fn(&Reach) -> &BTreeSet<Vec<u8>>| match reflects
        || reaches().any(is_unknown)
    {
        true => Wanted::All,
        false => Wanted::Named(reaches().flat_map(names).cloned().collect()),
    };
    let functions = wanted(|reach| reach.unknown_function, |reach| &reach.functions);
    let classes = wanted(|reach| reach.unknown_class, |reach| &reach.classes);
    let constants = wanted(|reach| reach.unknown_constant, |reach| &reach.constants);
    // A setting is otherwise kept by the code that reads it.
    let names_settings = matches!(functions, Wanted::All) || any_named(|reach| &reach.functions, b"ini_");
    let settings = if names_settings { Wanted::All } else { Wanted::default() };
    Needs { builtins: [functions, classes, constants, settings, Wanted::All], open: false }
}
