//! Code in a build that cannot work, which matters only if the program reaches it.

use std::path::Path;

use super::Program;
use super::names::{Kind, Name};
use super::tree::path_of;

impl Program {
    /// A line for each case. Paths are shown from `root`, which is a path inside the module.
    pub fn warnings(&self, root: &Path, is_portable: bool) -> Vec<String> {
        let declared = self.declared();
        let is_missing = |name: &&Vec<u8>| !declared.contains(&Name::new(Kind::Class, name));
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
            if let Some(feature) = script.facts.host_features.iter().min_by_key(|it| it.line).filter(|_| is_portable) {
                warn(feature.line, feature.to_string());
            }
        }
        lines
    }
}
