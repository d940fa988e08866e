--TEST--
Functions that read sixteen bytes at a time find a byte wherever it is
--FILE--
<?php
// Each notable byte at each place in strings that end before, at and after the end of a block.
$functions = ['addslashes', 'stripslashes', 'nl2br', 'strtolower', 'strtoupper', 'urlencode', 'urldecode', 'bin2hex',
    'htmlspecialchars', 'html_entity_decode', 'strip_tags', 'json_encode', 'base64_encode', 'base64_decode'];
$functions = array_combine($functions, $functions) + [
    'json_decode' => fn (string $text) => json_decode("\"$text\""),
    'strict base64' => fn (string $text) => base64_decode($text, true),
    'searches' => fn (string $text) => [strpos($text, '/'), strpos($text, 'é'), stripos($text, 'Zq'), strrpos($text, '&lt')],
    'strcasecmp' => fn (string $text) => strcasecmp($text, str_repeat('Q', 20)),
];
$notable = ["\0", "\n", ' ', '"', "'", '\\', '/', '+', '=', '<', '&lt;', '%41', '@', '[', '`', '{', 'Z', '9', "\x7f", 'é', '€', '😀', "\xed\xa0\x80"];
foreach ($functions as $name => $function) {
    $results = [];
    foreach ([0, 2, 3, 7, 8, 14, 15, 16, 33] as $length) {
        for ($at = 0; $at <= $length; $at++) {
            foreach ($notable as $piece) {
                $results[] = $function(substr_replace(str_repeat('q', $length), $piece, $at, 0));
            }
        }
    }
    echo $name, ' ', md5(serialize($results)), "\n";
}
$bytes = implode(array_map(chr(...), range(0, 255)));
echo base64_encode($bytes), "\n";
var_dump(base64_decode(chunk_split(base64_encode($bytes)), true) === $bytes);
--EXPECT--
addslashes a52c58a4163147230162df408d6d22c6
stripslashes d3ad7651d7f11318f01fb25b732b5da3
nl2br 920ef5487840e365f3873951a4d3a999
strtolower 26cf18845453e9b9af8e369bf94dd689
strtoupper e3af572e53698c26068a4ec7e4ac2921
urlencode e9b8943341f86b72afe76dd72cc37deb
urldecode c586d72a2b91be9df9f203577cca8346
bin2hex 2f7066ad0b100c288f2121de98d62436
htmlspecialchars 4ce752d6412e1466929baf281d488297
html_entity_decode 7f507e7ce4700a9a885a52ea52ea600a
strip_tags bc7a42234e036557d27534c56ff07ab7
json_encode 1f84707cf5f4be10d2258ca6eb6ac546
base64_encode 9ed0a3824a2826898f70d6e03eed3a6e
base64_decode 9ac8f4855a06cf26d4042ae0472691d5
json_decode a794589c4a9c7b631126d44ee19eb0d4
strict base64 db3f5aadc7b73c7a22ac38bf283038fc
searches 966007ee1fc0e718b7d77d37e51183b3
strcasecmp 77fde1f431a271836853572935227d10
AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8gISIjJCUmJygpKissLS4vMDEyMzQ1Njc4OTo7PD0+P0BBQkNERUZHSElKS0xNTk9QUVJTVFVWV1hZWltcXV5fYGFiY2RlZmdoaWprbG1ub3BxcnN0dXZ3eHl6e3x9fn+AgYKDhIWGh4iJiouMjY6PkJGSk5SVlpeYmZqbnJ2en6ChoqOkpaanqKmqq6ytrq+wsbKztLW2t7i5uru8vb6/wMHCw8TFxsfIycrLzM3Oz9DR0tPU1dbX2Nna29zd3t/g4eLj5OXm5+jp6uvs7e7v8PHy8/T19vf4+fr7/P3+/w==
bool(true)
