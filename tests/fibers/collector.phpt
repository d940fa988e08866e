--TEST--
A destructor that suspends does not hold up a collection in a fiber
--FILE--
<?php
class Knot {
    static array $parked = [];
    static int $count = 0;
    public Knot $self;
    function __construct() { $this->self = $this; }
    function __destruct() {
        $n = ++self::$count;
        echo "begin $n\n";
        if ($n % 2) { self::$parked[] = Fiber::getCurrent(); Fiber::suspend(); }
        echo "end $n\n";
    }
}
$outer = new Fiber(function () use (&$outer) {
    for ($i = 0; $i < 4; $i++) { new Knot; }
    gc_collect_cycles();
    echo "collected\n";
    new Fiber(fn() => var_dump($outer->isRunning()))->start();
    foreach (Knot::$parked as $fiber) { $fiber->resume(); }
});
$outer->start();
var_dump($outer->isRunning());
--EXPECT--
begin 1
begin 2
end 2
begin 3
begin 4
end 4
collected
bool(true)
end 1
end 3
bool(false)
