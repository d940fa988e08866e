//! PHP's string functions. Strings are bytes, and letter case is ASCII's.

#![forbid(unsafe_code)]

mod building;
mod byte_set;
mod case;
mod characters;
mod comparison;
pub mod csv;
mod escaping;
mod hebrew;
mod increment;
mod layout;
mod locale;
mod paths;
mod phonetics;
mod replacing;
pub mod scan;
mod searching;
mod similarity;
mod slicing;
mod splitting;
mod translation;
mod trimming;
mod unique;
pub mod utf8;
mod versions;

pub use characters::to_hex;
pub use comparison::{equal_in_constant_time, natural_compare};
pub use escaping::addslashes;
pub use locale::is_locale_utf8;
pub use paths::{base_name, directory_name};
