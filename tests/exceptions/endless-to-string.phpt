--TEST--
An uncaught exception whose __toString throws another of its kind ends the program
--FILE--
<?php
class Endless extends Exception {
    function __toString(): string { throw new Endless; }
}
throw new Endless;
--EXPECTF--
Fatal error: %SMaximum call stack size of %d bytes %a
