//! The rules for redeclaring properties and constants.

use phpc_abi::decl::{ConstExpr, flag, keyword};

use super::{Checker, Judgement, Obligation, narrowness, required_access};
use crate::class::Constant;
use crate::class::variance::Verdict;
use crate::prelude::*;
use crate::property::{Hook, Property, SET_VISIBILITY};
use crate::unit::Unit;
use crate::{operators, types};

impl Checker {
    pub(super) fn judge_property(&mut self, property: &'static Property, inherited: &'static Property) -> Judgement {
        let class = self.class;
        let (own_name, inherited_name) =
            (|| text!("{}::${}", class.display_name(), property.name), || inherited.qualified_name());
        if inherited.is(flag::FINAL) {
            return self.fault(text!("Cannot override final property {}", inherited_name()));
        }
        if inherited.is(flag::PRIVATE) {
            return Ok(());
        }
        let differs = |bit| property.is(bit) != inherited.is(bit);
        if differs(flag::STATIC) {
            let word = |property: &Property| if property.is(flag::STATIC) { "static" } else { "non static" };
            return self.fault(text!(
                "Cannot redeclare {} {} as {} {}",
                word(inherited),
                inherited_name(),
                word(property),
                own_name()
            ));
        }
        if differs(flag::READONLY) && !inherited.is(flag::ABSTRACT) {
            let word = |property: &Property| if property.is(flag::READONLY) { "readonly" } else { "non-readonly" };
            return self.fault(text!(
                "Cannot redeclare {} property {} as {} {}",
                word(inherited),
                inherited_name(),
                word(property),
                own_name()
            ));
        }
        if property.is(SET_VISIBILITY)
            && inherited.allows(Hook::Set)
            && property.set_narrowness() > inherited.set_narrowness()
        {
            let (level, weaker) =
                if inherited.is(SET_VISIBILITY) { (inherited.set_visibility(), " or weaker") } else { ("omitted", "") };
            return self.fault(text!(
                "Set access level of {} must be {} (as in class {}){}",
                own_name(),
                level,
                inherited.class.display_name(),
                weaker
            ));
        }
        if narrowness(property.flags) > narrowness(inherited.flags) {
            return self.fault(text!(
                "Access level to {} {}",
                own_name(),
                required_access(inherited.flags, "class", inherited.class)
            ));
        }
        for (hook, inherited_hook) in property.hooks.into_iter().zip(inherited.hooks) {
            let Some((hook, inherited_hook)) = hook.zip(inherited_hook).filter(|(own, inherited)| own != inherited)
            else {
                continue;
            };
            if inherited_hook.is(flag::FINAL) {
                return self.fault(text!("Cannot override final property hook {}()", inherited_hook.qualified_name()));
            }
            self.judge_modifiers(hook, inherited_hook)?;
            self.judge_signature(hook, inherited_hook)?;
        }
        self.judge_property_type(property, inherited)
    }

    fn judge_property_type(&mut self, property: &Property, inherited: &Property) -> Judgement {
        let owner = inherited.class.display_name();
        let Some(required) = inherited.ty() else {
            let message = || {
                text!(
                    "Type of {} must be omitted to match the parent definition in class {}",
                    property.qualified_name(),
                    owner
                )
            };
            return self.require(property.ty().is_none().into(), message);
        };
        let (theirs, own) = ((required, inherited.class), property.ty().map(|ty| (ty, property.class)));
        let (relation, verdict) = match (inherited.allows(Hook::Get), inherited.allows(Hook::Set)) {
            (true, false) => ("subtype of ", own.map(|own| self.variance.is_subtype(own, theirs))),
            (false, true) => ("supertype of ", own.map(|own| self.variance.is_subtype(theirs, own))),
            _ => ("", Some(self.variance.is_same((property.ty(), property.class), (Some(required), inherited.class)))),
        };
        self.require(verdict.unwrap_or(Verdict::No), || {
            let required = types::to_text(required, Some(inherited.class));
            text!("Type of {} must be {}{} (as in class {})", property.qualified_name(), relation, required, owner)
        })
    }

    /// What can be told of a hooked property only once it is known whether it inherits a slot.
    pub(super) fn judge_hooks(&mut self, property: &'static Property) -> Judgement {
        let (name, [get, set]) = (property.qualified_name(), property.hooks);
        if property.is(flag::VIRTUAL) && property.decl.default.is_some() {
            return self.fault(text!("Cannot specify default value for virtual hooked property {}", name));
        }
        if !property.is(flag::VIRTUAL) && set.is_some() && get.is_some_and(|get| get.is(flag::BY_REF)) {
            let class = self.class.display_name();
            return self.fault(text!(
                "Get hook of backed property {}::{} with set hook may not return by reference",
                class,
                property.name
            ));
        }
        if property.is(flag::VIRTUAL) && property.is(SET_VISIBILITY) && (get.is_none() || set.is_none()) {
            let kind = if get.is_none() { "Write-only" } else { "Read-only" };
            return self.fault(text!("{} virtual property {} must not specify asymmetric visibility", kind, name));
        }
        let Some(parameter) =
            set.filter(|set| set.scope == Some(self.class)).and_then(|set| set.signature().params.first())
        else {
            return Ok(());
        };
        let verdict = match (property.ty(), &parameter.ty) {
            (Some(narrow), Some(wide)) => self.variance.is_subtype((narrow, self.class), (wide, self.class)),
            (None, Some(wide)) => (wide.keywords == keyword::MIXED).into(),
            (_, None) => Verdict::Yes,
        };
        self.require(verdict, || {
            text!(
                "Type of parameter ${} of hook {}::set must be compatible with property type",
                &parameter.name[..],
                name
            )
        })
    }

    pub(super) fn judge_constant(&mut self, constant: &'static Constant, inherited: &'static Constant) -> Judgement {
        let (own_name, inherited_name) = (|| constant.qualified_name(), || inherited.qualified_name());
        if inherited.is(flag::FINAL) {
            return self.fault(text!("{} cannot override final constant {}", own_name(), inherited_name()));
        }
        if constant.class != self.class {
            let (kind, class) = (self.class.capitalized_kind(), self.class.display_name());
            let is_settled = constant.class.is_subclass_of(inherited.class);
            let message = || {
                text!("{} {} inherits both {} and {}, which is ambiguous", kind, class, own_name(), inherited_name())
            };
            return self.require(is_settled.into(), message);
        }
        if narrowness(constant.decl.flags) > narrowness(inherited.decl.flags) {
            return self.fault(text!(
                "Access level to {} {}",
                own_name(),
                required_access(inherited.decl.flags, inherited.class.kind(), inherited.class)
            ));
        }
        let Some(required) = inherited.decl.ty.as_ref().filter(|_| !inherited.is(flag::PRIVATE)) else { return Ok(()) };
        let verdict =
            constant.decl.ty.as_ref().map(|ty| self.variance.is_subtype((ty, self.class), (required, inherited.class)));
        self.require(verdict.unwrap_or(Verdict::No), || {
            text!(
                "Type of {} must be compatible with {} of type {}",
                own_name(),
                inherited_name(),
                types::to_text(required, None)
            )
        })
    }

    /// Checks that what comes from several traits, or from a trait and the class, is the same each time.
    pub(super) fn compare_trait_members(&mut self, ctx: &mut Ctx) -> Result<()> {
        const MODIFIERS: u32 =
            flag::PROTECTED | flag::PRIVATE | flag::FINAL | flag::STATIC | flag::READONLY | SET_VISIBILITY;
        let class = self.class;
        let value = |ctx: &mut Ctx, expression: &Option<ConstExpr>, unit: Option<&'static Unit>, absent: Value| {
            expression
                .as_ref()
                .map_or(Ok(absent), |expression| crate::constant::evaluate(ctx, expression, unit, Some(class)))
        };
        for position in 0..self.obligations.len() {
            let (subject, definers, flags, declared_types, values) = match self.obligations[position] {
                Obligation::SameConstant(one, other, definers) => (
                    text!("constant ({})", one.name),
                    definers,
                    one.decl.flags ^ other.decl.flags,
                    [&one.decl.ty, &other.decl.ty],
                    [(&one.decl.value, one.unit), (&other.decl.value, other.unit)],
                ),
                Obligation::SameProperty(other, definers) => {
                    let Some(one) = class.property(&other.name) else { continue };
                    let values = [(&one.decl.default, one.unit), (&other.decl.default, other.unit)];
                    (
                        text!("property (${})", one.name),
                        definers,
                        one.flags ^ other.flags,
                        [&one.decl.ty, &other.decl.ty],
                        values,
                    )
                }
                _ => continue,
            };
            let [one_type, other_type] = declared_types.map(|ty| (ty.as_ref(), class));
            let absent = || if one_type.0.is_some() { Value::Undef } else { Value::Null };
            let is_same = flags & MODIFIERS == 0 && self.variance.is_same(one_type, other_type) == Verdict::Yes && {
                let [one, other] =
                    [value(ctx, values[0].0, values[0].1, absent())?, value(ctx, values[1].0, values[1].1, absent())?];
                one.is_undef() == other.is_undef() && (one.is_undef() || operators::identical(ctx, &one, &other)?)
            };
            if !is_same {
                let message = text!(
                    "{} and {} define the same {} in the composition of {}. However, the definition differs and is considered incompatible. Class was composed",
                    definers[0].display_name(),
                    definers[1].name(),
                    subject,
                    class.display_name()
                );
                self.site.fail(ctx, message);
            }
        }
        Ok(())
    }
}
