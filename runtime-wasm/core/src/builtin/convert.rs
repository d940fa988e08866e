//! The Rust types that builtins take and return.

use crate::prelude::*;

/// A parameter's type. The argument has been checked against the PHP type already.
#[diagnostic::on_unimplemented(message = "a builtin cannot take `{Self}`: docs/declaring-builtins.md lists the types")]
pub trait FromArgument<'a> {
    fn from_argument(value: &'a Value) -> Self;
}

/// A view of `$this`, which a method may take before PHP's parameters. Getting it may throw.
pub trait FromThis: Sized {
    fn from_this(ctx: &mut Ctx, this: &Object) -> Result<Self>;
}

#[cold]
pub(super) fn mismatch() -> ! {
    panic!("a builtin's Rust parameters do not match its PHP signature")
}

macro_rules! from_argument {
    ($lifetime:lifetime; $($ty:ty: $pattern:pat => $result:expr;)*) => {$(
        impl<$lifetime> FromArgument<$lifetime> for $ty {
            #[inline(always)]
            fn from_argument(value: &$lifetime Value) -> Self {
                #[allow(unreachable_patterns, reason = "some types take any value")]
                match value {
                    $pattern => $result,
                    _ => mismatch(),
                }
            }
        }
    )*};
}

from_argument! {
    'a;
    bool: Value::Bool(flag) => *flag;
    i64: Value::Int(number) => *number;
    f64: Value::Float(number) => *number;
    &'a [u8]: Value::Str(string) => string;
    &'a Str: Value::Str(string) => string;
    Str: Value::Str(string) => string.clone();
    &'a Array: Value::Array(array) => array;
    Array: Value::Array(array) => array.clone();
    &'a Object: Value::Object(object) => object;
    Object: Value::Object(object) => object.clone();
    &'a Resource: Value::Resource(resource) => resource;
    Resource: Value::Resource(resource) => resource.clone();
    &'a Ref: Value::Ref(reference) => reference;
    Ref: Value::Ref(reference) => reference.clone();
    &'a Value: value => value;
    Value: value => value.clone();
}

impl<'a, T: FromArgument<'a>> FromArgument<'a> for Option<T> {
    #[inline(always)]
    fn from_argument(value: &'a Value) -> Self {
        if value.is_null() { None } else { Some(T::from_argument(value)) }
    }
}

#[diagnostic::on_unimplemented(
    message = "a builtin cannot return `{Self}`: docs/declaring-builtins.md lists the types"
)]
pub trait Returned {
    /// `None` becomes false if the PHP return type has that, and otherwise null.
    fn into_result(self, none_is_false: bool) -> Result<Value>;
}

macro_rules! returned {
    ($($ty:ty),*) => {$(
        impl Returned for $ty {
            #[inline(always)]
            fn into_result(self, _: bool) -> Result<Value> {
                Ok(self.into())
            }
        }
    )*};
}

returned!((), bool, i64, i32, u32, usize, f64, Str, &Str, &str, String, &[u8], Vec<u8>);
returned!(Array, Object, Resource, Ref, Key, Value);

impl Returned for Thrown {
    fn into_result(self, _: bool) -> Result<Value> {
        Err(self)
    }
}

impl<T: Returned> Returned for Option<T> {
    #[inline(always)]
    fn into_result(self, none_is_false: bool) -> Result<Value> {
        match self {
            Some(value) => value.into_result(none_is_false),
            None if none_is_false => Ok(Value::Bool(false)),
            None => Ok(Value::Null),
        }
    }
}

impl<T: Returned> Returned for Result<T> {
    #[inline(always)]
    fn into_result(self, none_is_false: bool) -> Result<Value> {
        self?.into_result(none_is_false)
    }
}
