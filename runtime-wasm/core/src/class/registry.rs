//! The table of declared classes, and autoloading.

use std::cell::RefCell;

use super::{Members, Name};
use crate::builtin;
use crate::prelude::*;

type Autoloader = fn(&mut Ctx, &Str) -> Result<()>;

/// Users' classes and aliases, and the builtin classes that have been named, each with the name that it is under.
static CLASSES: Global<RefCell<Option<Members<(&Str, Class)>>>> = Global::new(RefCell::new(None));
static AUTOLOADER: Installed<Autoloader> = Installed::nothing();
static AUTOLOADING: Global<RefCell<Vec<Str>>> = Global::new(RefCell::new(Vec::new()));

/// Sets what is called with the name of a class that is needed and not declared.
pub fn set_autoloader(autoloader: Autoloader) {
    AUTOLOADER.set(Some(autoloader));
}

pub(super) fn register(name: &'static Str, class: Class) {
    CLASSES.borrow_mut().get_or_insert_default().push(Name::any_case(name), (name, class));
}

/// How many names are in use.
pub(super) fn name_count() -> u32 {
    CLASSES.borrow().as_ref().map_or(0, |classes| classes.as_slice().len() as u32)
}

/// Gives the class another name, which is not in use.
pub fn add_alias(name: &Str, class: Class) {
    register(Box::leak(Box::new(name.to_lowercase())), class);
}

/// What the program has declared, in order. An alias comes under its own name, in lower case.
pub fn declared_classes() -> Vec<(Str, Class)> {
    let classes = CLASSES.borrow();
    let all = classes.iter().flat_map(Members::as_slice);
    all.filter(|(name, class)| !class.is_builtin() || *name != class.name())
        .map(|&(name, class)| (name.clone(), class))
        .collect()
}

pub(crate) fn find(name: &[u8]) -> Option<Class> {
    if let Some(&(_, class)) = CLASSES.borrow().as_ref().and_then(|classes| classes.get(Name::any_case(name))) {
        return Some(class);
    }
    let class = builtin::class(&name.to_ascii_lowercase())?.class();
    register(class.name(), class);
    Some(class)
}

fn unqualified(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"\\").unwrap_or(name)
}

impl Ctx {
    /// A class, interface, trait or enum that is declared already. The name may start with a backslash.
    pub fn find_class(&self, name: &Str) -> Option<Class> {
        find(unqualified(name))
    }

    /// The same, with autoloading.
    pub fn load_class(&mut self, name: &Str) -> Result<Option<Class>> {
        let declared = self.find_class(name);
        let (None, Some(autoloader)) = (declared, AUTOLOADER.get()) else { return Ok(declared) };
        let name = Str::from(unqualified(name));
        let is_valid = name.iter().all(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\\' | 0x80..));
        let key = name.to_lowercase();
        if name.is_empty() || !is_valid || AUTOLOADING.borrow().contains(&key) || super::declaring::is_loading(&name) {
            return Ok(None);
        }
        AUTOLOADING.borrow_mut().push(key.clone());
        let outcome = autoloader(self, &name);
        AUTOLOADING.borrow_mut().retain(|other| *other != key);
        outcome.map(|()| find(&name))
    }

    /// The same, with an `Error` if there is none.
    pub fn require_class(&mut self, name: &Str) -> Result<Class> {
        self.require_kind(name, "Class")
    }

    pub(super) fn require_kind(&mut self, name: &Str, kind: &str) -> Result<Class> {
        self.load_class(name)?.ok_or_else(|| self.error(text!("{} \"{}\" not found", kind, until_nul(name))))
    }
}
