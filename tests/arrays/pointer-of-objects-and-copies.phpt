--TEST--
The internal pointer sees every stored property, and starts again in a copy if it was past the end
--FILE--
<?php
class Mixed_ { public $a = 1; protected $b = 2; private $c = 3; public int $unset; }
$object = new Mixed_;
for (@reset($object); @key($object) !== null; @next($object)) echo json_encode([@key($object), @current($object)]), "\n";
var_dump(@end($object), @current(new ArrayObject([1])));

$list = range(1, 3);
end($list);
next($list);
$copy = $list;
var_dump(next($copy), current($list));
--EXPECT--
["a",1]
["\u0000*\u0000b",2]
["\u0000Mixed_\u0000c",3]
int(3)
bool(false)
int(2)
bool(false)
