--TEST--
The least integer is read as a float if anything follows it
--FILE--
<?php
foreach (['', ' ', 'x', "\0"] as $rest) {
    var_dump(@("-9223372036854775808$rest" + 0), @("-9223372036854775807$rest" + 0));
}
--EXPECT--
int(-9223372036854775808)
int(-9223372036854775807)
float(-9.223372036854776E+18)
int(-9223372036854775807)
float(-9.223372036854776E+18)
int(-9223372036854775807)
int(-9223372036854775808)
int(-9223372036854775807)
