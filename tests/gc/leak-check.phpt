--TEST--
The leak check reports the values that a fatal error abandons, and none that something still holds
--INI--
phpc.leak_check=always
--FILE--
<?php
class Kept
{
    public static Kept $instance;
}

class Abandoned {}

function fail(Abandoned $object): void
{
    str_repeat('x', PHP_INT_MAX >> 8);
    echo strlen(serialize($object));
}

// A built module holds the check only if the program can look up settings.
ini_get('phpc.leak_check');
Kept::$instance = new Kept();
fail(new Abandoned());
--EXPECTF--
Fatal error: Allowed memory size of %d bytes exhausted (tried to allocate %d bytes) in %s on line %d
phpc: leak check: blocks leaked: 1
  object(Abandoned)#2
