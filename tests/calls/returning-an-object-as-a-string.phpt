--TEST--
An object that is returned as a string is converted in its variable
--FILE--
<?php
class Named {
    function __construct(public $name) {}
    function __toString() { return $this->name; }
    function __destruct() { echo "~$this->name\n"; }
}
function second($first, $second): string { return $second; }
function guarded($object): ?string { try { return $object; } finally { var_dump($object); } }
function shared(&$object): string { return $object; }
function missing(): ?string { return @$nothing; }
var_dump(second(new Named('a'), new Named('b')), second(1, 2), guarded(new Named('c')), missing());
$kept = new Named('d');
var_dump(shared($kept), get_class($kept));
--EXPECT--
~b
~a
object(Named)#1 (1) {
  ["name"]=>
  string(1) "c"
}
~c
string(1) "b"
string(1) "2"
string(1) "c"
NULL
string(1) "d"
string(5) "Named"
~d
