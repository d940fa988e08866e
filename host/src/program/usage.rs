//! Which scripts a program is seen to use. Libraries hold much that a given program never loads.

use std::collections::{HashMap, HashSet};

use super::Script;

/// Marks the scripts that declare a class which a used script names, and gives all those names.
pub fn spread(scripts: &mut [Script]) -> HashSet<Vec<u8>> {
    let mut declaring: HashMap<Vec<u8>, Vec<usize>> = HashMap::new();
    for (index, script) in scripts.iter().enumerate() {
        for class in &script.facts.classes {
            declaring.entry(class.name.to_ascii_lowercase()).or_default().push(index);
        }
    }
    let mut pending: Vec<usize> = (0..scripts.len()).filter(|&index| scripts[index].is_used).collect();
    let mut named = HashSet::new();
    while let Some(index) = pending.pop() {
        let facts = &scripts[index].facts;
        let names = facts.reach.classes.difference(&facts.mapped_classes).filter(|&name| named.insert(name.clone()));
        let found: Vec<usize> = names.filter_map(|name| declaring.get(name)).flatten().copied().collect();
        pending.extend(found.into_iter().filter(|&index| !std::mem::replace(&mut scripts[index].is_used, true)));
    }
    named
}
