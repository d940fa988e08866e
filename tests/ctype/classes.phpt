--TEST--
Each ctype function accepts the bytes of its class
--FILE--
<?php
foreach (explode(' ', 'alnum alpha cntrl digit graph lower print punct space upper xdigit') as $class) {
    $members = implode(array_filter(array_map(chr(...), range(0, 255)), "ctype_$class"));
    echo $class, ' ', strlen($members), ' ', crc32($members), "\n";
}
var_dump(ctype_digit(''), ctype_digit('12a'), ctype_digit(53), ctype_digit(256), ctype_digit(-300), ctype_alpha(null));
--EXPECTF--
alnum 62 3592501980
alpha 52 222967699
cntrl 33 524603232
digit 10 2793719750
graph 94 1745745883
lower 26 1277644989
print 95 3145994718
punct 32 4059502767
space 6 2359740458
upper 26 2885122082
xdigit 22 1534423534

Deprecated: ctype_digit(): Argument of type int will be interpreted as string in the future in %s on line 6

Deprecated: ctype_digit(): Argument of type int will be interpreted as string in the future in %s on line 6

Deprecated: ctype_digit(): Argument of type int will be interpreted as string in the future in %s on line 6

Deprecated: ctype_alpha(): Argument of type null will be interpreted as string in the future in %s on line 6
bool(false)
bool(false)
bool(true)
bool(true)
bool(false)
bool(false)
