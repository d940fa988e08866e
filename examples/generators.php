<?php

declare(strict_types=1);

/** @return Generator<int, int> */
function primes(): Generator
{
    $nextMultiples = [];
    for ($candidate = 2; ; $candidate++) {
        $factors = $nextMultiples[$candidate] ?? [];
        unset($nextMultiples[$candidate]);
        if ($factors === []) {
            yield $candidate;
            $nextMultiples[$candidate * $candidate] = [$candidate];
        }
        foreach ($factors as $factor) {
            $nextMultiples[$candidate + $factor][] = $factor;
        }
    }
}

/**
 * @param iterable<int, int> $numbers
 * @return Generator<int, int>
 */
function below(int $limit, iterable $numbers): Generator
{
    foreach ($numbers as $number) {
        if ($number >= $limit) {
            return;
        }
        yield $number;
    }
}

$digest = hash_init('sha256');
$count = 0;
foreach (below(10_000, primes()) as $prime) {
    hash_update($digest, "$prime\n");
    $count++;
}
printf("%d primes below 10000; SHA-256 of the list: %s\n", $count, hash_final($digest));
