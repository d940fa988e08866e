--TEST--
Frameless calls and speculative loops fall back without a trace
--FILE--
<?php
// Each function is first called where its guesses hold, and then where one fails.
function fib($n) { return $n < 2 ? $n : fib($n - 1) + fib($n - 2); }
function power($base, $n) { return $n == 0 ? 1 : $base * power($base, $n - 1); }
function gcd(int $a, int $b): int { if ($b === 0) { return $a; } return gcd($b, $a % $b); }
function ratio($a, $b) { if ($b < 0) { throw new RangeException("negative $b"); } return $a / $b; }
function nth($list, $index) { return $list[$index]; }
function half(float $x): float { return $x / 2; }

var_dump(fib(15), fib(6.5), fib('7'), power(3, 30), power(3, 50), gcd(1071, 462), half(3), half(0.5));
for ($i = 0; $i < 12; $i++) { echo power(7, 18 + $i), ' '; }
echo "\n";
foreach ([2, 4, 0, -1] as $divisor) {
    try { var_dump(ratio(6, $divisor)); } catch (Throwable $e) { echo $e->getMessage(), ' in ', $e->getTrace()[0]['function'], json_encode($e->getTrace()[0]['args']), "\n"; }
}
class Noisy { function __destruct() { echo "destructed\n"; } }
$kept = nth([new Noisy, 'b'], 0);
echo nth(range('a', 'c'), 2), nth('xyz', 1), @nth([], 0) ?? 'missing', "\n";
$kept = null;

function sum($values) { $sum = 0; foreach ($values as $value) { $sum += $value; } return $sum; }
var_dump(sum([1, 2, 3]), sum([PHP_INT_MAX, 1, -5]), sum([1, 2.5, '3']), sum([2 => 1, 0 => 2]));

function double_all(array $list) { $before = $list; for ($i = 0; $i < count($list); $i++) { $list[$i] *= 2; } return [$before, $list]; }
$referenced = [1, 2, 3];
$second = &$referenced[1];
echo json_encode([double_all([1, 2, PHP_INT_MAX]), double_all($referenced), $second]), "\n";

function fill($n) { $row = [0]; for ($i = 1; $i < $n; $i++) { $row[$i] = $row[$i - 1] + $i; } return $row; }
echo implode(',', fill(12)), "\n";

function rebinds($name, $rest) { $list = []; return (fn() => [$name($list, ...$rest), is_array($list)])(); }
echo json_encode(rebinds('array_pop', [])), "\n";

function remainders($values, $by) { foreach ($values as $value) { $rest = $value % $by; echo get_debug_type($rest), " $rest\n"; } }
remainders([7, new BcMath\Number('9')], 4);
--EXPECT--
int(610)
float(14.5)
int(13)
int(205891132094649)
float(7.178979876918526E+23)
int(21)
float(1.5)
float(0.25)
1628413597910449 11398895185373143 79792266297612001 558545864083284007 3909821048582988049 2.7368747340081E+19 1.9158123138057E+20 1.341068619664E+21 9.3874803376478E+21 6.5712362363534E+22 4.5998653654474E+23 3.2199057558132E+24 
int(3)
float(1.5)
Division by zero in ratio[6,0]
negative -1 in ratio[6,-1]
cymissing
destructed
int(6)
float(9.223372036854776E+18)
float(6.5)
int(3)
[[[1,2,9223372036854775807],[2,4,1.8446744073709552e+19]],[[1,4,3],[2,4,6]],4]
0,1,3,6,10,15,21,28,36,45,55,66
[null,true]
int 3
BcMath\Number 1
