--TEST--
Parameters past the 31st are each taken by value or by reference as declared
--FILE--
<?php
class Store { static $items = []; }
function wide(
    $p0, $p1, $p2, $p3, $p4, $p5, $p6, $p7, $p8, $p9, $p10,
    $p11, $p12, $p13, $p14, $p15, $p16, $p17, $p18, $p19, $p20, $p21,
    $p22, $p23, $p24, $p25, $p26, $p27, $p28, $p29, $p30, $p31, $p32,
    &$last,
) {
    $p31++;
    $p32++;
    $last++;
}
function direct() {
    $shared = $changed = 1;
    $alias = &$shared;
    wide(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
        $shared, $shared, $changed);
    var_dump($shared, $changed);
}
function computed($name) {
    for ($round = 0; $round < 2; $round++) {
        @$name(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
            Store::$items['a'], Store::$items['b'], Store::$items['c']);
    }
    var_dump(Store::$items);
}
direct();
computed('wide');
--EXPECT--
int(1)
int(2)
array(1) {
  ["c"]=>
  int(2)
}
