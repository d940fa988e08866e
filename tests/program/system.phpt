--TEST--
The functions about resources, the error log, browsers and the missing request
--FILE--
<?php
[$open, $closed] = [fopen('php://memory', 'r'), fopen('php://memory', 'r')];
fclose($closed);
var_dump(in_array($open, get_resources('stream'), true), get_resources('Unknown') === [(int) $closed => $closed]);
$closed = null;
var_dump(get_resources('Unknown'));

$log = tempnam(sys_get_temp_dir(), 'log');
ini_set('error_log', $log);
date_default_timezone_set('Asia/Tokyo');
error_log("cut\0here");
error_log('as it is', 3, "file://$log");
echo preg_replace('/\d\d-\w+-\d+ [\d:]+/', 'TIME', file_get_contents($log)), "\n";
var_dump(ftok($log, 'a') >> 24 === ord('a'));
unlink($log);

var_dump(@get_browser(), @dl('missing'), is_uploaded_file(__FILE__), http_get_last_response_headers());
var_dump(cli_set_process_title('worker'), cli_get_process_title());
foreach ([null, ['unknown' => 1], ['post_max_size' => []]] as $options) {
    try { request_parse_body($options); } catch (Throwable $error) { echo $error->getMessage(), "\n"; }
}

ob_start();
phpinfo(INFO_GENERAL | INFO_CONFIGURATION);
phpcredits(CREDITS_GROUP);
echo implode("\n", preg_grep('/^(PHP Version|precision|PHP Group)/', explode("\n", ob_get_clean()))), "\n";
--EXPECT--
bool(true)
bool(true)
array(0) {
}
[TIME Asia/Tokyo] cut
as it is
bool(true)
bool(false)
bool(false)
bool(false)
NULL
bool(true)
string(6) "worker"
Request does not provide a content type
Invalid key "unknown" in $options argument
Invalid array value in $options argument
PHP Version => 8.5.9
precision => 14 => 14
PHP Group
