--TEST--
Formats that are compiled, and corners of the string functions
--FILE--
<?php
set_error_handler(function (int $level, string $message): void { echo "[$message]"; });
function attempt(callable $action): void
{
    try {
        echo json_encode($action()), "\n";
    } catch (Throwable $thrown) {
        echo $thrown::class, ': ', substr($thrown->getMessage(), 0, 70), ' in ', $thrown->getTrace()[0]['function'][0], "\n";
    }
}
class Loud
{
    public function __toString(): string
    {
        echo '[converted]';
        return 'loud';
    }
}

// A constant format of %s and %d is compiled as an interpolation.
$n = 1;
attempt(fn () => sprintf('%s|%d|%%|%s|%d', new Loud, '12 monkeys', print '[evaluated]', -2.9));
attempt(fn () => sprintf('%d %d %s', $n, ++$n, [$n]));
attempt(fn () => [sprintf(''), sprintf('%s', 5), sprintf('%d', true), sprintf('%s', 1, 2)]);
attempt(fn () => sprintf('%s', new stdClass));
attempt(fn () => sprintf('%s %s', 1));
attempt(fn () => sprintf('100%'));

attempt(fn () => [sprintf('%+f', INF), number_format(-INF), bin2hex(pack('x*', 1))]);
attempt(fn () => [soundex('Ashcraft'), metaphone('lambs thumb'), htmlentities('', encoding: 'none')]);
attempt(fn () => http_build_query([['a b' => [1, NAN]], 'c' => (object) ['d' => '~']], 'n', ';', PHP_QUERY_RFC3986));
attempt(fn () => [json_validate('{"a": [1, {"b": []}]}'), json_validate('{"a": [1, {"b": [}]}')]);
attempt(fn () => array_keys([(string) PHP_INT_MIN => 1, '-9223372036854775808' => 2, '9223372036854775808' => 3]));
attempt(fn () => unserialize('O:4:"Gone":0:{}')->method());
attempt(fn () => array_map(json_decode(...), ['0', '01', '1.', '0.1', '-2.50', '1.5e2', '123456789012345', '1234567890123456',
    '0.0000000000001', '12345678901234.56', '123456789012345.6', '9007199254740.993', '[7,0.30]']));
attempt(fn () => json_encode([[[[[[[[[5 => '1', 'a/' => 1.0]]]]]]]]], JSON_PRETTY_PRINT | JSON_NUMERIC_CHECK));
ini_set('serialize_precision', 0);
attempt(fn () => [serialize(3.14), var_export(3.14, true)]);
--EXPECT--
[evaluated][converted]"loud|12|%|1|-2"
[Array to string conversion]"2 2 Array"
["","5","1","1"]
Error: Object of class stdClass could not be converted to string in {
ArgumentCountError: 3 arguments are required, 2 given in s
ArgumentCountError: 2 arguments are required, 1 given in s
[pack(): Type x: '*' ignored][pack(): 1 arguments unused]["INF","inf","00"]
["A226","LMS0M",""]
[unexpected NAN value was coerced to string]"n0%5Ba%20b%5D%5B0%5D=1;n0%5Ba%20b%5D%5B1%5D=NAN;c%5Bd%5D=~"
[true,false]
[-9223372036854775808,"9223372036854775808"]
Error: The script tried to call a method on an incomplete object. Please ensu in {
[0,null,null,0.1,-2.5,150,123456789012345,1234567890123456,1.0e-13,12345678901234.56,123456789012345.6,9007199254740.992,[7,0.3]]
"[\n    [\n        [\n            [\n                [\n                    [\n                        [\n                            [\n                                {\n                                    \"5\": 1,\n                                    \"a\\\/\": 1\n                                }\n                            ]\n                        ]\n                    ]\n                ]\n            ]\n        ]\n    ]\n]"
["d:3.0E+0;","3.0"]
