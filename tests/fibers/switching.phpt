--TEST--
Values and exceptions pass both ways, from under builtins and generators
--FILE--
<?php
function status(Fiber $f) { echo json_encode([$f->isStarted(), $f->isSuspended(), $f->isRunning(), $f->isTerminated()]), "\n"; }
function numbers() { for ($i = 0; $i < 2; $i++) { yield Fiber::suspend("generator $i"); } }
$fiber = new Fiber(function (int $a, float $scale) {
    status(Fiber::getCurrent());
    $sum = $a * $scale;
    for ($i = 0; $i < 2; $i++) { $sum += $i * Fiber::suspend($sum); }
    echo implode(',', array_map(fn($x) => $x . Fiber::suspend("map $x"), ['a', 'b'])), "\n";
    foreach (numbers() as $n) { echo "yielded $n\n"; }
    try { Fiber::suspend('throw'); } catch (LogicException $e) { echo 'caught ', $e->getMessage(), "\n"; }
    return $sum;
});
status($fiber);
for ($value = $fiber->start(3, scale: 0.5), $n = 10; $value !== 'throw'; $value = $fiber->resume($n++)) { var_dump($value); }
status($fiber);
$fiber->throw(new LogicException('inside'));
status($fiber);
var_dump($fiber->getReturn());

$outer = new Fiber(function () {
    $inner = new Fiber(function () { Fiber::suspend(1); throw new RuntimeException('from inner'); });
    Fiber::suspend($inner->start() + 1);
    $inner->resume();
});
var_dump($outer->start());
try { $outer->resume(); } catch (RuntimeException $e) { echo implode(' ', array_slice(array_column($e->getTrace(), 'function'), 1, 1)), "\n"; }
foreach ([$outer->resume(...), $outer->start(...), $outer->getReturn(...), Fiber::suspend(...)] as $misuse) {
    try { $misuse(); } catch (FiberError $e) { echo $e->getMessage(), "\n"; }
}
--EXPECT--
[false,false,false,false]
[true,false,true,false]
float(1.5)
float(1.5)
string(5) "map a"
string(5) "map b"
a12,b13
string(11) "generator 0"
yielded 14
string(11) "generator 1"
yielded 15
[true,true,false,false]
caught inside
[true,false,false,true]
float(12.5)
int(2)
resume
Cannot resume a fiber that is not suspended
Cannot start a fiber that has already been started
Cannot get fiber return value: The fiber threw an exception
Cannot suspend outside of a fiber
