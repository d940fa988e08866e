--TEST--
Binding, calling and comparing closures
--FILE--
<?php
class Box { private $secret = 'box'; function open() { return fn() => $this->secret; } static function make() { return fn() => static::class; } }
class Crate extends Box {}
$peek = function () { return $this->secret; };
echo Closure::bind($peek, new Box, Box::class)(), $peek->call(new Box), (new Box)->open()(), Crate::make()(), "\n";
$count = function () { static $n = 0; return ++$n; };
$count();
$copy = clone $count;
echo $count(), $count(), $copy(), "\n";
$total = 0;
$add = function ($n) use (&$total) { $total += $n; };
$add(2); $add->__invoke(3);
echo $total, "\n";
var_dump((static fn() => 1)->bindTo(new Box), strlen(...) == strlen(...), $add == $count);
$factorial = fn($n) => $n < 2 ? 1 : $n * Closure::getCurrent()($n - 1);
echo $factorial(10), "\n";
var_dump(function ($a, &$b = 1) use ($total) {});
try { Closure::fromCallable('absent'); } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
--EXPECTF--
boxboxboxCrate
232
5

Warning: Cannot bind an instance to a static closure, this will be an error in PHP 9 in %s on line 14
NULL
bool(true)
bool(false)
3628800
object(Closure)#5 (5) {
  ["name"]=>
  string(%d) "{closure:%s:17}"
  ["file"]=>
  string(%d) "%s"
  ["line"]=>
  int(17)
  ["static"]=>
  array(1) {
    ["total"]=>
    int(5)
  }
  ["parameter"]=>
  array(2) {
    ["$a"]=>
    string(10) "<required>"
    ["&$b"]=>
    string(10) "<optional>"
  }
}
Failed to create closure from callable: function "absent" not found or invalid function name
