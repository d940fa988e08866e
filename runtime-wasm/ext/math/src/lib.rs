//! PHP's mathematical functions.

#![forbid(unsafe_code)]

mod arithmetic;
mod bases;
mod rounding;
mod transcendental;

pub use rounding::rounding_of;
