--TEST--
A switch or match keeps an element or a property that is its subject alive to its end
--FILE--
<?php
class Loud { public $inner; function __destruct() { echo "destructed\n"; } }
function run() {
    $list = [new Loud];
    switch ($list[0]) { default: $list = []; echo "in switch\n"; }
    $box = new stdClass;
    $box->items = [new Loud];
    match ($box->items) { default => [$box = null, print "in match\n"] };
    echo "end\n";
}
run();
--EXPECT--
in switch
destructed
in match
destructed
end
