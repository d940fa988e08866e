--TEST--
A catch clause that names a superglobal leaves it as it was
--FILE--
<?php
function catching()
{
    try {
        throw new Exception;
    } catch (Exception $_GET) {
        var_dump($_GET);
    }
}
catching();
try {
    throw new Exception;
} catch (Exception $GLOBALS) {
    var_dump($GLOBALS['_GET']);
}
--EXPECT--
array(0) {
}
array(0) {
}
