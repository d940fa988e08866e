//! The core of the runtime: PHP's values, objects and calls, and the operations that compiled code imports.

// The builtin macros name this crate by its path, here as in the extensions.
extern crate self as phpc_core;

pub mod array;
pub mod builtin;
pub mod call;
pub mod class;
pub mod closure;
pub mod collector;
pub mod constant;
mod context;
pub mod convert;
pub mod diagnostics;
pub mod dimensions;
pub mod elementary;
pub mod exception;
pub mod fiber;
pub mod generator;
mod global;
pub mod ini;
pub mod iteration;
pub mod lifecycle;
mod linking;
pub mod memory;
pub mod object;
pub mod operators;
mod ops;
pub mod os;
pub mod output;
pub mod property;
mod registry;
pub mod request;
pub mod response;
pub mod scope;
pub mod types;
pub mod unit;
pub mod value;

pub use array::{Array, Key};
pub use builtin::BuiltinClass;
pub use call::Frame;
pub use context::{Ctx, Result, Thrown};
pub use global::Global;
pub use object::Object;
pub use phpc_abi as abi;
pub use value::{Place, Ref, Resource, Str, Value};

/// What nearly every builtin needs.
pub mod prelude {
    pub use crate::array::{Array, Key};
    pub use crate::builtin::prelude::*;
    pub use crate::call::{Callable, Frame, Func, Function, Receiver};
    pub use crate::class::Class;
    pub use crate::class::classes::*;
    pub use crate::context::{Ctx, Result, Thrown};
    pub use crate::diagnostics::level;
    pub use crate::exception::classes::*;
    pub use crate::global::Global;
    pub(crate) use crate::iteration::Iter;
    pub use crate::linking::Installed;
    pub(crate) use crate::linking::only_with;
    pub use crate::object::Object;
    pub use crate::value::text::until_nul;
    pub(crate) use crate::value::{Operand, Operands, Place};
    pub use crate::value::{Ref, Resource, Str, Value};
    pub use crate::{ini_settings, literal, text};
}
