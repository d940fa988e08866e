//! Abbreviations and places of zones, from the tables that `data/generate.php` writes.

use std::sync::OnceLock;

use super::LocalType;

/// One meaning of an abbreviation.
pub struct Abbreviation {
    pub local: LocalType,
    zones: &'static str,
}

impl Abbreviation {
    /// The zones that have used it, the usual one first. A military letter has none.
    pub fn zones(&self) -> impl Iterator<Item = &'static str> {
        self.zones.split_ascii_whitespace()
    }

    /// The meanings of an abbreviation in any letter case, the usual one first.
    pub(crate) fn meanings(name: &[u8]) -> impl Iterator<Item = &'static Self> {
        let candidates = if name.contains(&b'/') { &[] } else { abbreviations() };
        candidates.iter().filter(|entry| entry.local.abbreviation.as_bytes().eq_ignore_ascii_case(name))
    }
}

pub fn abbreviations() -> &'static [Abbreviation] {
    static TABLE: OnceLock<Vec<Abbreviation>> = OnceLock::new();
    let parse = |line: &'static str| {
        let mut fields = line.splitn(4, ' ');
        let (abbreviation, offset, is_dst) = (fields.next()?, fields.next()?.parse().ok()?, fields.next()? == "1");
        Some(Abbreviation { local: LocalType { offset, is_dst, abbreviation }, zones: fields.next().unwrap_or("") })
    };
    TABLE.get_or_init(|| include_str!("../../data/abbreviations.txt").lines().filter_map(parse).collect())
}

/// The zone that stands for an offset in minutes, in standard time and in daylight saving time.
const TYPICAL_ZONES: [(Option<i64>, Option<i64>, &str); 27] = [
    (Some(-660), None, "Pacific/Apia"),
    (Some(-600), None, "Pacific/Honolulu"),
    (Some(-540), Some(-480), "America/Anchorage"),
    (Some(-480), Some(-420), "America/Los_Angeles"),
    (Some(-420), Some(-360), "America/Denver"),
    (Some(-360), Some(-300), "America/Chicago"),
    (Some(-300), Some(-240), "America/New_York"),
    (Some(-270), None, "America/Caracas"),
    (Some(-240), Some(-180), "America/Halifax"),
    (Some(-180), Some(-120), "America/Sao_Paulo"),
    (Some(-60), Some(0), "Atlantic/Azores"),
    (Some(0), Some(60), "Europe/London"),
    (Some(60), Some(120), "Europe/Paris"),
    (Some(120), Some(180), "Europe/Helsinki"),
    (Some(180), Some(240), "Europe/Moscow"),
    (Some(240), None, "Asia/Dubai"),
    (Some(300), None, "Asia/Karachi"),
    (None, Some(360), "Asia/Yekaterinburg"),
    (Some(330), None, "Asia/Kolkata"),
    (Some(345), None, "Asia/Katmandu"),
    (None, Some(420), "Asia/Novosibirsk"),
    (Some(420), Some(480), "Asia/Krasnoyarsk"),
    (Some(480), None, "Asia/Shanghai"),
    (Some(540), None, "Asia/Tokyo"),
    (None, Some(630), "Australia/Adelaide"),
    (Some(600), Some(660), "Australia/Melbourne"),
    (Some(720), Some(780), "Pacific/Auckland"),
];

/// A zone that uses an abbreviation, at that offset if there is one; failing that, a zone with that offset.
pub fn name_from_abbreviation(name: &[u8], offset: i64, is_dst: Option<bool>) -> Option<&'static str> {
    if name.eq_ignore_ascii_case(b"UTC") || name.eq_ignore_ascii_case(b"GMT") {
        return Some("UTC");
    }
    let exact = Abbreviation::meanings(name).find(|meaning| i64::from(meaning.local.offset) == offset);
    if let Some(meaning) = exact.or(Abbreviation::meanings(name).next()) {
        return meaning.zones().next();
    }
    let (is_dst, minutes) = (is_dst?, (offset % 60 == 0).then_some(offset / 60)?);
    TYPICAL_ZONES.iter().find(|zone| Some(minutes) == if is_dst { zone.1 } else { zone.0 }).map(|zone| zone.2)
}

pub struct Location {
    pub zone: &'static str,
    pub country: &'static str,
    pub latitude: f64,
    pub longitude: f64,
    pub comments: &'static str,
}

impl Location {
    pub const NOWHERE: Self = Self { zone: "", country: "??", latitude: -90.0, longitude: -180.0, comments: "" };
}

/// The zones that are not obsolete, by name.
pub fn locations() -> impl Iterator<Item = Location> {
    include_str!("../../data/locations.txt").lines().filter_map(|line| {
        let mut fields = line.splitn(5, ' ');
        let (zone, country) = (fields.next()?, fields.next()?);
        let mut degrees = |origin: f64| Some(f64::from(fields.next()?.parse::<u32>().ok()?) / 1e5 - origin);
        let (latitude, longitude) = (degrees(90.0)?, degrees(180.0)?);
        Some(Location { zone, country, latitude, longitude, comments: fields.next().unwrap_or("") })
    })
}
