<?php

declare(strict_types=1);

function show(int $status, string $heading): void
{
    http_response_code($status);
    echo <<<HTML
        <!doctype html>
        <html lang="en">
        <title>$heading</title>
        <h1>$heading</h1>
        <p>Try <a href="/exception">an exception</a>, <a href="/memory">too much memory</a> or
        <a href="/missing">a missing page</a>.</p>
        </html>

        HTML;
}

// The visitor gets a page, and the log gets the details.
set_exception_handler(static function (Throwable $error): void {
    error_log("Uncaught $error");
    show(500, 'Something went wrong');
});

// A fatal error cannot be caught, but this still runs.
register_shutdown_function(static function (): void {
    if ((error_get_last()['type'] ?? null) === E_ERROR) {
        show(500, 'Something went badly wrong');
    }
});

match ($_SERVER['PATH_INFO'] ?? '/') {
    '/' => show(200, 'All is well'),
    '/exception' => throw new RuntimeException('The kettle is empty'),
    '/memory' => print strlen(str_repeat('x', 1 << 30)),
    default => show(404, 'There is no such page'),
};
