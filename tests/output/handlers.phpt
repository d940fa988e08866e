--TEST--
Output handlers see each phase, and one that declines is disabled
--FILE--
<?php
ob_start(fn($text, $phase) => "[$phase:$text]", 4);
echo 'ab'; echo 'cd'; echo 'e';
ob_flush();
echo 'x';
ob_clean();
ob_end_flush();
echo "\n";
ob_start(fn() => false);
echo 'kept';
ob_flush();
echo ' past ';
echo json_encode(array_slice(ob_get_status(), 1)), "\n";
ob_end_clean();
ob_end_clean();
ob_start(fn($text) => strtoupper($text), flags: 0);
echo @ob_get_clean(), 'at the end';
--EXPECTF--
[1:abcd][4:e][8:]
kept past {"type":1,"flags":12401,"level":0,"chunk_size":0,"buffer_size":0,"buffer_used":0}

Notice: ob_end_clean(): Failed to delete buffer. No buffer to delete in %s on line 15
AT THE END