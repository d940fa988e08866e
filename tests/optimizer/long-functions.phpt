--TEST--
Code that is cut into several Wasm functions keeps its temporaries, handlers, loops and resume points
--FILE--
<?php
class Box {
    static $total = 0;
    static function add($a, $b) { return self::$total += $a + $b; }
}
$steps = fn(int $count) => str_repeat('$x = ($x * 31 + 7) % 1000003; ', $count);
$sum = fn(int $count) => '(' . str_repeat('$x % 9 + ', $count) . '1)';
eval(<<<PHP
    class Long {
        public \$seen = [];
        function run(\$x, \$class) {
            foreach (['a' => 1.5, 'b' => 2, 'c' => 3] as \$key => \$value) {
                try {
                    {$steps(400)}
                    if (\$key === 'b') throw new Exception("at \$x");
                    \$this->seen[] = [strlen(\$key) + \$value, \$x > 5, yield \$key => \$x, \$class::add(\$x, {$sum(600)})];
                    \$class::\$total += @{$sum(600)};
                } catch (Exception \$e) {
                    yield \$e->getMessage();
                    continue;
                } finally {
                    {$steps(400)}
                }
            }
            return \$x;
        }
    }
    PHP);
$generator = ($long = new Long)->run(1, Box::class);
for ($sent = 0; $generator->valid(); $generator->send(++$sent)) echo $generator->key(), ' ', $generator->current(), "\n";
echo $generator->getReturn(), ' ', json_encode($long->seen), ' ', Box::$total, "\n";

[$x, $rounds] = [1, 0];
try {
    eval("again: {$steps(1600)} if (++\$rounds < 3) goto again; echo \$x, \"\\n\";\n intdiv(\$x, 0);");
} catch (Error $e) {
    echo $e->getMessage(), ' on line ', $e->getLine(), "\n";
}
function bump(&...$all) { foreach ($all as &$one) $one++; return count($all); }
eval('echo bump(' . str_repeat('$x, ', 300) . '), " ", max(' . str_repeat('$x--, ', 300) . '), " $x\n";');
--EXPECT--
a 227196
0 at 646269
c 565446
380243 [[2.5,true,1,227197],[4,true,3,794445]] 796246
229251
Division by zero on line 2
300 229551 229251
