<?php
// Feeds a parser texts that are made from a seed: pieces of its syntax in any order, and valid texts with damage.

declare(strict_types=1);

/**
 * For a parser that may word its refusal otherwise than PHP.
 *
 * @param Closure(string): mixed $parse
 */
function verdict(Closure $parse): Closure
{
    return function (string $text) use ($parse): mixed {
        set_error_handler(fn(): never => throw new ErrorException());
        try {
            return $parse($text);
        } catch (Exception|ValueError) {
            return 'refused';
        } finally {
            restore_error_handler();
        }
    };
}

/** @param array<string, mixed> $parsed */
function unless_faulty(array $parsed): ?array
{
    return $parsed['error_count'] > 0 ? null : $parsed;
}

/** @return array<string, array{Closure(string): mixed, list<string>, list<string>}> Each with pieces and valid texts. */
function parsers(): array
{
    $base = new DateTimeImmutable('2024-03-10 12:34:56 UTC');
    return [
        'json' => [
            fn(string $text): array => [json_decode($text, strlen($text) % 2 === 0, 5, JSON_BIGINT_AS_STRING), json_last_error() > 0],
            ['[', ']', '{', '}', '"a":', ',', '1', '-0', '.5', 'e3', 'null', '"', '\\', '\ud83d', '\ude00', '\u0000', ' ', 'TRUE'],
            ['{"a":[1,-2.5e3,true,null],"é":{"":"\u00e9\n\ud83d\ude00"}}', '[[[[12345678901234567890]]],"x"]'],
        ],
        'unserialize' => [
            verdict(fn(string $text): mixed => unserialize($text)),
            ['i:1;', 'b:', 'N;', 'd:.5;', 's:1:"a";', 's:2:"a";', 'a:1:{', 'a:2:{i:0;', '}', 'O:8:"stdClass":1:{', 'R:1;', 'r:1;', 'R:2;', ':', 'E:', 'C:', '-'],
            [
                'a:4:{i:0;d:0.1;s:1:"k";O:8:"stdClass":2:{s:1:"a";b:1;s:1:"b";r:3;}i:5;R:2;i:6;s:3:"abc";}',
                'O:11:"ArrayObject":4:{i:0;i:0;i:1;a:1:{i:0;i:7;}i:2;a:0:{}i:3;N;}',
                'a:2:{i:0;E:21:"RoundingMode:HalfEven";i:1;O:6:"Absent":1:{s:4:"' . "\0*\0" . 'a";i:-3;}}',
            ],
        ],
        'ini' => [
            verdict(fn(string $text): array|false => parse_ini_string("$text\n", true, strlen($text) % 3)),
            ['key=', 'a', 'E_NOTICE', 'on', '1', ' ', "\n", '=', '[', ']', '"', "'", '${', '}', ':-', '$', '\\', ';', '|', '~', '(', ')'],
            ["a = 1\n[s]\nb[] = \"x \\\" y\" ; note\nb[k] = E_NOTICE | 2\nc = 'raw' yes\r\nd = \${none:-z}\n"],
        ],
        'csv' => [
            function (string $text): array {
                // After a line break, PHP drops a byte that is not UTF-8.
                $text = preg_replace('/(?<=[\r\n])[\x80-\xff]+/', '', $text);
                fwrite($file = fopen('php://memory', 'w+'), $text);
                for (rewind($file), $rows = []; $row = fgetcsv($file, escape: ''); $rows[] = $row);
                return [$rows, str_getcsv($text, escape: '\\')];
            },
            ['"', '"', ',', 'a', ' ', '\\', "\r\n", "\n", 'é'],
            ["a,\"b \"\"c\"\"\", d\r\n\"e\nf\",,\"\\\"\"\n"],
        ],
        'printf' => [
            fn(string $text): string => md5(sprintf($text, 3, 1.5, 'é')),
            ['%', '%', 'd', 's', 'f', 'e', 'g', 'x', 'c', '5', '-', '+', '.2', "'", '*', '1$', '0'],
            ["%05d|%-8.3f|%'x10s|%2\$e|%1\$b%%"],
        ],
        'scanf' => [
            fn(string $text): mixed => sscanf('12 abc 0x1f 1.5e3', $text),
            ['%', '%', 'd', 's', 'f', 'x', 'i', 'n', 'c', '[', '^', 'a-z', ']', '*', '2', '1$', ' '],
            ['%d %2[a-c]%*c %x %f%n'],
        ],
        'pack' => [
            // PHP's count overflows.
            fn(string $text): string => md5(pack(preg_replace('/\d{5,}/', '99', $text), 7, 8)),
            ['a', 'Z', 'H', 'n', 'J', 'e', 'x', 'X', '@', '2', '*', '?'],
            ['nx2a3@9X'],
        ],
        'unpack' => [
            // After `H*`, PHP goes on from a byte before where it began.
            verdict(fn(string $text): array|false => unpack(preg_replace('/h\K\*+(?=.*\/)/is', '', $text), "ab\0 \x80\x01cdefghijklmn")),
            ['a', 'A', 'Z', 'h', 'c', 'n', 'J', 'E', 'x', 'X', '@', '2', '*', '/', 'k'],
            ['a2name/nsize/x/c2/@1/H*rest'],
        ],
        'date' => [
            fn(string $text): array => [unless_faulty(date_parse($text)), strtotime($text, $base->getTimestamp())],
            ['2024', '-', '03', '/', '1', ':', '.', ' ', 'T', 'W', '+', '@', 'may', 'mon', 'next', 'day', 'ago', 'of', 'pm', 'UTC', 'Europe/Rome'],
            ['2024-03-10T02:30:00.5+01:00', 'last day of feb 2023 noon', 'Sun, 10 Mar 24 2:30pm EST', '+3 weekdays 2 hours ago'],
        ],
        'date-format' => [
            fn(string $text): array => [unless_faulty(date_parse_from_format($text, '2024-03-10 Sun 02:30 +01:00')), $base->format($text)],
            [...str_split('YymnMdjDzHgisuUeOT!|+*?#\\'), '-', ' ', ':'],
            ['Y-m-d D H:i P'],
        ],
        'interval' => [
            fn(string $text): string => new DateInterval($text)->format('%y %m %d %h %i %s'),
            ['P', 'P', 'T', '1', '20', 'Y', 'M', 'W', 'D', 'H', 'S', '-', ':', '/'],
            ['P1Y2M3W4DT5H6M7S', 'P0001-02-03T04:05:06'],
        ],
        'regex' => [
            verdict(fn(string $text): array => [preg_match($text, "ab aab\nÉé 12", $groups), $groups]),
            ['/', '/', 'a', 'b', '.', '(', ')', '(?', '<', '=', '|', '*', '+', '?', '{2', ',', '}', '[', '^', ']', '-', '\\', '1', 'w', '\p{L}', 'u', 'i'],
            ['/(?<n>a+?)(?=b)\w{1,3}|[^\d\s[:upper:]-]\k<n>$/mu', '~^(?:(a)|b)*+\s(?(1)a|c)(?<!x)\x{61}(?1)?~i'],
        ],
        'url' => [
            fn(string $text): array|false => parse_url($text),
            ['http', ':', '//', '/', 'a', '@', ':80', '99999', '?', '#', '[::1]', 'file'],
            ['https://user:word@example.org:8080/a/b?c=d#e'],
        ],
        'query' => [
            function (string $text): array {
                parse_str($text, $fields);
                return $fields;
            },
            ['a', '=', '&', '[', ']', '[]', '.', ' ', '+', '%', '5B', '00', '1'],
            ['a[b][]=1&a[b][]=%C3%A9&c.d=e+f&g'],
        ],
        'html' => [
            fn(string $text): array => [strip_tags($text, '<a>'), html_entity_decode($text)],
            ['<', '>', '<a>', '<?', '?>', '<!', '--', '"', "'", '(', ')', ' ', 'x', '&', '#', '65', ';', 'amp', 'eacute', 'D800'],
            ['<!DOCTYPE a><a b="c>">&eacute;&#x41;</a><!-- d --><?php e("?>") ?>&#9999999999;'],
        ],
        'tokenizer' => [
            fn(string $text): array => token_get_all("<?php $text"),
            ['"', "'", '`', '$a', '{', '}', '${', '[', ']', '->', '<<<A', "\n", 'A', '\\', '/*', '*/', '#', '?>', '<?=', '0x', '1', '_', '.', 'e', ' '],
            ["echo \"a {\$b[1]} \$c->d \$e[f]\", <<<A\n  \${g}\n  A, 1_0.5e3, (int) 0o7; // h ?> i"],
        ],
        'syntax' => [
            function (string $text): bool {
                try {
                    return (bool) @token_get_all("<?php $text", TOKEN_PARSE);
                } catch (CompileError) {
                    return false;
                }
            },
            ['$a', 'A', '(', ')', '[', ']', '{', '}', ';', ',', '=', '=>', '::', '->', '?', ':', '&', '...', '|>', ' new ', ' fn', ' static ', '"', '#['],
            [
                'final class A extends B { use C { d as e; } const int F = 1; public ?G $h { get => 1; } function &i(J|K ...$l): static {} }',
                'foreach ($a as [$b, &$c]) if ($b?->d) echo "{$c[0]}"; else try { yield 1 => fn() => match ($b) { default => new E(f: 1) }; } finally {}',
            ],
        ],
        'image' => [
            verdict(fn(string $text): array => [getimagesizefromstring($text, $segments), $segments, iptcparse($text)]),
            ["\0", "\0\0\0", "\1", "\x08", "\x7f\xff\xff\xff", "\xff\xff\xff\xff", "\xff\xd8", "\xff\xc0", "\x1c\2", 'BM', 'II*', 'FWS', 'GIF'],
            [
                "\xff\xd8\xff\xed\0\x0a\x1c\2\5\0\3abc\xff\xc0\0\x0b\x08\0\2\0\3\1\1\x11\0\xff\xda",
                "II*\0\x08\0\0\0\2\0\0\1\3\0\1\0\0\0\2\0\0\0\1\1\4\0\1\0\0\0\3\0\0\0\0\0\0\0",
                "FORM\0\0\0\x30ILBMNAME\0\0\0\1a\0BMHD\0\0\0\x14\0\2\0\3\0\0\0\0\4\0",
                "\0\0\0\x0cjP  \r\n\x87\n\0\0\0\x35jp2c\xff\x4f\xff\x51\0\x29\0\0\0\0\0\2\0\0\0\3" . str_repeat("\0", 25) . "\1\7\1\1",
                "\0\0\1\0\1\0\x10\x10\0\0\1\0\x08\0\0\0\0\0\0\0\0\0",
                "RIFF\0\0\0\0WEBPVP8X\x0a\0\0\0\0\0\0\0\2\0\0\3\0\0",
                "#define a_width 2\n#define a_height 3\n",
            ],
        ],
        'filter' => [
            fn(string $text): array => array_map(
                fn(int $filter): mixed => filter_var($text, $filter, FILTER_FLAG_ALLOW_HEX | FILTER_FLAG_ALLOW_THOUSAND),
                [FILTER_VALIDATE_EMAIL, FILTER_VALIDATE_URL, FILTER_VALIDATE_IP, FILTER_VALIDATE_MAC, FILTER_VALIDATE_INT, FILTER_VALIDATE_FLOAT],
            ),
            ['a', '@', '.', '"', '\\', '[', ']', 'IPv6:', '::', ':', '-', '1', '255', '0x', ',', 'e', 'http://', '/', '%', ' '],
            ['a.b+"c d"@e-f.org', 'a@[IPv6:1::2]', 'http://a:b@[::1]:80/c?d#e', '1:2::ffff:10.0.0.1', '01-23-45-67-89-ab', '-1,234.5e3'],
        ],
        'mime' => [
            fn(string $text): array => [
                mb_decode_mimeheader($text), @iconv_mime_decode($text, strlen($text) % 3, 'UTF-8'),
                quoted_printable_decode($text), base64_decode($text, true), @convert_uudecode($text),
            ],
            ['=?', 'UTF-8', 'latin1', '?', 'B', 'Q', '?=', '=', 'E9', '_', 'YQ', ' ', "\r\n", '#', '`'],
            ["a =?ISO-8859-1?Q?=E9_b?=\r\n =?UTF-8?B?w6k=?= c", "#86)C\n`\n"],
        ],
        'charset' => [
            fn(string $text): array => array_map(
                fn(string $charset): string => mb_convert_encoding($text, 'UTF-8', $charset),
                ['UTF-7', 'UTF7-IMAP', 'UTF-8', 'UTF-16', 'ISO-2022-JP', 'SJIS', 'EUC-JP'],
            ),
            ['+', '&', '-', 'AO', '2D3', 'k', "\e", '$B', '(B', '(J', '$"', "\x82", "\xa0", "\x8f", "\xd8", "\xf0\x9f", "\xfe\xff"],
            ['a+AOk-&2D3eAA-b', "\e\$B\$\"\e(Ba", "\x82\xa0\xa4\xa2é"],
        ],
        'mb-regex' => [
            verdict(fn(string $text): array => [mb_ereg($text, "ab aab\nÉé 12", $groups), $groups]),
            ['a', 'b', 'é', '.', '(', ')', '(?', '<', '=', '|', '*', '+', '?', '{2', ',', '}', '[', '^', ']', '&&', '-', '\\', '1', 'w', 'h', 'i'],
            ['(?<n>a+?)(?=b)\w{1,3}|[^\d\s[:upper:]-]\k<n>$', '^(?:(a)|b)*+\s(?i:A)(?<!x)\x61[a-c&&[^c]]'],
        ],
    ];
}

/** @param list<string> $options */
function one_of(array $options): string
{
    return $options[mt_rand(0, count($options) - 1)];
}

/**
 * @param list<string> $pieces
 * @param list<string> $valid
 */
function text(array $pieces, array $valid): string
{
    $piece = fn(): string => mt_rand(0, 11) ? one_of($pieces) : one_of(["\0", "\xff", chr(mt_rand(0, 255)), '99999999999999999999']);
    if (mt_rand(0, 1)) {
        return implode(array_map($piece, range(0, mt_rand(0, 9))));
    }
    for ($text = one_of($valid), $edits = mt_rand(1, 3); $edits > 0; $edits--) {
        $at = mt_rand(0, strlen($text));
        $insert = one_of(['', $piece(), $piece(), substr($text, mt_rand(0, strlen($text)), mt_rand(1, 12))]);
        $text = substr_replace($text, $insert, $at, mt_rand(0, 9) ? mt_rand(0, 2) : null);
    }
    return $text;
}

/** @return Generator<string, string> Each text, with its result and the diagnostics. */
function outcomes(string $parser, int $seed, int $count): Generator
{
    [$parse, $pieces, $valid] = parsers()[$parser];
    set_error_handler(function (int $level, string $message) use (&$log): void {
        $log .= "$message; ";
    });
    for (mt_srand($seed); $count > 0; $count--) {
        [$text, $log] = [text($pieces, $valid), ''];
        try {
            $result = serialize($parse($text));
        } catch (Throwable $error) {
            // PHP's messages end at a zero byte.
            $result = $error::class . ': ' . strtok($error->getMessage(), "\0");
        }
        yield $text => $log . $result;
    }
    restore_error_handler();
}
