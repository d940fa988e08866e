--TEST--
Ini files in the raw mode, their mistakes, and arbitrary text
--FILE--
<?php
const LEVEL = 6;
echo json_encode(parse_ini_string("a = \"x;y\" ; z\r\nb = On\rc = 'q' LEVEL\n['s']\nd = \"open", true, INI_SCANNER_RAW)), "\n";
foreach (['a = b = c', 'a = (1', 'a = "open', "[open\n", 'yes = 1', 'a = 1 |', 'a = on off', 'a[ = 1', '= 1', 'a = ${', 'a = b)', "a = 'open", "a = it's\nb = 1", 'a] = 1', " [a]\n", '[a] =', 'a = ; end'] as $mistake) {
    echo json_encode(parse_ini_string($mistake)), "\n";
}
try { parse_ini_string('', false, 9); } catch (ValueError $error) { echo $error->getMessage(), "\n"; }

mt_srand(1);
$pieces = ['a', 'LEVEL', 'on', '1', ' ', "\n", '=', '[', ']', '"', "'", '${', '}', ':-', '$', '\\', ';', '|', '~', '(', ')', "\0", "\xff"];
for ($i = $ended = 0; $i < 3000; $i++) {
    for ($text = '', $count = mt_rand(0, 12); $count--;) $text .= $pieces[mt_rand(0, count($pieces) - 1)];
    $result = @parse_ini_string($i % 2 ? "key=$text" : $text, true, $i % 3);
    $ended += $result === false || is_array($result);
}
echo $ended, "\n";
--EXPECTF--
{"a":"x;y","b":"On","c":"'q' LEVEL","'s'":{"d":"\"open"}}

Warning: syntax error, unexpected '=' in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected END_OF_LINE, expecting '^' or '|' or '&' or ')' in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected end of file, expecting TC_DOLLAR_CURLY or TC_QUOTED_STRING or '"' in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected end of file, expecting ']' in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected BOOL_TRUE in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected END_OF_LINE in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected BOOL_FALSE in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected end of file, expecting ']' in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected '=' in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected end of file, expecting TC_VARNAME in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected ')' in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected end of file in Unknown on line 1
 in %s on line %d
false
{"a":"it"}

Warning: syntax error, unexpected ']' in Unknown on line 1
 in %s on line %d
false

Warning: syntax error, unexpected END_OF_LINE, expecting '=' in Unknown on line 2
 in %s on line %d
false

Warning: syntax error, unexpected '=' in Unknown on line 2
 in %s on line %d
false

Warning: syntax error, unexpected end of file in Unknown on line 1
 in %s on line %d
false

Warning: Invalid scanner mode in %s on line %d
3000
