--TEST--
A pattern in foreach reads a referenced element again after a target has written to it
--FILE--
<?php
function run() {
    $rows = [[1, 2], [[5, 6], 4], [7, 8]];
    $first = &$rows[1];
    foreach ([$rows[0], &$rows[1], $rows[2]] as $index => [$a, $b]) echo $index, json_encode([$a, $b]), "\n";
    foreach ([&$rows[1]] as [$first, $second]) echo json_encode([$first, $second]), "\n";
    foreach ($rows as &$row);
    foreach ($rows as [$a, $b]) echo json_encode([$a, $b]), "\n";
}
run();
--EXPECT--
0[1,2]
1[[5,6],4]
2[7,8]
[[5,6],6]
[1,2]
[5,6]
[7,8]
