--TEST--
An abandoned fiber runs its finally blocks, and many can wait at once
--FILE--
<?php
class Noisy { function __construct(public string $name) {} function __destruct() { echo "free $this->name\n"; } }
function waiter(string $name, bool $cyclic): Fiber {
    $fiber = new Fiber(function () use ($name, $cyclic) {
        $local = new Noisy($name);
        $self = $cyclic ? Fiber::getCurrent() : null;
        try { Fiber::suspend(); } catch (Throwable) { echo "never\n"; } finally { echo "finally $name\n"; }
    });
    $fiber->start();
    return $fiber;
}
waiter('dropped', false);
waiter('cycle', true);
echo "collecting\n";
gc_collect_cycles();

function depth(int $n): int { return $n ? depth($n - 1) + 1 : Fiber::suspend(); }
$deep = new Fiber(depth(...));
$deep->start(5000);
$deep->resume(1);
var_dump($deep->getReturn());

$fibers = [];
for ($i = 0; $i < 3000; $i++) { ($fibers[] = new Fiber(depth(...)))->start($i % 7); }
$sum = 0;
foreach ($fibers as $i => $fiber) { $fiber->resume($i); $sum += $fiber->getReturn(); }
var_dump($sum);
$last = waiter('at exit', false);
echo "end\n";
--EXPECT--
finally dropped
free dropped
collecting
finally cycle
free cycle
int(5001)
int(4507494)
end
finally at exit
free at exit
