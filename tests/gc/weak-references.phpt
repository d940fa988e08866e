--TEST--
Weak references and maps let go of objects, and of cycles through their values
--FILE--
<?php
$object = new stdClass;
$weak = WeakReference::create($object);
$map = new WeakMap;
$map[$object] = [1];
$map[$object][] = 2;
var_dump($weak === WeakReference::create($object), $map);
$copy = clone $map;
unset($object);
var_dump($weak->get(), count($map), count($copy));
$key = new stdClass;
$inner = new stdClass;
$map[$key] = [$key, $inner];
$map[$inner] = $inner;
unset($inner);
gc_collect_cycles();
var_dump(count($map));
unset($key);
gc_collect_cycles();
var_dump(count($map));
$array = [[]];
$array[0][] = &$array;
unset($array);
var_dump(gc_collect_cycles());
for ($i = 0; $i < 100000; $i++) {
    $node = new stdClass;
    $node->self = $node;
    $node->load = str_repeat('x', 300 + $i % 2);
}
var_dump(memory_get_usage() < 16 << 20);
--EXPECT--
bool(true)
object(WeakMap)#3 (1) {
  [0]=>
  array(2) {
    ["key"]=>
    object(stdClass)#1 (0) {
    }
    ["value"]=>
    array(2) {
      [0]=>
      int(1)
      [1]=>
      int(2)
    }
  }
}
NULL
int(0)
int(0)
int(2)
int(0)
int(2)
bool(true)
