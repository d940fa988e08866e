--TEST--
Which operand of a product a message names first, for values that are or only look like calls
--FILE--
<?php
function same($value) { return $value; }
function run($number, $lists) {
    foreach (['sprintf("%s:%d", $number, 2)', 'sprintf("%05s", $number)', '@same(1)', '@$number', '($other = &$number)', 'eval("return 1;")'] as $right) {
        try { eval("\$lists[0] * $right;"); } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
    }
}
run(1, [[]]);
--EXPECT--
Unsupported operand types: array * string
Unsupported operand types: string * array
Unsupported operand types: int * array
Unsupported operand types: array * int
Unsupported operand types: int * array
Unsupported operand types: int * array
