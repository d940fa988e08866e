<?php
// Prints each text that a seed gives, a tab, and what a parser makes of it.
// Usage: php parse.php PARSER SEED COUNT

require __DIR__ . '/parsers.php';

const ESCAPED = "\0..\37\\\177..\377";

foreach (outcomes($argv[1], (int) $argv[2], (int) $argv[3]) as $text => $result) {
    echo addcslashes($text, ESCAPED), "\t", addcslashes($result, ESCAPED), "\n";
}
