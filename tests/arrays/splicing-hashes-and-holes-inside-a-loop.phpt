--TEST--
Where a loop by reference goes on after array_splice on a hash, a list with holes, or again and again
--FILE--
<?php
function visit($array, $from, $offset, $length, $added) {
    $round = 0;
    foreach ($array as &$item) {
        echo $item, ' ';
        if ($round++ >= $from) array_splice($array, $offset, $length, array_slice(["r$round", "s$round", "t$round"], 0, $added));
        if ($round > 6) break;
    }
    echo "\n";
}
$holes = range(0, 6);
unset($holes[1], $holes[3]);
foreach ([['a' => 1, 2, 'c' => 3, 4, 5], $holes, [1, 2]] as $array) {
    foreach ([[0, 0, 2, 0], [0, 1, 1, 2], [0, 0, 3, 3], [2, 1, 3, 1], [2, 3, 1, 3], [1, 2, 9, 2]] as $cut) visit($array, ...$cut);
}
--EXPECT--
1 4 5 
1 r1 5 5 5 5 5 
1 s1 4 5 
1 2 3 
1 2 3 r3 5 t3 5 
1 2 r2 r3 r4 r5 r6 
0 5 6 
0 r1 6 6 6 6 6 
0 s1 5 6 
0 2 4 
0 2 4 s3 t3 6 t3 
0 2 s2 r3 r4 r5 r6 
1 
1 s1 s1 s1 s1 s1 s1 
1 r1 r2 r3 r4 r5 r6 
1 2 
1 2 
1 2 r2 r3 r4 r5 r6 
