//! Which of the runtime's functions and statics a module keeps.

use std::collections::{BTreeSet, HashMap};

use phpc_abi::module::{
    BUILTIN_PREFIXES, BUILTIN_TABLES, COMPONENT_PREFIXES, ENTRY_PREFIX, OP_PREFIX, feature, prepare,
};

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
    /// Names from [`feature`].
    pub features: Vec<&'static str>,
    /// Whether modules that are compiled later must be able to import from this one.
    pub open: bool,
    /// Whether the module is to become a `wasi:http` component.
    pub handles_http: bool,
}

impl Needs {
    pub fn everything() -> Self {
        Self { builtins: std::array::from_fn(|_| Wanted::All), open: true, ..Self::default() }
    }

    /// Whether the module exports what the runtime exports by this name.
    pub(crate) fn exports(&self, name: &str) -> bool {
        match name.contains(':') {
            _ if COMPONENT_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) => self.handles_http,
            true => {
                self.open && [OP_PREFIX, ENTRY_PREFIX, prepare::PREFIX].iter().any(|prefix| name.starts_with(prefix))
            }
            false => name != BUILTIN_TABLES,
        }
    }
}

pub struct Live {
    pub roots: Vec<NodeId>,
    kept: Vec<bool>,
    named: HashMap<NodeId, Vec<NodeId>>,
    /// The functions that only a module with some feature calls, where this one lacks it.
    stubs: HashMap<NodeId, String>,
}

impl Live {
    pub fn find(runtime: &Runtime, units: &[ParsedUnit], needs: &Needs) -> Result<Self> {
        let stubs = runtime.exports_under(feature::ONLY_WITH_PREFIX).filter_map(|(name, target)| {
            let feature = name.split(' ').next().filter(|feature| !needs.open && !needs.features.contains(feature))?;
            Some((target.node()?, feature.into()))
        });
        let mut live = Self {
            roots: roots(runtime, units, needs)?,
            named: crate::named::edges(runtime)?,
            kept: Vec::new(),
            stubs: stubs.collect(),
        };
        loop {
            live.mark(runtime);
            let givers = runtime.exports_under(feature::GIVES_PREFIX).filter(|(_, giver)| live.has(*giver));
            let (given, count): (Vec<_>, _) = (givers.map(|(feature, _)| feature).collect(), live.stubs.len());
            live.stubs.retain(|_, feature| !given.contains(&feature.as_str()));
            if live.stubs.len() == count {
                return Ok(live);
            }
        }
    }

    fn mark(&mut self, runtime: &Runtime) {
        self.kept = vec![false; runtime.nodes.len()];
        let mut pending = self.roots.clone();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut self.kept[node], true) {
                pending.extend(self.successors(runtime, node).filter(|&next| !self.kept[next]));
            }
        }
    }

    pub fn has(&self, target: Target) -> bool {
        target.node().is_some_and(|node| self.kept[node])
    }

    pub fn is_stub(&self, node: NodeId) -> bool {
        self.stubs.contains_key(&node)
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        (0..self.kept.len()).filter(|&node| self.kept[node])
    }

    /// What the output's form of a node refers to.
    pub fn targets(&self, runtime: &Runtime, node: NodeId) -> impl Iterator<Item = Target> {
        let relocations = if self.is_stub(node) { &[] } else { runtime.relocations(node) };
        relocations.iter().map(|relocation| relocation.target)
    }

    pub fn successors(&self, runtime: &Runtime, node: NodeId) -> impl Iterator<Item = NodeId> {
        let named = self.named.get(&node).into_iter().flatten().copied();
        self.targets(runtime, node).filter_map(Target::node).chain(named)
    }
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
