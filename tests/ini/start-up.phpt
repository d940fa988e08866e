--TEST--
Deprecated settings warn in PHP's order, not that of the command line
--INI--
assert.exception=0
assert.callback=strlen
assert.warning=0
--FILE--
<?php
echo ini_get('assert.callback');
--EXPECT--
Deprecated: PHP Startup: assert.warning INI setting is deprecated in Unknown on line 0

Deprecated: PHP Startup: assert.callback INI setting is deprecated in Unknown on line 0

Deprecated: PHP Startup: assert.exception INI setting is deprecated in Unknown on line 0
strlen
