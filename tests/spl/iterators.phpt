--TEST--
Iterators over other iterators
--FILE--
<?php
function show(iterable $all) { foreach ($all as $key => $value) { echo $key, '=', json_encode($value), ' '; } echo "\n"; }
function letters() { yield from ['x' => 'a', 'y' => 'b', 'z' => 'c']; }
show(new LimitIterator(new InfiniteIterator(new ArrayIterator([1, 2, 3])), 2, 5));
show(new CallbackFilterIterator(letters(), fn($value, $key) => $key !== 'y'));
$all = new AppendIterator;
foreach ([letters(), new EmptyIterator, new ArrayIterator([7])] as $part) { $all->append($part); }
show($all);
$caching = new CachingIterator(letters(), CachingIterator::FULL_CACHE);
foreach ($caching as $value) { echo $value, $caching->hasNext() ? ', ' : "\n"; }
show($caching->getCache());
$both = new MultipleIterator(MultipleIterator::MIT_KEYS_ASSOC);
$both->attachIterator(letters(), 'letter');
$both->attachIterator(new ArrayIterator([1]), 'number');
echo json_encode(iterator_to_array($both, false)), "\n";
show(new RegexIterator(new ArrayIterator(['a1', 'b', 'c22']), '/\d+/', RegexIterator::GET_MATCH));

$tree = new RecursiveArrayIterator(['a' => 1, 'b' => ['c' => 2, 'd' => ['e' => 3]], 'f' => []]);
foreach ([RecursiveIteratorIterator::LEAVES_ONLY, RecursiveIteratorIterator::SELF_FIRST, RecursiveIteratorIterator::CHILD_FIRST] as $mode) {
    $walk = new RecursiveIteratorIterator($tree, $mode);
    foreach ($walk as $key => $_) { echo $key, $walk->getDepth(), '/', $walk->count(), ' '; }
    echo "\n";
}
foreach (new RecursiveTreeIterator($tree, 0) as $line => $_) { echo $line, "\n"; }
var_dump(iterator_count(letters()), iterator_apply(letters(), fn($go) => $go, [true]));
try { (new class extends LimitIterator { function __construct() {} })->rewind(); } catch (Throwable $e) { echo $e::class, "\n"; }
--EXPECT--
2=3 0=1 1=2 2=3 0=1 
x="a" z="c" 
x="a" y="b" z="c" 0=7 
a, b, c
x="a" y="b" z="c" 
[{"letter":"a","number":1},{"letter":"b","number":null},{"letter":"c","number":null}]
0=["1"] 2=["22"] 
a0/3 c1/2 e2/1 
a0/3 b0/3 c1/2 d1/2 e2/1 f0/3 
a0/3 c1/2 e2/1 d1/2 b0/3 f0/3 
|-a
|-b
| |-c
| \-d
|   \-e
\-f
int(3)
int(3)
Error
