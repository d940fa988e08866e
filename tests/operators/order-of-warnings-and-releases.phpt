--TEST--
Warnings come in their turn and at their line, and operands are released in order
--FILE--
<?php
set_error_handler(function ($level, $message, $file, $line) { echo "$line: $message\n"; });
class Noisy {
    function __construct(public $name) {}
    function __toString() { return 'text'; }
    function __destruct() { echo "~$this->name\n"; }
}
function take(...$values) {}
function unset_arguments($set, $none = []) {
    if (!$set) $a = 1;
    foreach ($none as $b);
    try { $none[0](); $c = 1; } catch (Error) {}
    take($a, $new, $b, $none[0], $c);
    unset($set);
    return [$set, $none[1], $a];
}
unset_arguments(true);
function typed(): ?int { return $unset; }
typed();

switch ($unset) {
    case true:
    case 1:
    case 'a':
}
foreach ([
    fn() => match (9) {
        1.5,
        2.5 => 0,
    },
    fn() => match ($unset) {
        1,
        2 => 0,
    },
    fn() => match ($unset) {
        1 => 0,
    },
] as $match) {
    try { $match(); } catch (Error $error) { echo $error->getLine(), "\n"; }
}

echo match (new Noisy('subject')) { 1 => 0, default => print "arm\n" }, "\n";
$result = [new Noisy(1) <=> new Noisy(2), new Noisy(3) == new Noisy(4), new Noisy(5) === new Noisy(6), [new Noisy(7)] + [new Noisy(8)]];
$text = 'abc';
$text[0] = new Noisy('byte');

function false_in_a_reference(&$a) {
    $a = false; $a[0] = 1;
    $a = false; $a[0][1] = 1;
    $a = false; $b = &$a[0];
    $a = false; unset($a[0][1]);
    $a = false; unset($a[0]);
}
false_in_a_reference($result);

function inner() { try { yield; } finally { echo "inner ends\n"; } }
function outer($held) { yield from inner(); }
outer(new Noisy('held'))->current();
echo json_encode([$unset => 1]), "\n";
var_dump(new Noisy('left') == new Noisy('right'), new Noisy('first') === new Noisy('second'));
try { echo new stdClass . []; } catch (Error $e) { echo $e->getMessage(), "\n"; }
function unset_in_a_loop($set) { foreach ([1] as $_) unset($set); take($set, $new); }
unset_in_a_loop(1);
--EXPECT--
12: Undefined array key 0
13: Undefined variable $a
13: Undefined variable $new
13: Undefined variable $b
13: Undefined array key 0
13: Undefined variable $c
15: Undefined variable $set
15: Undefined array key 1
15: Undefined variable $a
18: Undefined variable $unset
18: Undefined variable $unset
21: Undefined variable $unset
23: Undefined variable $unset
24: Undefined variable $unset
29
31: Undefined variable $unset
31
36: Undefined variable $unset
36
arm
~subject
1
~1
~2
~3
~4
~5
~6
~8
45: Only the first byte will be assigned to the string offset
~byte
~7
48: Automatic conversion of false to array is deprecated
52: Automatic conversion of false to array is deprecated
inner ends
~held
59: Undefined variable $unset
{"":1}
~left
~right
~first
~second
bool(false)
bool(false)
61: Array to string conversion
Object of class stdClass could not be converted to string
62: Undefined variable $set
62: Undefined variable $new
