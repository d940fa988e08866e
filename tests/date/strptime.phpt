--TEST--
strptime reads the fields that are given and derives the others
--FILE--
<?php
error_reporting(E_ALL & ~E_DEPRECATED);
foreach ([
    '%d/%m/%Y %H:%M:%S' => '29/02/2024 23:05:61 left',
    '%a %b %e %y %I%p' => 'sunday MAR  3 68 12am',
    '%C%y-%j' => '1999-365',
    '%Y %U %w' => '2023 10 4',
    '%Y %W %u' => '2023 10 7',
    '%s %z' => '1700000000 +01:30',
    '%c' => 'Tue Feb 3 04:05:06 2001',
    '%m' => '13',
    '%Y-%q' => '2020-1',
] as $format => $text) {
    echo "$format: ", implode(',', strptime($text, $format) ?: ['false']), "\n";
}
--EXPECT--
%d/%m/%Y %H:%M:%S: 61,5,23,29,1,124,4,59, left
%a %b %e %y %I%p: 0,0,0,3,2,168,0,62,
%C%y-%j: 0,0,0,31,11,99,5,364,
%Y %U %w: 0,0,0,9,2,123,4,67,
%Y %W %u: 0,0,0,12,2,123,0,70,
%s %z: 20,13,22,14,10,123,2,317,
%c: 6,5,4,3,1,101,2,33,
%m: false
%Y-%q: false
