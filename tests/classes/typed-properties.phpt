--TEST--
A typed property keeps its type through references, __get, hooks and builtins
--FILE--
<?php
function attempt(callable $action): void
{
    try {
        echo json_encode($action()), "\n";
    } catch (Throwable $error) {
        echo $error::class, ': ', $error->getMessage(), "\n";
    }
}

error_reporting(E_ALL & ~E_DEPRECATED);

class Counter
{
    public int $count = 1;
    public ?string $label = null;
    public public(set) readonly int $once;
    public private(set) array $log = [];

    function count() { return $this->count; }
}
$counter = new Counter();
$count = &$counter->count;
$label = &$counter->label;
attempt(function () use (&$count) { return $count .= '2'; });
attempt(function () use (&$count) { $count = 'many'; });
attempt(function () use (&$count) { preg_match('/a/', 'a', $count); });
attempt(fn () => $counter->label[] = 1);
attempt(fn () => $counter->once = '3');
attempt(fn () => $counter->once = 4);
attempt(fn () => $counter->log[] = 1);
attempt(fn () => $counter->log++);

class Fetched
{
    public float $ratio;
    public array $list;

    function __construct() { unset($this->ratio, $this->list); }
    function __get($name) { return 3; }
    function ratio() { return var_export($this->ratio, true); }
    function list() { return $this->list; }
}
attempt(new Fetched()->ratio(...));
attempt(new Fetched()->list(...));

// PHP lets a string through in these places. Refusing it will do too, but reading it as a number will not.
function isNeverMisread(callable $read): bool
{
    try {
        return $read() === 'text';
    } catch (TypeError) {
        return true;
    }
}
class Wide { public mixed $value { get => 'text'; } }
class Narrow extends Wide
{
    public int $value;

    function read() { return $this->value; }
}
class Bag extends ArrayObject
{
    public int $value;

    function read()
    {
        unset($this->value);
        $this['value'] = 'text';
        return $this->value;
    }
}
function overwrite(bool $byReference)
{
    $view = new ArrayObject($counter = new Counter());
    if ($byReference) {
        $element = &$view['count'];
        $element = 'text';
    } else {
        $view['count'] = 'text';
    }
    return $counter->count();
}
$reads = [new Narrow()->read(...), new Bag([], Bag::ARRAY_AS_PROPS)->read(...), fn () => overwrite(false), fn () => overwrite(true)];
attempt(fn () => array_map(isNeverMisread(...), $reads));
--EXPECT--
12
TypeError: Cannot assign string to reference held by property Counter::$count of type int
TypeError: Cannot assign array to reference held by property Counter::$count of type int
TypeError: Cannot auto-initialize an array inside property Counter::$label of type ?string
3
Error: Cannot modify readonly property Counter::$once
Error: Cannot indirectly modify private(set) property Counter::$log from global scope
Error: Cannot modify private(set) property Counter::$log from global scope
"3.0"
TypeError: Value of type int returned from Fetched::__get() must be compatible with unset property Fetched::$list of type array
[true,true,true,true]
