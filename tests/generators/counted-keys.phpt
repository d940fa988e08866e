--TEST--
Counted keys go on from the largest integer key, and wrap around
--FILE--
<?php
function keys(array $given)
{
    foreach ($given as $key) {
        $key === null ? yield : yield $key => 0;
    }
}
function &by_reference()
{
    $value = 0;
    yield PHP_INT_MAX => $value;
    yield $value;
    yield $value;
}
$generators = [
    keys([null, 7, 3, null, 'a', null]),
    keys([-5, null]),
    keys([PHP_INT_MAX, null, null, 5, null]),
    keys([PHP_INT_MAX, 5, null, -7, null]),
    by_reference(),
];
foreach ($generators as $generator) {
    foreach ($generator as $key => $value) {
        echo " $key";
    }
    echo ".\n";
}
--EXPECT--
 0 7 3 8 a 9.
 -5 0.
 9223372036854775807 -9223372036854775808 -9223372036854775807 5 6.
 9223372036854775807 5 -9223372036854775808 -7 -6.
 9223372036854775807 -9223372036854775808 -9223372036854775807.
