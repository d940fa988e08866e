//! Builds a class from its declaration and its supertypes. Nothing here fails: whether a user's class keeps to the
//! rules of inheritance is judged afterwards, so a program with only builtin classes carries none of those checks.

use std::cell::{Cell, OnceCell};

use phpc_abi::decl::{ClassDecl, flag};

use super::{Behavior, ClassInfo, Constant, Magic, Members, Method, Name, Origin, Tables, enums};
use crate::object::Slot;
use crate::prelude::*;
use crate::property::Property;

const INHERITED_FLAGS: u32 = flag::ALLOW_DYNAMIC_PROPERTIES | flag::NO_DYNAMIC_PROPERTIES | flag::NOT_SERIALIZABLE;

/// The members that a class declares or takes from traits.
#[derive(Default)]
pub(super) struct Draft {
    pub methods: Members<Method>,
    pub properties: Vec<Property>,
    pub constants: Members<&'static Constant>,
}

/// A class with no members yet.
pub(super) fn allocate(
    decl: &'static ClassDecl,
    origin: Origin,
    parent: Option<Class>,
    interfaces: &[Class],
    traits: Vec<Class>,
) -> Class {
    let own_behavior = match origin {
        Origin::Builtin(builtin) => builtin.native,
        Origin::User(_) => None,
    };
    let mut flags = decl.flags | parent.map_or(0, |parent| parent.flags & INHERITED_FLAGS);
    if flags & flag::ENUM != 0 {
        flags |= flag::FINAL | flag::NO_DYNAMIC_PROPERTIES | flag::NOT_SERIALIZABLE;
    }
    if flags & flag::READONLY_CLASS != 0 {
        flags |= flag::NO_DYNAMIC_PROPERTIES;
    }
    if flags & flag::ANONYMOUS != 0 {
        flags |= flag::NOT_SERIALIZABLE;
    }
    Box::leak(Box::new(ClassInfo {
        name: Str::intern(&decl.name),
        flags,
        origin,
        decl,
        parent,
        ancestors: parent.map_or(Vec::new(), |parent| [&parent.ancestors[..], &[parent]].concat()),
        interfaces: all_interfaces(parent, interfaces, matches!(origin, Origin::Builtin(_))),
        traits,
        behavior: own_behavior.or(parent.map(|parent| parent.behavior)).unwrap_or(&Behavior::NONE),
        members: OnceCell::new(),
        defaults: Cell::new(&[]),
        slot_properties: Cell::new(&[]),
        magic: Default::default(),
        relations: [const { Cell::new(super::NO_RELATION) }; _],
        evaluated: Cell::new(false),
        plain: Cell::new(false),
        destructible: Cell::new(false),
        plain_mask: Cell::new(0),
        cases_by_value: OnceCell::new(),
    }))
}

/// In the order that Reflection shows.
fn all_interfaces(parent: Option<Class>, declared: &[Class], is_builtin: bool) -> Vec<Class> {
    let mut all = parent.map_or(Vec::new(), |parent| parent.interfaces.clone());
    if is_builtin || declared.is_empty() {
        all.reverse();
    }
    let mut add = |interface: &Class| {
        if !all.contains(interface) {
            all.push(interface);
        }
    };
    if !is_builtin {
        declared.iter().for_each(&mut add);
    }
    for interface in declared {
        add(interface);
        interface.interfaces.iter().rev().for_each(&mut add);
    }
    all
}

impl Draft {
    /// `function` instantiates one of the declaration's functions in the class.
    pub fn new(class: Class, function: &dyn Fn(u32) -> Func) -> Self {
        let sources = class.parent.into_iter().chain(class.new_interfaces()).chain(class.traits.iter().copied());
        let (mut methods, mut constants) = (class.decl.methods.len(), class.decl.constants.len());
        for source in sources {
            methods += source.methods().len();
            constants += source.constants().len();
        }
        let mut draft = Self {
            methods: Members::with_capacity(methods),
            properties: Vec::with_capacity(class.decl.properties.len()),
            constants: Members::with_capacity(constants),
        };
        for &index in &class.decl.methods {
            draft.add_method(Method::new(function(index)));
        }
        if class.is_enum() {
            enums::add_members(class, &mut draft);
        }
        for decl in &class.decl.properties {
            let hooks = [decl.get_hook, decl.set_hook].map(|hook| hook.map(function));
            draft.properties.push(Property::new(class, class.unit(), decl, hooks));
        }
        // A builtin class lists the constants and properties that it inherits before its own.
        if let Some(parent) = class.parent.filter(|_| class.is_builtin()) {
            draft.constants.inherit(&parent.tables().constants, |_| true);
        }
        for decl in &class.decl.constants {
            draft.add_constant(Constant::new(class, class.unit(), decl));
        }
        draft
    }

    pub fn method(&self, name: &[u8]) -> Option<&Method> {
        self.methods.get(Name::any_case(name))
    }

    pub fn add_method(&mut self, method: Method) {
        self.methods.push(Name::any_case(&method.func.name), method);
    }

    pub fn add_constant(&mut self, constant: &'static Constant) {
        self.constants.set(Name::exact(&constant.name), constant);
    }

    /// Adds the methods and constants of the parent or an interface.
    pub fn inherit(&mut self, class: Class, supertype: Class) {
        for (name, inherited) in supertype.tables().methods.iter() {
            match self.methods.get_mut(name) {
                Some(method) => overrides(class, method, inherited),
                None => self.methods.push(name, *inherited),
            }
        }
        self.constants.inherit(&supertype.tables().constants, |constant| !constant.is(flag::PRIVATE));
    }

    /// Completes the class, once the parent's methods and constants have been inherited.
    pub fn finish(mut self, class: Class) {
        for interface in class.new_interfaces() {
            self.inherit(class, interface);
        }
        let properties = lay_out(class, self.properties);
        for (slot, name) in class.magic.iter().zip(Magic::NAMES) {
            slot.set(self.methods.get(*name).map(|method| method.func));
        }
        class.destructible.set(class.magic(Magic::Destruct).is_some() || class.behavior.state.is_some());
        let has_hooks = properties.as_slice().iter().any(|property| property.has_hooks());
        class.plain_mask.set(if has_hooks { 0 } else { u32::MAX });
        class.members.get_or_init(|| Tables { methods: self.methods, properties, constants: self.constants });
    }
}

impl ClassInfo {
    /// The interfaces that the parent does not have.
    pub(super) fn new_interfaces(&'static self) -> impl Iterator<Item = Class> {
        self.interfaces[self.parent.map_or(0, |parent| parent.interfaces.len())..].iter().copied()
    }
}

/// The method that an override of `inherited` must be compatible with, if there is one.
pub(super) fn contract_of(inherited: &Method) -> Option<Func> {
    let func = inherited.func;
    if func.name.eq_ignore_ascii_case(b"__construct") {
        [Some(func), inherited.prototype].into_iter().flatten().find(|contract| contract.is(flag::ABSTRACT))
    } else {
        Some(func).filter(|func| !func.is(flag::PRIVATE) || func.is(flag::ABSTRACT))
    }
}

fn overrides(class: Class, method: &mut Method, inherited: &Method) {
    method.shadows_private |= inherited.shadows_private || inherited.func.is(flag::PRIVATE);
    let is_own = method.func.scope == Some(class);
    if method.func != inherited.func && contract_of(inherited).is_some() && (is_own || !class.is_interface()) {
        method.prototype = inherited.prototype.or(Some(inherited.func));
        if is_own {
            method.func.prototype.set(method.prototype);
        }
    }
}

/// Gives each property its slot and its inherited hooks, and the class its defaults.
fn lay_out(class: Class, own: Vec<Property>) -> Members<&'static Property> {
    let mut slots = class.parent.map_or(Vec::new(), |parent| parent.slot_properties().to_vec());
    let mut all = Members::with_capacity(own.len() + class.parent.map_or(0, |parent| parent.properties().len()));
    if let Some(parent) = class.parent.filter(|_| class.is_builtin()) {
        all.inherit(&parent.tables().properties, |_| true);
    }
    for mut property in own {
        let inherited = class.parent.and_then(|parent| parent.property(&property.name));
        inherited.into_iter().for_each(|inherited| property.redeclares(inherited));
        for interface in class.new_interfaces() {
            interface.property(&property.name).into_iter().for_each(|required| property.inherit_hooks(required));
        }
        let is_new_slot = property.slot.is_none() && !property.is(flag::STATIC | flag::VIRTUAL);
        if is_new_slot {
            property.slot = Some(slots.len() as u32);
        }
        let property = &*Box::leak(Box::new(property));
        match property.slot {
            Some(_) if is_new_slot => slots.push(property),
            Some(slot) => slots[slot as usize] = property,
            None => {}
        }
        all.set(Name::exact(&property.name), property);
    }
    for supertype in class.parent.into_iter().chain(class.new_interfaces()) {
        all.inherit(&supertype.tables().properties, |_| true);
    }
    let defaults = slots.iter().map(|_| Slot::new(Value::Null)).collect::<Vec<_>>().leak();
    for (default, property) in defaults.iter().zip(&slots) {
        default.replace(property.simple_default());
    }
    class.defaults.set(defaults);
    class.slot_properties.set(slots.leak());
    all
}

/// Links a builtin class, after its supertypes. [`BuiltinClass::class`] does this once.
pub fn link_builtin(builtin: &'static BuiltinClass) -> Class {
    let declaration = Box::leak(Box::new(builtin.decl()));
    let (decl, functions) = (&declaration.class, &declaration.functions);
    let mut interfaces: Vec<Class> = builtin.supertypes.iter().map(|supertype| supertype.class()).collect();
    let parent = decl.parent.is_some().then(|| interfaces.remove(0));
    let functions: Vec<_> = functions.iter().map(|function| function.get()).collect();
    if !std::ptr::eq(builtin, &STRINGABLE) && functions.iter().any(|function| *function.name == *b"__toString") {
        interfaces.insert(0, STRINGABLE.class());
    }
    if decl.flags & flag::ENUM != 0 {
        interfaces.extend(enums::implied_interfaces(decl).pop());
    }
    let class = allocate(decl, Origin::Builtin(builtin), parent, &interfaces, Vec::new());
    let mut draft = Draft::new(class, &|index| {
        let function = functions[index as usize].clone();
        let entry = function.code.as_ref().map(|code| builtin.entries[code.entry as usize]);
        Function::builtin(function, entry, Some(class))
    });
    parent.into_iter().for_each(|parent| draft.inherit(class, parent));
    draft.finish(class);
    class
}

/// An empty class that is in no table, so that no program can name it.
pub(crate) fn hidden(name: &[u8]) -> Class {
    let decl = Box::leak(Box::new(ClassDecl { name: name.into(), flags: flag::FINAL, ..ClassDecl::default() }));
    let class = allocate(decl, Origin::Builtin(&STD_CLASS), None, &[], Vec::new());
    Draft::default().finish(class);
    class
}
