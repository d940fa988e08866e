--TEST--
A trace is the same whenever and however it is read
--FILE--
<?php
// A trace is only put together when something reaches it, so each way to the property is tried on a fresh exception.
class Shop {
    function buy($item, ...$rest) { return self::fail([$item], 1.5); }
    static function fail($items, $price) { return new LogicException('no'); }
}
function secret(#[SensitiveParameter] $password, $user) { return (new Shop)->buy($user); }
function fresh() { return array_map(fn($x) => (new Shop)->buy($x), ['tea'])[0]; }
function show($trace) {
    foreach ($trace as $entry) {
        echo implode(',', array_keys($entry)), ' ', $entry['line'] ?? '-', ' ', $entry['class'] ?? '', $entry['type'] ?? '',
            substr($entry['function'], 0, 9), json_encode($entry['args'] ?? null), "\n";
    }
}
show($expected = fresh()->getTrace());
$shape = fn($trace) => array_map(fn($entry) => $entry['function'], $trace) === array_column($expected, 'function');
$key = "\0Exception\0trace";
var_dump($shape(((array) fresh())[$key]), $shape(get_mangled_object_vars(fresh())[$key]));
$property = new ReflectionProperty(Exception::class, 'trace');
var_dump($shape($property->getValue(fresh())), $shape($property->getRawValue(fresh())));
var_dump(substr_count(print_r(fresh(), true), '[function]'), substr_count(var_export(fresh(), true), "'function'"));
var_dump(substr_count(fresh()->getTraceAsString(), "\n"), substr_count(fresh(), "\n#"));
$plain = (new Shop)->buy('mug');
var_dump(unserialize(serialize($plain))->getTrace() === $plain->getTrace());
[$a, $b, $c] = [(new Shop)->buy(1), (new Shop)->buy(1), (new Shop)->buy(2)];
$a->getTrace();
var_dump($a == $b, $b == $c);
$replaced = fresh();
$property->setValue($replaced, [['function' => 'mine']]);
echo $replaced->getTraceAsString(), "\n";
show(secret('hunter2', 'ann')->getTrace());
show((new Shop)->buy('pot', 2, size: 3)->getTrace());
show((eval('return (new Shop)->buy(null);'))->getTrace());

// The arguments are those of the moment, and live as long as the exception.
class Noisy { function __destruct() { echo "destroyed\n"; } }
function change(&$list, $noisy) { $e = new Exception; $list[] = 2; return $e; }
$list = [1];
$e = change($list, new Noisy);
$list[] = 3;
echo json_encode($e->getTrace()[0]['args'][0]), "\n";
$e = change($list, new Noisy);
echo "replaced\n";
$e = null;
(function ($o) { $o->e = new Exception; $o->n = new Noisy; })(new stdClass);
gc_collect_cycles();
echo "end\n";
--EXPECT--
file,line,function,class,type,args 4 Shop::fail[["tea"],1.5]
file,line,function,class,type,args 8 Shop->buy["tea"]
function,args - {closure:["tea"]
file,line,function,args 8 array_map[{},["tea"]]
file,line,function,args 15 fresh[]
bool(true)
bool(true)
bool(true)
bool(true)
int(5)
int(5)
int(5)
int(6)
bool(true)
bool(true)
bool(false)
#0 [internal function]: mine()
#1 {main}
file,line,function,class,type,args 4 Shop::fail[["ann"],1.5]
file,line,function,class,type,args 7 Shop->buy["ann"]
file,line,function,args 31 secret[{},"ann"]
file,line,function,class,type,args 4 Shop::fail[["pot"],1.5]
file,line,function,class,type,args 32 Shop->buy{"0":"pot","1":2,"size":3}
file,line,function,class,type,args 4 Shop::fail[[null],1.5]
file,line,function,class,type,args 1 Shop->buy[null]
file,line,function 33 evalnull
[1]
destroyed
replaced
destroyed
destroyed
end
