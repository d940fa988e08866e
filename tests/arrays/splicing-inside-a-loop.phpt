--TEST--
Where a loop by reference goes on after array_splice and array_shift
--FILE--
<?php
function next_key(array $list, int $round, int $offset, int $length, int $added, bool $keeps) {
    foreach ($list as $key => &$value) {
        if ($round < 0) return $key;
        if ($round-- > 0) continue;
        $new = array_fill(0, $added, 'new');
        if ($keeps) $removed = array_splice($list, $offset, $length, $new);
        else array_splice($list, $offset, $length, $new);
        array_push($list, ...range(1, 6));
    }
}
foreach ([false, true] as $keeps) {
    foreach ([[0, 1, 0], [1, 1, 1], [1, 1, 2], [1, 2, 0], [2, 0, 2], [3, 2, 1], [5, 0, 1]] as $cut) {
        $keys = array_map(fn($round) => next_key(range(0, 4), $round, ...$cut, keeps: $keeps), range(0, 4));
        echo implode(',', $cut), ': ', implode(' ', $keys), "\n";
    }
}
foreach ([[1], [1, 2], [1, 2, 3]] as $queue) {
    $last = end($queue);
    foreach ($queue as &$item) {
        echo $item, ' ';
        if ($item === $last) {
            array_shift($queue);
            array_push($queue, 'a', 'b');
        }
    }
    unset($item);
    echo "\n";
}
--EXPECT--
0,1,0: 0 1 2 3 5
1,1,1: 2 2 3 4 5
1,1,2: 5 5 5 5 5
1,2,0: 1 1 1 2 5
2,0,2: 1 6 5 6 5
3,2,1: 1 2 3 3 3
5,0,1: 1 2 3 4 5
0,1,0: 1 2 3 4 5
1,1,1: 5 5 5 5 5
1,1,2: 6 6 5 6 5
1,2,0: 3 3 3 4 5
2,0,2: 1 6 5 6 5
3,2,1: 1 2 3 3 3
5,0,1: 1 2 3 4 5
1 a b 
1 2 b 
1 2 3 b 
