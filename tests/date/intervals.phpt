--TEST--
DateInterval and DatePeriod
--FILE--
<?php
function show(Closure $case) {
    try {
        echo json_encode($case(), JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $e) {
        echo $e::class, ": ", $e->getMessage(), "\n";
    }
}
date_default_timezone_set('America/New_York');
$start = new DateTimeImmutable('2021-03-13 02:30');
$interval = new DateInterval('P1WT24H');
$interval->d -= 7;
$interval->f = 0.5;
show(fn() => [$interval, $start->add($interval), $start->sub($interval), isset($interval->days)]);
show(fn() => $start->diff(new DateTime('2019-12-31 23:00 UTC'))->format('%R %Y-%M-%D %h:%i %a %z'));
$words = DateInterval::createFromDateString('last thursday of next month');
show(fn() => [unserialize(serialize($words)), $start->add($words)]);
show(fn() => $start->sub($words));
show(fn() => new DateInterval('P1H'));
$days = fn(DatePeriod $period) => array_map(fn($date) => $date->format('m-d H:i'), iterator_to_array($period));
$period = new DatePeriod($start, new DateInterval('P1D'), $start->modify('+3 days'), DatePeriod::INCLUDE_END_DATE);
show(fn() => [$days($period), $days(new DatePeriod($start, $words, 2, DatePeriod::EXCLUDE_START_DATE))]);
show(fn() => unserialize(serialize(DatePeriod::createFromISO8601String('R2/2012-07-01T00:00:00Z/P7D'))));
show(fn() => $period->end = null);
--EXPECT--
[{"y":0,"m":0,"d":0,"h":24,"i":0,"s":0,"f":0.5,"invert":0,"days":false,"from_string":false},{"date":"2021-03-14 03:30:00.500000","timezone_type":3,"timezone":"America/New_York"},{"date":"2021-03-12 02:29:59.500000","timezone_type":3,"timezone":"America/New_York"},true]
"- 01-02-12 8:30 437 %z"
[{"from_string":true,"date_string":"last thursday of next month"},{"date":"2021-04-29 02:30:00.000000","timezone_type":3,"timezone":"America/New_York"}]
DateInvalidOperationException: DateTimeImmutable::sub(): Only non-special relative time specifications are supported for subtraction
DateMalformedIntervalStringException: Unknown or bad format (P1H)
[["03-13 02:30","03-14 03:30","03-15 03:30"],["04-29 02:30","05-27 02:30"]]
{"start":{"date":"2012-07-01 00:00:00.000000","timezone_type":1,"timezone":"+00:00"},"current":null,"end":null,"interval":{"y":0,"m":0,"d":7,"h":0,"i":0,"s":0,"f":0,"invert":0,"days":false,"from_string":false},"recurrences":3,"include_start_date":true,"include_end_date":false}
Error: Cannot modify readonly property DatePeriod::$end
