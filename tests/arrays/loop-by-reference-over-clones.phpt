--TEST--
A loop by reference goes on in a clone that shares its object's table of properties
--FILE--
<?php
#[AllowDynamicProperties]
class WithClone { function __clone() {} }
#[AllowDynamicProperties]
class WithSlot { public $declared; }

function walk(object $object, Closure $replace) {
    [$object->x, $object->y, $object->z] = [1, 2, 3];
    $round = 0;
    foreach ($object as $name => &$value) {
        echo $name, ' ';
        $object = $replace($object, $round++);
    }
    echo "\n";
}
walk(new stdClass, fn ($object) => clone $object);
walk(new stdClass, fn ($object, $round) => $round ? $object : (object) ['p' => 1, 'q' => 2]);
walk(new WithClone, fn ($object, $round) => $round == 1 ? clone $object : $object);
walk(new WithSlot, fn ($object, $round) => $round == 1 ? clone $object : $object);
--EXPECT--
x y z 
x p q 
x y x y z 
declared x declared x y z 
