--TEST--
Values, sends, exceptions and results pass through yield from
--FILE--
<?php
function inner() {
    try { $got = yield 'a' => 1; echo "inner got $got\n"; yield 2; }
    catch (LogicException $e) { echo "inner caught\n"; yield 3; }
    return 'result';
}
function outer() { yield from [7, 8]; $result = yield from inner(); yield $result; return 'end'; }
$generator = outer();
foreach ([fn() => $generator->current(), fn() => $generator->send(0), fn() => $generator->send(0), fn() => $generator->send('x'),
    fn() => $generator->throw(new LogicException), fn() => $generator->send(0), fn() => $generator->send(0)] as $step) {
    echo json_encode([$step(), $generator->key()]), "\n";
}
echo $generator->getReturn(), "\n";
function down($n) { if ($n) yield from down($n - 1); yield $n; }
echo array_sum(iterator_to_array(down(20000), false)), "\n";
$shared = (function () { yield 1; yield 2; yield 3; return 4; })();
$wrap = fn() => yield yield from $shared;
[$left, $right] = [$wrap(), $wrap()];
echo $left->current(), $right->current(), $left->send(0), $right->current(), $right->send(0), $left->send(0), $right->current(), "\n";
$lines = (function () {
    for ($i = 0; $i < 2; $i++) {
        yield $i;
        yield -$i;
    }
})();
foreach ($lines as $_) echo new ReflectionGenerator($lines)->getExecutingLine() - __LINE__, "\n";
--EXPECT--
[7,0]
[8,1]
[1,"a"]
inner got x
[2,0]
inner caught
[3,1]
["result",0]
[null,null]
end
200010000
1122343
-4
-3
-4
-3
