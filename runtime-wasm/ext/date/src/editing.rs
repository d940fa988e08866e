//! What a date tells and how it changes. Each function is also a method of `DateTime` and `DateTimeImmutable`.

use phpc_core::object;
use phpc_core::prelude::*;
use phpc_datetime::{Civil, Moment, calendar, parse};

use crate::date_time::DATE_TIME_IMMUTABLE;
use crate::interval::{DATE_INTERVAL, Span};
use crate::time_zone::DATE_TIME_ZONE;
use crate::{
    DATE_INVALID_OPERATION_EXCEPTION, DATE_MALFORMED_STRING_EXCEPTION, DATE_RANGE_ERROR, complain, parsing, state,
};

fn moment(ctx: &mut Ctx, date: &Object) -> Result<Moment> {
    state::get(ctx, date)
}

/// Changes a `DateTime`, or a clone of a `DateTimeImmutable`.
fn edit(ctx: &mut Ctx, date: &Object, change: impl FnOnce(&mut Ctx, Moment) -> Result<Moment>) -> Result<Object> {
    let date = if date.is_a(&DATE_TIME_IMMUTABLE) { object::duplicate(ctx, date)? } else { date.clone() };
    let before = moment(ctx, &date)?;
    state::set(&date, change(ctx, before)?);
    Ok(date)
}

#[php_function("date_format(DateTimeInterface $object, string $format): string")]
pub fn format(ctx: &mut Ctx, date: &Object, format: &[u8]) -> Result<Vec<u8>> {
    Ok(moment(ctx, date)?.format(format))
}

#[php_function("date_timezone_get(DateTimeInterface $object): DateTimeZone|false")]
pub fn timezone(ctx: &mut Ctx, date: &Object) -> Result<Object> {
    Ok(state::wrap(&DATE_TIME_ZONE, moment(ctx, date)?.zone))
}

#[php_function("date_offset_get(DateTimeInterface $object): int")]
pub fn offset(ctx: &mut Ctx, date: &Object) -> Result<i32> {
    Ok(moment(ctx, date)?.local.offset)
}

#[php_function("date_timestamp_get(DateTimeInterface $object): int")]
pub fn timestamp(ctx: &mut Ctx, date: &Object) -> Result<i64> {
    Ok(moment(ctx, date)?.timestamp)
}

pub fn microsecond(ctx: &mut Ctx, date: &Object) -> Result<i64> {
    Ok(moment(ctx, date)?.civil.micro)
}

#[php_function(
    "date_diff(DateTimeInterface $baseObject, DateTimeInterface $targetObject, bool $absolute = false): DateInterval"
)]
pub fn diff(ctx: &mut Ctx, base: &Object, target: &Object, absolute: bool) -> Result<Object> {
    let mut interval = moment(ctx, base)?.until(&moment(ctx, target)?);
    interval.inverted &= !absolute;
    Ok(state::wrap(&DATE_INTERVAL, Span::by_the_clock(interval)))
}

#[php_function("date_modify(DateTime $object, string $modifier): DateTime|false")]
pub fn modify(ctx: &mut Ctx, date: &Object, text: &[u8]) -> Result<Option<Object>> {
    let reading = parse::free(text);
    let date = edit(ctx, date, |ctx, moment| match parsing::remember(&reading) {
        Some(error) => complain(ctx, &DATE_MALFORMED_STRING_EXCEPTION, parsing::failure(text, error)).map(|()| moment),
        None => Ok(reading.modify(&moment)),
    })?;
    Ok(reading.problems.errors.is_empty().then_some(date))
}

#[php_function("date_add(DateTime $object, DateInterval $interval): DateTime")]
pub fn add(ctx: &mut Ctx, date: &Object, interval: &Object) -> Result<Object> {
    edit(ctx, date, |ctx, moment| {
        state::get(ctx, interval).map(|span: Span| moment.add(&span.interval, span.is_real_time))
    })
}

#[php_function("date_sub(DateTime $object, DateInterval $interval): DateTime")]
pub fn sub(ctx: &mut Ctx, date: &Object, interval: &Object) -> Result<Object> {
    edit(ctx, date, |ctx, moment| {
        let span: Span = state::get(ctx, interval)?;
        if span.interval.is_special() {
            let message = "Only non-special relative time specifications are supported for subtraction";
            return complain(ctx, &DATE_INVALID_OPERATION_EXCEPTION, message.into()).map(|()| moment);
        }
        Ok(moment.subtract(&span.interval, span.is_real_time))
    })
}

#[php_function("date_timezone_set(DateTime $object, DateTimeZone $timezone): DateTime")]
pub fn set_timezone(ctx: &mut Ctx, date: &Object, zone: &Object) -> Result<Object> {
    edit(ctx, date, |ctx, moment| Ok(moment.in_zone(state::get(ctx, zone)?)))
}

#[php_function(
    "date_time_set(DateTime $object, int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTime"
)]
pub fn set_time(ctx: &mut Ctx, date: &Object, hour: i64, minute: i64, second: i64, micro: i64) -> Result<Object> {
    edit(ctx, date, |_, moment| Ok(moment.with_civil(Civil { hour, minute, second, micro, ..moment.civil })))
}

#[php_function("date_date_set(DateTime $object, int $year, int $month, int $day): DateTime")]
pub fn set_date(ctx: &mut Ctx, date: &Object, year: i64, month: i64, day: i64) -> Result<Object> {
    edit(ctx, date, |_, moment| Ok(moment.with_civil(Civil { year, month, day, ..moment.civil })))
}

#[php_function("date_isodate_set(DateTime $object, int $year, int $week, int $dayOfWeek = 1): DateTime")]
pub fn set_iso_date(ctx: &mut Ctx, date: &Object, year: i64, week: i64, day: i64) -> Result<Object> {
    set_date(ctx, date, year, 1, calendar::iso_week_offset(year, week, day).wrapping_add(1))
}

#[php_function("date_timestamp_set(DateTime $object, int $timestamp): DateTime")]
pub fn set_timestamp(ctx: &mut Ctx, date: &Object, timestamp: i64) -> Result<Object> {
    edit(ctx, date, |_, moment| Ok(Moment::new(timestamp, 0, moment.zone)))
}

pub fn set_microsecond(ctx: &mut Ctx, date: &Object, micro: i64) -> Result<Object> {
    if !(0..calendar::MICROS_PER_SECOND).contains(&micro) {
        return Err(ctx.argument_error(&DATE_RANGE_ERROR, 1, text!("must be between 0 and 999999, {} given", micro)));
    }
    edit(ctx, date, |_, moment| Ok(Moment::new(moment.timestamp, micro, moment.zone)))
}
