//! The rules for a class as a whole: nothing is left abstract, and `#[Override]` tells the truth.

use phpc_abi::decl::flag;

use super::{Checker, Obligation};
use crate::class::enums;
use crate::class::linking::contract_of;
use crate::prelude::*;
use crate::property::Hook;

/// The abstract methods and hooks that the class may not be left with.
fn open_functions(class: Class) -> Vec<Func> {
    let mut open = Vec::new();
    let mut note = |func: Option<Func>| {
        open.extend(
            func.filter(|func| func.is(flag::ABSTRACT) && (!class.has(flag::ABSTRACT) || func.is(flag::PRIVATE))),
        );
    };
    class.methods().iter().for_each(|method| note(Some(method.func)));
    for property in class.properties() {
        for kind in [Hook::Get, Hook::Set] {
            // An inherited property knows nothing of the interfaces that the class adds.
            let required =
                || class.interfaces().iter().find_map(|interface| interface.property(&property.name)?.hook(kind));
            note(property.hook(kind).or_else(|| if property.does_without(kind) { None } else { required() }));
        }
    }
    open
}

/// Whether the checks below have nothing to look at.
pub(super) fn is_plainly_whole(class: Class) -> bool {
    (class.is_interface() || open_functions(class).is_empty())
        && !class.is_enum()
        && class.methods().iter().all(|method| !method.func.is(flag::OVERRIDE))
        && class.properties().iter().all(|property| !property.is(flag::OVERRIDE) && !property.has_hooks())
}

impl Checker {
    pub(super) fn check_completeness(&self, ctx: &mut Ctx) {
        const LISTED: usize = 3;
        let class = self.class;
        if self.is_whole || class.has(flag::INTERFACE | flag::TRAIT) {
            return;
        }
        let open = open_functions(class);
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
        if self.is_whole || class.is_trait() {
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
