<?php

declare(strict_types=1);

use App\Greeter;

require __DIR__ . '/src/Greeter.php';

$greeter = new Greeter(file_get_contents(__DIR__ . '/assets/greeting.txt'));
echo $greeter->greet($argv[1] ?? 'world');
