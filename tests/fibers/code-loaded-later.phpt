--TEST--
Code that is loaded before or after the first fiber can suspend
--FILE--
<?php
eval('function before() { return Fiber::suspend("before"); }');
function counter() { for ($i = 0; ; $i++) { yield Fiber::getCurrent() ? Fiber::suspend($i) : $i; } }
$counter = counter();
var_dump($counter->current());
$fiber = new Fiber(function () use ($counter) {
    var_dump(before(), eval('return Fiber::suspend("after");'));
    $counter->next();
    var_dump($counter->current());
});
var_dump($fiber->start(), $fiber->resume(1), $fiber->resume(2), $fiber->resume(3));
--EXPECT--
int(0)
int(1)
int(2)
int(3)
string(6) "before"
string(5) "after"
int(1)
NULL
