//! `DateTimeZone`.

use phpc_core::prelude::*;
use phpc_datetime::zone::{self, LocalType, Location};
use phpc_datetime::{Moment, Zone, parse};

use crate::state::{self, Content, date_class};
use crate::{DATE_EXCEPTION, DATE_INVALID_TIME_ZONE_EXCEPTION, DATE_OBJECT_ERROR, complain, record, zone_lists};

const PHP_INT_MIN: i64 = i64::MIN;

fn find(name: &[u8]) -> Result<Zone, Str> {
    match parse::zone(name) {
        (Some(Zone::Offset(offset)), _) if offset.abs() >= 100 * 3600 => {
            Err(text!("Timezone offset is out of range ({})", name))
        }
        (Some(zone), []) => Ok(zone),
        _ => Err(text!("Unknown or bad timezone ({})", name)),
    }
}

impl Content for Zone {
    const FIELDS: &[&str] = &["timezone_type", "timezone"];

    fn fields(&self, _: &mut Ctx) -> Result<Array> {
        Ok(record([("timezone_type", self.kind().into()), ("timezone", self.name().into())]))
    }

    fn from_fields(_: &mut Ctx, fields: &Array) -> Result<Option<Self>> {
        Ok(match (fields.get_bytes("timezone_type"), fields.get_bytes("timezone")) {
            (Some(Value::Int(1..=3)), Some(Value::Str(name))) => find(name).ok(),
            _ => None,
        })
    }

    fn compare(ctx: &mut Ctx, left: Option<&Self>, right: Option<&Self>) -> Result<Option<i32>> {
        match left.zip(right) {
            Some((left, right)) if left.kind() == right.kind() => Ok(Some((left.name() != right.name()).into())),
            Some(_) => Err(ctx.throw(&DATE_EXCEPTION, "Cannot compare two different kinds of DateTimeZone objects")),
            None => Err(ctx.throw(&DATE_OBJECT_ERROR, "Trying to compare uninitialized DateTimeZone objects")),
        }
    }
}

fn open(ctx: &mut Ctx, name: &[u8]) -> Result<Option<Zone>> {
    find(name).map(Some).or_else(|message| complain(ctx, &DATE_INVALID_TIME_ZONE_EXCEPTION, message).map(|()| None))
}

#[php_function("timezone_open(path $timezone): DateTimeZone|false")]
fn timezone_open(ctx: &mut Ctx, name: &[u8]) -> Result<Option<Object>> {
    Ok(open(ctx, name)?.map(|zone| state::wrap(&DATE_TIME_ZONE, zone)))
}

#[php_function("timezone_name_get(DateTimeZone $object): string")]
fn name(ctx: &mut Ctx, zone: &Object) -> Result<Vec<u8>> {
    Ok(state::get::<Zone>(ctx, zone)?.name())
}

#[php_function("timezone_offset_get(DateTimeZone $object, DateTimeInterface $datetime): int")]
fn offset(ctx: &mut Ctx, zone: &Object, date: &Object) -> Result<i32> {
    Ok(state::get::<Zone>(ctx, zone)?.at(state::get::<Moment>(ctx, date)?.timestamp).offset)
}

#[php_function(
    "timezone_transitions_get(DateTimeZone $object, int $timestampBegin = PHP_INT_MIN,
        int $timestampEnd = 2147483647): array|false"
)]
fn transitions(ctx: &mut Ctx, zone: &Object, begin: i64, end: i64) -> Result<Option<Array>> {
    let Zone::Named(rules) = state::get(ctx, zone)? else { return Ok(None) };
    let describe = |(timestamp, local): (i64, LocalType)| {
        Value::Array(record([
            ("ts", timestamp.into()),
            ("time", Moment::new(timestamp, 0, Zone::Offset(0)).format(br"x-m-d\TH:i:sP").into()),
            ("offset", local.offset.into()),
            ("isdst", local.is_dst.into()),
            ("abbr", local.abbreviation.into()),
        ]))
    };
    let changes = rules.transitions_after(begin).take_while(|change| change.0 < end);
    Ok(Some(std::iter::once((begin, rules.at(begin).1)).chain(changes).map(describe).collect()))
}

#[php_function("timezone_location_get(DateTimeZone $object): array|false")]
fn location(ctx: &mut Ctx, zone: &Object) -> Result<Option<Array>> {
    let Zone::Named(rules) = state::get(ctx, zone)? else { return Ok(None) };
    let place =
        zone::locations().find(|place| place.zone.eq_ignore_ascii_case(rules.name)).unwrap_or(Location::NOWHERE);
    Ok(Some(record([
        ("country_code", place.country.into()),
        ("latitude", place.latitude.into()),
        ("longitude", place.longitude.into()),
        ("comments", place.comments.into()),
    ])))
}

date_class!(
    "class DateTimeZone {
        const int AFRICA = 1;
        const int AMERICA = 2;
        const int ANTARCTICA = 4;
        const int ARCTIC = 8;
        const int ASIA = 16;
        const int ATLANTIC = 32;
        const int AUSTRALIA = 64;
        const int EUROPE = 128;
        const int INDIAN = 256;
        const int PACIFIC = 512;
        const int UTC = 1024;
        const int ALL = 2047;
        const int ALL_WITH_BC = 4095;
        const int PER_COUNTRY = 4096;
    }", date_time_zone, Zone, "static __set_state(array $array): tentative DateTimeZone", {
    #[php_method("__construct(path $timezone)")]
    fn construct(ctx: &mut Ctx, this: &Object, name: &[u8]) -> Result<()> {
        open(ctx, name)?.into_iter().for_each(|zone| state::set(this, zone));
        Ok(())
    }

    #[php_method("getName(): tentative string")]
    use super::name;
    #[php_method("getOffset(DateTimeInterface $datetime): tentative int")]
    use super::offset;
    #[php_method("getTransitions(int $timestampBegin = PHP_INT_MIN, int $timestampEnd = 2147483647): tentative array|false")]
    use super::transitions;
    #[php_method("getLocation(): tentative array|false")]
    use super::location;
    #[php_method("static listAbbreviations(): tentative array")]
    use zone_lists::abbreviations;
    #[php_method("static listIdentifiers(int $timezoneGroup = DateTimeZone::ALL, ?string $countryCode = null): tentative array")]
    use zone_lists::identifiers;
} {});
