--TEST--
Save handlers: the order of the calls, and each way to fail
--FILE--
<?php
ob_start();
function attempt($action) { try { var_dump($action()); } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; } }
class Tracing implements SessionHandlerInterface, SessionIdInterface, SessionUpdateTimestampHandlerInterface {
    public $answers = [];
    private $ids = 0;
    private function trace($name, $arguments, $answer) {
        echo $name, '(', implode(', ', $arguments), ') ';
        $answer = $this->answers[$name] ?? $answer;
        return $answer instanceof Exception ? throw $answer : $answer;
    }
    function open($path, $name): bool { return $this->trace('open', func_get_args(), true); }
    function close(): bool { return $this->trace('close', [], true); }
    function read($id): string|false { return $this->trace('read', [$id], 'a|i:1;'); }
    #[ReturnTypeWillChange] function write($id, $data) { return $this->trace('write', [$id, $data], true); }
    function destroy($id): bool { return $this->trace('destroy', [$id], true); }
    function gc($lifetime): int { return $this->trace('gc', [$lifetime], 3); }
    function create_sid(): string { return $this->trace('create', [], 'id' . ++$this->ids); }
    function validateId($id): bool { return $this->trace('validate', [$id], $id === 'id2'); }
    function updateTimestamp($id, $data): bool { return $this->trace('touch', [$id], true); }
    function __destruct() { echo "destructed\n"; }
}
class Reversing extends SessionHandler {
    function read($id): string { return strrev(parent::read($id)); }
    function write($id, $data): bool { return parent::write($id, strrev($data)); }
}
ini_set('session.gc_probability', 0);
var_dump(defined('SID'));

session_set_save_handler($reversing = new Reversing);
attempt(fn() => $reversing->close());
session_id('reversed');
session_start();
$_SESSION['a'] = 12;
session_write_close();
echo file_get_contents(sys_get_temp_dir() . '/sess_reversed'), ' ', session_module_name(), "\n";
session_start();
var_dump($_SESSION, session_destroy());

var_dump(SID);

$handler = new Tracing;
attempt(fn() => session_set_save_handler(new stdClass));
attempt(fn() => @session_set_save_handler('strlen', 'strlen', 'strlen'));
attempt(fn() => @session_set_save_handler('strlen', 'absent', 'strlen', 'strlen', 'strlen', 'strlen'));
session_set_save_handler($handler->open(...), $handler->close(...), $handler->read(...), fn() => false, $handler->destroy(...), $handler->gc(...));
attempt(fn() => session_id('plain') . session_start() . session_write_close());

session_set_save_handler($handler);
session_id('unknown');
attempt(fn() => session_start(['use_strict_mode' => 1, 'gc_probability' => 100]));
attempt(fn() => session_regenerate_id());
attempt(fn() => session_gc() . session_create_id() . session_regenerate_id(true) . session_write_close());
ini_set('session.use_strict_mode', 0);
ini_set('session.gc_probability', 0);
foreach ([['open' => false], ['read' => false], ['read' => 'junk'], ['open' => new Exception('no')], ['read' => new Exception('no')]] as $handler->answers) {
    session_id('x');
    attempt(fn() => session_start() . session_write_close());
    echo session_status(), "\n";
}
foreach ([['write' => 0], ['write' => 'yes']] as $handler->answers) {
    attempt(fn() => session_start(['lazy_write' => 0]) . session_write_close());
}
$handler->answers = [];
session_start();
$_SESSION['b'] = 2;
register_shutdown_function(fn() => $_SESSION['c'] = 3);
--EXPECTF--
bool(false)
Error: Session is not active
;21:i|a user
array(1) {
  ["a"]=>
  int(12)
}
bool(true)

Deprecated: Constant SID is deprecated since 8.4, as GET/POST sessions were deprecated in %s on line 40
string(0) ""
TypeError: session_set_save_handler(): Argument #1 ($open) must be of type SessionHandlerInterface, stdClass given
ArgumentCountError: session_set_save_handler() expects at least 6 arguments, 3 given
TypeError: session_set_save_handler(): Argument #2 ($close) must be a valid callback, function "absent" not found or invalid function name

Deprecated: session_set_save_handler(): Providing individual callbacks instead of an object implementing SessionHandlerInterface is deprecated in %s on line 46
open(, PHPSESSID) read(plain) 
Warning: session_write_close(): Failed to write session data using user defined save handler. (session.save_path: , handler: update_timestamp) in %s on line 47
close() string(2) "11"
open(, PHPSESSID) validate(unknown) create() read(id1) gc(1440) bool(true)
write(id1, a|i:1;) close() open(, PHPSESSID) create() validate(id2) create() validate(id3) read(id3) bool(true)
gc(1440) create() validate(id4) destroy(id3) close() open(, PHPSESSID) create() validate(id5) read(id5) write(id5, a|i:1;) close() string(6) "3id411"
open(, PHPSESSID) close() 
Warning: session_start(): Failed to initialize storage module: user (path: ) in %s on line 58
string(0) ""
1
open(, PHPSESSID) read(x) close() 
Warning: session_start(): Failed to read session data: user (path: ) in %s on line 58
string(0) ""
1
open(, PHPSESSID) read(x) destroy(x) close() 
Warning: session_start(): Failed to decode session object. Session has been destroyed in %s on line 58
string(0) ""
1
open(, PHPSESSID) Exception: no
1
open(, PHPSESSID) read(x) Exception: no
1
open(, PHPSESSID) create() read(id6) write(id6, a|i:1;) 
Deprecated: session_write_close(): Session callback must have a return value of type bool, int returned in %s on line 62
close() string(2) "11"
open(, PHPSESSID) read(id6) write(id6, a|i:1;) TypeError: Session callback must have a return value of type bool, string returned
open(, PHPSESSID) read(id6) write(id6, a|i:1;b|i:2;c|i:3;) close() destructed
