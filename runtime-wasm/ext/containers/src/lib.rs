//! The SPL's data structures.

#![forbid(unsafe_code)]

mod array_object;
mod fixed_array;
mod heap;
mod list;
mod multiple;
mod object_storage;
mod position;
mod serialization;

pub use array_object::ARRAY_ITERATOR;
use phpc_core::prelude::*;

/// The object's properties, and then its state as private properties of `class`.
fn debug_info<const N: usize>(object: &Object, class: &'static BuiltinClass, state: [(&str, Value); N]) -> Array {
    let mut all = object.stored_properties();
    state.into_iter().for_each(|(name, value)| all.set(&phpc_spl::private_key(class, name), value));
    all
}

fn refuse_by_reference(ctx: &mut Ctx) -> Thrown {
    ctx.error("An iterator cannot be used with foreach by reference")
}
