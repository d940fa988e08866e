<?php
// Writes the tables beside this file from what PHP reports of the IANA time zone database, which is public domain.
// Usage: php generate.php

$lines = [];
foreach (DateTimeZone::listAbbreviations() as $abbreviation => $uses) {
    $previous = null;
    foreach ($uses as $use) {
        $meaning = sprintf('%s %d %d', strtoupper($abbreviation), $use['offset'], $use['dst']);
        $lines[] = ($meaning === $previous ? array_pop($lines) : $meaning) . rtrim(" $use[timezone_id]");
        $previous = $meaning;
    }
}
file_put_contents(__DIR__ . '/abbreviations.txt', implode("\n", $lines) . "\n");

$lines = [];
foreach (DateTimeZone::listIdentifiers() as $name) {
    ['country_code' => $country, 'latitude' => $north, 'longitude' => $east, 'comments' => $comments]
        = new DateTimeZone($name)->getLocation();
    $lines[] = rtrim(sprintf('%s %s %d %d %s', $name, $country, round(($north + 90) * 1e5), round(($east + 180) * 1e5), $comments));
}
file_put_contents(__DIR__ . '/locations.txt', implode("\n", $lines) . "\n");
