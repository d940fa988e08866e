--TEST--
printf, sscanf, pack and number_format
--FILE--
<?php
printf("[%'*8s] [%-05d] [%+.2e] [%5.1f] [%x] [%2\$b] [%.*G] [%c]\n", 'ab', 12, 12345.678, 0.25, -1, 3, 1e-7, 65);
echo json_encode(sscanf('id=0x1f, 2.5kg rest', 'id=%i, %f%[a-z] %2s%n')), "\n";
$packed = pack('nvc*', 0x1234, 0x5678, 65, -2) . pack('Z5H3xE', 'hello', 'abc', 1.5);
echo bin2hex($packed), json_encode(unpack('nbig/vlittle/c2n/Z5z/H3h/x/Ef/X99/Cfirst', $packed)), "\n";
echo number_format(-1234567.891, 2, ',', ' '), ' ', number_format(-0.004, 2), ' ', number_format(PHP_INT_MAX, -2), "\n";
foreach ([fn() => sprintf('%d %d', 1), fn() => sprintf('%y', 1), fn() => pack('Xs'), fn() => vsprintf('%3$s', [])] as $attempt) {
    try {
        $attempt();
    } catch (Error $error) {
        echo $error::class, ' ', $error->getMessage(), "\n";
    }
}
var_dump(strtok(' ', ' '), strtok(' '));
--EXPECTF--
[******ab] [12   ] [+1.23e+4] [  0.2] [ffffffffffffffff] [1100] [1.0E-7] [A]
[31,2.5,"kg","re",17]
1234785641fe68656c6c00abc0003ff8000000000000{"big":4660,"little":22136,"n1":65,"n2":-2,"z":"hell","h":"abc","f":1.5,"first":18}
-1 234 567,89 0.00 9,223,372,036,854,775,800
ArgumentCountError 3 arguments are required, 2 given
ValueError Unknown format specifier "y"
ValueError Type s: too few arguments
ValueError The arguments array must contain 3 items, 0 given

Warning: strtok(): Both arguments must be provided when starting tokenization in %s on line 14
bool(false)
bool(false)
