<?php

declare(strict_types=1);

enum Unit: string
{
    case Piece = 'pc';
    case Kilogram = 'kg';
}

final readonly class Item implements JsonSerializable
{
    public function __construct(public string $name, public float $quantity, public Unit $unit = Unit::Piece)
    {
        if ($quantity < 0) {
            throw new InvalidArgumentException("$name: a quantity cannot be negative");
        }
    }

    /** @return array<string, string> */
    public function jsonSerialize(): array
    {
        return [$this->name => "$this->quantity {$this->unit->value}"];
    }
}

$items = [];
foreach ([['flour', 2.5, 'kg'], ['eggs', 12, 'pc'], ['sugar', -1, 'kg']] as [$name, $quantity, $unit]) {
    try {
        $items[] = new Item($name, $quantity, unit: Unit::from($unit));
    } catch (InvalidArgumentException $problem) {
        echo 'Left out ', $problem->getMessage(), "\n";
    }
}

usort($items, fn (Item $a, Item $b): int => $a->name <=> $b->name);
echo json_encode($items, JSON_PRETTY_PRINT), "\n";
