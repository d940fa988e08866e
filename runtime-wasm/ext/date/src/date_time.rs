//! `DateTimeInterface`, `DateTime` and `DateTimeImmutable`.

use phpc_core::class::Behavior;
use phpc_core::prelude::*;
use phpc_datetime::zone::Rules;
use phpc_datetime::{Moment, Zone, parse};

use crate::state::{Content, date_class};
use crate::{DATE_OBJECT_ERROR, creating, editing, parsing, record};

php_constants! {
    const DATE_ATOM: &str = r"Y-m-d\TH:i:sP";
    const DATE_COOKIE: &str = "l, d-M-Y H:i:s T";
    const DATE_ISO8601: &str = r"Y-m-d\TH:i:sO";
    const DATE_ISO8601_EXPANDED: &str = r"X-m-d\TH:i:sP";
    const DATE_RFC822: &str = "D, d M y H:i:s O";
    const DATE_RFC850: &str = "l, d-M-y H:i:s T";
    const DATE_RFC1036: &str = "D, d M y H:i:s O";
    const DATE_RFC1123: &str = "D, d M Y H:i:s O";
    #[php(deprecated(since = "8.5", message = "as this format ignores the associated timezone and always uses GMT"))]
    const DATE_RFC7231: &str = r"D, d M Y H:i:s \G\M\T";
    const DATE_RFC2822: &str = "D, d M Y H:i:s O";
    const DATE_RFC3339: &str = r"Y-m-d\TH:i:sP";
    const DATE_RFC3339_EXTENDED: &str = r"Y-m-d\TH:i:s.vP";
    const DATE_RSS: &str = "D, d M Y H:i:s O";
    const DATE_W3C: &str = r"Y-m-d\TH:i:sP";
}

impl Content for Moment {
    const FIELDS: &[&str] = &["date", "timezone_type", "timezone"];

    fn fields(&self, _: &mut Ctx) -> Result<Array> {
        let date = self.format(b"x-m-d H:i:s.u");
        Ok(record([
            ("date", date.into()),
            ("timezone_type", self.zone.kind().into()),
            ("timezone", self.zone.name().into()),
        ]))
    }

    fn from_fields(_: &mut Ctx, fields: &Array) -> Result<Option<Self>> {
        Ok(match ["date", "timezone_type", "timezone"].map(|name| fields.get_bytes(name)) {
            [Some(Value::Str(date)), Some(Value::Int(1 | 2)), Some(Value::Str(zone))] => {
                creating::resolve(&parse::free(&text!("{} {}", date, zone)), None)
            }
            [Some(Value::Str(date)), Some(Value::Int(3)), Some(Value::Str(zone))] => {
                Rules::find(zone).and_then(|rules| creating::resolve(&parse::free(date), Some(Zone::Named(rules))))
            }
            _ => None,
        })
    }

    fn compare(ctx: &mut Ctx, left: Option<&Self>, right: Option<&Self>) -> Result<Option<i32>> {
        let Some((left, right)) = left.zip(right) else {
            return Err(
                ctx.throw(&DATE_OBJECT_ERROR, "Trying to compare an incomplete DateTime or DateTimeImmutable object")
            );
        };
        Ok(Some(left.instant().cmp(&right.instant()) as i32))
    }
}

#[php_class(
    r#"interface DateTimeInterface {
        const string ATOM = DATE_ATOM;
        const string COOKIE = DATE_COOKIE;
        const string ISO8601 = DATE_ISO8601;
        const string ISO8601_EXPANDED = DATE_ISO8601_EXPANDED;
        const string RFC822 = DATE_RFC822;
        const string RFC850 = DATE_RFC850;
        const string RFC1036 = DATE_RFC1036;
        const string RFC1123 = DATE_RFC1123;
        #[Deprecated(since: "8.5", message: "as this format ignores the associated timezone and always uses GMT")]
        const string RFC7231 = 'D, d M Y H:i:s \G\M\T';
        const string RFC2822 = DATE_RFC2822;
        const string RFC3339 = DATE_RFC3339;
        const string RFC3339_EXTENDED = DATE_RFC3339_EXTENDED;
        const string RSS = DATE_RSS;
        const string W3C = DATE_W3C;

        function format(string $format): tentative string;
        function getTimezone(): tentative DateTimeZone|false;
        function getOffset(): tentative int;
        function getTimestamp(): tentative int;
        function getMicrosecond(): int;
        function diff(DateTimeInterface $targetObject, bool $absolute = false): tentative DateInterval;
        #[Deprecated(
            since: "8.5",
            message: "this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()"
        )]
        function __wakeup(): tentative void;
        function __serialize(): array;
        function __unserialize(array $data): void;
    }"#,
    native = &Behavior::NONE.on_implement(require_builtin_date),
)]
mod date_time_interface {}

fn require_builtin_date(ctx: &mut Ctx, class: Class) {
    if !class.is_interface() && !class.is_named_subclass(b"DateTime") && !class.is_named_subclass(b"DateTimeImmutable")
    {
        ctx.fatal("DateTimeInterface can't be implemented by user classes");
    }
}

date_class!("class DateTime implements DateTimeInterface {}", date_time, Moment, "static __set_state(array $array): tentative DateTime", {
    #[php_method(r#"__construct(string $datetime = "now", ?DateTimeZone $timezone = null)"#)]
    use creating::construct;
} {
    #[php_method("static createFromImmutable(DateTimeImmutable $object): tentative static")]
    use creating::from_other;
    #[php_method("static createFromInterface(DateTimeInterface $object): DateTime")]
    use creating::from_other as from_interface;
    #[php_method("static createFromFormat(string $format, path $datetime, ?DateTimeZone $timezone = null):
        tentative DateTime|false")]
    use creating::from_format;
    #[php_method("static createFromTimestamp(int|float $timestamp): tentative static")]
    use creating::from_timestamp;
    #[php_method("static getLastErrors(): tentative array|false")]
    use parsing::last_errors;
    #[php_method("format(string $format): tentative string")]
    use editing::format;
    #[php_method("modify(string $modifier): tentative DateTime")]
    use editing::modify;
    #[php_method("add(DateInterval $interval): tentative DateTime")]
    use editing::add;
    #[php_method("sub(DateInterval $interval): tentative DateTime")]
    use editing::sub;
    #[php_method("getTimezone(): tentative DateTimeZone|false")]
    use editing::timezone;
    #[php_method("setTimezone(DateTimeZone $timezone): tentative DateTime")]
    use editing::set_timezone;
    #[php_method("getOffset(): tentative int")]
    use editing::offset;
    #[php_method("getMicrosecond(): int")]
    use editing::microsecond;
    #[php_method("setTime(int $hour, int $minute, int $second = 0, int $microsecond = 0): tentative DateTime")]
    use editing::set_time;
    #[php_method("setDate(int $year, int $month, int $day): tentative DateTime")]
    use editing::set_date;
    #[php_method("setISODate(int $year, int $week, int $dayOfWeek = 1): tentative DateTime")]
    use editing::set_iso_date;
    #[php_method("setTimestamp(int $timestamp): tentative DateTime")]
    use editing::set_timestamp;
    #[php_method("setMicrosecond(int $microsecond): static")]
    use editing::set_microsecond;
    #[php_method("getTimestamp(): tentative int")]
    use editing::timestamp;
    #[php_method("diff(DateTimeInterface $targetObject, bool $absolute = false): tentative DateInterval")]
    use editing::diff;
});

date_class!("class DateTimeImmutable implements DateTimeInterface {}", date_time_immutable, Moment, "static __set_state(array $array): tentative DateTimeImmutable", {
    #[php_method(r#"__construct(string $datetime = "now", ?DateTimeZone $timezone = null)"#)]
    use creating::construct;
} {
    #[php_method("static createFromFormat(string $format, path $datetime, ?DateTimeZone $timezone = null):
        tentative DateTimeImmutable|false")]
    use creating::from_format;
    #[php_method("static createFromTimestamp(int|float $timestamp): tentative static")]
    use creating::from_timestamp;
    #[php_method("static getLastErrors(): tentative array|false")]
    use parsing::last_errors;
    #[php_method("format(string $format): tentative string")]
    use editing::format;
    #[php_method("getTimezone(): tentative DateTimeZone|false")]
    use editing::timezone;
    #[php_method("getOffset(): tentative int")]
    use editing::offset;
    #[php_method("getTimestamp(): tentative int")]
    use editing::timestamp;
    #[php_method("getMicrosecond(): int")]
    use editing::microsecond;
    #[php_method("diff(DateTimeInterface $targetObject, bool $absolute = false): tentative DateInterval")]
    use editing::diff;
    #[php_method(r#"#[NoDiscard(message: "as DateTimeImmutable::modify() does not modify the object itself")]
        modify(string $modifier): tentative DateTimeImmutable"#)]
    use editing::modify;
    #[php_method(r#"#[NoDiscard(message: "as DateTimeImmutable::add() does not modify the object itself")]
        add(DateInterval $interval): tentative DateTimeImmutable"#)]
    use editing::add;
    #[php_method(r#"#[NoDiscard(message: "as DateTimeImmutable::sub() does not modify the object itself")]
        sub(DateInterval $interval): tentative DateTimeImmutable"#)]
    use editing::sub;
    #[php_method(r#"#[NoDiscard(message: "as DateTimeImmutable::setTimezone() does not modify the object itself")]
        setTimezone(DateTimeZone $timezone): tentative DateTimeImmutable"#)]
    use editing::set_timezone;
    #[php_method(r#"#[NoDiscard(message: "as DateTimeImmutable::setTime() does not modify the object itself")]
        setTime(int $hour, int $minute, int $second = 0, int $microsecond = 0): tentative DateTimeImmutable"#)]
    use editing::set_time;
    #[php_method(r#"#[NoDiscard(message: "as DateTimeImmutable::setDate() does not modify the object itself")]
        setDate(int $year, int $month, int $day): tentative DateTimeImmutable"#)]
    use editing::set_date;
    #[php_method(r#"#[NoDiscard(message: "as DateTimeImmutable::setISODate() does not modify the object itself")]
        setISODate(int $year, int $week, int $dayOfWeek = 1): tentative DateTimeImmutable"#)]
    use editing::set_iso_date;
    #[php_method(r#"#[NoDiscard(message: "as DateTimeImmutable::setTimestamp() does not modify the object itself")]
        setTimestamp(int $timestamp): tentative DateTimeImmutable"#)]
    use editing::set_timestamp;
    #[php_method(r#"#[NoDiscard(message: "as DateTimeImmutable::setMicrosecond() does not modify the object itself")]
        setMicrosecond(int $microsecond): static"#)]
    use editing::set_microsecond;
    #[php_method("static createFromMutable(DateTime $object): tentative static")]
    use creating::from_other;
    #[php_method("static createFromInterface(DateTimeInterface $object): DateTimeImmutable")]
    use creating::from_other as from_interface;
});
