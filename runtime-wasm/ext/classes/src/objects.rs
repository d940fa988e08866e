//! An object's identity, and its copies.

use phpc_core::object;
use phpc_core::prelude::*;

#[php_function("spl_object_id(object $object): int", extension = "SPL")]
fn spl_object_id(object: &Object) -> u32 {
    object.id()
}

#[php_function("spl_object_hash(object $object): string", extension = "SPL")]
fn spl_object_hash(object: &Object) -> Str {
    let mut hash = [b'0'; 32];
    for (place, digit) in hash[8..16].iter_mut().rev().enumerate() {
        *digit = b"0123456789abcdef"[(object.id() >> (4 * place)) as usize & 15];
    }
    Str::from(&hash)
}

#[php_function("clone(object $object, array $withProperties = []): object")]
fn clone(ctx: &mut Ctx, object: &Object, changes: &Array) -> Result<Object> {
    object::clone_with(ctx, object, Some(changes))
}
