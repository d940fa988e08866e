--TEST--
Named arguments are passed by reference
--FILE--
<?php
function bump(&$a, &$b, &...$rest)
{
    [$a, $b] = [$a + 1, $b + 2];
    foreach ($rest as &$other) { $other += 3; }
}
function local() { $x = $y = $z = 0; bump(b: $x, a: $y, more: $z); return "$x $y $z\n"; }
$x = $y = $z = 0;
bump(b: $x, a: $y, more: $z);
echo "$x $y $z\n", local();
--EXPECT--
2 1 3
2 1 3
