--TEST--
Entries of weak maps keep one another alive along a chain, in whatever order they were made
--FILE--
<?php
[$map, $other, $key] = [new WeakMap(), new WeakMap(), new stdClass()];
for ($index = 0; $index < 3000; $index++) {
    $previous = $key;
    $key = new stdClass();
    ($index % 3 ? $map : $other)->offsetSet($key, [$previous]);
}
unset($previous, $other[$key], $map[new stdClass()]);
$key->self = $key;
gc_collect_cycles();
echo count($map), ' ', count($other), "\n";
unset($key);
gc_collect_cycles();
echo count($map), ' ', count($other), "\n";
--EXPECT--
2000 1000
0 0
