--TEST--
Constants, settings, the environment and options
--ARGS--
-vv -fone -f two -o --name=n --size 3 --unknown -1 -- -v
--FILE--
<?php
define('App\LIMITS', ['low' => 1]);
class Config { const OPEN = 1; private const SHUT = 2; }
var_dump(constant('\app\LIMITS'), defined('Config::OPEN'), defined('Config::SHUT'), defined('Absent::A'), define('PHP_EOL', 1));
var_dump(ini_set('precision', 5), (string) M_PI, ini_set('variables_order', 'G'), ini_get('absent'));
ini_restore('precision');
echo ini_get('precision'), ' ', ini_parse_quantity('3k'), "\n";
putenv('PHPC_TEST=a=b'); var_dump(getenv('PHPC_TEST'));
putenv('PHPC_TEST'); var_dump(getenv('PHPC_TEST'));
echo json_encode(getopt('vf:o::1', ['name::', 'size:'], $rest)), " $rest\n";
var_dump(headers_sent(line: $line), $line);
header('Late: yes');
--EXPECTF--

Warning: Constant PHP_EOL already defined, this will be an error in PHP 9 in %s on line 4
array(1) {
  ["low"]=>
  int(1)
}
bool(true)
bool(false)
bool(false)
bool(false)
string(2) "14"
string(6) "3.1416"
bool(false)
bool(false)
14 3072
string(3) "a=b"
bool(false)
{"v":[false,false],"f":["one","two"],"o":false,"name":"n","size":"3","1":false} 12
bool(true)
int(4)

Warning: Cannot modify header information - headers already sent by (output started at %s:4) in %s on line 12
