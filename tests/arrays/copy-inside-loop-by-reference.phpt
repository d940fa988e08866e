--TEST--
A copy made inside a loop by reference shares the elements that the loop binds before either changes
--FILE--
<?php
function shared() {
    $list = [1, 2, 3];
    foreach ($list as &$item) { $copy ??= $list; $item *= 10; }
    echo json_encode([$list, $copy]), "\n";
}
function parted() {
    $list = [1, 2, 3];
    $before = $list;
    foreach ($list as $index => &$item) { $copy ??= $list; $list[2] += $index; $item *= 10; }
    echo json_encode([$before, $list, $copy]), "\n";
}
shared(); shared(); parted();
--EXPECT--
[[10,20,30],[10,20,30]]
[[10,20,30],[10,20,30]]
[[1,2,3],[10,20,60],[10,2,3]]
