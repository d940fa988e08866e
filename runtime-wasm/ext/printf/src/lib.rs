//! The functions that follow a format string: `printf`, `sscanf`, `pack` and their kin.

#![forbid(unsafe_code)]

mod decimal;
mod format;
mod grouping;
mod pack;
mod scan;
mod unpack;

pub use format::format;
pub use scan::scan;
