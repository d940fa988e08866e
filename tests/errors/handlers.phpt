--TEST--
Error and exception handlers stack, and shutdown comes in PHP's order
--FILE--
<?php
class Noisy { function __destruct() { echo "destructed\n"; } }
$noisy = new Noisy;
set_error_handler(function ($level, $message) { echo "first: $message ", error_reporting(), "\n"; });
set_error_handler(function ($level, $message) { echo "second: $message\n"; return false; }, E_USER_NOTICE);
trigger_error('declined');
restore_error_handler();
echo @$absent, $absent;
restore_error_handler();
var_dump(get_error_handler(), error_get_last()['message']);
register_shutdown_function(function ($word) { echo "$word\n"; register_shutdown_function('printf', "added later\n"); }, 'shutdown');
set_exception_handler(fn($e) => print "handled {$e->getMessage()} after {$e->getPrevious()->getMessage()}\n");
try { throw new Exception('one'); } finally { throw new Error('two'); }
--EXPECTF--
second: declined

Notice: declined in %s on line 6
first: Undefined variable $absent 4437
first: Undefined variable $absent 30719
NULL
string(8) "declined"
handled two after one
shutdown
added later
destructed
