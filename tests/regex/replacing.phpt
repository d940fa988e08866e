--TEST--
Templates, callbacks, limits and splitting
--FILE--
<?php
function show(Closure $case) {
    try {
        echo json_encode($case(), JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $e) {
        echo $e::class, ": ", $e->getMessage(), "\n";
    }
}
show(fn() => preg_replace('/(a)(x)?/', '[$1${1}1\1$2$10\$1\\\\1$]', 'bab'));
show(fn() => [preg_replace(['/a/', '/b/', '/c/'], ['b', 'x'], ['k' => 'abc', 5 => 'aaa'], 2, $count), $count]);
show(fn() => preg_filter('/\d/', '#', ['a1', 'b', 3]));
show(fn() => preg_replace('/x*/u', '-', 'éxb'));
show(fn() => preg_replace('/a/', ['b'], 'a'));
show(fn() => preg_replace_callback('/\w+/', fn($m) => preg_replace_callback('/[ab]/', fn($n) => ord($n[0]), $m[0]), 'ab cb'));
show(fn() => preg_replace_callback('/b/', fn() => throw new LogicException('stop'), 'abc'));
show(fn() => [preg_replace_callback_array(['/a/' => fn() => 'b', '/b/' => fn($m) => $m[0][1]], 'ab', -1, $n, PREG_OFFSET_CAPTURE), $n]);
foreach ([0, PREG_SPLIT_NO_EMPTY, PREG_SPLIT_DELIM_CAPTURE, PREG_SPLIT_DELIM_CAPTURE | PREG_SPLIT_OFFSET_CAPTURE] as $flags) {
    show(fn() => [preg_split('/(-)?(,)/', ',a-,,b', -1, $flags), preg_split('//u', 'aéb', 3, $flags), preg_split('/\b/', '', 0, $flags)]);
}
--EXPECT--
"b[aa1a$1\\1$]b"
[{"k":"xx","5":"xxa"},8]
{"0":"a#","2":"#"}
"-é--b-"
TypeError: preg_replace(): Argument #1 ($pattern) must be of type array when argument #2 ($replacement) is an array, string given
"9798 c98"
LogicException: stop
["01",3]
[["","a","","b"],["","a","éb"],[""]]
[["a","b"],["a","é","b"],[]]
[["","",",","a","-",",","","",",","b"],["","a","éb"],[""]]
[[["",0],["",-1],[",",0],["a",1],["-",2],[",",3],["",4],["",-1],[",",4],["b",5]],[["",0],["a",0],["éb",1]],[["",0]]]
