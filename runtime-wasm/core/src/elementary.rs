//! Powers, logarithms and trigonometry that are wrong by little more than the final rounding, as those of the C library
//! under PHP are. Rust's are wrong in the last digit of up to one result in ten, which `var_dump` and JSON show, and
//! the correctly rounded crates would add their tables to every program that has a `+`.
//!
//! Each function reduces its argument with a small table, which is computed here at compile time, and sums a short
//! Taylor series. Arguments that are extreme, or not numbers, are left to Rust's functions.

mod exponential;
mod trigonometric;
mod wide;

pub use exponential::{exp, ln, log2, log10, pow};
pub use trigonometric::{acos, asin, atan2, cos, hypot, sin, tan};

/// The polynomial with these coefficients, lowest first.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    coefficients[..N - 1].iter().rfold(coefficients[N - 1], |sum, coefficient| sum * x + coefficient)
}
