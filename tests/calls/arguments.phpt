--TEST--
Named, unpacked, variadic and surplus arguments
--FILE--
<?php
function show(callable $test) {
    try { echo json_encode($test()), "\n"; } catch (Error $e) { echo get_class($e), ': ', preg_replace('/ in \S+ on/', ' on', $e->getMessage()), "\n"; }
}
function f($a, $b = 2, $c = 3) { return [func_num_args(), func_get_args()]; }
function rest(int $first, int ...$rest) { return $rest; }
function bump(&...$all) { foreach ($all as &$one) $one++; }
function changed($a) { $a = 'new'; return func_get_args(); }
show(fn() => f(1, c: 5));
show(fn() => f(...['c' => 7, 'a' => 1]));
show(fn() => f(1, 2, 3, 4, 5));
show(fn() => f(b: 1));
show(fn() => f());
show(fn() => f(1, a: 2));
show(fn() => f(1, z: 2));
show(fn() => f(...['a' => 1], ...[2]));
show(fn() => rest(1, '2', 3.0, x: '4'));
show(fn() => count(rest(...range(0, 5000))));
show(fn() => max(...range(0, 5000)));
show(fn() => f(...(function () { yield 1; yield 'c' => 9; })()));
show(function () { $list = [1, 2]; $copy = $list; bump(...$list); return [$list, $copy]; });
show(fn() => changed('old', 'extra'));
show(fn() => str_pad(string: 'a', length: 3, pad_type: STR_PAD_LEFT));
show(fn() => call_user_func('f', 1, c: 0));
show(fn() => call_user_func_array('f', ['b' => 1, 'a' => 0]));
show(function () { $name = 'func_get_args'; return $name(); });
show(fn() => f(...['b' => 1, 'a' => 0], ...[2, 3]));
show(fn() => f(...['b' => 1], ...[2], ...['c' => 3]));
show(fn() => rest(1, ...['x' => 1], ...[2]));
show(fn() => f(...['a' => 1, 2]));
--EXPECT--
[3,[1,2,5]]
[3,[1,2,7]]
[5,[1,2,3,4,5]]
ArgumentCountError: f(): Argument #1 ($a) not passed
ArgumentCountError: Too few arguments to function f(), 0 passed on line 13 and at least 1 expected
Error: Named parameter $a overwrites previous argument
Error: Unknown named parameter $z
[2,[1,2]]
{"0":2,"1":3,"x":4}
5000
5000
[3,[1,2,9]]
[[2,3],[1,2]]
["new","extra"]
"  a"
[3,[1,2,0]]
[2,[0,1]]
Error: Cannot call func_get_args() dynamically
[4,[0,1,2,3]]
Error: Named parameter $c overwrites previous argument
{"0":2,"x":1}
Error: Cannot use positional argument after named argument during unpacking
