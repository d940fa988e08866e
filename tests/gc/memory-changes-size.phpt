--TEST--
Memory that small values have given back is used again for values of other sizes, and nothing live is disturbed
--INI--
phpc.leak_check=0
--FILE--
<?php
$survivors = [];
foreach ([900, 40, 500, 200, 700, 90, 1000] as $length) {
    $strings = [];
    for ($index = 0; $index < 12_000_000 / $length; $index++) {
        $strings[] = str_pad("$index", $length, '.');
    }
    array_push($survivors, ...array_column(array_chunk($strings, 499), 0));
    echo crc32(implode($strings)), ' ', crc32(implode($survivors)), "\n";
}
--EXPECT--
3020143282 2909207385
592383141 1714818596
584719677 3391820357
1771562600 2866873454
644015134 2623036026
1606785612 2183477871
4082536583 1086407385
