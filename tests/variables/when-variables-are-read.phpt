--TEST--
A returned variable is read after the loop ends, and a key before the reference is made
--FILE--
<?php
set_error_handler(fn($level, $message) => print "$message\n");
function numbers(&$result) {
    try { yield 1; } finally { echo "finally\n"; $result = 'late'; }
}
function plain() {
    foreach (numbers($result) as $number) return $result;
}
function undefined() {
    foreach (numbers($other) as $number) return $result;
}
function guarded() {
    try {
        foreach (numbers($result) as $number) return $result;
    } finally {
        $result = 'later';
    }
}
var_dump(plain(), undefined(), guarded());

$map[$key] = &$key;
$key = 1;
echo json_encode($map), "\n";

class Hooked {
    public int $stored = 1 { get => $this->stored + 1; }
    public int $virtual { get => 3; }
}
$subject = (object) ['a' => 0];
$hooked = new Hooked;
foreach ($subject as $name => &$value) {
    echo "$name=$value\n";
    $subject = $hooked;
}
--EXPECT--
finally
finally
Undefined variable $result
finally
string(4) "late"
NULL
NULL
Undefined variable $key
Using null as an array offset is deprecated, use an empty string instead
{"":1}
a=0
stored=1
