--TEST--
After an uncaught exception, shutdown functions and destructors still run
--FILE--
<?php
class Noisy
{
    public function __construct(private string $name) {}
    public function __destruct() { echo "destruct $this->name\n"; }
}
class Failure extends Exception
{
    protected $message = 'the default message';
    public function __destruct() { echo "destruct the exception\n"; }
}

$global = new Noisy('global');
register_shutdown_function(function () { echo "first\n"; throw new Error('again'); });
register_shutdown_function(fn () => print("not reached\n"));
throw new Failure();
--EXPECTF--
Fatal error: Uncaught Failure: the default message in %s:16
Stack trace:
#0 {main}
  thrown in %s on line 16
destruct the exception
first

Fatal error: Uncaught Error: again in %s:14
Stack trace:
#0 [internal function]: {closure:%s:14}()
#1 {main}
  thrown in %s on line 14
destruct global
