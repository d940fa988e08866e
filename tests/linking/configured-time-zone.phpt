--TEST--
A built module follows a time zone that is only configured
--INI--
date.timezone=Asia/Tokyo
--FILE--
<?php
echo date("H:i e", 0), " ", (new DateTime("2020-07-01"))->format("c"), "\n";
--EXPECT--
09:00 Asia/Tokyo 2020-07-01T00:00:00+09:00
