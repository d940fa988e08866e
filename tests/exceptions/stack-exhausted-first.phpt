--TEST--
The first Error of a program can be the one for a full stack
--INI--
zend.max_allowed_stack_size=128K
--FILE--
<?php
class Endless
{
    public function __toString() { return (string) new Endless(); }
}
try { echo new Endless(); } catch (Error $error) { echo substr($error->getMessage(), 0, 23), "\n"; }
--EXPECT--
Maximum call stack size
