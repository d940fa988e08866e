--TEST--
The short cuts of a search find what a plain one would, at every length and alignment
--FILE--
<?php
$words = implode('|', array_map(fn($n) => base_convert((string) $n, 10, 3), range(70, 1)));
$patterns = [
    'runs' => ['/\w+/', '/[^"\n]{3,20}/', '/\pL{2,}/u', '/[\x80-\xff]+/', '/[^a]{17}/u', '/\s*$/m'],
    'lazy runs' => ['/".*?"/', '/(.*?)@/su', '/[^@]{2,18}?1/u', '/\w+?2/u'],
    'landmarks' => ['/\b(\w+)@(\w*)/', '/\d{2}-\d/', '/.{1,3}@/u', '/(a|1)\1*@/', '/(?<=a)[^"]*"/'],
    'memos' => ['/(.*)a(.+)1(.*)@/', '/a.*?1(.{2,}?)2\s/su', '/(\w+?)(\S*)(\S+?)-/u', '/(?:.+@){2}1/'],
    'words' => ['/aaaaaaaaaa1|Aa1/i', '/é[Aa]\0?/', "/(?:$words)\\b/", '/(?|(a)@|(a)a\d|a(-)|[0-2]{2}|$)/'],
    'loops' => ['/"(?:[^"\\\\]|\\\\.)*"/', '/(?:\d|a@|é){2,}?-/u', '/(?:[^@]|@1)+a/'],
    'set operations' => ['/(?[ \w - [a\d] ])+/u', '/(?[ !([:alpha:] ^ [a1]) & \S ])+/'],
];
mt_srand(1);
$pieces = ['a', 'a', 'aaaaaaaaa', 'A', '0', '1', '1', '2', '2', ' ', '-', '@', '"', '\\', "\n", 'é', '日', "\0"];
$subjects = [];
for ($count = 0; $count < 150; $count++) {
    $subjects[] = implode(array_map(fn() => $pieces[mt_rand(0, count($pieces) - 1)], range(0, $count % 50)));
}
foreach ($patterns as $kind => $group) {
    echo $kind, ':';
    foreach ($group as $pattern) {
        $count = 0;
        $all = [];
        foreach ($subjects as $subject) {
            $count += preg_match_all($pattern, $subject, $all[], PREG_OFFSET_CAPTURE);
        }
        echo " $count/", crc32(serialize($all));
    }
    echo "\n";
}
var_dump(preg_match('/(.*?)x\d/s', str_repeat('ax', 100000)));
var_dump(preg_match('/a.*?b.*?c.*?d\d/', str_repeat('abcd', 1000)));
var_dump(preg_match('/(?:\D+|<\d+>)*[!?]/', 'foobar foobar foobar'), preg_last_error_msg());
--EXPECT--
runs: 1008/647147449 481/3074611320 373/1239863306 402/3904071792 14/2957454327 388/1064960339
lazy runs: 43/2784819966 236/2043399056 276/3886096423 252/2550593071
landmarks: 107/3304867302 5/3394830357 209/1688983327 65/2625624319 126/3848727615
memos: 47/3065802966 19/768224484 110/4063337372 11/3011649194
words: 35/2467540344 51/2129439299 463/927447298 522/2284071426
loops: 64/1669462743 23/702387566 230/920405351
set operations: 544/3384196700 838/1126698591
int(0)
int(0)
bool(false)
string(25) "Backtrack limit exhausted"
