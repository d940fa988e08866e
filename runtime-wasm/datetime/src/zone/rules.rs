//! The zones of the IANA database, each decoded from its TZif form (RFC 8536) when it is first used.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

pub use tzdb_data::VERSION;

use super::yearly::YearlyRule;
use crate::Civil;

/// A way of telling the time that holds between two transitions.
#[derive(Clone, Copy, PartialEq)]
pub struct LocalType {
    /// Seconds east of UTC, daylight saving included.
    pub offset: i32,
    pub is_dst: bool,
    pub abbreviation: &'static str,
}

pub struct Rules {
    pub name: &'static str,
    /// Big-endian timestamps in ascending order.
    transitions: &'static [[u8; 8]],
    /// For each transition, its place in `types`.
    type_indices: &'static [u8],
    types: Vec<LocalType>,
    /// What applies after the last transition.
    yearly: Option<YearlyRule>,
    /// The first transitions that it gives, worked out when one is first needed.
    computed: OnceLock<Vec<(i64, LocalType)>>,
    /// Where the last search of the listed transitions ended, and that of the computed ones.
    hints: [Hint; 2],
}

/// A program mostly asks about times that lie close together.
#[derive(Default)]
struct Hint(AtomicUsize);

impl Hint {
    fn partition_point<T>(&self, items: &[T], is_before: impl Fn(&T) -> bool) -> usize {
        let (before, after) = items.split_at(self.0.load(Relaxed));
        if before.last().is_none_or(&is_before) && after.first().is_none_or(|item| !is_before(item)) {
            return before.len();
        }
        let point = items.partition_point(is_before);
        self.0.store(point, Relaxed);
        point
    }
}

/// The zones decoded so far.
static DECODED: Mutex<Vec<&'static Rules>> = Mutex::new(Vec::new());

/// Every name, the obsolete ones too, in no particular order.
pub fn names() -> &'static [&'static str] {
    tzdb_data::TZ_NAMES
}

impl Rules {
    /// Finds a zone by its name in any letter case. It keeps the name as it is spelt here.
    pub fn find(name: &[u8]) -> Option<&'static Self> {
        let mut decoded = DECODED.lock().ok()?;
        if let Some(rules) = decoded.iter().find(|rules| rules.name.as_bytes() == name) {
            return Some(rules);
        }
        let data = tzdb_data::find_raw(name)?;
        let rules = Self::decode(String::from_utf8(name.into()).ok()?.leak(), data)?;
        decoded.push(Box::leak(Box::new(rules)));
        decoded.last().copied()
    }

    pub fn utc() -> &'static Self {
        Self::find(b"UTC").expect("the database has UTC")
    }

    fn decode(name: &'static str, mut data: &'static [u8]) -> Option<Self> {
        let mut block = |time_size: usize| {
            let counts = data.split_off(..44)?[20..].as_chunks().0;
            let [universal, standard, leaps, times, types, characters] =
                std::array::from_fn(|index| u32::from_be_bytes(counts[index]) as usize);
            let parts = [times * time_size, times, types * 6, characters].map(|size| data.split_off(..size));
            data.split_off(..leaps * (time_size + 4) + standard + universal)?;
            Some((parts[0]?, parts[1]?, parts[2]?, str::from_utf8(parts[3]?).ok()?))
        };
        // The first block is for readers of 32-bit times.
        block(4)?;
        let (times, type_indices, types, abbreviations) = block(8)?;
        let types = types.as_chunks::<6>().0.iter().map(|&[offset @ .., is_dst, start]| {
            let abbreviation = abbreviations.get(start.into()..)?.split('\0').next()?;
            Some(LocalType { offset: i32::from_be_bytes(offset), is_dst: is_dst != 0, abbreviation })
        });
        let yearly = YearlyRule::parse(str::from_utf8(data).ok()?.trim_ascii());
        Some(Self {
            name,
            transitions: times.as_chunks().0,
            type_indices,
            types: types.collect::<Option<_>>()?,
            yearly,
            computed: OnceLock::new(),
            hints: Default::default(),
        })
    }

    fn transition(&self, index: usize) -> (i64, LocalType) {
        (i64::from_be_bytes(self.transitions[index]), self.types[usize::from(self.type_indices[index])])
    }

    /// The last transition at or before a time, and what it changed to.
    pub fn at(&self, timestamp: i64) -> (i64, LocalType) {
        /// A rule's time of day may be a week off, and is local.
        const MAX_SHIFT: i64 = 9 * crate::calendar::SECONDS_PER_DAY;
        const COMPUTED: usize = 128;
        let passed = self.hints[0].partition_point(self.transitions, |time| i64::from_be_bytes(*time) <= timestamp);
        let Some(last) = passed.checked_sub(1).map(|index| self.transition(index)) else {
            return (i64::MIN, self.types[0]);
        };
        let Some(yearly) = self.yearly.as_ref().filter(|_| passed == self.transitions.len()) else { return last };
        let computed = self.computed.get_or_init(|| self.transitions_after(last.0).take(COMPUTED).collect());
        let passed = self.hints[1].partition_point(computed, |change| change.0 <= timestamp);
        if passed < computed.len() {
            return passed.checked_sub(1).map_or(last, |index| computed[index]);
        }
        let year = Civil::from_seconds(timestamp, 0).year;
        let has_come = |change: &(i64, LocalType)| change.0 <= timestamp && change.0 > last.0;
        // Only a change at the very start of the next year can have come.
        let latest =
            if Civil::from_seconds(timestamp.saturating_add(MAX_SHIFT), 0).year > year { year + 1 } else { year };
        (year - 1..=latest).rev().find_map(|year| yearly.changes(year).into_iter().rfind(has_come)).unwrap_or(last)
    }

    /// The transitions after a time, without end if the zone still has daylight saving.
    pub fn transitions_after(&self, timestamp: i64) -> impl Iterator<Item = (i64, LocalType)> {
        let listed = (0..self.transitions.len()).map(|index| self.transition(index));
        let from = listed.clone().next_back().map_or(timestamp, |last| last.0.max(timestamp));
        let years = Civil::from_seconds(from, 0).year..Civil::from_seconds(i64::MAX, 0).year;
        let computed = self.yearly.iter().flat_map(move |yearly| years.clone().flat_map(|year| yearly.changes(year)));
        listed.filter(move |change| change.0 > timestamp).chain(computed.filter(move |change| change.0 > from))
    }
}
