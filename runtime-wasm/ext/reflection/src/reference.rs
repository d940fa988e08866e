//! `ReflectionReference`.

use phpc_core::prelude::*;

use crate::refuse;
use crate::subject::{self, BEHAVIOR, ValueView};

/// PHP's ids are SHA-1 digests.
const ID_LENGTH: usize = 20;

#[php_class("#[NotSerializable] #[StrictProperties] final class ReflectionReference {}", native = &BEHAVIOR)]
mod reflection_reference {
    #[php_method("static fromArrayElement(array $array, int|string $key): ?ReflectionReference")]
    fn from_array_element(ctx: &mut Ctx, array: &Array, key: &Value) -> Result<Option<Object>> {
        let element = key.as_str().map_or_else(|| array.get_int(key.as_int()?), |name| array.get_str(name));
        let element = element.ok_or_else(|| refuse(ctx, "Array key not found"))?;
        // A reference that nothing shares is a value, unless it is to the very array that holds it.
        let counts = |reference: &Ref| {
            reference.is_shared() || reference.get().as_array().is_some_and(|inner| inner.ptr_eq(array))
        };
        Ok(element
            .as_reference()
            .is_some_and(counts)
            .then(|| subject::create(&REFLECTION_REFERENCE, ValueView(element.clone()), &[])))
    }

    #[php_method("getId(): string")]
    fn get_id(view: ValueView) -> Str {
        let mut id = Str::from(&view.0.as_reference().map_or(0, Ref::address).to_be_bytes());
        id.resize(ID_LENGTH, 0);
        id
    }

    #[php_method("private __clone(): void")]
    use subject::refuse_clone;

    #[php_method("private __construct()")]
    fn construct(ctx: &mut Ctx) -> Thrown {
        refuse(ctx, "Use ReflectionReference::fromArrayElement() instead")
    }
}
