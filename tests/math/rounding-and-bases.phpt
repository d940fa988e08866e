--TEST--
Rounding takes floats as they are written, and bases overflow to floats
--FILE--
<?php
foreach (RoundingMode::cases() as $mode) {
    echo $mode->name;
    foreach ([[1.005, 2], [-2.5, 0], [3.5, 0], [0.285, 2], [1250, -2], [1.1e-30, 30], [5.0, 400], [1e20, -25]] as [$number, $places]) {
        echo ' ', var_export(round($number, $places, $mode), true);
    }
    echo "\n";
}
var_dump(hexdec('0xffffffffffffffff'), bindec('0b101'), decoct(-1), base_convert('zz', 36, 2), abs(PHP_INT_MIN), fmod(-7, 3), log(8, 2));
var_dump(1e15, 1e17, 0.0001, 0.00001, -12.05, 9999999999.9999, 0.1 + 0.2, -0.0);
echo 1e14, ' ', 1e15, ' ', 0.1 + 0.2, ' ', 1 / 3, ' ', 100.0, ' ', 0.0005, "\n";
--EXPECT--
HalfAwayFromZero 1.01 -3.0 4.0 0.29 1300.0 1.0E-30 5.0 0.0
HalfTowardsZero 1.0 -2.0 3.0 0.28 1200.0 1.0E-30 5.0 0.0
HalfEven 1.0 -2.0 4.0 0.28 1200.0 1.0E-30 5.0 0.0
HalfOdd 1.01 -3.0 3.0 0.29 1300.0 1.0E-30 5.0 0.0
TowardsZero 1.0 -2.0 3.0 0.28 1200.0 1.0E-30 5.0 0.0
AwayFromZero 1.01 -3.0 4.0 0.29 1300.0 2.0E-30 5.0 1.0E+25
NegativeInfinity 1.0 -3.0 3.0 0.28 1200.0 1.0E-30 5.0 0.0
PositiveInfinity 1.01 -2.0 4.0 0.29 1300.0 2.0E-30 5.0 1.0E+25
float(1.8446744073709552E+19)
int(5)
string(22) "1777777777777777777777"
string(11) "10100001111"
float(9.223372036854776E+18)
float(-1)
float(3)
float(1000000000000000)
float(1.0E+17)
float(0.0001)
float(1.0E-5)
float(-12.05)
float(9999999999.9999)
float(0.30000000000000004)
float(-0)
1.0E+14 1.0E+15 0.3 0.33333333333333 100 0.0005
