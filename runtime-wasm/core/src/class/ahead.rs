//! Linking classes in a server's snapshot, before any request declares them.
//!
//! A linked class depends only on its declaration and its supertypes. Here those are guessed by name. A request still
//! loads them as PHP would, and takes the linked class only if they turn out to be the same.

use std::collections::BTreeMap;

use phpc_abi::decl::flag;

use super::declaring::{Site, declares_to_string, decode};
use super::inheritance::Checker;
use super::linking::{Draft, allocate};
use super::{Origin, registry};
use crate::prelude::*;
use crate::unit::Unit;

pub(super) struct Linked {
    checker: Checker,
    interfaces: Vec<Class>,
}

impl Linked {
    pub fn if_it_extends(self, parent: Option<Class>, interfaces: &[Class]) -> Option<Checker> {
        (self.checker.class.parent == parent && self.interfaces == interfaces).then_some(self.checker)
    }
}

/// The declarations by name in lower case. One is taken out while it is being linked, which ends cycles.
type Candidates = BTreeMap<Vec<u8>, (&'static Unit, u32)>;

pub(crate) fn link_ahead(units: &[&'static Unit]) {
    let all = || units.iter().flat_map(|&unit| (0..unit.classes.len() as u32).map(move |index| (unit, index)));
    // An anonymous class gets its name when it is reached.
    let is_named = |&(unit, index): &(&Unit, u32)| unit.decl.classes[index as usize].get().flags & flag::ANONYMOUS == 0;
    let named: Vec<_> = all().filter(is_named).collect();
    let mut candidates: Candidates =
        named.iter().map(|&(unit, index)| (decode(unit, index).name.to_ascii_lowercase(), (unit, index))).collect();
    for (unit, index) in named {
        link(unit, index, &mut candidates);
    }
}

fn supertype(name: &[u8], candidates: &mut Candidates) -> Option<Class> {
    registry::find(name).or_else(|| {
        let (name, (unit, index)) = candidates.remove_entry(&name.to_ascii_lowercase())?;
        let class = link(unit, index, candidates);
        candidates.insert(name, (unit, index));
        class
    })
}

fn link(unit: &'static Unit, index: u32, candidates: &mut Candidates) -> Option<Class> {
    let (decl, place) = (decode(unit, index), &unit.classes[index as usize].ahead);
    if let Some(linked) = &*place.borrow() {
        return Some(linked.checker.class);
    }
    // Binding traits can fail, which only a request can report.
    if !decl.traits.is_empty() || decl.flags & flag::ENUM != 0 {
        return None;
    }
    let parent = match &decl.parent {
        Some(name) => Some(supertype(name, candidates).filter(|class| class.kind() == "class")?),
        None => None,
    };
    let found = decl.interfaces.iter().map(|name| supertype(name, candidates).filter(|class| class.is_interface()));
    let mut interfaces = found.collect::<Option<Vec<_>>>()?;
    if declares_to_string(unit, index) && !interfaces.contains(&STRINGABLE.class()) {
        interfaces.push(STRINGABLE.class());
    }
    let class = allocate(decl, Origin::User(unit), parent, &interfaces, Vec::new());
    let mut draft = Draft::new(class, &|index| unit.body(index).instantiate(Some(class)));
    parent.into_iter().for_each(|parent| draft.inherit(class, parent));
    draft.finish(class);
    let mut checker = Checker::new(class, Site { unit, line: decl.line });
    checker.drop_settled();
    place.replace(Some(Box::new(Linked { checker, interfaces })));
    Some(class)
}
