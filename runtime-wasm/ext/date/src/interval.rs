//! `DateInterval`.

use phpc_core::convert::float;
use phpc_core::ini::leading_int;
use phpc_core::object::DimMode;
use phpc_core::prelude::*;
use phpc_datetime::{Interval, Special, parse};

use crate::state::{self, Content, date_class};
use crate::{DATE_MALFORMED_INTERVAL_STRING_EXCEPTION, parsing, record};

/// The properties that are whole numbers of a unit.
const UNITS: [&str; 6] = ["y", "m", "d", "h", "i", "s"];

#[derive(Clone)]
pub struct Span {
    pub interval: Interval,
    /// Whether adding its hours lets them pass, or moves the hands of the clock.
    pub is_real_time: bool,
    /// The words that it was made from.
    source: Option<Str>,
}

impl Span {
    pub fn by_the_clock(interval: Interval) -> Self {
        Self { interval, is_real_time: false, source: None }
    }

    fn unit(&mut self, name: &[u8]) -> Option<&mut i64> {
        let amount = &mut self.interval.amount;
        Some(match name {
            b"y" => &mut amount.year,
            b"m" => &mut amount.month,
            b"d" => &mut amount.day,
            b"h" => &mut amount.hour,
            b"i" => &mut amount.minute,
            b"s" => &mut amount.second,
            _ => return None,
        })
    }

    fn property(&self, name: &[u8]) -> Option<Value> {
        Some(match name {
            b"f" => (self.interval.amount.micro as f64 / 1e6).into(),
            b"invert" => i64::from(self.interval.inverted).into(),
            b"days" => self.interval.total_days.map_or(false.into(), Value::Int),
            _ => (*Self::by_the_clock(self.interval).unit(name)?).into(),
        })
    }

    fn set_fraction(&mut self, ctx: &mut Ctx, seconds: &Value) -> Result<()> {
        let micros = seconds.to_float(ctx)? * 1e6;
        self.interval.amount.micro = float::cast_to_int(ctx, micros)?;
        Ok(())
    }

    fn from_words(text: &Str, reading: &phpc_datetime::Reading) -> Self {
        Self { source: Some(text.clone()), ..Self::by_the_clock(reading.relative.unwrap_or_default()) }
    }
}

impl Content for Span {
    const FIELDS: &[&str] = &["y", "m", "d", "h", "i", "s", "f", "invert", "days", "from_string", "date_string"];
    const HAS_VARIABLES: bool = true;

    fn fields(&self, _: &mut Ctx) -> Result<Array> {
        if let Some(source) = &self.source {
            return Ok(record([("from_string", true.into()), ("date_string", source.into())]));
        }
        let values = Self::FIELDS.iter().filter_map(|&name| Some((Key::from(name), self.property(name.as_bytes())?)));
        Ok(values.chain([("from_string".into(), false.into())]).collect())
    }

    fn from_fields(ctx: &mut Ctx, fields: &Array) -> Result<Option<Self>> {
        if let Some(Value::Str(text)) = fields.get_bytes("date_string") {
            let reading = parse::free(text);
            if let Some(error) = reading.problems.errors.first() {
                let place = parsing::locate(text, error);
                return Err(ctx.error(text!("Unknown or bad format {} while unserializing: {}", place, error.message)));
            }
            return Ok(Some(Self::from_words(text, &reading)));
        }
        let mut number = |name: &str, default| match fields.get_bytes(name) {
            Some(Value::Str(text)) => Ok(leading_int(text)),
            Some(value @ (Value::Null | Value::Bool(_) | Value::Int(_) | Value::Float(_))) => value.to_int(ctx),
            _ => Ok(default),
        };
        let mut span = Self::by_the_clock(Interval::default());
        for name in UNITS {
            let count = number(name, -1)?;
            span.unit(name.as_bytes()).into_iter().for_each(|unit| *unit = count);
        }
        let interval = &mut span.interval;
        interval.inverted = number("invert", 0)? != 0;
        if !matches!(fields.get_bytes("days"), Some(Value::Bool(false))) {
            interval.total_days = Some(number("days", -1)?);
        }
        // PHP wrote these until 8.2.
        (interval.has_weekday, interval.weekday.number) =
            (number("have_weekday_relative", 0)? != 0, number("weekday", 0)? % 8);
        interval.weekday.counts_today = number("weekday_behavior", 0)? != 0;
        if number("have_special_relative", 0)? != 0 && number("special_type", 0)? == 1 {
            interval.special = Some(Special::WorkingDays(number("special_amount", 0)?));
        }
        if let Some(seconds) = fields.get_bytes("f") {
            span.set_fraction(ctx, seconds)?;
        }
        Ok(Some(span))
    }

    fn compare(ctx: &mut Ctx, _: Option<&Self>, _: Option<&Self>) -> Result<Option<i32>> {
        ctx.warning("Cannot compare DateInterval objects").map(|()| Some(1))
    }

    fn read(_: &mut Ctx, span: Option<&Self>, name: &Str, _: DimMode) -> Result<Option<Value>> {
        Ok(span.and_then(|span| span.property(name)))
    }

    fn write(ctx: &mut Ctx, object: &Object, name: &Str, value: Option<&Value>) -> Result<Option<()>> {
        let Some((mut span, value)) = state::peek::<Self>(object).zip(value) else { return Ok(None) };
        match name.as_bytes() {
            b"f" => span.set_fraction(ctx, value)?,
            b"invert" => span.interval.inverted = value.to_int(ctx)? != 0,
            name => match span.unit(name) {
                Some(unit) => *unit = value.to_int(ctx)?,
                None => return Ok(None),
            },
        }
        state::set(object, span);
        Ok(Some(()))
    }
}

fn from_words(text: &Str) -> Result<Object, Str> {
    let reading = parse::free(text);
    match reading.problems.errors.first() {
        Some(error) => Err(text!("Unknown or bad format {}: {}", parsing::locate(text, error), error.message)),
        None if reading.is_absolute => Err(text!("String '{}' contains non-relative elements", until_nul(text))),
        None => Ok(state::wrap(&DATE_INTERVAL, Span::from_words(text, &reading))),
    }
}

#[php_function("date_interval_create_from_date_string(string $datetime): DateInterval|false")]
fn date_interval_create_from_date_string(ctx: &mut Ctx, text: &Str) -> Result<Option<Object>> {
    from_words(text).map(Some).or_else(|message| ctx.builtin_warning(message).map(|()| None))
}

#[php_function("date_interval_format(DateInterval $object, string $format): string")]
fn format(ctx: &mut Ctx, interval: &Object, format: &[u8]) -> Result<Vec<u8>> {
    Ok(state::get::<Span>(ctx, interval)?.interval.format(format))
}

date_class!("class DateInterval {}", date_interval, Span, "static __set_state(array $array): tentative DateInterval", {
    #[php_method("__construct(string $duration)")]
    fn construct(ctx: &mut Ctx, this: &Object, text: &[u8]) -> Result<()> {
        let mut refuse = |problem| ctx.throw(&DATE_MALFORMED_INTERVAL_STRING_EXCEPTION, text!("{} ({})", problem, until_nul(text)));
        let parts = parse::iso_interval(text).ok_or_else(|| refuse("Unknown or bad format"))?;
        let interval = parts.duration.or_else(|| Some(parts.start?.until(&parts.end?)));
        let interval = interval.ok_or_else(|| refuse("Failed to parse interval"))?;
        state::set(this, Span { is_real_time: true, ..Span::by_the_clock(interval) });
        Ok(())
    }

    #[php_method("static createFromDateString(string $datetime): tentative DateInterval")]
    fn create_from_date_string(ctx: &mut Ctx, text: &Str) -> Result<Object> {
        from_words(text).map_err(|message| ctx.throw(&DATE_MALFORMED_INTERVAL_STRING_EXCEPTION, message))
    }

    #[php_method("format(string $format): tentative string")]
    use super::format;
} {});
