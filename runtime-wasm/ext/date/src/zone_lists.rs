//! What the time zone database holds.

use phpc_core::prelude::*;
use phpc_datetime::zone;

use crate::record;
use crate::time_zone::date_time_zone;

/// How the names in each group start, in the order of the groups' bits.
const GROUPS: [&str; 11] = [
    "Africa/",
    "America/",
    "Antarctica/",
    "Arctic/",
    "Asia/",
    "Atlantic/",
    "Australia/",
    "Europe/",
    "Indian/",
    "Pacific/",
    "UTC",
];

#[php_function("timezone_identifiers_list(int $timezoneGroup = DateTimeZone::ALL, ?string $countryCode = null): array")]
pub fn identifiers(ctx: &mut Ctx, groups: i64, country: Option<&[u8]>) -> Result<Array> {
    if groups == date_time_zone::ALL_WITH_BC {
        let mut names = zone::names().to_vec();
        names.sort_by_cached_key(|name| name.to_ascii_lowercase());
        return Ok(names.into_iter().map(Value::from).collect());
    }
    let country = country.filter(|code| code.len() == 2);
    if groups == date_time_zone::PER_COUNTRY && country.is_none() {
        let rule = "must be a two-letter ISO 3166-1 compatible country code when argument #1 ($timezoneGroup) is";
        return Err(ctx.argument_value_error(2, text!("{} DateTimeZone::PER_COUNTRY", rule)));
    }
    let places = zone::locations().filter(|place| match country {
        Some(code) if groups == date_time_zone::PER_COUNTRY => code == place.country.as_bytes(),
        _ => GROUPS.iter().enumerate().any(|(bit, start)| groups >> bit & 1 != 0 && place.zone.starts_with(start)),
    });
    Ok(places.map(|place| Value::from(place.zone)).collect())
}

#[php_function("timezone_abbreviations_list(): array")]
pub fn abbreviations(_: &mut Ctx) -> Array {
    let groups = zone::abbreviations().chunk_by(|one, other| one.local.abbreviation == other.local.abbreviation);
    let entries = groups.map(|meanings| {
        let mut uses = Array::new();
        for meaning in meanings {
            let (local, mut zones) = (meaning.local, meaning.zones());
            for zone in std::iter::once(zones.next()).chain(zones.map(Some)) {
                uses.push(record([
                    ("dst", local.is_dst.into()),
                    ("offset", local.offset.into()),
                    ("timezone_id", zone.into()),
                ]));
            }
        }
        (Key::from(Str::from(meanings[0].local.abbreviation).to_lowercase()), Value::from(uses))
    });
    entries.collect()
}

#[php_function("timezone_name_from_abbr(string $abbr, int $utcOffset = -1, int $isDST = -1): string|false")]
fn timezone_name_from_abbr(abbreviation: &[u8], offset: i64, is_dst: i64) -> Option<&'static str> {
    zone::name_from_abbreviation(abbreviation, offset, matches!(is_dst, 0 | 1).then_some(is_dst == 1))
}

/// As PHP writes it: 2026b is "2026.2".
#[php_function("timezone_version_get(): string")]
fn timezone_version_get() -> Str {
    let (year, letter) = zone::VERSION.as_bytes().split_at(4);
    text!("{}.{}", year, i64::from(letter[0] - b'a' + 1))
}
