--TEST--
putenv ends its text at a zero byte
--FILE--
<?php
putenv("CUT=b\0c");
var_dump(getenv('CUT'));
--EXPECT--
string(1) "b"
