--TEST--
A flush does not end what a converting filter has begun
--FILE--
<?php
function write_with_flushes(string $filter, array $pieces): void {
    $path = tempnam(sys_get_temp_dir(), 'flush');
    echo "$filter: ";
    $file = fopen($path, 'w');
    stream_filter_append($file, $filter);
    foreach ($pieces as $piece) {
        fwrite($file, $piece);
        @fflush($file);
        echo rawurlencode(file_get_contents($path)), ' ';
    }
    fclose($file);
    echo rawurlencode(file_get_contents($path)), "\n";
    unlink($path);
}
write_with_flushes('convert.base64-encode', ['a', 'b', 'cd', 'efg']);
write_with_flushes('convert.quoted-printable-decode', ['a=', '4', '1=', "\r", "\nb=4"]);
// A built module has the filter only if it names the function.
var_dump(iconv('UTF-8', 'UTF-8', 'iconv'));
write_with_flushes('convert.iconv.UTF-8/ISO-8859-1', ["a\xc3", "\xa9b"]);

foreach (['a=', 'a=4', 'a= ', "a=\r", 'a=x', 'a=4x'] as $text) {
    $source = 'data:,' . rawurlencode($text);
    var_dump(@file_get_contents("php://filter/read=convert.quoted-printable-decode/resource=$source"));
}
--EXPECT--
convert.base64-encode:   YWJj YWJjZGVm YWJjZGVmZw%3D%3D
convert.quoted-printable-decode: a a aA aA aAb aAb
string(5) "iconv"
convert.iconv.UTF-8/ISO-8859-1: a a%E9b a%E9b
string(1) "a"
string(1) "a"
string(1) "a"
string(1) "a"
string(0) ""
string(0) ""
