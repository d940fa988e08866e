//! Files, directories and streams.
//!
//! A `wrapper` turns a path or URL into a `backend`, which moves bytes. A [`Stream`] adds PHP's buffering and a chain
//! of `filter`s for each direction. Backends and filters can run PHP code that uses the stream again, so all state is
//! in cells and no borrow of one is held across a call.

#![forbid(unsafe_code)]

mod backend;
mod context;
mod filter;
mod functions;
mod pattern;
mod report;
mod stream;
mod wrapper;

pub use backend::{Access, Backend, Memory, Plain, create_temporary_file, temporary_directory};
pub use functions::contents::{read_file, read_on_include_path};
pub use functions::paths::publish;
pub use stream::{Stream, Traits};
pub use wrapper::{Opening, forget_statuses, open};

/// What the methods of `SplFileInfo` share with functions.
pub mod builtins {
    pub use crate::functions::handles::{flock, fpassthru, fstat, fwrite, not_negative, positive};
    pub use crate::functions::links::realpath;
    pub use crate::functions::status::*;
    pub use crate::stream::SEEK_SET;
    pub use crate::wrapper::open_directory;
}
