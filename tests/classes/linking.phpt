--TEST--
Members are inherited, overridden and found in any letter case, and supertypes load in order
--INI--
fatal_error_backtraces=0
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

spl_autoload_register(function (string $name): void {
    echo "load $name\n";
    match ($name) {
        'Shape' => (function () { abstract class Shape { const SIDES = 0; abstract function copy(): Shape; } })(),
        'Named' => (function () { trait Named { function name() { return self::class; } } })(),
        'Drawable' => (function () { interface Drawable { const PEN = 'ink'; } })(),
        'Cube' => (function () { class Cube extends Square {} })(),
    };
});
class Square extends Shape implements Drawable
{
    use Named { name as protected label; }

    const SIDES = 4;

    function copy(): Cube { return new Cube(); }
    function aMethodWithANameOfSeveralWords() { return $this->LABEL(); }
    function a_() { return 'underscore'; }
    function A1() { return 'digit'; }
}
$cube = new SQUARE()->COPY();
attempt(fn () => [$cube::class, $cube::SIDES, $cube::PEN, $cube->amethodwithanameofseveralwords(), $cube->A_(), $cube->a1()]);
attempt(fn () => $cube->{"a\x7f"}());
attempt(fn () => $cube::sides);
attempt(fn () => [get_class_methods($cube), class_implements($cube), class_parents($cube)]);
for ($number = 0; $number < 100; $number++) {
    class_alias('Cube', "Alias$number");
}
attempt(fn () => [new ALIAS0() instanceof alias99, class_exists('Alias100', false)]);

trait Orphan
{
    static function parentName() { return parent::class; }
    static function ownName() { return static::class; }
}
class Adopter { use Orphan; }
attempt(Adopter::ownName(...));
attempt(Adopter::parentName(...));
attempt(fn () => self::class);
attempt(fn ($class = self::class) => $class);

interface Settable { public $value { get; set; } }
class Gettable { public $value { get => 1; } }
class Broken extends Gettable implements Settable {}
--EXPECTF--
load Shape
load Named
load Drawable
load Cube
["Cube",4,"ink","Square","underscore","digit"]
Error: Call to undefined method Cube::a()
Error: Undefined constant Cube::sides
[["copy","aMethodWithANameOfSeveralWords","a_","A1","name"],{"Drawable":"Drawable"},{"Square":"Square","Shape":"Shape"}]
[true,false]
"Adopter"
Error: Cannot use "parent" when current class scope has no parent
Error: Cannot use "self" in the global scope
Error: Cannot use "self" when no class scope is active

Fatal error: Class Broken contains 1 abstract method and must therefore be declared abstract or implement the remaining method (Settable::$value::set) in %s on line 54
