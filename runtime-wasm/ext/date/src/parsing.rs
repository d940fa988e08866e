//! What reading a date found, as PHP reports it.

use std::cell::RefCell;

use phpc_core::prelude::*;
use phpc_datetime::parse::{self, Problem, Problems};
use phpc_datetime::{Anchor, Interval, Reading, Special, Zone};

use crate::record;

static LAST_PROBLEMS: Global<RefCell<Option<Problems>>> = Global::new(RefCell::new(None));

/// Keeps a reading's problems for `getLastErrors`, and gives its first error.
pub fn remember(reading: &Reading) -> Option<&Problem> {
    let Problems { warnings, errors } = &reading.problems;
    LAST_PROBLEMS.replace((warnings.len() + errors.len() > 0).then(|| reading.problems.clone()));
    errors.first()
}

/// As in `(text) at position 0 (t)`.
pub fn locate(text: &[u8], problem: &Problem) -> Str {
    text!(
        "({}) at position {} ({})",
        until_nul(text),
        problem.position,
        [if problem.byte == 0 { b' ' } else { problem.byte }]
    )
}

pub fn failure(text: &[u8], problem: &Problem) -> Str {
    text!("Failed to parse time string {}: {}", locate(text, problem), problem.message)
}

fn add_problems(out: &mut Array, problems: &Problems) {
    for (kind, list) in [("warning", &problems.warnings), ("error", &problems.errors)] {
        let messages: Array =
            list.iter().map(|problem| (Key::from(problem.position), problem.message.into())).collect();
        out.insert(text!("{}_count", kind), list.len());
        out.insert(text!("{}s", kind), messages);
    }
}

#[php_function("date_get_last_errors(): array|false")]
pub fn last_errors(_: &mut Ctx) -> Option<Array> {
    let mut out = Array::new();
    add_problems(&mut out, LAST_PROBLEMS.borrow().as_ref()?);
    Some(out)
}

fn describe(reading: &Reading) -> Array {
    let or_false = |field: Option<i64>| field.map_or(false.into(), Value::Int);
    let mut out = record([
        ("year", or_false(reading.year)),
        ("month", or_false(reading.month)),
        ("day", or_false(reading.day)),
        ("hour", or_false(reading.hour)),
        ("minute", or_false(reading.minute)),
        ("second", or_false(reading.second)),
        ("fraction", reading.micro.map_or(false.into(), |micro| Value::Float(micro as f64 / 1e6))),
    ]);
    add_problems(&mut out, &reading.problems);
    out.insert("is_localtime", reading.names_zone);
    if reading.names_zone {
        out.insert("zone_type", reading.zone.map_or(0, |zone| zone.kind()));
    }
    match reading.zone {
        Some(Zone::Named(rules)) => {
            if rules.name == "UTC" {
                out.insert("tz_abbr", rules.name);
            }
            out.insert("tz_id", rules.name);
        }
        Some(zone) => {
            let local = zone.at(0);
            out.insert("zone", local.offset - 3600 * i32::from(local.is_dst));
            out.insert("is_dst", local.is_dst);
            if !local.abbreviation.is_empty() {
                out.insert("tz_abbr", local.abbreviation);
            }
        }
        None => {}
    }
    if let Some(relative) = &reading.relative {
        out.insert("relative", describe_relative(relative));
    }
    out
}

fn describe_relative(relative: &Interval) -> Array {
    let amount = relative.amount;
    let mut out = record([
        ("year", amount.year.into()),
        ("month", amount.month.into()),
        ("day", amount.day.into()),
        ("hour", amount.hour.into()),
        ("minute", amount.minute.into()),
        ("second", amount.second.into()),
    ]);
    if relative.has_weekday {
        out.insert("weekday", relative.weekday.number);
    }
    if let Some(Special::WorkingDays(count)) = relative.special {
        out.insert("weekdays", count);
    }
    match relative.anchor {
        Some(Anchor::FirstDayOfMonth) => out.insert("first_day_of_month", true),
        Some(Anchor::LastDayOfMonth) => out.insert("last_day_of_month", true),
        None => {}
    }
    out
}

#[php_function("date_parse(string $datetime): array")]
fn date_parse(text: &[u8]) -> Array {
    describe(&parse::free(text))
}

#[php_function("date_parse_from_format(string $format, path $datetime): array")]
fn date_parse_from_format(format: &[u8], text: &[u8]) -> Array {
    describe(&parse::formatted(format, text))
}
