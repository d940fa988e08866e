--TEST--
JSON's flags, depth limits and errors
--FILE--
<?php
enum Plain { case A; }
class Point implements JsonSerializable { function jsonSerialize(): mixed { return ['x' => 1.0]; } }
$value = ["<é😀/'\u{2028}", '12', [], new stdClass, new Point, [3 => 1e25]];
foreach ([0, JSON_HEX_TAG | JSON_HEX_APOS | JSON_NUMERIC_CHECK, JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES,
          JSON_FORCE_OBJECT | JSON_PRESERVE_ZERO_FRACTION, JSON_PRETTY_PRINT] as $flags) {
    echo json_encode($value, $flags), "\n";
}
$loop = [1];
$loop[] = &$loop;
foreach ([NAN, "\xff", Plain::A, STDIN, $loop] as $bad) {
    echo json_encode([$bad], JSON_PARTIAL_OUTPUT_ON_ERROR), ' ', json_last_error_msg(), "\n";
}
foreach (['[[1]]', '[1}', "\"\n\"", '"\ud800"', '{"\u0000":1}', 'TRUE', "\u{feff}1", "[1,\r\n-0,-0.0]", "\"\xe9\"", '1 2'] as $json) {
    echo serialize(json_decode($json, depth: 2)), ' ', json_last_error_msg(), "\n";
}
var_dump(json_decode('{"a":{},"1":12345678901234567890}', flags: JSON_BIGINT_AS_STRING));
try {
    json_decode('', flags: JSON_THROW_ON_ERROR);
} catch (JsonException $error) {
    echo $error->getCode(), ' ', $error->getMessage(), "\n";
}
--EXPECT--
["<\u00e9\ud83d\ude00\/'\u2028","12",[],{},{"x":1},{"3":1.0e+25}]
["\u003C\u00e9\ud83d\ude00\/\u0027\u2028",12,[],{},{"x":1},{"3":1.0e+25}]
["<é😀/'\u2028","12",[],{},{"x":1},{"3":1.0e+25}]
{"0":"<\u00e9\ud83d\ude00\/'\u2028","1":"12","2":{},"3":{},"4":{"x":1.0},"5":{"3":1.0e+25}}
[
    "<\u00e9\ud83d\ude00\/'\u2028",
    "12",
    [],
    {},
    {
        "x": 1
    },
    {
        "3": 1.0e+25
    }
]
[0] Inf and NaN cannot be JSON encoded
[null] Malformed UTF-8 characters, possibly incorrectly encoded
[0] Non-backed enums have no default serialization
[null] Type is not supported
[[1,null]] Recursion detected
N; Maximum stack depth exceeded
N; State mismatch (invalid or malformed JSON)
N; Control character error, possibly incorrectly encoded
N; Single unpaired UTF-16 surrogate in unicode escape
N; The decoded property name is invalid
N; Syntax error
N; Syntax error
a:3:{i:0;i:1;i:1;i:0;i:2;d:-0;} No error
N; Malformed UTF-8 characters, possibly incorrectly encoded
N; Syntax error
object(stdClass)#5 (2) {
  ["a"]=>
  object(stdClass)#4 (0) {
  }
  ["1"]=>
  string(20) "12345678901234567890"
}
4 Syntax error
