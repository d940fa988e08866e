--TEST--
Quick ways through calls, strings, keys, classes and eval give way where they must
--FILE--
<?php
// Each is first used where the quick way applies, and then where it does not.
class Box {
    public $size = 2;
    function size() { return $this->size; }
    function area($height) { return $this->size * $height; }
    function same($other) { return $this->size === $other->size; }
    function __get($name) { echo "get $name\n"; return 7; }
}
class Noisy extends Box { function __destruct() { echo "destroyed\n"; } }
function attempt($f) { try { var_dump($f()); } catch (Error $e) { echo $e->getMessage(), ' in ', $e->getTrace()[0]['function'], "\n"; } }
function sizes(array $boxes) { foreach ($boxes as $box) { var_dump($box->size()); } }
[$plain, $unset, $shared, $text] = [new Box, new Box, new Box, new Box];
unset($unset->size);
$alias = &$shared->size;
$alias = 9;
$text->size = str_repeat('x', 3);
sizes([$plain, $plain, $unset, $shared, $text]);
foreach ([3, 3, 1.5, PHP_INT_MAX, '4', []] as $height) { attempt(fn() => $plain->area($height)); }
for ($i = 0; $i < 2; $i++) { var_dump((new Noisy)->size(), $plain->same(new Noisy)); }
$factor = 2;
$scale = function ($x) use (&$factor) { return $x * $factor; };
foreach ([2, 2.5, '3'] as $factor) { var_dump($scale(4)); }

// Bytes of strings, and strings that are freed while another name has them.
function byte($text, $at) { return $text[$at] ?? 'none'; }
foreach ([0, 2, 3, -1, -4, '1', 'x', 1 << 32] as $at) { echo byte('abc', $at), ' '; }
function twice($text) { $text .= $text; $copy = $text; $text .= '!'; return strlen($copy) . strtoupper($text); }
echo twice(str_repeat('a', 2)), twice(str_repeat('b', 3000))[3], "\n";
$words = [str_repeat('w', 2)];
$words[] = $words[0];
$kept = $words[1];
$words = null;
echo str_repeat('z', 2), $kept, "\n";

// Keys of up to seven bytes are compared as numbers.
$keys = [];
foreach (['', "\0", "\0\0", 'a', "a\0", 'abcdefg', "abcdefg\0", 'abcdefgh', 'abcdefgi'] as $n => $key) { $keys[$key] = $n; }
echo count($keys), $keys["a\0"], $keys[substr('xabcdefg', 1)], $keys['abcdefg' . 'i'], "\n";

// The empty array is shared, so the first write to it copies it.
function fill($list, $item) { $before = $list; $list[] = $item; return [$before, $list]; }
echo json_encode([fill([], 1), fill([], 2), fill([5], 3)]), "\n";
$empty = [];
foreach ($empty as &$never);
$empty['k'] = 1;
echo json_encode([$empty, []]), "\n";

// A class's relations are remembered, also before the other class exists.
interface Round {}
function kinds($object) { return (int) ($object instanceof Round) . (int) ($object instanceof Later) . (int) ($object instanceof Alias); }
echo kinds($plain), ' ';
if (true) { class Later extends Box implements Round {} }
class_alias(Box::class, 'Alias');
echo kinds($plain), ' ', kinds(new Later), ' ', kinds(new stdClass), "\n";

// Evaluated code that differs only in its names and texts shares native code.
foreach (['One' => 'a', 'Two' => 'b', 'Six' => 'c'] as $class => $letter) {
    eval("class $class { const C = '$letter'; function f() { static \$n = 0; return '$letter' . ++\$n . self::C; } }");
    echo (new $class)->f(), (new $class)->f(), ' ';
}
echo "\n";
--EXPECT--
int(2)
int(2)
get size
int(7)
int(9)
string(3) "xxx"
int(6)
int(6)
float(3)
float(1.8446744073709552E+19)
int(8)
Unsupported operand types: array * int in area
destroyed
destroyed
int(2)
bool(true)
destroyed
destroyed
int(2)
bool(true)
int(8)
float(10)
int(12)
a c none c none b none none 4AAAA!0
zzww
9458
[[[],[1]],[[],[2]],[[5],[5,3]]]
[{"k":1},[]]
000 001 111 000
a1aa2a b1bb2b c1cc2c 
