--TEST--
An undefined key warns before a scalar is refused as an array
--FILE--
<?php
set_error_handler(fn($level, $message) => print "$message\n");
foreach ([1, true, 1.5, STDIN, false] as $scalar) {
    try { unset($scalar[$key]); } catch (Error $error) { echo $error->getMessage(), "\n"; }
    try { $scalar[$key] .= 'a'; } catch (Error $error) { echo $error->getMessage(), "\n"; }
}
--EXPECT--
Undefined variable $key
Cannot unset offset in a non-array variable
Undefined variable $key
Cannot use a scalar value as an array
Undefined variable $key
Cannot unset offset in a non-array variable
Undefined variable $key
Cannot use a scalar value as an array
Undefined variable $key
Cannot unset offset in a non-array variable
Undefined variable $key
Cannot use a scalar value as an array
Undefined variable $key
Cannot unset offset in a non-array variable
Undefined variable $key
Cannot use a scalar value as an array
Undefined variable $key
Automatic conversion of false to array is deprecated
Automatic conversion of false to array is deprecated
Undefined variable $key
Using null as an array offset is deprecated, use an empty string instead
Undefined array key ""
