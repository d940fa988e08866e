--TEST--
Calling, reading and writing through Reflection, and its refusals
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

abstract class Base
{
    public static int $unset;
    protected int $size = 1 { set => $value * 2; }

    abstract function missing();
    static function called() { return static::class; }
    private function add(int &$total, int $step = 1) { $total += $step; }
}
class Child extends Base
{
    function missing() {}
}
$child = new Child();
$size = new ReflectionProperty(Base::class, 'size');
attempt(fn () => [$size->setValue($child, '2'), $size->getValue($child), $size->setRawValue($child, 3), $size->getValue($child)]);
attempt(fn () => $size->setValue($child));
attempt(fn () => $size->getValue(new stdClass()));
attempt(fn () => new ReflectionClass($child)->getStaticPropertyValue('unset'));
attempt(fn () => new ReflectionMethod($child, 'called')->invoke(null));
attempt(fn () => new ReflectionMethod(Base::class, 'missing')->invokeArgs('checked later'));
attempt(function () use ($child) {
    $total = 1;
    new ReflectionMethod(Base::class, 'add')->invokeArgs($child, [&$total, 'step' => 5]);
    return $total;
});
attempt(fn () => new ReflectionFunction('compact')->invoke('child'));
attempt(fn () => $size->name = 'other');
attempt(fn () => array_map(fn ($name) => new ReflectionClass($name)->isCloneable(), ['Generator', 'Closure', 'Child', 'Base']));
attempt(fn () => array_map(strval(...), new ReflectionFunction(fn (): (Countable&Stringable)|iterable|null => null)->getReturnType()->getTypes()));
--EXPECT--
[null,4,null,3]
ArgumentCountError: ReflectionProperty::setValue() expects exactly 2 arguments, 1 given
ReflectionException: Given object is not an instance of the class this property was declared in
Error: Typed property Child::$unset must not be accessed before initialization
"Child"
ReflectionException: Trying to invoke abstract method Base::missing()
6
Error: Cannot call compact() dynamically
ReflectionException: Cannot set read-only property ReflectionProperty::$name
[false,true,true,false]
["Countable&Stringable","Traversable","array","null"]
