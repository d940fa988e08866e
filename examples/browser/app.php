<?php
// Lays out the JSON on standard input.

declare(strict_types=1);

try {
    $value = json_decode(stream_get_contents(STDIN), flags: JSON_THROW_ON_ERROR);
    echo json_encode($value, JSON_PRETTY_PRINT | JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES | JSON_THROW_ON_ERROR), "\n";
} catch (JsonException $error) {
    fwrite(STDERR, "That is not JSON: {$error->getMessage()}\n");
    exit(1);
}
