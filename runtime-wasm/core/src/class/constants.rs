//! Class constants and the defaults of properties, which are evaluated when they are first needed.

use std::cell::Cell;

use phpc_abi::decl::{ConstantDecl, flag};

use super::{ClassInfo, enums, visibility};
use crate::object::Slot;
use crate::prelude::*;
use crate::types;
use crate::unit::Unit;

pub struct Constant {
    pub name: Str,
    /// The class that declares it, or that took it from a trait.
    pub class: Class,
    pub decl: &'static ConstantDecl,
    /// Where its expression was compiled.
    pub unit: Option<&'static Unit>,
    pub(crate) slot: Slot,
    is_evaluating: Cell<bool>,
    /// Its deprecation's message may name it.
    is_warning: Cell<bool>,
}

impl Constant {
    pub(super) fn new(class: Class, unit: Option<&'static Unit>, decl: &'static ConstantDecl) -> &'static Self {
        let (name, slot) = (Str::intern(&decl.name), Slot::new(Value::Undef));
        Box::leak(Box::new(Self {
            name,
            class,
            decl,
            unit,
            slot,
            is_evaluating: Cell::new(false),
            is_warning: Cell::new(false),
        }))
    }

    /// Whether any of these [`flag`]s is set.
    pub fn is(&self, flags: u32) -> bool {
        self.decl.flags & flags != 0
    }

    pub fn qualified_name(&self) -> Str {
        text!("{}::{}", self.class.display_name(), self.name)
    }

    pub fn is_visible_in(&self, scope: Option<Class>) -> bool {
        if self.is(flag::PRIVATE) {
            scope == Some(self.class)
        } else {
            !self.is(flag::PROTECTED) || self.class.is_related_to(scope)
        }
    }

    /// The value, with no regard to visibility or deprecation.
    pub fn value(&self, ctx: &mut Ctx) -> Result<Value> {
        if self.slot.is_vacant() {
            let value = self.evaluate(ctx)?;
            // Evaluation may have autoloaded code that needed the constant, and an enum case is to exist only once.
            if self.slot.is_vacant() {
                self.slot.store(value);
            }
        }
        Ok(self.slot.peek().clone())
    }

    fn evaluate(&self, ctx: &mut Ctx) -> Result<Value> {
        let _depth = ctx.descend()?;
        let mut value = match &self.decl.value {
            Some(expression) => {
                crate::constant::evaluate_member(ctx, expression, self.unit, self.class, self.decl.line)?
            }
            None => Value::Null,
        };
        if self.is(flag::ENUM_CASE) {
            return enums::create_case(ctx, self, value);
        }
        if let Some(ty) = &self.decl.ty
            && !types::conform(ctx, ty, &mut value, types::Context::within(self.class), true)?
        {
            let (given, expected) = (value.type_name(), types::to_text(ty, None));
            return Err(ctx.type_error(text!(
                "Cannot assign {} to class constant {} of type {}",
                given,
                self.qualified_name(),
                expected
            )));
        }
        Ok(value)
    }

    /// As a program reads it. A constant expression passes how it spelled the class, for the error if it is circular.
    pub(crate) fn fetch(&self, ctx: &mut Ctx, written: Option<&[u8]>) -> Result<Value> {
        if self.is(flag::DEPRECATED) && !self.is_warning.replace(true) {
            let kind = if self.is(flag::ENUM_CASE) { "Enum case" } else { "Constant" };
            let subject = text!("{} {}", kind, self.qualified_name());
            let outcome = ctx.warn_deprecated(subject, self.decl.notes.as_ref(), self.unit, Some(self.class));
            self.is_warning.set(false);
            outcome?;
        }
        if !self.slot.is_vacant() {
            return Ok(self.slot.peek().clone());
        }
        let Some(written) = written else { return self.value(ctx) };
        if self.is_evaluating.replace(true) {
            return Err(ctx.error(text!("Cannot declare self-referencing constant {}::{}", written, self.name)));
        }
        let value = self.value(ctx);
        self.is_evaluating.set(false);
        value
    }
}

impl Ctx {
    /// `$class::NAME`, from code in `scope` that spells the class as `written`.
    pub fn class_constant(&mut self, class: Class, written: &[u8], name: &Str, scope: Option<Class>) -> Result<Value> {
        self.visible_constant(class, written, name, scope)?.fetch(self, Some(written))
    }

    pub(super) fn visible_constant(
        &mut self,
        class: Class,
        written: &[u8],
        name: &Str,
        scope: Option<Class>,
    ) -> Result<&'static Constant> {
        let complaint = match class.constant(name) {
            None => "Undefined constant".into(),
            Some(constant) if !constant.is_visible_in(scope) => {
                text!("Cannot access {} constant", visibility(constant.decl.flags))
            }
            Some(_) if class.is_trait() => {
                return Err(self.error(text!("Cannot access trait constant {}::{} directly", class.name(), name)));
            }
            Some(constant) => return Ok(constant),
        };
        Err(self.error(text!("{} {}::{}", complaint, written, name)))
    }
}

impl ClassInfo {
    pub(crate) fn is_evaluated(&self) -> bool {
        self.evaluated.get()
    }

    /// Evaluates the constants, the defaults of properties and the static properties, unless that has been done.
    #[inline]
    pub fn evaluate_members(&'static self, ctx: &mut Ctx) -> Result<()> {
        if self.evaluated.get() { Ok(()) } else { self.evaluate_now(ctx) }
    }

    #[cold]
    fn evaluate_now(&'static self, ctx: &mut Ctx) -> Result<()> {
        let _depth = ctx.descend()?;
        self.parent.map_or(Ok(()), |parent| parent.evaluate_members(ctx))?;
        for constant in self.constants() {
            constant.value(ctx)?;
        }
        for (index, property) in self.slot_properties().iter().enumerate() {
            let default = &self.defaults()[index];
            match self.parent.filter(|_| property.class != self) {
                Some(parent) => drop(default.copy_from(&parent.defaults()[index])),
                None => property.evaluate_default(ctx, default)?,
            }
        }
        for property in self.properties().iter().filter(|property| property.class == self) {
            property.static_slot().map_or(Ok(()), |slot| property.evaluate_default(ctx, slot))?;
        }
        if self.decl.backing_type.is_some() {
            enums::index_cases(ctx, self)?;
        }
        self.evaluated.set(true);
        Ok(())
    }
}
