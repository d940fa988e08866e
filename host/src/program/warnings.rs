//! Code in a build that cannot work, which matters only if the program reaches it.

use std::collections::HashSet;
use std::path::Path;

use super::Program;
use super::tree::path_of;
use crate::runtime::BUILTINS;

impl Program {
    /// A line for each case. Paths are shown from `root`, which is a path inside the module.
    pub fn warnings(&self, root: &Path, is_portable: bool) -> Vec<String> {
        let classes = self.scripts.iter().flat_map(|script| &script.facts.classes);
        let builtin = BUILTINS.classes().map(|builtin| builtin.class.name.to_ascii_lowercase());
        let declared: HashSet<_> = classes.map(|class| class.name.to_ascii_lowercase()).chain(builtin).collect();
        // A class may also come from `class_alias`, which names it in a string.
        let aliasing = self
            .scripts
            .iter()
            .map(|script| &script.facts.reach)
            .filter(|reach| reach.functions.contains(&b"class_alias"[..]));
        let aliases: HashSet<_> = aliasing.flat_map(|reach| &reach.functions).collect();
        let is_missing = |name: &&Vec<u8>| {
            let name = name.to_ascii_lowercase();
            !declared.contains(&name) && !aliases.contains(&name)
        };
        let mut lines = Vec::new();
        for script in &self.scripts {
            let path = path_of(&script.path);
            let mut warn = |line: u32, message: String| {
                lines.push(format!("{}:{line}: {message}", path.strip_prefix(root).unwrap_or(path).display()));
            };
            if let Some((line, message)) = &script.facts.error {
                warn(*line, format!("{}; including this file will fail", message.lines().next().unwrap_or_default()));
            }
            for class in &script.facts.classes {
                if let Some(missing) = class.supertypes.iter().find(is_missing) {
                    let name = class.name.split(|&byte| byte == 0).next().unwrap_or_default();
                    let [name, missing] = [name, missing].map(String::from_utf8_lossy);
                    warn(class.line, format!("{name} needs {missing}, which is not in the build"));
                }
            }
            if let Some((line, feature)) = script.facts.host_feature.filter(|_| is_portable) {
                warn(line, format!("{feature} needs phpc to run the module; on another engine it fails"));
            }
        }
        lines
    }
}
