--TEST--
preg_match and preg_match_all shape their results by their flags
--FILE--
<?php
function show(Closure $case) {
    try {
        echo json_encode($case(), JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $e) {
        echo $e::class, ": ", $e->getMessage(), "\n";
    }
}
foreach ([0, PREG_OFFSET_CAPTURE, PREG_UNMATCHED_AS_NULL] as $flags) {
    show(fn() => [preg_match('/(?<a>x)?(b)(?<c>y)?/', 'abb', $m, $flags, -1), $m]);
    show(fn() => [preg_match_all('/(?<a>x)?b(y)?(*:m)|c/', 'xbcby', $m, $flags), $m]);
    show(fn() => [preg_match_all('/(?<a>x)?b(y)?(*:m)|c/', 'xbcby', $m, $flags | PREG_SET_ORDER), $m]);
}
show(fn() => [preg_match('/(?<n>a)|(?<n>b)|(c)/J', 'a', $m, PREG_UNMATCHED_AS_NULL), $m]);
show(fn() => [preg_match_all('/|a/u', 'éa', $m), $m]);
show(fn() => [preg_match_all('/\G\d/', '12x3', $m), $m]);
show(fn() => [preg_match('~^(?|/a/(\d+)(*:one)|/b/(\w+)(*:two))$~', '/b/c', $m), $m]);
show(fn() => preg_grep('/^\d+$/', ['a' => 1, 'x', '23'], PREG_GREP_INVERT));
show(fn() => preg_quote("a.b#c/\0-", '/'));
show(fn() => preg_match('/a/', 'a', $m, PREG_SET_ORDER));
--EXPECT--
[1,{"0":"b","a":"","1":"","2":"b"}]
[3,{"0":["xb","c","by"],"a":["x","",""],"1":["x","",""],"2":["","","y"],"MARK":{"0":"m","2":"m"}}]
[3,[{"0":"xb","a":"x","1":"x","MARK":"m"},["c"],{"0":"by","a":"","1":"","2":"y","MARK":"m"}]]
[1,{"0":["b",2],"a":["",-1],"1":["",-1],"2":["b",2]}]
[3,{"0":[["xb",0],["c",2],["by",3]],"a":[["x",0],["",-1],["",-1]],"1":[["x",0],["",-1],["",-1]],"2":[["",-1],["",-1],["y",4]],"MARK":{"0":"m","2":"m"}}]
[3,[{"0":["xb",0],"a":["x",0],"1":["x",0],"MARK":"m"},[["c",2]],{"0":["by",3],"a":["",-1],"1":["",-1],"2":["y",4],"MARK":"m"}]]
[1,{"0":"b","a":null,"1":null,"2":"b","c":null,"3":null}]
[3,{"0":["xb","c","by"],"a":["x",null,null],"1":["x",null,null],"2":[null,null,"y"],"MARK":{"0":"m","2":"m"}}]
[3,[{"0":"xb","a":"x","1":"x","2":null,"MARK":"m"},{"0":"c","a":null,"1":null,"2":null},{"0":"by","a":null,"1":null,"2":"y","MARK":"m"}]]
[1,{"0":"a","n":"a","1":"a","2":null,"3":null}]
[4,[["","","a",""]]]
[2,[["1","2"]]]
[1,{"0":"/b/c","1":"c","MARK":"two"}]
["x"]
"a\\.b\\#c\\/\\000\\-"
ValueError: preg_match(): Argument #4 ($flags) must be a PREG_* constant
