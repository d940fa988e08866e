--TEST--
Large floats in printed code, keywords in capitals, and escapes beside bytes that are not UTF-8
--FILE--
<?php
function defaults($a = 1e13 * UNKNOWN, $b = 1e14 * UNKNOWN, $c = 123456789012345.0 * UNKNOWN) {}
echo implode("\n", (new ReflectionFunction('defaults'))->getParameters()), "\n";

foreach ([STATIC FUNCTION /** long */ () {}, FN /** short */ () => 1] as $closure) {
    var_dump((new ReflectionFunction($closure))->getDocComment());
}

echo bin2hex(eval('return "\u{103B80}\u{0103c41}' . "\xff" . '";')), "\n";
--EXPECT--
Parameter #0 [ <optional> $a = 10000000000000.0 * UNKNOWN ]
Parameter #1 [ <optional> $b = 1.0E+14 * UNKNOWN ]
Parameter #2 [ <optional> $c = 1.2345678901234E+14 * UNKNOWN ]
string(11) "/** long */"
string(12) "/** short */"
f483ae80f483b181ff
