--TEST--
A built module holds a builtin whose computed name goes to a builtin method
--FILE--
<?php
echo Closure::fromCallable(strrev('tsrifcu'))->__invoke('found'), "\n";
--EXPECT--
Found
