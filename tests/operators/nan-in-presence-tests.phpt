--TEST--
empty() and isset() warn when they take NAN from an object as a boolean
--FILE--
<?php
set_error_handler(function ($level, $message, $file, $line) { echo "$line: $message\n"; });
#[AllowDynamicProperties]
class Holder implements ArrayAccess {
    public $declared = NAN;
    public $hooked { get => NAN; }
    function __isset($name) { return $name === 'vague' ? NAN : true; }
    function __get($name) { return $name === 'vague' ? 1 : NAN; }
    function offsetExists($key): bool { return true; }
    function offsetGet($key): mixed { return NAN; }
    function offsetSet($key, $value): void {}
    function offsetUnset($key): void {}
}
$holder = new Holder;
$holder->dynamic = NAN;
for ($round = 0; $round < 2; $round++) {
    var_dump(empty($holder->declared), isset($holder->declared));
}
var_dump(empty($holder->dynamic));
var_dump(empty($holder->hooked));
var_dump(empty($holder->magic));
var_dump(empty($holder[1]), isset($holder[1]));
var_dump(isset($holder->vague));
var_dump($holder->vague ?? 'none');
--EXPECT--
17: unexpected NAN value was coerced to bool
bool(false)
bool(true)
17: unexpected NAN value was coerced to bool
bool(false)
bool(true)
19: unexpected NAN value was coerced to bool
bool(false)
20: unexpected NAN value was coerced to bool
bool(false)
21: unexpected NAN value was coerced to bool
bool(false)
22: unexpected NAN value was coerced to bool
bool(false)
bool(true)
23: unexpected NAN value was coerced to bool
bool(true)
24: unexpected NAN value was coerced to bool
int(1)
