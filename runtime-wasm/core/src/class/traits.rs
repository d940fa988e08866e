//! Copies the members of traits into the class that uses them.

use phpc_abi::codec::Text;
use phpc_abi::decl::{ClassDecl, TraitRule, flag};

use super::inheritance::{Checker, Obligation};
use super::linking::Draft;
use super::{Constant, Magic, Method, Name, registry};
use crate::prelude::*;
use crate::property::Property;

const VISIBILITY: u32 = flag::PUBLIC | flag::PROTECTED | flag::PRIVATE;

/// A trait's method, and the copy of it that the class is to get.
pub(super) struct Import {
    original: Func,
    copy: Method,
}

/// `$source::$method as …`, with the trait resolved.
struct Alias {
    source: Class,
    method: &'static Text,
    name: Option<&'static Text>,
    flags: u32,
}

pub(super) fn provides_to_string(decl: &ClassDecl, traits: &[Class]) -> bool {
    let names_it = |rule: &TraitRule| matches!(rule, TraitRule::Alias(_, _, Some(name), _) if name.eq_ignore_ascii_case(b"__tostring"));
    traits.iter().any(|used| used.magic(Magic::ToString).is_some()) || decl.trait_rules.iter().any(names_it)
}

/// Adds all but the abstract methods, which it returns, since inherited methods may yet implement those.
pub(super) fn bind(ctx: &mut Ctx, checker: &mut Checker, draft: &mut Draft) -> Vec<Import> {
    let class = checker.class;
    let (aliases, exclusions) = resolve_rules(ctx, checker);
    let mut required = Vec::new();
    for &used in class.traits() {
        for &Method { func: original, .. } in used.methods() {
            let mut import = |name: Str, modifiers: u32| {
                let replaced = if modifiers & VISIBILITY != 0 { VISIBILITY } else { 0 };
                let func = original.body.instantiate_as(Some(class), name, original.flags & !replaced | modifiers);
                let is_constructor = func.name.eq_ignore_ascii_case(b"__construct");
                if func.is(flag::PRIVATE) && modifiers & !original.flags & flag::FINAL != 0 && !is_constructor {
                    checker
                        .site
                        .warn(ctx, "Private methods cannot be final as they are never overridden by other classes");
                }
                let import = Import { original, copy: Method { source_trait: Some(used), ..Method::new(func) } };
                if original.is(flag::ABSTRACT) {
                    required.push(import)
                } else {
                    add_method(ctx, checker, draft, import)
                }
            };
            let mut modifiers = 0;
            for alias in
                aliases.iter().filter(|alias| alias.source == used && alias.method.eq_ignore_ascii_case(&original.name))
            {
                match alias.name {
                    Some(name) => import(Str::intern(name), alias.flags),
                    None => modifiers = alias.flags,
                }
            }
            if !exclusions.iter().any(|(loser, name)| *loser == used && name.eq_ignore_ascii_case(&original.name)) {
                import(original.name.clone(), modifiers);
            }
        }
    }
    for &used in class.traits() {
        used.constants().iter().for_each(|constant| add_constant(ctx, checker, draft, used, constant));
    }
    for &used in class.traits() {
        used.properties().iter().for_each(|property| add_property(ctx, checker, draft, used, property));
    }
    required
}

fn resolve_rules(ctx: &mut Ctx, checker: &Checker) -> (Vec<Alias>, Vec<(Class, &'static Text)>) {
    let (class, site) = (checker.class, checker.site);
    let used_trait = |ctx: &mut Ctx, name: &Text| match registry::find(name) {
        None => site.fail(ctx, text!("Could not find trait {}", &name[..])),
        Some(found) if !found.is_trait() => site.fail(
            ctx,
            text!("Class {} is not a trait, Only traits may be used in 'as' and 'insteadof' statements", found.name()),
        ),
        Some(found) if !class.traits().contains(&found) => {
            site.fail(ctx, text!("Required Trait {} wasn't added to {}", found.name(), class.display_name()))
        }
        Some(found) => found,
    };
    let (mut aliases, mut exclusions) = (Vec::new(), Vec::<(Class, &'static Text)>::new());
    for rule in &class.decl.trait_rules {
        let TraitRule::Insteadof(winner, method, losers) = rule else { continue };
        let (winner, name) = (used_trait(ctx, winner), Str::intern(method));
        if winner.method(&name).is_none() {
            site.fail(
                ctx,
                text!("A precedence rule was defined for {}::{} but this method does not exist", winner.name(), name),
            );
        }
        for loser in losers {
            let loser = used_trait(ctx, loser);
            if exclusions.iter().any(|(other, excluded)| *other == loser && excluded.eq_ignore_ascii_case(method)) {
                site.fail(ctx, text!("Failed to evaluate a trait precedence ({}). Method of trait {} was defined to be excluded multiple times", name, loser.name()));
            }
            if loser == winner {
                site.fail(ctx, text!("Inconsistent insteadof definition. The method {} is to be used from {}, but {} is also on the exclude list", name, winner.name(), winner.name()));
            }
            exclusions.push((loser, method));
        }
    }
    for rule in &class.decl.trait_rules {
        let TraitRule::Alias(source, method, alias, flags) = rule else { continue };
        let name = Str::intern(method);
        let source = source.as_ref().map(|source| used_trait(ctx, source));
        let candidates = source.as_ref().map_or(class.traits(), std::slice::from_ref);
        let mut owners = candidates.iter().filter(|candidate| candidate.method(&name).is_some());
        let message = match (owners.next(), owners.next(), source) {
            (Some(source), None, _) => {
                aliases.push(Alias { source, method, name: alias.as_ref(), flags: *flags });
                continue;
            }
            (Some(first), Some(second), _) => text!(
                "An alias was defined for method {}(), which exists in both {} and {}. Use {}::{} or {}::{} to resolve the ambiguity",
                name,
                first.name(),
                second.name(),
                first.name(),
                name,
                second.name(),
                name
            ),
            (None, _, Some(source)) => {
                text!("An alias was defined for {}::{} but this method does not exist", source.name(), name)
            }
            (None, _, None) => match alias {
                Some(alias) => {
                    text!("An alias ({}) was defined for method {}(), but this method does not exist", alias, name)
                }
                None => text!(
                    "The modifiers of the trait method {}() are changed, but this method does not exist. Error",
                    name
                ),
            },
        };
        site.fail(ctx, message);
    }
    (aliases, exclusions)
}

fn add_method(ctx: &mut Ctx, checker: &Checker, draft: &mut Draft, Import { original, copy }: Import) {
    let Some(existing) = draft.method(&copy.func.name) else { return draft.add_method(copy) };
    let (Some(first), Some(second)) = (existing.source_trait, copy.source_trait) else { return };
    if !std::ptr::eq(existing.func.body, original.body) || (existing.func.flags ^ copy.func.flags) & VISIBILITY != 0 {
        let message = text!(
            "Trait method {}::{} has not been applied as {}::{}, because of collision with {}::{}",
            second.name(),
            original.name,
            checker.class.display_name(),
            copy.func.name,
            first.name(),
            existing.func.name
        );
        checker.site.fail(ctx, message);
    }
}

pub(super) fn add_abstract_methods(checker: &mut Checker, draft: &mut Draft, required: Vec<Import>) {
    for Import { original, copy } in required {
        match draft.method(&copy.func.name) {
            Some(existing) if std::ptr::eq(existing.func.body, original.body) => {}
            Some(existing) => checker.obligations.push(Obligation::TraitMethod(*existing, original)),
            None => draft.add_method(copy),
        }
    }
}

/// The class itself, or the first trait that brought a member.
fn first_definer(class: Class, is_own: bool, defines: impl Fn(Class) -> bool) -> Class {
    class.traits().iter().copied().find(|used| !is_own && defines(used)).unwrap_or(class)
}

fn add_constant(ctx: &mut Ctx, checker: &mut Checker, draft: &mut Draft, used: Class, constant: &'static Constant) {
    let class = checker.class;
    let copy = Constant::new(class, constant.unit, constant.decl);
    match draft.constants.get(Name::exact(&copy.name)) {
        None => draft.add_constant(copy),
        Some(case) if case.is(flag::ENUM_CASE) => {
            let (own, other) = (case.qualified_name(), constant.qualified_name());
            checker.site.fail(
                ctx,
                text!("Cannot use trait {}, because {} conflicts with enum case {}", used.name(), other, own),
            )
        }
        Some(&existing) => {
            let is_own = class.decl.constants.iter().any(|decl| std::ptr::eq(decl, existing.decl));
            let first = first_definer(class, is_own, |other| other.constant(&copy.name).is_some());
            checker.obligations.push(Obligation::SameConstant(existing, copy, [first, used]));
        }
    }
}

fn add_property(ctx: &mut Ctx, checker: &mut Checker, draft: &mut Draft, used: Class, property: &'static Property) {
    let class = checker.class;
    let Some(existing) = draft.properties.iter().find(|own| own.name == property.name) else {
        if class.has(flag::READONLY_CLASS) && !property.is(flag::READONLY) {
            let message = text!(
                "Readonly class {} cannot use trait with a non-readonly property {}::${}",
                class.display_name(),
                used.name(),
                property.name
            );
            checker.site.fail(ctx, message);
        }
        let hooks = property.hooks.map(|hook| hook.map(|hook| hook.body.instantiate(Some(class))));
        return draft.properties.push(Property::new(class, property.unit, property.decl, hooks));
    };
    let is_own = class.decl.properties.iter().any(|decl| std::ptr::eq(decl, existing.decl));
    let first = first_definer(class, is_own, |other| other.property(&property.name).is_some());
    if existing.has_hooks() || property.has_hooks() {
        let message = text!(
            "{} and {} define the same hooked property (${}) in the composition of {}. Conflict resolution between hooked properties is currently not supported. Class was composed",
            first.display_name(),
            used.name(),
            property.name,
            class.display_name()
        );
        checker.site.fail(ctx, message);
    }
    checker.obligations.push(Obligation::SameProperty(property, [first, used]));
}
