--TEST--
Decimal arithmetic cuts towards zero and keeps PHP's scales
--FILE--
<?php
use BcMath\Number;
echo json_encode([bcadd('', '.5', 1), bcmul('-0.1', '0.1', 1), bcdivmod('-5.75', '1.3', 1), bcpow('1.1', '-2', 5), bcsqrt('2', 30),
    bcpowmod('-2', '3', '5', 2), bcround('-15', -1), bcround('2.5', 0, RoundingMode::HalfEven), bcfloor('-0.1'), bccomp('1.001', '1', 2)]), "\n";
$number = new Number('1.50');
echo implode(' ', [$number / 3, 1 / $number, $number ** 2, $number ** -1, $number % '0.4', $number->sqrt(), $number->round(), ++$number]), "\n";
var_dump($number, $number > 2, unserialize(serialize($number)) == $number, $number->scale);
foreach ([fn() => bcadd('1e5', '1'), fn() => $number / 0, fn() => $number + 'a', fn() => $number->value = '1'] as $bad) {
    try { $bad(); } catch (Error $error) { echo $error->getMessage(), "\n"; }
}
--EXPECT--
["0.5","0.0",["-4","-0.5"],"0.82644","1.414213562373095048801688724209","-3.00","-20","2","-1",0]
0.50 0.6666666666 2.2500 0.666666666666 0.30 1.224744871391 2 2.50
object(BcMath\Number)#10 (2) {
  ["value"]=>
  string(4) "2.50"
  ["scale"]=>
  int(2)
}
bool(true)
bool(true)
int(2)
bcadd(): Argument #1 ($num1) is not well-formed
Division by zero
Right string operand cannot be converted to BcMath\Number
Cannot modify readonly property BcMath\Number::$value
