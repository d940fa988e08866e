--TEST--
serialize keeps identities and references, and calls its hooks in PHP's order
--FILE--
<?php
enum Size { case Large; }
class Sleeper {
    private $kept = 1;
    public $dropped = 2;
    function __sleep() { return ['kept', 'absent']; }
    function __wakeup() { echo "wakeup\n"; }
}
class Modern {
    function __construct(public readonly mixed $inner) {}
    function __serialize(): array { return [$this->inner]; }
    function __unserialize(array $data): void { echo "unserialize\n"; $this->inner = $data[0]; }
}
class Typed { public int $count = 0; }

$shared = new stdClass;
$list = [1];
$text = serialize([$shared, $shared, &$list, &$list, Size::Large, Size::Large, new Modern(new Sleeper), 0.1]);
echo strtr($text, "\0", '~'), "\n";
$copy = unserialize($text);
$copy[2][] = 2;
var_dump($copy[0] === $copy[1], $copy[3], $copy[5]);

$unknown = unserialize('O:5:"Typed":1:{s:5:"count";i:3;}', ['allowed_classes' => false]);
echo $unknown::class, ' ', serialize($unknown), "\n";
foreach ([fn() => unserialize('O:5:"Typed":1:{s:5:"count";s:1:"3";}'), fn() => serialize(fn() => 1), fn() => $unknown->count = 1] as $attempt) {
    try {
        $attempt();
    } catch (Throwable $error) {
        echo $error->getMessage(), "\n";
    }
}
var_dump(unserialize('a:1:{i:0;a:1:{i:0;N;}}', ['max_depth' => 1]), unserialize('i:1;rest'), unserialize('s:9:"short";'));
--EXPECTF--

Warning: serialize(): "absent" returned as member variable from __sleep() but does not exist in %s on line 18
a:8:{i:0;O:8:"stdClass":0:{}i:1;r:2;i:2;a:1:{i:0;i:1;}i:3;R:4;i:4;E:10:"Size:Large";i:5;r:6;i:6;O:6:"Modern":1:{i:0;O:7:"Sleeper":1:{s:13:"~Sleeper~kept";i:1;}}i:7;d:0.1;}
wakeup
unserialize
bool(true)
array(2) {
  [0]=>
  int(1)
  [1]=>
  int(2)
}
enum(Size::Large)
__PHP_Incomplete_Class O:5:"Typed":1:{s:5:"count";i:3;}
Cannot assign string to property Typed::$count of type int
Serialization of 'Closure' is not allowed
The script tried to modify a property on an incomplete object. Please ensure that the class definition "Typed" of the object you are trying to operate on was loaded _before_ unserialize() gets called or provide an autoloader to load the class definition

Warning: unserialize(): Maximum depth of 1 exceeded. The depth limit can be changed using the max_depth unserialize() option or the unserialize_max_depth ini setting in %s on line 33

Warning: unserialize(): Error at offset 14 of 22 bytes in %s on line 33

Warning: unserialize(): Extra data starting at offset 4 of 8 bytes in %s on line 33

Warning: unserialize(): Error at offset 2 of 12 bytes in %s on line 33
bool(false)
int(1)
bool(false)
