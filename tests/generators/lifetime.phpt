--TEST--
A generator runs finally when it is destroyed, and refuses misuse
--FILE--
<?php
function guarded($name) { try { try { yield 1; } finally { echo "inner $name\n"; } } finally { echo "outer $name\n"; } }
$started = guarded('started'); $started->current(); unset($started);
$fresh = guarded('fresh'); unset($fresh);
foreach (guarded('loop') as $value) break;
function &each(array &$list) { foreach ($list as &$item) yield $item; }
$list = [1, 2];
foreach (each($list) as &$item) $item *= 10;
echo implode(',', $list), "\n";
$self = (function () use (&$self) { yield $self->next(); })();
$done = (fn() => yield)(); foreach ($done as $_);
foreach ([fn() => $self->current(), fn() => $done->rewind(), function () use ($done) { foreach ($done as $_); },
    fn() => guarded('')->getReturn(), fn() => clone $done, fn() => new Generator] as $misuse) {
    try { $misuse(); } catch (Throwable $e) { echo get_class($e), ': ', $e->getMessage(), "\n"; }
}
$last = guarded('at exit'); $last->current();
--EXPECT--
inner started
outer started
inner loop
outer loop
10,20
Error: Cannot resume an already running generator
Exception: Cannot rewind a generator that was already run
Exception: Cannot traverse an already closed generator
inner 
outer 
Exception: Cannot get return value of a generator that hasn't returned
Error: Trying to clone an uncloneable object of class Generator
Error: The "Generator" class is reserved for internal use and cannot be manually instantiated
inner at exit
outer at exit
