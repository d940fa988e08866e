--TEST--
Short lists grow, shift, sort and become hashes
--FILE--
<?php
foreach ([1, 2, 8, 9] as $length) {
    foreach ([
        function (&$list) { array_shift($list); array_push($list, 'x', 'y'); },
        function (&$list) { array_shift($list); $list['key'] = 1; },
        function (&$list) { array_unshift($list, 'x'); },
        function (&$list) { unset($list[0]); array_splice($list, 0, 1, ['x']); },
        function (&$list) { rsort($list); $list[] = 'x'; },
        function (&$list) { krsort($list); },
        function (&$list) { foreach ($list as &$item) { usort($list, fn($a, $b) => $b <=> $a); break; } },
    ] as $change) {
        $list = array_map(fn($number) => "n$number", range(1, $length));
        $change($list);
        echo http_build_query($list), "\n";
    }
}
--EXPECT--
0=x&1=y
key=1
0=x&1=n1
0=x
0=n1&1=x
0=n1
0=n1
0=n2&1=x&2=y
0=n2&key=1
0=x&1=n1&2=n2
0=x
0=n2&1=n1&2=x
1=n2&0=n1
0=n2&1=n1
0=n2&1=n3&2=n4&3=n5&4=n6&5=n7&6=n8&7=x&8=y
0=n2&1=n3&2=n4&3=n5&4=n6&5=n7&6=n8&key=1
0=x&1=n1&2=n2&3=n3&4=n4&5=n5&6=n6&7=n7&8=n8
0=x&1=n3&2=n4&3=n5&4=n6&5=n7&6=n8
0=n8&1=n7&2=n6&3=n5&4=n4&5=n3&6=n2&7=n1&8=x
7=n8&6=n7&5=n6&4=n5&3=n4&2=n3&1=n2&0=n1
0=n8&1=n7&2=n6&3=n5&4=n4&5=n3&6=n2&7=n1
0=n2&1=n3&2=n4&3=n5&4=n6&5=n7&6=n8&7=n9&8=x&9=y
0=n2&1=n3&2=n4&3=n5&4=n6&5=n7&6=n8&7=n9&key=1
0=x&1=n1&2=n2&3=n3&4=n4&5=n5&6=n6&7=n7&8=n8&9=n9
0=x&1=n3&2=n4&3=n5&4=n6&5=n7&6=n8&7=n9
0=n9&1=n8&2=n7&3=n6&4=n5&5=n4&6=n3&7=n2&8=n1&9=x
8=n9&7=n8&6=n7&5=n6&4=n5&3=n4&2=n3&1=n2&0=n1
0=n9&1=n8&2=n7&3=n6&4=n5&5=n4&6=n3&7=n2&8=n1
