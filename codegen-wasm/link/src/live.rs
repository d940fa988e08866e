//! Which of the runtime's functions and statics a module keeps.

use std::collections::BTreeSet;

use phpc_abi::module::{BUILTIN_PREFIXES, BUILTIN_TABLES, DEPENDENCY_PREFIX, ENTRY_PREFIX, OP_PREFIX};

use crate::error::{Error, Result};
use crate::runtime::{NodeId, Runtime, Target};
use crate::unit::ParsedUnit;

/// The builtins of one kind that a program can name.
#[derive(Clone, Debug)]
pub enum Wanted {
    Named(BTreeSet<Vec<u8>>),
    All,
}

impl Default for Wanted {
    fn default() -> Self {
        Self::Named(BTreeSet::new())
    }
}

/// What a program needs of the runtime beyond what its code imports.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// One for each of [`BUILTIN_PREFIXES`].
    pub builtins: [Wanted; BUILTIN_PREFIXES.len()],
    /// Whether modules that are compiled later must be able to import from this one.
    pub open: bool,
}

impl Needs {
    pub fn everything() -> Self {
        Self { builtins: std::array::from_fn(|_| Wanted::All), open: true }
    }

    /// Whether the module exports what the runtime exports by this name.
    pub(crate) fn exports(&self, name: &str) -> bool {
        match name.contains(':') {
            true => self.open && (name.starts_with(OP_PREFIX) || name.starts_with(ENTRY_PREFIX)),
            false => name != BUILTIN_TABLES,
        }
    }
}

pub struct Live {
    pub roots: Vec<NodeId>,
    kept: Vec<bool>,
}

impl Live {
    pub fn find(runtime: &Runtime, units: &[ParsedUnit], needs: &Needs) -> Result<Self> {
        let roots = roots(runtime, units, needs)?;
        let mut kept = vec![false; runtime.nodes.len()];
        let mut pending = roots.clone();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut kept[node], true) {
                pending.extend(successors(runtime, node).filter(|&next| !kept[next]));
            }
        }
        Ok(Self { roots, kept })
    }

    pub fn has(&self, target: Target) -> bool {
        target.node().is_some_and(|node| self.kept[node])
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        (0..self.kept.len()).filter(|&node| self.kept[node])
    }
}

pub fn successors(runtime: &Runtime, node: NodeId) -> impl Iterator<Item = NodeId> {
    let dependency = runtime.nodes[node].name.strip_prefix(DEPENDENCY_PREFIX).and_then(|rest| {
        runtime.exports.get(format!("{}{}", BUILTIN_PREFIXES[0], rest.split(' ').next()?).as_str()).copied()
    });
    runtime.relocations(node).iter().map(|relocation| relocation.target).chain(dependency).filter_map(Target::node)
}

fn roots(runtime: &Runtime, units: &[ParsedUnit], needs: &Needs) -> Result<Vec<NodeId>> {
    let export = |name: &str| runtime.exports.get(name).copied().ok_or_else(|| Error::Unresolved(name.into()));
    let mut roots = vec![export(BUILTIN_TABLES)?];
    roots.extend(runtime.exports.iter().filter(|(name, _)| needs.exports(name)).map(|(_, target)| *target));
    for name in units.iter().flat_map(|unit| &unit.imported_functions).collect::<BTreeSet<_>>() {
        roots.push(export(name)?);
        // The runtime finds by name the function that a direct call puts in its frame.
        if let Some(function) = name.strip_prefix(ENTRY_PREFIX) {
            roots.push(export(&format!("{}{function}", BUILTIN_PREFIXES[0]))?);
        }
    }
    for (prefix, wanted) in BUILTIN_PREFIXES.into_iter().zip(&needs.builtins) {
        let is_wanted = |name: &str| match wanted {
            Wanted::Named(names) => names.contains(name.as_bytes()),
            Wanted::All => true,
        };
        roots.extend(runtime.exports_under(prefix).filter(|(name, _)| is_wanted(name)).map(|(_, target)| target));
    }
    Ok(roots.into_iter().filter_map(Target::node).collect())
}
