--TEST--
Slicing, searching, trimming and padding, in several encodings and with invalid input
--FILE--
<?php
foreach (['UTF-8', 'UTF-16LE', 'UTF-32', 'SJIS', 'EUC-JP', 'ISO-2022-JP', 'UTF-7'] as $name) {
    $in = fn($text) => mb_convert_encoding($text, $name, 'UTF-8');
    $text = $in('　日本 Ab日本語ab ');
    $results = [
        mb_strlen($text, $name), mb_substr($text, -5, -2, $name), mb_str_split($text, 5, $name),
        mb_strpos($text, $in('日本'), 2, $name), mb_strrpos($text, $in('日本'), -7, $name),
        mb_stripos($text, $in('AB'), -4, $name), mb_strrichr($text, $in('AB'), true, $name),
        mb_substr_count($text, $in('本'), $name), mb_trim($text, null, $name), mb_rtrim($text, $in('b '), $name),
        mb_str_pad($in('語'), 6, $in('＊-'), STR_PAD_BOTH, $name), mb_strcut($text, 0, 9, $name),
    ];
    array_walk_recursive($results, fn($result) => print((is_string($result) ? bin2hex($result) : $result) . ' '));
    echo "\n";
}
$broken = "a\xE3\x81b\xFF\xF0\x9F";
var_dump(mb_strlen($broken), mb_substr($broken, 1, 3), mb_check_encoding(['k' => [$broken]]), mb_ord("\xFF"));
foreach (['none', 'long', 'entity', 0x3013] as $substitute) {
    mb_substitute_character($substitute);
    echo mb_scrub($broken), ' ', mb_convert_encoding('a€', 'ASCII'), "\n";
}
foreach ([fn() => mb_strpos('é', 'a', 2), fn() => mb_strlen('', 'nope'), fn() => mb_chr(65, 'JIS')] as $call) {
    try { $call(); } catch (ValueError $error) { echo $error->getMessage(), "\n"; }
}
--EXPECT--
12 e69cace8aa9e61 e38080e697a5e69cac2041 62e697a5e69cace8aa9e61 6220 6 1 9 e38080e697a5e69cac204162e697a5e69cace8aa9e 2 e697a5e69cac204162e697a5e69cace8aa9e6162 e38080e697a5e69cac204162e697a5e69cace8aa9e61 efbc8a2de8aa9eefbc8a2defbc8a e38080e697a5e69cac 
12 2c679e8a6100 0030e5652c6720004100 6200e5652c679e8a6100 62002000 6 6 9 0030e5652c67200041006200e5652c679e8a 2 e5652c67200041006200e5652c679e8a61006200 0030e5652c67200041006200e5652c679e8a6100 0aff2d009e8a0aff2d000aff 0030e5652c672000 
12 0000672c00008a9e00000061 00003000000065e50000672c0000002000000041 00000062000065e50000672c00008a9e00000061 0000006200000020 6 6 9 00003000000065e50000672c000000200000004100000062000065e50000672c00008a9e 2 000065e50000672c000000200000004100000062000065e50000672c00008a9e0000006100000062 00003000000065e50000672c000000200000004100000062000065e50000672c00008a9e00000061 0000ff0a0000002d00008a9e0000ff0a0000002d0000ff0a 00003000000065e5 
12 967b8cea61 814093fa967b2041 6293fa967b8cea61 6220 6 1 9 814093fa967b20416293fa967b8cea 2 93fa967b20416293fa967b8cea6162 814093fa967b20416293fa967b8cea61 81962d8cea81962d8196 814093fa967b204162 
12 cbdcb8ec61 a1a1c6fccbdc2041 62c6fccbdcb8ec61 6220 6 6 9 a1a1c6fccbdc204162c6fccbdcb8ec 2 c6fccbdc204162c6fccbdcb8ec6162 a1a1c6fccbdc204162c6fccbdcb8ec61 a1f62db8eca1f62da1f6 a1a1c6fccbdc204162 
12 1b24424b5c386c1b284261 1b24422121467c4b5c1b28422041 621b2442467c4b5c386c1b284261 6220 6 6 9 1b24422121467c4b5c1b28422041621b2442467c4b5c386c1b2842 2 1b2442467c4b5c1b28422041621b2442467c4b5c386c1b28426162 1b24422121467c4b5c1b28422041621b2442467c4b5c386c1b284261 1b244221761b28422d1b2442386c1b28421b244221761b28422d1b244221761b2842 1b244221211b2842 
12 2b5a79794b6e672d61 2b4d41426c355763732041 622b5a65566e4c4971652d61 6220 6 6 9 2b4d41426c355763732041622b5a65566e4c4971652d 2 2b5a65566e4c412041622b5a65566e4c4971652d6162 2b4d41426c355763732041622b5a65566e4c4971652d61 2b2f776f2d2d2b6970342d2b2f776f2d2d2b2f776f2d 2b4d41426c35512d 
int(5)
string(3) "?b?"
bool(false)
bool(false)
ab a
a?b?? aU+20AC
a?b?? a&#x20AC;
a〓b〓〓 a?
mb_strpos(): Argument #3 ($offset) must be contained in argument #1 ($haystack)
mb_strlen(): Argument #2 ($encoding) must be a valid encoding, "nope" given
mb_chr() does not support the "JIS" encoding
