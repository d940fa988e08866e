--TEST--
An uncaught exception shows its chain and the arguments of each call
--FILE--
<?php
enum Suit { case Spades; }
class Service {
    static function start(...$arguments) { array_map([new self, 'step'], [1]); }
    function step() { debug_print_backtrace(limit: 2); eval('fail("hunter2", "a rather long piece of text\n");'); }
}
function fail(#[SensitiveParameter] $password, $text) { throw new RuntimeException('outer', 0, new TypeError('inner')); }
Service::start(null, true, 1.0, [], new stdClass, Suit::Spades, name: 'x');
--EXPECTF--
#0 [internal function]: Service->step(1)
#1 %s(4): array_map(Array, Array)

Fatal error: Uncaught TypeError: inner in %s:7
Stack trace:
#0 %s(5) : eval()'d code(1): fail(Object(SensitiveParameterValue), 'a rather long p...')
#1 %s(5): eval()
#2 [internal function]: Service->step(1)
#3 %s(4): array_map(Array, Array)
#4 %s(8): Service::start(NULL, true, 1.0, Array, Object(stdClass), Suit::Spades, name: 'x')
#5 {main}

Next RuntimeException: outer in %s:7
Stack trace:
#0 %s(5) : eval()'d code(1): fail(Object(SensitiveParameterValue), 'a rather long p...')
#1 %s(5): eval()
#2 [internal function]: Service->step(1)
#3 %s(4): array_map(Array, Array)
#4 %s(8): Service::start(NULL, true, 1.0, Array, Object(stdClass), Suit::Spades, name: 'x')
#5 {main}
  thrown in %s on line 7
