//! `DatePeriod`.

use phpc_core::class::Magic;
use phpc_core::convert::numeric::{self, Number};
use phpc_core::object::{DimMode, ObjectIterator};
use phpc_core::prelude::*;
use phpc_datetime::{Interval, Moment, parse};

use crate::date_time::{DATE_TIME, DATE_TIME_IMMUTABLE, DATE_TIME_INTERFACE};
use crate::interval::{DATE_INTERVAL, Span};
use crate::state::{self, Content, date_class};
use crate::{DATE_MALFORMED_PERIOD_STRING_EXCEPTION, DATE_MALFORMED_STRING_EXCEPTION};

const RECURRENCE_LIMIT: i64 = i32::MAX as i64 - 7;

#[derive(Clone)]
pub struct Period {
    /// The class of the start date.
    class: Class,
    start: Option<Moment>,
    /// All loops over a period share this.
    current: Option<Moment>,
    end: Option<Moment>,
    interval: Interval,
    /// The number of dates, if there is no end.
    count: i64,
    includes_start: bool,
    includes_end: bool,
}

impl Period {
    fn new(class: Class, start: Moment, interval: Interval) -> Self {
        let (start, current, end) = (Some(start), None, None);
        Self { class, start, current, end, interval, count: 0, includes_start: true, includes_end: false }
    }

    fn with_options(self, ctx: &mut Ctx, options: i64) -> Result<Self> {
        let rule = || text!("Recurrence count must be greater or equal to 1 and lower than {}", RECURRENCE_LIMIT);
        if self.end.is_none() && !(1..RECURRENCE_LIMIT).contains(&self.count) {
            return Err(malformed(ctx, rule()));
        }
        let includes_start = options & date_period::EXCLUDE_START_DATE == 0;
        let includes_end = options & date_period::INCLUDE_END_DATE != 0;
        let count = self.count.saturating_add(i64::from(includes_start) + i64::from(includes_end));
        if count > RECURRENCE_LIMIT {
            let message = text!("{}(): {} (including options)", ctx.builtin_name(), rule());
            return Err(ctx.throw(&DATE_MALFORMED_STRING_EXCEPTION, message));
        }
        Ok(Self { count, includes_start, includes_end, ..self })
    }

    fn from_iso(ctx: &mut Ctx, class: &'static BuiltinClass, text: &[u8]) -> Result<Self> {
        let parts = parse::iso_interval(text).ok_or_else(|| {
            ctx.throw(&DATE_MALFORMED_PERIOD_STRING_EXCEPTION, text!("Unknown or bad format ({})", until_nul(text)))
        })?;
        let missing = match (parts.start, parts.duration) {
            (None, _) => "a start date",
            (_, None) => "an interval",
            _ if parts.end.is_none() && parts.count < 1 => "an end date or a recurrence count",
            (Some(start), Some(interval)) => {
                return Ok(Self { end: parts.end, count: parts.count, ..Self::new(class.class(), start, interval) });
            }
        };
        Err(malformed(ctx, text!("ISO interval must contain {}, \"{}\" given", missing, until_nul(text))))
    }

    fn from_arguments(ctx: &mut Ctx, arguments: [Option<&Value>; 4]) -> Result<Self> {
        let integer = |value: Option<&Value>| match value.unwrap_or(&Value::Int(0)) {
            Value::Str(text) => {
                numeric::parse(text).map(Number::to_float).and_then(phpc_core::convert::float::exact_int)
            }
            Value::Float(number) => phpc_core::convert::float::exact_int(*number),
            Value::Bool(flag) => Some((*flag).into()),
            value => value.as_int().or(value.is_null().then_some(0)),
        };
        let is_date = |object: &&Object| object.is_a(&DATE_TIME_INTERFACE);
        match arguments {
            [Some(Value::Object(start)), Some(Value::Object(interval)), Some(last), options]
                if is_date(&start) && interval.is_a(&DATE_INTERVAL) =>
            {
                let end = last.as_object().filter(is_date);
                if let Some((count, options)) = integer(Some(last)).or(end.and(Some(0))).zip(integer(options)) {
                    let mut moment = |date| {
                        state::peek(date).ok_or_else(|| state::not_constructed(ctx, DATE_TIME_INTERFACE.class()))
                    };
                    let (first, end): (Moment, Option<Moment>) = (moment(start)?, end.map(moment).transpose()?);
                    let period = Self::new(start.class(), first, state::get::<Span>(ctx, interval)?.interval);
                    return Self { end, count, ..period }.with_options(ctx, options);
                }
            }
            [Some(Value::Str(text)), options, None, None] if let Some(options) = integer(options) => {
                ctx.deprecated(
                    "Calling DatePeriod::__construct(string $isostr, int $options = 0) is deprecated, \
                    use DatePeriod::createFromISO8601String() instead",
                )?;
                return Self::from_iso(ctx, &DATE_TIME, text)?.with_options(ctx, options);
            }
            _ => {}
        }
        Err(ctx.type_error(
            "DatePeriod::__construct() accepts (DateTimeInterface, DateInterval, int [, int]), \
            or (DateTimeInterface, DateInterval, DateTime [, int]), or (string [, int]) as arguments",
        ))
    }

    /// Each read of a property gives a new object.
    fn property(&self, ctx: &mut Ctx, name: &[u8]) -> Result<Option<Value>> {
        let mut date =
            |moment: Option<Moment>| moment.map(|moment| state::instantiate(ctx, self.class, moment)).transpose();
        Ok(Some(match name {
            b"start" => date(self.start)?.into(),
            b"current" => date(self.current)?.into(),
            b"end" => date(self.end)?.into(),
            b"interval" => state::wrap(&DATE_INTERVAL, Span::by_the_clock(self.interval)).into(),
            b"recurrences" => self.count.into(),
            b"include_start_date" => self.includes_start.into(),
            b"include_end_date" => self.includes_end.into(),
            _ => return Ok(None),
        }))
    }
}

fn malformed(ctx: &mut Ctx, message: Str) -> Thrown {
    ctx.throw(&DATE_MALFORMED_PERIOD_STRING_EXCEPTION, text!("{}(): {}", ctx.builtin_name(), message))
}

fn is_field(name: &Str) -> bool {
    Period::FIELDS.iter().any(|field| name == field)
}

fn read_only(ctx: &mut Ctx, name: &Str) -> Thrown {
    ctx.error(text!("Cannot modify readonly property DatePeriod::${}", name))
}

impl Content for Period {
    const FIELDS: &[&str] =
        &["start", "current", "end", "interval", "recurrences", "include_start_date", "include_end_date"];
    const HAS_VARIABLES: bool = true;

    fn fields(&self, ctx: &mut Ctx) -> Result<Array> {
        Self::FIELDS
            .iter()
            .map(|&name| Ok((Key::from(name), Value::from(self.property(ctx, name.as_bytes())?))))
            .collect()
    }

    fn from_fields(_: &mut Ctx, fields: &Array) -> Result<Option<Self>> {
        let date = |name| match fields.get_bytes(name)? {
            Value::Object(date) => state::peek(date).map(Some),
            other => other.is_null().then_some(None),
        };
        let period = || {
            let interval =
                fields.get_bytes("interval")?.as_object().filter(|object| object.class() == DATE_INTERVAL.class())?;
            Some(Self {
                class: fields.get_bytes("start")?.as_object().map_or(DATE_TIME.class(), Object::class),
                start: date("start")?,
                current: date("current")?,
                end: date("end")?,
                interval: state::peek::<Span>(interval)?.interval,
                count: fields
                    .get_bytes("recurrences")?
                    .as_int()
                    .filter(|count| (0..=i32::MAX.into()).contains(count))?,
                includes_start: fields.get_bytes("include_start_date")?.as_bool()?,
                includes_end: fields.get_bytes("include_end_date")?.as_bool()?,
            })
        };
        Ok(period())
    }

    fn read(ctx: &mut Ctx, period: Option<&Self>, name: &Str, mode: DimMode) -> Result<Option<Value>> {
        match period {
            _ if !is_field(name) => Ok(None),
            _ if mode.modifies() => Err(read_only(ctx, name)),
            Some(period) => period.property(ctx, name),
            None if name == "recurrences" => Ok(Some(Value::Int(0))),
            None => Ok(Some(name.starts_with(b"include").then_some(false).into())),
        }
    }

    fn write(ctx: &mut Ctx, object: &Object, name: &Str, value: Option<&Value>) -> Result<Option<()>> {
        match value {
            _ if !is_field(name) => Ok(None),
            Some(_) => Err(read_only(ctx, name)),
            None => Err(ctx.error(text!("Cannot unset {}::${}", object.class().display_name(), name))),
        }
    }

    fn iterate(ctx: &mut Ctx, object: &Object, by_ref: bool) -> Result<Option<Box<dyn ObjectIterator>>> {
        if object.class().magic(Magic::GetIterator).and_then(|method| method.scope) != Some(DATE_PERIOD.class()) {
            return Ok(None);
        }
        if by_ref {
            return Err(ctx.error("An iterator cannot be used with foreach by reference"));
        }
        Ok(Some(Box::new(Dates { period: object.clone().into(), index: 0 })))
    }
}

struct Dates {
    period: Value,
    index: i64,
}

impl Dates {
    fn period(&self, ctx: &mut Ctx) -> Result<Period> {
        let period = self.period.as_object().and_then(state::peek::<Period>).filter(|period| period.start.is_some());
        period.ok_or_else(|| state::not_constructed(ctx, DATE_PERIOD.class()))
    }

    fn move_to(&self, period: Period, from: Option<Moment>, steps_on: bool) {
        let current = from.map(|moment| if steps_on { moment.moved(&period.interval) } else { moment });
        if let Value::Object(object) = &self.period {
            state::set(object, Period { current, ..period });
        }
    }
}

impl ObjectIterator for Dates {
    fn rewind(&mut self, ctx: &mut Ctx) -> Result<()> {
        let period @ Period { start, includes_start, .. } = self.period(ctx)?;
        self.index = 0;
        self.move_to(period, start, !includes_start);
        Ok(())
    }

    fn valid(&mut self, ctx: &mut Ctx) -> Result<bool> {
        let period = self.period(ctx)?;
        Ok(match period.current.zip(period.end).map(|(current, end)| current.instant().cmp(&end.instant())) {
            Some(order) => order.is_lt() || order.is_eq() && period.includes_end,
            None => self.index < period.count,
        })
    }

    fn current(&mut self, ctx: &mut Ctx) -> Result<Value> {
        let period = self.period(ctx)?;
        Ok(period
            .current
            .map(|moment| state::instantiate(ctx, state::builtin_base(period.class), moment))
            .transpose()?
            .into())
    }

    fn key(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(self.index.into())
    }

    fn next(&mut self, ctx: &mut Ctx) -> Result<()> {
        let period @ Period { current, .. } = self.period(ctx)?;
        self.index += 1;
        self.move_to(period, current, true);
        Ok(())
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.period);
    }
}

date_class!(
    "class DatePeriod implements IteratorAggregate {
        const int EXCLUDE_START_DATE = 1;
        const int INCLUDE_END_DATE = 2;
        #[Virtual] public ?DateTimeInterface $start;
        #[Virtual] public ?DateTimeInterface $current;
        #[Virtual] public ?DateTimeInterface $end;
        #[Virtual] public ?DateInterval $interval;
        #[Virtual] public int $recurrences;
        #[Virtual] public bool $include_start_date;
        #[Virtual] public bool $include_end_date;
    }", date_period, Period, "static __set_state(array $array): tentative DatePeriod", {
    #[php_method("static createFromISO8601String(string $specification, int $options = 0): static")]
    fn create_from_iso(ctx: &mut Ctx, class: Class, text: &[u8], options: i64) -> Result<Object> {
        let object = ctx.instantiate(class)?;
        state::set(&object, Period::from_iso(ctx, &DATE_TIME_IMMUTABLE, text)?.with_options(ctx, options)?);
        Ok(object)
    }

    #[php_method("__construct($start, $interval = UNKNOWN, $end = UNKNOWN, $options = UNKNOWN)")]
    fn construct(
        ctx: &mut Ctx,
        this: &Object,
        start: &Value,
        interval: Option<&Value>,
        end: Option<&Value>,
        options: Option<&Value>,
    ) -> Result<()> {
        state::set(this, Period::from_arguments(ctx, [Some(start), interval, end, options])?);
        Ok(())
    }

    #[php_method("getStartDate(): tentative DateTimeInterface")]
    fn start_date(ctx: &mut Ctx, this: &Object) -> Result<Option<Value>> {
        state::get::<Period>(ctx, this)?.property(ctx, b"start")
    }

    #[php_method("getEndDate(): tentative ?DateTimeInterface")]
    fn end_date(ctx: &mut Ctx, this: &Object) -> Result<Option<Value>> {
        state::peek::<Period>(this).map_or(Ok(None), |period| period.property(ctx, b"end"))
    }

    #[php_method("getDateInterval(): tentative DateInterval")]
    fn date_interval(ctx: &mut Ctx, this: &Object) -> Result<Option<Value>> {
        state::get::<Period>(ctx, this)?.property(ctx, b"interval")
    }

    #[php_method("getRecurrences(): tentative ?int")]
    fn recurrences(this: &Object) -> Option<i64> {
        let period: Period = state::peek(this)?;
        Some(period.count - i64::from(period.includes_start) - i64::from(period.includes_end)).filter(|&count| count != 0)
    }
} {
    #[php_method("getIterator(): Iterator")]
    fn iterator(this: &Object) -> Object {
        internal_iterator(Box::new(Dates { period: this.clone().into(), index: 0 }))
    }
});
