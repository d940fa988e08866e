--TEST--
declare(ticks) takes any literal as an integer
--FILE--
<?php
$ticks = 0;
register_tick_function(function () use (&$ticks) { $ticks++; });
declare(ticks="1") { $a = 1; $a = 2; }
var_dump($ticks > 0);
$ticks = 0;
declare(ticks=1.5) { $a = 1; $a = 2; }
var_dump($ticks > 0);
$ticks = 0;
declare(ticks="none") { $a = 1; $a = 2; }
var_dump($ticks > 0);
--EXPECT--
bool(true)
bool(true)
bool(false)
