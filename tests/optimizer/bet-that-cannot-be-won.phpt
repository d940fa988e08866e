--TEST--
A loop that wants an integer from an assignment which always gives a float
--FILE--
<?php
const SCALE = 4;
function shift($a, $rounds) {
    while ($rounds--) {
        $a <<= ($a *= (0.5 * SCALE));
    }
    return $a;
}
function shift_once($a, $go) {
    while ($go) {
        $a <<= ($a *= (0.5 * SCALE));
        $go = false;
    }
    return $a;
}
var_dump(shift(1, 2), shift_once(1, true));
--EXPECT--
int(1048576)
int(8)
