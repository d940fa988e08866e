//! Decimal arithmetic of any precision.

#![forbid(unsafe_code)]

mod decimal;
mod functions;
mod number;

use phpc_core::prelude::*;

php_extension!("bcmath");
