--TEST--
Lists, heaps, fixed arrays and object storage
--FILE--
<?php
function show(iterable $all) { foreach ($all as $key => $value) { echo $key, '=', json_encode($value), ' '; } echo "\n"; }
function attempt(Closure $action) { try { $action(); } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; } }
$stack = new SplStack;
foreach ([1, 2, 3] as $n) { $stack[] = $n; }
$stack->add(1, 'in');
show($stack);
echo $stack[0], ' ', $stack->serialize(), "\n";
attempt(fn() => $stack->setIteratorMode(SplDoublyLinkedList::IT_MODE_FIFO));
$queue = new SplQueue;
$queue->setIteratorMode(SplDoublyLinkedList::IT_MODE_DELETE);
$queue[] = 1;
foreach ($queue as $n) { echo $n, ' '; if ($n < 3) { $queue[] = $n + 1; $queue[] = 9; } }
attempt($queue->dequeue(...));

$tasks = new SplPriorityQueue;
foreach (str_split('abcdefghijk') as $i => $name) { $tasks->insert($name, $i % 3); }
show(unserialize(serialize($tasks)));
show($tasks);
$heap = new class extends SplMinHeap { function compare($a, $b): int { return $b === 0 ? throw new Exception('zero') : $b <=> $a; } };
foreach ([5, 2, 8] as $n) { $heap->insert($n); }
show(clone $heap);
attempt(fn() => $heap->insert(0));
attempt($heap->top(...));

$fixed = SplFixedArray::fromArray([2 => 'c', 0 => 'a']);
$fixed->setSize(4);
$fixed['3'] = 'd';
show($fixed);
attempt(fn() => $fixed[4]);
attempt(fn() => $fixed['x']);

$storage = new SplObjectStorage;
[$one, $two] = [(object) ['n' => 1], (object) ['n' => 2]];
$storage[$one] = 'first';
$storage[$two] = $one;
show($storage);
echo $storage->serialize(), "\n";
unset($storage[$one]);
attempt(fn() => $storage[$one]);
$storage[$storage] = 'a cycle';
var_dump(count($storage));
--EXPECT--
3=3 2=2 1="in" 0=1 
3 i:6;:i:1;:s:2:"in";:i:2;:i:3;
RuntimeException: Iterators' LIFO/FIFO modes for SplStack/SplQueue objects are frozen
1 2 9 3 9 RuntimeException: Can't shift from an empty datastructure
10="c" 9="i" 8="f" 7="e" 6="h" 5="k" 4="b" 3="d" 2="a" 1="j" 0="g" 
10="c" 9="i" 8="f" 7="e" 6="h" 5="k" 4="b" 3="d" 2="a" 1="j" 0="g" 
2=2 1=5 0=8 
Exception: zero
RuntimeException: Heap is corrupted, heap properties are no longer ensured.
0="a" 1=null 2="c" 3="d" 
OutOfBoundsException: Index invalid or out of range
TypeError: Cannot access offset of type string on SplFixedArray
0={"n":1} 1={"n":2} 
x:i:2;O:8:"stdClass":1:{s:1:"n";i:1;},s:5:"first";;O:8:"stdClass":1:{s:1:"n";i:2;},r:2;;m:a:0:{}
UnexpectedValueException: Object not found
int(2)
