--TEST--
Seeded random input gives each parser the results and diagnostics that PHP gives
--FILE--
<?php
$parsers = [
    'json_decode' => ['[', ']', '{', '}', '"a":', ',', '1', '-0', '.5', 'e3', 'null', '"', '\\', '\ud83d', '\ude00', "\xff", "\0"],
    'unserialize' => ['i:1;', 'b:', 'N;', 'd:.5;', 's:1:"a";', 's:2:"a";', 'a:1:{', 'a:2:{i:0;', '}', 'O:8:"stdClass":1:{', 'R:1;', 'r:1;', ':'],
    'parse_url' => ['http', ':', '//', '/', 'a', '@', ':80', '99999', '?', '#', '[::1]', 'file'],
    'strip_tags' => ['<', '>', '<a>', '<?', '?>', '<!', '--', '"', "'", '(', ')', ' ', 'x'],
    'html_entity_decode' => ['&', '#', 'x', '65', ';', 'amp', 'eacute', 'D800', '9999999999'],
    'sprintf' => ['%', '%', 'd', 's', 'f', 'e', '5', '-', '+', '.2', "'", '*', '1$', '0'],
    'str_getcsv' => ['"', '"', ',', 'a', ' ', '\\', "\r\n", 'é'],
    'pack' => ['a', 'Z', 'n', 'J', 'e', 'x', '@', '2', '?'],
];
$extra = ['sprintf' => [3, 1.5], 'str_getcsv' => [',', '"', '\\'], 'pack' => [7, 8]];
set_error_handler(function (int $level, string $message) use (&$log) { $log .= $message; });
mt_srand(1);
foreach ($parsers as $parser => $pieces) {
    $log = '';
    for ($round = 0; $round < 400; $round++) {
        for ($input = '', $left = mt_rand(1, 6); $left > 0; $left--) {
            $input .= $pieces[mt_rand(0, count($pieces) - 1)];
        }
        try {
            $log .= print_r($parser($input, ...$extra[$parser] ?? []), true) . json_last_error();
        } catch (Error $error) {
            $log .= $error->getMessage();
        }
    }
    echo $parser, ' ', md5($log), "\n";
}
--EXPECT--
json_decode 7095b90a37505ba8fffc81098cb4d921
unserialize e68bd2d9f564d6772a3fb451bb0a9a9e
parse_url 0209ab32af77ed56f5a1b34b330fbf23
strip_tags dd020bc0d5acf40ed3050ac812a0b87d
html_entity_decode 526809945421eaa96efdfd8331829a0d
sprintf 394bb4aad871f3ff2a9cab0c5d5e57d6
str_getcsv c2c1c91257ef6d2e8dd04873832c4c1b
pack 39003109e6e443c40b13be22892b360f
