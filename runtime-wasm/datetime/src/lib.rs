//! Dates, time zones and intervals, read, computed and written as PHP does. The crate knows nothing of PHP's values.
//!
//! Text is read into a [`Reading`], whose gaps are filled from a base time to give a [`Moment`]. As in PHP, arithmetic
//! on absurd years wraps around.

#![forbid(unsafe_code)]

pub mod calendar;
mod difference;
pub mod format;
mod interval;
mod moment;
pub mod parse;
mod strftime;
pub mod sun;
pub mod zone;

pub use calendar::Civil;
pub use interval::{Anchor, Interval, Special, Weekday};
pub use moment::Moment;
pub use parse::Reading;
pub use strftime::strftime;
pub use zone::Zone;
