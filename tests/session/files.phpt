--TEST--
Sessions in files: formats, places, settings and their refusals
--FILE--
<?php
ob_start();
$folder = sys_get_temp_dir() . '/sessions';
mkdir("$folder/a", recursive: true);
function attempt($action) { try { var_dump($action()); } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; } }
function stored($name) { global $folder; echo strtr(file_get_contents("$folder/$name"), "\0\1\4", '014'), "\n"; }
session_save_path($folder);
ini_set('session.gc_probability', 0);

foreach (['php', 'php_binary', 'php_serialize'] as $format) {
    session_id(strtr($format, '_', '-'));
    session_start(['serialize_handler' => $format]);
    $_SESSION = ['a' => [1.5], 'o' => $object = new ArrayObject([1]), 'same' => $object];
    $_SESSION['r'] = &$_SESSION['a'];
    session_write_close();
    stored('sess_' . session_id());
    session_start();
    $_SESSION['r'] = 'shared';
    echo json_encode([$_SESSION['a'], $_SESSION['o'] === $_SESSION['same'], session_reset(), $_SESSION['a'], session_unset(), $_SESSION, session_abort()]), "\n";
}

session_id('abc');
session_start(['serialize_handler' => 'php', 'unknown' => 1]);
var_dump(session_start(), ini_set('session.name', 'x'), session_name('x'), session_id('x'), session_cache_expire(1), session_set_cookie_params(1));
$_SESSION = [7 => 1, 'a|b' => 2];
var_dump(session_encode());
$_SESSION = ['long' => str_repeat('x', 5000)];
session_commit();
session_start();
$_SESSION['long'] = strlen($_SESSION['long']);
session_regenerate_id();
stored('sess_abc');
var_dump(session_decode('b|i:1;'), $_SESSION, session_decode('c|i:'), session_status(), $_SESSION);

touch("$folder/sess_abc", time() - 2000);
session_start();
var_dump(session_gc(), session_destroy(), session_destroy(), session_id(), strlen(session_create_id('p-')), session_create_id('_'));
session_id('abc');
session_start(['save_path' => "1;640;$folder", 'read_and_close' => true]);
printf("%o %d\n", fileperms("$folder/a/sess_abc") & 0777, session_status());
symlink("$folder/target", "$folder/sess_link");
session_id('link');
var_dump(@session_start(['save_path' => $folder]), file_exists("$folder/target"));

foreach (['name' => '12', 'save_handler' => 'user', 'serialize_handler' => 'x', 'sid_length' => 21, 'gc_divisor' => 0, 'cookie_lifetime' => -1] as $name => $value) {
    ini_set("session.$name", $value);
}
attempt(fn() => session_start([1]));
attempt(fn() => session_start(['name' => []]));
attempt(fn() => session_start(['read_and_close' => 'x']));
attempt(fn() => session_module_name('USER'));
attempt(fn() => session_set_cookie_params(['Path' => '/p', 'httponly' => 'yes', 'x' => 1]));
attempt(fn() => session_set_cookie_params([], '/'));
echo json_encode(session_get_cookie_params()), "\n";
array_map('unlink', [...glob("$folder/sess_*"), "$folder/a/sess_abc"]);
rmdir("$folder/a");
rmdir($folder);
ob_end_flush();
var_dump(session_start(), session_name('x'));
--EXPECTF--
a|a:1:{i:0;d:1.5;}o|O:11:"ArrayObject":4:{i:0;i:0;i:1;a:1:{i:0;i:1;}i:2;a:0:{}i:3;N;}same|r:3;r|R:1;
["shared",true,true,[1.5],true,[],true]
1aa:1:{i:0;d:1.5;}1oO:11:"ArrayObject":4:{i:0;i:0;i:1;a:1:{i:0;i:1;}i:2;a:0:{}i:3;N;}4samer:3;1rR:1;
["shared",true,true,[1.5],true,[],true]
a:4:{s:1:"a";a:1:{i:0;d:1.5;}s:1:"o";O:11:"ArrayObject":4:{i:0;i:0;i:1;a:1:{i:0;i:1;}i:2;a:0:{}i:3;N;}s:4:"same";r:4;s:1:"r";R:2;}
["shared",true,true,[1.5],true,[],true]

Warning: session_start(): Setting option "unknown" failed in %s on line 23

Notice: session_start(): Ignoring session_start() because a session is already active (started from %s on line 23) in %s on line 24

Warning: ini_set(): Session ini settings cannot be changed when a session is active (started from %s on line 23) in %s on line 24

Warning: session_name(): Session name cannot be changed when a session is active (started from %s on line 23) in %s on line 24

Warning: session_id(): Session ID cannot be changed when a session is active (started from %s on line 23) in %s on line 24

Warning: session_cache_expire(): Session cache expiration cannot be changed when a session is active (started from %s on line 23) in %s on line 24

Warning: session_set_cookie_params(): Session cookie parameters cannot be changed when a session is active (started from %s on line 23) in %s on line 24
bool(true)
bool(false)
bool(false)
bool(false)
int(180)
bool(false)

Warning: session_encode(): Skipping numeric key 7 in %s on line 26

Warning: session_encode(): Failed to write session data. Data contains invalid key "a|b" in %s on line 26
bool(false)
long|i:5000;

Warning: session_decode(): Failed to decode session object. Session has been destroyed in %s on line 33
bool(true)
array(2) {
  ["long"]=>
  int(5000)
  ["b"]=>
  int(1)
}
bool(false)
int(1)
array(0) {
}

Warning: session_destroy(): Trying to destroy uninitialized session in %s on line 37

Warning: session_create_id(): Prefix cannot contain special characters. Only the A-Z, a-z, 0-9, "-", and "," characters are allowed in %s on line 37
int(1)
bool(true)
bool(false)
string(0) ""
int(34)
bool(false)
640 1
bool(false)
bool(false)

Warning: ini_set(): session.name "12" must not be numeric, empty, contain null bytes or any of the following characters "=,;.[ \t\r\n\013\014" in %s on line 46

Warning: ini_set(): Session save handler "user" cannot be set by ini_set() in %s on line 46

Warning: ini_set(): Serialization handler "x" cannot be found in %s on line 46

Deprecated: ini_set(): session.sid_length INI setting is deprecated in %s on line 46

Warning: ini_set(): session.configuration "session.sid_length" must be between 22 and 256 in %s on line 46

Warning: ini_set(): session.gc_divisor must be greater than 0 in %s on line 46

Warning: ini_set(): CookieLifetime cannot be negative in %s on line 46
ValueError: session_start(): Argument #1 ($options) must be of type array with keys as string
TypeError: session_start(): Option "name" must be of type string|int|bool, array given
TypeError: session_start(): Option "read_and_close" value must be of type compatible with int, "x" given
ValueError: session_module_name(): Argument #1 ($module) cannot be "user"

Warning: session_set_cookie_params(): Argument #1 ($lifetime_or_options) contains an unrecognized key "x" in %s on line 52
bool(true)
ValueError: session_set_cookie_params(): Argument #2 ($path) must be null when argument #1 ($lifetime_or_options) is an array
{"lifetime":0,"path":"\/p","domain":"","secure":false,"partitioned":false,"httponly":true,"samesite":""}

Warning: session_start(): Session cannot be started after headers have already been sent (sent from %s on line 58) in %s on line 59

Warning: session_name(): Session name cannot be changed after headers have already been sent (sent from %s on line 58) in %s on line 59
bool(false)
bool(false)
