--TEST--
empty() warns of NAN in an ArrayObject or a WeakMap
--FILE--
<?php
set_error_handler(function ($level, $message) { echo $message, "\n"; });
$list = new ArrayObject([NAN]);
$map = new WeakMap;
$map[$list] = NAN;
var_dump(empty($list[0]), empty($map[$list]), isset($map[$list]));
--EXPECT--
unexpected NAN value was coerced to bool
unexpected NAN value was coerced to bool
bool(false)
bool(false)
bool(true)
