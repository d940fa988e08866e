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

pub use backend::{Backend, Plain};
pub use functions::contents::read_file;
pub use stream::Stream;
pub use wrapper::{Opening, open};
