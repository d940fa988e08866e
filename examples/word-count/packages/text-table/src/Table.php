<?php

declare(strict_types=1);

namespace TextTable;

final class Table implements \Stringable
{
    /** @var list<list<string|int>> */
    private array $rows;

    public function __construct(string ...$headings)
    {
        $this->rows = [$headings];
    }

    public function addRow(string|int ...$cells): void
    {
        $this->rows[] = $cells;
    }

    /** Numbers are aligned to the right. */
    public function __toString(): string
    {
        $widths = [];
        foreach ($this->rows as $row) {
            foreach ($row as $column => $cell) {
                $widths[$column] = max($widths[$column] ?? 0, mb_strwidth((string) $cell));
            }
        }
        $pad = static function (string|int $cell, int $width): string {
            $spaces = str_repeat(' ', $width - mb_strwidth((string) $cell));
            return is_int($cell) ? $spaces . $cell : $cell . $spaces;
        };
        $line = static fn (array $row): string => rtrim(implode('  ', array_map($pad, $row, $widths))) . "\n";
        return implode(array_map($line, $this->rows));
    }
}
