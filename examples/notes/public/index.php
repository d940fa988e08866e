<?php

declare(strict_types=1);

use Notes\Application;
use Notes\Store;

session_start(['cookie_httponly' => true, 'cookie_samesite' => 'Lax', 'use_strict_mode' => true]);

new Application(Store::open(dirname(__DIR__) . '/var'))->handle($_SERVER['REQUEST_METHOD'], $_SERVER['PATH_INFO'] ?? '/');
