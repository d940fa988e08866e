--TEST--
An earlier argument keeps its value when a later one binds an element of an alias of it
--FILE--
<?php
class Editor {
    public $list;
    function change($before, &$element) { $element = 'changed'; echo json_encode($before), "\n"; }
}
function run($editor) {
    $a = [1, 2];
    $b = &$a;
    $editor->change($a, $b[0]);
    $editor->list = &$a;
    $editor->change($a, $editor->list[1]);
    echo json_encode($a), "\n";
}
run(new Editor);
--EXPECT--
[1,2]
["changed",2]
["changed","changed"]
