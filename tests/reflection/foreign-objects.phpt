--TEST--
setRawValue of a private hooked property on an object of another class
--FILE--
<?php
class Hooked {
    private $first, $second;
    private $third { set => $value * 2; }
}
#[AllowDynamicProperties]
class Other {
    public $a = 1, $b = 2, $c = 3;
}
foreach ([new stdClass, new Other, new Hooked] as $object) {
    (new ReflectionProperty(Hooked::class, 'third'))->setRawValue($object, 9);
    print_r($object);
}
--EXPECT--
stdClass Object
(
    [third] => 9
)
Other Object
(
    [a] => 1
    [b] => 2
    [c] => 3
    [third] => 9
)
Hooked Object
(
    [first:Hooked:private] => 
    [second:Hooked:private] => 
    [third:Hooked:private] => 9
)
