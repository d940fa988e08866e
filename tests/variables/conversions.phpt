--TEST--
intval with bases, settype and the names of types
--FILE--
<?php
foreach ([['0x1A', 0], ['0b11', 0], ['-0o17', 8], ['017', 0], ['zz', 36], ['9', 1], [str_repeat('f', 20), 16]] as [$text, $base]) {
    echo intval($text, $base), ' ';
}
foreach (['INT', 'double', 'array', 'object', 'boolean', 'null', 'resource', 'other'] as $type) {
    $value = '12.5 kg';
    try {
        settype($value, $type);
        echo "\n", gettype($value), ' ', get_debug_type($value), ' ', json_encode($value);
    } catch (ValueError $error) {
        echo "\n", $error->getMessage();
    }
}
echo "\n", json_encode([is_numeric('1e3 '), is_numeric('.'), is_callable(['A', 'b'], true, $name), $name]), "\n";
--EXPECT--
26 3 0 15 1295 0 9223372036854775807 
integer int 12
double float 12.5
array array ["12.5 kg"]
object stdClass {"scalar":"12.5 kg"}
boolean bool true
NULL null null
Cannot convert to resource type
settype(): Argument #2 ($type) must be a valid type
[true,false,true,"A::b"]
