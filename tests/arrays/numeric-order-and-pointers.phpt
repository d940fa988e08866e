--TEST--
SORT_NUMERIC compares values as floats and keys exactly; array_merge and the internal pointer
--FILE--
<?php
$large = [PHP_INT_MAX, PHP_INT_MAX - 2, 1, PHP_INT_MAX - 1];
foreach (['sort', 'rsort', 'asort'] as $sort) {
    $array = $large;
    $sort($array, SORT_NUMERIC);
    echo json_encode($array), "\n";
}
$array = array_flip($large);
ksort($array, SORT_NUMERIC);
echo json_encode($array), "\n", json_encode(array_unique($large, SORT_NUMERIC)), "\n";

$list = [1, 2, 3];
next($list);
echo current(array_merge($list)), current(array_merge($list, [])), current(array_merge([], $list, [])), "\n";
--EXPECT--
[1,9223372036854775807,9223372036854775805,9223372036854775806]
[9223372036854775807,9223372036854775805,9223372036854775806,1]
{"2":1,"0":9223372036854775807,"1":9223372036854775805,"3":9223372036854775806}
{"1":2,"9223372036854775805":1,"9223372036854775806":3,"9223372036854775807":0}
{"0":9223372036854775807,"2":1}
121
