--TEST--
Objects in constant expressions, and the arguments of the attributes that PHP acts on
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

enum Level: int { case Low = 1; }
class Point { public $x = 1; }
const ORIGIN = new Point();
const LOW = Level::Low->value;
class Derived
{
    const NAME = Level::Low->name;
    const X = ORIGIN->x;
    const FIRST = ORIGIN[0];

    #[NoDiscard([])]
    static function misdeclared() { return 1; }
}
attempt(fn () => [LOW, Derived::NAME]);
attempt(fn () => Derived::X);
attempt(fn () => Derived::FIRST);
attempt(fn ($x = ORIGIN?->x) => $x);
attempt(function () { Derived::misdeclared(); });

class Legacy
{
    #[Deprecated('ask another', since: 2)]
    function __call($name, $arguments) {}
}
new Legacy()->anything();
--EXPECTF--
[1,"Low"]
Error: Fetching properties on non-enums in constant expressions is not allowed
Error: Cannot use [] on objects in constant expression
Error: Fetching properties on non-enums in constant expressions is not allowed
TypeError: NoDiscard::__construct(): Argument #1 ($message) must be of type ?string, array given

Deprecated: Method Legacy::anything() is deprecated since 2, ask another in %s on line 35
