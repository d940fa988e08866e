--TEST--
Which pairs the set functions compare, and the key that comes next after a sort
--FILE--
<?php
function compare(mixed $left, mixed $right): int
{
    echo "$left$right ";
    return $left <=> $right;
}

[$own, $first, $second] = [['d' => 4, 'a' => 1, 'c' => 4, 'e' => 7], ['c' => 4, 'b' => 2, 'e' => 6], ['c' => 4, 'e' => 7]];
foreach (['diff', 'intersect'] as $kind) {
    foreach (["array_u$kind", "array_{$kind}_ukey", "array_{$kind}_uassoc", "array_u{$kind}_assoc"] as $function) {
        echo json_encode($function($own, $first, $second, 'compare')), "\n";
    }
    echo json_encode("array_u$kind"($own, $first, fn ($left, $right) => $left == $right ? 0 : 1)), "\n";
}

$withoutLast = [5, 3, 9, 1];
unset($withoutLast[3]);
foreach (['asort', 'krsort', 'natsort', 'sort', 'array_multisort'] as $sort) {
    $array = $withoutLast;
    $sort($array);
    $array[] = 0;
    echo json_encode($array), "\n";
}
$common = array_intersect($withoutLast, [5]);
$common[] = 0;
echo json_encode([$common, @range(1, '0x1'), is_nan(max(0, NAN)), is_nan(max(0, 1, NAN)), min(NAN, 3)]), "\n";

$object = new class {
    public int $late;
};
var_dump(@key($object));
$object->late = 1;
var_dump(@key($object), @reset($object));
--EXPECT--
41 41 44 47 42 62 46 47 12 14 14 42 44 44 47 76 74 77 {"a":1}
da ca dc de cb eb ce ce ab ac ae ac ae cb cc db dc de dc de eb ec ee {"d":4,"a":1}
da ca dc de cb eb ce ce ab ac ae ac ae cb cc db dc de dc de eb ec ee ec ee {"d":4,"a":1}
44 76 77 {"d":4,"a":1}
{"d":4,"a":1,"c":4,"e":7}
41 41 44 47 42 62 46 47 12 42 42 44 44 44 47 76 {"d":4,"c":4}
da ca dc de cb eb ce ce ab cb cc cc de ee ee {"c":4,"e":7}
da ca dc de cb eb ce ce ab cb cc cc de ee {"c":4}
44 44 76 {"c":4}
[]
{"1":3,"0":5,"2":9,"4":0}
{"2":9,"1":3,"0":5,"4":0}
{"1":3,"0":5,"2":9,"4":0}
[3,5,9,0]
[3,5,9,0]
[{"0":5,"4":0},[1,0],true,false,3]
NULL
NULL
int(1)
