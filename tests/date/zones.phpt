--TEST--
DateTimeZone and the zone database
--FILE--
<?php
function show(Closure $case) {
    try {
        echo json_encode($case(), JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $e) {
        echo $e::class, ": ", $e->getMessage(), "\n";
    }
}
show(fn() => array_map(timezone_open(...), ['Asia/Kolkata', 'cest', '-0330', '+01:02:03', 'UTC']));
$zone = new DateTimeZone('Australia/Lord_Howe');
show(fn() => [$zone->getTransitions(4102444800, 4133980800), $zone->getLocation(), $zone->getOffset(new DateTime('1890-01-01'))]);
show(fn() => [DateTimeZone::listIdentifiers(DateTimeZone::PER_COUNTRY, 'NZ'), timezone_identifiers_list(DateTimeZone::ARCTIC | DateTimeZone::UTC)]);
show(fn() => [timezone_name_from_abbr('PDT'), timezone_name_from_abbr('', 3600, 0), DateTimeZone::listAbbreviations()['jdt']]);
show(fn() => new DateTimeZone('Mars/Olympus'));
show(fn() => $zone == new DateTimeZone('+10:30'));
show(fn() => [@ini_set('date.timezone', 'Nowhere'), ini_set('date.timezone', 'Asia/Tokyo'), date('T', 0)]);
--EXPECT--
[{"timezone_type":3,"timezone":"Asia/Kolkata"},{"timezone_type":2,"timezone":"CEST"},{"timezone_type":1,"timezone":"-03:30"},{"timezone_type":1,"timezone":"+01:02:03"},{"timezone_type":3,"timezone":"UTC"}]
[[{"ts":4102444800,"time":"2100-01-01T00:00:00+00:00","offset":39600,"isdst":true,"abbr":"+11"},{"ts":4110447600,"time":"2100-04-03T15:00:00+00:00","offset":37800,"isdst":false,"abbr":"+1030"},{"ts":4126174200,"time":"2100-10-02T15:30:00+00:00","offset":39600,"isdst":true,"abbr":"+11"}],{"country_code":"AU","latitude":-31.549999999999997,"longitude":159.08333,"comments":"Lord Howe Island"},38180]
[["Pacific/Auckland","Pacific/Chatham"],["Arctic/Longyearbyen","UTC"]]
["America/Los_Angeles","Europe/Paris",[{"dst":true,"offset":36000,"timezone_id":"Asia/Tokyo"}]]
DateInvalidTimeZoneException: DateTimeZone::__construct(): Unknown or bad timezone (Mars/Olympus)
DateException: Cannot compare two different kinds of DateTimeZone objects
[false,"UTC","JST"]
