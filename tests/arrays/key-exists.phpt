--TEST--
array_key_exists() with each kind of key, and on objects that are cast for it
--FILE--
<?php
class Base { private $secret = 1; protected $guarded = 2; public $open = null; public int $later; public static $shared = 3; }
class Child extends Base { public $secret = 4; }
#[AllowDynamicProperties]
class Loose extends Base {}

function main(array $list, array $keys, array $objects)
{
    foreach ($keys as $key) {
        echo (int) array_key_exists($key, $list), (int) array_key_exists("$key", $list + []), (int) array_key_exists($key . '', [$key => 1]);
    }
    foreach ($objects as $object) {
        echo "\n";
        foreach (['secret', 'guarded', 'open', 'later', 'shared', 'added', "\0Base\0secret", "\0*\0guarded", '0', 0] as $key) {
            echo (int) array_key_exists($key, (array) $object), (int) isset($object->$key), ' ';
        }
    }
}

$list = [0, null, 2, 3, 'name' => null];
unset($list[2]);
$list[4] = &$elsewhere;
$loose = new Loose;
$loose->added = 1;
main($list, [0, 1, 2, '1', '01', 'name', 'other', 4, -1, true], [new Base, new Child, $loose, (object) [5], new ArrayObject(['open' => 1]), fn() => 1, null]);
--EXPECT--
111111001111001111001111001111
00 00 10 00 00 00 10 10 00 00 
11 00 10 00 00 00 10 10 00 00 
00 00 10 00 00 11 10 10 00 00 
00 00 00 00 00 00 00 00 11 11 
00 00 10 00 00 00 00 00 00 00 
00 00 00 00 00 00 00 00 10 10 
00 00 00 00 00 00 00 00 00 00 