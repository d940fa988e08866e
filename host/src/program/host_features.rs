//! What a program can do only with a service of `phpc`, since WASI lacks it.

use std::fmt;

use super::names::{Kind, Mention};

const FUNCTIONS: [&str; 7] = ["exec", "mail", "passthru", "popen", "proc_open", "shell_exec", "system"];
const CLASSES: [&str; 3] = ["PDO", "Pdo\\Sqlite", "SQLite3"];

pub struct HostFeature {
    pub name: &'static str,
    pub line: u32,
}

impl HostFeature {
    pub fn of(mention: &Mention) -> Option<Self> {
        let known: &[&'static str] = match mention.kind {
            Kind::Function => &FUNCTIONS,
            Kind::Class => &CLASSES,
            _ => &[],
        };
        let name = known.iter().find(|name| name.as_bytes().eq_ignore_ascii_case(mention.last_resort()))?;
        Some(Self { name, line: mention.line })
    }
}

impl fmt::Display for HostFeature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} needs phpc to run the module; on another engine it fails", self.name)
    }
}
