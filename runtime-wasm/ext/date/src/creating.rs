//! The ways to make a `DateTime` or `DateTimeImmutable`.

use phpc_core::prelude::*;
use phpc_datetime::{Moment, Reading, Zone, parse};

use crate::date_time::{DATE_TIME, DATE_TIME_IMMUTABLE};
use crate::settings::{default_zone, now};
use crate::state::{self, called_class};
use crate::{DATE_MALFORMED_STRING_EXCEPTION, DATE_RANGE_ERROR, parsing};

/// The time that a reading names, in a zone that it may override.
pub fn resolve(reading: &Reading, zone: Option<Zone>) -> Option<Moment> {
    let own_zone = reading.zone.filter(|zone| matches!(zone, Zone::Named(_)));
    parsing::remember(reading).is_none().then(|| reading.resolve(&now(zone.or(own_zone).unwrap_or_else(default_zone))))
}

fn resolve_in(ctx: &mut Ctx, reading: &Reading, zone: Option<&Object>) -> Result<Option<Moment>> {
    match zone.map(state::peek::<Zone>) {
        Some(None) if reading.problems.errors.is_empty() => {
            Err(ctx.error("The DateTimeZone object has not been correctly initialized by its constructor"))
        }
        zone => Ok(resolve(reading, zone.flatten())),
    }
}

fn read(text: &[u8]) -> Reading {
    if matches!(text, b"" | b"now") { Reading::default() } else { parse::free(text) }
}

pub fn construct(ctx: &mut Ctx, this: &Object, text: &[u8], zone: Option<&Object>) -> Result<()> {
    let reading = read(text);
    let Some(moment) = resolve_in(ctx, &reading, zone)? else {
        return Err(ctx.throw(&DATE_MALFORMED_STRING_EXCEPTION, parsing::failure(text, &reading.problems.errors[0])));
    };
    state::set(this, moment);
    Ok(())
}

fn create(ctx: &mut Ctx, class: Class, reading: &Reading, zone: Option<&Object>) -> Result<Option<Object>> {
    resolve_in(ctx, reading, zone)?.map(|moment| state::instantiate(ctx, class, moment)).transpose()
}

#[php_function(r#"date_create(string $datetime = "now", ?DateTimeZone $timezone = null): DateTime|false"#)]
fn date_create(ctx: &mut Ctx, text: &[u8], zone: Option<&Object>) -> Result<Option<Object>> {
    create(ctx, DATE_TIME.class(), &read(text), zone)
}

#[php_function(
    r#"date_create_immutable(string $datetime = "now", ?DateTimeZone $timezone = null): DateTimeImmutable|false"#
)]
fn date_create_immutable(ctx: &mut Ctx, text: &[u8], zone: Option<&Object>) -> Result<Option<Object>> {
    create(ctx, DATE_TIME_IMMUTABLE.class(), &read(text), zone)
}

#[php_function(
    "date_create_from_format(string $format, path $datetime, ?DateTimeZone $timezone = null): DateTime|false"
)]
fn date_create_from_format(ctx: &mut Ctx, format: &[u8], text: &[u8], zone: Option<&Object>) -> Result<Option<Object>> {
    create(ctx, DATE_TIME.class(), &parse::formatted(format, text), zone)
}

#[php_function(
    "date_create_immutable_from_format(string $format, path $datetime, ?DateTimeZone $timezone = null):
        DateTimeImmutable|false"
)]
fn immutable_from_format(ctx: &mut Ctx, format: &[u8], text: &[u8], zone: Option<&Object>) -> Result<Option<Object>> {
    create(ctx, DATE_TIME_IMMUTABLE.class(), &parse::formatted(format, text), zone)
}

pub fn from_format(ctx: &mut Ctx, format: &[u8], text: &[u8], zone: Option<&Object>) -> Result<Option<Object>> {
    create(ctx, called_class(ctx), &parse::formatted(format, text), zone)
}

pub fn from_other(ctx: &mut Ctx, other: &Object) -> Result<Object> {
    let moment: Moment = state::get(ctx, other)?;
    state::instantiate(ctx, called_class(ctx), moment)
}

pub fn from_timestamp(ctx: &mut Ctx, timestamp: &Value) -> Result<Object> {
    let (seconds, micro) = match *timestamp {
        Value::Float(number) if phpc_core::convert::float::fits_int(number) => {
            (number as i64, (number.fract() * 1e6).round() as i64)
        }
        Value::Float(number) => {
            let mut message = text!("must be a finite number between {} and {}.999999, ", i64::MIN, i64::MAX);
            phpc_core::convert::float::append(&mut message, number, 6);
            if number.is_finite() {
                message.make_mut().make_ascii_lowercase();
            }
            return Err(ctx.argument_error(&DATE_RANGE_ERROR, 1, text!("{} given", message)));
        }
        _ => (timestamp.to_int(ctx)?, 0),
    };
    state::instantiate(ctx, called_class(ctx), Moment::new(seconds, micro, Zone::Offset(0)))
}
