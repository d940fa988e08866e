--TEST--
The stack of autoloaders may change while it runs
--FILE--
<?php
function last($class) { echo "last $class\n"; }
class Loader { static function load($class) { echo "static $class\n"; spl_autoload_register('last'); } }
$once = function ($class) use (&$once) { echo "once $class\n"; spl_autoload_unregister($once); };
spl_autoload_register('Loader::load');
spl_autoload_register(['Loader', 'load']);
spl_autoload_register($once, prepend: true);
var_dump(class_exists('First'), class_exists('Second'));
echo json_encode(spl_autoload_functions()), "\n";
--EXPECT--
once First
static Second
last Second
bool(false)
bool(false)
[["Loader","load"],"last"]
