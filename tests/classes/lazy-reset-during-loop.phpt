--TEST--
An object cannot be reset as lazy while any loop over it is under way
--FILE--
<?php
class Pair { public $a = 1; public $b = 2; }
function attempt($object) {
    try {
        new ReflectionClass($object)->resetAsLazyGhost($object, function () {});
        echo "reset\n";
    } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
function walk($object) { foreach ($object as $value) yield $value; }
$pair = new Pair;
foreach ($pair as &$value) attempt($pair);
unset($value);
[$first, $second] = [walk($pair), walk($pair)];
$first->current(); $second->current();
unset($first);
attempt($pair);
unset($second);
attempt($pair);
--EXPECT--
Can not reset an object during property iteration
Can not reset an object during property iteration
Can not reset an object during property iteration
reset
