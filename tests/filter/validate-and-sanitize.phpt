--TEST--
Filters accept and refuse what PHP's do
--FILE--
<?php
$cases = [
    [FILTER_VALIDATE_INT, FILTER_FLAG_ALLOW_HEX | FILTER_FLAG_ALLOW_OCTAL, [" 12\n", '-0', '012', '0o17', '0xFF', '0x', '+05', '9223372036854775808', 1.0]],
    [FILTER_VALIDATE_FLOAT, FILTER_FLAG_ALLOW_THOUSAND, ['1,000.5', '1,00', '.5', '1e3', '1e999', '1e-999', '-', '1. ']],
    [FILTER_VALIDATE_BOOL, FILTER_NULL_ON_FAILURE, ['Yes', 'off', '', 'maybe', []]],
    [FILTER_VALIDATE_EMAIL, 0, ['a.b@c.de', 'a..b@c.de', '"a\ b"@c.de', 'a@b', 'a@b.1c', 'a@-b.c', 'a@[1.2.3.4]', 'a@[IPv6:::1]', str_repeat('a', 65) . '@b.c']],
    [FILTER_VALIDATE_URL, 0, ['https://u:p@a.b:80/c?d#e', 'http://a_b/', 'http://[::1]/', 'mailto:a@b', 'a.b/c', 'http://a/b c']],
    [FILTER_VALIDATE_IP, FILTER_FLAG_NO_PRIV_RANGE, ['1.2.3.4', '10.0.0.1', '01.2.3.4', 'fd00::1', '::ffff:1.2.3.4']],
    [FILTER_VALIDATE_DOMAIN, FILTER_FLAG_HOSTNAME, ['a.b.', 'a..b', 'a-', '']],
    [FILTER_VALIDATE_MAC, 0, ['01-23-45-67-89-ab', '0123.4567.89ab', '01:23-45:67:89:ab']],
    [FILTER_SANITIZE_SPECIAL_CHARS, FILTER_FLAG_STRIP_HIGH, ["<a&'\t\xff>"]],
    [FILTER_SANITIZE_NUMBER_FLOAT, FILTER_FLAG_ALLOW_FRACTION | FILTER_FORCE_ARRAY, ['-1,2.5e3x']],
];
foreach ($cases as [$filter, $flags, $values]) {
    echo json_encode(array_map(fn($value) => filter_var($value, $filter, $flags), $values)), "\n";
}
echo json_encode(filter_var_array(['a' => '9', 'b' => ['x', 'Y']], [
    'a' => ['filter' => FILTER_VALIDATE_INT, 'options' => ['max_range' => 5, 'default' => 5]],
    'b' => ['filter' => FILTER_CALLBACK, 'options' => 'strtoupper'],
    'c' => FILTER_DEFAULT,
])), "\n";
--EXPECT--
[12,0,10,15,255,false,false,false,1]
[1000.5,false,0.5,1000,false,false,false,1]
[true,false,false,null,null]
["a.b@c.de",false,"\"a\\ b\"@c.de",false,false,false,"a@[1.2.3.4]","a@[IPv6:::1]",false]
["https:\/\/u:p@a.b:80\/c?d#e",false,"http:\/\/[::1]\/","mailto:a@b",false,false]
["1.2.3.4",false,false,false,"::ffff:1.2.3.4"]
["a.b.",false,false,false]
["01-23-45-67-89-ab","0123.4567.89ab",false]
["&#60;a&#38;&#39;&#9;&#62;"]
[["-12.53"]]
{"a":5,"b":["X","Y"],"c":null}
