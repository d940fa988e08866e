--TEST--
A loop by reference does not bind a variable that it cannot go through
--FILE--
<?php
set_error_handler(function ($level, $message) { echo $message, "\n"; });
function bind(&$element) {}
function run($subject) {
    foreach ($subject as &$item) {}
    bind($subject['key']);
}
run(false);
run([1]);
--EXPECT--
foreach() argument must be of type array|object, false given
Automatic conversion of false to array is deprecated
