<?php
if (!str_starts_with($_SERVER['REQUEST_URI'], '/own')) {
    $seenByRouter = true;
    return false;
}
echo "{$_SERVER['SCRIPT_NAME']} {$_SERVER['PHP_SELF']} {$_GET['x']} ", getcwd();
