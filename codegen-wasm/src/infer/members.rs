//! What a class's declarations prove of `$this`, whatever subclass it is an instance of.

use phpc_abi::codec::Text;
use phpc_abi::decl::{ClassDecl, ConstExpr, PropertyDecl, flag};
use phpc_abi::types::Tags;
use phpc_frontend::ir::{FunctionId, Operand};

use super::Subject;
use super::context::Context;
use super::ty::Ty;
use crate::graph::{Step, own_class};

impl<'a> Subject<'a> {
    pub fn own_class(&self) -> Option<&'a ClassDecl> {
        own_class(self.context.unit, self.function())
    }

    fn property_name(&self, step: &Step) -> Option<&'a Text> {
        let Operand::Literal(name) = step.operands[1] else { return None };
        let ConstExpr::Str(name) = self.context.unit.literal(name) else { return None };
        Some(name)
    }

    /// For a step on a property of `$this`: its declaration, if the method's own class gives it a slot and no hooks.
    pub fn own_property(&self, step: &Step) -> Option<&'a PropertyDecl> {
        let name = self.property_name(step).filter(|_| step.operands[0] == Operand::This)?;
        let property = self.own_class()?.properties.iter().find(|property| property.name == *name)?;
        let is_plain = property.flags & (flag::STATIC | flag::VIRTUAL | flag::ABSTRACT) == 0;
        (is_plain && property.get_hook.is_none() && property.set_hook.is_none()).then_some(property)
    }

    /// The index of such a property's slot, if the class inherits none. Those of traits come after its own.
    pub fn fixed_slot(&self, property: &PropertyDecl) -> Option<u32> {
        let class = self.own_class().filter(|class| class.parent.is_none() && class.flags & flag::TRAIT == 0)?;
        let mut with_slots = class.properties.iter().filter(|other| other.flags & (flag::STATIC | flag::VIRTUAL) == 0);
        with_slots.position(|other| other.name == property.name).map(|index| index as u32)
    }

    /// The type of the property that a step reads. No subclass can change a declared one.
    pub fn property_type(&self, step: &Step) -> Ty {
        match self.own_property(step).and_then(|property| property.ty.as_ref()) {
            Some(declared) => Ty::of(declared.possible_tags()),
            None => Ty::ANY
                .expecting(self.property_name(step).map_or(Tags::ANY, |name| self.context.guesses.property(name))),
        }
    }
}

impl Context<'_> {
    /// Whether no subclass can override a member of this class that has these flags.
    pub fn is_sealed(class: &ClassDecl, flags: u32) -> bool {
        class.flags & (flag::FINAL | flag::ENUM) != 0 || flags & (flag::PRIVATE | flag::FINAL) != 0
    }

    pub fn is_sealed_method(&self, method: FunctionId) -> bool {
        let method = &self.unit.functions[method.index()];
        own_class(self.unit, method).is_some_and(|class| Self::is_sealed(class, method.decl.flags))
    }

    /// What the method returns, or an override, which may return by reference.
    pub(super) fn method_result(&self, method: FunctionId) -> Ty {
        let declared = self.declared_result(method);
        if self.is_sealed_method(method) { declared } else { declared.rarely(Tags::ANY_OR_REF) }
    }
}
