--TEST--
A loop by reference goes on with whatever its variable holds
--FILE--
<?php
set_error_handler(function ($level, $message) { echo $message; });
$subjects = fn() => [['a' => 1, 'b' => 2], (object) ['c' => 3, 'd' => 4], new class { public $e = 5; private $f = 6; }];
foreach (array_keys($subjects()) as $first) {
    foreach ([...$subjects(), 7] as $second) {
        [$subject, $rounds] = [$subjects()[$first], 0];
        foreach ($subject as $key => &$value) {
            echo "$key$value ";
            $rounds++ or $subject = $second;
        }
        unset($value);
        echo "|\n";
    }
}
--EXPECT--
a1 a1 b2 |
a1 c3 d4 |
a1 e5 |
a1 foreach() argument must be of type array|object, int given|
c3 a1 b2 |
c3 c3 d4 |
c3 e5 |
c3 foreach() argument must be of type array|object, int given|
e5 a1 b2 |
e5 c3 d4 |
e5 e5 |
e5 foreach() argument must be of type array|object, int given|
