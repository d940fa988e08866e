--TEST--
An object whose class has hooks can be spread and yielded from
--FILE--
<?php
class Hooked {
    public $virtual { get => 2; }
    private $hidden = 3;
    public $plain = 4;
    function spread() { return [...$this]; }
}
function delegate($object) { yield from $object; }
function gather(...$all) { return $all; }
echo json_encode([iterator_to_array(delegate(new Hooked)), [...new Hooked], gather(...new Hooked), new Hooked()->spread()]), "\n";
try { [...new stdClass]; } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
[{"virtual":2,"plain":4},{"virtual":2,"plain":4},{"virtual":2,"plain":4},{"virtual":2,"hidden":3,"plain":4}]
Only arrays and Traversables can be unpacked, stdClass given
