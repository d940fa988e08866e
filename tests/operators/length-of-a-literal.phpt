--TEST--
The length of a literal is a constant, which goes second in a product
--FILE--
<?php
try {
    echo strlen('ab') * array_merge();
} catch (TypeError $error) {
    echo $error->getMessage(), "\n";
}
$list = [[]];
try {
    echo strlen('ab') * $list[0];
} catch (TypeError $error) {
    echo $error->getMessage(), "\n";
}
--EXPECT--
Unsupported operand types: array * int
Unsupported operand types: array * int
