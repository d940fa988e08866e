//! The functions that work on timestamps.

use phpc_core::prelude::*;
use phpc_datetime::zone::{LocalType, Rules};
use phpc_datetime::{Civil, Moment, Zone, calendar, parse};

use crate::record;
use crate::settings::{default_zone, time};

fn moment(timestamp: Option<i64>, zone: Zone) -> Moment {
    Moment::new(timestamp.unwrap_or_else(time), 0, zone)
}

/// A time in UTC, which the `gm` functions abbreviate as GMT.
fn in_greenwich(timestamp: Option<i64>) -> Moment {
    let local = LocalType { offset: 0, is_dst: false, abbreviation: "GMT" };
    Moment { local, ..moment(timestamp, Zone::Named(Rules::utc())) }
}

#[php_function("strtotime(string $datetime, ?int $baseTimestamp = null): int|false")]
fn strtotime(text: &[u8], base: Option<i64>) -> Option<i64> {
    let reading = parse::free(text);
    reading.problems.errors.is_empty().then(|| reading.resolve(&moment(base, default_zone())).timestamp)
}

#[php_function("date(string $format, ?int $timestamp = null): string")]
fn date(format: &[u8], timestamp: Option<i64>) -> Vec<u8> {
    moment(timestamp, default_zone()).format(format)
}

#[php_function("gmdate(string $format, ?int $timestamp = null): string")]
fn gmdate(format: &[u8], timestamp: Option<i64>) -> Vec<u8> {
    in_greenwich(timestamp).format(format)
}

#[php_function("idate(string $format, ?int $timestamp = null): int|false")]
fn idate(ctx: &mut Ctx, format: &[u8], timestamp: Option<i64>) -> Result<Option<i32>> {
    let problem = match *format {
        [letter] => match moment(timestamp, default_zone()).number(letter) {
            Some((number, _)) if !matches!(letter, b'u' | b'v') => return Ok(Some(number as i32)),
            _ => "Unrecognized date format token",
        },
        _ => "idate format is one char",
    };
    ctx.builtin_warning(problem).map(|()| None)
}

fn make_time(zone: Zone, hour: i64, [minute, second, month, day, year]: [Option<i64>; 5]) -> i64 {
    let now = moment(None, zone).civil;
    let year = match year.unwrap_or(now.year) {
        year @ 0..70 => year + 2000,
        year @ 70..=100 => year + 1900,
        year => year,
    };
    let (month, day) = (month.unwrap_or(now.month), day.unwrap_or(now.day));
    let (minute, second) = (minute.unwrap_or(now.minute), second.unwrap_or(now.second));
    Moment::from_civil(Civil { year, month, day, hour, minute, second, micro: 0 }, zone).timestamp
}

type Field = Option<i64>;

#[php_function(
    "mktime(int $hour, ?int $minute = null, ?int $second = null, ?int $month = null, ?int $day = null,
        ?int $year = null): int|false"
)]
fn mktime(hour: i64, minute: Field, second: Field, month: Field, day: Field, year: Field) -> i64 {
    make_time(default_zone(), hour, [minute, second, month, day, year])
}

#[php_function(
    "gmmktime(int $hour, ?int $minute = null, ?int $second = null, ?int $month = null, ?int $day = null,
        ?int $year = null): int|false"
)]
fn gmmktime(hour: i64, minute: Field, second: Field, month: Field, day: Field, year: Field) -> i64 {
    make_time(Zone::Offset(0), hour, [minute, second, month, day, year])
}

#[php_function("checkdate(int $month, int $day, int $year): bool")]
fn checkdate(month: i64, day: i64, year: i64) -> bool {
    (1..=32_767).contains(&year) && calendar::is_valid_date(year, month, day)
}

fn format_as_in_c(format: &[u8], moment: &Moment) -> Option<Vec<u8>> {
    phpc_datetime::strftime(moment, until_nul(format)).filter(|text| !text.is_empty())
}

#[php_function(
    r#"#[Deprecated(since: "8.1", message: "use IntlDateFormatter::format() instead")]
    strftime(string $format, ?int $timestamp = null): string|false"#
)]
fn strftime(format: &[u8], timestamp: Option<i64>) -> Option<Vec<u8>> {
    format_as_in_c(format, &moment(timestamp, default_zone()))
}

#[php_function(
    r#"#[Deprecated(since: "8.1", message: "use IntlDateFormatter::format() instead")]
    gmstrftime(string $format, ?int $timestamp = null): string|false"#
)]
fn gmstrftime(format: &[u8], timestamp: Option<i64>) -> Option<Vec<u8>> {
    format_as_in_c(format, &in_greenwich(timestamp))
}

#[php_function("localtime(?int $timestamp = null, bool $associative = false): array")]
fn localtime(timestamp: Option<i64>, associative: bool) -> Array {
    let Moment { civil, local, .. } = moment(timestamp, default_zone());
    let fields = record([
        ("tm_sec", civil.second.into()),
        ("tm_min", civil.minute.into()),
        ("tm_hour", civil.hour.into()),
        ("tm_mday", civil.day.into()),
        ("tm_mon", (civil.month - 1).into()),
        ("tm_year", (civil.year - 1900).into()),
        ("tm_wday", civil.weekday().into()),
        ("tm_yday", civil.day_of_year().into()),
        ("tm_isdst", i64::from(local.is_dst).into()),
    ]);
    if associative { fields } else { fields.into_values().into() }
}

#[php_function("getdate(?int $timestamp = null): array")]
fn getdate(timestamp: Option<i64>) -> Array {
    let Moment { civil, timestamp, .. } = moment(timestamp, default_zone());
    record([
        ("seconds", civil.second.into()),
        ("minutes", civil.minute.into()),
        ("hours", civil.hour.into()),
        ("mday", civil.day.into()),
        ("wday", civil.weekday().into()),
        ("mon", civil.month.into()),
        ("year", civil.year.into()),
        ("yday", civil.day_of_year().into()),
        ("weekday", civil.weekday_name().into()),
        ("month", civil.month_name().into()),
        ("0", timestamp.into()),
    ])
}
