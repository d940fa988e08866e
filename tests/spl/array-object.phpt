--TEST--
ArrayObject and ArrayIterator share their elements
--FILE--
<?php
$list = new ArrayObject(['b' => 2, 'a' => [1]], ArrayObject::ARRAY_AS_PROPS);
$list['a'][] = 5;
$list->c = 0;
$list[] = 'last';
var_dump(isset($list->c), empty($list['c']), $list['none'] ?? 'absent', count($list));
foreach ($list as $key => $value) {
    if ($key === 'b') { for ($i = 0; $i < 9; $i++) { $list["new$i"] = $i; } unset($list['a']); }
    echo $key, ' ';
}
$list->exchangeArray([3, 1, 2]);
foreach ($list as &$value) { $value *= 2; }
unset($value);
$iterator = $list->getIterator();
$list->uasort(fn($a, $b) => $b <=> $a);
$iterator->seek(1);
echo "\n", $iterator->key(), ' ', json_encode($list), ' ', serialize($list), ' ', $list->serialize(), "\n";
var_dump(unserialize(serialize($list)) == clone $list, (array) $list);
try { $iterator->seek(3); } catch (OutOfBoundsException $e) { echo $e->getMessage(), "\n"; }
try { $list[[]] = 1; } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
class Loud extends ArrayObject { function offsetGet($key): mixed { return strtoupper(parent::offsetGet($key)); } }
echo (new Loud(['word']))[0], "\n";
--EXPECT--
bool(true)
bool(true)
string(6) "absent"
int(4)
b c 0 new0 new1 new2 new3 new4 new5 new6 new7 new8 
2 {"0":6,"2":4,"1":2} O:11:"ArrayObject":4:{i:0;i:2;i:1;a:3:{i:0;i:6;i:2;i:4;i:1;i:2;}i:2;a:0:{}i:3;N;} x:i:2;a:3:{i:0;i:6;i:2;i:4;i:1;i:2;};m:a:0:{}
bool(true)
array(3) {
  [0]=>
  int(6)
  [2]=>
  int(4)
  [1]=>
  int(2)
}
Seek position 3 is out of range
Cannot access offset of type array on ArrayObject
WORD
