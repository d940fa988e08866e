<?php

declare(strict_types=1);

header('Content-Type: text/plain');
printf("%s passed %s to PHP over %s.\n", strtok($_SERVER['SERVER_SOFTWARE'], '/'), $_SERVER['REQUEST_URI'], PHP_SAPI);
