//! Declares users' classes: before their file runs where PHP binds them early, and otherwise when they are reached.

use std::cell::{Cell, OnceCell, RefCell};

use phpc_abi::codec::Text;
use phpc_abi::decl::{ClassDecl, flag};

use super::ahead::Linked;
use super::inheritance::{Checker, take_uncaught};
use super::linking::{Draft, allocate};
use super::{Origin, enums, kind_of, registry, traits};
use crate::prelude::*;
use crate::unit::Unit;

/// The classes whose supertypes are being loaded, each with whether a check of variance has relied on it.
static LOADING: Global<RefCell<Vec<(&'static ClassDecl, bool)>>> = Global::new(RefCell::new(Vec::new()));

fn loading(name: &[u8]) -> Option<&'static ClassDecl> {
    LOADING.borrow().iter().map(|entry| entry.0).find(|decl| decl.name.eq_ignore_ascii_case(name))
}

/// The same, for a check that counts on the class's declaration going through.
pub(super) fn rely_on_loading(name: &[u8]) -> Option<&'static ClassDecl> {
    let decl = loading(name)?;
    LOADING.borrow_mut().iter_mut().for_each(|entry| entry.1 |= std::ptr::eq(entry.0, decl));
    Some(decl)
}

pub(super) fn is_loading(name: &[u8]) -> bool {
    loading(name).is_some()
}

/// Where a fault in a declaration is reported.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub unit: &'static Unit,
    pub line: u32,
}

impl Site {
    pub fn fail(self, ctx: &mut Ctx, message: Str) -> ! {
        ctx.fatal_at(level::COMPILE_ERROR, message, self.unit.path.clone(), self.line)
    }

    pub fn warn(self, ctx: &mut Ctx, message: &str) {
        // No handler of the user's sees this level.
        ctx.raise_at(level::COMPILE_WARNING, message, self.unit.path.clone(), self.line).ok();
    }

    pub fn deprecate(self, ctx: &mut Ctx, message: Str) -> Result<()> {
        ctx.raise_at(level::DEPRECATED, message, self.unit.path.clone(), self.line)
    }
}

/// One of a unit's class declarations.
#[derive(Default)]
pub(crate) struct Declaration {
    decoded: OnceCell<&'static ClassDecl>,
    /// The class, if reaching the declaration is to do nothing more.
    bound: Cell<Option<Class>>,
    declares_to_string: OnceCell<bool>,
    pub(super) ahead: RefCell<Option<Box<Linked>>>,
}

pub(super) fn decode(unit: &'static Unit, index: u32) -> &'static ClassDecl {
    static RENAMED: Global<Cell<u32>> = Global::new(Cell::new(0));
    unit.classes[index as usize].decoded.get_or_init(|| {
        let mut decl = unit.decl.classes[index as usize].get();
        // Each run of a file or an `eval` declares its anonymous classes anew.
        if decl.flags & flag::ANONYMOUS != 0 && registry::find(&decl.name).is_some() {
            RENAMED.set(RENAMED.get() + 1);
            decl.name = text!("{}${}", decl.name, RENAMED.get()).to_vec().into();
        }
        Box::leak(Box::new(decl))
    })
}

pub(super) fn declares_to_string(unit: &'static Unit, index: u32) -> bool {
    *unit.classes[index as usize].declares_to_string.get_or_init(|| {
        let decl = decode(unit, index);
        decl.flags & flag::TRAIT == 0
            && decl.methods.iter().any(|&index| unit.body(index).name.eq_ignore_ascii_case(b"__tostring"))
    })
}

/// Declares the unit's unconditional classes that have no interface or trait, if their parents are there and their
/// compatibility with them can be told without loading more.
pub fn hoist(ctx: &mut Ctx, unit: &'static Unit) -> Result<()> {
    for &index in &unit.decl.hoisted_classes {
        unit.classes[index as usize].bound.set(None);
        let decl = decode(unit, index);
        let is_simple = decl.interfaces.is_empty() && decl.traits.is_empty() && decl.flags & flag::ENUM == 0;
        if !is_simple || declares_to_string(unit, index) || registry::find(&decl.name).is_some() {
            continue;
        }
        let parent = decl.parent.as_ref().map(|name| registry::find(name));
        if parent == Some(None) {
            continue;
        }
        let mut checker = build(ctx, unit, index, parent.flatten(), Vec::new(), Vec::new());
        if checker.is_decidable() {
            let class = checker.class;
            unit.classes[index as usize].bound.set(Some(class));
            registry::register(class.name(), class);
            checker.run(ctx)?;
        }
    }
    Ok(())
}

pub(super) fn declare(ctx: &mut Ctx, unit: &'static Unit, index: u32) -> Result<Class> {
    if let Some(class) = unit.classes[index as usize].bound.get() {
        return Ok(class);
    }
    let decl = decode(unit, index);
    let site = Site { unit, line: decl.line };
    let name = &decl.name[..];
    let is_anonymous = decl.flags & flag::ANONYMOUS != 0;
    if let Some(class) = registry::find(name) {
        site.fail(ctx, redeclaration(class, class.name()));
    }
    if let Some(earlier) = loading(name) {
        site.fail(ctx, text!("Cannot redeclare {} {}", kind_of(earlier.flags).0, name));
    }

    LOADING.borrow_mut().push((decl, false));
    let supertypes = load_supertypes(ctx, site, decl);
    let is_relied_on = LOADING.borrow_mut().extract_if(.., |entry| std::ptr::eq(entry.0, decl)).any(|entry| entry.1);
    if supertypes.is_err() && is_relied_on {
        let exception = take_uncaught(ctx);
        site.fail(ctx, text!("During inheritance of {} with variance dependencies: {}", name, exception));
    }
    let (traits, parent, mut interfaces) = supertypes?;

    let takes_to_string = || decl.flags & flag::TRAIT == 0 && traits::provides_to_string(decl, &traits);
    if (declares_to_string(unit, index) || takes_to_string()) && !interfaces.contains(&STRINGABLE.class()) {
        interfaces.push(STRINGABLE.class());
    }
    if decl.flags & flag::ENUM != 0 {
        interfaces.extend(enums::implied_interfaces(decl));
    }
    let checker = build(ctx, unit, index, parent, interfaces, traits);
    let class = checker.class;
    registry::register(class.name(), class);
    if is_anonymous {
        unit.classes[index as usize].bound.set(Some(class));
    }
    checker.run(ctx).map(|()| class)
}

/// The message for declaring `name` when that means `class` already.
pub fn redeclaration(class: Class, name: &[u8]) -> Str {
    let message = text!("Cannot redeclare {} {}", class.kind(), name);
    match class.unit() {
        Some(unit) => text!("{} (previously declared in {}:{})", message, unit.path, class.decl.line),
        None => message,
    }
}

type Supertypes = (Vec<Class>, Option<Class>, Vec<Class>);

fn load_supertypes(ctx: &mut Ctx, site: Site, decl: &ClassDecl) -> Result<Supertypes> {
    let load = |ctx: &mut Ctx, name: &Text, kind| {
        registry::find(name).map_or_else(|| ctx.require_kind(&name.into(), kind), Ok)
    };
    let parent = decl.parent.as_ref().map(|name| load(ctx, name, "Class")).transpose()?;
    let mut traits = Vec::new();
    for name in &decl.traits {
        let used = load(ctx, name, "Trait")?;
        if !used.is_trait() {
            return Err(ctx.error(text!("{} cannot use {} - it is not a trait", until_nul(&decl.name), used.name())));
        }
        if used.has(flag::DEPRECATED) {
            let subject = text!("Trait {} used by {}", used.name(), until_nul(&decl.name));
            ctx.warn_deprecated(subject, used.decl.notes.as_ref(), used.unit(), Some(used))?;
        }
        if !traits.contains(&used) {
            traits.push(used);
        }
    }
    let mut interfaces = Vec::new();
    for name in &decl.interfaces {
        interfaces.push(load(ctx, name, "Interface")?);
    }
    if let Some(class) = registry::find(&decl.name) {
        site.fail(ctx, redeclaration(class, class.name()));
    }
    Ok((traits, parent, interfaces))
}

/// Links the class. It is not yet in the table, and its members are still to be checked.
fn build(
    ctx: &mut Ctx,
    unit: &'static Unit,
    index: u32,
    parent: Option<Class>,
    interfaces: Vec<Class>,
    traits: Vec<Class>,
) -> Checker {
    let ahead = unit.classes[index as usize].ahead.take();
    if let Some(checker) = ahead.and_then(|linked| linked.if_it_extends(parent, &interfaces)) {
        checker.check_supertypes(ctx, &interfaces);
        return checker;
    }
    let decl = decode(unit, index);
    let class = allocate(decl, Origin::User(unit), parent, &interfaces, traits);
    let mut checker = Checker::new(class, Site { unit, line: decl.line });
    let mut draft = Draft::new(class, &|index| unit.body(index).instantiate(Some(class)));
    let required = traits::bind(ctx, &mut checker, &mut draft);
    checker.check_supertypes(ctx, &interfaces);
    parent.into_iter().for_each(|parent| draft.inherit(class, parent));
    traits::add_abstract_methods(&mut checker, &mut draft, required);
    draft.finish(class);
    checker
}
