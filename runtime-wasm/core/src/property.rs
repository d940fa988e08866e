//! Declared properties, and every way of using a property.

mod access;
pub(crate) mod cache;
mod guards;
mod hooks;
mod listing;
mod lookup;
pub(crate) mod ops;
pub(crate) mod static_ops;
mod writing;

use std::cell::Cell;

use phpc_abi::decl::{ConstExpr, PropertyDecl, TypeDecl, flag, keyword};
use phpc_abi::types::Tags;

pub use listing::unmangle;
pub(crate) use listing::{listed_value, visible_declarations};
pub(crate) use lookup::shows_dynamic;

use crate::object::Slot;
use crate::prelude::*;
use crate::types::{self, Context};
use crate::unit::Unit;

/// The flags that restrict who may write to a property.
pub const SET_VISIBILITY: u32 = flag::PROTECTED_SET | flag::PRIVATE_SET;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hook {
    Get,
    Set,
}

/// One declaration of a property. Classes that inherit it unchanged share it.
pub struct Property {
    pub name: Str,
    /// The name in an array cast, which tells its visibility.
    pub key: Key,
    pub flags: u32,
    /// The class that declares it, or that took it from a trait.
    pub class: Class,
    /// The topmost class that declares it and is not hidden by privacy.
    pub root: Class,
    pub decl: &'static PropertyDecl,
    /// Where its default was compiled.
    pub unit: Option<&'static Unit>,
    /// Its position in an object, unless it is static or virtual.
    pub slot: Option<u32>,
    /// By [`Hook`], inherited ones included.
    pub hooks: [Option<Func>; 2],
    static_value: Slot,
    /// The tags that may be stored unchecked.
    pub(crate) accepted: Tags,
    /// A class whose instances are known to suit the type.
    admitted: Cell<Option<Class>>,
    /// Whether an ancestor has a private property of this name, which that ancestor's code uses instead.
    shadows_private: bool,
}

impl Property {
    pub(crate) fn new(
        class: Class,
        unit: Option<&'static Unit>,
        decl: &'static PropertyDecl,
        hooks: [Option<Func>; 2],
    ) -> Self {
        let (name, mut flags) = (Str::intern(&decl.name), decl.flags);
        if class.has(flag::READONLY_CLASS) {
            flags |= flag::READONLY;
        }
        if flags & (flag::READONLY | flag::PROTECTED | flag::PRIVATE | flag::PUBLIC_SET | SET_VISIBILITY)
            == flag::READONLY
        {
            flags |= flag::PROTECTED_SET;
        }
        let (mangled, redundant) = match flags & (flag::PROTECTED | flag::PRIVATE) {
            0 => (name.clone(), 0),
            flag::PROTECTED => (text!("\0*\0{}", name), flag::PROTECTED_SET),
            _ => (text!("\0{}\0{}", class.name(), name), flag::PRIVATE_SET),
        };
        flags &= !(redundant | flag::PUBLIC_SET);
        if flags & flag::PRIVATE_SET != 0 {
            flags |= flag::FINAL;
        }
        let property = Self {
            name,
            key: Key::Str(mangled),
            flags,
            class,
            root: class,
            decl,
            unit,
            slot: None,
            hooks,
            static_value: Slot::new(Value::Null),
            accepted: decl.ty.as_ref().map_or(Tags::ANY, TypeDecl::accepted_tags),
            admitted: Cell::new(None),
            shadows_private: false,
        };
        property.static_slot().map(|slot| slot.replace(property.simple_default()));
        property
    }

    /// Takes over the place of the parent's property of the same name.
    pub(crate) fn redeclares(&mut self, inherited: &Property) {
        self.shadows_private = inherited.shadows_private || inherited.is(flag::PRIVATE);
        if inherited.is(flag::PRIVATE) {
            return;
        }
        self.root = inherited.root;
        if inherited.slot.is_some() && !self.is(flag::STATIC) {
            self.slot = inherited.slot;
            self.flags &= !flag::VIRTUAL;
        }
        self.inherit_hooks(inherited);
    }

    /// Whether it meets an abstract hook as it is.
    pub(crate) fn does_without(&self, kind: Hook) -> bool {
        self.allows(kind) && (kind == Hook::Get || !self.is(flag::READONLY))
    }

    /// An abstract hook is not inherited by a property that can do without it.
    pub(crate) fn inherit_hooks(&mut self, inherited: &Property) {
        for kind in [Hook::Get, Hook::Set] {
            let hook = inherited.hook(kind).filter(|hook| !(hook.is(flag::ABSTRACT) && self.does_without(kind)));
            self.hooks[kind as usize] = self.hook(kind).or(hook);
        }
    }

    /// Whether any of these [`flag`]s is set.
    #[inline(always)]
    pub fn is(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    #[inline(always)]
    pub fn ty(&self) -> Option<&'static TypeDecl> {
        self.decl.ty.as_ref()
    }

    pub fn type_text(&self) -> Str {
        self.ty().map_or_else(Str::new, |ty| types::to_text(ty, None))
    }

    /// `Class::$name`.
    pub fn qualified_name(&self) -> Str {
        text!("{}::${}", self.class.display_name(), self.name)
    }

    #[inline(always)]
    pub fn hook(&self, kind: Hook) -> Option<Func> {
        self.hooks[kind as usize]
    }

    #[inline(always)]
    pub fn has_hooks(&self) -> bool {
        self.hooks[0].is_some() || self.hooks[1].is_some()
    }

    /// Whether it can be read, or written, at all.
    pub fn allows(&self, kind: Hook) -> bool {
        !self.is(flag::VIRTUAL) || self.hook(kind).is_some()
    }

    pub(crate) fn set_narrowness(&self) -> u32 {
        if self.is(flag::PRIVATE | flag::PRIVATE_SET) {
            2
        } else {
            self.is(flag::PROTECTED | flag::PROTECTED_SET).into()
        }
    }

    pub(crate) fn set_visibility(&self) -> &'static str {
        if self.is(flag::PRIVATE_SET) { "private(set)" } else { "protected(set)" }
    }

    /// Whether the class, which has it in its table, declares or inherits it: an ancestor's private one is not its own.
    pub fn is_member_of(&self, class: Class) -> bool {
        !self.is(flag::PRIVATE) || self.class == class
    }

    pub fn is_visible_in(&self, scope: Option<Class>) -> bool {
        if self.is(flag::PRIVATE) {
            scope == Some(self.class)
        } else {
            !self.is(flag::PROTECTED) || self.root.is_related_to(scope)
        }
    }

    /// Whether code in `scope`, which can see the property, may write to it.
    pub(crate) fn is_writable_in(&self, scope: Option<Class>) -> bool {
        !self.is(SET_VISIBILITY)
            || scope == Some(self.class)
            || self.is(flag::PROTECTED_SET) && self.root.is_related_to(scope)
    }

    pub(crate) fn static_slot(&self) -> Option<&Slot> {
        self.is(flag::STATIC).then_some(&self.static_value)
    }

    /// The default if it needs neither evaluation nor coercion, and otherwise `Undef`.
    pub(crate) fn simple_default(&self) -> Value {
        let value = match &self.decl.default {
            None if self.ty().is_some() => Value::Undef,
            None | Some(ConstExpr::Null) => Value::Null,
            Some(ConstExpr::Bool(flag)) => Value::Bool(*flag),
            Some(ConstExpr::Int(number)) => Value::Int(*number),
            Some(ConstExpr::Str(text)) => Str::intern(text).into(),
            Some(ConstExpr::Array(elements)) if elements.is_empty() => Array::new().into(),
            Some(_) => Value::Undef,
        };
        if value.has_tag(self.accepted) { value } else { Value::Undef }
    }

    /// The value that the property starts with; `Undef` if it has none.
    pub fn default_value(&self, ctx: &mut Ctx) -> Result<Value> {
        let (Value::Undef, Some(default)) = (self.simple_default(), &self.decl.default) else {
            return Ok(self.simple_default());
        };
        let value = crate::constant::evaluate_member(ctx, default, self.unit, self.class, self.decl.line)?;
        self.coerce(ctx, value, true)
    }

    /// The default of an object's property, once its class has evaluated that.
    pub fn evaluated_default(&self) -> Option<Value> {
        let slot = self.slot.filter(|_| self.class.is_evaluated())?;
        Some(self.class.defaults()[slot as usize].peek().clone())
    }

    pub(crate) fn evaluate_default(&self, ctx: &mut Ctx, slot: &Slot) -> Result<()> {
        if slot.is_vacant() {
            let value = self.default_value(ctx)?;
            if slot.is_vacant() {
                slot.replace(value);
            }
        }
        Ok(())
    }

    /// Whether the value is known to suit the type as it is.
    #[inline(always)]
    pub(crate) fn accepts(&self, value: &Value) -> bool {
        value.has_tag(self.accepted)
            || matches!((value, self.admitted.get()), (Value::Object(object), Some(class)) if object.instance_of(class))
    }

    pub(crate) fn conform(&self, ctx: &mut Ctx, value: &mut Value, strict: bool) -> Result<bool> {
        let Some(ty) = self.ty().filter(|_| !self.accepts(value)) else { return Ok(true) };
        if let Some(class) = value.as_object().and_then(|object| types::admitting_class(ty, object, Some(self.class))) {
            self.admitted.set(Some(class));
            return Ok(true);
        }
        types::conform(ctx, ty, value, Context::within(self.class), strict)
    }

    /// What the property holds once it is assigned `value`.
    pub fn coerce(&self, ctx: &mut Ctx, mut value: Value, strict: bool) -> Result<Value> {
        if self.conform(ctx, &mut value, strict)? { Ok(value) } else { Err(self.type_mismatch(ctx, &value)) }
    }

    pub(crate) fn type_mismatch(&self, ctx: &mut Ctx, value: &Value) -> Thrown {
        ctx.type_error(text!(
            "Cannot assign {} to property {} of type {}",
            value.type_name(),
            self.qualified_name(),
            self.type_text()
        ))
    }

    /// Whether the type, if there is one, has any of these keywords.
    fn allows_keyword(&self, keywords: u32) -> bool {
        self.ty().is_none_or(|ty| ty.keywords & keywords != 0)
    }

    /// The value has been put in the property's slot.
    #[inline]
    pub(crate) fn attach(&'static self, value: &Value) {
        if let (Value::Ref(reference), Some(_)) = (value, self.ty()) {
            types::add_source(reference, self);
        }
    }

    /// The value has left the property's slot.
    #[inline]
    pub(crate) fn detach(&self, value: &Value) {
        if let (Value::Ref(reference), Some(_)) = (value, self.ty()) {
            types::remove_source(reference, self);
        }
    }

    /// Shares the property's slot, by a reference that its type constrains.
    pub(crate) fn make_ref(&'static self, slot: &Slot) -> Ref {
        if let Value::Ref(reference) = slot.peek() {
            return reference.clone();
        }
        let reference = Ref::new(slot.store(Value::Null));
        slot.store(reference.clone().into());
        self.attach(slot.peek());
        reference
    }

    /// Checks and prepares the slot for the use that a place operation fetches it for.
    fn prepare_place(&'static self, ctx: &mut Ctx, slot: &Slot, access: phpc_abi::ops::Access) -> Result<()> {
        use phpc_abi::ops::Access;
        match (access, slot.peek().peek()) {
            (Access::WriteDim | Access::UpdateDim, Value::Undef | Value::Null | Value::Bool(false)) => {
                if !self.allows_keyword(keyword::ARRAY | keyword::ITERABLE) {
                    let (name, ty) = (self.qualified_name(), self.type_text());
                    return Err(ctx.type_error(text!(
                        "Cannot auto-initialize an array inside property {} of type {}",
                        name,
                        ty
                    )));
                }
                if slot.is_vacant() {
                    slot.store(Array::new().into());
                }
            }
            (Access::Reference, Value::Undef) if !self.allows_keyword(keyword::NULL) => {
                let kind = if self.is(flag::STATIC) { "static property" } else { "property" };
                return Err(ctx.error(text!(
                    "Cannot access uninitialized non-nullable {} {} by reference",
                    kind,
                    self.qualified_name()
                )));
            }
            (Access::Reference, _) => drop(self.make_ref(slot)),
            _ => {}
        }
        Ok(())
    }

    /// Binds the slot to a reference.
    fn bind(&'static self, ctx: &mut Ctx, slot: &Slot, reference: Ref) -> Result<Value> {
        self.check_reference(ctx, &reference, ctx.strict_types())?;
        self.detach(&slot.store(reference.clone().into()));
        self.attach(slot.peek());
        // The old value's destructor may assign to the reference.
        if crate::object::destructors_due() {
            crate::object::run_destructors(ctx)?;
        }
        Ok(reference.get())
    }

    #[cold]
    pub fn uninitialized(&self, ctx: &mut Ctx) -> Thrown {
        let kind = if self.is(flag::STATIC) { "static property" } else { "property" };
        ctx.error(text!("Typed {} {} must not be accessed before initialization", kind, self.qualified_name()))
    }

    /// The error for doing `action` to it from a scope that may not write to it.
    #[cold]
    pub(crate) fn refuse_write(&self, ctx: &mut Ctx, action: &str, scope: Option<Class>) -> Thrown {
        let readonly = if self.is(flag::READONLY) && self.is(flag::PROTECTED_SET) { " readonly" } else { "" };
        let scope = crate::class::describe_scope(scope);
        ctx.error(text!(
            "Cannot {} {}{} property {} from {}",
            action,
            self.set_visibility(),
            readonly,
            self.qualified_name(),
            scope
        ))
    }

    #[cold]
    fn refuse_readonly(&self, ctx: &mut Ctx, action: &str) -> Thrown {
        ctx.error(text!("Cannot {} readonly property {}", action, self.qualified_name()))
    }
}
