--TEST--
A complaint about a setting does not count as output
--INI--
session.sid_length=40
--FILE--
<?php
var_dump(session_start(), strlen(session_id()), session_destroy());
--EXPECT--
Deprecated: PHP Startup: session.sid_length INI setting is deprecated in Unknown on line 0
bool(true)
int(40)
bool(true)
