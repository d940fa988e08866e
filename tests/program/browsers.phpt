--TEST--
get_browser takes the pattern with the most fixed text, and what its parent adds
--INI--
browscap={PWD}/browsers.ini
--FILE--
<?php
foreach (['mozilla/5.0 (X11) Gecko/2010 Firefox/128.0', 'Mozilla/5.0 (X11) Gecko/2010 Firefox/99.0', 'curl'] as $agent) {
    echo json_encode(get_browser($agent, true)), "\n";
}
echo get_browser('Mozilla/5.0')->browser, "\n";
--EXPECT--
{"browser_name_regex":"~^mozilla\/5\\.0 \\(.*\\) gecko.* firefox\/1..\\..*$~","browser_name_pattern":"Mozilla\/5.0 (*) Gecko* Firefox\/1??.*","parent":"Defaults","browser":"Firefox","javascript":"1","frames":"1"}
{"browser_name_regex":"~^mozilla\/5\\.0.*$~","browser_name_pattern":"Mozilla\/5.0*","parent":"Defaults","browser":"Generic","javascript":"","frames":"1"}
false
Generic
