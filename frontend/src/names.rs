//! Resolves names against the current namespace and its imports.

use std::collections::{HashMap, HashSet};

use crate::syntax::{Name, NameKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Class,
    Function,
    Constant,
}

impl Symbol {
    /// The form in which two names of this kind are equal. Only a constant's last segment keeps its letter case.
    fn key(self, name: &str) -> (Self, String) {
        let exact = if self == Self::Constant { last_segment(name) } else { "" };
        (self, name[..name.len() - exact.len()].to_ascii_lowercase() + exact)
    }
}

/// A class name that depends on the scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKeyword {
    Own,
    Parent,
    Static,
}

impl ClassKeyword {
    pub fn parse(name: &str) -> Option<Self> {
        [Self::Own, Self::Parent, Self::Static].into_iter().find(|keyword| name.eq_ignore_ascii_case(keyword.as_str()))
    }

    pub fn of(name: &Name) -> Option<Self> {
        matches!(name.kind(), NameKind::Unqualified | NameKind::Relative).then(|| Self::parse(&name.join_parts()))?
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Own => "self",
            Self::Parent => "parent",
            Self::Static => "static",
        }
    }
}

/// The name of a function or a constant.
pub struct Resolved {
    pub name: String,
    /// Whether the last segment is tried in the global namespace if the name is not defined.
    pub fallback: bool,
}

impl Resolved {
    pub fn certain(name: impl Into<String>) -> Self {
        Self { name: name.into(), fallback: false }
    }

    /// The global name that this is, or may turn out to be.
    pub fn global_candidate(&self) -> &str {
        if self.fallback { last_segment(&self.name) } else { &self.name }
    }
}

pub fn last_segment(name: &str) -> &str {
    name.rsplit('\\').next().unwrap_or(name)
}

#[derive(Default)]
pub struct Names {
    pub namespace: String,
    imports: HashMap<(Symbol, String), String>,
    declared: HashSet<(Symbol, String)>,
}

impl Names {
    pub fn enter_namespace(&mut self, name: Option<&Name>) {
        self.namespace = name.map(|name| name.join_parts().into_owned()).unwrap_or_default();
        self.imports.clear();
        self.declared.clear();
    }

    pub fn qualify(&self, name: &str) -> String {
        if self.namespace.is_empty() { name.to_owned() } else { format!("{}\\{name}", self.namespace) }
    }

    pub fn imported(&self, symbol: Symbol, alias: &str) -> Option<&str> {
        self.imports.get(&symbol.key(alias)).map(String::as_str)
    }

    /// Returns whether the alias was free.
    pub fn import(&mut self, symbol: Symbol, name: &str, alias: &str) -> bool {
        let local = self.qualify(alias);
        let shadows = self.declared.contains(&symbol.key(&local)) && !local.eq_ignore_ascii_case(name);
        self.imports.insert(symbol.key(alias), name.to_owned()).is_none() && !shadows
    }

    /// Records a declaration. Returns its full name, and whether an import of something else has its short name.
    pub fn declare(&mut self, symbol: Symbol, short_name: &str) -> (String, bool) {
        let name = self.qualify(short_name);
        let taken = self.imported(symbol, short_name).is_some_and(|other| symbol.key(other) != symbol.key(&name));
        self.declared.insert(symbol.key(&name));
        (name, taken)
    }

    /// A class keyword stays as it is.
    pub fn class(&self, name: &Name) -> String {
        match ClassKeyword::of(name) {
            Some(_) => name.join_parts().into_owned(),
            None => self.resolve(Symbol::Class, name).name,
        }
    }

    pub fn resolve(&self, symbol: Symbol, name: &Name) -> Resolved {
        let written = name.join_parts();
        match (name.kind(), written.split_once('\\')) {
            (NameKind::FullyQualified, _) => Resolved::certain(written),
            (NameKind::Relative, _) => Resolved::certain(self.qualify(&written)),
            (_, Some((first, rest))) => Resolved::certain(match self.imported(Symbol::Class, first) {
                Some(prefix) => format!("{prefix}\\{rest}"),
                None => self.qualify(&written),
            }),
            (_, None) => match self.imported(symbol, &written) {
                Some(import) => Resolved::certain(import),
                None => self.unqualified(&written),
            },
        }
    }

    /// A name that is not imported.
    pub fn unqualified(&self, name: &str) -> Resolved {
        Resolved { name: self.qualify(name), fallback: !self.namespace.is_empty() }
    }
}
