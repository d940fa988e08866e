--TEST--
intval takes a sign after the prefix 0b, unless one came before it
--FILE--
<?php
foreach (['0b11', '-0b11', '0b-11', '0B+11', "0b\t-11", '+0b-11', '-0b 11', '0b', '0b0b1', '0x-1', '0o17'] as $text) {
    echo json_encode([$text, intval($text, 0), intval($text, 2), intval($text, 16)]), "\n";
}
--EXPECT--
["0b11",3,3,2833]
["-0b11",-3,-3,-2833]
["0b-11",-3,-3,11]
["0B+11",3,3,11]
["0b\t-11",-3,-3,11]
["+0b-11",0,0,11]
["-0b 11",0,0,-11]
["0b",0,0,11]
["0b0b1",0,0,45233]
["0x-1",0,0,0]
["0o17",0,0,0]
