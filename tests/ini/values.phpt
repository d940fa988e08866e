--TEST--
The values of an ini file, as text and with their types
--FILE--
<?php
const LEVEL = 6;
putenv('PLACE=home');
$text = "\u{feff}" . <<<'INI'
    ; a comment
    plain = some words ; another
    flags = LEVEL & ~2 | 8
    words[] = On
    words[] = none
    words[] = NULL
    keyed[LEVEL] = -0
    [first section]
    quoted = "a \"b\" ${PLACE} \$c;
    d" 'e ${f}' LEVEL
    fallback = ${ABSENT:-"else"}/bin
    path = "C:\dir\"
    empty =
    bare
    [7]
    a.b-c = $x#y
    INI;
foreach ([INI_SCANNER_NORMAL, INI_SCANNER_TYPED] as $mode) echo json_encode(parse_ini_string($text, true, $mode)), "\n";

$values = [
    '12', '007', '00', '-007', '00.5', '1.', '.5', '-1.5', '+1', '1e3', '0x1', '099999999999999999999', '"3"', 'LEVEL',
    '7 8', '7 ', '7 ; seven', '(7)', '( 007 )', '((1.5))', "('7')", '3.5 | 4', '~010',
];
foreach ($values as $value) {
    $read = fn($mode) => var_export(parse_ini_string("a = $value", false, $mode)['a'], true);
    echo "$value => ", $read(INI_SCANNER_NORMAL), ' ', $read(INI_SCANNER_TYPED), "\n";
}
--EXPECT--
{"plain":"some words","flags":"12","words":["1","",""],"keyed":{"6":"-0"},"first section":{"quoted":"a \"b\" home $c;\nde ${f} 6","fallback":"else\/bin","path":"C:\\dir\\","empty":""},"7":{"a.b-c":"$x#y"}}
{"plain":"some words","flags":12,"words":[true,false,null],"keyed":{"6":0},"first section":{"quoted":"a \"b\" home $c;\nde ${f} 6","fallback":"else\/bin","path":"C:\\dir\\","empty":""},"7":{"a.b-c":"$x#y"}}
12 => '12' 12
007 => '007' 7
00 => '00' 0
-007 => '-007' -7
00.5 => '00.5' 0.5
1. => '1.' 1.0
.5 => '.5' 0.5
-1.5 => '-1.5' '-1.5'
+1 => '+1' '+1'
1e3 => '1e3' '1e3'
0x1 => '0x1' '0x1'
099999999999999999999 => '099999999999999999999' '099999999999999999999'
"3" => '3' '3'
LEVEL => '6' '6'
7 8 => '7 8' '7 8'
7  => '7 ' 7
7 ; seven => '7' 7
(7) => '7' 7
( 007 ) => '007 ' 7
((1.5)) => '1.5' 1.5
('7') => '7' '7'
3.5 | 4 => '7' 7
~010 => '-11' -11
