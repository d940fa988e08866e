//! Functions, their frames, and the ways to call them.

pub(crate) mod arguments;
mod callable;
pub(crate) mod frame;
mod function;
pub(crate) mod invoke;
pub mod method;
pub(crate) mod method_cache;
pub mod resolve;
pub mod stack;
pub mod table;

pub use arguments::named_position;
pub(crate) use arguments::plain;
pub use callable::Callable;
pub use frame::{Frame, Receiver};
pub(crate) use function::bare_declaration;
pub use function::{Body, Cache, Entry, Func, Function};
