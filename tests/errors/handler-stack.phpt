--TEST--
A handler is resolved when it is due, may remove itself, and sees the include that is starting
--FILE--
<?php
class Hidden
{
    private static function handle() { echo "private handler\n"; }
    public static function install() { set_error_handler('Hidden::handle'); echo $inside; }
}
Hidden::install();
try { echo $outside; } catch (Error $error) { echo $error->getMessage(), "\n"; }

set_error_handler(fn () => print("outer\n"));
set_error_handler(function () { echo "once\n"; restore_error_handler(); });
echo $first, $second;

function calls() { echo implode(' < ', array_column(debug_backtrace(), 'function')), "\n"; }
set_error_handler('calls');
include 'no such file';
echo count(new class implements Countable { public function count(): int { calls(); return 0; } }), "\n";

set_error_handler(null);
error_reporting(0);
ini_restore('error_reporting');
var_dump(error_reporting() === E_ALL);

ini_set('html_errors', 1);
fopen('<script>', 'r');
ini_set('docref_root', '/manual/');
hex2bin('<');

try { (function () { throw new Exception(); })(NAN); } catch (Exception $exception) { echo $exception->getTraceAsString(); }
--EXPECTF--
private handler
Invalid callback Hidden::handle, cannot access private method Hidden::handle()
once
outer
calls < include
calls < include
calls < count
0
bool(true)
<br />
<b>Warning</b>:  fopen(&lt;script&gt;): Failed to open stream: No such file or directory in <b>%s</b> on line <b>25</b><br />
<br />
<b>Warning</b>:  hex2bin() [<a href='/manual/function.hex2bin'>function.hex2bin</a>]: Hexadecimal input string must have an even length in <b>%s</b> on line <b>27</b><br />
#0 %s(29): {closure:%s:29}(NAN)
#1 {main}
