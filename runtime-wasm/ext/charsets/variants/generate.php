<?php
// Writes the files of this folder by asking PHP's mbstring: `php generate.php`. `src/variant.rs` describes them.

declare(strict_types=1);

const BASES = [
    'EUC-JP-2004' => 'CP51932', 'SJIS-2004' => 'SJIS', 'SJIS-mac' => 'SJIS', 'EUC-TW' => 'ASCII',
    'SJIS-Mobile#DOCOMO' => 'CP932', 'SJIS-Mobile#KDDI' => 'CP932', 'SJIS-Mobile#SOFTBANK' => 'CP932',
    'UTF-8-Mobile#DOCOMO' => 'UTF-8', 'UTF-8-Mobile#KDDI-A' => 'UTF-8', 'UTF-8-Mobile#KDDI-B' => 'UTF-8',
    'UTF-8-Mobile#SOFTBANK' => 'UTF-8', 'ISO-2022-JP-MOBILE#KDDI' => 'CP51932',
];

/** Null if anything is invalid or has no code. The ISO 2022 variant is described by its EUC form. */
function convert(string $text, string $to, string $from): ?string
{
    if (str_starts_with($from, 'ISO') && strlen($text) === 2) {
        $text = $text[0] === "\x8E" ? "\e(I" . ($text[1] & "\x7F") : "\e\$B" . ($text & "\x7F\x7F");
    }
    $errors = mb_get_info('illegal_chars');
    $result = mb_convert_encoding($text, $to, $from);
    if (str_starts_with($to, 'ISO') && strlen($result) > 6) {
        $code = substr($result, 3, -3);
        $result = strlen($code) === 1 ? "\x8E" . ($code | "\x80") : $code | "\x80\x80";
    }
    return mb_get_info('illegal_chars') === $errors ? $result : null;
}

/** @return iterable<string> What may be the code of one character. */
function codes(string $name): iterable
{
    $bytes = fn (int $first, int $last): array => array_map(chr(...), range($first, $last));
    $join = fn (array $starts, array $ends): array => array_merge(
        ...array_map(fn (string $start): array => array_map(fn (string $end): string => $start . $end, $ends), $starts),
    );
    $high = $bytes(0xA1, 0xFE);
    return match (true) {
        $name[0] === 'U' => array_map(mb_chr(...), range(0xE000, 0xF8FF)),
        $name[0] === 'S' => [
            ...array_diff($bytes(0, 0xFF), ["\e"]),
            ...$join([...$bytes(0x81, 0x9F), ...$bytes(0xE0, $name === 'SJIS-mac' ? 0xED : 0xFC)], $bytes(0x40, 0xFC)),
            ...str_ends_with($name, 'BANK') ? $join($join(["\e$"], str_split('EFGOPQ')), $bytes(0x21, 0x7A)) : [],
        ],
        $name === 'EUC-TW' => $join([...$high, ...$join(["\x8E\xA2", "\x8E\xAE"], $high)], $high),
        default => $join([...$high, ...$name[0] === 'E' ? $join(["\x8F"], $high) : []], $high),
    };
}

/** @param array<int, string> $texts By code. */
function runs(string $sign, array $texts): string
{
    ksort($texts);
    [$lines, $next] = ['', -1];
    foreach ($texts as $code => $text) {
        $isSequence = mb_strlen($text) > 1;
        $lines .= $code === $next && !$isSequence ? $text : sprintf("\n%s%X%s%s", $sign, $code, $isSequence ? '+' : ' ', $text);
        $next = $isSequence ? -1 : $code + 1;
    }
    return $lines;
}

function describe(string $name, string $base): string
{
    [$reads, $writes, $unassigned, $unwritten] = [[], [], [], ''];
    $texts = array_filter(array_map(mb_chr(...), [...range(0, 0x2FFFF), ...range(0xFE000, 0xFEFFF)]), is_string(...));
    foreach (codes($name) as $code) {
        $text = convert($code, 'UTF-8', $name);
        $inherited = $code[0] === "\e" || $base === 'SJIS' && $code >= "\xF0" ? null : convert($code, 'UTF-8', $base);
        if ($text !== null && $text !== $inherited) {
            $texts[] = $reads[hexdec(bin2hex($code))] = $text;
        } elseif ($text !== $inherited) {
            $unassigned[hexdec(bin2hex($code))] = '?';
        }
    }
    foreach (str_split('#0123456789') as $key) {
        $texts[] = "$key\u{20E3}";
    }
    foreach (str_split('CNDEESFRGBITJPKRRUUS', 2) as $country) {
        $texts[] = mb_chr(0x1F1A5 + ord($country[0])) . mb_chr(0x1F1A5 + ord($country[1]));
    }
    $both = [];
    foreach (array_unique($texts) as $text) {
        $code = convert($text, $name, 'UTF-8');
        $isSequence = mb_strlen($text) > 1;
        $parts = array_map(fn (string $part): ?string => convert($part, $name, 'UTF-8'), mb_str_split($text));
        $joined = in_array(null, $parts, true) ? null : implode($parts);
        if ($code === ($isSequence ? $joined : convert($text, $base, 'UTF-8')) || $code === null && $isSequence) {
            continue;
        }
        $number = hexdec(bin2hex($code ?? ''));
        if ($code === null) {
            $unwritten .= $text;
        } elseif (($reads[$number] ?? null) === $text) {
            $both[$number] = $text;
        } else {
            $writes[] = [$number, $text];
        }
    }
    $layers = [];
    foreach ($writes as [$number, $text]) {
        $layers[array_find_key($layers, fn (array $layer): bool => !isset($layer[$number])) ?? count($layers)][$number] = $text;
    }
    return runs('=', $both) . runs('<', array_diff_key($reads, $both))
        . implode(array_map(fn (array $layer): string => runs('>', $layer), $layers))
        . runs('!', $unassigned) . ($unwritten === '' ? '' : "\n~0 $unwritten");
}

foreach (BASES as $name => $base) {
    file_put_contents(__DIR__ . '/' . strtolower(strtr($name, '#', '-')) . '.txt', substr(describe($name, $base), 1) . "\n");
}
