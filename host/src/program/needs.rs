//! Which builtins a program can name.

use std::collections::{BTreeSet, HashSet};

use phpc_abi::decl::{BuiltinClassDecl, flag};
use phpc_abi::module::feature;
use phpc_abi::request::{AFTER_ROUTER_SETTING, SCRIPT_SETTING};
use phpc_frontend::reach::{Reach, takes_name};
use phpc_link::{Needs, Wanted};

use super::Program;
use crate::runtime::BUILTINS;

pub fn of(program: &Program) -> Needs {
    let reaches: Vec<_> = program.scripts.iter().map(|script| &script.facts.reach).collect();
    if program.includes_others || reaches.iter().any(|reach| reach.eval) {
        return Needs::everything();
    }
    let names = |of: fn(&Reach) -> &BTreeSet<Vec<u8>>| reaches.iter().flat_map(|reach| of(reach)).cloned().collect();
    let (functions, classes): (BTreeSet<_>, _) = (names(|reach| &reach.functions), names(|reach| &reach.classes));
    // A setting is otherwise kept by the code that reads it.
    let names_settings = functions.iter().any(|name| name.starts_with(b"ini_"));
    let names_anything = reaches.len() > 1 && reaches.iter().any(|reach| reach.trusts_globals)
        // Reflection leads from one builtin to others.
        || classes.iter().any(|name| name.starts_with(b"reflection"))
        || gives_names_to_methods(&reaches, &classes);
    let wanted = |is_unknown: fn(&Reach) -> bool, names| {
        if names_anything || reaches.iter().any(|reach| is_unknown(reach)) { Wanted::All } else { Wanted::Named(names) }
    };
    // A session may hold objects of any class.
    let has_session = functions.contains(&b"session_start"[..]);
    let functions = wanted(|reach| reach.unknown_function, functions);
    let classes = if has_session { Wanted::All } else { wanted(|reach| reach.unknown_class, classes) };
    let constants = wanted(|reach| reach.unknown_constant, names(|reach| &reach.constants));
    // A server chooses among several scripts through settings.
    let routing = [SCRIPT_SETTING, AFTER_ROUTER_SETTING].into_iter().filter(|_| reaches.len() > 1).map(Vec::from);
    let settings =
        if names_settings || matches!(functions, Wanted::All) { Wanted::All } else { Wanted::Named(routing.collect()) };
    Needs {
        builtins: [functions, classes, constants, settings, Wanted::All],
        features: features(program),
        ..Needs::default()
    }
}

fn features(program: &Program) -> Vec<&'static str> {
    let facts = || program.scripts.iter().map(|script| &script.facts);
    [
        facts().any(|facts| facts.has_functions).then_some(feature::OBJECTS),
        facts().any(|facts| !facts.classes.is_empty()).then_some(feature::CLASSES),
        facts().any(|facts| facts.error.is_some()).then_some(feature::REJECTED_CODE),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Whether a builtin method that looks up names may get a computed one.
fn gives_names_to_methods(reaches: &[&Reach], classes: &BTreeSet<Vec<u8>>) -> bool {
    let arguments: HashSet<_> = reaches.iter().flat_map(|reach| &reach.computed_arguments).collect();
    let is_given_name = |BuiltinClassDecl { class, functions }: BuiltinClassDecl| {
        functions.iter().map(|method| method.get()).any(|method| {
            let is_exact = class.flags & flag::FINAL != 0 && &*method.name == b"__construct";
            let key = if is_exact { &class.name } else { &method.name }.to_ascii_lowercase();
            arguments.iter().any(|(name, position)| *name == key && takes_name(&method, *position))
        })
    };
    BUILTINS.classes().filter(|builtin| classes.contains(&builtin.class.name.to_ascii_lowercase())).any(is_given_name)
}
