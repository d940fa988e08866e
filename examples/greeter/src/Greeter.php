<?php

declare(strict_types=1);

namespace App;

final readonly class Greeter
{
    public function __construct(private string $template)
    {
    }

    public function greet(string $name): string
    {
        return str_replace('{name}', $name, $this->template);
    }
}
