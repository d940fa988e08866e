//! Which property a name means to code in a given scope.

use phpc_abi::decl::flag;

use super::Property;
use crate::class::{Magic, visibility};
use crate::prelude::*;

#[derive(Clone, Copy)]
pub(super) enum Found {
    /// It has a slot, hooks, or both.
    Declared(&'static Property),
    Dynamic,
    /// It is static, so the name means a dynamic property, with a notice.
    Static,
    /// The scope may not see it, or no property can have the name.
    Denied(Option<&'static Property>),
}

pub(super) fn lookup(class: Class, name: &Str, scope: Option<Class>) -> Found {
    let Some(mut property) = class.property(name) else {
        return if name.first() == Some(&0) { Found::Denied(None) } else { Found::Dynamic };
    };
    if property.shadows_private
        && let Some(scope) = scope.filter(|scope| class.is_subclass_of(scope))
        && let Some(own) = scope.property(name)
        && own.is(flag::PRIVATE)
        && own.class == scope
        && (!own.is(flag::STATIC) || property.is(flag::STATIC))
    {
        property = own;
    }
    if !property.is_visible_in(scope) {
        let is_hidden = property.is(flag::PRIVATE) && property.class != class;
        if is_hidden { Found::Dynamic } else { Found::Denied(Some(property)) }
    } else if property.is(flag::STATIC) {
        Found::Static
    } else if property.slot.is_some() || property.has_hooks() {
        Found::Declared(property)
    } else {
        Found::Dynamic
    }
}

/// The same for an operation that `magic` could take over, with the notice for a static property.
pub(super) fn lookup_aloud(
    ctx: &mut Ctx,
    class: Class,
    name: &Str,
    scope: Option<Class>,
    magic: Magic,
) -> Result<Found> {
    let found = lookup(class, name, scope);
    if matches!(found, Found::Static) && class.magic(magic).is_none() {
        ctx.notice(text!("Accessing static property {}::${} as non static", class.display_name(), name))?;
    }
    Ok(found)
}

/// Whether a listing for `scope` has the dynamic property, or a private one hides it.
pub(crate) fn shows_dynamic(class: Class, key: &Key, scope: Option<Class>) -> bool {
    !matches!(key, Key::Str(name) if matches!(lookup(class, name, scope), Found::Declared(_)))
}

#[cold]
pub(super) fn deny(ctx: &mut Ctx, class: Class, property: Option<&Property>) -> Thrown {
    ctx.error(match property {
        Some(property) => {
            text!("Cannot access {} property {}::${}", visibility(property.flags), class.display_name(), property.name)
        }
        None => "Cannot access property starting with \"\\0\"".into(),
    })
}
