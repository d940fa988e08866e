//! Floats drawn evenly from an interval, by Goualard's γ-section: all are a whole number of equal steps from the
//! end that is further from zero.

use phpc_core::prelude::*;

use crate::source::Source;

#[derive(Clone, Copy)]
pub struct End {
    pub at: f64,
    pub is_closed: bool,
}

/// The steps that it takes to cover the interval, corrected for the rounding of the division.
fn steps_between(min: f64, max: f64, step: f64) -> u64 {
    let steps = max / step - min / step;
    let error =
        if min.abs() <= max.abs() { -min / step - (steps - max / step) } else { max / step - (steps + min / step) };
    steps.ceil() as u64 + u64::from(steps == steps.ceil() && error > 0.0)
}

/// `None` if the interval holds no float.
pub fn draw(ctx: &mut Ctx, source: &mut impl Source, min: End, max: End) -> Result<Option<f64>> {
    let (far, near, step) = if min.at.abs() > max.at.abs() {
        (min, max, min.at.next_up() - min.at)
    } else {
        (max, min, max.at.next_down() - max.at)
    };
    let (first, steps) = (u64::from(!far.is_closed), steps_between(min.at, max.at, step.abs()));
    let Some(choices) = steps.checked_sub(first + u64::from(!near.is_closed)) else { return Ok(None) };
    let taken = first + source.bounded(ctx, choices, 8)?;
    // Working in quarters keeps the widest intervals from overflowing.
    Ok(Some(if taken == steps {
        near.at
    } else {
        4.0 * (far.at / 4.0 + (taken / 4) as f64 * step) + (taken % 4) as f64 * step
    }))
}
