<?php
$varying = array_flip(['REMOTE_PORT', 'SERVER_PORT', 'SERVER_SOFTWARE', 'REQUEST_TIME', 'REQUEST_TIME_FLOAT', 'HTTP_COOKIE']);
echo json_encode(array_diff_key($_SERVER, $varying), JSON_UNESCAPED_SLASHES), "\n";
echo PHP_SAPI, ' ', getcwd(), ' ', var_export($seenByRouter ?? false, true), "\n";
if (!isset($seenByRouter)) {
    echo file_get_contents('../pages/app.js');
}
