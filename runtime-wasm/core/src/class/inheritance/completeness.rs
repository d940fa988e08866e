//! The rules for a class as a whole: nothing is left abstract, and `#[Override]` tells the truth.

use phpc_abi::decl::flag;

use super::{Checker, Obligation};
use crate::class::enums;
use crate::class::linking::contract_of;
use crate::prelude::*;
use crate::property::Hook;

/// The hooks that interfaces ask of properties which were declared without regard to them.
fn unmet_hooks(class: Class) -> impl Iterator<Item = Func> {
    let required = class.interfaces().iter().flat_map(|interface| interface.properties());
    required.flat_map(move |required| {
        let own = class.property(&required.name);
        let is_unmet = move |&kind: &Hook| own.is_some_and(|own| own.hook(kind).is_none() && !own.does_without(kind));
        [Hook::Get, Hook::Set].into_iter().filter(is_unmet).filter_map(|kind| required.hook(kind))
    })
}

impl Checker {
    pub(super) fn check_completeness(&self, ctx: &mut Ctx) {
        const LISTED: usize = 3;
        let class = self.class;
        if class.has(flag::INTERFACE | flag::TRAIT) {
            return;
        }
        let hooks = class.properties().iter().flat_map(|property| property.hooks).flatten();
        let is_open = |func: &Func| func.is(flag::ABSTRACT) && (!class.has(flag::ABSTRACT) || func.is(flag::PRIVATE));
        let methods = class.methods().iter().map(|method| method.func);
        let open: Vec<Func> = methods.chain(hooks).chain(unmet_hooks(class)).filter(is_open).collect();
        if !open.is_empty() {
            let mut list = Str::new();
            for (position, func) in open.iter().take(LISTED + 1).enumerate() {
                list.append(if position > 0 { ", " } else { "" });
                list.append(if position < LISTED { func.qualified_name() } else { "...".into() });
            }
            let subject = text!("{} {}", class.capitalized_kind(), class.display_name());
            let methods = if open.len() == 1 { "method" } else { "methods" };
            let message = if class.has(flag::ABSTRACT | flag::ENUM | flag::ANONYMOUS) {
                text!("{} must implement {} abstract {} ({})", subject, open.len(), methods, list)
            } else {
                text!(
                    "{} contains {} abstract {} and must therefore be declared abstract or implement the remaining {} ({})",
                    subject,
                    open.len(),
                    methods,
                    methods,
                    list
                )
            };
            self.site.fail(ctx, message);
        }
        if class.is_enum()
            && let Some(message) = enums::find_fault(class)
        {
            self.site.fail(ctx, message);
        }
    }

    pub(super) fn check_override_attributes(&self, ctx: &mut Ctx, obligations: &[Obligation]) {
        let class = self.class;
        if class.is_trait() {
            return;
        }
        let overrides = |func: Func| {
            obligations.iter().any(|obligation| match obligation {
                Obligation::Method(own, inherited) => own.func == func && contract_of(inherited).is_some(),
                Obligation::TraitMethod(own, _) => own.func == func,
                Obligation::Property(own, inherited) => {
                    !inherited.is(flag::PRIVATE)
                        && [Hook::Get, Hook::Set]
                            .into_iter()
                            .any(|kind| own.hook(kind) == Some(func) && inherited.allows(kind))
                }
                _ => false,
            })
        };
        let own_properties = || class.properties().iter().filter(|property| property.class == class);
        let hooks = own_properties().flat_map(|property| property.hooks).flatten();
        for func in class.methods().iter().map(|method| method.func).chain(hooks) {
            if func.is(flag::OVERRIDE) && func.scope == Some(class) && !overrides(func) {
                let message = text!(
                    "{}() has #[\\Override] attribute, but no matching parent method exists",
                    func.qualified_name()
                );
                self.site_of(func).fail(ctx, message);
            }
        }
        for property in own_properties().filter(|property| property.is(flag::OVERRIDE)) {
            let mut inherited = class
                .parent
                .iter()
                .chain(class.interfaces())
                .filter_map(|supertype| supertype.property(&property.name));
            if !inherited.any(|inherited| !inherited.is(flag::PRIVATE)) {
                let message = text!(
                    "{} has #[\\Override] attribute, but no matching parent property exists",
                    property.qualified_name()
                );
                self.site.fail(ctx, message);
            }
        }
    }
}
