--TEST--
A script that is one long function works, also after a fiber has started
--FILE--
<?php
$step = 'try { $total += intdiv(#, # % 7); } catch (DivisionByZeroError) { $caught++; }';
$code = '$total = $caught = 0;';
for ($i = 0; $i < 1500; $i++) {
    $code .= str_replace('#', $i, $step);
}
$code .= 'if (Fiber::getCurrent()) Fiber::suspend($caught); return "$total $caught\n";';
echo eval($code);

$fiber = new Fiber(fn () => eval($code));
echo $fiber->start(), "\n";
$fiber->resume();
echo $fiber->getReturn();
--EXPECT--
393270 215
215
393270 215
