--TEST--
usort compares the same pairs as PHP, at every size
--FILE--
<?php
mt_srand(7);
foreach ([...range(2, 20), 33, 100, 1023, 1024, 1500] as $size) {
    $trace = 0;
    for ($round = 0; $round < ($size < 10 ? 30 : 2); $round++) {
        $list = [];
        for ($i = 0; $i < $size; $i++) $list[] = mt_rand(0, $size);
        usort($list, function ($a, $b) use (&$trace) {
            $trace = ($trace * 31 + $a * 7 + $b) % 1000003;
            return $a <=> $b;
        });
    }
    echo $size, ':', $trace, ' ';
}
echo "\n";
$list = [3, 1, 2];
usort($list, fn($a, $b) => $a > $b);
echo implode(',', $list), "\n";
--EXPECTF--
2:852648 3:624352 4:776746 5:972192 6:832604 7:359802 8:224801 9:214199 10:749062 11:885591 12:752981 13:172679 14:629919 15:354934 16:733028 17:175573 18:705013 19:799392 20:257531 33:8090 100:320491 1023:273889 1024:943055 1500:454340 

Deprecated: usort(): Returning bool from comparison function is deprecated, return an integer less than, equal to, or greater than zero in %s on line 17
1,2,3
