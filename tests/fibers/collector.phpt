--TEST--
A destructor that suspends does not hold up a collection in a fiber
--FILE--
<?php
class Knot {
    static array $parked = [];
    public Knot $self;
    function __construct(public int $n) { $this->self = $this; }
    function __destruct() {
        echo "begin $this->n\n";
        if ($this->n % 2) { self::$parked[] = Fiber::getCurrent(); Fiber::suspend(); }
        echo "end $this->n\n";
    }
}
$outer = new Fiber(function () use (&$outer) {
    foreach ([1, 2, 3, 4] as $n) { new Knot($n); }
    gc_collect_cycles();
    echo "collected\n";
    new Fiber(fn() => var_dump($outer->isRunning()))->start();
    foreach (Knot::$parked as $fiber) { $fiber->resume(); }
});
$outer->start();
var_dump($outer->isRunning());
--EXPECT--
begin 4
end 4
begin 1
begin 2
end 2
begin 3
collected
bool(true)
end 1
end 3
bool(false)
