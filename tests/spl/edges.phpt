--TEST--
References into an ArrayObject, numeric keys of containers, and what iterators are left with
--FILE--
<?php
$shared = 1;
$object = new ArrayObject(['a' => 0]);
$object[7] = &$shared;
$shared++;
echo var_export($object, true), "\n";

$fixed = SplFixedArray::fromArray(['x']);
echo var_export($fixed, true), json_encode((array) $fixed), "\n";

$tree = new RecursiveIteratorIterator(new RecursiveArrayIterator([[[1, 2]]]));
foreach ($tree as $leaf) { echo $tree->getDepth(); break; }
echo $tree->getDepth(), "\n";

$nothing = new IteratorIterator((function () { yield from []; })());
$nothing->next();
var_dump(iterator_to_array($nothing));

$storage = new SplObjectStorage;
$storage[$storage] = 'self';
$copy = clone $storage;
unset($storage);
echo gc_collect_cycles(), count($copy);
unset($copy);
echo gc_collect_cycles(), "\n";
--EXPECT--
\ArrayObject::__set_state(array(
   'a' => 0,
   7 => 2,
))
\SplFixedArray::__set_state(array(
   0 => 'x',
))["x"]
20
array(0) {
}
011
