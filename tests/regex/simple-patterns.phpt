--TEST--
Patterns without choices, and branches with a common start
--FILE--
<?php
// Patterns with no choice have a matcher of their own, and branches that begin alike are merged.
$cases = [
    '/(\d{4})-(\d\d)/' => ['x12345-678', '123-45', ''],
    '/\b(\w+)@([\w.]+)/' => ['a b@c.d e@', '@x'],
    '/\s*/' => ['a  b'],
    '/a++b|a+c/' => ['aac', 'aa'],
    '/(?:ab|a)(?:bc|c)?/' => ['abc', 'ac'],
    '~^(?|/a/(\d+)|/a/(\w+)/x|/ab()()|/a)$~' => ['/a/1', '/a/1/x', '/ab', '/a', '/b'],
    '~^(?:/u/(\d+)(*MARK:a)|/u/(\w+)(*MARK:b)|/v(*MARK:c))$~' => ['/u/1', '/u/z', '/v'],
    '/foo|Foobar|fob/i' => ['FOOBAR', 'fOb'],
    '/é+(.)|éa/u' => ['ééa', 'éé', 'é'],
];
foreach ($cases as $pattern => $subjects) {
    foreach ($subjects as $subject) {
        preg_match_all($pattern, $subject, $matches, PREG_SET_ORDER);
        echo json_encode($matches, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), ' ';
    }
    echo "\n";
}
// A group that one pattern has set must be unset for the next.
preg_match('/(a)(b)(c)/', 'abc');
preg_match('/(x)?(y)?z/', 'z', $matches, PREG_UNMATCHED_AS_NULL);
echo json_encode($matches), "\n";
--EXPECT--
[["2345-67","2345","67"]] [] [] 
[["b@c.d","b","c.d"]] [] 
[[""],["  "],[""],[""]] 
[["aac"]] [] 
[["abc"]] [["ac"]] 
[["/a/1","1"]] [["/a/1/x","1"]] [["/ab","",""]] [["/a"]] [] 
[{"0":"/u/1","1":"1","MARK":"a"}] [{"0":"/u/z","1":"","2":"z","MARK":"b"}] [{"0":"/v","MARK":"c"}] 
[["FOO"]] [["fOb"]] 
[["ééa","a"]] [["éé","é"]] [] 
["z",null,null]
