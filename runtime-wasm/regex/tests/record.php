<?php
// Generates patterns and subjects from a seed, and prints what PHP makes of them, for `reference.rs` to compare with.
// Usage: php record.php SEED COUNT > recorded.txt
// Each line has tab-separated fields: modifiers, pattern, subject and result. The middle two are URL-encoded.

/** @param list<string> $options */
function pick(array $options): string
{
    return $options[mt_rand(0, count($options) - 1)];
}

function atom(int $depth): string
{
    $inner = fn(): string => alternatives($depth + 1);
    return match (mt_rand(0, $depth > 2 ? 11 : 18)) {
        0, 1, 2, 3, 4 => pick(['a', 'a', 'b', 'b', 'c', 'ab', 'abc', 'A', 'k', '1', ' ', '-', '\n', 'é', 'É', '日']),
        5, 6, 7 => pick(['.', '.', '\w', '\W', '\d', '\D', '\s', '\S', '\h', '\V', '\R', '\X', '\N', '\pL', '\p{Lu}', '\PN']),
        8, 9 => pick(['[ab]', '[^a]', '[a-c]', '[^\n]', '[\w-]', '[^\W\d]', '[[:alpha:]]', '[[:^upper:]1]', '[à-ÿ]', '[^é]',
            '[\p{Han}b]', '[]a]', '[\Qa-\Ec]', '\x61', '\141', '\Q.a\E', '[[:punct:][:space:]]',
            '(?[\w - [ab]])', '(?[!(\d | \s) & [^é]])', '(?[\p{Lu} ^ [a-cA]])']),
        10 => '(?:' . pick(['^', '$', '\b', '\b', '\B', '\A', '\z', '\Z', '\G', '\K', '(?i)', '(?-i)']) . ')',
        11 => mt_rand(0, 2) ? 'a' : pick(['\1', '\2', '\g{-1}', '\k<n>', '(?:b(?1))', '(?:a(?R))', '(?:.(?&n))']),
        12, 13, 14 => '(' . $inner() . ')',
        15 => '(?:' . words() . ')',
        16 => pick(['(?:', '(?:', '(?>', '(?|', '(?i:', '(?s:', '(?<n>']) . $inner() . ')',
        17 => pick([
            pick(['(?=', '(?!']) . $inner(),
            pick(['(?<=', '(?<!']) . pick(['a', 'ab|c', '\w', '.', 'é', '(a|bc)', 'a?b', '^|\s', '[ab]{1,3}', '\b..']),
        ]) . ')',
        18 => '(?(' . pick(['1', '?=a', '?!b', '?<=a', 'R']) . ')' . sequence($depth + 1) . '|' . sequence($depth + 1) . ')',
    };
}

/** Many short alternatives, as a lexer or a router has. */
function words(): string
{
    $part = fn(): string => pick(['a', 'b', 'c', 'ab', 'abcab', 'A', '1', '-', 'é', '[ab]', '[^a]', '[^-1]', '\s', 'b+', '\b', '$']);
    $word = fn(): string => implode('', array_map($part, range(0, mt_rand(0, 1) * mt_rand(0, 3))));
    return implode('|', array_map($word, range(1, (int) pick(['2', '2', '3', '3', '6', '9', '35']))));
}

function sequence(int $depth): string
{
    $text = '';
    for ($items = mt_rand($depth ? 0 : 1, $depth ? 2 : 4); $items > 0; $items--) {
        $text .= atom($depth);
        if (mt_rand(0, 2) === 0) {
            $text .= pick(['*', '*', '+', '+', '?', '?', '{2}', '{1,3}', '{,2}', '{2,}']) . pick(['', '', '', '?', '+']);
        }
        if ($depth === 0 && mt_rand(0, 30) === 0) {
            $text .= pick(['(*:m)', '(*SKIP)(*F)', 'a(*PRUNE)', 'b(*SKIP)', 'a(*THEN)', '(*ACCEPT)', '$', '\b']);
        }
    }
    return $text;
}

function alternatives(int $depth): string
{
    return implode('|', array_map(fn(): string => sequence($depth), range(1, (int) pick(['1', '1', '1', '2', '2', '5']))));
}

/** Inserts or cuts some syntax, to reach the compile errors. */
function damage(string $pattern): string
{
    $at = mt_rand(0, strlen($pattern));
    $insert = pick(['', '(', ')', '[', ']', '{', '*', '\\', '(?', '(?<', '(*', '-', '\g', '\x{', '\p', '[:', '\k<', '(?(']);
    return substr($pattern, 0, $at) . $insert . substr($pattern, $at + mt_rand(0, 1)) . 'z';
}

function outcome(string $regex, string $subject): string
{
    error_clear_last();
    if (@preg_match($regex, $subject, $groups, PREG_OFFSET_CAPTURE) === false) {
        return explode('Compilation failed: ', error_get_last()['message'] ?? '')[1] ?? 'limit';
    }
    $spans = [];
    foreach (array_filter($groups, is_int(...), ARRAY_FILTER_USE_KEY) as [$text, $start]) {
        $spans[] = $start < 0 ? '-' : $start . '..' . $start + strlen($text);
    }
    return $spans ? trim(implode(' ', $spans) . ' ' . ($groups['MARK'] ?? '')) : 'none';
}

mt_srand((int) $argv[1]);
for ($count = (int) $argv[2]; $count > 0; $count--) {
    $pattern = mt_rand(0, 9) ? alternatives(0) : damage(sequence(0));
    if (preg_match('/\\\\[12k]|\(\?[1&(]/', $pattern)) {
        $pattern = pick(['(a)?(?<n>b|)', '(?<n>\w)?(b)?']) . str_replace('(?<n>', '(', $pattern);
    }
    $modifiers = pick(['', '', 'u']) . pick(['', '', '', 'i', 'm', 's', 'x', 'U', 'D', 'A', 'J', 'n']);
    $subject = '';
    for ($length = mt_rand(0, mt_rand(0, 2) ? 12 : 50); $length > 0; $length--) {
        $subject .= pick(['a', 'a', 'a', 'b', 'b', 'c', 'ab', 'abc', 'A', 'K', '1', ' ', '-', "\n", "\r\n", 'é', 'É', '日']);
    }
    // PCRE2's JIT and its interpreter differ in corners, where neither is the reference.
    $result = outcome("~$pattern~$modifiers", $subject);
    $interpreted = outcome("~(*NO_JIT)(*NO_START_OPT)(*NO_AUTO_POSSESS)$pattern~$modifiers", $subject);
    $isComparable = $result !== 'limit' && !str_starts_with($result, 'internal error') && !preg_match('/\(\?[&\d]\w*\(/', $pattern);
    if ($isComparable && ($result === $interpreted || str_contains($result, 'offset'))) {
        $encode = fn(string $text): string => preg_replace_callback('/[^ -$&-~]/', fn(array $m): string => rawurlencode($m[0]), $text);
        echo $modifiers, "\t", $encode($pattern), "\t", $encode($subject), "\t", $result, "\n";
    }
}
