<?php

declare(strict_types=1);

// It keeps no state, so it can also be built with `--target wasi-http`.

const METRES = ['m' => 1, 'km' => 1000, 'ft' => 0.3048, 'mi' => 1609.344];

/** @param array<string, mixed> $body */
function respond(int $status, array $body): never
{
    http_response_code($status);
    header('Content-Type: application/json');
    exit(json_encode($body, JSON_THROW_ON_ERROR) . "\n");
}

function metres(mixed $unit): int|float
{
    return is_string($unit) && isset(METRES[$unit]) ? METRES[$unit] : respond(422, ['error' => 'unknown unit']);
}

function convert(string $json): float
{
    try {
        $request = json_decode($json, true, flags: JSON_THROW_ON_ERROR);
    } catch (JsonException $error) {
        respond(400, ['error' => $error->getMessage()]);
    }
    $value = $request['value'] ?? null;
    if (!is_int($value) && !is_float($value)) {
        respond(422, ['error' => 'value must be a number']);
    }
    $result = round($value * metres($request['from'] ?? null) / metres($request['to'] ?? null), 6);

    return is_finite($result) ? $result : respond(422, ['error' => 'value is too large']);
}

match ([$_SERVER['REQUEST_METHOD'], parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH)]) {
    ['GET', '/'], ['GET', '/units'] => respond(200, ['units' => array_keys(METRES)]),
    ['POST', '/convert'] => respond(200, ['value' => convert(file_get_contents('php://input'))]),
    default => respond(404, ['error' => 'no such route']),
};
