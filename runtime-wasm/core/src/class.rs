//! Classes, interfaces, traits and enums, once they are linked. They are never freed.

mod ahead;
mod behavior;
pub mod classes;
mod constants;
mod declaring;
mod enums;
mod inheritance;
mod linking;
mod members;
mod methods;
pub(crate) mod ops;
mod recent;
mod registry;
mod signatures;
mod traits;
mod variance;

use std::cell::{Cell, OnceCell};

use phpc_abi::decl::{ClassDecl, flag};
use phpc_abi::layout::class::{RELATION_COUNT, RELATIONS, relation_index};

pub(crate) use ahead::link_ahead;
pub use behavior::Behavior;
pub(crate) use classes::conceal;
pub use constants::Constant;
pub(crate) use declaring::Declaration;
pub use declaring::{hoist, redeclaration};
pub(crate) use linking::hidden;
pub use linking::link_builtin;
pub use methods::{Magic, Method, MethodLookup, find_constructor, find_method, find_static_method, may_call};
pub(crate) use registry::find;
pub use registry::{add_alias, declared_classes, set_autoloader};

use self::members::{Members, Name};
use self::recent::Recent;
use crate::object::Slot;
use crate::prelude::*;
use crate::property::Property;
use crate::unit::Unit;

pub type Class = &'static ClassInfo;

/// Where a class was declared.
#[derive(Clone, Copy)]
pub enum Origin {
    User(&'static Unit),
    Builtin(&'static BuiltinClass),
}

#[repr(C)]
pub struct ClassInfo {
    /// All ones if no property has hooks, and otherwise zero. Generated code masks a slot's offset with it.
    plain_mask: Cell<u32>,
    parent: Option<Class>,
    destructible: Cell<bool>,
    relations: [Cell<u32>; RELATION_COUNT as usize],
    name: Str,
    flags: u32,
    origin: Origin,
    decl: &'static ClassDecl,
    /// From the root of the hierarchy to the parent, so that testing for a superclass is one comparison.
    ancestors: Vec<Class>,
    /// Inherited ones included.
    interfaces: Vec<Class>,
    traits: Vec<Class>,
    behavior: &'static Behavior,
    /// Members point back to their class, so they are set last.
    members: OnceCell<Tables>,
    /// The initial value of each slot of an object.
    defaults: Cell<&'static [Slot]>,
    slot_properties: Cell<&'static [&'static Property]>,
    magic: [Cell<Option<Func>>; Magic::COUNT],
    /// Whether the constants and the defaults of properties have been evaluated.
    evaluated: Cell<bool>,
    /// Whether an instance is known to need nothing but a copy of the defaults.
    plain: Cell<bool>,
    /// A backed enum's cases by value.
    cases_by_value: OnceCell<Array>,
}

const _: () = {
    assert!(std::mem::offset_of!(ClassInfo, plain_mask) == phpc_abi::layout::class::PLAIN_MASK as usize);
    assert!(std::mem::offset_of!(ClassInfo, parent) == phpc_abi::layout::class::PARENT as usize);
    assert!(std::mem::offset_of!(ClassInfo, destructible) == phpc_abi::layout::class::DESTRUCTIBLE as usize);
    assert!(std::mem::offset_of!(ClassInfo, relations) == RELATIONS as usize);
};

/// Stands for no class, and is more than one away from an empty cache's zero.
const NO_RELATION: u32 = 2;

struct Tables {
    methods: Members<Method>,
    properties: Members<&'static Property>,
    constants: Members<&'static Constant>,
}

impl PartialEq for ClassInfo {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl ClassInfo {
    #[inline(always)]
    pub fn name(&self) -> &Str {
        &self.name
    }

    /// The name as most messages give it, which for an anonymous class ends before the NUL byte.
    pub fn display_name(&self) -> &[u8] {
        until_nul(&self.name)
    }

    #[inline(always)]
    pub fn flags(&self) -> u32 {
        self.flags
    }

    /// Whether any of these [`flag`]s is set.
    #[inline(always)]
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    pub fn is_enum(&self) -> bool {
        self.has(flag::ENUM)
    }

    pub fn is_interface(&self) -> bool {
        self.has(flag::INTERFACE)
    }

    pub fn is_trait(&self) -> bool {
        self.has(flag::TRAIT)
    }

    pub fn is_builtin(&self) -> bool {
        self.unit().is_none()
    }

    /// `class`, `interface`, `trait` or `enum`.
    pub fn kind(&self) -> &'static str {
        kind_of(self.flags).0
    }

    /// The same at the start of a sentence.
    pub fn capitalized_kind(&self) -> &'static str {
        kind_of(self.flags).1
    }

    pub fn origin(&self) -> Origin {
        self.origin
    }

    pub fn unit(&self) -> Option<&'static Unit> {
        match self.origin {
            Origin::User(unit) => Some(unit),
            Origin::Builtin(_) => None,
        }
    }

    pub fn decl(&self) -> &'static ClassDecl {
        self.decl
    }

    #[inline(always)]
    pub fn parent(&self) -> Option<Class> {
        self.parent
    }

    pub fn interfaces(&self) -> &[Class] {
        &self.interfaces
    }

    /// The traits that the class itself uses.
    pub fn traits(&self) -> &[Class] {
        &self.traits
    }

    pub fn behavior(&self) -> &'static Behavior {
        self.behavior
    }

    /// Whether this is `other`, or extends or implements it.
    #[inline]
    pub fn is_subclass_of(&self, other: Class) -> bool {
        self == other
            || if other.is_interface() {
                self.interfaces.contains(&other)
            } else {
                self.ancestors.get(other.ancestors.len()) == Some(&other)
            }
    }

    /// The same, and leaves the answer where generated code finds it.
    #[inline]
    pub(crate) fn relate_to(&self, other: Class) -> bool {
        let (is_subclass, other) = (self.is_subclass_of(other), std::ptr::from_ref(other) as u32);
        self.relations[relation_index(other) as usize].set(other + u32::from(!is_subclass));
        is_subclass
    }

    /// The same by name, in any letter case, without autoloading.
    pub fn is_named_subclass(&self, name: &[u8]) -> bool {
        let mut supertypes = self.ancestors.iter().chain(&self.interfaces);
        self.name.eq_ignore_ascii_case(name) || supertypes.any(|class| class.name.eq_ignore_ascii_case(name))
    }

    /// Whether code in `scope` may use the protected members that this class introduces.
    pub fn is_related_to(&'static self, scope: Option<Class>) -> bool {
        scope.is_some_and(|scope| scope.is_subclass_of(self) || self.is_subclass_of(scope))
    }

    #[inline]
    fn tables(&self) -> &Tables {
        self.members.get().expect("a class is used only once it is linked")
    }

    /// Its own first, then inherited ones, private ones included.
    pub fn methods(&self) -> &[Method] {
        self.tables().methods.as_slice()
    }

    /// By its name in any letter case.
    #[inline]
    pub fn method(&self, name: &[u8]) -> Option<&Method> {
        self.tables().methods.get(Name::any_case(name))
    }

    /// The same for a name that a running program gives.
    #[inline]
    fn called_method(&'static self, name: &Str) -> Option<&'static Method> {
        static RECENT: Recent<Method> = Recent::new();
        RECENT.get(self, name, |method| &method.func.name, || self.method(name))
    }

    /// The function of the method with this name, whatever its visibility.
    pub fn function(&self, name: impl Into<Str>) -> Option<Func> {
        self.method(&name.into()).map(|method| method.func)
    }

    #[inline(always)]
    pub fn magic(&self, magic: Magic) -> Option<Func> {
        self.magic[magic as usize].get()
    }

    /// Its own first, then inherited ones, private ones included.
    pub fn properties(&self) -> &[&'static Property] {
        self.tables().properties.as_slice()
    }

    #[inline]
    pub fn property(&self, name: &Str) -> Option<&'static Property> {
        static RECENT: Recent<Property> = Recent::new();
        RECENT.get(self, name, |property| &property.name, || self.tables().properties.get(Name::exact(name)).copied())
    }

    pub fn constants(&self) -> &[&'static Constant] {
        self.tables().constants.as_slice()
    }

    pub fn constant(&self, name: &Str) -> Option<&'static Constant> {
        self.tables().constants.get(Name::exact(name)).copied()
    }

    /// The property that each slot of an object holds.
    #[inline(always)]
    pub fn slot_properties(&self) -> &'static [&'static Property] {
        self.slot_properties.get()
    }

    #[inline(always)]
    pub(crate) fn slot_count(&self) -> usize {
        self.defaults().len()
    }

    #[inline(always)]
    pub(crate) fn defaults(&self) -> &'static [Slot] {
        self.defaults.get()
    }

    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.plain.get()
    }

    #[inline(always)]
    pub(crate) fn is_destructible(&self) -> bool {
        self.destructible.get()
    }

    /// Whether a property has hooks.
    pub fn has_hooks(&self) -> bool {
        self.plain_mask.get() == 0
    }

    /// Fails unless the class can have instances, and evaluates their defaults.
    pub fn prepare_instances(&'static self, ctx: &mut Ctx) -> Result<()> {
        if self.has(flag::INTERFACE | flag::TRAIT | flag::ENUM | flag::ABSTRACT) {
            let kind =
                if self.has(flag::INTERFACE | flag::TRAIT | flag::ENUM) { self.kind() } else { "abstract class" };
            return Err(ctx.error(text!("Cannot instantiate {} {}", kind, self.display_name())));
        }
        self.evaluate_members(ctx)?;
        let behavior = self.behavior;
        self.plain.set(behavior.state.is_none() && behavior.on_create.is_none() && behavior.refusal.is_none());
        Ok(())
    }
}

fn kind_of(flags: u32) -> (&'static str, &'static str) {
    match flags & (flag::INTERFACE | flag::TRAIT | flag::ENUM) {
        flag::INTERFACE => ("interface", "Interface"),
        flag::TRAIT => ("trait", "Trait"),
        flag::ENUM => ("enum", "Enum"),
        _ => ("class", "Class"),
    }
}

/// `public`, `protected` or `private`.
pub fn visibility(flags: u32) -> &'static str {
    match flags & (flag::PROTECTED | flag::PRIVATE) {
        0 => "public",
        flag::PROTECTED => "protected",
        _ => "private",
    }
}

/// `global scope` or `scope Name`, as messages end.
pub fn describe_scope(scope: Option<Class>) -> Str {
    scope.map_or_else(|| "global scope".into(), |scope| text!("scope {}", scope.display_name()))
}
