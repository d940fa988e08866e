//! What the builtin macros build on: the statics that describe builtins, the linker's tables of them, and the passing
//! of arguments and results.

mod call;
mod coercion;
mod convert;
mod dependency;
mod descriptor;
mod discard;
mod errors;
mod tables;

pub use self::call::{ANY_COUNT, Call, Rest};
pub use self::convert::{FromArgument, FromThis, Returned};
pub use self::dependency::Dependency;
pub use self::descriptor::{BuiltinClass, BuiltinConstant, BuiltinExtension, BuiltinFunction, Literal};
pub(crate) use self::tables::index_by_hash;
pub use self::tables::{Table, class, classes, constant, constants, extension, extensions, function, functions};
pub use crate::call::Entry;

pub mod prelude {
    pub use phpc_macros::{php_class, php_classes, php_constant, php_constants, php_extension, php_function};

    pub use super::{BuiltinClass, Rest};
}
