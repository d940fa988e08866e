//! Random numbers, with PHP's sequence for each seed.

#![forbid(unsafe_code)]

mod classes;
mod engines;
mod floats;
mod functions;
mod randomizer;
mod source;

use phpc_core::prelude::*;

php_extension!("random");

php_constants! {
    const MT_RAND_MT19937: i64 = 0;
    #[php(deprecated(since = "8.3", message = "as it uses a biased non-standard variant of Mt19937"))]
    const MT_RAND_PHP: i64 = 1;
}

php_classes! {
    "#[StrictProperties] class Random\\RandomError extends Error {}",
    "#[StrictProperties] class Random\\BrokenRandomEngineError extends Random\\RandomError {}",
    "#[StrictProperties] class Random\\RandomException extends Exception {}",
}
