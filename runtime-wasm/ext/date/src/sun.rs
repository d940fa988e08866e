//! Sunrise, sunset and twilight.

use phpc_core::prelude::*;
use phpc_datetime::Moment;
use phpc_datetime::sun::{Crossing, Day};

use crate::settings::default_zone;

php_constants! {
    #[php(deprecated(since = "8.4", message = "as date_sunrise() and date_sunset() were deprecated in 8.1"))]
    const SUNFUNCS_RET_TIMESTAMP: i64 = 0;
    #[php(deprecated(since = "8.4", message = "as date_sunrise() and date_sunset() were deprecated in 8.1"))]
    const SUNFUNCS_RET_STRING: i64 = 1;
    #[php(deprecated(since = "8.4", message = "as date_sunrise() and date_sunset() were deprecated in 8.1"))]
    const SUNFUNCS_RET_DOUBLE: i64 = 2;
}

ini_settings! {
    static LATITUDE = "date.default_latitude", "31.7667", extension = "date";
    static LONGITUDE = "date.default_longitude", "35.2333", extension = "date";
    static SUNRISE_ZENITH = "date.sunrise_zenith", "90.833333", extension = "date";
    static SUNSET_ZENITH = "date.sunset_zenith", "90.833333", extension = "date";
}

type Degrees = Option<f64>;

fn rise_or_set(
    ctx: &mut Ctx,
    is_rise: bool,
    timestamp: i64,
    form: i64,
    angles: [Degrees; 3],
    offset: Option<f64>,
) -> Result<Value> {
    if !(SUNFUNCS_RET_TIMESTAMP..=SUNFUNCS_RET_DOUBLE).contains(&form) {
        let forms = "SUNFUNCS_RET_TIMESTAMP, SUNFUNCS_RET_STRING, or SUNFUNCS_RET_DOUBLE";
        return Err(ctx.argument_value_error(2, text!("must be one of {}", forms)));
    }
    let defaults = [&LATITUDE, &LONGITUDE, if is_rise { &SUNRISE_ZENITH } else { &SUNSET_ZENITH }];
    let [latitude, longitude, zenith] = std::array::from_fn(|index| {
        angles[index].unwrap_or_else(|| phpc_core::convert::numeric::to_float(&defaults[index].text()))
    });
    let day = Day::new(&Moment::new(timestamp, 0, default_zone()).civil, latitude, longitude);
    let Crossing::At { rise, set } = day.crossing(90.0 - zenith - day.radius) else { return Ok(false.into()) };
    let in_utc = if is_rise { rise } else { set };
    // PHP's default is the zone's offset at the epoch, in whole hours.
    let hours = in_utc + offset.unwrap_or_else(|| (default_zone().at(0).offset / 3600).into());
    let hours = if (0.0..=24.0).contains(&hours) { hours } else { hours - (hours / 24.0).floor() * 24.0 };
    Ok(match form {
        SUNFUNCS_RET_TIMESTAMP if in_utc.is_finite() => day.timestamp(in_utc).into(),
        _ if !(0.0..=24.0).contains(&hours) => false.into(),
        SUNFUNCS_RET_DOUBLE => hours.into(),
        _ => format!("{:02}:{:02}", hours as u8, (60.0 * hours.fract()) as u8).into(),
    })
}

#[php_function(
    r#"#[Deprecated(since: "8.1", message: "use date_sun_info() instead")]
    date_sunrise(int $timestamp, int $returnFormat = SUNFUNCS_RET_STRING, ?float $latitude = null,
        ?float $longitude = null, ?float $zenith = null, ?float $utcOffset = null): string|int|float|false"#
)]
fn date_sunrise(
    ctx: &mut Ctx,
    time: i64,
    form: i64,
    north: Degrees,
    east: Degrees,
    zenith: Degrees,
    offset: Option<f64>,
) -> Result<Value> {
    rise_or_set(ctx, true, time, form, [north, east, zenith], offset)
}

#[php_function(
    r#"#[Deprecated(since: "8.1", message: "use date_sun_info() instead")]
    date_sunset(int $timestamp, int $returnFormat = SUNFUNCS_RET_STRING, ?float $latitude = null,
        ?float $longitude = null, ?float $zenith = null, ?float $utcOffset = null): string|int|float|false"#
)]
fn date_sunset(
    ctx: &mut Ctx,
    time: i64,
    form: i64,
    north: Degrees,
    east: Degrees,
    zenith: Degrees,
    offset: Option<f64>,
) -> Result<Value> {
    rise_or_set(ctx, false, time, form, [north, east, zenith], offset)
}

#[php_function("date_sun_info(int $timestamp, float $latitude, float $longitude): array")]
fn date_sun_info(ctx: &mut Ctx, timestamp: i64, latitude: f64, longitude: f64) -> Result<Array> {
    if let Some(index) = [latitude, longitude].iter().position(|angle| !angle.is_finite()) {
        return Err(ctx.argument_value_error(index + 2, "must be finite"));
    }
    let day = Day::new(&Moment::new(timestamp, 0, default_zone()).civil, latitude, longitude);
    let add = |info: &mut Array, names: [Str; 2], altitude| {
        let times: [Value; 2] = match day.crossing(altitude) {
            Crossing::At { rise, set } => [rise, set].map(|hours| day.timestamp(hours).into()),
            Crossing::AlwaysAbove => [true.into(), true.into()],
            Crossing::AlwaysBelow => [false.into(), false.into()],
        };
        names.into_iter().zip(times).for_each(|(name, time)| info.insert(name, time));
    };
    let mut info = Array::new();
    add(&mut info, ["sunrise".into(), "sunset".into()], -35.0 / 60.0 - day.radius);
    info.insert("transit", day.timestamp(day.transit));
    for (kind, altitude) in [("civil", -6.0), ("nautical", -12.0), ("astronomical", -18.0)] {
        add(&mut info, ["begin", "end"].map(|event| text!("{}_twilight_{}", kind, event)), altitude);
    }
    Ok(info)
}
