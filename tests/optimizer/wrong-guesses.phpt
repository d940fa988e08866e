--TEST--
Call sites, caches and literals whose first guess turns out wrong
--FILE--
<?php
namespace App;

class Holder { public string $text = 'kept'; }
$holder = new Holder;
$alias = &$holder->text;
try {
    try { throw new \Exception; } catch (\Exception $alias) { echo "converted\n"; }
} catch (\TypeError $error) {
    echo $error->getMessage(), ", $holder->text\n";
}

// Calls that are guessed to take references: rightly, and then wrongly.
function counter() { static $calls = 0; return ++$calls; }
function matches($text) { return preg_match('/(\d)(x)?/', $text, $text) ? $text[1] : $text; }
function sort(array $list) { return 'by value'; }
function shadowed($list) { $result = sort($list); return [$result, $list]; }
function swaps($number) { settype($number, 'string'); return [$number, str_replace('1', $number, '11', $number), $number]; }
for ($round = 0; $round < 3; $round++) {
    echo json_encode([counter(), matches("a$round"), matches('none'), shadowed([2, 1]), swaps($round)]), "\n";
}

class Shape { public $sides = 0; function name() { return static::class; } }
$shapes = [new Shape];
foreach (range(1, 5) as $index) {
    $shapes[] = eval("return new class extends App\\Shape { public \$sides = $index; function name() { return 'n$index'; } };");
}
function describe(array $shapes) { foreach ($shapes as $key => $shape) { echo $key, $shape->name(), $shape->sides, ' '; } echo "\n"; }
describe($shapes);
describe(['k' => $shapes[3], 7 => $shapes[1]] + array_reverse($shapes));

function truths(...$values) { $text = ''; foreach ($values as $value) { $text .= $value ? 'y' : 'n'; $text .= $value === 'ab' ? '!' : ''; } return $text; }
echo truths('', '0', '00', 'ab', "ab\0", 'a', new Shape, new \BcMath\Number('0'), 0.0, [], STDIN), "\n";

function pairs() { $sent = yield 5 => 'a'; yield $sent; yield 'k' => [$sent]; yield 2 => 1; yield 'last'; }
$pairs = pairs();
echo $pairs->send('s'), $pairs->key(), json_encode(iterator_to_array(pairs())), "\n";
function record($a) { return ['b' => $a, 'a' => $a = 2, 'c' => @$missing]; }
echo json_encode([record(1), record(1)]), "\n";
--EXPECT--
Cannot assign Exception to reference held by property App\Holder::$text of type string, kept
[1,"0",[],["by value",[2,1]],["0","00",2]]
[2,"1",[],["by value",[2,1]],["1","11",2]]
[3,"2",[],["by value",[2,1]],["2","22",2]]
0App\Shape0 1n11 2n22 3n33 4n44 5n55 
kn33 7n11 0n55 1n44 2n33 3n22 4n11 5App\Shape0 
nnyy!yyynnny
s6{"5":"a","6":null,"k":[null],"2":1,"7":"last"}
[{"b":1,"a":2,"c":null},{"b":1,"a":2,"c":null}]
