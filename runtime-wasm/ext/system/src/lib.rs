//! PHP's functions about itself and the system around it.

#![forbid(unsafe_code)]

mod credits;
mod databases;
mod error_log;
mod information;
mod server;
mod syslog;

pub use information::describe_extension;
