--TEST--
iterator_apply passes string keys as named arguments
--FILE--
<?php
$show = function ($a, $b = 0) { echo "$a $b\n"; return true; };
var_dump(iterator_apply(new ArrayIterator([1, 2]), $show, ['b' => 1, 'a' => 2]));
var_dump(iterator_apply(new ArrayIterator([1]), $show, [5 => 1, 3 => 2]));
try {
    iterator_apply(new ArrayIterator([1]), $show, ['c' => 1]);
} catch (Error $error) {
    echo $error->getMessage(), "\n";
}
$count = 0;
iterator_apply(new ArrayIterator([1, 2]), function (&$count) { return ++$count; }, [&$count]);
var_dump($count);
--EXPECT--
2 1
2 1
int(2)
1 2
int(1)
Unknown named parameter $c
int(2)
