<?php

declare(strict_types=1);

const SHADES = ' .:-=+*#%@';

/** How many steps the point takes to escape. All of it compiles to unboxed arithmetic. */
function escapeTime(float $real, float $imaginary, int $limit): int
{
    $x = $y = 0.0;
    for ($step = 0; $step < $limit && $x * $x + $y * $y <= 4.0; $step++) {
        [$x, $y] = [$x * $x - $y * $y + $real, 2.0 * $x * $y + $imaginary];
    }
    return $step;
}

for ($row = -10; $row <= 10; $row++) {
    $line = '';
    for ($column = -50; $column <= 18; $column++) {
        $line .= SHADES[intdiv(escapeTime($column / 25, $row / 9, 27), 3)];
    }
    echo "|$line|\n";
}
