//! Running other programs, which only `phpc` allows, and only outside a sandbox.

#![forbid(unsafe_code)]

mod child;
mod mail;
mod opening;
mod quoting;
mod shell;

pub use mail::mail;
