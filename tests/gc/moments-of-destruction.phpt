--TEST--
A loop by reference does not keep its object, and a comparison drops a new object first
--FILE--
<?php
class Named {
    function __construct(public $name, public $more = 1) {}
    function __destruct() { echo "~$this->name\n"; }
}
$subject = new Named('first');
foreach ($subject as $key => &$value) {
    echo "$key\n";
    if ($value === 'first') foreach (['second', 'third'] as $name) $subject = new Named($name);
    echo "after\n";
}
unset($value, $subject);
$original = new Named('original');
var_dump(clone $original != new Named('new'), clone $original === new Named('new'));
--EXPECT--
name
~first
~second
after
name
after
more
after
~third
~new
~original
~new
~original
bool(true)
bool(false)
~original
