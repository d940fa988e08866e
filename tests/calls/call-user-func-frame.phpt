--TEST--
call_user_func has a frame, and weak typing, only where its name is not certain
--FILE--
<?php
declare(strict_types=1);
namespace App;
function depth(int $number) { return implode(' < ', array_column(debug_backtrace(), 'function')) . "\n"; }
echo call_user_func('App\depth', '1'), \call_user_func('App\depth', 1), \call_user_func_array('App\depth', [1]);
try { \call_user_func('App\depth', '1'); } catch (\TypeError) { echo "strict\n"; }
--EXPECT--
App\depth < call_user_func
App\depth
App\depth
strict
