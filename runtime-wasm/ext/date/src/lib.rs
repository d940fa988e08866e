//! PHP's date extension, on the computations in `phpc-datetime`.

#![forbid(unsafe_code)]

mod creating;
mod date_time;
mod editing;
mod functions;
mod interval;
mod parsing;
mod period;
mod settings;
mod state;
mod sun;
mod time_zone;
mod zone_lists;

use phpc_core::prelude::*;
pub use settings::{default_zone, now};

php_extension!("date");

php_classes! {
    "#[StrictProperties] class DateError extends Error {}",
    "#[StrictProperties] class DateObjectError extends DateError {}",
    "#[StrictProperties] class DateRangeError extends DateError {}",
    "#[StrictProperties] class DateException extends Exception {}",
    "#[StrictProperties] class DateInvalidTimeZoneException extends DateException {}",
    "#[StrictProperties] class DateInvalidOperationException extends DateException {}",
    "#[StrictProperties] class DateMalformedStringException extends DateException {}",
    "#[StrictProperties] class DateMalformedIntervalStringException extends DateException {}",
    "#[StrictProperties] class DateMalformedPeriodStringException extends DateException {}",
}

/// Reports a failure in the way of the running builtin: a method throws, and a function warns.
fn complain(ctx: &mut Ctx, class: &'static BuiltinClass, message: Str) -> Result<()> {
    if ctx.frame().scope().is_none() {
        return ctx.builtin_warning(message);
    }
    Err(ctx.throw(class, text!("{}(): {}", ctx.builtin_name(), message)))
}

/// An array with string keys.
fn record<const N: usize>(fields: [(&str, Value); N]) -> Array {
    fields.into_iter().map(|(name, value)| (Key::from(name), value)).collect()
}
