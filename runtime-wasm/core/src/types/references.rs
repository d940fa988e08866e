//! References that typed properties hold. Whatever is assigned to one must suit all of those properties alike.

use phpc_abi::decl::keyword;

use super::{Context, admits, coerce, to_text};
use crate::operators;
use crate::prelude::*;
use crate::property::Property;

type Sources = Vec<&'static Property>;

/// The reference's word for its sources is zero, or owns a boxed list that is not empty.
#[expect(clippy::mut_from_ref, reason = "the list lies behind a cell")]
fn sources(reference: &Ref) -> Option<&mut Sources> {
    // SAFETY: only this module writes the word, and no borrow of the list is kept while PHP code runs.
    unsafe { (reference.type_sources().get() as *mut Sources).as_mut() }
}

pub(crate) fn add_source(reference: &Ref, property: &'static Property) {
    match sources(reference) {
        Some(sources) => sources.push(property),
        None => reference.type_sources().set(Box::into_raw(Box::new(vec![property])) as usize),
    }
}

pub(crate) fn remove_source(reference: &Ref, property: &Property) {
    let Some(sources) = sources(reference) else { return };
    if let Some(position) = sources.iter().rposition(|source| std::ptr::eq(*source, property)) {
        sources.swap_remove(position);
    }
    if sources.is_empty() {
        // SAFETY: the word owned the box, and is cleared.
        drop(unsafe { Box::from_raw(reference.type_sources().replace(0) as *mut Sources) });
    }
}

fn held_by(property: &Property) -> Str {
    text!("property {} of type {}", property.qualified_name(), property.type_text())
}

/// What the reference holds once it is assigned `value`.
pub fn coerce_for_reference(ctx: &mut Ctx, reference: &Ref, value: Value, strict: bool) -> Result<Value> {
    let mut first: Option<(&Property, Value)> = None;
    let mut position = 0;
    while let Some(property) = sources(reference).and_then(|sources| sources.get(position).copied()) {
        position += 1;
        let mut coerced = value.clone();
        if !property.conform(ctx, &mut coerced, strict)? {
            return Err(ctx.type_error(text!(
                "Cannot assign {} to reference held by {}",
                value.type_name(),
                held_by(property)
            )));
        }
        let (earlier, agreed) = first.get_or_insert_with(|| (property, coerced.clone()));
        if agreed.tag() != coerced.tag() || agreed.tag() != value.tag() && !operators::identical(ctx, agreed, &coerced)?
        {
            return Err(ctx.type_error(text!(
                "Cannot assign {} to reference held by {} and {}, as this would result in an inconsistent type conversion",
                value.type_name(), held_by(earlier), held_by(property)
            )));
        }
    }
    Ok(first.map_or(value, |(_, coerced)| coerced))
}

fn source_without(reference: &Ref, keywords: u32) -> Option<&'static Property> {
    sources(reference)?.iter().copied().find(|source| source.ty().is_some_and(|ty| ty.keywords & keywords == 0))
}

/// Before null or false in the reference becomes an array.
pub fn check_reference_holds_array(ctx: &mut Ctx, reference: &Ref) -> Result<()> {
    source_without(reference, keyword::ARRAY | keyword::ITERABLE).map_or(Ok(()), |property| {
        Err(ctx.type_error(text!("Cannot auto-initialize an array inside a reference held by {}", held_by(property))))
    })
}

/// Before `++` or `--` turns an integer in the reference into a float.
pub fn check_reference_step(ctx: &mut Ctx, reference: &Ref, increment: bool) -> Result<()> {
    source_without(reference, keyword::FLOAT)
        .map_or(Ok(()), |property| Err(property.overflow(ctx, "a reference held by ", increment)))
}

impl Property {
    pub(crate) fn overflow(&self, ctx: &mut Ctx, holder: &str, increment: bool) -> Thrown {
        let (verb, limit) = if increment { ("increment", "maximal") } else { ("decrement", "minimal") };
        ctx.type_error(text!("Cannot {} {}{} past its {} value", verb, holder, held_by(self), limit))
    }

    /// Before the property is bound to the reference: makes the value fit, unless other properties depend on it.
    pub(crate) fn check_reference(&self, ctx: &mut Ctx, reference: &Ref, strict: bool) -> Result<()> {
        let mut value = reference.get();
        let Some(ty) = self.ty().filter(|ty| !admits(ty, &value, Context::within(self.class))) else { return Ok(()) };
        let given = value.type_name();
        if !coerce(ctx, ty, &mut value, strict)? {
            return Err(self.type_mismatch(ctx, &value));
        }
        if let Some(other) = sources(reference).map(|sources| sources[0]) {
            return Err(ctx.type_error(text!(
                "Reference with value of type {} held by {} is not compatible with property {} of type {}",
                given,
                held_by(other),
                self.qualified_name(),
                to_text(ty, None)
            )));
        }
        reference.place().set(value);
        Ok(())
    }
}
