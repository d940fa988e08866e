--TEST--
A big integer that is read as a string may name a member
--FILE--
<?php
foreach (['{12345678901234567890:1}', '{123:1}', '{1e30:1}', '{-:1}'] as $text) {
    echo json_encode([json_decode($text, true, flags: JSON_BIGINT_AS_STRING), json_decode($text, true), json_last_error()]), "\n";
}
--EXPECT--
[{"12345678901234567890":1},null,4]
[null,null,4]
[null,null,4]
[null,null,4]
