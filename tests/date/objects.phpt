--TEST--
DateTime and DateTimeImmutable
--FILE--
<?php
function show(Closure $case) {
    try {
        echo json_encode($case(), JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $e) {
        echo $e::class, ": ", $e->getMessage(), "\n";
    }
}
class Stamp extends DateTimeImmutable {
    private int $copies = 0;
    public function __clone() { $this->copies++; }
}
class Unmade extends DateTime { public function __construct() {} }
$date = new DateTime('2021-01-31 12:00:00.25', new DateTimeZone('America/New_York'));
$stamp = Stamp::createFromMutable($date);
show(fn() => [$date->modify('+1 month') === $date, $date, $stamp->setISODate(2020, 53, 7)->setTime(25, 0)->format('c'), $stamp < $date]);
show(fn() => addcslashes(serialize(unserialize(serialize($stamp->setTimezone(new DateTimeZone('+05:30'))))), "\0"));
show(fn() => eval('return ' . var_export($date, true) . ';') == $date);
show(fn() => [DateTime::createFromFormat('!d/m/Y', '31/04/2021'), DateTime::getLastErrors(), Stamp::createFromTimestamp(-1.5)]);
show(fn() => new DateTime('10:00 ?'));
show(fn() => $stamp->modify('never'));
show(fn() => new Unmade()->format('c'));
show(fn() => DateTime::__set_state(['date' => 1]));
--EXPECT--
[true,{"date":"2021-03-03 12:00:00.250000","timezone_type":3,"timezone":"America/New_York"},"2021-01-04T01:00:00-05:00",true]
"O:5:\"Stamp\":4:{s:4:\"date\";s:26:\"2021-01-31 22:30:00.250000\";s:13:\"timezone_type\";i:1;s:8:\"timezone\";s:6:\"+05:30\";s:13:\"\\000Stamp\\000copies\";i:1;}"
true
[{"date":"2021-05-01 00:00:00.000000","timezone_type":3,"timezone":"UTC"},{"warning_count":1,"warnings":{"10":"The parsed date was invalid"},"error_count":0,"errors":[]},{"date":"1969-12-31 23:59:58.500000","timezone_type":1,"timezone":"+00:00"}]
DateMalformedStringException: Failed to parse time string (10:00 ?) at position 6 (?): Unexpected character
DateMalformedStringException: DateTimeImmutable::modify(): Failed to parse time string (never) at position 0 (n): The timezone could not be found in the database
DateObjectError: Object of type Unmade (inheriting DateTime) has not been correctly initialized by calling parent::__construct() in its constructor
Error: Invalid serialization data for DateTime object
