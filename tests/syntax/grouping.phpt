--TEST--
Expressions that group in unusual ways, and keywords as the names of callees
--FILE--
<?php
$one = 1;
var_dump(1 + $alias = &$one * 3, true || $alias = &$one && false);
function nested(): Generator
{
    yield yield 'a' => yield 'b' => 'c';
}
foreach (nested() as $key => $value) {
    echo json_encode([$key, $value]);
}
function true(): string
{
    return 'called';
}
class Names
{
    public static function class(): string
    {
        return __METHOD__;
    }
}
$method = 'class';
$variable = 'method';
echo "\n", true(), ' ', Names::class(), ' ', Names::$$variable(), ' ', (Names::$$variable(...))(), "\n";
$nothing = null;
var_dump($nothing?->class::create(...), ('Na' . 'mes')::class);
foreach ($lists[] as &$item);
--EXPECTF--
int(4)
bool(true)
["b","c"]["a",null][0,null]
called Names::class Names::class Names::class
NULL
string(5) "Names"

Warning: foreach() argument must be of type array|object, null given in %s on line 27
