--TEST--
The array functions keep, renumber and compare keys as PHP does
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$mixed = [5 => 'a', 'k' => 'b', 9 => 'a', 'n' => null];
show(array_slice($mixed, 1, -1), array_slice($mixed, -3, 2, true), array_reverse($mixed), array_chunk($mixed, 3, true));
show(array_pad($mixed, -6, 0), array_fill(-2, 3, 1), array_fill_keys([1.5, '7'], 0), array_unique($mixed));
show(array_merge_recursive(['a' => [1], 'b' => 1], ['a' => 2, 'b' => ['c' => 3]]), array_replace_recursive([[1, 2]], [[1 => 3]]));
show(range('a', 'e', 2), range(5, 1, 2), range(0, 1, 0.25), range('1', '3'), range(1, 2, 1.0));
show(array_diff([1, '1', 2, 3.0], [1, '3']), array_intersect([1, 2, 2, 'x'], ['2', 'x'], [2]), array_diff_assoc([1, 2], [1, 3]));
show(array_udiff(['A', 'b', 'a'], ['a'], 'strcasecmp'), array_intersect_ukey(['A' => 1, 'b' => 2], ['a' => 0], 'strcasecmp'));
show(array_column([['i' => 4, 'v' => 'x'], (object) ['i' => 'j', 'v' => 'y'], ['v' => 'z']], 'v', 'i'));
show(array_map(null, [1, 2], ['a']), array_filter($mixed, 'is_int', ARRAY_FILTER_USE_KEY), array_search('1', [0, 1]), array_keys($mixed, 'a'));
show(min(1, 1.0), max(1, 1.0), min([2, '1', 1]), max('a', 0, 'b'), array_sum([PHP_INT_MAX, 1]), array_product(['2', 1.5]));
show(array_splice($mixed, 1, 2, ['x', 'y']), $mixed, array_shift($mixed), array_unshift($mixed, 0), array_pop($mixed), $mixed);
show(end($mixed), key($mixed), prev($mixed), next($mixed), next($mixed), key($mixed), reset($mixed));
$nested = [1, [2, 3]];
array_walk_recursive($nested, function (&$value, $key, $factor) { $value *= $factor; }, 10);
show($nested, count($nested, COUNT_RECURSIVE));
$nested[] = &$nested;
foreach ([fn() => range(1, 2, 5), fn() => max([]), fn() => array_combine([1], []), fn() => array_walk_recursive($nested, fn() => 0)] as $bad) {
    try { $bad(); } catch (Error $error) { echo $error->getMessage(), "\n"; }
}
--EXPECT--
[{"k":"b","0":"a"},{"k":"b","9":"a"},{"n":null,"0":"a","k":"b","1":"a"},[{"5":"a","k":"b","9":"a"},{"n":null}]]
[{"0":0,"1":0,"2":"a","k":"b","3":"a","n":null},{"-2":1,"-1":1,"0":1},{"1.5":0,"7":0},{"5":"a","k":"b","n":null}]
[{"a":[1,2],"b":{"0":1,"c":3}},[[1,3]]]
[["a","c","e"],[5,3,1],[0.0,0.25,0.5,0.75,1.0],["1","2","3"],[1,2]]
[{"2":2},{"1":2,"2":2},{"1":2}]
[{"1":"b"},{"A":1}]
[{"4":"x","j":"y","5":"z"}]
[[[1,"a"],[2,null]],{"5":"a","9":"a"},1,[5,9]]
[1.0,1,"1","b",9.223372036854776e+18,3.0]
[{"k":"b","0":"a"},{"0":"a","1":"x","2":"y","n":null},"a",4,null,[0,"x","y"]]
["y",2,"x","y",false,null,0]
[[10,[20,30]],4]
range(): Argument #3 ($step) must be less than the range spanned by argument #1 ($start) and argument #2 ($end)
max(): Argument #1 ($value) must contain at least one element
array_combine(): Argument #1 ($keys) and argument #2 ($values) must have the same number of elements
Recursion detected
