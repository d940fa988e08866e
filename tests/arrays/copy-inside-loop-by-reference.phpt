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

// These change nothing, and still make a copy of its own.
$copies = [
    '$copy = $list + []', '$copy = $list; $copy += []', '$copy = $list; reset($copy)', '$copy = $list; unset($copy[9])',
    '$copy = $list; array_push($copy)', '$copy = array_merge($list)', '$copy = array_replace($list, [])',
    '$copy = array_replace_recursive($list)', '$copy = array_unique($list, SORT_REGULAR)', '$copy = (object) $list',
];
foreach ($copies as $code) {
    $list = range(1, 3);
    foreach ($list as $index => &$item) if ($index === 0) eval("$code;"); else $item = 0;
    echo json_encode($copy), "\n";
}
--EXPECT--
[[10,20,30],[10,20,30]]
[[10,20,30],[10,20,30]]
[[1,2,3],[10,20,60],[10,2,3]]
[1,2,3]
[1,2,3]
[1,2,3]
[1,2,3]
[1,2,3]
[1,2,3]
[1,2,3]
[1,2,3]
[1,2,3]
{"0":1,"1":2,"2":3}
