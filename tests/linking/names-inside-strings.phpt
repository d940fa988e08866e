--TEST--
A built module holds the builtins that serialized data, stream filters and other builtins name
--FILE--
<?php
echo get_class(unserialize('a:1:{i:0;O:8:"SplQueue":3:{i:0;i:4;i:1;a:0:{}i:2;a:0:{}}}')[0]), "\n";
echo file_get_contents('php://filter/convert.iconv.latin1.utf-8/resource=data:,caf%E9'), "\n";
echo date_create('2020-02-03 UTC')->format(DateTime::ATOM), "\n";
--EXPECT--
SplQueue
café
2020-02-03T00:00:00+00:00
