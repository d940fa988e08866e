--TEST--
Variables are read, values converted and temporaries destructed at PHP's moments
--FILE--
<?php
set_error_handler(function ($level, $message) { echo $message, "\n"; });

class Loud
{
    public function __get($name) { echo "get\n"; return [null]; }
    public function __set($name, $value) { echo "set\n"; }
    public function __toString() { echo "text\n"; return 'ab'; }
}

class Mortal
{
    public function __destruct() { echo "destruct\n"; }
}

function main($loud)
{
    $number = 1;
    var_dump(max($number, $number++), substr('abcdef', $number, $number++), str_repeat($number, $number++));
    var_dump(in_array($missing, $loud->list, true));

    foreach ($missing as &$element) {}
    var_dump(array_key_exists('missing', get_defined_vars()));

    [$list, $doubled] = [[], $loud];
    $list['key'] .= $loud;
    $doubled .= $doubled;
    $list .= $list;
    var_dump($doubled, $list);
    $alias = &$list;
    $list = [];
    $list .= $list;
    var_dump($doubled = [], $doubled["a\0b"]);

    ['key' => $loud->target] = ['key' => 1, new Mortal];
    $doubled[0] = [new Mortal];

    $pair = [[], []];
    foreach ([fn() => $pair[0] * count($pair), fn() => $pair[0] * max(1, $number), fn() => $pair[0] * abs($number)] as $product) {
        try {
            $product();
        } catch (TypeError $error) {
            echo $error->getMessage(), "\n";
        }
    }
}
main(new Loud);
--EXPECT--
int(2)
string(2) "de"
string(3) "333"
get
Undefined variable $missing
bool(true)
Undefined variable $missing
foreach() argument must be of type array|object, null given
bool(false)
Undefined array key "key"
text
text
Array to string conversion
string(4) "abab"
string(10) "ArrayArray"
Array to string conversion
Array to string conversion
Undefined array key "a"
array(0) {
}
NULL
set
destruct
Unsupported operand types: array * int
Unsupported operand types: array * int
Unsupported operand types: int * array
destruct
