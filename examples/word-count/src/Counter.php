<?php

declare(strict_types=1);

namespace WordCount;

final class Counter
{
    /** @var array<string, int> */
    private array $counts = [];

    /** @param list<string> $stopWords */
    public function __construct(private readonly array $stopWords)
    {
    }

    public function add(string $text): void
    {
        preg_match_all('/\p{L}+/u', mb_strtolower($text), $matches);
        foreach (array_diff($matches[0], $this->stopWords) as $word) {
            $this->counts[$word] = ($this->counts[$word] ?? 0) + 1;
        }
    }

    /** @return array<string, int> */
    public function commonest(int $limit): array
    {
        arsort($this->counts);
        return array_slice($this->counts, 0, $limit);
    }
}
