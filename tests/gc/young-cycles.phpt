--TEST--
While much garbage is being made, young cycles that something still holds stay whole
--FILE--
<?php
class Node
{
    public $self;

    public function __construct(public $payload) { $this->self = $this; }
}

class Counted extends Node
{
    public static $sum = 0;

    public function __destruct() { self::$sum += $this->payload->payload; }
}

[$old, $list, $map, $weak] = [new Node([]), [], new WeakMap, []];
$reference = &$list['shared'];
for ($number = 1; $number <= 200_000; $number++) {
    $node = new Node($number);
    match ($number % 1000) {
        0 => $old->payload[] = $node,
        1 => $list[] = [$node],
        2 => $map[$old] = new Node([$node, $map[$old] ?? null]),
        3 => $reference = [$node, $reference],
        4 => new Counted($node),
        5 => $weak[] = WeakReference::create($node),
        default => null,
    };
}
unset($node);
gc_collect_cycles();

$sum = fn(array $nodes) => array_sum(array_map(fn($node) => $node->self->payload, $nodes));
for ([$mapped, $link] = [[], $map[$old]]; $link; $link = $link->payload[1]) {
    $mapped[] = $link->payload[0];
}
for ([$shared, $link] = [[], $reference]; $link; $link = $link[1]) {
    $shared[] = $link[0];
}
unset($list['shared']);
var_dump($sum($old->payload), $sum(array_column($list, 0)), $sum($mapped), $sum($shared), Counted::$sum);
var_dump(count(array_filter($weak, fn($reference) => $reference->get())), memory_get_peak_usage() < 16 << 20);
--EXPECT--
int(20100000)
int(19900200)
int(19900400)
int(19900600)
int(19900800)
int(0)
bool(true)
