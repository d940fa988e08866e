--TEST--
assert describes itself, and evaluates nothing when it is off
--FILE--
<?php
try { assert(1 > 2 && strlen('a')); } catch (AssertionError $e) { echo $e->getMessage(), $e->getCode(), "\n"; }
try { assert(false, new DomainException('own')); } catch (DomainException $e) { echo $e->getMessage(), "\n"; }
ini_set('zend.assertions', 0);
var_dump(assert(print 'unseen'), ini_set('zend.assertions', -1));
--EXPECTF--
assert(1 > 2 && strlen('a'))1
own

Warning: zend.assertions may be completely enabled or disabled only in php.ini in %s on line 5
bool(true)
bool(false)
